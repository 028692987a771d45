package scheduler

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Ledger is what decisions know of each other: who needs or follows whom, where a namespace's
// objects are, and which room is taken though no member reports it yet. It is pure bookkeeping that
// can be rebuilt from the stored Placements. It is not safe for concurrent use.
type Ledger struct {
	entries map[Key]*entry

	needed     tallies[Key] // by dependency or Namespace: the members that its dependants are placed on
	lingering  tallies[Key] // and those that they have yet to leave
	neighbours tallies[neighbourhood]
	data       tallies[application] // the members that have its workloads' data
	unreported loads
	foreign    loads // other schedulers'

	dependants                      index[Key]
	governed                        index[application]
	selecting                       index[string] // by namespace: the Services and PodDisruptionBudgets
	objectReaders, placementReaders index[Key]
	rebalancing                     index[neighbourhood]
	wantRoom, trackRoom             keySet
}

// NewLedger returns an empty Ledger.
func NewLedger() *Ledger {
	return &Ledger{
		entries: map[Key]*entry{}, unreported: loads{}, wantRoom: keySet{}, trackRoom: keySet{},
		needed: tallies[Key]{}, lingering: tallies[Key]{}, neighbours: tallies[neighbourhood]{},
		dependants: index[Key]{}, rebalancing: index[neighbourhood]{},
		governed: index[application]{}, data: tallies[application]{}, selecting: index[string]{},
		objectReaders: index[Key]{}, placementReaders: index[Key]{},
	}
}

// Restore enters a stored Placement whose source has not been decided yet. Restore them all before
// the first decision, or a dependency would seem to be needed by no one.
func (l *Ledger) Restore(stored Stored, now time.Time) {
	key := TargetKey(stored.Placement)
	if old := l.entries[key]; old == nil || old.placement == nil || Supersedes(stored.Placement, old.placement) {
		l.replace(key, restoredEntry(stored, now))
	}
}

// Knows reports whether a source has been entered.
func (l *Ledger) Knows(key Key) bool { return l.entries[key] != nil }

// Expect enters a source that is about to be decided, so that those which come first can find it.
func (l *Ledger) Expect(key Key) {
	if !l.Knows(key) {
		l.replace(key, &entry{})
	}
}

// Record enters a decision, and returns the sources whose decisions that can change, sorted. They
// may include its own.
func (l *Ledger) Record(d Decision) []Key { return l.replace(d.Key, d.entry).sorted() }

// Readers returns the other sources whose decisions read an object, whether or not it existed.
func (l *Ledger) Readers(key Key) []Key { return l.objectReaders[key].sorted() }

func (l *Ledger) replace(key Key, next *entry) keySet {
	old := l.entries[key]
	affected := keySet{}
	l.link(key, old, false)
	l.link(key, next, true)
	// Adding first means that a count passes through zero only if something really changed.
	l.count(key, next, +1, affected)
	l.count(key, old, -1, affected)
	if next == nil {
		delete(l.entries, key)
	} else {
		l.entries[key] = next
	}

	if old.handWritten() != next.handWritten() {
		affected.addAll(l.objectReaders[key])
	}
	if len(l.placementReaders[key]) > 0 && !sameForReaders(old, next) {
		affected.addAll(l.placementReaders[key])
	}
	if !sameForDependencies(old, next) {
		for _, need := range slices.Concat(old.needs(key), next.needs(key)) {
			affected[need.key] = struct{}{}
		}
	}
	l.alertCompanions(key, old, next, affected)
	if len(l.wantRoom) > 0 && frees(old, next) {
		affected.addAll(l.wantRoom)
	}
	if len(l.trackRoom) > 0 && frees(next, old) {
		affected.addAll(l.trackRoom)
	}
	return affected
}

// link adds an entry to the indexes, or removes it.
func (l *Ledger) link(key Key, e *entry, present bool) {
	if e == nil {
		return
	}
	for _, read := range e.readObjects {
		l.objectReaders.set(read, key, present)
	}
	for _, read := range e.readPlacements {
		l.placementReaders.set(read, key, present)
	}
	for _, need := range e.needs(key) {
		l.dependants.set(need.key, key, present)
	}
	if e.placement != nil && len(e.placement.Spec.Policies) > 0 {
		l.governed.set(e.application(key), key, present)
	}
	if key.GroupKind() == serviceKind || key.GroupKind() == disruptionBudgetKind {
		l.selecting.set(key.Namespace, key, present)
	}
	if e.followed != nil {
		l.rebalancing.set(*e.followed, key, present)
	}
	delete(l.wantRoom, key)
	delete(l.trackRoom, key)
	l.wantRoom.set(key, present && e.wantsRoom)
	l.trackRoom.set(key, present && e.tracksRoom)
}

// count adds an entry to the tallies (sign +1) or takes it from them (sign -1).
func (l *Ledger) count(key Key, e *entry, sign int32, affected keySet) {
	if e == nil || e.placement == nil {
		return
	}
	for _, need := range e.needs(key) {
		members := e.members(need.clusters)
		if need.key.IsNamespace() && !e.handWritten() {
			members = e.ownMembers() // or a quota, which follows the Namespace, would keep it there
		}
		placed := l.needed.add(need.key, members, sign)
		if placed && need.key.IsNamespace() {
			affected.addAll(l.placementReaders[need.key])
		}
		leaving := l.lingering.add(need.key, slices.Values(e.leaving), sign)
		affected.set(need.key, placed || leaving)
	}
	if where := e.neighbourhood(key); e.isNeighbour() && l.neighbours.add(where, e.ownMembers(), sign) {
		affected.addAll(l.rebalancing[where])
	}
	if app := e.application(key); e.placement.Spec.HasData && e.size != nil && l.data.add(app, e.ownMembers(), sign) {
		affected.addAll(l.governed[app])
	}
	l.reserve(e, int64(sign))
}

// application is the objects of one namespace under one placement policy.
type application struct {
	namespace string
	policy    v1alpha1.PolicyReference
}

func (e *entry) application(key Key) application {
	if e == nil || e.placement == nil || len(e.placement.Spec.Policies) == 0 {
		return application{}
	}
	return application{key.Namespace, e.placement.Spec.Policies[0]}
}

func (d *decider) application() application {
	return application{d.Key.Namespace, referenceTo(d.rule.Policy)}
}

// alertCompanions finds the objects that go by where a workload runs, although it does not name them.
func (l *Ledger) alertCompanions(key Key, old, next *entry, affected keySet) {
	if !sameForGroup(old, next) {
		affected.addAll(l.governed[old.application(key)])
		affected.addAll(l.governed[next.application(key)])
	}
	before, after := old.presence(), next.presence()
	if len(l.selecting[key.Namespace]) == 0 || before.equal(after) {
		return
	}
	moved := !slices.EqualFunc(before.shares, after.shares, func(a, b v1alpha1.ClusterShare) bool { return a.Name == b.Name && runsPods(a) == runsPods(b) })
	for other := range l.selecting[key.Namespace] {
		if selector := l.entries[other].selector; selector != nil {
			affected.set(other, moved && other.GroupKind() == serviceKind || selector.Matches(before.labels) || selector.Matches(after.labels))
		}
	}
}

// neighbourhood is the objects of one namespace under one version of one policy. After an edit
// they are a new neighbourhood, or they would hold each other in place.
type neighbourhood struct {
	namespace string
	policy    v1alpha1.PolicyReference
	hash      string
}

func neighbourhoodOf(namespace string, policy v1alpha1.PolicyReference, intentHash string) neighbourhood {
	placementHash, _, _ := strings.Cut(intentHash, ".")
	return neighbourhood{namespace, policy, placementHash}
}

func (d *decider) neighbourhood() neighbourhood {
	if d.rule == nil {
		return neighbourhood{}
	}
	return neighbourhoodOf(d.Key.Namespace, referenceTo(d.rule.Policy), d.intentHash)
}

// neighboursOf yields the members that have an object of a neighbourhood besides self's.
func (l *Ledger) neighboursOf(self *entry, where neighbourhood) iter.Seq[string] {
	counted := self != nil && self.isNeighbour() && self.neighbourhood(Key{Namespace: where.namespace}) == where
	return func(yield func(string) bool) {
		for name, objects := range l.neighbours[where] {
			if counted && objects == 1 {
				if share := shareOf(self.shares, name); share != nil && !share.ForDependants {
					continue
				}
			}
			if !yield(name) {
				return
			}
		}
	}
}

// sameForReaders reports whether followers, autoscaled targets and the gate would see no difference.
func sameForReaders(a, b *entry) bool {
	if a == nil || b == nil || a.placement == nil || b.placement == nil {
		return (a == nil || a.placement == nil) == (b == nil || b.placement == nil)
	}
	return a.delivered == b.delivered && a.scheduled() == b.scheduled() &&
		len(a.placement.Spec.Evicted) == len(b.placement.Spec.Evicted) && a.handWritten() == b.handWritten() &&
		a.placement.Spec.Unselected == b.placement.Spec.Unselected && slices.EqualFunc(a.shares, b.shares, sameShare) &&
		maps.Equal(a.overrun, b.overrun) && (!a.handWritten() ||
		slices.EqualFunc(a.placement.Spec.Clusters, b.placement.Spec.Clusters, sameShare) && equality.Semantic.DeepEqual(a.overrides, b.overrides))
}

func sameShare(a, b v1alpha1.ClusterShare) bool {
	same := func(x, y *int32) bool { return x == y || x != nil && y != nil && *x == *y }
	return a.Name == b.Name && a.Hold == b.Hold && a.ForDependants == b.ForDependants && a.TaintedAt.Equal(b.TaintedAt) && a.Stays == b.Stays &&
		same(a.Replicas, b.Replicas) && same(a.Completions, b.Completions) &&
		same(a.MinReplicas, b.MinReplicas) && same(a.MaxReplicas, b.MaxReplicas)
}

// sameForDependencies reports whether what dependencies inherit is unchanged.
func sameForDependencies(a, b *entry) bool {
	var x, y v1alpha1.PlacementSpec
	if a != nil && a.placement != nil {
		x = a.placement.Spec
	}
	if b != nil && b.placement != nil {
		y = b.placement.Spec
	}
	if x.Protected != y.Protected || y.OnRemoval == v1alpha1.RemovalKeep && slices.ContainsFunc(x.Clusters, isHeld) != slices.ContainsFunc(y.Clusters, isHeld) {
		return false
	}
	if !x.Protected && x.Delivery == (v1alpha1.Delivery{}) && y.Delivery == x.Delivery && x.Rollout == nil && y.Rollout == nil {
		return true
	}
	same := equality.Semantic.DeepEqual
	return same(x.Delivery, y.Delivery) && same(x.Rollout, y.Rollout) && same(x.Dependencies, y.Dependencies)
}

// frees reports whether a new entry takes less unreported room than the old one on some member.
func frees(old, next *entry) bool {
	if old == nil || old.size == nil {
		return false
	}
	resized := next == nil || next.size == nil || next.size.id != old.size.id
	for i := range old.shares {
		before := old.tenancyOf(&old.shares[i]).unreported
		if before > 0 && (resized || next.tenancy(old.shares[i].Name).unreported < before) {
			return true
		}
	}
	return false
}

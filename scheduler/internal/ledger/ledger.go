// Package ledger keeps what decisions know of each other: who needs or follows whom, where a namespace's
// objects are, and which room is taken though no member reports it yet. It also says which decisions a change affects.
package ledger

import (
	"iter"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/capacity"
)

// Ledger has an entry for each source. It can be rebuilt from the stored Placements, and is not safe for
// concurrent use. The maps that its methods return are its own, and must not be changed.
type Ledger struct {
	entries map[policies.Key]*Entry

	needed     tallies[policies.Key] // by dependency or Namespace: the members that its dependants are placed on
	lingering  tallies[policies.Key] // and those that they have yet to leave
	neighbours tallies[Neighbourhood]
	data       tallies[Application] // the members that have its workloads' data
	unreported capacity.Loads
	foreign    capacity.Loads // other schedulers'

	dependants                      index[policies.Key]
	governed                        index[Application]
	selecting                       index[string] // by namespace: the Services and PodDisruptionBudgets
	objectReaders, placementReaders index[policies.Key]
	rebalancing                     index[Neighbourhood]
	wantRoom, trackRoom             Keys

	accounts accounts

	// OnSurvey, if set, is called whenever an answer depends on a whole namespace, and not on the sources that are asked about.
	OnSurvey func()
}

// New returns an empty Ledger.
func New() *Ledger {
	return &Ledger{
		entries: map[policies.Key]*Entry{}, unreported: capacity.Loads{}, wantRoom: Keys{}, trackRoom: Keys{},
		needed: tallies[policies.Key]{}, lingering: tallies[policies.Key]{}, neighbours: tallies[Neighbourhood]{},
		dependants: index[policies.Key]{}, rebalancing: index[Neighbourhood]{},
		governed: index[Application]{}, data: tallies[Application]{}, selecting: index[string]{},
		objectReaders: index[policies.Key]{}, placementReaders: index[policies.Key]{},
		accounts: newAccounts(),
	}
}

func (l *Ledger) survey() {
	if l.OnSurvey != nil {
		l.OnSurvey()
	}
}

// Entry returns nil for a source that has not been entered.
func (l *Ledger) Entry(key policies.Key) *Entry { return l.entries[key] }

// Entries yields them all, in no order.
func (l *Ledger) Entries() iter.Seq2[policies.Key, *Entry] { return maps.All(l.entries) }

// Readers returns the other sources whose decisions read an object, whether or not it existed.
func (l *Ledger) Readers(key policies.Key) Keys { return l.objectReaders[key] }

// Dependants returns the sources that need a dependency or a Namespace.
func (l *Ledger) Dependants(key policies.Key) Keys {
	if key.IsNamespace() {
		l.survey()
	}
	return l.dependants[key]
}

// NeededOn counts those dependants by the members that they are placed on.
func (l *Ledger) NeededOn(key policies.Key) map[string]int32 {
	if key.IsNamespace() {
		l.survey()
	}
	return l.needed[key]
}

// LingersOn reports whether a dependant has yet to leave a member.
func (l *Ledger) LingersOn(key policies.Key, member string) bool { return l.lingering[key][member] > 0 }

// Record replaces a source's entry, or removes it for nil. It returns the sources whose decisions
// that can change, which may include its own.
func (l *Ledger) Record(key policies.Key, next *Entry) Keys {
	old := l.entries[key]
	affected := Keys{}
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

	if old.IsHandWritten() != next.IsHandWritten() {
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
	l.accounts.record(key, old, next, affected)
	if len(l.wantRoom) > 0 && old.TakesMoreThan(next) {
		affected.addAll(l.wantRoom)
	}
	if len(l.trackRoom) > 0 && next.TakesMoreThan(old) {
		affected.addAll(l.trackRoom)
	}
	return affected
}

// link adds an entry to the indexes, or removes it.
func (l *Ledger) link(key policies.Key, e *Entry, present bool) {
	if e == nil {
		return
	}
	for _, read := range e.Objects {
		l.objectReaders.set(read, key, present)
	}
	for _, read := range e.Placements {
		l.placementReaders.set(read, key, present)
	}
	for _, need := range e.needs(key) {
		l.dependants.set(need.key, key, present)
	}
	if app := e.application(key); app != (Application{}) {
		l.governed.set(app, key, present)
	}
	if SelectsPods(key) {
		l.selecting.set(key.Namespace, key, present)
	}
	if e.Neighbours != nil {
		l.rebalancing.set(*e.Neighbours, key, present)
	}
	delete(l.wantRoom, key)
	delete(l.trackRoom, key)
	l.wantRoom.AddIf(key, present && e.WantsRoom)
	l.trackRoom.AddIf(key, present && e.TracksRoom)
}

// count adds an entry to the tallies (sign +1) or takes it from them (sign -1).
func (l *Ledger) count(key policies.Key, e *Entry, sign int32, affected Keys) {
	if !e.IsPlaced() {
		return
	}
	for _, need := range e.needs(key) {
		members := e.members(need.clusters)
		if need.key.IsNamespace() && !e.IsHandWritten() {
			members = e.ownMembers() // or a quota, which follows the Namespace, would keep it there
		}
		placed := l.needed.add(need.key, members, sign)
		if placed && need.key.IsNamespace() {
			affected.addAll(l.placementReaders[need.key])
		}
		leaving := l.lingering.add(need.key, slices.Values(e.Leaving), sign)
		affected.AddIf(need.key, placed || leaving)
	}
	if where := e.neighbourhood(key); e.isNeighbour() && l.neighbours.add(where, e.ownMembers(), sign) {
		affected.addAll(l.rebalancing[where])
	}
	if app := e.application(key); e.Placement.Spec.HasData && e.Size != nil && l.data.add(app, e.ownMembers(), sign) {
		affected.addAll(l.governed[app])
	}
	l.reserve(e, int64(sign))
}

// sameForReaders reports whether followers, generated objects, autoscaled targets and the gate would see no difference.
func sameForReaders(a, b *Entry) bool {
	if !a.IsPlaced() || !b.IsPlaced() {
		return a.IsPlaced() == b.IsPlaced()
	}
	x, y := &a.Placement.Spec, &b.Placement.Spec
	return a.Delivered == b.Delivered && a.IsScheduled() == b.IsScheduled() && a.IsHandWritten() == b.IsHandWritten() &&
		len(x.Evicted) == len(y.Evicted) && x.Unselected == y.Unselected && a.Shares.Equal(b.Shares) && maps.Equal(a.Overrun, b.Overrun) && sameCharges(a, b) &&
		slices.Equal(a.Leaving, b.Leaving) &&
		(!a.IsHandWritten() || Shares(x.Clusters).Equal(y.Clusters) && equality.Semantic.DeepEqual(a.Overrides, b.Overrides))
}

// sameForDependencies reports whether what dependencies inherit is unchanged.
func sameForDependencies(a, b *Entry) bool {
	var x, y v1alpha1.PlacementSpec
	if a.IsPlaced() {
		x = a.Placement.Spec
	}
	if b.IsPlaced() {
		y = b.Placement.Spec
	}
	if x.Protected != y.Protected || y.OnRemoval == v1alpha1.RemovalKeep && slices.ContainsFunc(x.Clusters, IsHeld) != slices.ContainsFunc(y.Clusters, IsHeld) {
		return false
	}
	if !x.Protected && x.Delivery == (v1alpha1.Delivery{}) && y.Delivery == x.Delivery && x.Rollout == nil && y.Rollout == nil {
		return true
	}
	same := equality.Semantic.DeepEqual
	return same(x.Delivery, y.Delivery) && same(x.Rollout, y.Rollout) && same(x.Dependencies, y.Dependencies)
}

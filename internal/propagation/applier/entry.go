package applier

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// entry is all that the applier knows of one key. Applier.mu guards it.
type entry struct {
	tracked   bool // somebody observes the key, so the entry stays without a copy
	desired   Desired
	orderedAt time.Time
	result    result
	tick      string // the order's, once it has needed one

	live *liveCopy
	// changes counts the changes to live, and checked is the count that result was reached at.
	changes, checked uint64

	created   time.Time // when live was, or the last copy that there has been
	last      *liveCopy // what live was when somebody else removed it
	witnessed bool      // last is the copy's final state, and not just the last one seen
	discarded types.UID // the copy that the applier itself deleted or released

	tolerated []string // differences that survive an apply, so the member's admission makes them
	lasting   []string // drift that the member does not allow to be repaired
	repairs   *rate.Limiter
}

// liveCopy is one version of a copy. It is safe to share.
type liveCopy struct {
	object *unstructured.Unstructured
	record Record

	mu       sync.Mutex
	judgedBy *federated.Type
	judged   federated.Health
}

func (s *liveCopy) health(ctx context.Context, typ *federated.Type) federated.Health {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.judgedBy != typ {
		s.judgedBy, s.judged = typ, typ.Health(ctx, s.object)
	}
	return s.judged
}

func (s *liveCopy) copy(ctx context.Context, typ *federated.Type) *Copy {
	if s == nil {
		return nil
	}
	return &Copy{Record: s.record, Health: s.health(ctx, typ), Terminating: s.terminating(), Object: s.object}
}

func (s *liveCopy) terminating() bool { return s.object.GetDeletionTimestamp() != nil }

func (s *liveCopy) needs() []policies.Key {
	if s == nil {
		return nil
	}
	return s.record.Needs
}

// asCopy returns nil for an object that is not a managed copy of this hub's.
func (a *Applier) asCopy(obj *unstructured.Unstructured) *liveCopy {
	record, ours := recordOn(a.opts.HubID, obj)
	if !ours || hubOf(obj) == "" {
		return nil
	}
	if policies.KeyOf(obj).IsConfiguration() {
		obj = &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": obj.GetAPIVersion(), "kind": obj.GetKind(), "metadata": obj.Object["metadata"],
		}}
	}
	return &liveCopy{object: obj, record: record}
}

// Newer reports whether one resource version is known to come after another of the same kind.
func Newer(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order > 0
}

// learn takes in an object that a request returned, so that nobody has to wait for the watch.
func (a *Applier) learn(k *kind, obj *unstructured.Unstructured) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key, version := policies.KeyOf(obj), obj.GetResourceVersion()
	if seen := a.asCopy(obj); seen != nil && a.follows(k) && Newer(version, k.cursor) && !k.has(key, version) {
		a.put(k, key, seen)
	}
}

// has reports whether that version of a copy, or a later one, is known.
func (k *kind) has(key policies.Key, version string) bool {
	e := k.entries[key]
	if e == nil || e.live == nil {
		return false
	}
	known := e.live.object.GetResourceVersion()
	return known == version || Newer(known, version)
}

// put records the current version of a copy.
func (a *Applier) put(k *kind, key policies.Key, seen *liveCopy) {
	e := k.entry(key)
	arrived := e.live == nil
	a.index(key, e.live, seen)
	e.live, e.last, e.created = seen, nil, seen.object.GetCreationTimestamp().Time
	a.touch(key, e)
	if key.IsNamespace() && arrived {
		a.retryWithin(key.Name)
	}
	a.expectKinds(key)
}

// expectKinds takes news of a CRD as a sign that the member may now serve more.
func (a *Applier) expectKinds(changed policies.Key) {
	if changed.IsCRD() {
		a.hurry(func(k *kind) bool { return k.contact == Unserved })
	}
}

// remove records that a copy is gone. final is its last state, if the watch told it.
func (a *Applier) remove(k *kind, key policies.Key, final *liveCopy) {
	e := k.entries[key]
	if e == nil || e.live == nil {
		return
	}
	a.index(key, e.live, nil)
	e.last, e.witnessed = e.live, final != nil
	if final != nil {
		e.last = final
	}
	if e.last.object.GetUID() == e.discarded {
		e.last = nil
	}
	e.live = nil
	a.touch(key, e)
	k.prune(key)
	if key.Namespace != "" {
		a.retryWithdrawal(policies.NamespaceKey(key.Namespace))
	}
}

// touch has a changed copy looked at again.
func (a *Applier) touch(key policies.Key, e *entry) {
	e.changes++
	if e.desired.Action == Leave {
		a.opts.Changed(key)
	} else {
		a.queue.Add(key) // the worker announces the change, together with what comes of it
	}
}

// groups is an index of copies.
type groups[K comparable] map[K]sets.Set[policies.Key]

func (g groups[K]) add(group K, key policies.Key) {
	if g[group] == nil {
		g[group] = sets.New[policies.Key]()
	}
	g[group].Insert(key)
}

func (g groups[K]) remove(group K, key policies.Key) {
	if g[group].Delete(key).Len() == 0 {
		delete(g, group)
	}
}

// index follows a copy from one version to the next, either of which may be nil.
func (a *Applier) index(key policies.Key, before, after *liveCopy) {
	if after == nil {
		a.residents.remove(key.Namespace, key)
	} else {
		a.residents.add(key.Namespace, key)
	}
	for _, need := range before.needs() {
		if !slices.Contains(after.needs(), need) {
			a.users.remove(need, key)
			a.announce(need)
		}
	}
	for _, need := range after.needs() {
		a.users.add(need, key)
		a.announce(need)
	}
}

func (a *Applier) announce(key policies.Key) {
	if a.find(key) != nil {
		a.opts.Changed(key)
	}
}

func (a *Applier) find(key policies.Key) *entry {
	if k := a.kinds[key.GroupKind()]; k != nil {
		return k.entries[key]
	}
	return nil
}

// retryWithin ends the backoff of the orders that wait in a namespace.
func (a *Applier) retryWithin(namespace string) {
	for _, k := range a.kinds {
		for key := range k.waiting {
			if key.Namespace == namespace {
				a.queue.Add(key)
			}
		}
	}
}

func (a *Applier) retryWithdrawal(key policies.Key) {
	if e := a.find(key); e != nil && e.desired.Action.Withdraws() {
		a.queue.Add(key)
	}
}

func (k *kind) entry(key policies.Key) *entry {
	if k.entries[key] == nil {
		k.entries[key] = &entry{}
	}
	return k.entries[key]
}

func (k *kind) prune(key policies.Key) {
	if e := k.entries[key]; !e.tracked && e.live == nil {
		delete(k.entries, key)
		k.waiting.Delete(key)
	}
}

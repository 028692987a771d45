package pull

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// agentKey stands for the Agent's spec in a Remote's queue.
var agentKey policies.Key

// Remote is the hub's applier.Keeper for one pull-mode member. It is safe for concurrent use.
type Remote struct {
	*memberState
	dispatcher *Dispatcher
	member     *v1alpha1.MemberCluster
	queue      *fairqueue.Queue[policies.Key]
	running    sync.WaitGroup

	orders    map[policies.Key]*order
	types     []v1alpha1.FederatedTypeSpec // nil until Follow
	workloads sets.Set[schema.GroupKind]
}

// order is what propagation wants of one copy. A Work that has none is left as it is.
type order struct {
	applier.Desired
	id        string
	forgotten bool   // the Work is to go, once it is known that the member has no copy
	lost      bool   // somebody else deleted the Work, and with it what was known of the copy
	refusal   string // why the hub's own API server does not take the Work
}

// Open returns a member's Remote, which works until ctx ends.
func (d *Dispatcher) Open(ctx context.Context, member *v1alpha1.MemberCluster) *Remote {
	r := &Remote{memberState: d.memberState(member.Name), dispatcher: d, member: member, queue: newQueue(), orders: map[policies.Key]*order{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remote = r
	r.announce(maps.Keys(r.works))
	r.announce(maps.Keys(r.strays))
	r.running.Go(func() { workOn(ctx, r.queue, d.writers, r.syncWork) })
	return r
}

func (r *Remote) announce(keys iter.Seq[policies.Key]) {
	for key := range keys {
		r.dispatcher.opts.Changed(r.member.Name, key)
	}
}

func (r *Remote) workChanged(key policies.Key, before, now *cachedWork) {
	if o := r.orders[key]; o != nil {
		o.lost = now == nil && !o.forgotten || o.lost && now != nil && now.Status.Contact == ""
		if now == nil || before == nil || before.Generation != now.Generation || o.forgotten || now.isOutrun() {
			r.queue.Add(key)
		}
	}
	r.dispatcher.opts.Changed(r.member.Name, key)
}

// Observe returns what the agent last said of a copy.
func (r *Remote) Observe(_ context.Context, key policies.Key) applier.Observation {
	r.mu.Lock()
	defer r.mu.Unlock()
	work, o := r.works[key], r.orders[key]
	if o == nil {
		o = work.inherited()
	}
	seen := applier.Observation{Contact: applier.Watching}
	switch {
	case work != nil && work.Status.Contact != "":
		seen = work.seen()
	case !r.hasReported(), r.strays.Has(key), o.lost, work != nil && o.Action != applier.Apply:
		return applier.Observation{Contact: applier.Connecting}
	}
	if seen.Contact != applier.Watching {
		return seen
	}
	if o.Action == applier.Apply {
		seen.Ordered = o.Record.Revision
	}
	switch {
	case o.refusal != "":
		seen.Outcome, seen.Message = applier.Refused, o.refusal
	case work == nil || work.Status.Order != o.id:
		seen.Outcome, seen.Message, seen.Checked = applier.Untried, "", false
	}
	return seen
}

// Set replaces the order for a copy. Repeating an order writes nothing.
func (r *Remote) Set(key policies.Key, desired applier.Desired) {
	id := OrderID(terms(key, desired))
	r.mu.Lock()
	defer r.mu.Unlock()
	o := r.order(key)
	if o.id != id {
		o.refusal = ""
		r.queue.Forget(key)
	}
	// A new basis may pass the gate where the last did not.
	if o.id != id || o.Basis != desired.Basis || o.TakeOver != desired.TakeOver || remembersDelivery(o.Desired) != remembersDelivery(desired) || r.strays.Has(key) {
		r.queue.Add(key)
	}
	o.Desired, o.id, o.forgotten = desired, id, false
}

// Forget drops the order for a copy. The Work stays for as long as the member may have one.
func (r *Remote) Forget(key policies.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	o := r.order(key)
	*o = order{forgotten: true, lost: o.lost}
	r.queue.Add(key)
}

func (r *Remote) order(key policies.Key) *order {
	if r.orders[key] == nil {
		r.orders[key] = &order{}
	}
	return r.orders[key]
}

// Workloads returns the copies in a namespace that run Pods.
func (r *Remote) Workloads(namespace string) (keys []policies.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, work := range r.works {
		if key.Namespace == namespace && r.workloads.Has(key.GroupKind()) && work.seen().Copy != nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// Follow tells the agent which types to watch.
func (r *Remote) Follow(_ context.Context, types []*federated.Type) {
	outlines, workloads := r.dispatcher.outline(types)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.types, r.workloads = outlines, workloads
	r.queue.Add(agentKey)
}

// outline gives all Remotes the same answer, which is read-only, for the same types.
func (d *Dispatcher) outline(types []*federated.Type) ([]v1alpha1.FederatedTypeSpec, sets.Set[schema.GroupKind]) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.outlines == nil || !slices.Equal(d.types, types) {
		d.types, d.outlines, d.workloads = types, make([]v1alpha1.FederatedTypeSpec, len(types)), sets.New[schema.GroupKind]()
		for i, typ := range types {
			d.outlines[i] = typ.AgentSpec()
			if typ.IsWorkload() {
				d.workloads.Insert(typ.Kind.GroupKind())
			}
		}
	}
	return d.outlines, d.workloads
}

// Reconnect announces the copies that propagation forgot while it did not trust the member.
func (r *Remote) Reconnect() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, o := range r.orders {
		if o.forgotten {
			r.dispatcher.opts.Changed(r.member.Name, key)
		}
	}
}

// Backlog counts the Works that wait to be written.
func (r *Remote) Backlog() int { return r.queue.Len() }

// Wait returns when the last write has, after the Remote's context has ended.
func (r *Remote) Wait() { r.running.Wait() }

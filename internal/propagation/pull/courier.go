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
	"github.com/celfed/celfed/policies/federated"
)

// briefing stands for the Agent's spec in a Courier's queue.
var briefing applier.Key

// Courier is the hub's applier.Keeper for one pull-mode member. It is safe for concurrent use.
type Courier struct {
	*box
	exchange *Exchange
	member   *v1alpha1.MemberCluster
	queue    *fairqueue.Queue[applier.Key]
	running  sync.WaitGroup

	orders    map[applier.Key]*order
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

// Open returns a member's Courier, which works until ctx ends.
func (x *Exchange) Open(ctx context.Context, member *v1alpha1.MemberCluster) *Courier {
	c := &Courier{box: x.box(member.Name), exchange: x, member: member, queue: newQueue(), orders: map[applier.Key]*order{}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.courier = c
	c.announce(maps.Keys(c.works))
	c.announce(maps.Keys(c.strays))
	c.running.Go(func() { workOn(ctx, c.queue, x.writers, c.post) })
	return c
}

func (c *Courier) announce(keys iter.Seq[applier.Key]) {
	for key := range keys {
		c.exchange.opts.Changed(c.member.Name, key)
	}
}

func (c *Courier) workChanged(key applier.Key, before, now *filed) {
	if o := c.orders[key]; o != nil {
		o.lost = now == nil && !o.forgotten || o.lost && now != nil && now.Status.Contact == ""
		if now == nil || before == nil || before.Generation != now.Generation || o.forgotten || now.isOutrun() {
			c.queue.Add(key)
		}
	}
	c.exchange.opts.Changed(c.member.Name, key)
}

// Observe returns what the agent last said of a copy.
func (c *Courier) Observe(_ context.Context, key applier.Key) applier.Observation {
	c.mu.Lock()
	defer c.mu.Unlock()
	work, o := c.works[key], c.orders[key]
	if o == nil {
		o = work.inherited()
	}
	seen := applier.Observation{Contact: applier.Watching}
	switch {
	case work != nil && work.Status.Contact != "":
		seen = work.seen()
	case !c.hasReported(), c.strays.Has(key), o.lost, work != nil && o.Action != applier.Apply:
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

// Set replaces the standing order for a copy. Repeating an order writes nothing.
func (c *Courier) Set(key applier.Key, desired applier.Desired) {
	id := OrderID(terms(key, desired))
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.order(key)
	if o.id != id {
		o.refusal = ""
		c.queue.Forget(key)
	}
	// A new basis may pass the gate where the last did not.
	if o.id != id || o.Basis != desired.Basis || o.TakeOver != desired.TakeOver || remembersDelivery(o.Desired) != remembersDelivery(desired) || c.strays.Has(key) {
		c.queue.Add(key)
	}
	o.Desired, o.id, o.forgotten = desired, id, false
}

// Forget drops the standing order for a copy. The Work stays for as long as the member may have one.
func (c *Courier) Forget(key applier.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.order(key)
	*o = order{forgotten: true, lost: o.lost}
	c.queue.Add(key)
}

func (c *Courier) order(key applier.Key) *order {
	if c.orders[key] == nil {
		c.orders[key] = &order{}
	}
	return c.orders[key]
}

// Workloads returns the copies in a namespace that run Pods.
func (c *Courier) Workloads(namespace string) (keys []applier.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, work := range c.works {
		if key.Namespace == namespace && c.workloads.Has(key.GroupKind()) && work.seen().Copy != nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// Follow tells the agent which types to watch.
func (c *Courier) Follow(_ context.Context, types []*federated.Type) {
	outlines, workloads := c.exchange.outline(types)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.types, c.workloads = outlines, workloads
	c.queue.Add(briefing)
}

// outline gives all Couriers the same answer, which is read-only, for the same types.
func (x *Exchange) outline(types []*federated.Type) ([]v1alpha1.FederatedTypeSpec, sets.Set[schema.GroupKind]) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.outlines == nil || !slices.Equal(x.types, types) {
		x.types, x.outlines, x.workloads = types, make([]v1alpha1.FederatedTypeSpec, len(types)), sets.New[schema.GroupKind]()
		for i, typ := range types {
			x.outlines[i] = typ.AgentSpec()
			if typ.IsWorkload() {
				x.workloads.Insert(typ.Kind.GroupKind())
			}
		}
	}
	return x.outlines, x.workloads
}

// Reconnect announces the copies that propagation forgot while it did not trust the member.
func (c *Courier) Reconnect() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, o := range c.orders {
		if o.forgotten {
			c.exchange.opts.Changed(c.member.Name, key)
		}
	}
}

// Backlog counts the Works that wait to be written.
func (c *Courier) Backlog() int { return c.queue.Len() }

// Wait returns when the last write has, after the Courier's context has ended.
func (c *Courier) Wait() { c.running.Wait() }

package scheduling

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// The priorities of the queue: one person's edit does not wait behind a whole fleet's review.
const (
	priorityEdit   = 0
	priorityFleet  = -1
	priorityReview = -2
)

// watch restores the ledger, and from then on queues the sources that each event affects.
func (c *controller) watch(ctx context.Context, running *sync.WaitGroup) error {
	compiled := func(context.Context) (bool, error) { return c.Policies.Current() != nil, nil }
	if err := wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, compiled); err != nil {
		return err
	}
	if err := worker.Watch(ctx, c.cache, &v1alpha1.Placement{}, c.placementChanged); err != nil {
		return err
	}
	// A ledger that lacks a Placement would let go of its dependencies, so nothing is decided without all.
	var err error
	if worker.Persist(ctx, func() { err = c.restoreLedger(ctx) }); err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}

	membersChanged := worker.NewSignal()
	c.Policies.Subscribe(func() { c.edits.add(c.Policies.LastEdit()) })
	c.edits.add(nil)
	c.Policies.Subscribe(c.usageChanged.Raise)
	c.Policies.Subscribe(func() { c.Quiet.Stir(c.Clock.Now()) })
	c.Sources.Subscribe(c.sourceChanged)
	c.Sources.SubscribeReferrers(func(key policies.Key) { c.enqueue(priorityEdit, key) })
	err = errors.Join(
		worker.Watch(ctx, c.cache, &v1alpha1.MemberCluster{}, func(worker.Event[*v1alpha1.MemberCluster]) { membersChanged.Raise() }),
		worker.Watch(ctx, c.cache, &v1alpha1.MemberQuota{}, func(worker.Event[*v1alpha1.MemberQuota]) { membersChanged.Raise() }),
		worker.Watch(ctx, c.cache, &v1alpha1.Override{}, func(e worker.Event[*v1alpha1.Override]) { c.overrideChanged(e.Object()) }),
		worker.Watch(ctx, c.cache, &v1alpha1.FleetQuota{}, func(worker.Event[*v1alpha1.FleetQuota]) { c.usageChanged.Raise() }),
	)
	if err != nil {
		return err
	}
	// Nor without the members, which would all seem to have left.
	if worker.Persist(ctx, func() { err = c.refreshFleet(ctx) }); err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	running.Go(func() { c.followRoom(ctx) })
	running.Go(func() { worker.Repeat(ctx, c.usageChanged, c.reportUsage) })
	running.Go(func() { worker.Repeat(ctx, membersChanged, c.followFleet) })
	running.Go(func() { worker.Repeat(ctx, c.edits.made, c.review) })
	running.Go(func() { worker.Repeat(ctx, c.arrivals.joined, c.releaseArrivals) })
	return nil
}

func (c *controller) restoreLedger(ctx context.Context) (err error) {
	c.ledger = scheduler.NewLedger()
	for _, placement := range c.placements.all() {
		stored := scheduler.Stored{Placement: placement}
		if placement.IsHandWritten() {
			if stored.Overrides, err = c.overridesOf(ctx, placement); err != nil {
				return err
			}
		}
		c.ledger.Restore(stored, c.Clock.Now())
	}
	return nil
}

func (c *controller) enqueue(priority int, keys ...policies.Key) {
	c.queue.AddWithPriority(priority, keys...)
}

func (c *controller) sourceChanged(kind schema.GroupKind, namespace, name string) {
	key := policies.Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
	var readers []policies.Key
	c.locked(func() {
		if running := c.asides[key.Tenant()]; running != nil {
			running.disturbed = true
		}
		readers = c.ledger.Readers(key)
	})
	c.enqueue(priorityEdit, key)
	c.enqueue(priorityFleet, readers...)
	if kind == secretKind && scheduler.IsGeneratedName(name) {
		// It may hold an Override's patches.
		c.overrideChanged(&v1alpha1.Override{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}})
	}
}

func (c *controller) placementChanged(e worker.Event[*v1alpha1.Placement]) {
	placement, deleted := e.Object(), e.Deleted()
	if deleted {
		c.placements.remove(placement)
	} else {
		c.placements.put(placement)
	}
	priority := priorityFleet // mostly the echo of a write, or a report of delivery
	if deleted || placement.IsHandWritten() {
		priority = priorityEdit
	}
	c.enqueue(priority, scheduler.TargetKey(placement))
}

func (c *controller) overrideChanged(override *v1alpha1.Override) {
	if placement := c.placements.named(client.ObjectKeyFromObject(override)); placement != nil {
		c.enqueue(priorityFleet, scheduler.TargetKey(placement))
	} else if override.Spec.Target.Name != "" {
		// One that is left over from a Placement must go too.
		c.enqueue(priorityFleet, scheduler.TargetKey(&v1alpha1.Placement{
			ObjectMeta: override.ObjectMeta, Spec: v1alpha1.PlacementSpec{Target: override.Spec.Target},
		}))
	}
}

func (c *controller) followFleet(ctx context.Context) time.Duration {
	if err := c.refreshFleet(ctx); err != nil && ctx.Err() == nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot list the members")
		return time.Second
	}
	return worker.UntilRaised
}

func (c *controller) refreshFleet(ctx context.Context) error {
	var list v1alpha1.MemberClusterList
	var quotas v1alpha1.MemberQuotaList
	if err := errors.Join(c.cache.List(ctx, &list, client.UnsafeDisableDeepCopy), c.cache.List(ctx, &quotas, client.UnsafeDisableDeepCopy)); err != nil {
		return err
	}
	for i := range list.Items {
		if member := &list.Items[i]; c.Probed && len(member.Status.Conditions) == 0 {
			member.Status.Conditions = []metav1.Condition{{
				Type: v1alpha1.ConditionReady, Status: metav1.ConditionUnknown, LastTransitionTime: member.CreationTimestamp,
			}}
		}
	}
	c.locked(func() {
		before := c.fleet
		c.fleet = before.WithList(&list).WithQuotas(quotas.Items)
		if worker.Panicked(ctx, func() { c.enqueue(priorityFleet, c.ledger.Affected(ctx, before, c.fleet)...) }) {
			c.edits.add(nil) // another round would find the fleet unchanged
		}
	})
	c.usageChanged.Raise()
	fleet.Rest(ctx, len(list.Items))
	return nil
}

package scheduling

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/wakeup"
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
	if err := until(ctx, func() bool { return c.Policies.Current() != nil }); err != nil {
		return err
	}
	if err := onChange(ctx, c.cache, c.placementChanged); err != nil {
		return err
	}
	for _, placement := range c.placements.all() {
		stored := scheduler.Stored{Placement: placement}
		if placement.IsHandWritten() {
			var err error
			if stored.Overrides, err = c.overridesOf(ctx, placement); err != nil {
				return err
			}
		}
		c.ledger.Restore(stored, time.Now())
	}

	membersChanged, policiesChanged := wakeup.New(), wakeup.New()
	c.Policies.Subscribe(policiesChanged.Raise)
	c.Policies.Subscribe(func() { c.Quiet.Stir(time.Now()) })
	c.Sources.Subscribe(c.sourceChanged)
	c.Sources.SubscribeReferrers(func(key scheduler.Key) { c.enqueue(priorityEdit, key) })
	err := errors.Join(
		onChange(ctx, c.cache, func(*v1alpha1.MemberCluster, bool) { membersChanged.Raise() }),
		onChange(ctx, c.cache, c.overrideChanged),
		c.refreshFleet(ctx),
	)
	if err != nil {
		return err
	}
	policiesChanged.Raise()
	running.Go(func() { c.followRoom(ctx) })
	running.Go(func() { serve(ctx, membersChanged, c.refreshFleet) })
	running.Go(func() { serve(ctx, policiesChanged, c.reviewAll) })
	running.Go(func() { serve(ctx, c.arrivals.joined, c.releaseArrivals) })
	return nil
}

func (c *controller) enqueue(priority int, keys ...scheduler.Key) {
	c.queue.AddWithPriority(priority, keys...)
}

func (c *controller) sourceChanged(kind schema.GroupKind, namespace, name string) {
	key := scheduler.Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
	c.mu.Lock()
	readers := c.ledger.Readers(key)
	c.mu.Unlock()
	c.enqueue(priorityEdit, key)
	c.enqueue(priorityFleet, readers...)
	if kind == secretKind && scheduler.IsGeneratedName(name) {
		// It may hold an Override's patches.
		c.overrideChanged(&v1alpha1.Override{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}, false)
	}
}

func (c *controller) placementChanged(placement *v1alpha1.Placement, deleted bool) {
	if deleted {
		c.placements.remove(placement)
	} else {
		c.placements.put(placement)
	}
	priority := priorityFleet // mostly the echo of a write, or a report of delivery
	if deleted || scheduler.IsHandWritten(placement) {
		priority = priorityEdit
	}
	c.enqueue(priority, scheduler.TargetKey(placement))
}

func (c *controller) overrideChanged(override *v1alpha1.Override, _ bool) {
	if placement := c.placements.named(client.ObjectKeyFromObject(override)); placement != nil {
		c.enqueue(priorityFleet, scheduler.TargetKey(placement))
	} else if override.Spec.Target.Name != "" {
		// One that is left over from a Placement must go too.
		c.enqueue(priorityFleet, scheduler.TargetKey(&v1alpha1.Placement{
			ObjectMeta: override.ObjectMeta, Spec: v1alpha1.PlacementSpec{Target: override.Spec.Target},
		}))
	}
}

func (c *controller) refreshFleet(ctx context.Context) error {
	var list v1alpha1.MemberClusterList
	if err := c.cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range list.Items {
		if member := &list.Items[i]; c.Probed && len(member.Status.Conditions) == 0 {
			member.Status.Conditions = []metav1.Condition{{
				Type: v1alpha1.ConditionReady, Status: metav1.ConditionUnknown, LastTransitionTime: member.CreationTimestamp,
			}}
		}
	}
	c.mu.Lock()
	before := c.fleet
	c.fleet = before.WithList(&list)
	affected := c.ledger.Affected(ctx, before, c.fleet)
	c.mu.Unlock()
	c.enqueue(priorityFleet, affected...)
	fleet.Rest(ctx, len(list.Items))
	return nil
}

// reviewAll queues every source and every Placement's target.
func (c *controller) reviewAll(context.Context) error {
	var keys []scheduler.Key
	for _, placement := range c.placements.all() {
		keys = append(keys, scheduler.TargetKey(placement))
	}
	for _, t := range c.Policies.Current().Types() {
		for _, source := range c.Sources.List(t.Kind.GroupKind()) {
			keys = append(keys, scheduler.KeyOf(source))
		}
	}
	// In a fixed order, so that which object gets scarce room does not depend on a map's.
	slices.SortFunc(keys, scheduler.Key.Compare)
	c.enqueue(priorityReview, slices.Compact(keys)...)
	return nil
}

// onChange returns once handle has seen every object that exists.
func onChange[T any, PT interface {
	*T
	client.Object
}](ctx context.Context, informers cache.Informers, handle func(obj PT, deleted bool)) error {
	informer, err := informers.GetInformer(ctx, PT(new(T)))
	if err != nil {
		return err
	}
	notify := func(obj any, deleted bool) {
		if tombstone, ok := obj.(toolscache.DeletedFinalStateUnknown); ok {
			obj = tombstone.Obj
		}
		if typed, ok := obj.(PT); ok {
			handle(typed, deleted)
		}
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { notify(obj, false) },
		UpdateFunc: func(_, obj any) { notify(obj, false) },
		DeleteFunc: func(obj any) { notify(obj, true) },
	})
	if err != nil {
		return err
	}
	return until(ctx, registration.HasSynced)
}

func until(ctx context.Context, holds func() bool) error {
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) { return holds(), nil })
}

// serve handles each raising of a signal, and raises it again after a failure.
func serve(ctx context.Context, s wakeup.Signal, handle func(context.Context) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s:
			if err := handle(ctx); err != nil && ctx.Err() == nil {
				logr.FromContextOrDiscard(ctx).Error(err, "Will try again")
				time.AfterFunc(time.Second, s.Raise)
			}
		}
	}
}

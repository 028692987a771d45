package propagation

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/wakeup"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const (
	targetIndex     = "propagation.target"
	dependencyIndex = "propagation.dependency"
)

func targetOf(placement *v1alpha1.Placement) applier.Key {
	return applier.Key(scheduler.TargetKey(placement))
}

func overridden(override *v1alpha1.Override) applier.Key {
	return targetOf(&v1alpha1.Placement{ObjectMeta: override.ObjectMeta, Spec: v1alpha1.PlacementSpec{Target: override.Spec.Target}})
}

func indexValue(key applier.Key) string {
	return key.Group + "/" + key.Kind + "/" + key.Namespace + "/" + key.Name
}

// watchHub turns the hub's changes into work. It returns when all that is stored has been seen.
func (c *controller) watchHub(ctx context.Context) error {
	err := errors.Join(
		c.cache.IndexField(ctx, &v1alpha1.Placement{}, targetIndex, func(obj client.Object) []string {
			return []string{indexValue(targetOf(obj.(*v1alpha1.Placement)))}
		}),
		c.cache.IndexField(ctx, &v1alpha1.Placement{}, dependencyIndex, func(obj client.Object) (values []string) {
			for _, need := range obj.(*v1alpha1.Placement).Spec.Dependencies {
				values = append(values, indexValue(keyIn(obj.GetNamespace(), need.Target)))
			}
			return values
		}),
	)
	if err != nil {
		return fmt.Errorf("indexing Placements: %w", err)
	}
	c.Sources.Subscribe(func(kind schema.GroupKind, namespace, name string) {
		key := applier.Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
		c.board.changed(key)
		if key.IsSecret() && namespace == v1alpha1.SystemNamespace {
			c.members.secretChanged(name)
		}
	})
	c.Sources.SubscribeReferrers(func(key policies.Key) { c.board.replan(applier.Key(key)) })
	c.Policies.Subscribe(func() {
		c.members.followTypes()
		c.board.sweep("")
	})
	if err := c.watchExchange(ctx); err != nil {
		return err
	}
	if err := follow(ctx, c, &v1alpha1.MemberCluster{}, c.members.changed); err != nil {
		return err
	}
	if err := follow(ctx, c, &corev1.Namespace{}, c.namespaceChanged); err != nil {
		return err
	}
	if err := follow(ctx, c, &v1alpha1.Override{}, c.overrideChanged); err != nil {
		return err
	}
	return follow(ctx, c, &v1alpha1.Placement{}, c.placementChanged)
}

// change is one event. before is nil for a new object and now for a deleted one; for an object that
// was there at the start, they are the same.
type change[T client.Object] struct{ before, now, either T }

func follow[T client.Object](ctx context.Context, c *controller, kind T, handle func(change[T])) error {
	informer, err := c.cache.GetInformer(ctx, kind)
	if err != nil {
		return fmt.Errorf("watching %T: %w", kind, err)
	}
	typed := func(item any) T {
		if missed, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
			item = missed.Obj
		}
		obj, _ := item.(T)
		return obj
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(item any, stored bool) {
			added := change[T]{now: typed(item), either: typed(item)}
			if stored {
				added.before = added.now
			}
			handle(added)
		},
		UpdateFunc: func(before, now any) { handle(change[T]{typed(before), typed(now), typed(now)}) },
		DeleteFunc: func(item any) { handle(change[T]{before: typed(item), either: typed(item)}) },
	})
	if err != nil {
		return fmt.Errorf("watching %T: %w", kind, err)
	}
	select {
	case <-registration.HasSyncedChecker().Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *controller) namespaceChanged(e change[*corev1.Namespace]) {
	c.board.changed(applier.NamespaceKey(e.either.Name))
}

func (c *controller) overrideChanged(e change[*v1alpha1.Override]) {
	for _, override := range []*v1alpha1.Override{e.before, e.now} {
		if override != nil {
			c.board.changed(overridden(override))
		}
	}
}

func (c *controller) placementChanged(e change[*v1alpha1.Placement]) {
	key := targetOf(e.either)
	if e.now != nil && c.isOurs(e.now) {
		c.board.noteRejections(key, newRejections(e.before, e.now))
	}
	if e.before != nil && e.now != nil && e.before != e.now && sameDecision(e.before, e.now) {
		c.statuses.AddAfter(key, statusInterval) // in case somebody else wrote over the status
		return
	}
	if e.before != nil {
		c.plans.Add(targetOf(e.before))
	}
	c.plans.Add(key)
}

func sameDecision(a, b *v1alpha1.Placement) bool {
	return a.UID == b.UID && a.Generation == b.Generation && isUnscheduled(a) == isUnscheduled(b) &&
		a.Status.Unplaced == b.Status.Unplaced && (scheduledOf(a) == nil) == (scheduledOf(b) == nil) &&
		a.Labels[v1alpha1.ManagedByLabel] == b.Labels[v1alpha1.ManagedByLabel] &&
		a.DeletionTimestamp.Equal(b.DeletionTimestamp)
}

func isUnscheduled(placement *v1alpha1.Placement) bool {
	return meta.IsStatusConditionFalse(placement.Status.Conditions, v1alpha1.ConditionScheduled)
}

// followExpiries plans everything again when a PolicyException lapses, since no object changes then.
func (c *controller) followExpiries(ctx context.Context) {
	changed := wakeup.New()
	c.Policies.Subscribe(changed.Raise)
	for {
		var lapsed <-chan time.Time
		if set := c.Policies.Current(); set != nil {
			if at, ok := set.NextExpiry(time.Now()); ok {
				lapsed = time.After(time.Until(at))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-lapsed:
			c.board.sweep("")
		}
	}
}

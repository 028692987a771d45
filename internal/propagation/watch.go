package propagation

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const (
	targetIndex     = "propagation.target"
	dependencyIndex = "propagation.dependency"
)

func targetOf(placement *v1alpha1.Placement) policies.Key {
	return scheduler.TargetKey(placement)
}

func overridden(override *v1alpha1.Override) policies.Key {
	return targetOf(&v1alpha1.Placement{ObjectMeta: override.ObjectMeta, Spec: v1alpha1.PlacementSpec{Target: override.Spec.Target}})
}

func indexValue(key policies.Key) string {
	return key.Group + "/" + key.Kind + "/" + key.Namespace + "/" + key.Name
}

// watchHub turns the hub's changes into work. It returns when all that is stored has been seen.
func (c *controller) watchHub(ctx context.Context) error {
	err := errors.Join(
		c.cache.IndexField(ctx, &v1alpha1.Placement{}, targetIndex, func(obj client.Object) []string {
			return []string{indexValue(targetOf(obj.(*v1alpha1.Placement)))}
		}),
		c.cache.IndexField(ctx, &v1alpha1.RolloutAction{}, targetIndex, func(obj client.Object) []string {
			return []string{indexValue(scheduler.ActionKey(obj.(*v1alpha1.RolloutAction)))}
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
		key := policies.Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
		if c.tracker.changed(key); len(c.history.Get(key)) > 0 {
			c.plans.Add(key) // which it loses with its source
		}
		if key.IsSecret() && namespace == v1alpha1.SystemNamespace {
			c.members.secretChanged(name)
		}
	})
	c.Sources.SubscribeReferrers(c.tracker.replan)
	c.Policies.Subscribe(func() {
		c.members.followTypes()
		edit := c.Policies.LastEdit()
		c.tracker.sweepIf(func(key policies.Key, _ *note) bool { return edit.Reaches(key.Tenant()) })
	})
	if err := c.watchWorks(ctx); err != nil {
		return err
	}
	if err := worker.Watch(ctx, c.cache, &v1alpha1.MemberCluster{}, c.members.changed); err != nil {
		return err
	}
	if err := worker.Watch(ctx, c.cache, &corev1.Namespace{}, c.namespaceChanged); err != nil {
		return err
	}
	if err := worker.Watch(ctx, c.cache, &v1alpha1.Override{}, c.overrideChanged); err != nil {
		return err
	}
	err = worker.Watch(ctx, c.cache, &v1alpha1.RolloutAction{}, func(e worker.Event[*v1alpha1.RolloutAction]) {
		if key := scheduler.ActionKey(e.Object()); c.Owns(key) {
			c.plans.Add(key)
		}
	})
	if err != nil {
		return err
	}
	return worker.Watch(ctx, c.cache, &v1alpha1.Placement{}, c.placementChanged)
}

func (c *controller) namespaceChanged(e worker.Event[*corev1.Namespace]) {
	c.tracker.changed(policies.NamespaceKey(e.Object().Name))
}

func (c *controller) overrideChanged(e worker.Event[*v1alpha1.Override]) {
	for _, override := range e.Versions() {
		c.tracker.changed(overridden(override))
	}
}

func (c *controller) placementChanged(e worker.Event[*v1alpha1.Placement]) {
	key := targetOf(e.Object())
	if e.New != nil && c.isOurs(e.New) {
		c.tracker.noteRejections(key, status.NewRejections(e.Old, e.New))
	}
	if e.Old != nil && e.New != nil && e.Old != e.New && sameDecision(e.Old, e.New) {
		c.statuses.AddAfter(key, statusInterval) // in case somebody else wrote over the status
		return
	}
	if e.Old != nil {
		c.plans.Add(targetOf(e.Old))
	}
	c.plans.Add(key)
}

func sameDecision(a, b *v1alpha1.Placement) bool {
	return a.UID == b.UID && a.Generation == b.Generation && status.IsUnscheduled(a) == status.IsUnscheduled(b) &&
		a.Status.Unplaced == b.Status.Unplaced && (status.Scheduled(a) == nil) == (status.Scheduled(b) == nil) &&
		a.Labels[v1alpha1.ManagedByLabel] == b.Labels[v1alpha1.ManagedByLabel] &&
		a.DeletionTimestamp.Equal(b.DeletionTimestamp) && equality.Semantic.DeepEqual(a.Status.Charges, b.Status.Charges)
}

// followExpiries plans everything again when a PolicyException lapses, since no object changes then.
func (c *controller) followExpiries(ctx context.Context) {
	changed := worker.NewSignal()
	c.Policies.Subscribe(changed.Raise)
	var next time.Time
	worker.Repeat(ctx, changed, func(context.Context) time.Duration {
		now := c.Clock.Now()
		if !next.IsZero() && !now.Before(next) {
			c.tracker.sweep("")
		}
		next = time.Time{}
		if set := c.Policies.Current(); set != nil {
			if at, ok := set.NextExpiry(now); ok {
				next = at
				return at.Sub(now)
			}
		}
		return worker.UntilRaised
	})
}

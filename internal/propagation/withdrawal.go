package propagation

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// orphanGrace is how long the scheduler gets to place what no policy selects, such as a dependency.
const orphanGrace = 30 * time.Second

// isOrphaned reports whether copies have outlasted their Placement, and no policy will bring another.
// That happens when a write lands after the withdrawal was done, or when a deleted source's name is
// used again. What a person placed by hand is not orphaned while its source is the same.
func (c *controller) isOrphaned(ctx context.Context, d *decision, members ...string) bool {
	if d.phase != unmanaged || d.object == nil {
		return false
	}
	found := false
	for _, name := range members {
		if has := c.members.get(name).Observe(ctx, d.key).Copy; has != nil {
			if found = has.PinnedFor != d.sourceID(); !found {
				return false
			}
		}
	}
	if !found || !d.set.Placeable(ctx, d.object) {
		return found
	}
	c.tracker.await(d.key, policies.NamespaceKey(d.key.Namespace)) // its labels decide what selects the source
	intent, err := c.intentOf(ctx, d, d.object)
	return err == nil && len(intent.Placement) == 0 && len(intent.Missing) == 0 && intent.Overruled == ""
}

// staysOrphaned reports whether an object has been orphaned for the whole grace period.
func (c *controller) staysOrphaned(key policies.Key, isNow bool) (overdue bool) {
	c.tracker.with(key, func(n *note) {
		if !isNow {
			n.orphaned = time.Time{}
			return
		}
		if n.orphaned.IsZero() {
			n.orphaned = c.Clock.Now()
		}
		remaining := n.orphaned.Add(c.Quiet.Longest() + min(orphanGrace, c.HandoverTimeout)).Sub(c.Clock.Now())
		if overdue = remaining <= 0; !overdue {
			c.plans.AddAfter(key, remaining)
		}
	})
	return overdue
}

// isSourceAsCached asks the hub's API server itself which source has the name.
func (c *controller) isSourceAsCached(ctx context.Context, d *decision) bool {
	source := &metav1.PartialObjectMetadata{}
	source.SetGroupVersionKind(d.typ.Kind)
	return c.live.Get(ctx, client.ObjectKeyFromObject(d.object), source) == nil && source.UID == d.object.GetUID()
}

// lastWordOnRemoval is the hub's, which a member that was paused or out of reach has not heard. A deleted
// Namespace takes its Placements along, so its own lists the objects to keep.
func (c *controller) lastWordOnRemoval(ctx context.Context, d *decision) (v1alpha1.RemovalAction, error) {
	switch {
	case d.placement != nil && d.phase == gone:
		return scheduler.OnRemoval(d.set, d.placement), nil
	case d.placement != nil:
		return d.placement.Spec.OnRemoval, nil
	case d.key.Namespace == "":
		return "", nil
	}
	outer, err := c.placementOf(ctx, policies.NamespaceKey(d.key.Namespace))
	if outer != nil && slices.ContainsFunc(outer.Spec.Kept, func(kept v1alpha1.Target) bool { return d.beside(kept) == d.key }) {
		return v1alpha1.RemovalKeep, nil
	}
	return "", err
}

// rejoinGrace is how long the scheduler gets to consider a member that has just joined.
const rejoinGrace = time.Minute

// isBackEarly reports whether a copy was kept on a member that left, and is seen again before the
// scheduler can have said whether it is wanted. Withdrawing it would restart what was kept running.
func (c *controller) isBackEarly(r *round, at *rollout.Cluster) bool {
	cluster := r.destinations[at.Name].cluster
	found := at.Before.State == "" || at.Before.Reason == v1alpha1.CopyAwaitingScheduler
	if !found || r.phase != placed || cluster == nil || cluster.Member().Spec.ClusterID == "" {
		return false
	}
	since := cluster.Member().CreationTimestamp
	if joined := meta.FindStatusCondition(cluster.Member().Status.Conditions, fleet.ConditionJoined); joined != nil && joined.Status == metav1.ConditionTrue {
		since = joined.LastTransitionTime
	}
	remaining := since.Add(rejoinGrace).Sub(r.now)
	if remaining > 0 {
		c.plans.AddAfter(r.key, remaining)
	}
	return remaining > 0
}

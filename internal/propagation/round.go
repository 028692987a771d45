package propagation

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies"
)

// round is one pass over one object: its plan, and what is needed to act on the plan.
type round struct {
	*decision
	plan         *rollout.Plan
	destinations map[string]*destination // by member

	release  *release                      // nil without a rollout, or if the object is wanted nowhere
	mixed    map[string]*policies.Revision // see contentOf
	reserved []policies.Key                // see reserve
}

// destination is the part of a cluster that the planner has no use for.
type destination struct {
	member
	share    v1alpha1.ClusterShare
	listed   bool
	copy     *unstructured.Unstructured // as rendered for the share
	needs    []policies.Key             // what the source's revision does there
	fallback *unstructured.Unstructured // the copy of the cluster's Fallback
	// revision is that of the member's copy, as its record has it.
	revision string
	// overQuota holds the copy whichever revision it is to have, since they all have today's counts.
	overQuota string
}

// newRound puts a decision beside what is seen on each member that it concerns.
func (c *controller) newRound(ctx context.Context, d *decision, members sets.Set[string], before []v1alpha1.CopyStatus) (*round, error) {
	r := &round{decision: d, plan: c.newPlan(d), destinations: map[string]*destination{}}
	var err error
	if r.plan.OnRemoval, err = c.lastWordOnRemoval(ctx, d); err != nil {
		return nil, err
	}
	entries := map[string]v1alpha1.CopyStatus{}
	for _, entry := range before {
		entries[entry.Name] = entry
		members.Insert(entry.Name)
	}
	if d.phase == placed {
		for _, share := range d.placement.Spec.Clusters {
			r.destinations[share.Name] = &destination{share: share, listed: true}
			members.Insert(share.Name)
		}
	}
	var former []string
	if d.phase != placed && d.placement != nil {
		former = d.placement.Spec.Former
		members.Insert(former...)
	}
	names := sets.List(members)
	c.tracker.involve(d.key, names)
	for _, name := range names {
		if r.destinations[name] == nil {
			r.destinations[name] = &destination{}
		}
		to := r.destinations[name]
		if to.member = c.members.get(name); to.cluster == nil && !to.listed {
			continue // it has left the fleet, with whatever it runs
		}
		at := &rollout.Cluster{Name: name, Paused: to.isPaused(), Seen: r.observe(ctx, to), Before: entries[name]}
		at.Former = slices.Contains(former, name)
		at.Evicted = d.placement != nil && slices.Contains(d.placement.Spec.Evicted, name)
		if to.listed && !at.Evicted {
			r.demand(ctx, at, to)
		}
		if at.Want == nil && at.Seen.Copy != nil {
			if at.GoesWithNamespace, err = c.followsNamespace(ctx, d); err != nil {
				return nil, err
			}
		}
		r.plan.Clusters = append(r.plan.Clusters, at)
	}
	if err := c.prepareRelease(ctx, r); err != nil {
		return nil, err
	}
	return r, c.findBlockers(ctx, r)
}

// observe returns what is seen on a member, with its revisions keyed.
func (r *round) observe(ctx context.Context, to *destination) applier.Observation {
	seen := to.Observe(ctx, r.key)
	if seen.Ordered = r.keyed(seen.Ordered); seen.Copy != nil {
		seen.Copy = new(*seen.Copy)
		to.revision, seen.Copy.Revision = seen.Copy.Revision, r.keyed(seen.Copy.Revision)
	}
	return seen
}

func (c *controller) newPlan(d *decision) *rollout.Plan {
	plan := &rollout.Plan{
		Key: d.key, Now: d.now, HandoverTimeout: c.HandoverTimeout,
		Retired: d.phase != placed, HoldsData: d.holdsData(), RunsToEnd: d.typ.Finishes(), IsLimit: d.typ.IsLimit(),
	}
	if d.placement == nil {
		return plan
	}
	spec := d.placement.Spec
	plan.Divided = slices.ContainsFunc(spec.Clusters, func(share v1alpha1.ClusterShare) bool { return share.Replicas != nil })
	if spec.HandoverTimeout != nil {
		plan.HandoverTimeout = spec.HandoverTimeout.Duration.Duration
	}
	return plan
}

// demand renders and gates the copy for a member that the Placement lists.
func (r *round) demand(ctx context.Context, at *rollout.Cluster, to *destination) {
	at.Want, at.Hold = &applier.Record{}, to.share.Hold
	rendered := r.source.Plain() // for a member that the fleet does not have, and that gets no write
	if to.cluster != nil {
		var objection objection
		rendered, objection = r.judge(ctx, to.cluster, to.share)
		to.overQuota = r.awaitsQuota(ctx, rendered, to)
		at.Hold = cmp.Or(at.Hold, objection.message, to.overQuota)
	}
	if rendered == nil {
		return
	}
	var err error
	if to.copy, *at.Want, err = r.render(ctx, rendered, to.share); err != nil {
		at.Hold = cmp.Or(at.Hold, "the copy cannot be rendered: "+err.Error())
	}
	to.needs = at.Want.Needs
}

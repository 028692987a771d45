package propagation

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// round is one pass over one object: its situation, and what is needed to act on the plan.
type round struct {
	*decision
	situation *situation
	stops     map[string]*stop // by member
}

// stop is the part of a site that the planner has no use for.
type stop struct {
	member
	share  v1alpha1.ClusterShare
	listed bool
	copy   *unstructured.Unstructured // as rendered for the share
	// revision is that of the member's copy, as its record has it.
	revision string
}

// survey puts a decision beside what is seen on each member that it concerns.
func (c *controller) survey(ctx context.Context, d *decision, members sets.Set[string], before []v1alpha1.CopyStatus) (*round, error) {
	r := &round{decision: d, situation: c.situationOf(d), stops: map[string]*stop{}}
	var err error
	if r.situation.onRemoval, err = c.lastWordOnRemoval(ctx, d); err != nil {
		return nil, err
	}
	entries := map[string]v1alpha1.CopyStatus{}
	for _, entry := range before {
		entries[entry.Name] = entry
		members.Insert(entry.Name)
	}
	if d.standing == placed {
		for _, share := range d.placement.Spec.Clusters {
			r.stops[share.Name] = &stop{share: share, listed: true}
			members.Insert(share.Name)
		}
	}
	var former []string
	if d.standing != placed && d.placement != nil {
		former = d.placement.Spec.Former
		members.Insert(former...)
	}
	names := sets.List(members)
	c.board.involve(d.key, names)
	for _, name := range names {
		if r.stops[name] == nil {
			r.stops[name] = &stop{}
		}
		to := r.stops[name]
		if to.member = c.members.get(name); to.cluster == nil && !to.listed {
			continue // it has left the fleet, with whatever it runs
		}
		at := &site{name: name, paused: to.isPaused(), seen: r.observe(ctx, to), before: entries[name]}
		at.former = slices.Contains(former, name)
		at.evicted = d.placement != nil && slices.Contains(d.placement.Spec.Evicted, name)
		if to.listed && !at.evicted {
			r.demand(ctx, at, to)
		}
		if at.want == nil && at.seen.Copy != nil {
			if at.goesWithNamespace, err = c.followsNamespace(ctx, d); err != nil {
				return nil, err
			}
		}
		if at.blocked, err = c.blocker(ctx, r, at); err != nil {
			return nil, err
		}
		r.situation.sites = append(r.situation.sites, at)
	}
	return r, nil
}

// observe returns what is seen on a member, with its revisions keyed.
func (r *round) observe(ctx context.Context, to *stop) applier.Observation {
	seen := to.Observe(ctx, r.key)
	if seen.Ordered = r.keyed(seen.Ordered); seen.Copy != nil {
		seen.Copy = new(*seen.Copy)
		to.revision, seen.Copy.Revision = seen.Copy.Revision, r.keyed(seen.Copy.Revision)
	}
	return seen
}

func (c *controller) situationOf(d *decision) *situation {
	s := &situation{
		key: d.key, now: d.now, handoverTimeout: c.HandoverTimeout,
		retired: d.standing != placed, holdsData: d.holdsData(), runsToEnd: d.typ.Finishes(), isLimit: d.typ.IsLimit(),
	}
	if d.placement == nil {
		return s
	}
	spec := d.placement.Spec
	s.rollout = spec.Rollout
	s.divided = slices.ContainsFunc(spec.Clusters, func(share v1alpha1.ClusterShare) bool { return share.Replicas != nil })
	if spec.HandoverTimeout != nil {
		s.handoverTimeout = spec.HandoverTimeout.Duration.Duration
	}
	return s
}

// demand renders and gates the copy for a member that the Placement lists.
func (r *round) demand(ctx context.Context, at *site, to *stop) {
	at.want, at.hold = &applier.Record{}, to.share.Hold
	rendered := r.source.Plain() // for a member that the fleet does not have, and that gets no write
	if to.cluster != nil {
		var objection objection
		rendered, objection = r.judge(ctx, to.cluster, to.share)
		at.hold = cmp.Or(at.hold, objection.message)
	}
	if rendered == nil {
		return
	}
	var err error
	if to.copy, *at.want, err = r.render(ctx, rendered, to.share); err != nil {
		at.hold = cmp.Or(at.hold, "the copy cannot be rendered: "+err.Error())
	}
}

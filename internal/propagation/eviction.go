package propagation

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/internal/truncate"
)

// The scheduler evicts by what the hub's source would give, and from its own Placements. The rest is
// here: copies of hand-written Placements, and those that are stuck at a revision which the hub no longer has.

// eviction returns why a Guardrail evicts a member's copy, or "".
func (d *decision) eviction(ctx context.Context, to member, existing *applier.Copy) string {
	if d.hub == nil || to.cluster == nil || existing == nil || !d.set.HasGuardrails() {
		return ""
	}
	if share, listed := shareOf(d.placement, to.cluster.Name()); listed && d.phase == placed {
		rendered, objection := d.judge(ctx, to.cluster, share)
		if objection.evicts && d.placement.IsHandWritten() {
			return objection.message
		}
		if rendered != nil {
			if _, record, err := d.render(ctx, rendered, share); err == nil && record.Revision == d.keyed(existing.Revision) {
				return ""
			}
		}
	}
	if objection := d.judgeExisting(ctx, existing.Object, to.cluster, v1alpha1.ClusterShare{Name: to.cluster.Name()}); objection.evicts {
		return objection.message
	}
	return ""
}

// evictStuck looks at the copies that the plan does not bring up to date, and reports whether it evicts any.
func (r *round) evictStuck(ctx context.Context) (evicted bool) {
	for _, at := range r.plan.Clusters {
		if at.Evicted || at.Step.Action.Withdraws() || at.Step.Action == applier.Apply && at.Seen.Outcome != applier.Refused {
			continue
		}
		if why := r.eviction(ctx, r.destinations[at.Name].member, at.Seen.Copy); why != "" {
			at.Want, at.Evicted, at.Hold, evicted = nil, true, why, true
		}
	}
	return evicted
}

// evictStalled returns the order for a copy of an object whose decision is stalled, and the entries with it.
func (d *decision) evictStalled(ctx context.Context, to member, existing *applier.Copy, entries []v1alpha1.CopyStatus) (applier.Desired, []v1alpha1.CopyStatus) {
	why := d.eviction(ctx, to, existing)
	if why == "" || d.unread() != nil {
		return applier.Desired{}, entries
	}
	entries = slices.Clone(entries)
	if i := slices.IndexFunc(entries, func(e v1alpha1.CopyStatus) bool { return e.Name == to.cluster.Name() }); i >= 0 {
		entries[i] = v1alpha1.CopyStatus{Name: entries[i].Name, State: v1alpha1.CopyRefused, Message: truncate.Message(why, status.LongestMessage), Run: entries[i].Run}
	}
	return applier.Desired{Action: applier.Delete, Basis: d.basis()}, entries
}

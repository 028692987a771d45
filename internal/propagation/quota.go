package propagation

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

// The scheduler admits the source's revision under a generated Placement. Two things reach a member without that:
// a hand-written Placement's copies, and earlier revisions. Both must be within what the scheduler has charged.

// awaitsQuota is empty unless a hand-written Placement asks for more than the scheduler has admitted.
func (r *round) awaitsQuota(ctx context.Context, rendered *policies.Copy, to *destination) string {
	if rendered == nil || !r.gate.AwaitsQuota(r.metered(ctx), gate.Request{Placement: r.placement, Share: &to.share, Member: to.cluster}, rendered) {
		return ""
	}
	return "the namespace's FleetQuotas have not admitted a copy of this size; see the condition Scheduled"
}

const revisionOverQuota = "that revision takes more than the namespace's FleetQuotas have admitted here; put it in the source instead"

// outgrowsCharges reports whether a step would restore or scale up an earlier revision beyond the member's charges. A failover may.
func (r *round) outgrowsCharges(ctx context.Context, at *rollout.Cluster, to *destination, old *unstructured.Unstructured, revision string) bool {
	if !r.set.IsCharged(r.key) {
		return false
	}
	replicas, has := ptr.Deref(at.Step.Replicas, 1), at.Seen.Copy
	if has == nil && r.failsOver() || has != nil && has.Revision == revision && replicas <= ptr.Deref(has.Replicas, 1) {
		return false
	}
	return !scheduler.IsWithinCharges(ctx, r.set, r.placement, to.cluster, old, replicas)
}

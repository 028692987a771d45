package fleet

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

// longestLease keeps a member from putting off its own failover.
const longestLease = 5 * time.Minute

// Namespace returns the namespace that is a member's own, on the member and on the hub.
func Namespace(member string) string { return v1alpha1.MemberNamespacePrefix + member }

// AgentKey says where on the hub a pull-mode member's Agent and Lease are.
func AgentKey(member string) client.ObjectKey {
	return client.ObjectKey{Namespace: Namespace(member), Name: v1alpha1.AgentName}
}

// heartbeat is what the hub has heard from an agent. The agent's clock is never compared with the
// hub's: a beat is a change of the Lease, timed when it is seen.
type heartbeat struct {
	listening bool
	renewed   *metav1.MicroTime
	heardAt   time.Time
	lasts     time.Duration
	latest    v1alpha1.MemberClusterStatus
	quotas    map[string]v1alpha1.MemberQuotaSpec
}

// hear takes in a Lease. The first one is a beat only for a member that was ready, so that a
// restart of the hub neither fails a live member nor revives a dead one.
func (h *heartbeat) hear(lease coordinationv1.LeaseSpec, wasReady bool, now time.Time) {
	if h.listening && !lease.RenewTime.Equal(h.renewed) || !h.listening && wasReady {
		h.heardAt = now
	}
	h.listening, h.renewed = true, lease.RenewTime
	h.lasts = min(time.Duration(ptr.Deref(lease.LeaseDurationSeconds, 0))*time.Second, longestLease)
}

// ready is the agent's own probe of its API server, for as long as the agent is heard.
func (h *heartbeat) ready(joined bool, now time.Time) metav1.Condition {
	own := meta.FindStatusCondition(h.latest.Conditions, v1alpha1.ConditionReady)
	alive := own != nil && !h.heardAt.IsZero() && now.Sub(h.heardAt) <= h.lasts
	switch {
	case !alive && !joined:
		return unready(ReasonAwaitingAgent, "no agent has reported yet; run `celfed agent` in the member")
	case !alive:
		return unready(ReasonAgentSilent, "the agent has stopped renewing its Lease")
	case own.Status != metav1.ConditionTrue:
		return unready(own.Reason, own.Message)
	default:
		return readyCondition(nil)
	}
}

// report takes the agent's word for everything but the conditions that are the hub's.
func (h *heartbeat) report(_ context.Context, previous v1alpha1.MemberClusterStatus) v1alpha1.MemberClusterStatus {
	status := *h.latest.DeepCopy()
	reported := gaps{"the agent does not say"}.condition()
	if own := meta.FindStatusCondition(status.Conditions, ConditionReported); own != nil {
		reported = *own
	}
	status.Conditions = previous.Conditions
	meta.SetStatusCondition(&status.Conditions, reported)
	return status
}

// listen is a pull-mode member's probe. What cannot be read is simply not heard.
func (p *memberProber) listen(ctx context.Context, member *v1alpha1.MemberCluster) metav1.Condition {
	p.disconnect()
	if lease, err := p.lease.read(ctx, AgentKey(member.Name)); err == nil {
		p.agent.hear(lease.Spec, meta.IsStatusConditionTrue(member.Status.Conditions, v1alpha1.ConditionReady), p.opts.Clock.Now())
	}
	var agent v1alpha1.Agent
	if p.members.Get(ctx, AgentKey(member.Name), &agent, client.UnsafeDisableDeepCopy) == nil {
		p.agent.latest, p.agent.quotas = agent.Status.Report, agent.Status.Quotas
	}
	return p.agent.ready(meta.IsStatusConditionTrue(member.Status.Conditions, ConditionJoined), p.opts.Clock.Now())
}

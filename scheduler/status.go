package scheduler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// scheduled is the reason and message of the Scheduled condition.
type scheduled struct{ reason, message string }

func (d *decider) scheduled(spec *v1alpha1.PlacementSpec) scheduled {
	var holds, stays []string
	for _, share := range spec.Clusters {
		if share.Hold != "" {
			holds = append(holds, share.Name+" is held: "+share.Hold)
		} else if share.Stays != "" {
			stays = append(stays, "stays on "+share.Name+" "+share.Stays)
		}
	}
	switch {
	case len(holds) > 0:
		return scheduled{v1alpha1.ReasonHeld, holds[0] + andMore(len(holds)-1)}
	case d.outcome.ambiguous != "":
		return scheduled{v1alpha1.ReasonAmbiguous, d.outcome.ambiguous}
	case d.outcome.unspread:
		return scheduled{v1alpha1.ReasonUnspread, d.whyUnspread()}
	case len(spec.Clusters) == 0 && d.rule == nil && d.overruled != "":
		return scheduled{v1alpha1.ReasonNotPropagated, d.overruled}
	case len(spec.Clusters) == 0 && d.rule == nil && d.tenantsFault != "":
		return scheduled{v1alpha1.ReasonInvalid, d.tenantsFault}
	case len(spec.Clusters) == 0 && d.rule != nil && !d.rule.Propagates():
		return scheduled{v1alpha1.ReasonNotPropagated, d.rule.String() + " sends it nowhere"}
	case len(spec.Clusters) == 0 && d.leader.isNowhere() && d.leader.scheduled:
		return scheduled{v1alpha1.ReasonNotPropagated, "follows " + describe(d.leader.target) + ", which goes nowhere"}
	case len(spec.Clusters) == 0 && (d.preference == nil || d.total > 0):
		return scheduled{v1alpha1.ReasonNoClusters, d.whyNoClusters()}
	case d.outcome.left > 0:
		return scheduled{v1alpha1.ReasonUnplaced, fmt.Sprintf("%d of %d replicas fit nowhere", d.outcome.left, d.total)}
	case len(stays) > 0:
		return scheduled{v1alpha1.ReasonStaying, stays[0] + andMore(len(stays)-1)}
	case d.retained:
		return scheduled{v1alpha1.ReasonUnselected, "no policy selects it, so it keeps its clusters; delete it or set `propagate: false` to withdraw it"}
	}
	return scheduled{v1alpha1.ReasonPlaced, ""}
}

// whyNoClusters quotes the rejection that came at the latest step, which is the nearest miss.
func (d *decider) whyNoClusters() string {
	var nearest *reason
	for i := range d.candidates {
		if r := d.candidates[i].reason; r != nil && (nearest == nil || stageOrder(r.stage) > stageOrder(nearest.stage)) {
			nearest = r
		}
	}
	if nearest == nil {
		return "the fleet has no members"
	}
	return "no cluster can take it; " + listed(nearest.names) + ": " + nearest.hold()
}

func (d *decider) setScheduled(p *v1alpha1.Placement, state scheduled) {
	condition := metav1.Condition{
		Type: v1alpha1.ConditionScheduled, Status: metav1.ConditionFalse, Reason: state.reason, Message: capped(state.message),
		ObservedGeneration: p.Generation, LastTransitionTime: *d.timestamp(),
	}
	switch state.reason {
	case v1alpha1.ReasonPlaced, v1alpha1.ReasonHandWritten, v1alpha1.ReasonNotPropagated, v1alpha1.ReasonUnselected, v1alpha1.ReasonStaying:
		condition.Status = metav1.ConditionTrue
	}
	if d.settled {
		condition.LastTransitionTime = metav1.NewTime(time.Unix(0, 0).UTC()) // the same input gives the same plan
	}
	p.Status.Conditions = slices.Clone(p.Status.Conditions)
	meta.SetStatusCondition(&p.Status.Conditions, condition)
}

// summary is a decision in one line, such as "eu-1:6 eu-2:2(held) +3 more".
func summary(shares []v1alpha1.ClusterShare) string {
	const shown = 5
	if len(shares) == 0 {
		return "none"
	}
	var parts []string
	for _, share := range shares[:min(len(shares), shown)] {
		parts = append(parts, share.String())
	}
	if more := len(shares) - shown; more > 0 {
		parts = append(parts, "+"+strconv.Itoa(more)+" more")
	}
	return strings.Join(parts, " ")
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}

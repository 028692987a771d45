package scheduler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// scheduled is the reason and message of the Scheduled condition.
type scheduled struct{ reason, message string }

func invalid(err error) scheduled { return scheduled{v1alpha1.ReasonInvalid, err.Error()} }

func overBudget(cy *cycle) scheduled {
	return scheduled{v1alpha1.ReasonOverBudget, fmt.Sprintf("the CEL expressions of this decision cost more than its budget of %d: make them cheaper, "+
		"above all those that run for each cluster, or narrow the clusters by names or labels", Budget(len(cy.Fleet.Members)))}
}

// stateOf tells the most pressing thing about a decision that was made in full.
func stateOf(want *intent, outcome choice, shares ledger.Shares, pool *pool, others rejections) scheduled {
	var holds, stays []string
	for i := range shares {
		if share := &shares[i]; share.Hold != "" {
			holds = append(holds, share.Name+" is held: "+share.Hold)
		} else if share.Stays != "" {
			stays = append(stays, "stays on "+share.Name+" "+share.Stays)
		}
	}
	switch nowhere := len(shares) == 0; {
	case len(holds) > 0:
		return scheduled{v1alpha1.ReasonHeld, firstOf(holds)}
	case outcome.ambiguous != "":
		return scheduled{v1alpha1.ReasonAmbiguous, outcome.ambiguous}
	case outcome.unspread:
		return scheduled{v1alpha1.ReasonUnspread, whyUnspread(want, pool)}
	case nowhere && want.rule == nil && want.overruled != "":
		return scheduled{v1alpha1.ReasonNotPropagated, want.overruled}
	case nowhere && want.rule == nil && want.tenantsFault != "":
		return scheduled{v1alpha1.ReasonInvalid, want.tenantsFault}
	case nowhere && want.rule != nil && !want.rule.Propagates():
		return scheduled{v1alpha1.ReasonNotPropagated, want.rule.String() + " sends it nowhere"}
	case nowhere && want.leader.isNowhere() && want.leader.scheduled:
		return scheduled{v1alpha1.ReasonNotPropagated, "follows " + describe(want.leader.target) + ", which goes nowhere"}
	case nowhere && (!want.divided() || want.total > 0):
		return scheduled{v1alpha1.ReasonNoClusters, others.nearestMiss()}
	case outcome.left > 0:
		return scheduled{v1alpha1.ReasonUnplaced, fmt.Sprintf("%d of %d replicas fit nowhere", outcome.left, want.total)}
	case len(stays) > 0:
		return scheduled{v1alpha1.ReasonStaying, firstOf(stays)}
	case want.retained:
		return scheduled{v1alpha1.ReasonUnselected, "no policy selects it, so it keeps its clusters; delete it or set `propagate: false` to withdraw it"}
	}
	return scheduled{v1alpha1.ReasonPlaced, ""}
}

func setScheduled(cy *cycle, p *v1alpha1.Placement, state scheduled) {
	condition := metav1.Condition{
		Type: v1alpha1.ConditionScheduled, Status: metav1.ConditionFalse, Reason: state.reason, Message: capped(state.message),
		ObservedGeneration: p.Generation, LastTransitionTime: *cy.timestamp(),
	}
	switch state.reason {
	case v1alpha1.ReasonPlaced, v1alpha1.ReasonHandWritten, v1alpha1.ReasonNotPropagated, v1alpha1.ReasonUnselected, v1alpha1.ReasonStaying:
		condition.Status = metav1.ConditionTrue
	}
	if cy.settled {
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

func firstOf(messages []string) string {
	if len(messages) == 1 {
		return messages[0]
	}
	return fmt.Sprintf("%s (and %d more)", messages[0], len(messages)-1)
}

func targetOf(object *unstructured.Unstructured) v1alpha1.Target {
	return v1alpha1.Target{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Name: object.GetName()}
}

func describe(target v1alpha1.Target) string { return target.Kind + " " + target.Name }

package propagation

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// stuck lists the states that waiting alone does not end.
var stuck = []v1alpha1.CopyState{v1alpha1.CopyUnhealthy, v1alpha1.CopyRefused, v1alpha1.CopyConflict, v1alpha1.CopyHeld}

// unfinished returns the condition that tells kstatus why a Placement is not carried out. Its type is empty if it is.
func unfinished(placement *v1alpha1.Placement, r *report) (kind string, why verdict) {
	switch scheduled := scheduledOf(placement); {
	case !r.healthy.holds && slices.Contains(stuck, v1alpha1.CopyState(r.healthy.reason)):
		return v1alpha1.ConditionStalled, r.healthy
	case scheduled == nil:
		return v1alpha1.ConditionReconciling, verdict{reason: reasonAwaitingDecision, message: "the scheduler has yet to report"}
	case scheduled.Status != metav1.ConditionTrue:
		return v1alpha1.ConditionReconciling, verdict{reason: scheduled.Reason, message: scheduled.Message}
	case !r.delivered.holds:
		return v1alpha1.ConditionReconciling, r.delivered
	case !r.healthy.holds:
		return v1alpha1.ConditionReconciling, r.healthy
	default:
		return "", verdict{}
	}
}

// setUnfinished keeps Stalled and Reconciling only while they are true, and reports whether that changed anything.
func setUnfinished(conditions *[]metav1.Condition, placement *v1alpha1.Placement, r *report) (changed bool) {
	kind, why := unfinished(placement, r)
	why.holds = true
	for _, each := range []string{v1alpha1.ConditionStalled, v1alpha1.ConditionReconciling} {
		if each == kind {
			// It has no generation, or a check that counts the current true conditions would take it for good news.
			changed = meta.SetStatusCondition(conditions, why.condition(kind, 0)) || changed
		} else {
			changed = meta.RemoveStatusCondition(conditions, each) || changed
		}
	}
	return changed
}

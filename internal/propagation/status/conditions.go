package status

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/truncate"
)

// Reasons of the Delivered and Healthy conditions, besides the states of copies.
const (
	ReasonDelivered            = "Delivered"
	ReasonNoClusters           = "NoClusters"
	ReasonAwaitingDecision     = "AwaitingDecision"
	ReasonSourceMissing        = "SourceMissing"
	ReasonNotPlaceable         = "NotPlaceable"
	ReasonNamespaceTerminating = "NamespaceTerminating"
	ReasonUndone               = "Undone"
	ReasonInvalidSource        = "InvalidSource"
)

// Condition is one without its type and stamps.
type Condition struct {
	Holds           bool
	Reason, Message string
}

func (c Condition) as(kind string, generation int64) metav1.Condition {
	status := metav1.ConditionFalse
	if c.Holds {
		status = metav1.ConditionTrue
	}
	return metav1.Condition{Type: kind, Status: status, Reason: c.Reason, Message: truncate.Message(c.Message, LongestMessage), ObservedGeneration: generation}
}

// byUrgency orders the states, so that a condition names the one that most needs a person.
var byUrgency = []v1alpha1.CopyState{
	v1alpha1.CopyUnhealthy, v1alpha1.CopyRefused, v1alpha1.CopyConflict, v1alpha1.CopyHeld, v1alpha1.CopyDrifted,
	v1alpha1.CopyUnreachable, v1alpha1.CopyProgressing, v1alpha1.CopyPending,
}

// Conditions sums up the entries of the clusters that are due a copy.
func Conditions(plan *rollout.Plan, entries []v1alpha1.CopyStatus) (delivered, healthy Condition) {
	clusters := map[string]*rollout.Cluster{}
	for _, at := range plan.Clusters {
		clusters[at.Name] = at
	}
	var undelivered, unwell []v1alpha1.CopyStatus
	due := 0
	for _, entry := range entries {
		at := clusters[entry.Name]
		if at.Want == nil && at.Hold == "" {
			continue
		}
		due++
		arrived := hasReceived(at, entry)
		if !arrived && (isWritten(entry.State) || entry.State == v1alpha1.CopyWithdrawing) {
			entry.State, entry.Message = v1alpha1.CopyPending, at.Hold
		}
		if !arrived {
			undelivered = append(undelivered, entry)
		}
		if !rollout.IsWell(entry.State) {
			unwell = append(unwell, entry)
		}
	}
	if due == 0 {
		nowhere := Condition{Holds: true, Reason: ReasonNoClusters, Message: "no cluster is due a copy"}
		return nowhere, nowhere
	}
	return sumUp(undelivered, due, ReasonDelivered, "have the current copy"), sumUp(unwell, due, string(v1alpha1.CopyHealthy), "are healthy")
}

func isWritten(state v1alpha1.CopyState) bool {
	return rollout.IsWell(state) || state == v1alpha1.CopyProgressing || state == v1alpha1.CopyUnhealthy
}

// hasReceived reads the entry and not the observation, since the entry is all there is until the
// member has been heard from.
func hasReceived(at *rollout.Cluster, entry v1alpha1.CopyStatus) bool {
	if at.Want == nil || !isWritten(entry.State) {
		return false
	}
	if entry.Revision == "" {
		return true // the member's own Namespace
	}
	return entry.Revision == at.Want.Revision && entry.Run == at.Want.Run &&
		(at.Want.Autoscaled || ptr.Equal(entry.Replicas, at.Want.Replicas))
}

func sumUp(lacking []v1alpha1.CopyStatus, due int, reason, what string) Condition {
	message := fmt.Sprintf("%d of %d clusters %s", due-len(lacking), due, what)
	if len(lacking) == 0 {
		return Condition{Holds: true, Reason: reason, Message: message}
	}
	worst := slices.MinFunc(lacking, func(a, b v1alpha1.CopyStatus) int {
		return slices.Index(byUrgency, a.State) - slices.Index(byUrgency, b.State)
	})
	message += fmt.Sprintf("; %s is %s", worst.Name, worst.State)
	if worst.Message != "" {
		message += ": " + worst.Message
	}
	return Condition{Reason: string(worst.State), Message: message}
}

// stuck lists the states that waiting alone does not end.
var stuck = []v1alpha1.CopyState{v1alpha1.CopyUnhealthy, v1alpha1.CopyRefused, v1alpha1.CopyConflict, v1alpha1.CopyHeld}

// unfinished returns the condition that tells kstatus why a Placement is not carried out. Its type is empty if it is.
func unfinished(placement *v1alpha1.Placement, r Report) (kind string, why Condition) {
	switch scheduled := Scheduled(placement); {
	case !r.Healthy.Holds && slices.Contains(stuck, v1alpha1.CopyState(r.Healthy.Reason)), r.Healthy.Reason == ReasonUndone:
		return v1alpha1.ConditionStalled, r.Healthy
	case scheduled == nil:
		return v1alpha1.ConditionReconciling, Condition{Reason: ReasonAwaitingDecision, Message: "the scheduler has yet to report"}
	case scheduled.Status != metav1.ConditionTrue:
		return v1alpha1.ConditionReconciling, Condition{Reason: scheduled.Reason, Message: scheduled.Message}
	case !r.Delivered.Holds:
		return v1alpha1.ConditionReconciling, r.Delivered
	case !r.Healthy.Holds:
		return v1alpha1.ConditionReconciling, r.Healthy
	default:
		return "", Condition{}
	}
}

// setUnfinished keeps Stalled and Reconciling only while they are true, and reports whether that changed anything.
func setUnfinished(conditions *[]metav1.Condition, placement *v1alpha1.Placement, r Report) (changed bool) {
	kind, why := unfinished(placement, r)
	why.Holds = true
	for _, each := range []string{v1alpha1.ConditionStalled, v1alpha1.ConditionReconciling} {
		if each == kind {
			// It has no generation, or a check that counts the current true conditions would take it for good news.
			changed = meta.SetStatusCondition(conditions, why.as(kind, 0)) || changed
		} else {
			changed = meta.RemoveStatusCondition(conditions, each) || changed
		}
	}
	return changed
}

// Scheduled returns the Scheduled condition, or nil until the scheduler has written its part of the
// status for this generation.
func Scheduled(placement *v1alpha1.Placement) *metav1.Condition {
	if c := meta.FindStatusCondition(placement.Status.Conditions, v1alpha1.ConditionScheduled); c != nil && c.ObservedGeneration == placement.Generation {
		return c
	}
	return nil
}

// IsUnscheduled reports whether the scheduler says that it could not place all.
func IsUnscheduled(placement *v1alpha1.Placement) bool {
	return meta.IsStatusConditionFalse(placement.Status.Conditions, v1alpha1.ConditionScheduled)
}

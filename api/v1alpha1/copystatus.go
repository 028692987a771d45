package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CopyAnnotation on a copy records, as JSON, its revision, its share and what
// happens to it on removal.
const CopyAnnotation = KeyPrefix + "copy"

// EndedAnnotation marks, in the `copies` of a FederatedType's status expression,
// one that has run to its end. Its value is Completed or Unhealthy.
const EndedAnnotation = KeyPrefix + "ended"

// OutdatedAnnotation marks, in the same place, a copy that is leaving, has an
// earlier revision, or has a status from before its last change.
const OutdatedAnnotation = KeyPrefix + "outdated"

// CopyStatus is the state of one member's copy.
type CopyStatus struct {
	// Name is the member's name.
	Name string `json:"name"`

	// State sums up the copy.
	State CopyState `json:"state"`

	// Reason is set where celfed must remember more of the state than its
	// name. It is AwaitingScheduler or OutcomeUnseen.
	// +optional
	Reason CopyReason `json:"reason,omitempty"`

	// Message gives the detail, in the member's own words where it refused.
	// +optional
	Message string `json:"message,omitempty"`

	// Since is when the copy entered this state.
	// +optional
	Since *metav1.Time `json:"since,omitempty"`

	// Revision identifies the content, apart from the replica count, that the
	// member last had.
	// +optional
	Revision string `json:"revision,omitempty"`

	// RevisionID says which of status.rollout.history that content is, if that is known.
	// +optional
	RevisionID string `json:"revisionID,omitempty"`

	// Run identifies the source that a Job, or another copy that runs to an
	// end, was started for. One run is never started twice.
	// +optional
	Run string `json:"run,omitempty"`

	// HandoverSince is when this copy began to take over from others, which
	// wait for it to become healthy.
	// +optional
	HandoverSince *metav1.Time `json:"handoverSince,omitempty"`

	// Awaits is set while a rollout keeps a revision from the member.
	// +optional
	Awaits *AwaitedStage `json:"awaits,omitempty"`

	// Replicas is the count that the member's copy asks for, which for an
	// autoscaled copy is its autoscaler's choice.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// ReadyReplicas is the count that the member reports as ready.
	// +optional
	ReadyReplicas *int32 `json:"readyReplicas,omitempty"`

	// Uncreated is set while the member does not let some of the Pods be
	// created, as for a quota or its own admission.
	// +optional
	Uncreated *UncreatedPods `json:"uncreated,omitempty"`
}

// UncreatedPods counts the replicas of a copy that have no Pod.
type UncreatedPods struct {
	// Count is their number.
	Count int32 `json:"count"`
	// Since is when that number was first seen.
	Since metav1.Time `json:"since"`
}

// AwaitedStage is a stage that has yet to prove a revision, or to be approved.
type AwaitedStage struct {
	// Stage is the stage's name.
	Stage string `json:"stage"`
	// Revision is what the member is to receive.
	Revision string `json:"revision"`
}

// CopyState sums up one copy.
type CopyState string

const (
	// CopyPending has not been written yet: it waits for the member, a
	// dependency or its stage.
	CopyPending CopyState = "Pending"
	// CopyProgressing is written and not yet healthy.
	CopyProgressing CopyState = "Progressing"
	// CopyHealthy is written and healthy.
	CopyHealthy CopyState = "Healthy"
	// CopyUnhealthy is written and has failed.
	CopyUnhealthy CopyState = "Unhealthy"
	// CopyCompleted ran to its end, and is never run again.
	CopyCompleted CopyState = "Completed"
	// CopyHeld is left as it is, because its update did not pass the gate.
	CopyHeld CopyState = "Held"
	// CopyDrifted was changed on the member, and the policy says only to report it.
	CopyDrifted CopyState = "Drifted"
	// CopyConflict cannot be written, because a foreign object has its name, or
	// because its namespace is the member's own.
	CopyConflict CopyState = "Conflict"
	// CopyRefused was refused by the member.
	CopyRefused CopyState = "Refused"
	// CopyUnreachable is on a member that does not answer.
	CopyUnreachable CopyState = "Unreachable"
	// CopyWithdrawing is no longer wanted and still there.
	CopyWithdrawing CopyState = "Withdrawing"
)

// CopyReason tells apart the cases of a CopyState that celfed treats differently.
type CopyReason string

const (
	// CopyAwaitingScheduler is a Withdrawing copy that was found on a member which has just joined.
	// It stays until the scheduler has had time to place it there again.
	CopyAwaitingScheduler CopyReason = "AwaitingScheduler"
	// CopyOutcomeUnseen is a Completed copy that the member removed before celfed saw how it ended.
	CopyOutcomeUnseen CopyReason = "OutcomeUnseen"
)

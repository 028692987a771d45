package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PlacementStatus gives the reasons for a decision and the state of its copies.
type PlacementStatus struct {
	ReplicaTotals `json:",inline"`

	// ObservedGeneration is the generation that the status is about. It is 0
	// from creation until celfed first reports.
	// +optional
	// +kubebuilder:default=0
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Summary is the decision in one line, for kubectl's table.
	// +optional
	Summary string `json:"summary,omitempty"`

	// Unplaced counts the replicas that fit nowhere.
	// +optional
	Unplaced int32 `json:"unplaced"`

	// Rejected groups the members that get no copy by reason.
	// +optional
	// +listType=atomic
	Rejected []Rejection `json:"rejected,omitempty"`

	// Warnings lists what is legal but rarely meant, failed Guardrails that
	// only warn, and exceptions in use.
	// +optional
	// +listType=atomic
	Warnings []string `json:"warnings,omitempty"`

	// Charges is what a hand-written Placement takes of its namespace's
	// FleetQuotas. No member gets a copy that is larger than it is due here.
	// +optional
	Charges *Charges `json:"charges,omitempty"`

	// Clusters has an entry for each member that has, or is due, a copy.
	// +optional
	// +listType=atomic
	Clusters []CopyStatus `json:"clusters,omitempty"`

	// Rollout is set for an object that has one.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`

	// Conditions holds Scheduled, Delivered and Healthy; and until those are all
	// true, either Reconciling or Stalled. While observedGeneration is 0, it may
	// hold only Scheduled.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// The conditions by which kstatus, and so Helm and Flux, tell that a Placement
// is not done. Each is there only while it is true.
const (
	// ConditionReconciling says what the Placement waits for.
	ConditionReconciling = "Reconciling"
	// ConditionStalled says which copy has failed or cannot be written.
	ConditionStalled = "Stalled"
)

// ReplicaTotals counts a workload's replicas across the fleet.
type ReplicaTotals struct {
	// Replicas is how many the fleet is to run: what the copies ask for, and
	// what fits nowhere.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// ReadyReplicas is how many are ready, on the members that answer.
	// +optional
	ReadyReplicas *int32 `json:"readyReplicas,omitempty"`

	// ShortSince is since when fewer are ready than are to run.
	// +optional
	ShortSince *metav1.Time `json:"shortSince,omitempty"`
}

// Rejection is one reason and the members that it ruled out.
type Rejection struct {
	// Stage is the step of the decision that rejected them.
	Stage RejectionStage `json:"stage"`

	// Rule names the policy, taint or field at work.
	// +optional
	Rule string `json:"rule,omitempty"`

	// Message says why.
	Message string `json:"message"`

	// Count is the number of members rejected for this reason.
	Count int32 `json:"count"`

	// Clusters names the first ten of them.
	// +listType=atomic
	Clusters []string `json:"clusters"`
}

// RejectionStage is a step of a decision.
type RejectionStage string

// The steps that can reject a member.
const (
	StageFilter     RejectionStage = "Filter"
	StageRender     RejectionStage = "Render"
	StageGuardrail  RejectionStage = "Guardrail"
	StageValidation RejectionStage = "Validation"
	StageRank       RejectionStage = "Rank"
	StageDivide     RejectionStage = "Divide"
	StageQuota      RejectionStage = "Quota"
)

package v1alpha1

import (
	"fmt"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Placement is the decision for one object: its clusters and their replica
// counts. One without the celfed.io/managed-by label is hand-written, and wins
// over policies.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Kind,type=string,JSONPath=`.spec.target.kind`
// +kubebuilder:printcolumn:name=Target,type=string,JSONPath=`.spec.target.name`
// +kubebuilder:printcolumn:name=Clusters,type=string,JSONPath=`.status.summary`
// +kubebuilder:printcolumn:name=Scheduled,type=string,JSONPath=`.status.conditions[?(@.type=="Scheduled")].status`
// +kubebuilder:printcolumn:name=Delivered,type=string,JSONPath=`.status.conditions[?(@.type=="Delivered")].status`
// +kubebuilder:printcolumn:name=Healthy,type=string,JSONPath=`.status.conditions[?(@.type=="Healthy")].status`
// +kubebuilder:printcolumn:name=Desired,type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name=Ready,type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name=Unplaced,type=integer,JSONPath=`.status.unplaced`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Placement struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PlacementSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PlacementStatus `json:"status,omitzero"`
}

// IsHandWritten reports whether a person wrote the Placement, rather than a hub.
func (p *Placement) IsHandWritten() bool { return !metav1.HasLabel(p.ObjectMeta, ManagedByLabel) }

// PlacementList is a list of Placement objects.
//
// +kubebuilder:object:root=true
type PlacementList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Placement `json:"items"`
}

// PlacementSpec says where one object goes.
type PlacementSpec struct {
	Delivery `json:",inline"`
	Basis    `json:",inline"`

	// Target is the source object.
	// +kubebuilder:validation:XValidation:rule="self.kind == oldSelf.kind && self.name == oldSelf.name",message="the target's kind and name cannot change"
	Target Target `json:"target"`

	// Clusters lists the members that get a copy.
	// +optional
	// +listType=map
	// +listMapKey=name
	Clusters []ClusterShare `json:"clusters"`

	// Rollout delivers each change in stages. Those of the ClusterPlacementPolicies
	// that select the source apply as well.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`

	// Dependencies lists what must reach a member before this object does,
	// besides its Namespace.
	// +optional
	// +listType=atomic
	Dependencies []Dependency `json:"dependencies,omitempty"`

	// Evicted lists members whose copy a Guardrail forbids. It goes at once,
	// without waiting for a replacement and whatever onRemoval says.
	// +optional
	// +listType=set
	Evicted []string `json:"evicted,omitempty"`

	// Unselected says that the source is gone, or that nothing asks for it any
	// longer. The Placement is deleted once its copies are withdrawn.
	// +optional
	Unselected bool `json:"unselected,omitempty"`

	// Former lists the members that an unselected source was last placed on.
	// Each may have a copy that the status does not show yet.
	// +optional
	// +listType=set
	Former []string `json:"former,omitempty"`

	// Kept lists, for a Namespace, the objects in it with `onRemoval: Keep` that
	// some member cannot be told of now. Their own Placements go with it.
	// +optional
	// +listType=atomic
	Kept []Target `json:"kept,omitempty"`

	// Autoscaled says that members' autoscalers own the replica count, so the
	// counts here only start a new copy.
	// +optional
	Autoscaled bool `json:"autoscaled,omitempty"`

	// TotalReplicas is the total that a preference set in place of the source's.
	// +optional
	TotalReplicas *int32 `json:"totalReplicas,omitempty"`

	// Protected says that the source is the platform's: a tenant's policy can
	// carry it along, and neither withhold nor alter it.
	// +optional
	Protected bool `json:"protected,omitempty"`

	// Policies lists the policies that the decision came from.
	// +optional
	// +listType=atomic
	Policies []PolicyReference `json:"policies,omitempty"`

	// SourceHash identifies the stripped source that was decided on.
	// Propagation waits until the source matches it. A Secret's is keyed.
	// +optional
	SourceHash string `json:"sourceHash,omitempty"`

	// OverrideHash identifies the Override that belongs to this decision.
	// +optional
	OverrideHash string `json:"overrideHash,omitempty"`
}

// ClusterShare is one member's part in a Placement.
type ClusterShare struct {
	// Name is the member's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Replicas is the member's share, or a Job's parallelism. Without it the
	// copy has the source's count.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`

	// Completions is the member's share of a Job's completions.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Completions *int32 `json:"completions,omitempty"`

	// FirstOrdinal is the ordinal of the member's first replica, for a kind that
	// numbers them. Without it the copy has the source's.
	// +optional
	// +kubebuilder:validation:Minimum=0
	FirstOrdinal *int32 `json:"firstOrdinal,omitempty"`

	// MinReplicas is the fewest that the member's autoscaler may run.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinReplicas *int32 `json:"minReplicas,omitempty"`

	// MaxReplicas is the most that the member's autoscaler may run.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxReplicas *int32 `json:"maxReplicas,omitempty"`

	// Hold, when set, says why the member's copy is left as it is.
	// +optional
	Hold string `json:"hold,omitempty"`

	// ForDependants says that the member has a copy only because other objects
	// there need it.
	// +optional
	ForDependants bool `json:"forDependants,omitempty"`

	// Stays, when set, says why the member keeps a copy that the policy would
	// take away. The copy goes on getting edits.
	// +optional
	Stays string `json:"stays,omitempty"`

	// WithdrawAt is when a copy that stays is withdrawn after all.
	// +optional
	WithdrawAt *metav1.Time `json:"withdrawAt,omitempty"`

	// TaintedAt is when a NoExecute taint without timeAdded was first seen on
	// the member. tolerationSeconds count from then.
	// +optional
	TaintedAt *metav1.Time `json:"taintedAt,omitempty"`
}

// String returns the share as tables show it: "eu-1", "eu-1:6", "eu-1:2-8" for
// an autoscaler's range, "eu-1:2/40" for a Job's parallelism and completions,
// each followed by "(held)", "(leaving)" or "(stays)" where that applies.
func (s ClusterShare) String() string {
	text := s.Name
	switch {
	case s.MinReplicas != nil && s.MaxReplicas != nil:
		text += fmt.Sprintf(":%d-%d", *s.MinReplicas, *s.MaxReplicas)
	case s.Replicas != nil && s.Completions != nil:
		text += fmt.Sprintf(":%d/%d", *s.Replicas, *s.Completions)
	case s.Replicas != nil:
		text += ":" + strconv.Itoa(int(*s.Replicas))
	}
	switch {
	case s.Hold != "":
		text += "(held)"
	case s.WithdrawAt != nil:
		text += "(leaving)"
	case s.Stays != "":
		text += "(stays)"
	}
	return text
}

// Dependency is an object that another one needs beside it.
type Dependency struct {
	Target `json:",inline"`

	// Clusters lists the members where it is needed. Omitted, that is all of
	// the Placement's.
	// +optional
	// +listType=atomic
	Clusters []string `json:"clusters,omitempty"`

	// Retiring says that only an earlier revision needs it. It stays until the
	// current one is healthy everywhere.
	// +optional
	Retiring bool `json:"retiring,omitempty"`
}

// IsNeededOn reports whether the current revision needs the dependency on a member.
func (d Dependency) IsNeededOn(member string) bool {
	return !d.Retiring && (len(d.Clusters) == 0 || slices.Contains(d.Clusters, member))
}

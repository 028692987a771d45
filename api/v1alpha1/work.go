package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Work is the hub's order for one copy on one pull-mode member, and
// what the member's agent sees of that copy. Deleting it withdraws nothing.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=`.spec.target.kind`
// +kubebuilder:selectablefield:JSONPath=`.spec.target.namespace`
// +kubebuilder:selectablefield:JSONPath=`.spec.target.name`
// +kubebuilder:printcolumn:name=Kind,type=string,JSONPath=`.spec.target.kind`
// +kubebuilder:printcolumn:name=In,type=string,JSONPath=`.spec.target.namespace`
// +kubebuilder:printcolumn:name=Target,type=string,JSONPath=`.spec.target.name`
// +kubebuilder:printcolumn:name=Action,type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name=Outcome,type=string,JSONPath=`.status.outcome`
// +kubebuilder:printcolumn:name=Health,type=string,JSONPath=`.status.copy.state`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Work struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WorkSpec `json:"spec"`
	// +optional
	Status WorkStatus `json:"status,omitzero"`
}

// WorkList is a list of Work objects.
//
// +kubebuilder:object:root=true
type WorkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Work `json:"items"`
}

// WorkSpec is an order that has passed the gate.
//
// +structType=atomic
type WorkSpec struct {
	// Target is the copy.
	Target CopyReference `json:"target"`

	// Action is Apply; Amend, which changes only the count; Delete; or Release,
	// which leaves the copy behind. Without one the agent only reports.
	// +optional
	// +kubebuilder:validation:Enum=Apply;Amend;Delete;Release
	Action string `json:"action,omitempty"`

	// Object is what to apply. A Secret has no data here.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Object *runtime.RawExtension `json:"object,omitempty"`

	// SecretRef names the Secret, beside this Work, that holds a Secret's data.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`

	// Record is written on the copy.
	// +optional
	Record CopyRecord `json:"record,omitzero"`

	// ReportDrift leaves an edited or deleted copy as it is.
	// +optional
	ReportDrift bool `json:"reportDrift,omitempty"`

	// Adopt takes over a foreign object of the same name, unless it is a Namespace.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// TakeOver says that an administrator lets celfed into the member's own
	// Namespace that the copy is, or is in.
	// +optional
	TakeOver bool `json:"takeOver,omitempty"`

	// Recreate deletes a copy that cannot be updated.
	// +optional
	Recreate bool `json:"recreate,omitempty"`

	// Delivered says that the member has had this revision, so a missing copy
	// was deleted there. It is set only where that would leave it missing.
	// +optional
	Delivered bool `json:"delivered,omitempty"`

	// Follows lists the ticks that the copy may have, besides the record's. The
	// agent leaves one with any other alone, since this Work may be from a backup.
	// +optional
	// +listType=atomic
	Follows []string `json:"follows,omitempty"`
}

// CopyReference identifies a copy on a member.
type CopyReference struct {
	// Group is the copy's API group.
	// +optional
	Group string `json:"group,omitempty"`
	// Kind is the copy's kind.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
	// Namespace is empty for a cluster-scoped copy.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Name is the copy's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// CopyRecord is the content of a copy's celfed.io/copy annotation.
type CopyRecord struct {
	// Revision identifies the content, apart from the replica count.
	// +optional
	Revision string `json:"revision,omitempty"`
	// Run identifies the source of a copy that runs to an end.
	// +optional
	Run string `json:"run,omitempty"`
	// Replicas is the count that was decided for the member.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`
	// Autoscaled says that the member owns the count once the copy exists.
	// +optional
	Autoscaled bool `json:"autoscaled,omitempty"`
	// OnRemoval is what happens to the copy when its source goes.
	// +optional
	OnRemoval RemovalAction `json:"onRemoval,omitempty"`
	// Needs lists the copy's dependencies.
	// +optional
	// +listType=atomic
	Needs []CopyReference `json:"needs,omitempty"`
	// Adopted says that the object was there before celfed.
	// +optional
	Adopted bool `json:"adopted,omitempty"`
	// PinnedFor identifies the source, if a hand-written Placement ordered the copy.
	// +optional
	PinnedFor string `json:"pinnedFor,omitempty"`
	// Tick says when in the hub's memory the copy was last changed.
	// +optional
	Tick string `json:"tick,omitempty"`
}

// WorkStatus is what the agent sees.
//
// +structType=atomic
type WorkStatus struct {
	// Contact says whether the agent can see objects of this kind.
	// +optional
	// +kubebuilder:validation:Enum=Watching;Unreachable;Unserved;Forbidden
	Contact string `json:"contact,omitempty"`

	// Order identifies the order that the outcome is of.
	// +optional
	Order string `json:"order,omitempty"`

	// Outcome is what came of that order.
	// +optional
	// +kubebuilder:validation:Enum=Done;Waiting;Shared;Conflict;Drifted;Gone;Refused;Unanswered
	Outcome string `json:"outcome,omitempty"`

	// Checked says that the copy has not changed since the outcome was reached.
	// +optional
	Checked bool `json:"checked,omitempty"`

	// Message explains the contact or the outcome.
	// +optional
	Message string `json:"message,omitempty"`

	// Copy is the member's copy, if it has one.
	// +optional
	Copy *ObservedCopy `json:"copy,omitempty"`

	// Last is the copy as it was when somebody on the member removed it.
	// +optional
	Last *ObservedCopy `json:"last,omitempty"`

	// Users are the member's other copies that need this one.
	// +optional
	// +listType=atomic
	Users []CopyUser `json:"users,omitempty"`
}

// ObservedCopy is a copy as the agent sees it.
type ObservedCopy struct {
	CopyHealth `json:",inline"`

	// Record is what the copy says about itself.
	// +optional
	Record CopyRecord `json:"record,omitzero"`
	// Message explains the state.
	// +optional
	Message string `json:"message,omitempty"`
	// Replicas is the count that the copy asks for.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`
	// ReadyReplicas is the count that the member reports as ready.
	// +optional
	ReadyReplicas *int32 `json:"readyReplicas,omitempty"`
	// Uncreated is the count that the member lets no Pod be created for.
	// +optional
	Uncreated int32 `json:"uncreated,omitempty"`
	// BackendsDown says that no Service which the copy sends traffic to has a
	// ready endpoint.
	// +optional
	BackendsDown bool `json:"backendsDown,omitempty"`
	// Terminating says that the copy is being deleted.
	// +optional
	Terminating bool `json:"terminating,omitempty"`
	// Object is the copy. Of a ConfigMap or Secret it holds only the metadata.
	// +kubebuilder:pruning:PreserveUnknownFields
	Object runtime.RawExtension `json:"object"`
}

// CopyHealth is the state of a copy that exists.
type CopyHealth struct {
	// State sums up the copy.
	// +kubebuilder:validation:Enum=Progressing;Healthy;Unhealthy;Completed
	State CopyState `json:"state"`
	// Finished says that the copy ran to its end, well or not.
	// +optional
	Finished bool `json:"finished,omitempty"`
}

// CopyUser is a copy that needs another.
type CopyUser struct {
	CopyReference `json:",inline"`
	CopyHealth    `json:",inline"`
}

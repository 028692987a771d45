package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PolicyException excuses some objects from validation policies and
// Guardrails, until it expires.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=celfed,shortName=pex
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Policies,type=string,JSONPath=`.spec.policies`
// +kubebuilder:printcolumn:name=Expires,type=string,JSONPath=`.spec.expires`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Uses,type=integer,JSONPath=`.status.audit.uses`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.spec.reason`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type PolicyException struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PolicyExceptionSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PolicyExceptionStatus `json:"status,omitzero"`
}

// PolicyExceptionList is a list of PolicyException objects.
//
// +kubebuilder:object:root=true
type PolicyExceptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PolicyException `json:"items"`
}

// PolicyExceptionSpec says who is excused, from what, and until when.
type PolicyExceptionSpec struct {
	Selection   `json:",inline"`
	Definitions `json:",inline"`

	// Policies names the policies to excuse. A bare name covers every kind;
	// Kind/name, such as Guardrail/eu-only, covers one.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	Policies []string `json:"policies"`

	// Expires is when the exception lapses. Without it, it never does.
	// +optional
	Expires *metav1.Time `json:"expires,omitempty"`

	// Reason tells readers why the exception exists.
	// +optional
	Reason string `json:"reason,omitempty"`
}

package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Definitions are the values that a policy gives its own expressions.
type Definitions struct {
	// Variables are named expressions, read as variables.NAME and computed on
	// first use. Each may read the ones before it.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=128
	Variables []Variable `json:"variables,omitempty"`

	// Params is a free-form object, read as `params`.
	// +optional
	// +kubebuilder:validation:Type=object
	Params *apiextensionsv1.JSON `json:"params,omitempty"`
}

// Variable is a named CEL expression.
type Variable struct {
	// Name is a CEL identifier.
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_]*$`
	Name string `json:"name"`
	// Expression gives the value.
	// +kubebuilder:validation:MinLength=1
	Expression string `json:"expression"`
}

// PolicyStatus is the status of every policy kind.
type PolicyStatus struct {
	// ObservedGeneration is the generation that the status is about. It is 0
	// from creation until celfed first reports.
	// +optional
	// +kubebuilder:default=0
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions holds Ready, which is true once this generation is in force.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Warnings lists what is legal but probably a mistake, such as a field
	// that the selected kinds do not have.
	// +optional
	// +listType=atomic
	Warnings []string `json:"warnings,omitempty"`
}

// PolicyReference names a policy. A namespaced one is in the namespace of
// whatever refers to it.
type PolicyReference struct {
	// Kind is the policy's kind.
	Kind string `json:"kind"`
	// Name is the policy's name.
	Name string `json:"name"`
}

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// ReplicaSchedulingPreference divides replicas among the chosen clusters.
// Without one, each gets a full copy, unless the object is divided already.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed,shortName=rsp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Strategy,type=string,JSONPath=`.spec.strategy`
// +kubebuilder:printcolumn:name=Priority,type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ReplicaSchedulingPreference struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec ReplicaSchedulingPreferenceSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PolicyStatus `json:"status,omitzero"`
}

// ReplicaSchedulingPreferenceList is a list of ReplicaSchedulingPreference objects.
//
// +kubebuilder:object:root=true
type ReplicaSchedulingPreferenceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ReplicaSchedulingPreference `json:"items"`
}

// ClusterReplicaSchedulingPreference divides the replicas of any object. In a
// tenant's namespace it is a default, which a ReplicaSchedulingPreference
// replaces unless the object is the platform's.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=celfed,shortName=crsp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Strategy,type=string,JSONPath=`.spec.strategy`
// +kubebuilder:printcolumn:name=Priority,type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterReplicaSchedulingPreference struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec ReplicaSchedulingPreferenceSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PolicyStatus `json:"status,omitzero"`
}

// ClusterReplicaSchedulingPreferenceList is a list of ClusterReplicaSchedulingPreference objects.
//
// +kubebuilder:object:root=true
type ClusterReplicaSchedulingPreferenceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterReplicaSchedulingPreference `json:"items"`
}

// ReplicaSchedulingPreferenceSpec says how replicas are divided.
type ReplicaSchedulingPreferenceSpec struct {
	Selection   `json:",inline"`
	Definitions `json:",inline"`
	Share       `json:",inline"`

	// TargetRef selects one object, in place of resources.
	// +optional
	TargetRef *Target `json:"targetRef,omitempty"`

	// Priority orders preferences that select the same object; the highest wins.
	// +optional
	Priority int32 `json:"priority,omitempty"`

	// TotalReplicas is the number to divide. The default is the object's own.
	// +optional
	// +kubebuilder:validation:Minimum=0
	TotalReplicas *int32 `json:"totalReplicas,omitempty"`

	// Strategy is how to divide.
	// +optional
	// +kubebuilder:default=Weighted
	Strategy Strategy `json:"strategy,omitempty"`

	// PerCluster gives named members their own weight, min or max.
	// +optional
	PerCluster map[string]Share `json:"perCluster,omitempty"`

	// Rebalance divides afresh at every decision, instead of starting from
	// where the replicas are.
	// +optional
	Rebalance bool `json:"rebalance,omitempty"`
}

// Share is one cluster's claim on the replicas. Each part is an integer, or
// CEL that gives one.
type Share struct {
	// Weight is the cluster's size relative to the others. The default is 1.
	// +optional
	Weight *intstr.IntOrString `json:"weight,omitempty"`

	// Min is given first, while replicas last. The default is 0.
	// +optional
	Min *intstr.IntOrString `json:"min,omitempty"`

	// Max wins over min. The default is no limit, or `fit` under Packed.
	// +optional
	Max *intstr.IntOrString `json:"max,omitempty"`
}

// Strategy is a way to divide replicas.
// +kubebuilder:validation:Enum=Weighted;Packed;Full
type Strategy string

const (
	// StrategyWeighted divides in proportion to weight.
	StrategyWeighted Strategy = "Weighted"
	// StrategyPacked fills clusters in rank order.
	StrategyPacked Strategy = "Packed"
	// StrategyFull divides nothing: each chosen cluster gets a full copy.
	StrategyFull Strategy = "Full"
)

package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PlacementPolicy says where the objects of its namespace should go.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Priority,type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type PlacementPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec PlacementPolicySpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PolicyStatus `json:"status,omitzero"`
}

// PlacementPolicyList is a list of PlacementPolicy objects.
//
// +kubebuilder:object:root=true
type PlacementPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PlacementPolicy `json:"items"`
}

// ClusterPlacementPolicy says where objects of any namespace, and
// cluster-scoped ones, should go. A PlacementPolicy wins over it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=celfed
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Priority,type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterPlacementPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec PlacementPolicySpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PolicyStatus `json:"status,omitzero"`
}

// ClusterPlacementPolicyList is a list of ClusterPlacementPolicy objects.
//
// +kubebuilder:object:root=true
type ClusterPlacementPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterPlacementPolicy `json:"items"`
}

// PlacementPolicySpec chooses clusters for the objects that it selects.
type PlacementPolicySpec struct {
	Selection   `json:",inline"`
	Definitions `json:",inline"`
	Delivery    `json:",inline"`

	// Clusters says which members qualify. Omitted, all do.
	// +optional
	Clusters *ClusterSelector `json:"clusters,omitempty"`

	// Priority orders policies that select the same object; the highest wins.
	// +optional
	Priority int32 `json:"priority,omitempty"`

	// Propagate set to false sends the selected objects nowhere.
	// +optional
	Propagate *bool `json:"propagate,omitempty"`

	// Combine set to Add also uses the clusters of the next policy in
	// precedence. The default is Replace.
	// +optional
	Combine Combine `json:"combine,omitempty"`

	// Follow sends the selected objects to the clusters of another object in
	// their namespace, instead of choosing.
	// +optional
	Follow *Follow `json:"follow,omitempty"`

	// Tolerations match members' taints as a Pod's match a Node's. An unready
	// member is tolerated for 300 s unless celfed.io/unready is named here.
	// +optional
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// Failover says which objects leave a member that stays unready. The
	// default is Auto. Only with Always does anything leave its data.
	// +optional
	Failover Failover `json:"failover,omitempty"`

	// MoveUnhealthyAfter moves a workload off a ready member where it has not
	// been healthy for so long, unless it is healthy nowhere. What failover keeps
	// in place stays. The default is never.
	// +optional
	MoveUnhealthyAfter *Duration `json:"moveUnhealthyAfter,omitempty"`

	// WithdrawAfter is how long a copy stays on a member that a label or a
	// selector no longer chooses, if no other replaces it. The default is 10m.
	// +optional
	WithdrawAfter *Duration `json:"withdrawAfter,omitempty"`

	// Jobs says where a Job or CronJob runs if several clusters are chosen.
	// Without it, or a preference that names the object, that is not placed.
	// +optional
	Jobs Jobs `json:"jobs,omitempty"`

	// Together gives all the objects that the policy selects in a namespace the
	// same clusters, with a replica of each divided workload on each.
	// +optional
	Together bool `json:"together,omitempty"`

	// Tier is CEL that gives each cluster an integer. A higher tier is used
	// only for what the lower ones cannot take.
	// +optional
	Tier string `json:"tier,omitempty"`

	// Score is CEL that gives each cluster a number; higher ranks first.
	// +optional
	Score string `json:"score,omitempty"`

	// Limit is the most clusters that one object goes to.
	// +optional
	// +kubebuilder:validation:Minimum=1
	Limit *int32 `json:"limit,omitempty"`

	// Spread balances the chosen clusters over the values of labels.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Spread []Spread `json:"spread,omitempty"`

	// Dependencies set to false leaves behind the ConfigMaps, Secrets,
	// ServiceAccount and PersistentVolumeClaims that a workload names.
	// +optional
	Dependencies *bool `json:"dependencies,omitempty"`

	// Rollout delivers each change in stages.
	// +optional
	Rollout *RolloutPolicy `json:"rollout,omitempty"`
}

// Combine says how a policy relates to the next one in precedence.
// +kubebuilder:validation:Enum=Replace;Add
type Combine string

// The ways to combine.
const (
	CombineReplace Combine = "Replace"
	CombineAdd     Combine = "Add"
)

// Jobs says how often a Job's work is done in the fleet.
// +kubebuilder:validation:Enum=Once;Everywhere
type Jobs string

const (
	// JobsOnce runs each Job and CronJob on one of the chosen clusters.
	JobsOnce Jobs = "Once"
	// JobsEverywhere runs each in full on every chosen cluster.
	JobsEverywhere Jobs = "Everywhere"
)

// Follow names the object whose clusters are used.
type Follow struct {
	// APIVersion is needed only where two API groups have the kind.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind is the object's kind.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
	// Name is the object's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// Failover says which objects leave a member that stays unready.
// +kubebuilder:validation:Enum=Auto;Always;Never
type Failover string

const (
	// FailoverAuto moves every workload that has no persistent volume.
	FailoverAuto Failover = "Auto"
	// FailoverAlways moves workloads with persistent volumes too.
	FailoverAlways Failover = "Always"
	// FailoverNever moves nothing.
	FailoverNever Failover = "Never"
)

// Spread balances the chosen clusters over the values of one label.
type Spread struct {
	// Label is the member label whose values form the groups.
	// +kubebuilder:validation:MinLength=1
	Label string `json:"label"`

	// MaxSkew is the most by which two groups' numbers of chosen clusters may
	// differ.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxSkew *int32 `json:"maxSkew,omitempty"`

	// MinGroups is the fewest groups that must have a copy.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MinGroups *int32 `json:"minGroups,omitempty"`
}

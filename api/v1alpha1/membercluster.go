package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// UnreadyTaintKey is the NoExecute taint that a member has, implicitly, while
// it is not Ready. A toleration for it sets how long failover waits.
const UnreadyTaintKey = KeyPrefix + "unready"

// The taints that `celfed cordon` and `celfed drain` set.
const (
	CordonedTaintKey = KeyPrefix + "cordoned"
	DrainedTaintKey  = KeyPrefix + "drained"
)

// AbandonData is the value with which the drained taint also moves workloads
// away from their volumes.
const AbandonData = "abandon-data"

// ExternalTaintKey is the NoSchedule taint of a member that was made from
// another manager's ClusterProfile, and that celfed cannot deliver to.
const ExternalTaintKey = KeyPrefix + "external"

// SyncedFromAnnotation names the member that a CRD on the hub was copied from.
// Such a CRD is never placed.
const SyncedFromAnnotation = KeyPrefix + "synced-from"

// MemberNamespacePrefix and a member's name make the namespace that holds
// celfed's identity on that member and, on the hub, a pull-mode member's Works.
const MemberNamespacePrefix = "celfed-member-"

// MemberCluster is one cluster of the fleet. Only hub administrators set its
// labels, so Guardrails can trust them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=celfed,shortName=member;members
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Mode,type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name=Joined,type=string,JSONPath=`.status.conditions[?(@.type=="Joined")].status`,priority=1
// +kubebuilder:printcolumn:name=Paused,type=boolean,JSONPath=`.spec.paused`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type MemberCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec MemberClusterSpec `json:"spec"`
	// +optional
	Status MemberClusterStatus `json:"status,omitzero"`
}

// MemberClusterList is a list of MemberCluster objects.
//
// +kubebuilder:object:root=true
type MemberClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MemberCluster `json:"items"`
}

// MemberClusterSpec says how to reach a member and what to keep from it.
type MemberClusterSpec struct {
	// Mode is how copies get to the member.
	// +optional
	// +kubebuilder:default=Push
	Mode MemberMode `json:"mode,omitempty"`

	// SecretRef names the Secret in celfed-system with the member's address
	// and credentials. The default is the member's own name.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`

	// ClusterID is the UID of the member's kube-system namespace. If it is set,
	// no other cluster is taken for this member.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`

	// Limits say how far celfed's role on the member reaches.
	// +optional
	Limits MemberLimits `json:"limits,omitzero"`

	// Taints keep away objects whose policy does not tolerate them.
	// +optional
	// +listType=atomic
	Taints []corev1.Taint `json:"taints,omitempty"`

	// AutoscaledPools declares the Nodes that the member's node autoscaler can
	// add. `fit` counts their room.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	AutoscaledPools []AutoscaledPool `json:"autoscaledPools,omitempty"`

	// Paused stops every write to the member.
	// +optional
	Paused bool `json:"paused,omitempty"`
}

// MemberLimits confine celfed to a part of a member.
type MemberLimits struct {
	// Namespaces are the only ones that get copies, and nothing cluster-scoped
	// does. The default is all.
	// +optional
	// +listType=set
	Namespaces []string `json:"namespaces,omitempty"`

	// Types are the only ones, as PLURAL.GROUP, that the member is taken to
	// serve besides Namespaces. The default is all.
	// +optional
	// +listType=set
	Types []string `json:"types,omitempty"`
}

// MemberMode is how copies get to a member.
// +kubebuilder:validation:Enum=Push;Pull;External
type MemberMode string

const (
	// ModePush has the hub write to the member's API server.
	ModePush MemberMode = "Push"
	// ModePull has an agent in the member read Works from the hub.
	ModePull MemberMode = "Pull"
	// ModeExternal is another manager's cluster, known only by its ClusterProfile.
	// It can be chosen, and gets no copies.
	ModeExternal MemberMode = "External"
)

// MemberClusterStatus is what a member reports about itself.
type MemberClusterStatus struct {
	// Conditions holds Joined, Ready, and Reported, which says whether the rest is current.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// KubernetesVersion is the version of the member's API server.
	// +optional
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`

	// APIs lists the kinds that the member serves. Empty, it serves all.
	// +optional
	// +listType=atomic
	APIs []ServedAPI `json:"apis,omitempty"`

	// Allocatable is the sum over the member's schedulable Nodes. Empty, the
	// member is taken to fit everything.
	// +optional
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`

	// Requested is the sum over the Pods on those Nodes.
	// +optional
	Requested corev1.ResourceList `json:"requested,omitempty"`

	// Nodes groups those Nodes by the room they have left, since a Pod must fit
	// on one. Empty, the member is taken to be one large Node.
	// +optional
	// +listType=atomic
	Nodes []NodeGroup `json:"nodes,omitempty"`

	// Pools tells the Nodes apart by labels and taints, and includes the tainted
	// ones. Where it is set, `fit` goes by it alone.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=48
	Pools []NodePool `json:"pools,omitempty"`

	// NodeLabels are on every Node of every pool.
	// +optional
	NodeLabels map[string]string `json:"nodeLabels,omitempty"`

	// FullNodes lets `fit` tell the Nodes that a one-per-node workload has filled
	// from those that others have.
	// +optional
	// +listType=atomic
	FullNodes []FullNodes `json:"fullNodes,omitempty"`

	// Unschedulable lists the copies that have Pods which no Node can take.
	// +optional
	// +listType=atomic
	Unschedulable []UnschedulablePods `json:"unschedulable,omitempty"`

	// Properties are facts about the member, such as its region and provider.
	// +optional
	Properties map[string]string `json:"properties,omitempty"`
}

// ServedAPI lists the kinds of one group and version.
type ServedAPI struct {
	// APIVersion is the group and version, such as apps/v1.
	APIVersion string `json:"apiVersion"`
	// Kinds lists the kinds served there.
	// +listType=atomic
	Kinds []string `json:"kinds"`
}

// NodeGroup is a number of Nodes with at least the same room left.
type NodeGroup struct {
	// Count is the number of Nodes.
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count"`
	// Available is the room on each of them.
	// +optional
	Available corev1.ResourceList `json:"available,omitempty"`
}

// UnschedulablePods counts one copy's Pods that no Node can take.
type UnschedulablePods struct {
	Target `json:",inline"`

	// Namespace is the copy's namespace.
	Namespace string `json:"namespace"`
	// Count is the number of Pods.
	Count int32 `json:"count"`
	// Since is when the newest of them was first found unschedulable.
	Since metav1.Time `json:"since"`
}

package v1alpha1

import corev1 "k8s.io/api/core/v1"

// MaxNodePools bounds a member's `status.pools`.
const MaxNodePools = 48

// AnyLabel stands, among a pool's unknown labels, for every key that it does not list.
const AnyLabel = "*"

// NodePool is the Nodes that have the same taints and, as far as the size of a
// report allows, the same labels. Each is Ready and not cordoned.
type NodePool struct {
	// Labels are on each of the Nodes, besides the member's nodeLabels.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// UnknownLabels are the other keys that some of the Nodes have, or `*` if
	// there are too many. A Pod that selects by one is not counted on to fit.
	// +optional
	// +listType=atomic
	UnknownLabels []string `json:"unknownLabels,omitempty"`

	// Taints are the Nodes' NoSchedule and NoExecute taints.
	// +optional
	// +listType=atomic
	Taints []corev1.Taint `json:"taints,omitempty"`

	// Allocatable is the sum over the Nodes. Omitted, it is not known.
	// +optional
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`

	// Nodes groups the Nodes by the room they have left.
	// +listType=atomic
	Nodes []NodeGroup `json:"nodes"`
}

// AutoscaledPool is a pool to which a member's node autoscaler adds Nodes.
//
// +kubebuilder:validation:XValidation:rule="size(self.available) > 0",message="available must give the room on a new Node, such as cpu and memory"
type AutoscaledPool struct {
	// MaxNodes is the most that the pool can have. The Nodes that have its
	// labels and taints count towards that.
	// +kubebuilder:validation:Minimum=0
	MaxNodes int32 `json:"maxNodes"`

	// Available is the room on a new Node, once its DaemonSets' Pods run.
	Available corev1.ResourceList `json:"available"`

	// Labels are those of a new Node. kubernetes.io/os is linux unless it is given.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Taints are those of a new Node.
	// +optional
	// +listType=atomic
	Taints []corev1.Taint `json:"taints,omitempty"`
}

// FullNodes counts the Nodes that run a Pod of a one-per-node workload, and
// would have no room for another.
type FullNodes struct {
	// Workload is a hash of the Pods' namespace and of what keeps them apart.
	Workload string `json:"workload"`
	// Count is the number of Nodes.
	Count int32 `json:"count"`
}

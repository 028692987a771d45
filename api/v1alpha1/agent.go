package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AgentName names the Agent, and the Lease that is its heartbeat, in a
// pull-mode member's namespace on the hub.
const AgentName = "agent"

// Agent is what a pull-mode member's agent is told, and what it reports. It
// spares the agent any access to its MemberCluster, or to anything else outside
// its own namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Agent struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AgentSpec `json:"spec"`
	// +optional
	Status AgentStatus `json:"status,omitzero"`
}

// AgentList is a list of Agent objects.
//
// +kubebuilder:object:root=true
type AgentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Agent `json:"items"`
}

// AgentSpec is written by the hub.
type AgentSpec struct {
	// HubID marks the copies.
	// +kubebuilder:validation:MinLength=1
	HubID string `json:"hubID"`

	// ClusterID is the MemberCluster's. The agent runs on no other cluster.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`

	// Limits are the MemberCluster's.
	// +optional
	Limits MemberLimits `json:"limits,omitzero"`

	// Types are the kinds whose copies the agent watches, with as much of their
	// FederatedTypes as it takes to judge a copy.
	// +optional
	// +listType=atomic
	Types []FederatedTypeSpec `json:"types,omitempty"`
}

// AgentStatus is written by the agent.
type AgentStatus struct {
	// Version is the agent's version of celfed.
	// +optional
	Version string `json:"version,omitempty"`

	// Report becomes the MemberCluster's status for as long as the heartbeat goes on.
	// +optional
	Report MemberClusterStatus `json:"report,omitzero"`

	// Quotas become the member's MemberQuotas. The keys are namespaces.
	// +optional
	Quotas map[string]MemberQuotaSpec `json:"quotas,omitempty"`

	// Strays lists copies on the member that have no Work, for the hub to decide on.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=500
	Strays []CopyReference `json:"strays,omitempty"`
}

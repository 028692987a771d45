package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// HubName is the name of the Hub object that describes the cluster it is in.
const HubName = "hub"

// Hub says how to reach the hub and what runs on it, so that no other tool has
// to guess a name. celfed writes the one named hub when it starts. A cluster
// that hosts dedicated hubs has one more for each, which the chart writes, so
// the status is no subresource.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=celfed
// +kubebuilder:printcolumn:name=Server,type=string,JSONPath=`.status.server`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name=Dedicated,type=boolean,JSONPath=`.status.dedicated`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Hub struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Status HubStatus `json:"status,omitzero"`
}

// HubList is a list of Hub objects.
//
// +kubebuilder:object:root=true
type HubList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Hub `json:"items"`
}

// HubStatus describes a hub.
type HubStatus struct {
	// ID is the value of the celfed.io/managed-by label on this hub's copies.
	// +optional
	ID string `json:"id,omitempty"`

	// Server is the URL at which celfed itself reaches the API server.
	// +optional
	Server string `json:"server,omitempty"`

	// PublicServer is the URL at which members reach it, if one is configured.
	// +optional
	PublicServer string `json:"publicServer,omitempty"`

	// Service leads to the API server, in the cluster that runs it.
	// +optional
	Service *NamespacedReference `json:"service,omitempty"`

	// KubeconfigSecretRef is the Secret with an administrator's kubeconfig, in
	// the cluster that runs the API server.
	// +optional
	KubeconfigSecretRef *NamespacedReference `json:"kubeconfigSecretRef,omitempty"`

	// CABundle verifies the API server's certificate. It is PEM, in base64.
	// +optional
	CABundle []byte `json:"caBundle,omitempty"`

	// Version is celfed's version.
	// +optional
	Version string `json:"version,omitempty"`

	// KubernetesVersion is the API server's.
	// +optional
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`

	// Dedicated says that the hub runs no workloads.
	// +optional
	Dedicated bool `json:"dedicated"`

	// AllTypes is set if kinds are federated although they have no FederatedType.
	// +optional
	AllTypes *AllTypes `json:"allTypes,omitempty"`

	// Controllers lists what is switched on.
	// +optional
	// +listType=set
	Controllers []string `json:"controllers,omitempty"`

	// Brake says what is held back after a restore. Propagation writes it.
	// +optional
	Brake BrakeStatus `json:"brake,omitzero"`
}

// AllTypes narrows the kinds that are federated without a FederatedType.
// Patterns match PLURAL.GROUP, or PLURAL in the core group, and may hold `*`.
type AllTypes struct {
	// Include keeps only the kinds that match. The default is all.
	// +optional
	// +listType=atomic
	Include []string `json:"include,omitempty"`

	// Exclude wins over include.
	// +optional
	// +listType=atomic
	Exclude []string `json:"exclude,omitempty"`
}

// NamespacedReference names an object of a kind that its context implies.
type NamespacedReference struct {
	// Namespace is the object's namespace.
	Namespace string `json:"namespace"`
	// Name is the object's name.
	Name string `json:"name"`
}

package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FleetQuota bounds what a namespace's workloads take in all members together.
// The platform writes it, and tenants read it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed,shortName=fq
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Used,type=string,JSONPath=`.status.summary`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type FleetQuota struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FleetQuotaSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status FleetQuotaStatus `json:"status,omitzero"`
}

// FleetQuotaList is a list of FleetQuota objects.
//
// +kubebuilder:object:root=true
type FleetQuotaList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FleetQuota `json:"items"`
}

// FleetQuotaSpec says how much a namespace may take, and where that counts.
type FleetQuotaSpec struct {
	// Hard is the most of each resource, named as in a ResourceQuota: pods,
	// requests.NAME, and limits.NAME for cpu, memory and ephemeral-storage.
	Hard corev1.ResourceList `json:"hard"`

	// Clusters selects the members whose copies count. The default is all. Its
	// expression can read only `cluster`.
	// +optional
	Clusters *ClusterSelector `json:"clusters,omitempty"`
}

// FleetQuotaStatus says whether a quota is in force, and how much of it is used.
type FleetQuotaStatus struct {
	PolicyStatus `json:",inline"`

	// Used is what the namespace's copies take.
	// +optional
	Used *QuotaUsage `json:"used,omitempty"`

	// Summary is the total beside the quota in one line, for kubectl's table.
	// +optional
	Summary string `json:"summary,omitempty"`
}

// QuotaUsage has the resources that a FleetQuota bounds.
type QuotaUsage struct {
	// Total is the sum over the clusters.
	// +optional
	Total corev1.ResourceList `json:"total,omitempty"`

	// Clusters has what is placed on each member that counts.
	// +optional
	Clusters map[string]corev1.ResourceList `json:"clusters,omitempty"`

	// Releasing is what copies that have yet to shrink or leave take beyond the
	// total. No other object gets it meanwhile.
	// +optional
	Releasing corev1.ResourceList `json:"releasing,omitempty"`
}

// Charges is what one object takes of its namespace's FleetQuotas.
type Charges struct {
	// Due is what the decision gives the members.
	// +optional
	// +listType=atomic
	Due []Charge `json:"due,omitempty"`

	// Earlier is what members may still run by earlier decisions, where that is more.
	// +optional
	// +listType=atomic
	Earlier []Charge `json:"earlier,omitempty"`
}

// Charge is what a copy takes on each of some members.
type Charge struct {
	// Clusters lists the members.
	// +listType=atomic
	Clusters []string `json:"clusters"`

	// Replicas is the most that the copy can run, or that an autoscaler can ask for.
	Replicas int32 `json:"replicas"`

	// PerReplica is what the Pods of one replica take.
	// +optional
	PerReplica corev1.ResourceList `json:"perReplica,omitempty"`

	// SizeHash identifies the fields of the copy that perReplica comes from.
	// +optional
	SizeHash string `json:"sizeHash,omitempty"`

	// Revision is, for an earlier charge, the one that the member then had.
	// +optional
	Revision string `json:"revision,omitempty"`
}

// DueOn returns the zero value for a member that is due nothing. The receiver may be nil.
func (c *Charges) DueOn(member string) Charge {
	if c != nil {
		if i := slices.IndexFunc(c.Due, func(charge Charge) bool { return slices.Contains(charge.Clusters, member) }); i >= 0 {
			return c.Due[i]
		}
	}
	return Charge{}
}

// Charges returns what the scheduler has recorded, or nil. It is in the status of a hand-written
// Placement, whose spec is its author's.
func (p *Placement) Charges() *Charges {
	if p.IsHandWritten() {
		return p.Status.Charges
	}
	return p.Spec.Charges
}

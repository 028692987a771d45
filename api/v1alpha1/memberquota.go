package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MemberQuota is what one member allows the Pods of one namespace. It has the
// member's name, and is in that namespace so that no other tenant can read it.
// celfed writes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced
// +kubebuilder:printcolumn:name=Quotas,type=string,JSONPath=`.spec.resourceQuotas[*].name`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type MemberQuota struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MemberQuotaSpec `json:"spec"`
}

// MemberQuotaList is a list of MemberQuota objects.
//
// +kubebuilder:object:root=true
type MemberQuotaList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MemberQuota `json:"items"`
}

// MemberQuotaSpec is as much of a namespace's ResourceQuotas and LimitRanges as concerns Pods.
type MemberQuotaSpec struct {
	// ResourceQuotas are the namespace's, by name.
	// +optional
	// +listType=atomic
	ResourceQuotas []PodQuota `json:"resourceQuotas,omitempty"`

	// Limits are those of its LimitRanges, for containers and Pods.
	// +optional
	// +listType=atomic
	Limits []corev1.LimitRangeItem `json:"limits,omitempty"`
}

// PodQuota is one ResourceQuota.
type PodQuota struct {
	// Name is the ResourceQuota's name.
	Name string `json:"name"`

	// Hard is what it allows.
	Hard corev1.ResourceList `json:"hard"`

	// Used is what the member counts against it.
	// +optional
	Used corev1.ResourceList `json:"used,omitempty"`

	// Scopes are its scopes and its scopeSelector. It applies to the Pods that
	// meet them all.
	// +optional
	// +listType=atomic
	Scopes []corev1.ScopedResourceSelectorRequirement `json:"scopes,omitempty"`
}

package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Override holds what differs, besides the replica count, between a source and
// its copies. It has the name of its Placement.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories=celfed
// +kubebuilder:printcolumn:name=Kind,type=string,JSONPath=`.spec.target.kind`
// +kubebuilder:printcolumn:name=Target,type=string,JSONPath=`.spec.target.name`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Override struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec OverrideSpec `json:"spec"`
}

// OverrideList is a list of Override objects.
//
// +kubebuilder:object:root=true
type OverrideList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Override `json:"items"`
}

// OverrideSpec lists one object's patches.
type OverrideSpec struct {
	// Target is the source object.
	Target Target `json:"target"`

	// Overrides are applied, in order, to the copies of the clusters they name.
	// +optional
	// +listType=atomic
	Overrides []ClusterPatch `json:"overrides,omitempty"`

	// SecretRef replaces overrides when the target is a Secret, so that its
	// data stays in Secrets: the list is that Secret's key `overrides`, as JSON.
	// +optional
	SecretRef *SecretReference `json:"secretRef,omitempty"`
}

// OverridesSecretKey is the key that an Override's secretRef refers to.
const OverridesSecretKey = "overrides"

// OverrideHashKey has, in a generated Override's Secret, the overrideHash of the Placement that it belongs to.
const OverrideHashKey = "hash"

// OverridesSecretType marks a Secret that holds overrides, so that no policy
// sends it, with every cluster's values, to a member.
const OverridesSecretType = KeyPrefix + "overrides"

// SecretReference names a Secret.
type SecretReference struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// ClusterPatch is one patch and the clusters that get it.
type ClusterPatch struct {
	// Clusters names members.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	Clusters []string `json:"clusters"`

	// Patch is a plain JSON Patch.
	// +listType=atomic
	Patch []PatchOperation `json:"patch"`

	// Own is the patch as it would be without the cluster-wide overrides, where
	// a generated Override has any. `celfed pin` keeps this one.
	// +optional
	// +listType=atomic
	Own []PatchOperation `json:"own,omitempty"`
}

// PatchOperation is one step of a JSON Patch (RFC 6902).
type PatchOperation struct {
	// Op is the operation.
	Op PatchOp `json:"op"`

	// Path is a JSON Pointer, in which a key's `/` is written `~1`.
	Path string `json:"path"`

	// From is the JSON Pointer that move and copy read.
	// +optional
	From string `json:"from,omitempty"`

	// Value is what add and replace write, and what test expects.
	// +optional
	Value *apiextensionsv1.JSON `json:"value,omitempty"`
}

// PatchOp is a JSON Patch operation's name.
// +kubebuilder:validation:Enum=add;remove;replace;move;copy;test
type PatchOp string

// The JSON Patch operations.
const (
	PatchAdd     PatchOp = "add"
	PatchRemove  PatchOp = "remove"
	PatchReplace PatchOp = "replace"
	PatchMove    PatchOp = "move"
	PatchCopy    PatchOp = "copy"
	PatchTest    PatchOp = "test"
)

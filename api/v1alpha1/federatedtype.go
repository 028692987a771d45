package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FederatedType makes a kind placeable and says what celfed needs to know
// about it. Its name is PLURAL.GROUP, or PLURAL for the core group. It replaces
// the built-in default for the same kind. It replaces a shipped type too, unless
// it has only target, enabled and onRemoval.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=celfed
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Kind,type=string,JSONPath=`.spec.target.kind`
// +kubebuilder:printcolumn:name=Enabled,type=boolean,JSONPath=`.spec.enabled`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type FederatedType struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FederatedTypeSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration: 0}
	Status PolicyStatus `json:"status,omitzero"`
}

// FederatedTypeList is a list of FederatedType objects.
//
// +kubebuilder:object:root=true
type FederatedTypeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FederatedType `json:"items"`
}

// FederatedTypeSpec describes one kind. Paths are JSON Pointers.
type FederatedTypeSpec struct {
	// Target is the kind, at the version that is read and written.
	Target TypeTarget `json:"target"`

	// Enabled set to false stops managing the kind, and deletes nothing.
	// +optional
	// +kubebuilder:default=true
	Enabled *bool `json:"enabled,omitempty"`

	// Variables are named expressions, read as variables.NAME and computed on
	// first use. Each may read the ones before it. One that reads `copies` or
	// `value` can be used only where those can.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=128
	Variables []Variable `json:"variables,omitempty"`

	// ReplicasPath is the count to divide. Without podTemplates, the default
	// comes from the CRD's scale subresource.
	// +optional
	ReplicasPath string `json:"replicasPath,omitempty"`

	// CompletionsPath is the amount of work of a kind that runs to an end, as
	// a Job does. Such an object's shares are fixed before it is created.
	// +optional
	CompletionsPath string `json:"completionsPath,omitempty"`

	// RunsToEnd says that the kind's objects run to an end although they have
	// no completionsPath. They are placed as Jobs are, and do not move once started.
	// +optional
	RunsToEnd bool `json:"runsToEnd,omitempty"`

	// Indivisible is a CEL condition on `object`. Where it holds, a preference
	// sends the object whole to one cluster. The default is true for a kind
	// with several Pod templates.
	// +optional
	Indivisible string `json:"indivisible,omitempty"`

	// DistinctReplicas says that each replica has its own identity, as in a
	// StatefulSet. Only a preference that names the kind or the object divides one.
	// +optional
	DistinctReplicas bool `json:"distinctReplicas,omitempty"`

	// OrdinalsPath is the ordinal of the first replica, as in a StatefulSet. Each
	// member of a divided object gets another.
	// +optional
	OrdinalsPath string `json:"ordinalsPath,omitempty"`

	// StartsJobs says that the kind's objects start work that runs to an end,
	// as a CronJob does. A placement policy's `jobs` then applies to them.
	// +optional
	StartsJobs bool `json:"startsJobs,omitempty"`

	// PodSpecPath makes the kind a workload, and gives it `podSpec`,
	// `containers`, imageRegistry, `fit` and its Pods' dependencies.
	// +optional
	PodSpecPath string `json:"podSpecPath,omitempty"`

	// PodTemplates takes the place of podSpecPath for a kind with several sorts
	// of Pod, or with more than one Pod for each replica.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	PodTemplates []PodTemplateRule `json:"podTemplates,omitempty"`

	// ImagePaths are the fields that computed podTemplates take images from,
	// for imageRegistry to change. A `*` stands for every element of a list or map.
	// +optional
	// +listType=atomic
	ImagePaths []string `json:"imagePaths,omitempty"`

	// Stateful is a CEL condition on `object` that marks one with persistent
	// volumes, beyond those that its pod spec claims.
	// +optional
	Stateful string `json:"stateful,omitempty"`

	// Exclude is a CEL condition on `object` that marks those that are never
	// placed, such as the ones that each cluster makes for itself.
	// +optional
	Exclude string `json:"exclude,omitempty"`

	// ExplicitOnly is a CEL condition on `object` that marks those which a
	// placement policy selects only by kind, name, label or expression, and not
	// along with all else in a namespace or on the hub.
	// +optional
	ExplicitOnly string `json:"explicitOnly,omitempty"`

	// Strip lists the fields that make sense only on the hub.
	// +optional
	// +listType=atomic
	Strip []StripRule `json:"strip,omitempty"`

	// Dependencies is CEL on `object` that gives a list of further objects
	// which it needs, each a map with apiVersion, kind and name. With
	// `optional: true` there is no warning if the hub lacks it.
	// +optional
	Dependencies string `json:"dependencies,omitempty"`

	// References are fields that name further objects which it needs.
	// +optional
	// +listType=atomic
	References []ReferenceRule `json:"references,omitempty"`

	// ClaimTemplatesPath is a list of PersistentVolumeClaim templates, as in a
	// StatefulSet. Each takes the place of the pod spec's volume of its name.
	// +optional
	ClaimTemplatesPath string `json:"claimTemplatesPath,omitempty"`

	// SharedLists are the lists without keys that members may add to. The
	// default is the built-in type's, or with podSpecPath those of a Pod.
	// +optional
	// +listType=atomic
	SharedLists []SharedList `json:"sharedLists,omitzero"`

	// Scales makes the kind's objects autoscalers. Each goes where its target
	// does and gets that member's part of the range, and the member owns the
	// target's count.
	// +optional
	Scales *Scales `json:"scales,omitempty"`

	// Health judges a member's copy. The default follows the conventions for
	// status.conditions and status.observedGeneration.
	// +optional
	Health *Health `json:"health,omitempty"`

	// Status is CEL that gives the source's status on a dedicated hub, from
	// `object` and `copies`, the list of the members' copies.
	// +optional
	Status string `json:"status,omitempty"`

	// ReplicaCounts lists the fields of that status which count replicas. They
	// are scaled from the fleet's total to the source's own count.
	// +optional
	// +listType=atomic
	ReplicaCounts []ReplicaCount `json:"replicaCounts,omitempty"`

	// OnRemoval is the default for policies that do not set their own.
	// +optional
	OnRemoval RemovalAction `json:"onRemoval,omitempty"`
}

// PodTemplateRule finds Pod templates in an object. Its CEL reads `object`, and
// as `value` the part at path.
type PodTemplateRule struct {
	// Path is the part that describes a group of Pods; a `*` stands for every
	// element of a list or map.
	// +kubebuilder:validation:MinLength=2
	Path string `json:"path"`

	// SpecPath leads from there to the pod spec. The default is /template/spec.
	// +optional
	SpecPath string `json:"specPath,omitempty"`

	// Expression computes the template where the kind has no plain pod spec. It
	// gives a list of maps with metadata, spec and unread, which are merged in order.
	// +optional
	Expression string `json:"expression,omitempty"`

	// Count is CEL that gives the number of such Pods: for each replica, if the
	// kind has replicas. It is 1 if omitted, or if it reads a missing field.
	// +optional
	Count string `json:"count,omitempty"`

	// MaxCount is CEL that gives the most that the object scales itself to. It
	// is the count if omitted, lower, or if it reads a missing field.
	// +optional
	MaxCount string `json:"maxCount,omitempty"`
}

// ReferenceRule is a field that names an object in the same namespace.
type ReferenceRule struct {
	// Path leads to a name, or to a map with name and perhaps kind, namespace and
	// optional. A `*` stands for every element of a list or map.
	// +kubebuilder:validation:MinLength=2
	Path string `json:"path"`

	// APIVersion is that of the kinds. The default is v1.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`

	// Kinds are those that count. The first is that of a name without a kind.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	Kinds []string `json:"kinds"`

	// When is a CEL condition on `object` and `value`, the field.
	// +optional
	When string `json:"when,omitempty"`

	// Optional says that there is no warning if the hub lacks the object.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// ReplicaCount is a field of a status that counts replicas.
type ReplicaCount struct {
	// Path is the field, such as /status/readyReplicas.
	// +kubebuilder:validation:MinLength=1
	Path string `json:"path"`

	// Lacking says that it counts what is missing, and so is rounded up.
	// +optional
	Lacking bool `json:"lacking,omitempty"`
}

// TypeTarget names a kind at one version.
type TypeTarget struct {
	// Group is the API group; omitted, the core group.
	// +optional
	Group string `json:"group,omitempty"`
	// Version is the API version.
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`
	// Kind is the kind.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
}

// StripRule removes one field from every copy.
type StripRule struct {
	// Path is the field; a `*` stands for every element of a list.
	// +kubebuilder:validation:MinLength=2
	Path string `json:"path"`

	// When is a CEL condition on `object`, the source, and `value`, the field.
	// Omitted, the field is always removed.
	// +optional
	When string `json:"when,omitempty"`

	// KeepAuthored keeps a value that a client wrote, and removes only one that
	// the hub's API server allocated.
	// +optional
	KeepAuthored bool `json:"keepAuthored,omitempty"`
}

// SharedList is a list that server-side apply replaces whole. What a member
// adds to it stays all the same.
type SharedList struct {
	// Path is the list; a `*` stands for every element of a list above it.
	// +kubebuilder:validation:MinLength=2
	Path string `json:"path"`

	// Keys are the fields that identify an element; omitted, all of it does.
	// An element with the keys of one that the hub has is the hub's.
	// +optional
	// +listType=atomic
	Keys []string `json:"keys,omitempty"`

	// When is a CEL condition on `object`, the member's copy, and `value`, an
	// added element. One for which it is false is drift.
	// +optional
	When string `json:"when,omitempty"`
}

// Scales says where an autoscaler names its target and its range.
type Scales struct {
	// TargetPath is a map with the apiVersion, kind and name of an object in the
	// same namespace.
	// +kubebuilder:validation:MinLength=2
	TargetPath string `json:"targetPath"`

	// DefaultAPIVersion is that of a target which names none.
	// +optional
	DefaultAPIVersion string `json:"defaultAPIVersion,omitempty"`

	// DefaultKind is that of a target which names none.
	// +optional
	DefaultKind string `json:"defaultKind,omitempty"`

	// Min is the lower end of the range.
	Min ScaleBound `json:"min"`

	// Max is the upper end of the range.
	Max ScaleBound `json:"max"`

	// OtherCountPaths are further counts that it may give its target, such as a
	// fallback. The gate judges them too. They are not divided.
	// +optional
	// +listType=atomic
	OtherCountPaths []string `json:"otherCountPaths,omitempty"`

	// FromZero says that it also scales a target that has no replicas, which
	// suspends other autoscalers.
	// +optional
	FromZero bool `json:"fromZero,omitempty"`
}

// ScaleBound is one end of an autoscaler's range.
type ScaleBound struct {
	// Path is the count.
	// +kubebuilder:validation:MinLength=2
	Path string `json:"path"`

	// Default is the count of an autoscaler that leaves it out.
	// +kubebuilder:validation:Minimum=0
	Default int32 `json:"default"`
}

// Health is CEL on `object`, a member's copy with its status. A missing field
// makes a condition false.
type Health struct {
	// Healthy is true of a copy that does its job.
	// +optional
	Healthy string `json:"healthy,omitempty"`
	// Failed is true of a copy that will not become healthy by waiting.
	// +optional
	Failed string `json:"failed,omitempty"`
	// Completed is true of a copy that ran to its end, well or not.
	// +optional
	Completed string `json:"completed,omitempty"`
	// Message gives the reason of a copy that is not healthy. The default is the
	// message of its first condition that is bad news.
	// +optional
	Message string `json:"message,omitempty"`
	// ReadyReplicas gives the number of replicas that are ready. The default is
	// status.readyReplicas.
	// +optional
	ReadyReplicas string `json:"readyReplicas,omitempty"`
	// Backends gives the names of the Services that the copy sends traffic to.
	// While none has a ready endpoint, the source's status leaves the copy out.
	// +optional
	Backends string `json:"backends,omitempty"`
}

package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Delivery says how copies are written to members and taken from them.
type Delivery struct {
	// OnRemoval is what happens to a copy whose source is deleted. The default
	// is the type's: Delete for most, Keep for what holds data and for adopted
	// objects.
	// +optional
	OnRemoval RemovalAction `json:"onRemoval,omitempty"`

	// OnDrift is what happens to a copy that is edited or deleted on a member.
	// The default is Repair.
	// +optional
	OnDrift DriftAction `json:"onDrift,omitempty"`

	// OnConflict is what happens when a member has an object of the same name
	// that celfed did not create. The default is Report.
	// +optional
	OnConflict ConflictAction `json:"onConflict,omitempty"`

	// OnImmutableChange is what happens when a member refuses a change to an
	// immutable field. The default is Report.
	// +optional
	OnImmutableChange ImmutableChangeAction `json:"onImmutableChange,omitempty"`

	// HandoverTimeout is how long an old copy waits for its replacement to
	// become healthy. The default is no limit.
	// +optional
	HandoverTimeout *Duration `json:"handoverTimeout,omitempty"`

	// Publish writes each decision as SIG-Multicluster PlacementDecisions. With
	// Also celfed delivers the copies as well, and with Only it leaves that to
	// another tool. A hand-written Placement is never published.
	// +optional
	Publish PublishMode `json:"publish,omitempty"`
}

// PublishMode says whether a published decision is carried out too.
// +kubebuilder:validation:Enum=Also;Only
type PublishMode string

// The publish modes.
const (
	PublishAlso PublishMode = "Also"
	PublishOnly PublishMode = "Only"
)

// Duration is a length of time such as 90s or 1h30m. The pattern keeps out
// values that would make a stored object undecodable.
//
// +kubebuilder:validation:Type=string
// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$`
type Duration struct {
	metav1.Duration `json:",inline"`
}

// RemovalAction is what happens to a copy that is no longer wanted.
// +kubebuilder:validation:Enum=Delete;Keep
type RemovalAction string

// The removal actions.
const (
	RemovalDelete RemovalAction = "Delete"
	RemovalKeep   RemovalAction = "Keep"
)

// DriftAction is what happens to a copy that was changed on a member.
// +kubebuilder:validation:Enum=Repair;Report
type DriftAction string

// The drift actions.
const (
	DriftRepair DriftAction = "Repair"
	DriftReport DriftAction = "Report"
)

// ConflictAction is what happens to a foreign object in a copy's place.
// +kubebuilder:validation:Enum=Report;Adopt
type ConflictAction string

// The conflict actions.
const (
	ConflictReport ConflictAction = "Report"
	ConflictAdopt  ConflictAction = "Adopt"
)

// ImmutableChangeAction is what happens to a copy that cannot be updated.
// +kubebuilder:validation:Enum=Report;Recreate
type ImmutableChangeAction string

// The immutable-change actions.
const (
	ImmutableChangeReport   ImmutableChangeAction = "Report"
	ImmutableChangeRecreate ImmutableChangeAction = "Recreate"
)

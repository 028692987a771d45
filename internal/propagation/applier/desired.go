// Package applier keeps one member's copies as they are desired: it writes them by server-side
// apply, watches them, repairs or reports drift, judges their health and withdraws them.
//
// It knows nothing of Placements or of the hub. A Desired goes in and an Observation comes out, and
// both are plain data, so the same applier can run beside the hub or inside the member.
package applier

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Action is what is to be done about a copy.
type Action string

const (
	// Leave writes nothing, not even a repair.
	Leave Action = ""
	// Apply makes the copy equal to the desired object, and keeps it so.
	Apply Action = "Apply"
	// Amend changes only an existing copy's replica count and its recorded onRemoval.
	Amend Action = "Amend"
	// Delete deletes the copy. A Namespace or CRD that holds anything foreign is released instead, as is
	// a Namespace that was there before celfed.
	Delete Action = "Delete"
	// Release stops managing the copy and leaves it on the member. The same hub may take it back.
	Release Action = "Release"
)

// Withdraws reports whether the action ends the management of a copy.
func (a Action) Withdraws() bool { return a == Delete || a == Release }

// Past is what the sender remembers of a copy. It outlives the applier's own memory.
type Past string

const (
	// PastNone has the copy created in one round trip.
	PastNone Past = ""
	// PastOccupied says that a foreign object had the name, so looking beats trying to write.
	PastOccupied Past = "Occupied"
	// PastDelivered says that the member had this revision or run, so its absence is a deletion.
	PastDelivered Past = "Delivered"
)

// Desired is an order for one copy. It holds until another replaces it.
type Desired struct {
	Action Action `json:"action,omitempty"`
	// Object is the copy as the member is to receive it, for Apply. It is never modified.
	Object *unstructured.Unstructured `json:"object,omitempty"`
	// Record is written on the copy. Its Revision and Replicas identify Object.
	Record Record `json:"record,omitzero"`

	// ReportDrift leaves an edited or deleted copy as it is.
	ReportDrift bool `json:"reportDrift,omitempty"`
	// Adopt takes over a foreign object of the same name, unless it is a Namespace or another hub's.
	Adopt bool `json:"adopt,omitempty"`
	// TakeOver is an administrator's permission to enter the member's own Namespace that the copy is, or is in.
	TakeOver bool `json:"takeOver,omitempty"`
	// Recreate deletes a copy that cannot be updated, once the member would accept the new one.
	Recreate bool `json:"recreate,omitempty"`

	// Follows lists the ticks that the sender has seen on the copy, where Record has a Tick already.
	Follows []string `json:"follows,omitempty"`

	Past Past `json:"past,omitempty"`
	// Basis names the decision behind the order. It means something only to Options.Permit.
	Basis string `json:"basis,omitempty"`
}

// asksSameAs reports whether what came of one order also answers the other.
func (d Desired) asksSameAs(other Desired) bool {
	d.Object, d.Past, d.Basis = other.Object, other.Past, other.Basis
	return reflect.DeepEqual(d, other)
}

// Covers reports whether an order may touch a copy with this tick. One that was stored, as in a Work,
// can come back from a backup long after newer ones were carried out.
func (d Desired) Covers(tick string) bool {
	return d.Record.Tick == "" || tick == "" || tick == d.Record.Tick || slices.Contains(d.Follows, tick)
}

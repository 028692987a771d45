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
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Key identifies a source and its copies.
type Key struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// KeyOf returns an object's key.
func KeyOf(obj *unstructured.Unstructured) Key {
	kind := obj.GroupVersionKind()
	return Key{Group: kind.Group, Kind: kind.Kind, Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// NamespaceKey returns the key of the Namespace with that name.
func NamespaceKey(name string) Key { return Key{Kind: "Namespace", Name: name} }

// CRDKey returns the key of the CustomResourceDefinition that defines a resource.
func CRDKey(resource schema.GroupResource) Key {
	return Key{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: resource.String()}
}

// GroupKind returns the key's type.
func (k Key) GroupKind() schema.GroupKind { return schema.GroupKind{Group: k.Group, Kind: k.Kind} }

// IsNamespace reports whether the key is a Namespace's.
func (k Key) IsNamespace() bool { return k == NamespaceKey(k.Name) }

// Tenant names whose turn in a queue the key takes: its namespace's, which for a Namespace is its own.
func (k Key) Tenant() string {
	if k.IsNamespace() {
		return k.Name
	}
	return k.Namespace
}

// IsCRD reports whether the key is a CustomResourceDefinition's.
func (k Key) IsCRD() bool { return k.GroupKind() == CRDKey(schema.GroupResource{}).GroupKind() }

// IsSecret reports whether the key is a Secret's.
func (k Key) IsSecret() bool { return k.Group == "" && k.Kind == "Secret" }

// IsConfiguration reports whether the key is a ConfigMap's or a Secret's: data without a status.
func (k Key) IsConfiguration() bool { return k.IsSecret() || k.Group == "" && k.Kind == "ConfigMap" }

func (k Key) String() string { return k.Kind + " " + k.Name }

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

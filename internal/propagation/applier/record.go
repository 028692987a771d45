package applier

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/policies"
)

// Record is what a copy says about itself, in its annotation. It lets an applier that has just
// started tell, without writing, whether the copy is current and what to do when its source is gone.
type Record struct {
	// Revision identifies the copy's content, apart from its replica count. It is empty on a
	// Namespace that is marked as entered and is otherwise as the member had it.
	Revision string `json:"revision"`
	// PinnedFor identifies the source, if a hand-written Placement ordered the copy. A change to it
	// alone is not worth a write.
	PinnedFor string `json:"pinnedFor,omitempty"`
	// Run identifies the source of a copy that runs to an end. A new source is a new run.
	Run string `json:"run,omitempty"`
	// Replicas is the count that was decided for the member.
	Replicas *int32 `json:"replicas,omitempty"`
	// Autoscaled says that the member owns the count once the copy exists.
	Autoscaled bool `json:"autoscaled,omitempty"`
	// OnRemoval is empty where neither the policy nor the type has a say.
	OnRemoval v1alpha1.RemovalAction `json:"onRemoval,omitempty"`
	// Needs lists the copy's dependencies, which are withdrawn only after it.
	Needs []policies.Key `json:"needs,omitempty"`

	History
}

// History is the part of a Record that only the applier sets, and that stays with the object.
type History struct {
	// Adopted says that the object was there before celfed.
	Adopted bool `json:"adopted,omitempty"`
	// Permitted says that a Namespace was entered by an administrator's permission, which it needs again once released.
	Permitted bool `json:"permitted,omitempty"`
	// Released is when a Namespace was left to the member. What is created in it later is the member's.
	Released time.Time `json:"released,omitzero"`
	// Replaced says that it is written whole, since server-side apply once could not express it.
	Replaced bool `json:"replaced,omitempty"`
	// Spec identifies each field of the spec that was last ordered, which tells the hub's changes from the member's.
	Spec string `json:"spec,omitempty"`
	// Listed identifies the shared lists that celfed has written, and the hub's elements of them.
	Listed []string `json:"listed,omitempty"`
	// Tick is that of the order which last changed the copy. See package brake.
	Tick string `json:"tick,omitempty"`
}

// Digest returns a short hash of its parts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// seal is a Record bound to one hub and one name. Controllers and people copy labels and
// annotations from one object to another, and that must not make the other one celfed's to delete.
type seal struct {
	ID string `json:"id"`
	Record
}

func sealID(hubID string, key policies.Key) string {
	return fleet.CopyID(hubID, key.GroupKind(), key.Namespace, key.Name)
}

func sealed(hubID string, key policies.Key, record Record) string {
	text, _ := json.Marshal(seal{ID: sealID(hubID, key), Record: record}) // strings and integers always encode
	return string(text)
}

// recordOn returns the Record of a copy that this hub wrote, even if it has been released since.
func recordOn(hubID string, obj *unstructured.Unstructured) (Record, bool) {
	if hub := hubOf(obj); hub != "" && hub != hubID {
		return Record{}, false
	}
	text, _, _ := unstructured.NestedString(obj.Object, "metadata", "annotations", v1alpha1.CopyAnnotation)
	var found seal
	if json.Unmarshal([]byte(text), &found) != nil || found.ID != sealID(hubID, policies.KeyOf(obj)) {
		return Record{}, false
	}
	return found.Record, true
}

// hubOf returns the hub that an object is labelled with.
func hubOf(obj *unstructured.Unstructured) string {
	hub, _, _ := unstructured.NestedString(obj.Object, "metadata", "labels", v1alpha1.ManagedByLabel)
	return hub
}

// stamp returns a copy of obj that carries the hub's label and the Record.
func stamp(hubID string, obj *unstructured.Unstructured, record Record) *unstructured.Unstructured {
	stamped := obj.DeepCopy()
	stamped.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{v1alpha1.ManagedByLabel: hubID}))
	stamped.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{v1alpha1.CopyAnnotation: sealed(hubID, policies.KeyOf(obj), record)}))
	return stamped
}

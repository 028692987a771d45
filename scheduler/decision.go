package scheduler

import (
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// Decision is what should be stored for one source. Its values are shared with the [Ledger] and the
// [Input], so copy one before changing it.
//
// Unless Skip is set, a controller writes the Override (or deletes it, if Overrides is empty), then
// the Placement's spec, then its status. Of the status the scheduler owns summary, unplaced,
// rejected, warnings and the Scheduled condition, whose observedGeneration the controller sets.
// The generated Placement and Override are deleted when Placement is nil or HandWritten is set.
type Decision struct {
	Key policies.Key
	// Skip says to write nothing: the type is not federated, or something cannot be read yet.
	Skip bool
	// Placement governs the source. It is nil if the source is gone, or was never selected.
	Placement *v1alpha1.Placement
	// HandWritten says that a person wrote Placement, so only its status may be written.
	HandWritten bool
	// Overrides belong to Placement. For a Secret they hold its data: see [Decision.Override].
	Overrides []v1alpha1.ClusterPatch
	// Superseded holds the hand-written Placements that do not govern, with the status to write.
	Superseded []*v1alpha1.Placement
	// Warnings is what is legal and rarely meant.
	Warnings []string
	// RetryAt is when to decide again even if nothing changes, or zero.
	RetryAt time.Time
	// Costly says that the expressions used more than a twentieth of the [Budget].
	Costly bool
	// Trace has an entry for each member, in name order, if it was asked for and members were judged.
	Trace []ClusterTrace

	entry    *ledger.Entry
	failure  scheduled               // why the previous decision was kept
	rendered []v1alpha1.ClusterPatch // see Patches
	// gainsData says that an override gives a first copy a volume, which only the next decision takes for data.
	gainsData bool
}

// Shares returns the members that have or are due a copy, by name. Unlike the spec of a hand-written
// Placement, it leaves out those that the gate refuses. It must not be changed.
func (d Decision) Shares() []v1alpha1.ClusterShare {
	if d.entry == nil {
		return nil
	}
	return d.entry.Shares
}

// Patches returns what turns the source into each member's copy. Unlike the Override of a hand-written
// Placement, it has the cluster-wide overrides in it.
func (d Decision) Patches() []v1alpha1.ClusterPatch {
	if d.HandWritten && !d.Skip {
		return d.rendered
	}
	return d.Overrides
}

// Override returns the Override of a generated Placement, or nil if nothing differs. The patches of
// a Secret are data too, so they come in a Secret of the same name, which the Override refers to.
func (d Decision) Override() (*v1alpha1.Override, *corev1.Secret, error) {
	if d.Placement == nil || d.HandWritten || len(d.Overrides) == 0 {
		return nil, nil, nil
	}
	metadata := metav1.ObjectMeta{
		Namespace: d.Placement.Namespace, Name: d.Placement.Name,
		Labels: map[string]string{v1alpha1.ManagedByLabel: d.Placement.Labels[v1alpha1.ManagedByLabel]},
	}
	override := &v1alpha1.Override{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Override"},
		ObjectMeta: metadata,
		Spec:       v1alpha1.OverrideSpec{Target: d.Placement.Spec.Target},
	}
	if !d.Key.IsSecret() {
		override.Spec.Overrides = d.Overrides
		return override, nil, nil
	}
	data, err := json.Marshal(d.Overrides)
	if err != nil {
		return nil, nil, fmt.Errorf("the overrides of %s are not valid JSON", d.Key) // err could quote them
	}
	override.Spec.SecretRef = &v1alpha1.SecretReference{Name: metadata.Name}
	return override, &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: *metadata.DeepCopy(),
		Data:       map[string][]byte{v1alpha1.OverridesSecretKey: data, v1alpha1.OverrideHashKey: []byte(d.Placement.Spec.OverrideHash)},
	}, nil
}

// OverridesIn reads the patches from the Secret that an Override refers to. Its error quotes nothing
// of the Secret's data.
func OverridesIn(secret *corev1.Secret) ([]v1alpha1.ClusterPatch, error) {
	var patches []v1alpha1.ClusterPatch
	if json.Unmarshal(secret.Data[v1alpha1.OverridesSecretKey], &patches) != nil {
		return nil, fmt.Errorf("the key %q of Secret %s is not a JSON list of overrides", v1alpha1.OverridesSecretKey, secret.Name)
	}
	return patches, nil
}

// OverridesInObject is [OverridesIn] for an unstructured Secret.
func OverridesInObject(secret *unstructured.Unstructured) ([]v1alpha1.ClusterPatch, error) {
	typed := &corev1.Secret{}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(secret.Object, typed) != nil { // the error could quote it
		return nil, fmt.Errorf("the Secret %q cannot be read", secret.GetName())
	}
	return OverridesIn(typed)
}

package input

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// HelmReleaseAnnotation is on what `helm install` has made, apart from hooks and CRDs.
const HelmReleaseAnnotation = "meta.helm.sh/release-name"

// Unplaced is an object that has no Placement, and why.
type Unplaced struct {
	Document *manifest.Document
	Why      string
}

// Unplaced lists, by key, the objects that stay on the hub, apart from those for which decided is true.
// It leaves out what nobody would look for on a member.
func (in *Input) Unplaced(ctx context.Context, decided func(policies.Key) bool) (unplaced []Unplaced) {
	for _, d := range in.Objects {
		object := d.Object
		if decided(d.Key()) || isNamespace(d) || in.parameters[d] || object.GetDeletionTimestamp() != nil {
			continue
		}
		selected := in.Set.WouldPlace(ctx, object, in.Namespace(object.GetNamespace())) != nil
		if in.Set.IsExcluded(ctx, object) && (!selected || !isWrittenByHand(object)) || selected && in.Set.Placeable(ctx, object) {
			continue // the second is about to get its Placement
		}
		unplaced = append(unplaced, Unplaced{d, in.Set.WhyUnplaced(ctx, object)})
	}
	slices.SortFunc(unplaced, func(a, b Unplaced) int { return a.Document.Key().Compare(b.Document.Key()) })
	return unplaced
}

// isWrittenByHand is true of a manifest, and of what kubectl or Helm has made of one.
func isWrittenByHand(object *unstructured.Unstructured) bool {
	annotations := object.GetAnnotations()
	return object.GetResourceVersion() == "" || annotations[corev1.LastAppliedConfigAnnotation] != "" || annotations[HelmReleaseAnnotation] != ""
}

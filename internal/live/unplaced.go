package live

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/internal/extension"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// Unplaced lists the hub's objects that have no Placement. Most of an existing cluster's are its own, so
// unless the hub is dedicated it lists only those that belong with one that is placed.
func (h *Hub) Unplaced(ctx context.Context, dedicated bool) []input.Unplaced {
	decided, placed := sets.New[policies.Key](), sets.New[tie]()
	for _, p := range h.Placements {
		key := scheduler.TargetKey(p)
		decided.Insert(key)
		if d := h.Lookup(key); d != nil && len(p.Spec.Clusters) > 0 {
			placed.Insert(tiesOf(d.Object)...).Insert(tie{byDefinition, d.Resource.GroupResource().String()})
		}
	}
	return slices.DeleteFunc(h.Input.Unplaced(ctx, decided.Has), func(u input.Unplaced) bool {
		object := u.Document.Object
		if h.Set.SelectsUnfederated(ctx, object, u.Document.Resource.GroupResource(), h.Input.Namespace(object.GetNamespace())) != nil {
			return true // its policy's status has it
		}
		return !dedicated && !placed.HasAny(tiesOf(object)...) && (!u.Document.IsCRD() || !placed.Has(tie{byDefinition, object.GetName()}))
	})
}

// tie is something that the objects of one application share.
type tie struct {
	by   tieKind
	name string
}

type tieKind int8

const (
	byNamespace tieKind = iota
	byRelease
	byDefinition
)

func tiesOf(object *unstructured.Unstructured) []tie {
	ties := []tie{
		{byNamespace, object.GetNamespace()},
		{byRelease, object.GetAnnotations()[input.HelmReleaseAnnotation]},
		{byRelease, object.GetLabels()["app.kubernetes.io/instance"]},
	}
	for _, service := range extension.CalledServices(object) {
		ties = append(ties, tie{byNamespace, service.Namespace})
	}
	return slices.DeleteFunc(ties, func(t tie) bool { return t.name == "" })
}

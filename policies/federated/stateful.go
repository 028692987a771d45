package federated

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/jsontree"
)

// storageFields are the names under which operators' kinds ask for volumes.
var storageFields = []string{
	"persistence", "persistentVolumeClaim", "storage", "storageClass", "storageClassName", "volumeClaimTemplate", "volumeClaimTemplates",
}

// Stateful reports whether an object keeps data in persistent volumes. When that cannot be told, it is taken to.
func (t *Type) Stateful(ctx context.Context, object *unstructured.Unstructured) bool {
	stateful, err := t.rules.holds(ctx, t.rules.stateful, object)
	templates, templatesErr := t.PodTemplates(object)
	for _, template := range templates {
		jsontree.Pointer{"volumes", jsontree.Wildcard, "persistentVolumeClaim"}.Find(template.Spec, func(jsontree.Pointer, any) { stateful = true })
	}
	// A wrong guess leaves a copy where it is, and no guess would delete a database.
	return stateful || err != nil || templatesErr != nil || t.custom && t.rules.stateful == nil && mentionsStorage(object.Object["spec"])
}

func mentionsStorage(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return slices.ContainsFunc(storageFields, func(field string) bool { return value[field] != nil }) ||
			slices.ContainsFunc(slices.Collect(maps.Values(value)), mentionsStorage)
	case []any:
		return slices.ContainsFunc(value, mentionsStorage)
	default:
		return false
	}
}

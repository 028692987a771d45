package scheduler

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// selectionBudget is what selectors may cost for each source, on average, while [Concerned] asks them.
const selectionBudget = 1000

// Concerned returns those of some sources that an edit to the policies bears on. Their decisions can change, and those of
// their [Ledger.Readers]. placements is all that the hub has. Past a namespace's budget, its sources count as concerned.
func Concerned(ctx context.Context, edit *policies.Edit, keys []policies.Key, objects Objects, placements []*v1alpha1.Placement) (concerned []policies.Key) {
	if edit == nil {
		return keys
	}
	patched, guarded := map[policies.Key]bool{}, map[policies.Key]bool{}
	for _, p := range placements {
		if key := TargetKey(p); edit.Reaches(key.Namespace) {
			patched[key] = patched[key] || p.IsHandWritten() || p.Spec.OverrideHash != ""
			guarded[key] = guarded[key] || edit.HasGuardrail(p.Spec.GuardedBy)
		}
	}
	sources := map[string]int64{}
	for _, key := range keys {
		sources[key.Namespace]++
	}
	type home struct {
		namespace *corev1.Namespace
		known     bool
		meter     *engine.Meter
	}
	homes := map[string]*home{}
	return slices.DeleteFunc(slices.Clone(keys), func(key policies.Key) bool {
		if !edit.Reaches(key.Namespace) {
			return true
		}
		h := homes[key.Namespace]
		if h == nil {
			h = &home{meter: engine.NewMeter(ctx, min(selectionBudget*sources[key.Namespace], baseBudget))}
			h.namespace, h.known = namespaceNamed(objects, key.Namespace)
			homes[key.Namespace] = h
		}
		object, _ := objects.Get(key)
		return object != nil && h.known && !key.IsExport() && !guarded[key] && !edit.Concerns(h.meter, object, h.namespace, patched[key])
	})
}

// namespaceNamed is nil, and known, for the cluster scope.
func namespaceNamed(objects Objects, name string) (_ *corev1.Namespace, known bool) {
	if name == "" {
		return nil, true
	}
	object, _ := objects.Get(policies.NamespaceKey(name))
	namespace := &corev1.Namespace{}
	return namespace, object != nil && runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, namespace) == nil
}

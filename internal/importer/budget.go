package importer

import (
	"math"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var (
	budgetKind   = schema.GroupKind{Group: policyv1.GroupName, Kind: "PodDisruptionBudget"}
	minAvailable = []string{"spec", "minAvailable"}
)

// sumBudget gives a PodDisruptionBudget the members' total of an absolute minAvailable, if the replicas
// of a workload that it selects are summed. A hub divides the one with the other.
func (r *running) sumBudget(objects []*running) {
	if r.key.GroupKind() != budgetKind {
		return
	}
	total, divided := int64(0), false
	for member, object := range r.copies {
		var budget policyv1.PodDisruptionBudget
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &budget)
		least := budget.Spec.MinAvailable
		if err != nil || least == nil || least.Type != intstr.Int {
			return
		}
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		if err != nil {
			return
		}
		total += int64(least.IntVal)
		divided = divided || slices.ContainsFunc(objects, func(workload *running) bool {
			return workload.key.Namespace == r.key.Namespace && workload.shares[member] > 0 && !workload.refused() &&
				selector.Matches(podLabels(workload.copies[member]))
		})
	}
	if divided && total <= math.MaxInt32 {
		r.path, r.total = minAvailable, total
	}
}

func podLabels(workload *unstructured.Unstructured) labels.Set {
	found, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "template", "metadata", "labels")
	return found
}

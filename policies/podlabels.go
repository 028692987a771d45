package policies

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// PodLabels returns the labels of a workload's Pods, which stand beside its pod spec.
func (t *Type) PodLabels(object *unstructured.Unstructured) labels.Set {
	if len(t.podSpec) == 0 {
		return nil
	}
	path := append(slices.Clone(t.podSpec[:len(t.podSpec)-1]), "metadata", "labels")
	found, _, _ := unstructured.NestedNullCoercingStringMap(object.Object, path...) // a member refuses any other sort
	return found
}

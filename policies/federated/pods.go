package federated

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/internal/jsontree"
)

// ContainerLists are the fields of a pod spec that hold containers.
var ContainerLists = []string{"initContainers", "containers", "ephemeralContainers"}

// PodSpecPath returns the field names that lead to the pod spec, if any.
func (t *Type) PodSpecPath() []string { return t.podSpec }

// PodSpec returns an object's pod spec, or nil if it has none that can be decoded.
func (t *Type) PodSpec(object *unstructured.Unstructured) *corev1.PodSpec {
	fields, spec := t.podSpecFields(object), new(corev1.PodSpec)
	if fields == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, spec) != nil {
		return nil
	}
	return spec
}

func (t *Type) podSpecFields(object *unstructured.Unstructured) map[string]any {
	if t.podSpec == nil {
		return nil
	}
	fields, _ := jsontree.At(object.Object, t.podSpec).(map[string]any)
	return fields
}

// PodResources returns only those fields of an object's pod spec that decide how much room a Pod
// takes, or nil if it has none. Every decision needs them, and decoding the whole spec would cost
// as much as ranking several hundred clusters.
func (t *Type) PodResources(object *unstructured.Unstructured) *corev1.PodSpec {
	fields := t.podSpecFields(object)
	if fields == nil {
		return nil
	}
	spec := &corev1.PodSpec{
		Containers:     containerResources(fields["containers"]),
		InitContainers: containerResources(fields["initContainers"]),
		Overhead:       quantities(fields["overhead"]),
	}
	if fields["resources"] != nil {
		spec.Resources = new(requirements(fields["resources"]))
	}
	return spec
}

func containerResources(list any) []corev1.Container {
	items, _ := list.([]any)
	containers := make([]corev1.Container, len(items))
	for i, item := range items {
		fields, _ := item.(map[string]any)
		containers[i].Resources = requirements(fields["resources"])
		if policy, ok := fields["restartPolicy"].(string); ok { // a sidecar runs beside the containers, not before them
			containers[i].RestartPolicy = new(corev1.ContainerRestartPolicy(policy))
		}
	}
	return containers
}

func requirements(value any) corev1.ResourceRequirements {
	fields, _ := value.(map[string]any)
	return corev1.ResourceRequirements{Requests: quantities(fields["requests"]), Limits: quantities(fields["limits"])}
}

// quantities leaves out a value that is no quantity, for the member to refuse.
func quantities(value any) corev1.ResourceList {
	fields, _ := value.(map[string]any)
	if len(fields) == 0 {
		return nil
	}
	list := make(corev1.ResourceList, len(fields))
	for name, amount := range fields {
		text, ok := amount.(string)
		if !ok {
			text = fmt.Sprint(amount)
		}
		if quantity, err := decoding.ParseQuantity(text); err == nil {
			list[corev1.ResourceName(name)] = quantity
		}
	}
	return list
}

// PodLabels returns the labels of a workload's Pods, which stand beside its pod spec.
func (t *Type) PodLabels(object *unstructured.Unstructured) labels.Set {
	if len(t.podSpec) == 0 {
		return nil
	}
	path := append(slices.Clone(t.podSpec[:len(t.podSpec)-1]), "metadata", "labels")
	found, _, _ := unstructured.NestedNullCoercingStringMap(object.Object, path...) // a member refuses any other sort
	return found
}

// IsWorkload reports whether the kind has a pod spec.
func (t *Type) IsWorkload() bool { return t.podSpec != nil }

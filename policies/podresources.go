package policies

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/internal/decoding"
)

// PodResources returns only those fields of the copy's pod spec that decide how much room a Pod
// takes, or nil if it has none. Every decision needs them, and decoding the whole spec would cost
// as much as ranking several hundred clusters.
func (c *Copy) PodResources() *corev1.PodSpec {
	if c.source.Type.podSpec == nil {
		return nil
	}
	value, _ := c.source.Type.podSpec.Get(c.Object.Object)
	fields, ok := value.(map[string]any)
	if !ok {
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

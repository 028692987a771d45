package capacity

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
)

// PodRequests returns what the member's scheduler will count for a Pod made from spec.
func PodRequests(spec *corev1.PodSpec) corev1.ResourceList {
	if isOneContainer(spec) {
		only := &spec.Containers[0].Resources
		return requestsOrLimits(only.Requests, only.Limits)
	}
	pod := corev1.Pod{Spec: *spec}
	pod.Spec.Containers = withDefaultRequests(spec.Containers)
	pod.Spec.InitContainers = withDefaultRequests(spec.InitContainers)
	requests := resourcehelper.PodRequests(&pod, resourcehelper.PodResourcesOptions{})
	if spec.Resources != nil {
		requests = requestsOrLimits(requests, spec.Resources.Limits)
	}
	if len(requests) == 0 {
		return nil
	}
	return requests
}

// podLimits returns what a quota will count of them.
func podLimits(spec *corev1.PodSpec) corev1.ResourceList {
	if isOneContainer(spec) {
		return spec.Containers[0].Resources.Limits
	}
	return resourcehelper.PodLimits(&corev1.Pod{Spec: *spec}, resourcehelper.PodResourcesOptions{})
}

func isOneContainer(spec *corev1.PodSpec) bool {
	return len(spec.Containers) == 1 && len(spec.InitContainers)+len(spec.Overhead) == 0 && spec.Resources == nil
}

// withDefaultRequests copies limits to missing requests. An API server does that for a Pod but not
// for a template, and a GPU is usually asked for by a limit alone.
func withDefaultRequests(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		resources := &containers[i].Resources
		resources.Requests = requestsOrLimits(resources.Requests, resources.Limits)
	}
	return containers
}

func requestsOrLimits(requests, limits corev1.ResourceList) corev1.ResourceList {
	if len(limits) == 0 {
		return requests
	}
	merged := maps.Clone(limits)
	maps.Copy(merged, requests)
	return merged
}

// Larger returns the larger request for each resource, and none of 0. It changes neither list, and may return b.
func Larger(a, b corev1.ResourceList) corev1.ResourceList {
	positive := true
	for _, quantity := range b {
		positive = positive && quantity.Sign() > 0
	}
	if a == nil && positive {
		return b
	}
	larger := corev1.ResourceList{}
	maps.Copy(larger, a)
	for name, quantity := range b {
		if quantity.Cmp(larger[name]) > 0 {
			larger[name] = quantity
		}
	}
	return larger
}

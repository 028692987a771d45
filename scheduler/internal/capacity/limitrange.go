package capacity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// defaultsOf returns what LimitRanges give to a container. Where several do, a member takes any one, and this the largest.
func defaultsOf(items []corev1.LimitRangeItem) (defaults corev1.ResourceRequirements) {
	for _, item := range items {
		if item.Type == corev1.LimitTypeContainer {
			// A server fills in a LimitRange like this, and a file may not have.
			limits := requestsOrLimits(item.Default, item.Max)
			requests := requestsOrLimits(item.DefaultRequest, requestsOrLimits(limits, item.Min))
			defaults.Limits, defaults.Requests = Larger(defaults.Limits, limits), Larger(defaults.Requests, requests)
		}
	}
	return defaults
}

// withDefaults returns the spec as the member's admission leaves it, or spec itself if there is nothing to add.
func (q *Quota) withDefaults(spec *corev1.PodSpec) *corev1.PodSpec {
	if q == nil || len(q.defaults.Limits)+len(q.defaults.Requests) == 0 {
		return spec
	}
	admitted := *spec
	// A container's own limit stands in for its request before any LimitRange is looked at.
	admitted.Containers, admitted.InitContainers = withDefaultRequests(spec.Containers), withDefaultRequests(spec.InitContainers)
	for _, containers := range [][]corev1.Container{admitted.Containers, admitted.InitContainers} {
		for i := range containers {
			own := &containers[i].Resources
			own.Requests, own.Limits = requestsOrLimits(own.Requests, q.defaults.Requests), requestsOrLimits(own.Limits, q.defaults.Limits)
		}
	}
	return &admitted
}

// breaksLimits reports whether the member refuses a Pod that has its defaults.
func (q *Quota) breaksLimits(containers []corev1.Container, whole corev1.ResourceRequirements) bool {
	for _, container := range containers {
		for name, limit := range container.Resources.Limits {
			if limit.Cmp(container.Resources.Requests[name]) < 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(q.spec.Limits, func(item corev1.LimitRangeItem) bool {
		if item.Type == corev1.LimitTypePod {
			return breaks(item, whole)
		}
		return item.Type == corev1.LimitTypeContainer && slices.ContainsFunc(containers, func(c corev1.Container) bool { return breaks(item, c.Resources) })
	})
}

func breaks(item corev1.LimitRangeItem, has corev1.ResourceRequirements) bool {
	for name, least := range item.Min {
		if limit, limited := has.Limits[name]; least.Cmp(has.Requests[name]) > 0 || limited && least.Cmp(limit) > 0 {
			return true
		}
	}
	for name, most := range item.Max {
		if limit, limited := has.Limits[name]; !limited || most.Cmp(limit) < 0 || most.Cmp(has.Requests[name]) < 0 {
			return true
		}
	}
	for name, ratio := range item.MaxLimitRequestRatio {
		limit, request := unitsOf(name, has.Limits[name]), unitsOf(name, has.Requests[name])
		if limit == 0 || limit*1000 > request*float64(ratio.MilliValue()) {
			return true
		}
	}
	return false
}

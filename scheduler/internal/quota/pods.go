package quota

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resources "k8s.io/apiserver/pkg/quota/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// unlimitedPrefix starts the resources that count Pods without a limit. Such a Pod can take any amount,
// so a quota on that limit allows none.
const unlimitedPrefix = "unlimited."

// unseen counts the replicas whose template is in another object. No quota allows any.
const unseen corev1.ResourceName = "unseen"

// Unseen is what such a replica takes.
func Unseen() corev1.ResourceList {
	return corev1.ResourceList{unseen: *resource.NewQuantity(1, resource.DecimalSI)}
}

// mustBeLimited are the resources for which a ResourceQuota has the same rule.
var mustBeLimited = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

// OfReplica is OfPod for all the Pods that one replica can have.
func OfReplica(templates []federated.PodTemplate, ranges []*corev1.LimitRange, quotas []*policies.Quota) (takes corev1.ResourceList) {
	for _, template := range templates {
		takes = resources.Add(takes, Times(OfPod(template.Resources(), ranges, quotas), int64(template.MaxCount)))
	}
	return takes
}

// OfPod returns what a Pod takes of some quotas, once a member has given it the defaults of some LimitRanges.
func OfPod(spec *corev1.PodSpec, ranges []*corev1.LimitRange, quotas []*policies.Quota) corev1.ResourceList {
	pod := &corev1.Pod{Spec: *spec.DeepCopy()}
	var containers []*corev1.ResourceRequirements
	for _, list := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range list {
			containers = append(containers, &list[i].Resources)
			setDefaults(&list[i].Resources, ranges)
		}
	}
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	var podLimits corev1.ResourceList
	if pod.Spec.Resources != nil {
		podLimits = pod.Spec.Resources.Limits
	}

	one := *resource.NewQuantity(1, resource.DecimalSI)
	takes := corev1.ResourceList{corev1.ResourcePods: one}
	for prefix, list := range map[corev1.ResourceName]corev1.ResourceList{
		policies.RequestsPrefix: orElse(requests, podLimits),
		policies.LimitsPrefix:   resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}),
	} {
		for name, amount := range list {
			if _, counted := policies.QuotaResource(prefix + name); counted && amount.Sign() > 0 {
				takes[prefix+name] = amount
			}
		}
	}
	for _, name := range mustBeLimited {
		lacks := func(limits corev1.ResourceList) bool { return limits.Name(name, resource.DecimalSI).Sign() <= 0 }
		if Bounds(quotas, policies.LimitsPrefix+name) && lacks(podLimits) &&
			slices.ContainsFunc(containers, func(c *corev1.ResourceRequirements) bool { return lacks(c.Limits) }) {
			takes[unlimitedPrefix+name] = one
		}
	}
	return takes
}

// Bounds reports whether any of the quotas has a resource.
func Bounds(quotas []*policies.Quota, name corev1.ResourceName) bool {
	return slices.ContainsFunc(quotas, func(q *policies.Quota) bool { _, has := q.Hard[name]; return has })
}

// setDefaults takes an API server's steps in their order: a container's own limit is its request before a LimitRange is asked.
func setDefaults(container *corev1.ResourceRequirements, ranges []*corev1.LimitRange) {
	container.Requests = orElse(container.Requests, container.Limits)
	for _, r := range ranges {
		for _, item := range r.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				container.Requests, container.Limits = orElse(container.Requests, item.DefaultRequest), orElse(container.Limits, item.Default)
			}
		}
	}
}

func orElse(stated, defaults corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	maps.Copy(all, defaults)
	maps.Copy(all, stated)
	return all
}

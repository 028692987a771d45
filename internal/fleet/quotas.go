package fleet

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// The quotas of a pull-mode member travel in one object. No namespace may take the room of many others.
const (
	maxQuotaBytes          = 768 << 10
	maxNamespaceQuotaBytes = 16 << 10
)

// quotasByNamespace keeps what concerns Pods, so that a count of Secrets changes no report.
func quotasByNamespace(quotas []*corev1.ResourceQuota, ranges []*corev1.LimitRange) map[string]v1alpha1.MemberQuotaSpec {
	all := map[string]v1alpha1.MemberQuotaSpec{}
	for _, quota := range quotas {
		if reported := podQuotaOf(quota); len(reported.Hard) > 0 {
			spec := all[quota.Namespace]
			spec.ResourceQuotas = append(spec.ResourceQuotas, reported)
			all[quota.Namespace] = spec
		}
	}
	for _, limitRange := range ranges {
		for _, item := range limitRange.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer || item.Type == corev1.LimitTypePod {
				spec := all[limitRange.Namespace]
				spec.Limits = append(spec.Limits, item)
				all[limitRange.Namespace] = spec
			}
		}
	}
	return all
}

func podQuotaOf(quota *corev1.ResourceQuota) v1alpha1.PodQuota {
	reported := v1alpha1.PodQuota{Name: quota.Name, Hard: corev1.ResourceList{}, Used: corev1.ResourceList{}}
	for name, hard := range quota.Spec.Hard {
		if !isOfPods(name) {
			continue
		}
		// Admission goes by the status, which follows an edit a moment later.
		if enforced, set := quota.Status.Hard[name]; set && enforced.Cmp(hard) < 0 {
			hard = enforced
		}
		reported.Hard[name], reported.Used[name] = hard, quota.Status.Used[name]
	}
	for _, scope := range quota.Spec.Scopes {
		reported.Scopes = append(reported.Scopes, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	if selector := quota.Spec.ScopeSelector; selector != nil {
		reported.Scopes = append(reported.Scopes, selector.MatchExpressions...)
	}
	return reported
}

func isOfPods(name corev1.ResourceName) bool {
	switch name {
	case corev1.ResourcePods, "count/pods", corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage:
		return true
	case corev1.ResourceRequestsStorage:
		return false
	}
	return slices.ContainsFunc([]string{corev1.DefaultResourceRequestsPrefix, "limits.", corev1.ResourceHugePagesPrefix}, func(prefix string) bool {
		return strings.HasPrefix(string(name), prefix)
	})
}

// boundQuotas removes the namespaces for which a report has no room, and returns their number.
func boundQuotas(all map[string]v1alpha1.MemberQuotaSpec) (removed int) {
	room := maxQuotaBytes
	for _, namespace := range slices.Sorted(maps.Keys(all)) {
		encoded, err := json.Marshal(all[namespace])
		if size := len(namespace) + len(encoded); err == nil && size <= min(room, maxNamespaceQuotaBytes) {
			room -= size
		} else {
			delete(all, namespace)
			removed++
		}
	}
	return removed
}

package snapshot

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Changes is a set of the ways in which a member can differ for a decision.
type Changes uint8

const (
	ChangedEligibility Changes = 1 << iota // readiness, leaving, a pause, taints, limits or served types
	ChangedDescription                     // what expressions read, except for free capacity
	ChangedRoom
	ChangedStuckPods
	ChangedQuotas
)

func changesBetween(a, b *v1alpha1.MemberCluster) (found Changes) {
	if a == b {
		return 0
	}
	aStatus, aSince := readiness(a)
	bStatus, bSince := readiness(b)
	x, y := &a.Status, &b.Status
	if aStatus != bStatus || !aSince.Equal(bSince) || (a.DeletionTimestamp == nil) != (b.DeletionTimestamp == nil) ||
		!slices.EqualFunc(a.Spec.Taints, b.Spec.Taints, sameTaint) || !slices.EqualFunc(x.APIs, y.APIs, sameAPI) ||
		!slices.Equal(a.Spec.Limits.Namespaces, b.Spec.Limits.Namespaces) || a.Spec.Paused != b.Spec.Paused {
		found |= ChangedEligibility
	}
	if !maps.Equal(a.Labels, b.Labels) || !maps.Equal(x.Properties, y.Properties) || x.KubernetesVersion != y.KubernetesVersion {
		found |= ChangedDescription
	}
	if !sameAmounts(x.Allocatable, y.Allocatable) {
		found |= ChangedDescription | ChangedRoom
	}
	if !sameAmounts(x.Requested, y.Requested) || !slices.EqualFunc(x.Nodes, y.Nodes, sameNodes) ||
		!slices.EqualFunc(x.Pools, y.Pools, samePool) || !maps.Equal(x.NodeLabels, y.NodeLabels) || !slices.Equal(x.FullNodes, y.FullNodes) ||
		!slices.EqualFunc(a.Spec.AutoscaledPools, b.Spec.AutoscaledPools, sameAutoscaledPool) {
		found |= ChangedRoom
	}
	if !slices.Equal(x.Unschedulable, y.Unschedulable) {
		found |= ChangedStuckPods
	}
	return found
}

func sameTaint(a, b corev1.Taint) bool {
	return a.MatchTaint(&b) && a.Value == b.Value && a.TimeAdded.Equal(b.TimeAdded)
}

func sameAPI(a, b v1alpha1.ServedAPI) bool {
	return a.APIVersion == b.APIVersion && slices.Equal(a.Kinds, b.Kinds)
}

func sameNodes(a, b v1alpha1.NodeGroup) bool {
	return a.Count == b.Count && sameAmounts(a.Available, b.Available)
}

func samePool(a, b v1alpha1.NodePool) bool {
	return slices.EqualFunc(a.Nodes, b.Nodes, sameNodes) && sameAmounts(a.Allocatable, b.Allocatable) &&
		maps.Equal(a.Labels, b.Labels) && slices.Equal(a.UnknownLabels, b.UnknownLabels) && slices.EqualFunc(a.Taints, b.Taints, sameTaint)
}

func sameAutoscaledPool(a, b v1alpha1.AutoscaledPool) bool {
	return a.MaxNodes == b.MaxNodes && sameAmounts(a.Available, b.Available) && maps.Equal(a.Labels, b.Labels) && slices.EqualFunc(a.Taints, b.Taints, sameTaint)
}

func sameAmounts(a, b corev1.ResourceList) bool { return maps.EqualFunc(a, b, resource.Quantity.Equal) }

// ChangesTo returns how the member at an index differs in a later snapshot of the same members.
func (f *Fleet) ChangesTo(later *Fleet, at int) Changes {
	a, b := f.Members[at], later.Members[at]
	found := changesBetween(a.Cluster.Member(), b.Cluster.Member())
	if f.outages[a.Name] != later.outages[b.Name] {
		found |= ChangedEligibility
	}
	if a != b && !maps.Equal(a.Quotas, b.Quotas) {
		found |= ChangedQuotas
	}
	return found
}

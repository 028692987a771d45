package fleet

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/celfed/celfed/api/v1alpha1"
)

// capacity is the part of a report that says how much room a member has.
type capacity struct {
	allocatable, requested corev1.ResourceList
	groups                 []v1alpha1.NodeGroup
}

// readyNode is a Node that can be given Pods, if they tolerate its taints.
type readyNode struct {
	*corev1.Node
	taints               []corev1.Taint // those that keep Pods away, in order
	requested, available corev1.ResourceList
	onePerNode           []*corev1.Pod
}

// readyNodes takes trimmed Pods.
func readyNodes(nodes []*corev1.Node, pods []*corev1.Pod) (ready []*readyNode) {
	named := map[string]*readyNode{}
	for _, node := range nodes {
		if isReady(node) && !node.Spec.Unschedulable {
			named[node.Name] = &readyNode{Node: node, taints: repellingTaints(node), requested: corev1.ResourceList{}}
			ready = append(ready, named[node.Name])
		}
	}
	onePod := corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(1, resource.DecimalSI)}
	for _, pod := range pods {
		if node := named[pod.Spec.NodeName]; node != nil {
			add(node.requested, trimmedRequests(pod))
			add(node.requested, onePod)
			if pod.Annotations[onePerNodeKey] != "" {
				node.onePerNode = append(node.onePerNode, pod)
			}
		}
	}
	for _, node := range ready {
		node.available = remainder(node.Status.Allocatable, node.requested)
	}
	return ready
}

func isReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

func repellingTaints(node *corev1.Node) (taints []corev1.Taint) {
	for _, taint := range node.Spec.Taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule {
			taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	slices.SortFunc(taints, func(a, b corev1.Taint) int { return cmp.Compare(a.ToString(), b.ToString()) })
	return taints
}

// measure sums the Nodes that a Pod without tolerations could be given. A member without Nodes states no
// capacity, and so fits everything: it may have no kubelets by design, or scale up from none.
// One whose Nodes are all unusable states zeros.
func measure(allNodes int, ready []*readyNode) capacity {
	if allNodes == 0 {
		return capacity{}
	}
	total := capacity{allocatable: noResources(), requested: noResources()}
	var rooms []corev1.ResourceList
	for _, node := range ready {
		if len(node.taints) == 0 {
			add(total.allocatable, node.Status.Allocatable)
			add(total.requested, node.requested)
			rooms = append(rooms, node.available)
		}
	}
	total.groups = groupNodes(maxNodeGroups, rooms)[0]
	return total
}

func noResources() corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: {}, corev1.ResourceMemory: {}, corev1.ResourcePods: {}}
}

// add leaves out zeros, such as the huge page sizes that every kubelet lists.
func add(sum, more corev1.ResourceList) {
	for name, quantity := range more {
		if !quantity.IsZero() {
			total := sum[name]
			total.Add(quantity)
			sum[name] = total
		}
	}
}

func remainder(allocatable, requested corev1.ResourceList) corev1.ResourceList {
	room := noResources()
	add(room, allocatable)
	for name, left := range room {
		left.Sub(requested[name])
		if left.Sign() < 0 {
			left.Set(0)
		}
		room[name] = left
	}
	return room
}

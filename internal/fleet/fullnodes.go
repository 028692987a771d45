package fleet

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/antiaffinity"
)

const (
	// maxFullNodes bounds a status. A workload that is left out seems to have less room.
	maxFullNodes = 200
	// onePerNodeKey is the annotation in which a trimmed Pod keeps what onePerNode said. No stored Pod can have it.
	onePerNodeKey = "one per node"
)

// onePerNode identifies the workload of a Pod that shares no Node with its like.
func onePerNode(pod *corev1.Pod) string {
	if workload, trimmed := pod.Annotations[onePerNodeKey]; trimmed {
		return workload
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "DaemonSet" {
		return ""
	}
	return antiaffinity.Of(pod.Namespace, pod.Labels, &pod.Spec).OnePerNode
}

// fullNodes counts, for each one-per-node workload, its Nodes that could not take its Pod again. Such a workload
// fits on those and on the Nodes with room, and nothing else tells how far its own Nodes are among the latter.
func fullNodes(nodes []*readyNode) (all []v1alpha1.FullNodes) {
	counts := map[string]int32{}
	for _, node := range nodes {
		for _, pod := range node.onePerNode {
			if !hasRoomFor(node.available, trimmedRequests(pod)) {
				counts[pod.Annotations[onePerNodeKey]]++
			}
		}
	}
	for _, workload := range slices.Sorted(maps.Keys(counts))[:min(len(counts), maxFullNodes)] {
		all = append(all, v1alpha1.FullNodes{Workload: workload, Count: counts[workload]})
	}
	return all
}

func hasRoomFor(available, requests corev1.ResourceList) bool {
	for name, request := range requests {
		if request.Cmp(available[name]) > 0 {
			return false
		}
	}
	return !available.Pods().IsZero()
}

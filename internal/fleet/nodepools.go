package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
)

// These bound the pools of a status, whatever the Nodes are like.
const (
	maxPooledGroups  = 256 // in all pools together
	maxPoolTaints    = 8
	maxUnknownLabels = 16
	commonLabelBytes = 8 << 10
	poolLabelBytes   = 1 << 10
	// maxSplittingKeys is how many label keys are tried for telling Nodes apart.
	maxSplittingKeys = 256
	// maxNamedNodes is the most Nodes that get a pool each for a label such as their hostname.
	maxNamedNodes = 16
)

// poolNodes sorts Nodes into pools by their taints, and then by as many labels as there are pools for.
// What it cannot tell is listed as unknown or left out, so no Pod is counted on a Node that would not take it.
func poolNodes(nodes []*readyNode) (common map[string]string, pools []v1alpha1.NodePool) {
	parts := splitByTaints(nodes)
	if len(parts) == 0 {
		return nil, nil
	}
	nodes = slices.Concat(parts...)
	common, _ = sharedLabels(nodes, nil, commonLabelBytes)
	for _, key := range splittingKeys(nodes) {
		if finer := splitByLabel(parts, key); len(finer) <= v1alpha1.MaxNodePools {
			parts = finer
		}
	}

	rooms := make([][]corev1.ResourceList, len(parts))
	for i, part := range parts {
		pool := v1alpha1.NodePool{Taints: part[0].taints, Allocatable: noResources()}
		pool.Labels, pool.UnknownLabels = sharedLabels(part, common, poolLabelBytes)
		for _, node := range part {
			add(pool.Allocatable, node.Status.Allocatable)
			rooms[i] = append(rooms[i], node.available)
		}
		pools = append(pools, pool)
	}
	for i, groups := range groupNodes(maxPooledGroups, rooms...) {
		pools[i].Nodes = groups
	}
	return common, pools
}

// splitByTaints keeps the untainted Nodes, and the largest of the other sets. It leaves some pools for labels.
func splitByTaints(nodes []*readyNode) [][]*readyNode {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node *readyNode) bool { return len(node.taints) > maxPoolTaints })
	parts := split(nodes, func(node *readyNode) string {
		var text strings.Builder
		for _, taint := range node.taints {
			text.WriteString(taint.ToString() + ",")
		}
		return text.String()
	})
	slices.SortStableFunc(parts, func(a, b []*readyNode) int {
		return cmp.Or(cmp.Compare(min(len(a[0].taints), 1), min(len(b[0].taints), 1)), cmp.Compare(len(b), len(a)))
	})
	return parts[:min(len(parts), v1alpha1.MaxNodePools*2/3)]
}

func splitByLabel(parts [][]*readyNode, key string) (finer [][]*readyNode) {
	type label struct {
		value string
		set   bool
	}
	for _, part := range parts {
		finer = append(finer, split(part, func(node *readyNode) label {
			value, set := node.Labels[key]
			return label{value, set}
		})...)
	}
	return finer
}

// split keeps the order of the Nodes.
func split[K comparable](nodes []*readyNode, keyOf func(*readyNode) K) (parts [][]*readyNode) {
	index := map[K]int{}
	for _, node := range nodes {
		key := keyOf(node)
		at, known := index[key]
		if !known {
			at, index[key], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[at] = append(parts[at], node)
	}
	return parts
}

// splittingKeys returns the labels in which Nodes differ. Those with few values come first, since they cost few pools,
// unless a single Node has them.
func splittingKeys(nodes []*readyNode) []string {
	values, holders := map[string]sets.Set[string]{}, map[string]int{}
	for _, node := range nodes {
		for key, value := range node.Labels {
			if holders[key]++; values[key] == nil {
				values[key] = sets.New[string]()
			}
			values[key].Insert(value)
		}
	}
	maps.DeleteFunc(values, func(key string, distinct sets.Set[string]) bool {
		alike, names := len(distinct) == 1 && holders[key] == len(nodes), len(distinct) == len(nodes)
		return alike || names && len(nodes) > maxNamedNodes || len(distinct) > v1alpha1.MaxNodePools
	})
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(rarityOf(a), rarityOf(b)), cmp.Compare(min(holders[b], 2), min(holders[a], 2)),
			cmp.Compare(len(values[a]), len(values[b])), cmp.Compare(holders[b], holders[a]), cmp.Compare(a, b))
	})
	return keys[:min(len(keys), maxSplittingKeys)]
}

// rarityOf orders labels by how seldom Pods select them. Node Feature Discovery sets its own by the hundred.
func rarityOf(key string) int {
	switch {
	case key == corev1.LabelOSStable, key == corev1.LabelArchStable, key == corev1.LabelTopologyZone:
		return 0
	case strings.HasPrefix(key, "feature.node.kubernetes.io/"):
		return 2
	default:
		return 1
	}
}

// sharedLabels returns as many as fit of the labels that all the Nodes have, and the other keys that any has.
// It leaves out those that are stated already.
func sharedLabels(nodes []*readyNode, stated map[string]string, bytes int) (shared map[string]string, unknown []string) {
	keys := sets.New[string]()
	for _, node := range nodes {
		for key := range node.Labels {
			if _, known := stated[key]; !known {
				keys.Insert(key)
			}
		}
	}
	shared = map[string]string{}
	for _, key := range slices.SortedFunc(maps.Keys(keys), func(a, b string) int {
		return cmp.Or(cmp.Compare(rarityOf(a), rarityOf(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	}) {
		value := nodes[0].Labels[key]
		differs := slices.ContainsFunc(nodes, func(node *readyNode) bool {
			own, set := node.Labels[key]
			return !set || own != value
		})
		if size := len(key) + len(value); differs || size > bytes {
			unknown = append(unknown, key)
		} else {
			shared[key], bytes = value, bytes-size
		}
	}
	if len(unknown) > maxUnknownLabels {
		unknown = []string{v1alpha1.AnyLabel}
	}
	return shared, unknown
}

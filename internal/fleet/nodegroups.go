package fleet

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// maxNodeGroups bounds `status.nodes`.
const maxNodeGroups = 32

// nodeRoom is what one Node has left.
type nodeRoom struct {
	available corev1.ResourceList
	// shares holds each resource as a fraction of all that the member has left of it,
	// which makes one of a few GPUs matter more than one of many cores.
	shares []float64
}

// nodeSet is a group in the making, with the best way to cut it in two.
type nodeSet struct {
	pool  int
	nodes []nodeRoom
	// Cutting before nodes[cut] would show gain more room. It is 0 if the Nodes are all alike.
	cut  int
	gain float64
}

// groupNodes describes the room on each pool's Nodes, in at most limit groups for them all. A group states the least
// that any of its Nodes has, so room is never overstated. Starting from one group for each pool, it keeps making the
// cut that uncovers the most hidden room. The result is exact if there are no more than limit kinds of Node.
func groupNodes(limit int, pools ...[]corev1.ResourceList) [][]v1alpha1.NodeGroup {
	var sets []nodeSet
	nodes := withShares(slices.Concat(pools...))
	for pool, rooms := range pools {
		if len(rooms) > 0 {
			sets, nodes = append(sets, newNodeSet(pool, nodes[:len(rooms)])), nodes[len(rooms):]
		}
	}
	for len(sets) > 0 && len(sets) < limit {
		best := 0
		for i, set := range sets {
			if set.gain > sets[best].gain {
				best = i
			}
		}
		set := sets[best]
		if set.gain == 0 {
			break
		}
		sets = slices.Replace(sets, best, best+1, newNodeSet(set.pool, set.nodes[set.cut:]), newNodeSet(set.pool, set.nodes[:set.cut]))
	}
	groups := make([][]v1alpha1.NodeGroup, len(pools))
	for _, set := range sets {
		groups[set.pool] = append(groups[set.pool], v1alpha1.NodeGroup{Count: int32(len(set.nodes)), Available: set.least()})
	}
	return groups
}

func withShares(rooms []corev1.ResourceList) []nodeRoom {
	total := corev1.ResourceList{}
	for _, room := range rooms {
		add(total, room)
	}
	names := slices.Sorted(maps.Keys(total))
	nodes := make([]nodeRoom, len(rooms))
	for i, room := range rooms {
		nodes[i] = nodeRoom{available: room, shares: make([]float64, len(names))}
		for j, name := range names {
			part, whole := room[name], total[name]
			nodes[i].shares[j] = part.AsApproximateFloat64() / whole.AsApproximateFloat64()
		}
	}
	return nodes
}

func newNodeSet(pool int, nodes []nodeRoom) nodeSet {
	set := nodeSet{pool: pool, nodes: nodes}
	for resource := range nodes[0].shares {
		sorted := slices.SortedFunc(slices.Values(nodes), func(a, b nodeRoom) int {
			return cmp.Compare(a.shares[resource], b.shares[resource])
		})
		for cut, node := range sorted {
			gain := float64(len(sorted)-cut) * (node.shares[resource] - sorted[0].shares[resource])
			if gain > set.gain {
				set = nodeSet{pool, sorted, cut, gain}
			}
		}
	}
	return set
}

func (s nodeSet) least() corev1.ResourceList {
	least := s.nodes[0].available.DeepCopy()
	for _, node := range s.nodes[1:] {
		for name, sofar := range least {
			if quantity := node.available[name]; quantity.Cmp(sofar) < 0 {
				least[name] = quantity
			}
		}
	}
	// A resource that is used up and one that is absent must read alike, whichever Node came first.
	group := noResources()
	add(group, least)
	return group
}

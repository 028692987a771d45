package capacity

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"
	"sort"
)

// fitSeveral is Fit for a replica of several Pods. It finds the most replicas whose Pods it can pack on the Nodes at once.
// What is decided stays, whatever its size has become, since an object that no longer fits whole would be withdrawn whole.
func (r *Report) fitSeveral(size *Size, own Usage, reserved iter.Seq[pods]) int64 {
	most := int64(Unlimited)
	for _, part := range size.parts {
		most = min(most, r.reachOf(part.pod).alone/part.count)
	}
	if most == 0 || len(size.parts) == 0 {
		return max(most, own.Decided)
	}
	left := packing(r.groups)
	for _, other := range r.hardestFirst(slices.Collect(reserved)) {
		left, _ = r.pack(left, other.pod, float64(other.count), r.choiceOf(other.where).possible)
	}
	parts := r.hardestFirst(slices.Clone(size.parts))
	fit := int64(sort.Search(int(most), func(fewer int) bool {
		trial := left
		for _, part := range parts {
			var packed bool
			if trial, packed = r.pack(trial, part.pod, float64(fewer+1)*float64(part.count), r.choiceOf(part.where).sure); !packed {
				return true
			}
		}
		return false
	}))
	if size.Equal(own.Size) {
		fit += own.Reported()
	}
	return min(max(fit, own.Decided), Unlimited)
}

// hardestFirst sorts Pods by how few pools can take them, and then by how few of them fit.
func (r *Report) hardestFirst(all []pods) []pods {
	slices.SortFunc(all, func(a, b pods) int {
		x, y := r.reachOf(a.pod), r.reachOf(b.pod)
		return cmp.Or(cmp.Compare(bits.OnesCount64(uint64(x.sure)), bits.OnesCount64(uint64(y.sure))), cmp.Compare(x.slots, y.slots), cmp.Compare(a.key.id, b.key.id))
	})
	return all
}

// packing is the room that is left on the Nodes. It is never changed.
type packing []nodeGroup

// pack puts each Pod on the first Node that has room, and reports whether all found one.
func (r *Report) pack(before packing, p *pod, count float64, among poolSet) (after packing, packed bool) {
	after = make(packing, 0, len(before)+2)
	for _, group := range before {
		each := 0.0
		if count > 0 && among.has(group.pool) {
			each = p.needs.within(group.free)
		}
		if p.apart.OnePerNode != "" && !r.pools[group.pool].uncounted {
			each = min(each, 1)
		}
		// The group falls into Nodes that are filled, one that takes the rest, and those that get none.
		for each >= 1 && count > 0 && group.count > 0 {
			each = min(each, count)
			nodes := min(group.count, math.Floor(count/each))
			after = append(after, nodeGroup{group.pool, nodes, slices.Clone(group.free).plus(-each, p.needs)})
			group.count, count = group.count-nodes, count-nodes*each
		}
		if group.count > 0 {
			after = append(after, group)
		}
	}
	return after, count == 0
}

package scheduler

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
)

// A divided StatefulSet numbers its Pods from another ordinal on each member. An ordinal names a Pod and its
// volumes, so a member keeps its block for good, also while it has no share and after it has left the fleet.

// smallestBlock is how far apart the members' first ordinals are, unless there are more replicas than that.
const smallestBlock = 1000

// ordinalOffsets says how far each member's first ordinal is from the source's.
type ordinalOffsets map[string]int32

// earlierOffsets returns the blocks that are given out, or nil for a kind without ordinals.
func earlierOffsets(cy *cycle) ordinalOffsets {
	if !cy.source.Type.HasOrdinals() {
		return nil
	}
	offsets, was := ordinalOffsets{}, cy.previous
	if !was.exists() || was.draft {
		return offsets
	}
	for _, state := range was.Status.Clusters {
		if state.Revision != "" {
			offsets[state.Name] = 0
		}
	}
	start := cy.source.Type.FirstOrdinal(cy.source.Object)
	maps.Copy(offsets, was.Spec.OrdinalOffsets)
	for _, share := range was.Spec.Clusters {
		if _, recorded := was.Spec.OrdinalOffsets[share.Name]; !recorded || was.isByHand() {
			offsets[share.Name] = *cmp.Or(share.FirstOrdinal, &start) - start
		}
	}
	return offsets
}

// limitToBlocks keeps a member from growing into the ordinals of the next.
func limitToBlocks(cy *cycle, want *intent, pool *pool) {
	offsets := earlierOffsets(cy)
	if len(offsets) < 2 || !want.divided() || want.whole {
		return
	}
	starts := slices.Compact(slices.Sorted(maps.Values(offsets)))
	for _, c := range pool.open() {
		offset, has := offsets[c.Name]
		if at, _ := slices.BinarySearch(starts, offset); has && at+1 < len(starts) {
			c.limitTo(max(c.had, int64(starts[at+1])-int64(offset)))
		}
	}
}

// assignOrdinals gives some members' shares their first ordinals, and returns the blocks to remember.
func assignOrdinals(cy *cycle, want *intent, takers []*candidate) ordinalOffsets {
	offsets := earlierOffsets(cy)
	if offsets == nil {
		return nil
	}
	// What is adopted may have Pods and volumes under the ordinals that it has now.
	adopts := len(offsets) == 0 && want.spec.OnConflict == v1alpha1.ConflictAdopt
	divided := want.divided() && !want.whole
	start, next, block := cy.source.Type.FirstOrdinal(cy.source.Object), offsets.end(takers), blockFor(want.total)
	for _, c := range takers {
		if own := cy.source.Type.FirstOrdinal(c.copy.Object); own != start { // an override has given it a block
			next = max(next, int64(own)-int64(start)+max(c.n, c.had, 1))
		}
	}
	for _, c := range slices.SortedFunc(slices.Values(takers), func(a, b *candidate) int { return a.index - b.index }) {
		if _, has := offsets[c.Name]; !has && divided && !adopts {
			next = (next + block - 1) / block * block
			offsets[c.Name], next = clampOrdinal(next), next+block
		} else if !has {
			offsets[c.Name] = 0
		}
		c.share.FirstOrdinal = nil
		if overridden := cy.source.Type.FirstOrdinal(c.copy.Object) != start; offsets[c.Name] != 0 && !overridden {
			c.share.FirstOrdinal = new(clampOrdinal(int64(start) + int64(offsets[c.Name])))
		}
	}
	if !divided && (!cy.previous.exists() || cy.previous.draft || cy.previous.Spec.OrdinalOffsets == nil) && !offsets.differ() {
		return nil
	}
	return offsets
}

// end returns the offset from which no member has an ordinal.
func (offsets ordinalOffsets) end(takers []*candidate) (end int64) {
	for _, offset := range offsets {
		end = max(end, int64(offset)+1)
	}
	for _, c := range takers {
		if offset, has := offsets[c.Name]; has {
			end = max(end, int64(offset)+max(c.n, c.had))
		}
	}
	return end
}

func (offsets ordinalOffsets) differ() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(offsets)), func(offset int32) bool { return offset != 0 })
}

func blockFor(replicas int64) int64 {
	block := int64(smallestBlock)
	for block < replicas {
		block *= 10
	}
	return block
}

func clampOrdinal(n int64) int32 { return int32(min(max(n, 0), math.MaxInt32)) }

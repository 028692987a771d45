package scheduler

import (
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/gate"
)

// narrowRanges gives the copies of a source that is an autoscaler the ranges that its target has on their
// members. It reports false if a member had to be held or rejected.
func narrowRanges(ctx context.Context, cy *cycle, want *intent, takers []*candidate, pool *pool, guard *guard) bool {
	target := want.leader
	if target == nil || !cy.scales() {
		return true
	}
	whole, passed := gate.RangeOf(cy.source.Type, cy.source.Object), true
	var narrowed []*candidate
	for _, c := range takers {
		part, narrows, known := rangeOn(target, c, whole)
		if !known {
			pool.fail(c, because(v1alpha1.StageDivide, "follow", describe(target.target)+" has no share of the range there"))
			passed = false
		} else if narrows {
			narrowed = append(narrowed, c)
		}
		c.share.MinReplicas, c.share.MaxReplicas = &part.Min, &part.Max
	}
	if !passed {
		return false
	}
	if !target.handWritten && slices.ContainsFunc(target.shares, hasReplicas) {
		withholdHeadroom(target, takers, pool, int64(whole.Max))
	}
	least, most := cy.source.Type.ScaleRangePaths()
	for _, c := range narrowed {
		passed = guard.amend(ctx, want, c, setCount(least, *c.share.MinReplicas), setCount(most, *c.share.MaxReplicas)) && passed
	}
	return passed
}

func rangeOn(target *leader, c *candidate, whole gate.Range) (part gate.Range, narrowed, known bool) {
	share := target.shares.On(c.Name)
	if share != nil && (share.MaxReplicas != nil || target.handWritten) {
		if part, narrowed, known = whole.On(*share); known {
			return part, narrowed, true
		}
	}
	if c.previous == nil || c.previous.MinReplicas == nil || c.previous.MaxReplicas == nil {
		return part, false, false
	}
	// The target is scaled to 0, which suspends it.
	part = gate.Range{Min: *c.previous.MinReplicas, Max: *c.previous.MaxReplicas}
	return part, part != whole || share != nil && share.Replicas != nil, true
}

// withholdHeadroom keeps the fleet within its maximum while some member can run more than its share,
// because its autoscaler is held or its replicas have yet to move. The others get that much less
// headroom, but never less than they run or start with, so that a move can finish.
func withholdHeadroom(target *leader, takers []*candidate, pool *pool, budget int64) {
	taken := map[string]int32{}
	for name, running := range target.overrun {
		if c := pool.named(name); c != nil && c.Ready { // a silent member's replicas are being replaced
			taken[name] = running
		}
	}
	for _, c := range pool.held {
		taken[c.Name] = max(taken[c.Name], ptr.Deref(c.previous.MaxReplicas, 0))
	}
	for _, c := range takers {
		taken[c.Name] = max(taken[c.Name]-*c.share.MaxReplicas, 0)
	}
	for _, n := range taken {
		budget -= int64(n)
	}
	parts := subdivide(takers, budget, func(c *candidate) (least, most int64) {
		needed := target.overrun[c.Name]
		if share := target.shares.On(c.Name); needed == 0 && share != nil && share.Replicas != nil {
			needed = *share.Replicas
		}
		return int64(min(max(needed, *c.share.MinReplicas, 1), *c.share.MaxReplicas)), int64(*c.share.MaxReplicas)
	})
	for i, c := range takers {
		*c.share.MaxReplicas = int32(parts[i].N)
	}
}

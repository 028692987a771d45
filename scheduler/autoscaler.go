package scheduler

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// A workload with an autoscaler differs in four places. Its total is the autoscaler's maximum (findAutoscaler), its
// shares are ranges (assignRanges), and unused headroom moves between them (moveHeadroom). The autoscaler follows
// it, and gets those ranges (narrowRanges).

// autoscaler is what scales a source.
type autoscaler struct {
	v1alpha1.Autoscaler
	key policies.Key
}

// findAutoscaler returns nil if nothing scales a source that has so many replicas.
func findAutoscaler(ctx context.Context, cy *cycle, g *gate.Gate, replicas int64) (found *autoscaler) {
	if !cy.hasCount() || cy.source.Type.RunsToEnd() {
		return nil
	}
	for _, o := range g.Autoscalers(ctx) {
		if replicas == 0 && !o.Source.Type.ScalesFromZero() {
			continue
		}
		if err := g.Heeds(ctx, o.Key); err != nil {
			cy.warnf("%s %s is left out: %v", o.Key.Kind, o.Key.Name, err)
		} else if found != nil {
			cy.warnf("is scaled by both %s and %s; the range of the first is used", found.Name, o.Key.Name)
		} else {
			whole := gate.RangeOf(o.Source.Type, o.Source.Object)
			found = &autoscaler{v1alpha1.Autoscaler{Name: o.Key.Name, MinReplicas: whole.Min, MaxReplicas: whole.Max}, o.Key}
		}
	}
	return found
}

// hasRangeOf is also true if both are nil.
func (a *autoscaler) hasRangeOf(other *v1alpha1.Autoscaler) bool {
	if a == nil || other == nil {
		return a == nil && other == nil
	}
	return a.MinReplicas == other.MinReplicas && a.MaxReplicas == other.MaxReplicas
}

// assignRanges derives each member's minimum and first count from its share of the maximum. A full copy has the whole range.
func assignRanges(cy *cycle, want *intent, takers, held []*candidate) {
	a := want.autoscaler
	if !want.divided() {
		for _, c := range takers {
			c.share.MinReplicas, c.share.MaxReplicas = &a.MinReplicas, &a.MaxReplicas
		}
		return
	}
	least, start := int64(a.MinReplicas), int64(*cmp.Or(want.resized, &cy.replicas))
	for _, c := range held {
		least -= int64(ptr.Deref(c.share.MinReplicas, 0))
		start -= int64(ptr.Deref(c.share.Replicas, 0))
	}
	// An autoscaler's minimum cannot be 0, unless the fleet allows that and the hub's has it.
	floor := int64(min(a.MinReplicas, 1))
	for i, part := range subdivide(takers, least, func(c *candidate) (least, most int64) { return min(max(c.wantedMin, floor), c.n), c.n }) {
		takers[i].share.MinReplicas, takers[i].share.MaxReplicas = new(int32(part.N)), new(int32(takers[i].n))
	}
	for i, part := range subdivide(takers, start, func(c *candidate) (least, most int64) { return max(int64(*c.share.MinReplicas), 1), c.n }) {
		takers[i].share.Replicas = new(int32(part.N))
	}
}

// moveHeadroom narrows the bounds so that unused headroom goes to the members that are at their
// maximum. It takes two decisions, so that the fleet's maximum holds at every moment: the first
// reclaims it from the others, and the second, once that is delivered, gives it to these.
func moveHeadroom(cy *cycle, want *intent, pool *pool) (reclaimed int32) {
	if want.autoscaler == nil || !want.divided() || want.whole {
		return 0
	}
	list, was := pool.open(), cy.previous
	for _, c := range list {
		if c.wantedMin = c.min; want.rebalances() && c.max > 0 && want.spec.Tier == "" && !want.packs() && int64(len(list)) <= want.total {
			c.min = max(c.min, 1) // a member that returns is then at its maximum, and draws headroom
		}
	}
	if want.afresh || cy.settled || !was.exists() || !want.autoscaler.hasRangeOf(was.Spec.Autoscaler) {
		return 0
	}
	holders := those(list, func(c *candidate) bool { return c.incumbent && c.eligibility < failed })
	if len(holders)+len(pool.held) != len(was.Spec.Clusters) {
		return 0 // replicas are moving anyway
	}
	states := was.copyStates()
	running := func(c *candidate) int64 {
		if state := states[c.Name]; state != nil && state.Replicas != nil {
			return int64(*state.Replicas)
		}
		return -1
	}
	hungry := func(c *candidate) bool {
		return c.incumbent && running(c) >= c.had && c.had < c.max && ceilingOn(was.Spec.Ceilings, c) == nil && !blockageOn(cy, want, c, states).exists
	}
	anyHungry := slices.ContainsFunc(holders, hungry)

	switch earlier := was.Spec.Autoscaler.Reclaimed; {
	case earlier > 0 && (!rangesDelivered(cy, want) || slices.ContainsFunc(holders, func(c *candidate) bool { return running(c) > c.had })):
		return earlier
	case earlier > 0 && anyHungry:
		takers := those(list, hungry)
		for i, part := range subdivide(takers, int64(earlier), func(c *candidate) (least, most int64) { return 0, c.max - c.had }) {
			takers[i].had += part.N
		}
	case earlier == 0 && anyHungry && rangesDelivered(cy, want):
		return reclaim(holders, running)
	}
	return 0
}

// reclaim takes half of what is unused, so that no member is left at its own maximum.
func reclaim(holders []*candidate, running func(*candidate) int64) (reclaimed int32) {
	for _, c := range holders {
		if unused := c.had - max(running(c), c.min, 1); running(c) >= 0 && c.Ready && unused >= 2 {
			c.had -= unused / 2
			reclaimed += int32(unused / 2)
		}
	}
	return reclaimed
}

// rangesDelivered reports whether every member's autoscaler has the range of the previous decision.
func rangesDelivered(cy *cycle, want *intent) bool {
	e := cy.placementOf(want.autoscaler.key)
	return e != nil && e.Delivered && slices.EqualFunc(e.Shares, cy.previous.Spec.Clusters, func(a, b v1alpha1.ClusterShare) bool {
		return a.Name == b.Name && a.MaxReplicas != nil && ptr.Equal(a.MaxReplicas, b.MaxReplicas)
	})
}

// warnOfFullRanges is for an autoscaler whose maximum is rarely meant for each member.
func warnOfFullRanges(cy *cycle, want *intent, shares []v1alpha1.ClusterShare) {
	if want.autoscaler != nil && want.selected.Preference == nil && len(shares) > 1 && shares[0].Replicas == nil {
		cy.warnf("may scale to %d on each of %d clusters; a ReplicaSchedulingPreference makes that the maximum of the fleet",
			want.autoscaler.MaxReplicas, len(shares))
	}
}

package scheduler

import (
	"cmp"
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/gate"
)

// findAutoscaler makes the maximum of the source's autoscaler the total to divide.
func (d *decider) findAutoscaler(ctx context.Context) {
	idle := d.total == 0
	for _, o := range d.gate.Autoscalers(ctx) {
		key, object, t := o.Key, o.Source.Object, o.Source.Type
		if idle && !t.ScalesFromZero() {
			continue
		}
		if err := d.gate.Heeds(ctx, key); err != nil {
			d.warnf("%s %s is left out: %v", key.Kind, key.Name, err)
			continue
		}
		if d.autoscaler != nil {
			d.warnf("is scaled by both %s and %s; the range of the first is used", d.autoscaler.Name, key.Name)
			continue
		}
		whole := gate.RangeOf(t, object)
		d.scaledBy = key
		d.autoscaler = &v1alpha1.Autoscaler{Name: key.Name, MinReplicas: whole.Min, MaxReplicas: whole.Max}
		d.total = int64(d.autoscaler.MaxReplicas)
	}
}

func sameRange(a, b *v1alpha1.Autoscaler) bool {
	return a == b || a != nil && b != nil && a.MinReplicas == b.MinReplicas && a.MaxReplicas == b.MaxReplicas
}

// assignRanges derives each member's minimum and first count from its share of the maximum.
func (d *decider) assignRanges(takers []*candidate) {
	least, start := int64(d.autoscaler.MinReplicas), int64(*cmp.Or(d.resized, &d.replicas))
	for _, c := range d.held {
		least -= int64(*cmp.Or(c.share.MinReplicas, new(int32)))
		start -= int64(*cmp.Or(c.share.Replicas, new(int32)))
	}
	// An autoscaler's minimum cannot be 0, unless the fleet allows that and the hub's has it.
	floor := int64(min(d.autoscaler.MinReplicas, 1))
	for i, part := range subdivide(takers, least, func(c *candidate) (from, to int64) { return min(max(c.wantedMin, floor), c.n), c.n }) {
		takers[i].share.MinReplicas, takers[i].share.MaxReplicas = new(int32(part.n)), new(int32(takers[i].n))
	}
	for i, part := range subdivide(takers, start, func(c *candidate) (from, to int64) { return max(int64(*c.share.MinReplicas), 1), c.n }) {
		takers[i].share.Replicas = new(int32(part.n))
	}
}

// moveHeadroom narrows the bounds so that unused headroom goes to the members that are at their
// maximum. It takes two decisions, so that the fleet's maximum holds at every moment: the first
// lowers the others' maximums, and the second, once those are delivered, raises these.
func (d *decider) moveHeadroom() {
	if d.autoscaler == nil || d.preference == nil || d.indivisible {
		return
	}
	list := d.stillOpen()
	for _, c := range list {
		if c.wantedMin = c.min; d.rebalances() && c.max > 0 && d.policy().Tier == "" && !d.packs() && int64(len(list)) <= d.total {
			c.min = max(c.min, 1) // a member that returns is then at its maximum, and draws headroom
		}
	}
	if d.afresh || d.settled || d.previous == nil || !sameRange(d.previous.Spec.Autoscaler, d.autoscaler) {
		return
	}
	states := d.copyStates()
	running := func(c *candidate) int64 {
		if state := states[c.name]; state != nil && state.Replicas != nil {
			return int64(*state.Replicas)
		}
		return -1
	}
	holders := those(list, func(c *candidate) bool { return c.incumbent && c.standing < lapsed })
	if len(holders)+len(d.held) != len(d.previous.Spec.Clusters) {
		return // replicas are moving anyway
	}
	hungry := func(c *candidate) bool { return running(c) >= c.had && c.had < c.max }
	anyHungry := slices.ContainsFunc(holders, hungry)

	switch reclaimed := d.previous.Spec.Autoscaler.Reclaimed; {
	case reclaimed > 0 && (!d.rangesDelivered() || slices.ContainsFunc(holders, func(c *candidate) bool { return running(c) > c.had })):
		d.autoscaler.Reclaimed = reclaimed
	case reclaimed > 0 && anyHungry:
		favour(list, hungry, int64(reclaimed))
	case reclaimed == 0 && anyHungry && d.rangesDelivered():
		for _, c := range holders {
			// Half of what is unused, so that a donor is not left at its own maximum.
			if unused := c.had - max(running(c), c.min, 1); running(c) >= 0 && c.ready && unused >= 2 {
				c.had -= unused / 2
				d.autoscaler.Reclaimed += int32(unused / 2)
			}
		}
	}
}

// favour gives the favoured members as much of an amount as they have room for.
func favour(list []*candidate, favoured func(*candidate) bool, amount int64) {
	takers := those(list, func(c *candidate) bool { return c.incumbent && favoured(c) })
	parts := subdivide(takers, amount, func(c *candidate) (from, to int64) { return 0, c.max - c.had })
	for i, c := range takers {
		c.had += parts[i].n
	}
}

// rangesDelivered reports whether every member's autoscaler has the range of the previous decision.
func (d *decider) rangesDelivered() bool {
	e := d.placementOf(d.scaledBy)
	return e != nil && e.delivered && slices.EqualFunc(e.shares, d.previous.Spec.Clusters, func(a, b v1alpha1.ClusterShare) bool {
		return a.Name == b.Name && a.MaxReplicas != nil && b.MaxReplicas != nil && *a.MaxReplicas == *b.MaxReplicas
	})
}

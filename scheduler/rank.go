package scheduler

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// lastResort is the tier of the members that keep only what no other can take.
const lastResort = math.MaxInt64

// rank is a candidate's place in step 4, most significant first.
type rank struct {
	tier      int64
	sticks    bool // it has the object, and the decision does not start afresh
	neighbour bool
	score     float64
	lot       uint64

	homeTier int64 // what the policy gives it, whatever its standing
}

func outranks(a, b *candidate) bool {
	switch {
	case a.tier != b.tier:
		return a.tier < b.tier
	case a.sticks != b.sticks:
		return a.sticks
	case a.isShunned() != b.isShunned():
		return b.isShunned()
	case a.neighbour != b.neighbour:
		return a.neighbour
	case a.score != b.score:
		return a.score > b.score
	default:
		return a.lot < b.lot
	}
}

// isShunned leaves out a member that has the object, since PreferNoSchedule moves nothing.
func (c *candidate) isShunned() bool { return c.avoided && !c.incumbent }

// ranked yields candidates best first, and sorts only as many as are asked for.
func (d *decider) ranked(list []*candidate) iter.Seq[*candidate] {
	return func(yield func(*candidate) bool) {
		if len(list) > 1 {
			d.completeRanks()
		}
		for q := newQueue(slices.Clone(list), outranks); !q.empty(); {
			if !yield(q.pop()) {
				return
			}
		}
	}
}

// best returns the first n candidates in rank order.
func (d *decider) best(list []*candidate, n int) []*candidate {
	var top []*candidate
	for c := range d.ranked(list) {
		if len(top) >= n {
			break
		}
		top = append(top, c)
	}
	return top
}

// completeRanks finds the neighbours and draws the lots. That is put off until an order is needed, which a plain weighted
// division never asks for.
func (d *decider) completeRanks() {
	if d.orderMatters {
		return
	}
	d.orderMatters = true
	var seed uint64
	if d.rule != nil {
		namespace := d.Key.Namespace
		if d.Key.IsNamespace() {
			namespace = d.Key.Name // to draw the lots that its contents do
		}
		seed = hashOf(namespace, d.rule.Name)
	}
	for i := range d.candidates {
		if c := &d.candidates[i]; d.indivisible && d.tiesAlike {
			c.lot = c.tie // as the divided workloads beside it draw theirs
		} else {
			c.lot = pairHash(seed, c.hash)
		}
	}
	for name := range d.Ledger.neighboursOf(d.recorded, d.neighbourhood()) {
		if c := d.named(name); c != nil {
			c.neighbour = true
		}
	}
}

// measureRanks evaluates tier and score.
func (d *decider) measureRanks(ctx context.Context) error {
	if d.retained {
		d.rankRetained()
	}
	if d.rule == nil || d.rule.Tier == nil && d.rule.Score == nil && !d.hasCopies && !d.Trace {
		return nil // all are equal so far
	}
	d.tiered = d.rule.Tier != nil
	tier, score := d.integer(ctx, d.rule.Tier), d.number(ctx, d.rule.Score)
	for _, c := range d.held {
		var err error
		if c.tier, err = tier.at(c); err != nil {
			c.tier = lastResort
		}
	}
	for _, c := range d.stillOpen() {
		c.measured = true
		// Starting afresh must not cut short the toleration of a member that is not ready.
		c.sticks = c.incumbent && (!d.afresh || !c.ready)

		var err error
		if d.rule.Tier != nil {
			c.tier, err = tier.at(c)
		}
		if d.rule.Score != nil && err == nil {
			c.score, err = score.at(c)
		}
		if err != nil {
			if err := d.expressionFailed(c, v1alpha1.StageRank, d.rule.Name, err); err != nil {
				return err
			}
			c.tier = lastResort
		}
		if c.homeTier = c.tier; c.standing >= lapsed {
			c.tier, d.tiered = lastResort, true
		}
	}
	if d.rule.Tier != nil && d.rule.Tier.Reads().Any(engine.ReadsAvailable) && !d.afresh {
		d.putIncumbentsFirst()
	}
	return nil
}

// putIncumbentsFirst stops a tier that tests free capacity from moving a copy away, which
// would free the capacity and so bring it back.
func (d *decider) putIncumbentsFirst() {
	list := d.stillOpen()
	first := int64(lastResort)
	for _, c := range list {
		first = min(first, c.tier)
	}
	stays := func(c *candidate) bool { return c.incumbent && c.standing < lapsed }
	if first == math.MinInt64 || !slices.ContainsFunc(list, func(c *candidate) bool { return stays(c) && c.tier > first }) {
		return
	}
	for _, c := range those(list, stays) {
		c.tier = first - 1
	}
}

// tiersOf returns the distinct tiers of some candidates, lowest first.
func (d *decider) tiersOf(lists ...[]*candidate) []int64 {
	if !d.tiered {
		return []int64{0}
	}
	var tiers []int64
	for _, list := range lists {
		for _, c := range list {
			if at, found := slices.BinarySearch(tiers, c.tier); !found {
				tiers = slices.Insert(tiers, at, c.tier)
			}
		}
	}
	return tiers
}

// inTiers returns the candidates of the tiers from first to last.
func (d *decider) inTiers(list []*candidate, first, last int64) []*candidate {
	if !d.tiered {
		return list
	}
	return those(list, func(c *candidate) bool { return first <= c.tier && c.tier <= last })
}

// those returns the candidates for which keep is true. The result may be list itself.
func those(list []*candidate, keep func(*candidate) bool) []*candidate {
	for i, c := range list {
		if !keep(c) {
			kept := append(make([]*candidate, 0, 128), list[:i]...)
			for _, c := range list[i+1:] {
				if keep(c) {
					kept = append(kept, c)
				}
			}
			return slices.Clone(kept) // so that kept can be on the stack
		}
	}
	return list
}

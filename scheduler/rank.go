package scheduler

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/scheduler/internal/heap"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// lastResort is the tier of the members that keep only what no other can take.
const lastResort = math.MaxInt64

// position is a candidate's place in the ranking, most significant first.
type position struct {
	tier      int64
	sticks    bool // it has the object, and the decision does not start afresh
	neighbour bool
	score     float64
	lot       uint64

	homeTier int64 // what the policy gives it, whatever its eligibility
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

// ranking orders the candidates.
type ranking struct {
	cy       *cycle
	want     *intent
	pool     *pool
	tiered   bool // not all candidates are in tier 0
	complete bool // see breakTies
}

// rank evaluates tier and score.
func rank(ctx context.Context, cy *cycle, want *intent, pool *pool, guard *guard) (*ranking, error) {
	r, rule := &ranking{cy: cy, want: want, pool: pool}, want.rule
	if want.retained {
		for _, c := range pool.open() {
			c.sticks = true
			r.demoteFailed(c)
		}
	}
	if rule == nil || rule.Tier == nil && rule.Score == nil && !cy.previous.hasCopies && !cy.Trace {
		return r, nil // all are equal so far
	}
	r.tiered = rule.Tier != nil
	tier, score := numbers(ctx, cy, rule.Tier, rule.Tier.Int), numbers(ctx, cy, rule.Score, rule.Score.Number)
	for _, c := range pool.held {
		var err error
		if c.tier, err = tier.at(c); err != nil {
			c.tier = lastResort
		}
	}
	for _, c := range pool.open() {
		// Starting afresh must not cut short the toleration of a member that is not ready.
		c.ranked, c.sticks = true, c.incumbent && (!want.afresh || !c.Ready)
		var err error
		if c.tier, err = tier.at(c); err == nil {
			c.score, err = score.at(c)
		}
		if err != nil {
			if err := expressionFailed(ctx, guard, c, v1alpha1.StageRank, rule.Name, err); err != nil {
				return nil, err
			}
			c.tier = lastResort
		}
		c.homeTier = c.tier
		r.demoteFailed(c)
	}
	if rule.Tier.Reads().Any(engine.ReadsAvailable) && !want.afresh {
		putIncumbentsFirst(pool.open())
	}
	return r, nil
}

func (r *ranking) demoteFailed(c *candidate) {
	if c.eligibility >= failed {
		c.tier, r.tiered = lastResort, true
	}
}

// putIncumbentsFirst stops a tier that tests free capacity from moving a copy away, which
// would free the capacity and so bring it back.
func putIncumbentsFirst(list []*candidate) {
	first := int64(lastResort)
	for _, c := range list {
		first = min(first, c.tier)
	}
	stays := func(c *candidate) bool { return c.incumbent && c.eligibility < failed }
	if first == math.MinInt64 || !slices.ContainsFunc(list, func(c *candidate) bool { return stays(c) && c.tier > first }) {
		return
	}
	for _, c := range those(list, stays) {
		c.tier = first - 1
	}
}

// inOrder yields candidates best first, and sorts only as many as are asked for.
func (r *ranking) inOrder(list []*candidate) iter.Seq[*candidate] {
	if len(list) > 1 {
		r.breakTies()
	}
	return heap.InOrder(slices.Clone(list), outranks)
}

// best returns the first n candidates.
func (r *ranking) best(list []*candidate, n int) (top []*candidate) {
	for c := range r.inOrder(list) {
		if len(top) >= n {
			break
		}
		top = append(top, c)
	}
	return top
}

// breakTies is put off until an order is needed, which a plain weighted division never asks for.
func (r *ranking) breakTies() {
	if r.complete {
		return
	}
	r.complete, r.cy.readOrder = true, true
	r.drawLots()
	for name := range r.cy.ledger.NeighboursOf(r.cy.Key, r.want.neighbourhood(r.cy.Key)) {
		if c := r.pool.named(name); c != nil {
			c.neighbour = true
		}
	}
}

func (r *ranking) drawLots() {
	key, want := r.cy.Key, r.want
	var seed uint64
	if want.rule != nil {
		namespace := key.Namespace
		if key.IsNamespace() {
			namespace = key.Name // to draw the lots that its contents do
		}
		seed = snapshot.Hash(namespace, want.rule.Name)
	}
	for c := range r.pool.each {
		if want.whole && want.tiesAlike {
			c.lot = c.tie // as the divided workloads beside it draw theirs
		} else {
			c.lot = c.Draw(seed)
		}
	}
}

// tiersOf returns the distinct tiers of some candidates, lowest first.
func (r *ranking) tiersOf(lists ...[]*candidate) []int64 {
	if !r.tiered {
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
func (r *ranking) inTiers(list []*candidate, first, last int64) []*candidate {
	if !r.tiered {
		return list
	}
	return those(list, func(c *candidate) bool { return first <= c.tier && c.tier <= last })
}

package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
)

// maxSpreadAttempts bounds the search for a choice that meets several spreads at once.
const maxSpreadAttempts = 16

// balance counts the chosen members of each group, for one entry of `spread`.
type balance struct {
	maxSkew, minGroups int
	groupOf            []int // by candidate index; -1 outside every group
	counts             []int // by group
	fewest, used       int
}

// newBalance forms the groups of the listed and the held members, and counts the held ones.
func (ch *chooser) newBalance(spread v1alpha1.Spread, list []*candidate) *balance {
	b := &balance{maxSkew: unlimited, groupOf: make([]int, len(ch.pool.all))}
	if spread.MaxSkew != nil {
		b.maxSkew = int(*spread.MaxSkew)
	} else if spread.MinGroups == nil {
		b.maxSkew = 1
	}
	if spread.MinGroups != nil {
		b.minGroups = min(int(*spread.MinGroups), ch.mostClusters())
	}
	groups := map[string]int{}
	for _, c := range slices.Concat(list, ch.pool.held) {
		value, labelled := c.Cluster.Labels()[spread.Label]
		if !labelled {
			b.groupOf[c.index] = -1
			continue
		}
		if _, known := groups[value]; !known {
			groups[value] = len(groups)
			ch.shortlist.add(c) // a group counts only if it has a usable member
		}
		b.groupOf[c.index] = groups[value]
	}
	b.counts = make([]int, len(groups))
	for _, c := range ch.pool.held {
		b.add(c)
	}
	return b
}

func (b *balance) add(c *candidate) {
	group := b.groupOf[c.index]
	if group < 0 {
		return
	}
	if b.counts[group]++; b.counts[group] == 1 {
		b.used++
	}
	b.fewest = slices.Min(b.counts)
}

func (b *balance) lacksGroups() bool { return b.used < min(b.minGroups, len(b.counts)) }

func (b *balance) met() bool {
	return b.used >= b.minGroups && (len(b.counts) == 0 || slices.Max(b.counts)-b.fewest <= b.maxSkew)
}

// balances holds a balance for each entry of `spread`.
type balances []*balance

func (ch *chooser) newBalances(list []*candidate) balances {
	var all balances
	for _, spread := range ch.want.spec.Spread {
		all = append(all, ch.newBalance(spread, list))
	}
	return all
}

func (all balances) add(c *candidate) {
	for _, b := range all {
		b.add(c)
	}
}

func (all balances) met() bool {
	return !slices.ContainsFunc(all, func(b *balance) bool { return !b.met() })
}

// next returns the position in order of the best candidate that breaks no maxSkew, or -1. While
// groups are lacking, it prefers the one that brings the most of them.
func (all balances) next(order []*candidate) int {
	lacking := 0
	for _, b := range all {
		if b.lacksGroups() {
			lacking++
		}
	}
	best, bestBrings := -1, -1
candidates:
	for i, c := range order {
		brings := 0
		for _, b := range all {
			count := b.counts[b.groupOf[c.index]]
			if count+1-b.fewest > b.maxSkew {
				continue candidates
			}
			if count == 0 && b.lacksGroups() {
				brings++
			}
		}
		if brings == lacking {
			return i
		}
		if brings > bestBrings {
			best, bestBrings = i, brings
		}
	}
	return best
}

// spreadOver picks up to slots members. Every prefix of the result keeps each maxSkew, so a division
// may use fewer; the first `required` are needed for minGroups, which met says they reach.
func (ch *chooser) spreadOver(list []*candidate, slots int) (picks []*candidate, required int, met bool) {
	order := ch.order.best(list, len(list))
	incumbents := func(list []*candidate) int { return len(those(list, func(c *candidate) bool { return c.sticks })) }
	// With two spreads a greedy choice can paint itself into a corner, so other beginnings are tried
	// until one meets them all and moves nothing.
	for attempt := range min(max(len(order), 1), maxSpreadAttempts) {
		p, r, m := ch.spreadGreedily(list, slices.Concat(order[attempt:], order[:attempt]), slots)
		if attempt == 0 || m && (!met || incumbents(p) > incumbents(picks)) {
			picks, required, met = p, r, m
		}
		if met && incumbents(picks) == incumbents(list) || len(ch.want.spec.Spread) == 1 {
			break
		}
	}
	return picks, required, met
}

func (ch *chooser) spreadGreedily(list, order []*candidate, slots int) (picks []*candidate, required int, met bool) {
	all := ch.newBalances(list)
	for len(picks) < slots {
		at := all.next(order)
		if at < 0 {
			break
		}
		if slices.ContainsFunc(all, (*balance).lacksGroups) {
			required++
		}
		all.add(order[at])
		picks = append(picks, order[at])
		copy(order[1:], order[:at]) // at is small, so closing the gap from the front is cheap
		order = order[1:]
	}
	met = required <= ch.mostClusters() && !slices.ContainsFunc(all, func(b *balance) bool { return b.used < b.minGroups })
	return picks, required, met
}

// mostClusters is the most members that the object's replicas can be spread over.
func (ch *chooser) mostClusters() int {
	if !ch.want.divided() {
		return cmp.Or(ch.most, unlimited)
	}
	return min(int(ch.want.job.workers(ch.remainder()))+len(ch.pool.held), cmp.Or(ch.most, unlimited))
}

// requireSpreadLabels rejects the members that belong to no group, and returns an error if no
// state of the fleet's members could meet the spread.
func requireSpreadLabels(want *intent, pool *pool) error {
	for i, spread := range want.spec.Spread {
		groups := map[string]bool{}
		unlabelled := byLabels(v1alpha1.StageRank, "spread", "has no label "+spread.Label)
		for c := range pool.each {
			value, labelled := c.Cluster.Labels()[spread.Label]
			if labelled && (c.matched || c.state == held) {
				groups[value] = true
			} else if c.state == open {
				c.passOver(unlabelled)
			}
		}
		wanted := ptr.Deref(spread.MinGroups, 1)
		if limit := want.spec.Limit; limit != nil && wanted > *limit {
			return fmt.Errorf("%s: spec.spread[%d].minGroups: %d groups cannot be had with a limit of %d", want.rule, i, wanted, *limit)
		}
		if int(wanted) > len(groups) {
			return fmt.Errorf("%s: spec.spread[%d]: needs %d or more values of the label %s, but its clusters (%s) have %d",
				want.rule, i, wanted, spread.Label, pool.namesOf(func(c *candidate) bool { return c.matched }), len(groups))
		}
	}
	return nil
}

const tooFewGroups = "too few groups are left for minGroups"

func whyUnspread(want *intent, pool *pool) string {
	left := pool.namesOf(func(c *candidate) bool {
		return c.state != rejected || c.reason != nil && c.reason.message == tooFewGroups
	})
	return fmt.Sprintf("%s: spec.spread: minGroups cannot be met by the clusters that are left (%s)", want.rule, cmp.Or(left, "none"))
}

package scheduler

import (
	"cmp"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/apportion"
)

// chooseAndDivide shares out a total among the best members that have room.
func (ch *chooser) chooseAndDivide(list []*candidate, total int64) choice {
	return ch.byTier(those(list, func(c *candidate) bool { return c.max > 0 }), func(list []*candidate) choice { return ch.pickAndDivide(list, total) })
}

func (ch *chooser) pickAndDivide(list []*candidate, total int64) choice {
	picks, required, met := ch.pick(list)
	picks, floors := ch.withStages(list, picks, total)
	outcome := choice{unspread: !met, full: len(picks) >= ch.slots(), left: ch.divide(picks, total, floors)}
	outcome.takers = those(picks, func(c *candidate) bool { return c.n > 0 })

	all := ch.newBalances(list)
	for _, c := range outcome.takers {
		all.add(c)
	}
	if all.met() {
		return outcome
	}
	// A share of 0 is no copy, so the division has undone the spread. Any prefix of the picks keeps
	// it if each of them gets a replica.
	count := max(len(outcome.takers), required)
	for i, c := range picks {
		if c.sticks {
			count = max(count, i+1)
		}
	}
	for count = int(min(int64(count), total)); ; count++ {
		for i, c := range picks {
			c.n, c.floor = 0, 0
			if i < count {
				c.floor = 1
			}
		}
		outcome.takers, outcome.left = picks[:count], ch.divide(picks[:count], total, int64(count))
		if outcome.left == 0 || count == len(picks) {
			return outcome
		}
	}
}

// divide sets n for each pick, filling one tier before the next, and returns the number of
// replicas that fit nowhere. floors is the sum of the picks' floors.
func (ch *chooser) divide(picks []*candidate, total, floors int64) (left int64) {
	left = total - floors
	for _, tier := range ch.order.tiersOf(picks) {
		members := ch.order.inTiers(picks, tier, tier)
		ch.pool.claims = slices.Grow(ch.pool.claims[:0], len(members))
		claims := ch.pool.claims[:len(members)]
		for i, c := range members {
			claim := &claims[i]
			claim.Weight, claim.Tie, claim.Min, claim.Max, claim.Floor, claim.Had, claim.Avoided = c.weight, c.tie, c.min, c.max, c.floor, c.had, c.avoided
			left += c.floor
		}
		left = apportion.Divide(claims, left, apportion.Rules{
			Afresh: ch.want.afresh, Packed: ch.want.packs(),
			// A spread can leave a member below its min, and making up for that from the others would
			// move replicas against the direction of scaling.
			MinimumsFromGrowth: len(ch.want.spec.Spread) > 0,
			Before: func(i, j int) bool {
				ch.order.breakTies()
				return outranks(members[i], members[j])
			},
		})
		for i, c := range members {
			c.n = claims[i].N
		}
	}
	return left
}

// subdivide divides another quantity among members that already have a count, in proportion to
// that count and within the bounds that bounds gives for it. The total is first brought within them.
func subdivide(members []*candidate, total int64, bounds func(*candidate) (least, most int64)) []apportion.Claim {
	parts := make([]apportion.Claim, len(members))
	for i, c := range members {
		parts[i] = apportion.Claim{Weight: max(c.n, 1), Tie: cmp.Or(c.tie, c.Hash)} // a member has no tie where nothing is divided
		parts[i].Min, parts[i].Max = bounds(c)
	}
	apportion.Proportionally(parts, total)
	return parts
}

// assignShares turns the takers' counts into shares.
func assignShares(cy *cycle, want *intent, takers, held []*candidate) []v1alpha1.ClusterShare {
	shares, counts := make([]v1alpha1.ClusterShare, len(takers)), make([]int32, len(takers))
	for i, c := range takers {
		c.share = &shares[i]
		c.share.Name, c.share.TaintedAt = c.Name, c.taintedAt
		if want.divided() {
			counts[i] = int32(c.n)
			c.share.Replicas = &counts[i]
		}
	}
	switch {
	case want.autoscaler != nil:
		assignRanges(cy, want, takers, held)
	case want.divided() && want.job.hasCompletions:
		assignJobShares(want, takers)
	}
	return shares
}

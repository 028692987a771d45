package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// choice is which members get a copy, and what is left over.
type choice struct {
	takers []*candidate
	shares []v1alpha1.ClusterShare // theirs, once assigned
	left   int64                   // replicas that fit nowhere
	tier   int64                   // the last one that was considered
	most   int                     // the clusters that it could use; 0 is any number
	full   bool                    // a further tier would find no place within the limit

	emptied   bool   // no member was left to choose from
	unspread  bool   // a minGroups is not met
	ambiguous string // why a Job's work is done nowhere

	ceilings  []v1alpha1.Ceiling
	unhealthy []v1alpha1.UnhealthyCopy
	reclaimed int32 // of an autoscaler's maximum, which no member gets for now
}

// chooser picks members in the order of a ranking, and divides the replicas among them.
type chooser struct {
	cy     *cycle
	want   *intent
	pool   *pool
	order  *ranking
	stages []*column[int] // see stageOf
	// shortlist is told of the members that get no copy, but without which the choice could be another.
	shortlist *shortlist

	most      int
	reclaimed int32
	hasCounts bool // the candidates have those of an earlier choice
}

// choose brings in one tier after another until the object is wholly placed.
func (ch *chooser) choose(list []*candidate) choice {
	if ch.hasCounts {
		resetCounts(list)
	}
	ch.hasCounts = true
	switch want, total := ch.want, ch.remainder(); {
	case !want.divided():
		return ch.chooseForFullCopies(list)
	case want.job.runsToEnd:
		return ch.chooseForJob(list, total)
	case want.total == 0:
		// Scaling to 0 keeps the copies that exist.
		existing := those(list, func(c *candidate) bool { return c.incumbent && c.eligibility < draining })
		return choice{takers: ch.order.best(existing, ch.slots()), tier: lastResort}
	case want.whole:
		return ch.chooseForWhole(list, total)
	default:
		return ch.chooseAndDivide(list, total)
	}
}

func resetCounts(list []*candidate) {
	for _, c := range list {
		c.n, c.floor, c.picked = 0, 0, false
	}
}

func (ch *chooser) byTier(list []*candidate, attempt func([]*candidate) choice) (outcome choice) {
	tiers := ch.order.tiersOf(list, ch.pool.held)
	if len(tiers) == 0 {
		return attempt(nil)
	}
	for i, tier := range tiers {
		if tier == lastResort && i > 0 && outcome.left == 0 {
			break
		}
		if i > 0 {
			resetCounts(list)
		}
		outcome = attempt(ch.order.inTiers(list, tiers[0], tier))
		outcome.tier = tier
		if !outcome.unspread && (outcome.full || outcome.left == 0 && ch.want.divided()) {
			break
		}
	}
	return outcome
}

// remainder is the number of replicas to divide.
func (ch *chooser) remainder() int64 {
	return ch.pool.remainder(ch.want, ch.want.total-int64(ch.reclaimed))
}

// slots is the number of members that the limit allows besides the held ones.
func (ch *chooser) slots() int {
	most := min(cmp.Or(ch.most, unlimited), int(ptr.Deref(ch.want.spec.Limit, unlimited)))
	if most == unlimited {
		return unlimited
	}
	return max(most-ch.pool.fixed(), 0)
}

// pick applies limit and spread.
func (ch *chooser) pick(list []*candidate) (picks []*candidate, required int, met bool) {
	switch slots := ch.slots(); {
	case len(ch.want.spec.Spread) > 0:
		picks, required, met = ch.spreadOver(list, slots)
	case slots == unlimited:
		return list, 0, true
	case slots < len(list):
		picks, met = ch.order.best(list, slots), true
	default:
		picks, met = list, true
	}
	for _, c := range picks {
		c.picked = true
	}
	ch.shortlist.add(picks...)
	return picks, required, met
}

// chooseForFullCopies uses the first tier alone, or as many as it takes to reach a limit or minGroups.
func (ch *chooser) chooseForFullCopies(list []*candidate) choice {
	limited := ch.want.spec.Limit != nil
	var earlier []*candidate
	outcome := ch.byTier(those(list, func(c *candidate) bool { return c.eligibility < failed }), func(list []*candidate) choice {
		picks, required, met := ch.pick(list)
		if !limited && len(earlier) > 0 {
			// Of a later tier, only what the spread needs.
			for len(picks) > required && !slices.Contains(earlier, picks[len(picks)-1]) {
				picks = picks[:len(picks)-1]
			}
		}
		earlier = list
		return choice{takers: picks, unspread: !met, full: !limited || len(picks) >= ch.slots()}
	})

	// A member that is to be left keeps its copy while nothing has taken its place.
	nowhereElse := len(outcome.takers)+len(ch.pool.held) == 0
	outcome.takers = slices.Clip(outcome.takers)
	for c := range ch.order.inOrder(those(list, func(c *candidate) bool { return c.eligibility >= failed })) {
		replaced := c.eligibility == draining || !limited && c.homeTier != outcome.tier
		if len(outcome.takers) < ch.slots() && (nowhereElse || !replaced) {
			outcome.takers = append(outcome.takers, c)
		}
	}
	return outcome
}

// chooseOne finds the best member with room for the whole of an object.
func (ch *chooser) chooseOne(list []*candidate, total int64) choice {
	if ch.pool.fixed() > 0 {
		return choice{tier: lastResort}
	}
	for c := range ch.order.inOrder(those(list, func(c *candidate) bool { return c.max >= total })) {
		c.n, c.picked = total, true
		return choice{takers: []*candidate{c}, tier: c.tier}
	}
	return choice{tier: lastResort, left: total}
}

// chooseForWhole lets an object that has outgrown every member keep what it may have where it is.
func (ch *chooser) chooseForWhole(list []*candidate, total int64) choice {
	outcome := ch.chooseOne(list, total)
	if outcome.left == 0 {
		return outcome
	}
	for c := range ch.order.inOrder(those(list, func(c *candidate) bool { return c.incumbent && c.max > 0 })) {
		c.n, c.picked = c.max, true
		return choice{takers: []*candidate{c}, tier: lastResort, left: total - c.n}
	}
	return outcome
}

// settle closes the pool on a choice, unless that must not start.
func settle(cy *cycle, want *intent, chosen choice, pool *pool) choice {
	none := choice{ceilings: chosen.ceilings, unhealthy: chosen.unhealthy, reclaimed: chosen.reclaimed}
	switch {
	case chosen.unspread && !cy.previous.hasCopies:
		// What runs carries on with the groups that are left, but nothing starts that way.
		none.unspread = len(chosen.takers) > 0
		pool.settle(nil, always(because(v1alpha1.StageRank, "spread", tooFewGroups)))
		return none
	case want.job.undecided && chosen.most == 0 && len(chosen.takers) > 1:
		// Work that was done twice cannot be undone.
		none.ambiguous = fmt.Sprintf("is not placed, since %d clusters are chosen; %s", len(chosen.takers), jobChoices)
		cy.warnf("%s", none.ambiguous)
		pool.settle(nil, always(because(v1alpha1.StageRank, "jobs", jobChoices)))
		return none
	}
	pool.settle(chosen.takers, whyPassedOver(want, chosen, pool))
	return chosen
}

// whyPassedOver returns the function that gives a member which the choice left out its reason.
func whyPassedOver(want *intent, chosen choice, pool *pool) func(*candidate) *reason {
	if want.job.runsToEnd && len(chosen.takers) > 0 {
		return always(sharesFixed())
	}
	laterTier, outranked := byLabels(v1alpha1.StageRank, "tier", "an earlier tier takes it all"), whyOutranked(want, chosen.most, pool)
	if !want.divided() {
		return func(c *candidate) *reason {
			if c.tier > chosen.tier || outranked == nil {
				return laterTier
			}
			return outranked
		}
	}
	noShare := because(v1alpha1.StageDivide, want.preference.Name, "its share is 0")
	noRoom := because(v1alpha1.StageDivide, want.preference.Name, "its weight or max leaves no room")
	noRoom.byLabels = slices.ContainsFunc(want.expressions(), func(e *policies.Expression) bool { return e.Reads().Any(engine.ReadsCluster) })
	return func(c *candidate) *reason {
		switch {
		case want.total == 0:
			return noShare
		case c.max == 0 || want.whole && c.max < want.total:
			return noRoom
		case c.tier > chosen.tier:
			return laterTier
		case c.picked || outranked == nil:
			return noShare
		}
		return outranked
	}
}

// whyOutranked is nil if nothing limits the number of clusters.
func whyOutranked(want *intent, most int, pool *pool) *reason {
	limit := want.spec.Limit
	switch fewer := most > 0 && (limit == nil || most < int(*limit)); {
	case fewer && want.job.undecided:
		return because(v1alpha1.StageRank, "jobs", "it gets no further cluster; "+jobChoices)
	case fewer && want.job.batch:
		return because(v1alpha1.StageRank, "jobs", "it runs once, and another ranks higher")
	case fewer && want.hasData && (want.group == nil || pool.fixed() > 0):
		return because(v1alpha1.StageRank, "data", "it would replace a copy that stays with its data")
	case fewer:
		return because(v1alpha1.StageRank, "together", fmt.Sprintf("others rank higher, and a workload that it keeps together with can use only %d", most))
	case len(want.spec.Spread) > 0:
		return because(v1alpha1.StageRank, "spread", "others rank higher within the spread")
	case limit != nil:
		return because(v1alpha1.StageRank, "limit", fmt.Sprintf("others rank higher within the limit of %d", *limit))
	case want.whole:
		return because(v1alpha1.StageRank, "indivisible", "the object goes whole to one cluster")
	}
	return nil
}

package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// choice is the outcome of steps 4 and 5.
type choice struct {
	takers   []*candidate // those that get a copy
	tier     int64        // the last one that was considered
	left     int64        // replicas that fit nowhere
	unspread bool         // a minGroups is not met
	// ambiguous says why a Job's work is done nowhere, if nothing says how often it is to be done.
	ambiguous string
	full      bool // a further tier would find no place within the limit
}

// choose ranks and divides, bringing in one tier after another until the object is wholly placed.
func (d *decider) choose(list []*candidate) choice {
	total := d.remainder()
	if d.attempts++; d.attempts > 1 {
		resetCounts(list)
	}
	switch {
	case d.preference == nil:
		return d.chooseForFullCopies(list)
	case d.total == 0 && !d.source.Type.RunsToEnd():
		// Scaling to 0 keeps the copies that exist.
		existing := those(list, func(c *candidate) bool { return c.incumbent && c.standing < draining })
		return choice{takers: d.best(existing, d.slots()), tier: lastResort}
	case d.indivisible:
		return d.chooseOne(list, total)
	}
	roomy := those(list, func(c *candidate) bool { return c.max > 0 })
	if completions, ok := d.completions(); ok {
		return d.chooseForJob(roomy, completions)
	}
	outcome := d.chooseByTier(roomy, func(pool []*candidate) choice { return d.pickAndDivide(pool, total) })
	if outcome.left > 0 && d.source.Type.RunsToEnd() {
		return choice{tier: outcome.tier, left: total}
	}
	return outcome
}

func (d *decider) chooseByTier(list []*candidate, attempt func(pool []*candidate) choice) choice {
	tiers := d.tiersOf(list, d.held)
	if len(tiers) == 0 {
		return attempt(nil)
	}
	var outcome choice
	for i, tier := range tiers {
		if tier == lastResort && i > 0 && outcome.left == 0 {
			break
		}
		if i > 0 {
			resetCounts(list)
		}
		outcome = attempt(d.inTiers(list, tiers[0], tier))
		outcome.tier = tier
		if !outcome.unspread && (outcome.full || outcome.left == 0 && d.preference != nil) {
			break
		}
	}
	return outcome
}

func resetCounts(list []*candidate) {
	for _, c := range list {
		c.n, c.floor, c.picked = 0, 0, false
	}
}

// remainder is the part of the total that held copies do not account for.
func (d *decider) remainder() int64 {
	total := d.total
	if d.autoscaler != nil {
		total -= int64(d.autoscaler.Reclaimed)
	}
	for _, c := range d.held {
		total -= d.countOf(c.share)
	}
	return max(total-d.sumOf(d.departed), 0)
}

// unplaceable is the number of replicas left over when no member takes any.
func (d *decider) unplaceable() int64 {
	if d.preference == nil {
		return 0
	}
	return d.remainder()
}

// slots is the number of members that the limit allows besides the held ones.
func (d *decider) slots() int {
	most := cmp.Or(d.most, unlimited)
	if limit := d.policy().Limit; limit != nil {
		most = min(most, int(*limit))
	}
	if most == unlimited {
		return unlimited
	}
	return max(most-len(d.held)-len(d.departed), 0)
}

// mostClusters is the most members that the object's replicas can be spread over.
func (d *decider) mostClusters() int {
	if d.preference == nil {
		return cmp.Or(d.most, unlimited)
	}
	most := d.remainder()
	if completions, ok := d.completions(); ok {
		most = max(1, min(most, completions))
	}
	return min(int(most)+len(d.held), cmp.Or(d.most, unlimited))
}

// pick applies limit and spread.
func (d *decider) pick(pool []*candidate, slots int) (picks []*candidate, required int, met bool) {
	switch {
	case len(d.policy().Spread) > 0:
		picks, required, met = d.spreadOver(pool, slots)
	case slots == unlimited:
		return pool, 0, true
	case slots < len(pool):
		picks, met = d.best(pool, slots), true
	default:
		picks, met = pool, true
	}
	for _, c := range picks {
		c.picked = true
	}
	return picks, required, met
}

// chooseForFullCopies uses the first tier alone, or as many as it takes to reach a limit or minGroups.
func (d *decider) chooseForFullCopies(list []*candidate) choice {
	limited := d.policy().Limit != nil
	regular := those(list, func(c *candidate) bool { return c.standing < lapsed })
	var earlier []*candidate
	outcome := d.chooseByTier(regular, func(pool []*candidate) choice {
		picks, required, met := d.pick(pool, d.slots())
		if !limited && len(earlier) > 0 {
			// Of a later tier, only what the spread needs.
			for len(picks) > required && !slices.Contains(earlier, picks[len(picks)-1]) {
				picks = picks[:len(picks)-1]
			}
		}
		earlier = pool
		return choice{takers: picks, unspread: !met, full: !limited || len(picks) >= d.slots()}
	})

	// A member that is to be left keeps its copy while nothing has taken its place.
	nowhereElse := len(outcome.takers)+len(d.held) == 0
	outcome.takers = slices.Clip(outcome.takers)
	for c := range d.ranked(those(list, func(c *candidate) bool { return c.standing >= lapsed })) {
		replaced := c.standing == draining || !limited && c.homeTier != outcome.tier
		if len(outcome.takers) < d.slots() && (nowhereElse || !replaced) {
			outcome.takers = append(outcome.takers, c)
		}
	}
	return outcome
}

// chooseOne finds the best member with room for the whole of an object that cannot be divided.
func (d *decider) chooseOne(list []*candidate, total int64) choice {
	if len(d.held)+len(d.departed) > 0 {
		return choice{tier: lastResort}
	}
	for c := range d.ranked(those(list, func(c *candidate) bool { return c.max >= total })) {
		c.n, c.picked = total, true
		return choice{takers: []*candidate{c}, tier: c.tier}
	}
	// One that has outgrown every member keeps what it may have where it is.
	for c := range d.ranked(those(list, func(c *candidate) bool { return c.incumbent && c.max > 0 && !d.source.Type.RunsToEnd() })) {
		c.n, c.picked = c.max, true
		return choice{takers: []*candidate{c}, tier: lastResort, left: total - c.n}
	}
	return choice{tier: lastResort, left: total}
}

func (d *decider) pickAndDivide(pool []*candidate, total int64) choice {
	picks, required, met := d.pick(pool, d.slots())
	outcome := choice{unspread: !met, full: len(picks) >= d.slots(), left: d.divide(picks, total, 0)}
	hasShare := func(c *candidate) bool { return c.n > 0 }
	outcome.takers = those(picks, hasShare)

	all := d.newBalances(pool)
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
		outcome.takers, outcome.left = picks[:count], d.divide(picks[:count], total, int64(count))
		if outcome.left == 0 || count == len(picks) {
			return outcome
		}
	}
}

// assignShares turns the counts of the choice into shares.
func (d *decider) assignShares() {
	takers := d.outcome.takers
	d.assigned = make([]v1alpha1.ClusterShare, len(takers))
	counts := make([]int32, len(takers))
	_, counted := d.source.Type.Replicas(d.source.Object)
	for i, c := range takers {
		c.share = &d.assigned[i]
		c.share.Name, c.share.TaintedAt = c.name, d.taintedAt[c.name]
		if d.preference != nil && counted {
			counts[i] = int32(c.n)
			c.share.Replicas = &counts[i]
		} else if d.autoscaler != nil {
			c.share.MinReplicas, c.share.MaxReplicas = &d.autoscaler.MinReplicas, &d.autoscaler.MaxReplicas
		}
	}
	if d.preference == nil || !counted {
		return
	}
	if completions, ok := d.completions(); ok {
		d.assignJobShares(takers, completions)
	} else if d.autoscaler != nil {
		d.assignRanges(takers)
	}
}

// whyPassedOver returns the function that gives a member which the choice left out its reason.
func (d *decider) whyPassedOver() func(*candidate) *reason {
	laterTier := d.reason(cause{stage: v1alpha1.StageRank, rule: "tier", message: "an earlier tier takes it all", byLabels: true})
	var outranked, noRoom, noShare *reason
	switch policy := d.policy(); {
	case d.source.Type.RunsToEnd() && len(d.outcome.takers) > 0:
		fixed := d.sharesFixed()
		return func(*candidate) *reason { return fixed }
	case d.most > 0 && (policy.Limit == nil || d.most < int(*policy.Limit)):
		outranked = d.whyFewer()
	case len(policy.Spread) > 0:
		outranked = d.because(v1alpha1.StageRank, "spread", "others rank higher within the spread")
	case policy.Limit != nil:
		outranked = d.because(v1alpha1.StageRank, "limit", fmt.Sprintf("others rank higher within the limit of %d", *policy.Limit))
	case d.indivisible:
		outranked = d.because(v1alpha1.StageRank, "indivisible", "the object goes whole to one cluster")
	}
	if d.preference != nil {
		byLabels := slices.ContainsFunc(d.shareExpressions(), func(e *policies.Expression) bool { return e.Reads().Any(engine.ReadsCluster) })
		noRoom = d.reason(cause{stage: v1alpha1.StageDivide, rule: d.preference.Name, message: "its weight or max leaves no room", byLabels: byLabels})
		noShare = d.because(v1alpha1.StageDivide, d.preference.Name, "its share is 0")
	}
	return func(c *candidate) *reason {
		switch {
		case d.preference != nil && d.total == 0:
			return noShare
		case d.preference != nil && (c.max == 0 || d.indivisible && c.max < d.total):
			return noRoom
		case c.tier > d.outcome.tier:
			return laterTier
		case d.preference != nil && (c.picked || outranked == nil):
			return noShare
		}
		return cmp.Or(outranked, laterTier)
	}
}

// whyFewer is the reason of the members beyond [decider.most].
func (d *decider) whyFewer() *reason {
	switch {
	case d.undecided:
		return d.because(v1alpha1.StageRank, "jobs", "it gets no further cluster; "+jobChoices)
	case d.source.Type.IsBatch():
		return d.because(v1alpha1.StageRank, "jobs", "it runs once, and another ranks higher")
	case d.hasData && (d.group == nil || len(d.held)+len(d.departed) > 0):
		return d.because(v1alpha1.StageRank, "data", "it would replace a copy that stays with its data")
	default:
		return d.because(v1alpha1.StageRank, "together", fmt.Sprintf("others rank higher, and a workload that it keeps together with can use only %d", d.most))
	}
}

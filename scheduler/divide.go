package scheduler

import (
	"cmp"
	"slices"
)

// divide is step 5. It sets n for each pick, filling one tier before the next, and returns the
// number of replicas that fit nowhere. floors is the sum of the picks' floors.
func (d *decider) divide(picks []*candidate, total, floors int64) (left int64) {
	left = total - floors
	for _, tier := range d.tiersOf(picks) {
		members := d.inTiers(picks, tier, tier)
		var room int64
		for _, c := range members {
			left += c.floor
			room += c.max
		}
		amount := min(left, room)
		restore := spareAvoided(members, room-amount)
		d.apportion(members, amount)
		restore()
		left -= amount
	}
	return left
}

// spareAvoided takes the room that is to spare from the members with a PreferNoSchedule taint, so that they
// keep what they have, and get only what no other can take.
func spareAvoided(members []*candidate, spare int64) (restore func()) {
	var taken map[*candidate]int64
	for _, c := range members {
		if !c.avoided {
			continue
		}
		if taken == nil {
			taken = map[*candidate]int64{}
		}
		taken[c] = min(spare, max(c.max-max(c.had, c.min, c.floor), 0))
		c.max, spare = c.max-taken[c], spare-taken[c]
	}
	return func() {
		for c, room := range taken {
			c.max += room
		}
	}
}

// apportion divides an amount that the members have room for. Unless the decision starts afresh, it
// starts from the previous counts and only adds or only removes.
func (d *decider) apportion(members []*candidate, amount int64) {
	deferred := !d.afresh && len(d.policy().Spread) > 0
	if deferred {
		d.meetMinimumsFromGrowth(members, amount)
	}
	keeps := func(c *candidate, from int64) int64 {
		if d.afresh {
			return from
		}
		return min(max(c.had, from), c.max)
	}
	var minimums, kept int64
	d.parties = slices.Grow(d.parties[:0], len(members))
	parties := d.parties[:len(members)]
	for i, c := range members {
		p := &parties[i]
		if p.from = max(c.min, c.floor); deferred {
			p.from = max(min(c.min, c.n), c.floor)
		}
		p.weight, p.to, p.tie = c.weight, c.max, c.tie
		minimums, kept = minimums+p.from, kept+keeps(c, p.from)
	}
	switch {
	case minimums > amount:
		d.rationMinimums(members, amount)
		return
	case kept > amount:
		// The part of the previous counts that comes first in the order stays, which is the same as
		// removing in the reverse order.
		for i, c := range members {
			parties[i].to = keeps(c, parties[i].from)
		}
	case kept != minimums:
		for i, c := range members {
			parties[i].from = keeps(c, parties[i].from)
		}
	}
	if d.packs() {
		for i, c := range members {
			c.n, c.fillTo = parties[i].from, parties[i].to
			amount -= c.n
		}
		d.fillInRankOrder(members, amount, func(c *candidate) int64 { return c.fillTo })
		return
	}
	sainteLague(parties, amount)
	for i, c := range members {
		c.n = parties[i].n
	}
}

// meetMinimumsFromGrowth sets n to the previous count, and raises it towards min only with replicas
// that are being added. A spread can leave a member below its min, and making up for that from the
// others would move replicas against the direction of scaling.
func (d *decider) meetMinimumsFromGrowth(members []*candidate, amount int64) {
	for _, c := range members {
		c.n = max(min(c.had, c.max), c.floor)
		amount -= c.n
	}
	d.fillInRankOrder(members, max(amount, 0), func(c *candidate) int64 { return c.min })
}

// rationMinimums gives each member its min while replicas last, those that it has coming first.
func (d *decider) rationMinimums(members []*candidate, amount int64) {
	for _, c := range members {
		c.n = c.floor
		amount -= c.n
	}
	if !d.afresh {
		amount = d.fillInRankOrder(members, amount, func(c *candidate) int64 { return min(c.had, c.min) })
	}
	d.fillInRankOrder(members, amount, func(c *candidate) int64 { return c.min })
}

func (d *decider) fillInRankOrder(members []*candidate, amount int64, upTo func(*candidate) int64) (left int64) {
	if amount == 0 {
		return 0
	}
	for c := range d.ranked(those(members, func(c *candidate) bool { return c.n < upTo(c) })) {
		more := min(amount, upTo(c)-c.n)
		c.n += more
		if amount -= more; amount == 0 {
			break
		}
	}
	return amount
}

// subdivide divides another quantity among members that already have a count, in proportion to
// that count and within the bounds that bounds gives for it. The total is first brought within them.
func subdivide(members []*candidate, total int64, bounds func(*candidate) (from, to int64)) []party {
	parts := make([]party, len(members))
	var least, most int64
	for i, c := range members {
		parts[i] = party{weight: max(c.n, 1), tie: cmp.Or(c.tie, c.hash)} // a member has no tie where nothing is divided
		parts[i].from, parts[i].to = bounds(c)
		least, most = least+parts[i].from, most+parts[i].to
	}
	sainteLague(parts, min(max(total, least), most))
	return parts
}

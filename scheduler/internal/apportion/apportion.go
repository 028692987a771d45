// Package apportion divides whole numbers by weights and bounds. It knows nothing of Kubernetes.
package apportion

import "github.com/celfed/celfed/scheduler/internal/heap"

// Claim is one recipient's part in a division. Min is at most Max, and equal to it where Weight is 0.
type Claim struct {
	Weight   int64
	from, to int64  // the bounds that Sainte-Laguë works within
	Tie      uint64 // the lower wins when all else is equal
	N        int64  // the result

	Min, Max int64
	Floor    int64 // what it gets even when the minimums cannot all be met
	Had      int64 // its previous count
	Avoided  bool  // it keeps what it has, and gets only what no other can take
}

// Rules say how [Divide] treats its claims.
type Rules struct {
	// Afresh ignores the previous counts. Otherwise a division starts from them, and only adds or only removes.
	Afresh bool
	// Packed fills one claim after another, whatever their weights.
	Packed bool
	// MinimumsFromGrowth raises a claim towards its minimum only with what is being added, and takes from no other.
	MinimumsFromGrowth bool
	// Before orders the claims, by index, where they are served one after another.
	Before func(i, j int) bool
}

// Divide sets each claim's N, and returns the part of the amount that there is no room for.
// The amount includes the floors.
func Divide(claims []Claim, amount int64, rules Rules) (left int64) {
	var room int64
	for i := range claims {
		room += claims[i].Max
	}
	given := min(amount, room)
	spareAvoided(claims, room-given)
	rules.divide(claims, given)
	return amount - given
}

// Proportionally divides a total by the claims' weights and bounds alone. The total is first brought within the bounds.
func Proportionally(claims []Claim, total int64) {
	var least, most int64
	for i := range claims {
		c := &claims[i]
		c.from, c.to, least, most = c.Min, c.Max, least+c.Min, most+c.Max
	}
	sainteLague(claims, min(max(total, least), most))
}

// spareAvoided sets each claim's upper bound, and takes the room that is to spare from the avoided ones.
func spareAvoided(claims []Claim, spare int64) {
	for i := range claims {
		c := &claims[i]
		if c.to = c.Max; c.Avoided {
			taken := min(spare, max(c.Max-max(c.Had, c.Min, c.Floor), 0))
			c.to, spare = c.Max-taken, spare-taken
		}
	}
}

func (r Rules) divide(claims []Claim, amount int64) {
	fromGrowth := r.MinimumsFromGrowth && !r.Afresh
	if fromGrowth {
		r.meetMinimumsFromGrowth(claims, amount)
	}
	var minimums, kept int64
	for i := range claims {
		c := &claims[i]
		if c.from = max(c.Min, c.Floor); fromGrowth {
			c.from = max(min(c.Min, c.N), c.Floor)
		}
		minimums, kept = minimums+c.from, kept+r.keeps(c)
	}
	switch {
	case minimums > amount:
		r.rationMinimums(claims, amount)
		return
	case kept > amount:
		// The part of the previous counts that comes first in the order stays, which is the same as
		// removing in the reverse order.
		for i := range claims {
			claims[i].to = r.keeps(&claims[i])
		}
	case kept != minimums:
		for i := range claims {
			claims[i].from = r.keeps(&claims[i])
		}
	}
	if !r.Packed {
		sainteLague(claims, amount)
		return
	}
	amount = startAt(claims, amount, func(c *Claim) int64 { return c.from })
	r.fill(claims, amount, func(c *Claim) int64 { return c.to })
}

// keeps is the previous count, brought within the bounds.
func (r Rules) keeps(c *Claim) int64 {
	if r.Afresh {
		return c.from
	}
	return min(max(c.Had, c.from), c.to)
}

func (r Rules) meetMinimumsFromGrowth(claims []Claim, amount int64) {
	amount = startAt(claims, amount, func(c *Claim) int64 { return max(min(c.Had, c.to), c.Floor) })
	r.fill(claims, max(amount, 0), func(c *Claim) int64 { return c.Min })
}

// rationMinimums gives each claim its minimum while the amount lasts, what it had coming first.
func (r Rules) rationMinimums(claims []Claim, amount int64) {
	amount = startAt(claims, amount, func(c *Claim) int64 { return c.Floor })
	if !r.Afresh {
		amount = r.fill(claims, amount, func(c *Claim) int64 { return min(c.Had, c.Min) })
	}
	r.fill(claims, amount, func(c *Claim) int64 { return c.Min })
}

func startAt(claims []Claim, amount int64, count func(*Claim) int64) (left int64) {
	for i := range claims {
		claims[i].N = count(&claims[i])
		amount -= claims[i].N
	}
	return amount
}

// fill serves the claims one after another.
func (r Rules) fill(claims []Claim, amount int64, upTo func(*Claim) int64) (left int64) {
	if amount == 0 {
		return 0
	}
	var short []int
	for i := range claims {
		if claims[i].N < upTo(&claims[i]) {
			short = append(short, i)
		}
	}
	for i := range heap.InOrder(short, r.Before) {
		more := min(amount, upTo(&claims[i])-claims[i].N)
		claims[i].N += more
		if amount -= more; amount == 0 {
			break
		}
	}
	return amount
}

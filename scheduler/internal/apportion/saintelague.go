package apportion

import (
	"math"
	"math/bits"

	"github.com/celfed/celfed/scheduler/internal/heap"
)

// sainteLague divides total, which must lie between the sums of from and of to. The result is that
// of starting at from and giving one replica at a time to the highest weight / (2n + 1).
//
// That procedure takes replicas in one fixed order, and every divisor cuts this order at some point.
// So it is enough to find a divisor whose cut is near the total, and to walk the rest of the way.
func sainteLague(claims []Claim, total int64) {
	given := cutNear(claims, total)
	switch {
	case given < total:
		walk(claims, total-given, +1)
	case given > total:
		walk(claims, given-total, -1)
	}
}

// cutNear sets the counts to a cut within len(claims) of the total, and returns their sum.
// The sum is close to piecewise linear in the scale, so Newton's method needs only a few steps.
func cutNear(claims []Claim, total int64) int64 {
	var given int64
	var weights float64
	for i := range claims {
		c := &claims[i]
		c.N = c.from
		given += c.N
		if c.from < c.to {
			weights += float64(c.Weight)
		}
	}
	near := int64(len(claims))
	low, high := 0x1p-64, 0x1p34 // every claim is at from, and at to
	scale := 2 * float64(total) / weights
	for total-given > near || given-total > near {
		if scale <= low || scale >= high {
			scale = math.Sqrt(low * high)
		}
		given, weights = cutAt(claims, scale)
		if given < total {
			low = scale
		} else {
			high = scale
		}
		scale += 2 * float64(total-given) / weights // infinite when no claim can move, and so replaced
	}
	return given
}

// cutAt gives each claim the replicas n for which 2n + 1 <= scale × weight. It returns their sum,
// and the weight of the claims that no bound holds.
func cutAt(claims []Claim, scale float64) (given int64, free float64) {
	fraction, exponent := math.Frexp(scale)
	mantissa, shift := uint64(fraction*(1<<53)), uint(53-exponent)
	for i := range claims {
		c := &claims[i]
		n := (floorProduct(mantissa, uint64(c.Weight), shift) + 1) / 2
		c.N = min(max(n, c.from), c.to)
		given += c.N
		if c.N == n && c.from < c.to {
			free += float64(c.Weight)
		}
	}
	return given, free
}

// floorProduct is a × b / 2^shift without rounding error, or 2^40 if that is less.
func floorProduct(a, b uint64, shift uint) int64 {
	const beyondAnyCount = 1 << 40
	high, low := bits.Mul64(a, b)
	switch {
	case shift >= 64:
		return int64(min(high>>(shift-64), beyondAnyCount))
	case high>>shift != 0:
		return beyondAnyCount
	default:
		return int64(min(high<<(64-shift)|low>>shift, beyondAnyCount))
	}
}

// walk gives the next count replicas in the order (step +1), or takes back the last ones (step -1).
func walk(claims []Claim, count, step int64) {
	if stepTied(claims, count, step) {
		return
	}
	var movable []*Claim
	for i := range claims {
		if c := &claims[i]; c.canStep(step) {
			movable = append(movable, c)
		}
	}
	order := func(a, b *Claim) bool { return precedes(a, a.N, b, b.N) }
	if step < 0 {
		order = func(a, b *Claim) bool { return precedes(b, b.N-1, a, a.N-1) }
	}
	q := heap.New(movable, order)
	for range count {
		c := q.First()
		if c.N += step; c.canStep(step) {
			q.FirstChanged()
		} else {
			q.Pop()
		}
	}
}

func (c *Claim) canStep(step int64) bool { return c.from <= c.N+step && c.N+step <= c.to }

// stepTied makes a walk without a queue, if the claims that tie for its first step can take all of it.
// They usually can, since it is ties that keep a cut from being exact.
func stepTied(claims []Claim, count, step int64) (done bool) {
	replica := min(step, 0) // the replica in question is a claim's next, or its last
	var best Claim
	tied := make([]turn, 0, 256)
	for i := range claims {
		c := &claims[i]
		if !c.canStep(step) {
			continue
		}
		if len(tied) == 0 || c.Weight != best.Weight || c.N != best.N {
			if len(tied) > 0 && precedes(c, c.N+replica, &best, best.N+replica) != (step > 0) {
				continue
			}
			best, tied = *c, tied[:0]
		}
		tied = append(tied, turn{c.Tie, i})
	}
	if int64(len(tied)) < count {
		return false
	}
	if step > 0 {
		tied, _ = splitTurns(tied, int(count))
	} else {
		_, tied = splitTurns(tied, len(tied)-int(count))
	}
	for _, t := range tied {
		claims[t.claim].N += step
	}
	return true
}

type turn struct {
	tie   uint64
	claim int
}

// splitTurns parts the n lowest ties from the others, by quickselect. Ties are hashes, so any is a fair pivot.
func splitTurns(turns []turn, n int) (lowest, others []turn) {
	for low, high := 0, len(turns); low < n && n < high; {
		pivot, below := turns[high-1], low
		for i := low; i < high-1; i++ {
			t := turns[i]
			turns[i], turns[below] = turns[below], t // also when it stays above, which spares a branch that cannot be predicted
			if t.tie < pivot.tie {
				below++
			}
		}
		turns[high-1], turns[below] = turns[below], pivot
		if below < n {
			low = below + 1
		} else {
			high = below
		}
	}
	return turns[:n], turns[n:]
}

// precedes reports whether a, having na, gets a replica before b, having nb.
func precedes(a *Claim, na int64, b *Claim, nb int64) bool {
	aHigh, aLow := bits.Mul64(uint64(a.Weight), uint64(2*nb+1))
	bHigh, bLow := bits.Mul64(uint64(b.Weight), uint64(2*na+1))
	switch {
	case aHigh != bHigh:
		return aHigh > bHigh
	case aLow != bLow:
		return aLow > bLow
	case na != nb:
		return na < nb
	default:
		return a.Tie < b.Tie
	}
}

package apportion

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func newClaims(weights ...int64) []Claim {
	var claims []Claim
	for i, weight := range weights {
		claims = append(claims, Claim{Weight: weight, to: math.MaxInt32, Tie: uint64(i)})
	}
	return claims
}

func countsOf(claims []Claim) []int64 {
	var counts []int64
	for _, c := range claims {
		counts = append(counts, c.N)
	}
	return counts
}

func TestSainteLague(t *testing.T) {
	for _, test := range []struct {
		weights []int64
		total   int64
		want    []int64
	}{
		{[]int64{3, 2, 1}, 13, []int64{7, 4, 2}},
		{[]int64{3, 2, 1}, 14, []int64{7, 5, 2}},
		{[]int64{2, 1}, 2, []int64{1, 1}},
		{[]int64{3, 1}, 2, []int64{1, 1}}, // 3/3 ties with 1/1, and the smaller count wins
		{[]int64{3, 1}, 0, []int64{0, 0}},
		{[]int64{3, 1}, 2_000_000_000, []int64{1_500_000_000, 500_000_000}},
		{[]int64{math.MaxInt64, 1}, math.MaxInt32, []int64{math.MaxInt32, 0}},
		{[]int64{math.MaxInt64 - 1, math.MaxInt64}, 1_000_001, []int64{500_000, 500_001}}, // equal as floats
	} {
		claims := newClaims(test.weights...)
		if sainteLague(claims, test.total); !slices.Equal(countsOf(claims), test.want) {
			t.Errorf("%d by %v: got %v, want %v", test.total, test.weights, countsOf(claims), test.want)
		}
	}
}

// oneAtATime is the definition, in arithmetic of math.MaxInt32 precision.
func oneAtATime(claims []Claim, total int64) []int64 {
	counts := make([]int64, len(claims))
	for i, c := range claims {
		counts[i] = c.from
		total -= c.from
	}
	for range total {
		best := -1
		for i, c := range claims {
			if counts[i] == c.to {
				continue
			}
			if best < 0 {
				best = i
				continue
			}
			order := big.NewRat(c.Weight, 2*counts[i]+1).Cmp(big.NewRat(claims[best].Weight, 2*counts[best]+1))
			if order > 0 || order == 0 && (counts[i] < counts[best] || counts[i] == counts[best] && c.Tie < claims[best].Tie) {
				best = i
			}
		}
		counts[best]++
	}
	return counts
}

func TestSainteLagueMatchesTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		var claims []Claim
		var least, most int64
		largestWeight := []int64{2, 6, 1000, math.MaxInt64}[random.IntN(4)]
		for range 1 + random.IntN(7)<<(2*random.IntN(2)) {
			c := Claim{Weight: random.Int64N(largestWeight) >> (random.IntN(2) * random.IntN(60)), to: 200, Tie: random.Uint64()}
			if random.IntN(3) == 0 {
				c.from = random.Int64N(30)
			}
			if random.IntN(3) == 0 {
				c.to = c.from + random.Int64N(30)
			}
			if c.Weight == 0 {
				c.to = c.from
			}
			claims, least, most = append(claims, c), least+c.from, most+c.to
		}
		total := min(least+random.Int64N(150), most)
		want := oneAtATime(claims, total)
		if sainteLague(claims, total); !slices.Equal(countsOf(claims), want) {
			for _, c := range claims {
				t.Logf("%+v", c)
			}
			t.Fatalf("of %d: got %v, want %v", total, countsOf(claims), want)
		}
	}
}

// For counts too large to give one at a time: no replica that was given comes after one that was not.
func TestSainteLagueIsExactForLargeTotals(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		claims := newClaims(1)
		for range random.IntN(20) {
			from := random.Int64N(1000)
			claims = append(claims, Claim{Weight: 1 + random.Int64N(1<<random.IntN(63)), from: from, to: from + random.Int64N(1<<random.IntN(31)), Tie: random.Uint64()})
		}
		total := 20_000 + random.Int64N(math.MaxInt32-20_000)
		sainteLague(claims, total)
		for _, a := range claims {
			total -= a.N
			for _, b := range claims {
				if a.N < a.from || a.N > a.to || a.N < a.to && b.N > b.from && precedes(&a, a.N, &b, b.N-1) {
					t.Fatalf("%+v and %+v are out of order or bounds", a, b)
				}
			}
		}
		if total != 0 {
			t.Fatalf("the sum is off by %d", total)
		}
	}
}

func BenchmarkSainteLague(b *testing.B) {
	weights := make([]int64, 800)
	for i := range weights {
		weights[i] = int64(1 + i%4)
	}
	for _, total := range []int64{100, 1_000_100, 2_000_000_100} {
		b.Run(fmt.Sprint(total), func(b *testing.B) {
			claims := newClaims(weights...)
			for b.Loop() {
				sainteLague(claims, total)
			}
		})
	}
}

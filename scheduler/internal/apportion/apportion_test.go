package apportion

import (
	"slices"
	"testing"
)

func TestDivide(t *testing.T) {
	const roomy = 100
	for _, test := range []struct {
		name   string
		claims []Claim
		amount int64
		rules  Rules
		want   []int64
		left   int64
	}{
		{name: "by weight", claims: []Claim{{Weight: 2, Max: roomy}, {Weight: 1, Max: roomy}}, amount: 9, want: []int64{6, 3}},
		{name: "what has no room is left", claims: []Claim{{Weight: 1, Max: 2}, {Weight: 1, Max: 3}}, amount: 9, want: []int64{2, 3}, left: 4},
		{name: "growth takes from none", claims: []Claim{{Weight: 1, Max: roomy, Had: 6}, {Weight: 1, Max: roomy}}, amount: 8, want: []int64{6, 2}},
		{name: "shrinking adds to none", claims: []Claim{{Weight: 1, Max: roomy, Had: 6}, {Weight: 1, Max: roomy, Had: 1}}, amount: 4, want: []int64{3, 1}},
		{name: "afresh", claims: []Claim{{Weight: 1, Max: roomy, Had: 6}, {Weight: 1, Max: roomy}}, amount: 8, rules: Rules{Afresh: true}, want: []int64{4, 4}},
		{name: "packed", claims: []Claim{{Weight: 1, Max: 5}, {Weight: 9, Max: 5}}, amount: 7, rules: Rules{Packed: true}, want: []int64{5, 2}},
		{name: "a minimum takes from others", claims: []Claim{{Weight: 1, Max: roomy, Had: 6}, {Weight: 1, Min: 3, Max: roomy}}, amount: 7, want: []int64{4, 3}},
		{
			name: "or only from growth", claims: []Claim{{Weight: 1, Max: roomy, Had: 6}, {Weight: 1, Min: 3, Max: roomy}},
			amount: 7, rules: Rules{MinimumsFromGrowth: true}, want: []int64{6, 1},
		},
		{
			name:   "scarce minimums go to floors, then to who had them, then in order",
			claims: []Claim{{Weight: 1, Min: 3, Max: 3}, {Weight: 1, Min: 3, Max: 3, Had: 3}, {Weight: 1, Min: 3, Max: 3, Floor: 1}}, amount: 5, want: []int64{1, 3, 1},
		},
		{name: "the avoided get only the rest", claims: []Claim{{Weight: 9, Max: roomy, Avoided: true}, {Weight: 1, Max: 4}}, amount: 6, want: []int64{2, 4}},
		{name: "and keep what they had", claims: []Claim{{Weight: 1, Max: roomy, Had: 3, Avoided: true}, {Weight: 1, Max: roomy}}, amount: 9, want: []int64{3, 6}},
	} {
		test.rules.Before = func(i, j int) bool { return i < j }
		if left := Divide(test.claims, test.amount, test.rules); left != test.left || !slices.Equal(countsOf(test.claims), test.want) {
			t.Errorf("%s: got %v with %d left, want %v with %d", test.name, countsOf(test.claims), left, test.want, test.left)
		}
	}
}

func TestProportionallyBringsTheTotalWithinTheBounds(t *testing.T) {
	for total, want := range map[int64][]int64{0: {1, 1}, 4: {3, 1}, 99: {6, 2}} {
		claims := []Claim{{Weight: 3, Min: 1, Max: 6}, {Weight: 1, Min: 1, Max: 2}}
		if Proportionally(claims, total); !slices.Equal(countsOf(claims), want) {
			t.Errorf("of %d: got %v, want %v", total, countsOf(claims), want)
		}
	}
}

package scheduling

import (
	"slices"
	"testing"

	"github.com/celfed/celfed/policies"
)

func TestRecountsAreWrittenOneAtATimeAndNoneIsLost(t *testing.T) {
	r, a, b, c := newRecounts(), policies.Key{Name: "a"}, policies.Key{Name: "b"}, policies.Key{Name: "c"}
	if !r.begin(a) {
		t.Fatal("the first has to wait")
	}
	if r.begin(b) || r.begin(c) || r.begin(b) || r.next() != nil {
		t.Fatal("a second begins beside the first")
	}
	r.end()
	if got := slices.Concat(r.next(), r.next(), r.next()); !slices.Equal(got, []policies.Key{b, c}) {
		t.Fatalf("those that waited are %v", got)
	}
	if !r.begin(c) || r.begin(b) {
		t.Fatal("c should have the turn")
	}
	r.end()
	if got := r.next(); !slices.Equal(got, []policies.Key{b}) {
		t.Fatalf("after losing its turn again, b does not wait: %v", got)
	}
}

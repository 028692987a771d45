package brake

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// Controllers with skewed clocks tick, restart and live through restores. The model is the list of
// ticks that each snapshot has.
func TestAHubRemembersExactlyTheTicksOfItsOwnPast(t *testing.T) {
	type timeline struct {
		*state
		has map[tick]bool
	}
	fork := func(from timeline) timeline {
		to := timeline{&state{*from.DeepCopy()}, map[tick]bool{}}
		for t := range from.has {
			to.has[t] = true
		}
		return to
	}
	for seed := range uint64(100) {
		random, now := rand.New(rand.NewPCG(seed, 0)), noon
		hub := timeline{&state{}, map[tick]bool{}}
		snapshots := []timeline{fork(hub)} // the first is an empty hub
		var last [3]tick
		var given []tick
		for step := range 200 {
			now = now.Add(time.Duration(random.IntN(3000)) * time.Millisecond)
			switch writer := random.IntN(len(last)); random.IntN(20) {
			case 0:
				snapshots = append(snapshots, fork(hub))
			case 1:
				hub = fork(snapshots[random.IntN(len(snapshots))])
			case 2:
				last[writer] = tick{}
			default:
				last[writer] = hub.advance(last[writer], fmt.Sprint("run", step), now.Add(time.Duration(random.IntN(60))*time.Second))
				hub.has[last[writer]], given = true, append(given, last[writer])
			}
			for _, each := range given {
				if got := hub.remembers("east", parseTick(each.String())); got != hub.has[each] {
					t.Fatalf("seed %d, step %d: remembers(%v) = %v with %v", seed, step, each, got, hub.Memory)
				}
			}
		}
	}
}

func TestTheMemoryStaysSmallAndForgetsNothing(t *testing.T) {
	s := &state{}
	var given []tick
	for i := range 3 * mostRuns {
		given = append(given, s.advance(tick{}, fmt.Sprint("run", i), noon.Add(time.Duration(i)*time.Minute)))
	}
	for _, each := range given {
		s.weigh("east", each, noon)
	}
	if len(s.Memory.Runs) > mostRuns || len(s.Engaged) > 0 {
		t.Errorf("%d runs; engaged for %v", len(s.Memory.Runs), s.Engaged)
	}
}

func TestAReleaseCoversOneMemberAndOneLoss(t *testing.T) {
	s, lost, lostLater := &state{}, tick{"a", noon.Unix() - 60}, tick{"b", noon.Unix() + 60}
	for _, improper := range []string{"", "a", "a.b", "a.99999999999999"} {
		if s.weigh("east", parseTick(improper), noon); s.isEngaged("east") {
			t.Fatalf("engaged by the tick %q", improper)
		}
	}
	s.weigh("west", lost, noon)
	s.weigh("east", lost, noon)
	s.release("east")
	if s.weigh("east", tick{"a", lost.second + 1}, noon); s.isEngaged("east") || !s.isEngaged("west") || s.remembers("west", lost) {
		t.Fatalf("after releasing east: %+v", s)
	}
	if s.weigh("east", lostLater, noon); !s.isEngaged("east") {
		t.Fatal("a later loss does not engage the brake again")
	}
	if s.release("east"); !s.remembers("east", lostLater) {
		t.Error("a release does not cover the tick of a clock that was ahead")
	}
}

func TestAHubObjectFromAFileVouchesForNothing(t *testing.T) {
	hub := &v1alpha1.Hub{ObjectMeta: metav1.ObjectMeta{UID: "first"}}
	s := stateOf(hub)
	given := s.advance(tick{}, "a", noon)
	if hub.Status.Brake = s.BrakeStatus; !stateOf(hub).remembers("east", given) {
		t.Fatal("the hub forgot its own tick")
	}
	if hub.UID = "second"; stateOf(hub).remembers("east", given) {
		t.Error("another Hub object remembers the tick")
	}
}

func TestControllersShareTheListWithoutFighting(t *testing.T) {
	s := &state{}
	s.weigh("east", tick{"a", 1}, noon)
	shards := []map[policies.Key][]Hold{{}, {}}
	for i := range MostListed + 1 {
		shards[i%2][policies.Key{Kind: "Secret", Name: fmt.Sprintf("%04d", i)}] = []Hold{{"east", "Delete"}, {"released", "Delete"}}
	}
	s.list(shards[0])
	s.list(shards[1])
	full := s.DeepCopy().Held
	for _, shard := range shards {
		if s.list(shard); !cmp.Equal(full, s.Held) || len(full) != MostListed {
			t.Fatalf("%d entries, then: %s", len(full), cmp.Diff(full, s.Held))
		}
	}
	shards[0][policies.Key{Kind: "Secret", Name: "0000"}] = nil
	s.list(shards[0])
	want := v1alpha1.HeldCopies{CopyReference: v1alpha1.CopyReference{Kind: "Secret", Name: "1000"}, Action: "Delete", Count: 1, Members: []string{"east"}}
	if diff := cmp.Diff(want, s.Held[MostListed-1]); diff != "" {
		t.Errorf("what was left out does not move up: %s", diff)
	}
}

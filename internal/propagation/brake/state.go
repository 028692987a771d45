package brake

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

const (
	// MostListed is the limit of the Hub object's list of what is held.
	MostListed = 1000

	mostNamed = 10
	mostRuns  = 500
)

// tick is one second in which one run of propagation gave orders.
type tick struct {
	run    string
	second int64
}

func (t tick) String() string { return t.run + "." + strconv.FormatInt(t.second, 10) }

// parseTick gives the zero tick, which every hub remembers, for a copy without a proper one.
func parseTick(text string) tick {
	const lastSecond = 253402300799 // that a timestamp can hold
	run, digits, _ := strings.Cut(text, ".")
	second, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || second > lastSecond {
		return tick{}
	}
	return tick{run, second}
}

// state is the stored state, with the rules for changing it. It has no client and no clock.
type state struct{ v1alpha1.BrakeStatus }

func stateOf(hub *v1alpha1.Hub) *state {
	s := &state{*hub.Status.Brake.DeepCopy()}
	if s.Memory.UID != hub.UID {
		// A tool that restores objects one by one may have brought this one back and not the sources.
		s.Memory, s.Released = v1alpha1.HubMemory{UID: hub.UID}, nil
	}
	return s
}

func find(members []v1alpha1.BrakedMember, name string) (int, bool) {
	return slices.BinarySearchFunc(members, name, func(m v1alpha1.BrakedMember, name string) int { return strings.Compare(m.Name, name) })
}

// put adds a member to a sorted list, or moves its time forward.
func put(members []v1alpha1.BrakedMember, member v1alpha1.BrakedMember) []v1alpha1.BrakedMember {
	i, found := find(members, member.Name)
	if !found {
		return slices.Insert(members, i, member)
	}
	if members[i].Since.Before(&member.Since) {
		members[i] = member
	}
	return members
}

func (s *state) isEngaged(member string) bool {
	_, found := find(s.Engaged, member)
	return found
}

func (s *state) remembers(member string, t tick) bool {
	if t.second <= max(s.Memory.Horizon, s.Memory.Runs[t.run]) {
		return true
	}
	i, released := find(s.Released, member)
	return released && t.second <= s.Released[i].Since.Unix()
}

// advance records the tick that follows last. A run whose last tick the hub has lost cannot go on,
// since its next one would vouch for those in between, so it becomes the run named fresh.
func (s *state) advance(last tick, fresh string, now time.Time) tick {
	next := tick{last.run, max(now.Unix(), last.second+1, s.Memory.Horizon+1)}
	if last.run == "" || s.Memory.Runs[last.run] < last.second {
		next.run = fresh
	}
	if s.Memory.Runs == nil {
		s.Memory.Runs = map[string]int64{}
	}
	s.Memory.Runs[next.run] = max(s.Memory.Runs[next.run], next.second)
	if len(s.Memory.Runs) > mostRuns {
		s.Memory.Horizon = max(s.Memory.Horizon, slices.Min(slices.Collect(maps.Values(s.Memory.Runs))))
		maps.DeleteFunc(s.Memory.Runs, func(_ string, second int64) bool { return second <= s.Memory.Horizon })
	}
	return next
}

// weigh engages the brake for a member that has a copy of this tick, unless it is remembered.
func (s *state) weigh(member string, t tick, now time.Time) {
	if s.remembers(member, t) {
		return
	}
	since := t.second
	if !s.isEngaged(member) {
		since = max(since, now.Unix())
	}
	s.Engaged = put(s.Engaged, v1alpha1.BrakedMember{Name: member, Since: metav1.Unix(since, 0)})
}

func (s *state) release(member string) {
	if i, found := find(s.Engaged, member); found {
		s.Released = put(s.Released, s.Engaged[i])
		s.Engaged = slices.Delete(s.Engaged, i, i+1)
	}
	if len(s.Engaged) == 0 {
		s.Held = nil
	}
}

// list replaces the entries of the given objects, and leaves those of other controllers' alone.
func (s *state) list(objects map[policies.Key][]Hold) {
	s.Held = slices.DeleteFunc(s.Held, func(held v1alpha1.HeldCopies) bool {
		_, replaced := objects[policies.Key(held.CopyReference)]
		return replaced
	})
	for key, holds := range objects {
		byAction := map[string][]string{}
		for _, hold := range holds {
			if s.isEngaged(hold.Member) {
				byAction[hold.Action] = append(byAction[hold.Action], hold.Member)
			}
		}
		for action, members := range byAction {
			s.Held = append(s.Held, v1alpha1.HeldCopies{
				CopyReference: v1alpha1.CopyReference(key), Action: action,
				Count: int32(len(members)), Members: members[:min(len(members), mostNamed)],
			})
		}
	}
	// In a fixed order, so that all writers agree on what is left out. Deletions come first.
	slices.SortFunc(s.Held, func(a, b v1alpha1.HeldCopies) int {
		return cmp.Or(strings.Compare(a.Action, b.Action), policies.Key(a.CopyReference).Compare(policies.Key(b.CopyReference)))
	})
	s.Held = s.Held[:min(len(s.Held), MostListed)]
}

package scheduler

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// candidate is one member in the course of one decision.
type candidate struct {
	*snapshot.Member
	index int
	findings
}

// findings is what the steps have found out about a member so far.
type findings struct {
	previous *v1alpha1.ClusterShare // nil without a copy
	share    *v1alpha1.ClusterShare // set once it is chosen or held
	copy     *rendering

	reason *reason // why it is rejected or held
	// barred is why it would be rejected if it had no copy yet.
	barred    *reason
	taintedAt *metav1.Time // when it was first seen with a NoExecute taint that has no time

	state       state
	eligibility eligibility
	incumbent   bool // it has a copy by the object's own decision
	matched     bool // it is among the policy's clusters
	avoided     bool // it has a PreferNoSchedule taint that is not tolerated
	ranked      bool // it has a position
	weighed     bool // it has a claim
	picked      bool // it is within the limit or spread, if there is one

	position
	claim
}

type state uint8

const (
	open state = iota
	rejected
	held
	chosen
)

// eligibility is what a member that passed the filter may get. Higher is less.
type eligibility uint8

const (
	schedulable eligibility = iota
	cordoned                // it keeps what it has, and gets no more
	failed                  // unready past its toleration: it keeps only what no other can take
	draining                // leaving or tainted NoExecute: likewise, but a full copy needs no replacement
)

// reject rules a member out, and so withdraws its copy.
func (c *candidate) reject(why *reason) { c.state, c.reason = rejected, why }

// bar rejects a member that has no copy, and lowers the eligibility of one that has.
func (c *candidate) bar(to eligibility, why *reason) {
	if c.state != open {
		return
	}
	c.barred, c.eligibility = cmp.Or(c.barred, why), max(c.eligibility, to)
	if !c.incumbent {
		c.reject(why)
	}
}

// passOver rejects a member that could have had a copy. The reason it gives is the one that the
// next decision will find, so that the status does not change when nothing else does.
func (c *candidate) passOver(why *reason) {
	if c.barred != nil {
		why = c.barred
	}
	c.reject(why)
}

func (c *candidate) isOpen() bool     { return c.state == open }
func (c *candidate) isNewcomer() bool { return !c.incumbent }
func (c *candidate) isEvicted() bool  { return c.reason != nil && c.reason.evicts }
func (c *candidate) isChosen() bool   { return c.state == chosen }

// those returns the candidates for which keep is true. The result may be list itself.
func those(list []*candidate, keep func(*candidate) bool) []*candidate {
	for i, c := range list {
		if !keep(c) {
			kept := append(make([]*candidate, 0, 128), list[:i]...)
			for _, c := range list[i+1:] {
				if keep(c) {
					kept = append(kept, c)
				}
			}
			return slices.Clone(kept) // so that kept can be on the stack
		}
	}
	return list
}

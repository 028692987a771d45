package scheduler

import (
	"github.com/celfed/celfed/api/v1alpha1"
)

// candidate is one member in the course of one decision.
type candidate struct {
	*member
	index int
	findings
}

// findings is what the decision has found out about a member so far.
type findings struct {
	previous *v1alpha1.ClusterShare // nil without a copy
	share    *v1alpha1.ClusterShare // set once it is chosen or held
	copy     *variant

	reason *reason // why it is rejected or held
	// barred is why it would be rejected if it had no copy yet.
	barred *reason

	state     state
	standing  standing
	incumbent bool // it has a copy by the object's own decision
	matched   bool // it is among the policy's clusters
	avoided   bool // it has a PreferNoSchedule taint that is not tolerated
	measured  bool // it has a rank
	picked    bool // it is within the limit or spread, if there is one

	rank
	claim
}

type state uint8

const (
	open state = iota
	rejected
	held
	chosen
)

// standing is how welcome a member that passed the filter is. Higher is worse.
type standing uint8

const (
	welcome  standing = iota
	closed            // it keeps what it has, and gets no more
	lapsed            // unready past its toleration: it keeps only what no other can take
	draining          // leaving or tainted NoExecute: likewise, but a full copy needs no replacement
)

// named returns the candidate of that name, or nil if the fleet has none.
func (d *decider) named(name string) *candidate {
	if i, ok := d.Fleet.index[name]; ok {
		return &d.candidates[i]
	}
	return nil
}

// stillOpen lists the candidates that are neither rejected nor held. Once it has been called, only
// [decider.fail] may take one out, and the next call reuses the list.
func (d *decider) stillOpen() []*candidate {
	if d.listCurrent {
		return d.list
	}
	// The list is mostly the last decision's, and writing a pointer is dear while the collector runs.
	list, n := d.list[:len(d.candidates)], 0
	for i := range d.candidates {
		if c := &d.candidates[i]; c.state == open {
			if list[n] != c {
				list[n] = c
			}
			n++
		}
	}
	d.list, d.listCurrent = list[:n], true
	return d.list
}

// settle marks the takers as chosen, and passes over the other open candidates.
func (d *decider) settle(takers []*candidate, why func(*candidate) *reason) {
	list := d.stillOpen()
	for _, c := range takers {
		c.state = chosen
	}
	for _, c := range list {
		if c.state == open {
			c.passOver(why(c))
		}
	}
}

// sortOut lists the placed candidates, and counts the rejected ones under their reasons.
func (d *decider) sortOut() {
	placed := d.list[:0] // none is open any longer
	for i := range d.candidates {
		switch c := &d.candidates[i]; {
		case c.state == chosen || c.state == held:
			placed = append(placed, c)
		case c.state == rejected && c.reason != nil:
			if c.reason.count++; c.reason.count <= maxRejectedNames {
				d.nameRejected(c)
			}
		}
	}
	d.placed = placed
}

// reject rules a member out, and so withdraws its copy.
func (c *candidate) reject(why *reason) {
	c.state, c.reason = rejected, why
}

// fail holds a member's copy, or rejects a member that has none.
func (d *decider) fail(c *candidate, why *reason) {
	d.listCurrent = false
	if !c.incumbent || why.evicts {
		c.reject(why)
		return
	}
	share := *c.previous
	share.Hold, share.Stays, share.WithdrawAt = why.hold(), "", nil
	c.state, c.reason, c.share = held, why, &share
	if !share.ForDependants {
		d.held = append(d.held, c)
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

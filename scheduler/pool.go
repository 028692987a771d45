package scheduler

import (
	"slices"
	"sync"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/apportion"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// pool has a candidate for each member. The steps narrow it, until each is chosen, held or rejected.
type pool struct {
	fleet    *Fleet
	all      []candidate             // by name
	held     []*candidate            // those whose counts are settled apart from the division
	departed []v1alpha1.ClusterShare // on members that have left the fleet

	// Working space.
	members     []*snapshot.Member // that all was made for
	list        []*candidate       // see open
	listCurrent bool
	placed      []*candidate
	claims      []apportion.Claim
}

// pools reuses them, since for a large fleet one would be most of what a decision allocates. It is not a
// Fleet's own, which would keep each outdated Fleet alive for two collections.
var pools = sync.Pool{New: func() any { return &pool{} }}

func newPool(fleet *Fleet, was previous) *pool {
	p, members := pools.Get().(*pool), fleet.Members
	p.fleet, p.held, p.departed, p.listCurrent = fleet, nil, nil, false
	if len(members) > 0 && len(members) == len(p.members) && &members[0] == &p.members[0] {
		for i := range p.all {
			p.all[i].findings = findings{}
		}
	} else {
		p.members, p.list, p.all = members, slices.Grow(p.list[:0], len(members)), slices.Grow(p.all[:0], len(members))[:len(members)]
		for i, m := range members {
			p.all[i] = candidate{Member: m, index: i}
		}
	}
	for i := 0; was.exists() && i < len(was.Spec.Clusters); i++ {
		share := &was.Spec.Clusters[i]
		if c := p.named(share.Name); c != nil {
			c.previous, c.incumbent = share, !share.ForDependants
		}
	}
	return p
}

func (p *pool) release() {
	p.fleet = nil
	pools.Put(p)
}

// each yields every candidate, by name.
func (p *pool) each(yield func(*candidate) bool) {
	for i := range p.all {
		if !yield(&p.all[i]) {
			return
		}
	}
}

// named returns nil if the fleet has no such member.
func (p *pool) named(name string) *candidate {
	if i, ok := p.fleet.Index(name); ok {
		return &p.all[i]
	}
	return nil
}

// namesOf lists the first few candidates for which keep is true.
func (p *pool) namesOf(keep func(*candidate) bool) string {
	var names []string
	for c := range p.each {
		if keep(c) {
			names = append(names, c.Name)
		}
	}
	return listed(names)
}

// open lists the candidates that are neither rejected nor held. Once it has been called, only
// [pool.fail] and [pool.rejectOpen] may take one out, and the next call reuses the list.
func (p *pool) open() []*candidate {
	if p.listCurrent {
		return p.list
	}
	// The list is mostly the last decision's, and writing a pointer is dear while the collector runs.
	list, n := p.list[:len(p.all)], 0
	for c := range p.each {
		if c.state == open {
			if list[n] != c {
				list[n] = c
			}
			n++
		}
	}
	p.list, p.listCurrent = list[:n], true
	return p.list
}

func (p *pool) reopen(c *candidate) { c.state, c.reason, p.listCurrent = open, nil, false }

func (p *pool) rejectOpen(c *candidate, why *reason) {
	c.reject(why)
	p.listCurrent = false
}

// rejectAll gives no reason, since the members were not looked at.
func (p *pool) rejectAll() {
	for c := range p.each {
		c.reject(nil)
	}
}

// fail holds a member's copy, or rejects a member that has none.
func (p *pool) fail(c *candidate, why *reason) {
	if p.rejectOpen(c, why); !c.incumbent || why.evicts {
		return
	}
	share := heldShare(*c.previous, why.hold())
	if c.state, c.share = held, &share; !share.ForDependants {
		p.held = append(p.held, c)
	}
}

func heldShare(share v1alpha1.ClusterShare, why string) v1alpha1.ClusterShare {
	share.Hold, share.Stays, share.WithdrawAt = why, "", nil
	return share
}

// settle marks the takers as chosen, and passes over the other open candidates.
func (p *pool) settle(takers []*candidate, why func(*candidate) *reason) {
	list := p.open()
	for _, c := range takers {
		c.state = chosen
	}
	for _, c := range list {
		if c.state == open {
			c.passOver(why(c))
		}
	}
}

// sortOut returns the chosen and the held candidates, by name, and the others by their reasons.
func (p *pool) sortOut() (placed []*candidate, others rejections) {
	placed = p.placed[:0]
	for c := range p.each {
		switch {
		case c.state == chosen || c.state == held:
			placed = append(placed, c)
		case c.state == rejected && c.reason != nil:
			others.add(c)
		}
	}
	p.placed = placed
	return placed, others
}

// fixed counts the shares that no division can change.
func (p *pool) fixed() int { return len(p.held) + len(p.departed) }

// remainder is the part of a total that those do not account for.
func (p *pool) remainder(want *intent, total int64) int64 {
	for _, c := range p.held {
		total -= want.countOf(c.share)
	}
	return max(total-want.sumOf(p.departed), 0)
}

// unplaceable is the number of replicas left over when no member takes any.
func (p *pool) unplaceable(want *intent) int64 {
	if !want.divided() {
		return 0
	}
	return p.remainder(want, want.total)
}

package capacity

import (
	"iter"
	"math"

	corev1 "k8s.io/api/core/v1"
)

// Usage is what one object already has on a member.
type Usage struct {
	Size       *Size // of its previous decision; nil without one
	Decided    int64
	Unreported int64 // the part of Decided that the member's report leaves out
}

// Reported is the number of the replicas that the member counts among its requests.
func (u Usage) Reported() int64 { return u.Decided - u.Unreported }

// othersIn yields the Pods of some loads, without the object's own.
func (u Usage) othersIn(loads ...*Load) iter.Seq[pods] {
	return func(yield func(pods) bool) {
		for i, load := range loads {
			for j := 0; load != nil && j < len(load.pods); j++ {
				other := load.pods[j]
				for k := 0; i == 0 && u.Size != nil && k < len(u.Size.parts); k++ {
					if part := u.Size.parts[k]; part.id == other.id {
						other.count -= u.Unreported * part.count
					}
				}
				if other.count > 0 && !yield(other) {
					return
				}
			}
		}
	}
}

// Fit returns how many replicas of one size the member's Nodes have room for. The loads are the Pods that its
// report leaves out: those of this scheduler, own's included, and those of others. Either may be nil.
func (r *Report) Fit(size *Size, own Usage, ours, foreign *Load) int64 {
	switch {
	case !size.isOnePod():
		return r.fitSeveral(size, own, own.othersIn(ours, foreign))
	case own.Size == nil && ours == nil && foreign == nil:
		return r.reachOf(size.parts[0].pod).alone
	default:
		return r.fitOne(size.parts[0].pod, own, ours, foreign)
	}
}

func (r *Report) fitOne(p *pod, own Usage, ours, foreign *Load) int64 {
	reach := r.reachOf(p)
	var buffer [8]amount
	free, taken := amounts(buffer[:0]), 0.0
	for _, need := range p.needs {
		free = append(free, amount{need.name, r.freeIn(reach.sure, need.name)})
	}
	for other := range own.othersIn(ours, foreign) {
		n := r.mayLandIn(reach.sure, other)
		// Smaller Pods may go into the gaps, but one that is at least as large surely takes a slot.
		free, taken = free.plus(-n, other.needs), taken+n*p.needs.within(other.needs)
	}
	var running, decided float64
	var present *pod
	if own.Size != nil && own.Size.isOnePod() {
		present = own.Size.parts[0].pod
		running, decided = p.inPlaceOf(present, own.Reported()), p.inPlaceOf(present, own.Decided)
	}
	slots := reach.slots - taken
	if present != nil && r.choiceOf(present.where).possible&reach.sure != 0 {
		free, slots = free.plus(float64(own.Reported()), present.needs), slots+running
	}
	fit := min(p.needs.within(free), reach.domains)
	if !r.isOneLargeNode() {
		fit = min(fit, slots)
	}
	conceivable := r.whenEmpty(p, reach.possible)
	if workload := p.apart.OnePerNode; workload != "" {
		nodes := reach.nodes - math.Floor(taken/reach.fewest)
		if present != nil && present.needs.within(p.needs) >= 1 { // or a Node that is full for the old Pod may have room for the new
			nodes += min(r.fullNodes[workload], running)
		}
		conceivable = min(conceivable, r.nodesIn(reach.possible))
		fit = min(fit, nodes)
	}
	// Pods that are scheduled and not yet ready are in both the report and the unreported load. Were they not counted
	// as room here, they would push each other out. Those that run stay even on Nodes that would not be chosen now.
	fit = max(min(max(fit, decided), conceivable), running)
	return int64(max(min(fit, r.whenEmpty(p, reach.tolerated)), 0))
}

func (r *Report) isOneLargeNode() bool { return len(r.pools) == 1 && r.pools[0].uncounted }

// inPlaceOf returns how many of the Pod fit where n of an object's present ones run. A member's new defaults do not
// change the Pods that exist.
func (p *pod) inPlaceOf(present *pod, n int64) float64 {
	if p.stated.within(present.needs) >= 1 {
		return float64(n)
	}
	return p.needs.withinTotal(func(name corev1.ResourceName) float64 { return float64(n) * present.needs.of(name) })
}

// mayLandIn returns the most of some reserved Pods that can end up in some pools.
func (r *Report) mayLandIn(among poolSet, reserved pods) float64 {
	switch possible := r.choiceOf(reserved.where).possible; {
	case possible&among == 0:
		return 0
	case possible&^among == 0:
		return float64(reserved.count)
	default:
		return min(float64(reserved.count), r.count(reserved.pod, &choice{sure: possible & among}).slots)
	}
}

// Package capacity works out how many Pods of one size a member has room for.
package capacity

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Unlimited is the fit of a member that reports no capacity, and the default max.
const Unlimited = math.MaxInt32

// Report is what a member reports of its room.
type Report struct {
	allocatable, requested, free amounts
	nodes                        []nodeGroup // empty: one large Node
}

type nodeGroup struct {
	count float64
	free  amounts
}

// NewReport returns nil for a member that reports no capacity.
func NewReport(status *v1alpha1.MemberClusterStatus) *Report {
	if len(status.Allocatable) == 0 {
		return nil
	}
	unstated := unstatedIn(status.Allocatable, corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
	roomIn := func(stated corev1.ResourceList) amounts {
		return slices.Concat(amountsOf(stated), unstated, unstatedIn(stated, corev1.ResourcePods))
	}
	c := &Report{allocatable: roomIn(status.Allocatable), requested: amountsOf(status.Requested)}
	for _, total := range c.allocatable {
		c.free = append(c.free, amount{total.name, max(0, total.units-c.requested.of(total.name))})
	}
	for _, group := range status.Nodes {
		c.nodes = append(c.nodes, nodeGroup{float64(group.Count), roomIn(group.Available)})
	}
	return c
}

// unstatedIn gives no limit to the named resources that a report leaves out. They are ones that every
// Node has; any other that is left out, such as a GPU, is one that the member lacks.
func unstatedIn(report corev1.ResourceList, names ...corev1.ResourceName) (unstated amounts) {
	for _, name := range names {
		if _, stated := report[name]; !stated {
			unstated = append(unstated, amount{name, math.Inf(1)})
		}
	}
	return unstated
}

// MayInclude returns the most Pods of one size that the reported requests can account for.
func (r *Report) MayInclude(size PodSize) int64 {
	size.needs = slices.DeleteFunc(slices.Clone(size.needs), func(need amount) bool { return r.requested.of(need.name) == 0 })
	if len(size.needs) == 0 {
		return 0
	}
	return int64(size.within(r.requested))
}

// Usage is what one object already has on a member.
type Usage struct {
	Size       *PodSize // of its previous decision; nil without one
	Decided    int64
	Unreported int64 // the part of Decided that the member's report leaves out
}

// Fit returns how many Pods of one size the member has room for. unreported is the loads of all the
// decisions that its report leaves out, own's included; some may be nil.
func (r *Report) Fit(size PodSize, own Usage, unreported ...*Load) int64 {
	unreported = slices.DeleteFunc(unreported, func(l *Load) bool { return l == nil })
	// reclaimable is how many of the new Pods fit where n of the object's present ones run.
	reclaimable := func(n int64) float64 {
		if n == 0 {
			return 0
		}
		if size.within(own.Size.needs) >= 1 {
			return float64(n)
		}
		return size.withinTotal(func(name corev1.ResourceName) float64 { return float64(n) * own.Size.needs.of(name) })
	}

	fit := size.withinTotal(func(name corev1.ResourceName) float64 {
		free := r.free.of(name)
		for _, l := range unreported {
			free -= l.total.of(name)
		}
		if own.Size != nil {
			free += float64(own.Decided) * own.Size.needs.of(name)
		}
		return free
	})
	if len(r.nodes) > 0 {
		slots := r.slots(size) + reclaimable(own.Reported())
		// Smaller Pods may go into the gaps, but one that is at least as large surely takes a slot.
		for _, l := range unreported {
			for _, other := range l.pods {
				slots -= float64(other.count) * size.within(other.size.needs)
			}
		}
		if own.Size != nil {
			slots += float64(own.Unreported) * size.within(own.Size.needs)
		}
		fit = min(fit, slots)
	}
	// Pods that are scheduled and not yet ready are in both the report and the unreported load.
	// Were they not counted as room here, they would push each other out.
	fit = min(max(fit, reclaimable(own.Decided)), size.within(r.allocatable))
	return int64(max(fit, 0))
}

// slots returns how many Pods of one size the Nodes can take, each Pod being on one Node.
func (r *Report) slots(size PodSize) (n float64) {
	for _, group := range r.nodes {
		n += group.count * size.within(group.free)
	}
	return n
}

// Reported is the number of the Pods that the member counts among its requests.
func (u Usage) Reported() int64 { return u.Decided - u.Unreported }

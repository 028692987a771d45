// Package capacity works out how many replicas of one size a member has room for: on its Nodes (fit.go, and
// packing.go for a replica of several Pods), and within a namespace's quotas (quota.go).
package capacity

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Unlimited is the fit of a member that reports no capacity, and the default max.
const Unlimited = math.MaxInt32

// maxPools is how many a poolSet holds: those of a status and of a spec.
const maxPools = 64

// Report is what a member reports of its room, and what its autoscaler can add. It is safe to share.
type Report struct {
	pools []pool
	// groups are the rows of a table that has a column for each resource.
	groups    []nodeGroup
	columns   []column
	requested amounts
	fullNodes map[string]float64

	untainted choice
	choices   memo[choice]
	reaches   memo[reach]
}

// pool is Nodes that suit the same Pods.
type pool struct {
	node    corev1.Node // an example, with their labels and taints
	unknown []string
	// unlabelled is the one pool of a report that has none, which is taken to suit every selector.
	unlabelled bool
	// uncounted is such a pool that lists no Nodes either. It has one large one.
	uncounted bool
	// future is the Nodes that an autoscaler can add.
	future bool

	nodes             float64
	allocatable, free amounts
}

type nodeGroup struct {
	pool  int
	count float64
	free  amounts
}

// column is the room for one resource on a Node of each group.
type column struct {
	name corev1.ResourceName
	free []float64
}

// NewReport returns nil for a member that neither reports nor declares any capacity.
func NewReport(member *v1alpha1.MemberCluster) *Report {
	status := &member.Status
	r := &Report{requested: amountsOf(status.Requested), fullNodes: map[string]float64{}}
	for _, reported := range status.Pools[:min(len(status.Pools), v1alpha1.MaxNodePools)] {
		r.addReported(reported, status.NodeLabels)
	}
	if len(r.pools) > 0 {
		r.requested = r.requestedInPools(r.requested)
	} else if len(status.Allocatable) > 0 {
		r.addUnlabelled(status)
	}
	for _, declared := range member.Spec.AutoscaledPools[:min(len(member.Spec.AutoscaledPools), maxPools-len(r.pools))] {
		r.addFuture(declared)
	}
	if len(r.pools) == 0 {
		return nil
	}
	for _, full := range status.FullNodes {
		r.fullNodes[full.Workload] = float64(max(full.Count, 0))
	}
	r.tabulate()
	r.untainted = r.choose(&constraints{})
	return r
}

func (r *Report) addReported(reported v1alpha1.NodePool, common map[string]string) {
	p := pool{unknown: reported.UnknownLabels}
	p.node.Labels, p.node.Spec.Taints = merged(common, reported.Labels), reported.Taints
	stated := corev1.ResourceList{}
	maps.Copy(stated, reported.Allocatable)
	for _, group := range reported.Nodes {
		maps.Copy(stated, group.Available)
	}
	unstated := unstatedIn(stated, corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
	for _, group := range reported.Nodes {
		r.addGroup(&p, float64(group.Count), roomIn(group.Available, unstated))
	}
	if p.allocatable = roomIn(reported.Allocatable, unstated); len(reported.Allocatable) == 0 {
		p.allocatable = slices.Concat(unstatedIn(nil, slices.Collect(maps.Keys(stated))...), p.allocatable)
	}
	r.pools = append(r.pools, p)
}

// addUnlabelled takes the report of an earlier release, or a short one from a file.
func (r *Report) addUnlabelled(status *v1alpha1.MemberClusterStatus) {
	unstated := unstatedIn(status.Allocatable, corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
	p := pool{unlabelled: true, uncounted: len(status.Nodes) == 0, allocatable: roomIn(status.Allocatable, unstated)}
	var free amounts
	for _, total := range p.allocatable {
		free = append(free, amount{total.name, max(0, total.units-r.requested.of(total.name))})
	}
	if p.uncounted {
		r.addGroup(&p, 1, free)
	}
	for _, group := range status.Nodes {
		r.addGroup(&p, float64(group.Count), roomIn(group.Available, unstated))
	}
	p.free = free
	r.pools = append(r.pools, p)
}

// addFuture adds as many Nodes as a pool lacks of its maximum. Any Node that may be the pool's counts as one.
func (r *Report) addFuture(declared v1alpha1.AutoscaledPool) {
	identity, count := constraintsOf(&v1alpha1.PodShape{NodeSelector: declared.Labels}), float64(declared.MaxNodes)
	for i := range r.pools {
		existing, v := &r.pools[i], yes
		if identity != nil {
			v, _ = identity.choose(existing)
		}
		if v != no && !existing.future && !existing.uncounted && (existing.unlabelled || hasTaints(existing.node.Spec.Taints, declared.Taints)) {
			count -= existing.nodes
		}
	}
	p := pool{future: true}
	p.node.Labels, p.node.Spec.Taints = merged(map[string]string{corev1.LabelOSStable: string(corev1.Linux)}, declared.Labels), declared.Taints
	unstated := unstatedIn(declared.Available, corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage)
	r.addGroup(&p, count, roomIn(declared.Available, unstated))
	p.allocatable = p.free
	r.pools = append(r.pools, p)
}

func hasTaints(all, some []corev1.Taint) bool {
	return !slices.ContainsFunc(some, func(wanted corev1.Taint) bool {
		return wanted.Effect != corev1.TaintEffectPreferNoSchedule && !slices.ContainsFunc(all, func(t corev1.Taint) bool { return t.MatchTaint(&wanted) })
	})
}

// addGroup is for the pool that is added next.
func (r *Report) addGroup(p *pool, count float64, free amounts) {
	if count > 0 {
		r.groups = append(r.groups, nodeGroup{len(r.pools), count, free})
		p.nodes, p.free = p.nodes+count, p.free.plus(count, free)
	}
}

func (r *Report) tabulate() {
	for i, group := range r.groups {
		for _, free := range group.free {
			at := slices.IndexFunc(r.columns, func(c column) bool { return c.name == free.name })
			if at < 0 {
				at, r.columns = len(r.columns), append(r.columns, column{free.name, make([]float64, len(r.groups))})
			}
			r.columns[at].free[i] = free.units
		}
	}
}

// requestedInPools adds what is in use on tainted Nodes, which `status.requested` leaves out.
func (r *Report) requestedInPools(requested amounts) amounts {
	for i := range r.pools {
		p := &r.pools[i]
		for _, total := range p.allocatable {
			if len(p.node.Spec.Taints) > 0 && !math.IsInf(total.units, 1) {
				requested = requested.plus(1, amounts{{total.name, max(0, total.units-p.free.of(total.name))}})
			}
		}
	}
	return requested
}

func merged(under, over map[string]string) map[string]string {
	all := make(map[string]string, len(under)+len(over))
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func roomIn(stated corev1.ResourceList, unstated amounts) amounts {
	return slices.Concat(amountsOf(stated), unstated, unstatedIn(stated, corev1.ResourcePods))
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

// MayInclude returns the most replicas of one size that the reported requests can account for.
func (r *Report) MayInclude(size *Size) int64 {
	needs := slices.DeleteFunc(size.needs(), func(need amount) bool { return need.units == 0 || r.requested.of(need.name) == 0 })
	if len(needs) == 0 {
		return 0
	}
	return int64(needs.within(r.requested))
}

// CanGrowFor reports whether the member's autoscaler can add a Node that takes one of a replica's Pods.
func (r *Report) CanGrowFor(size *Size) bool {
	return slices.ContainsFunc(size.parts, func(part pods) bool {
		sure := r.choiceOf(part.where).sure
		return slices.ContainsFunc(r.groups, func(g nodeGroup) bool {
			return r.pools[g.pool].future && sure.has(g.pool) && part.needs.within(g.free) >= 1
		})
	})
}

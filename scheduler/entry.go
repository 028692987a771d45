package scheduler

import (
	"iter"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// reportDelay is how long a member may take to count ready Pods in the capacity that it reports.
const reportDelay = 20 * time.Second

// entry is what the Ledger keeps of one decision.
type entry struct {
	placement *v1alpha1.Placement     // nil if the source has none
	shares    []v1alpha1.ClusterShare // sorted; the members that are due a copy
	overrides []v1alpha1.ClusterPatch // of a hand-written Placement
	leaving   []string                // the members that still have one that is no longer due
	delivered bool
	draft     bool // nothing runs by it yet

	podLabels labels.Set      // of a workload that serves
	selector  labels.Selector // of a Service or a PodDisruptionBudget

	size     *podSize // nil unless it is a workload
	replicas int32    // of a full copy
	reports  map[string]report
	overrun  map[string]int32 // see overrunOf

	readObjects, readPlacements []Key
	followed                    *neighbourhood // set if it would move when they do
	readRoom                    bool           // of a member that reports it
	wantsRoom                   bool           // it would move if there were more
	tracksRoom                  bool           // or if there were less
	interest                    *interest
}

// report is what is known of one copy's Pods.
type report struct {
	decided  *int32 // nil: the share's count
	reported int32  // the Pods that the member counts among its requests
}

func restoredEntry(stored Stored, now time.Time) *entry {
	p := stored.Placement
	e := newEntry(p, slices.SortedFunc(slices.Values(p.Spec.Clusters), byName), p.Spec.Demand)
	if e.delivered = holds(p, v1alpha1.ConditionDelivered); p.IsHandWritten() {
		e.overrides = stored.Overrides
	}
	e.readStatus(true, func(state *v1alpha1.CopyStatus) int32 {
		if state.Since != nil && now.Before(state.Since.Add(reportDelay)) {
			return 0
		}
		return unlimited
	})
	return e
}

func newEntry(p *v1alpha1.Placement, shares []v1alpha1.ClusterShare, demand *v1alpha1.Demand) *entry {
	e := &entry{placement: p, shares: shares}
	if demand != nil {
		e.size, e.replicas = new(sizeOf(demand.Requests)), demand.Replicas
	}
	return e
}

// readStatus takes from the Placement's status which Pods a member has counted: the ready ones, but
// no more than mostReported gives.
func (e *entry) readStatus(linger bool, mostReported func(*v1alpha1.CopyStatus) int32) {
	for i := range e.placement.Status.Clusters {
		state := &e.placement.Status.Clusters[i]
		if shareOf(e.shares, state.Name) == nil {
			if linger {
				e.leaving = append(e.leaving, state.Name)
			}
			continue
		}
		if e.size == nil {
			continue
		}
		var r report
		switch {
		case state.State == v1alpha1.CopyCompleted:
			r.decided = new(int32(0))
		case state.ReadyReplicas != nil:
			r.reported = min(*state.ReadyReplicas, mostReported(state))
		case state.State == v1alpha1.CopyHealthy:
			r.reported = mostReported(state)
		}
		if e.placement.Spec.Autoscaled {
			r.decided = state.Replicas
		}
		e.setReport(state.Name, r)
	}
	if linger && e.placement.Spec.Autoscaled {
		e.overrun = overrunOf(e.shares, e.placement.Status.Clusters)
	}
}

func (e *entry) setReport(cluster string, r report) {
	if e.reports == nil {
		e.reports = map[string]report{}
	}
	e.reports[cluster] = r
}

// unmeasured is true of a restored Placement that has copies and does not say how much room they take.
func (e *entry) unmeasured() bool { return e != nil && e.size == nil && len(e.shares) > 0 }

func (e *entry) tenancy(cluster string) tenancy {
	if e == nil || e.size == nil {
		return tenancy{}
	}
	if share := shareOf(e.shares, cluster); share != nil {
		return e.tenancyOf(share)
	}
	return tenancy{}
}

func (e *entry) tenancyOf(share *v1alpha1.ClusterShare) tenancy {
	decided, r := e.replicas, e.reports[share.Name]
	if r.decided != nil {
		decided = *r.decided
	} else if share.Replicas != nil {
		decided = *share.Replicas
	}
	return tenancy{e.size, int64(decided), max(0, int64(decided)-int64(r.reported))}
}

func (e *entry) handWritten() bool {
	return e != nil && e.placement != nil && IsHandWritten(e.placement)
}

func (e *entry) scheduled() bool {
	return meta.IsStatusConditionTrue(e.placement.Status.Conditions, v1alpha1.ConditionScheduled)
}

// requirement is a dependency or the Namespace, and where it is needed; nil stands for every member.
type requirement struct {
	key      Key
	clusters []string
}

func (e *entry) needs(key Key) []requirement {
	if e == nil || e.placement == nil || len(e.shares)+len(e.leaving) == 0 || e.placement.Spec.Publish == v1alpha1.PublishOnly && len(e.leaving) == 0 {
		return nil
	}
	var all []requirement
	if key.Namespace != "" {
		all = append(all, requirement{key: policies.NamespaceKey(key.Namespace)})
	}
	for _, dependency := range e.placement.Spec.Dependencies {
		all = append(all, requirement{policies.KeyIn(key.Namespace, dependency.Target), dependency.Clusters})
	}
	return all
}

// members yields those that are due a copy, and are among some if that is not empty.
func (e *entry) members(some []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range some {
			if shareOf(e.shares, name) != nil && !yield(name) {
				return
			}
		}
		for i := 0; len(some) == 0 && i < len(e.shares); i++ {
			if !yield(e.shares[i].Name) {
				return
			}
		}
	}
}

func (e *entry) ownMembers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range e.shares {
			if !e.shares[i].ForDependants && !yield(e.shares[i].Name) {
				return
			}
		}
	}
}

// isNeighbour leaves out the objects that rebalance or follow, which go where others do and would
// otherwise keep them there.
func (e *entry) isNeighbour() bool {
	return e.placement != nil && !e.handWritten() && e.placement.Spec.IntentHash != "" && len(e.placement.Spec.Policies) > 0 &&
		!e.placement.Spec.Rebalanced && e.placement.Spec.Follows == nil && e.placement.Spec.Target.Kind != "Namespace"
}

func (e *entry) neighbourhood(key Key) neighbourhood {
	spec := &e.placement.Spec
	if len(spec.Policies) == 0 {
		return neighbourhood{}
	}
	return neighbourhoodOf(key.Namespace, spec.Policies[0], spec.IntentHash)
}

// holds reports whether a condition is true of a Placement's current generation.
func holds(p *v1alpha1.Placement, conditionType string) bool {
	c := meta.FindStatusCondition(p.Status.Conditions, conditionType)
	return c != nil && c.Status == metav1.ConditionTrue && c.ObservedGeneration == p.Generation
}

// newEntry makes the entry for this decision's Placement, which may be nil.
func (d *decider) newEntry(p *v1alpha1.Placement, shares []v1alpha1.ClusterShare, demand *v1alpha1.Demand) *entry {
	e := newEntry(p, shares, demand)
	e.readObjects, e.readPlacements, e.selector = d.readObjects, d.readPlacements, d.selector
	if p == nil {
		return e
	}
	e.draft = d.Draft
	if d.source != nil && serves(d.source.Type) {
		e.podLabels = d.source.Type.PodLabels(d.source.Object)
	}
	e.delivered = d.previous != nil && holds(d.previous, v1alpha1.ConditionDelivered) &&
		slices.EqualFunc(d.previous.Spec.Clusters, p.Spec.Clusters, sameShare)
	e.readStatus(!d.settled, func(state *v1alpha1.CopyStatus) int32 {
		m := d.Fleet.member(state.Name)
		if d.settled || m == nil || m.room == nil || state.Since == nil || d.reached(state.Since.Add(reportDelay)) {
			return unlimited
		}
		if d.recorded == nil {
			return 0
		}
		before := d.recorded.tenancy(state.Name)
		return int32(before.decided - before.unreported)
	})
	if d.settled {
		d.carryReports(e)
	}
	e.interest = d.interest()
	if d.Policies.IsAutoscaler(d.Key) && d.leader != nil && d.leader.overrun != nil {
		e.interest.selectors = append(e.interest.selectors, nil) // the members that its target is leaving matter too
	}
	if d.orderMatters && (d.rebalances() || len(shares) == 0) {
		e.followed = new(d.neighbourhood())
	}
	// What stays is weighed against the room elsewhere at every decision.
	unsettled := d.rebalances() || slices.ContainsFunc(shares, func(s v1alpha1.ClusterShare) bool { return s.Stays != "" })
	e.readRoom, e.tracksRoom = d.readRoom, d.readRoom && unsettled
	e.wantsRoom = d.readFit && (unsettled || d.outcome.left > 0 || len(shares) == 0 || len(d.ceilings) > 0 ||
		d.rule != nil && d.rule.Tier != nil)
	return e
}

// carryReports keeps counting as reported the Pods that were, where a plan has no status to say so.
func (d *decider) carryReports(e *entry) {
	if e.size == nil || d.previous == nil {
		return
	}
	for _, share := range e.shares {
		c := d.named(share.Name)
		if _, known := e.reports[share.Name]; known || c == nil {
			continue
		}
		if before := d.tenancyOn(c, e.size); before.decided > before.unreported {
			e.setReport(share.Name, report{reported: int32(before.decided - before.unreported)})
		}
	}
}

package scheduler

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	resources "k8s.io/apiserver/pkg/quota/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler/internal/ledger"
	"github.com/celfed/celfed/scheduler/internal/quota"
)

var daemonSet = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}

// account is a source's standing with its namespace's FleetQuotas in one cycle. It measures the copies, and
// writes down their charges. What may grow is settled in quota.go. It is nil where no quota has a say.
type account struct {
	cy     *cycle
	pool   *pool
	gate   *gate.Gate
	bounds []quota.Bound
	ranges []*corev1.LimitRange
	// staged says that a member may get its new count while it runs an earlier revision.
	staged bool

	due, earlier quota.Charges // by the previous decision
	states       map[string]*v1alpha1.CopyStatus
	sizes        map[*policies.Copy]v1alpha1.Charge
	frozen       sets.Set[string] // the members that a hand-written Placement holds

	// What came of admitting.
	room     *quota.Room
	takers   sets.Set[*candidate] // of the last choice
	retained quota.Usage          // for the members that kept their copies without being takers
	refusal  *reason              // the first
}

func openAccount(ctx context.Context, cy *cycle, pool *pool, guard *guard, staged bool) *account {
	if !cy.Policies.IsCharged(cy.Key) {
		return nil
	}
	a := &account{
		cy: cy, pool: pool, gate: guard.gate, staged: staged || cy.previous.exists() && cy.previous.Status.Rollout != nil, bounds: boundsOf(ctx, cy.Policies.Quotas(cy.Key.Namespace), cy.Fleet),
		states: cy.previous.copyStates(), sizes: map[*policies.Copy]v1alpha1.Charge{},
	}
	for _, key := range cy.ledger.LimitRanges(cy.Key.Namespace).Sorted() {
		if object, limits := cy.lookUp(key), new(corev1.LimitRange); object != nil && runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, limits) == nil {
			a.ranges = append(a.ranges, limits)
		}
	}
	if recorded := recordedCharges(cy); recorded != nil {
		a.due, a.earlier = quota.ByMember(recorded.Due), quota.ByMember(recorded.Earlier)
	} else {
		a.due = a.fromBeforeTheQuota(ctx)
	}
	return a
}

func boundsOf(ctx context.Context, quotas []*policies.Quota, fleet *Fleet) (bounds []quota.Bound) {
	for _, q := range quotas {
		answers := map[string]bool{}
		bounds = append(bounds, quota.Bound{Quota: q, Counts: func(member string) bool {
			counts, known := answers[member]
			if m := fleet.Member(member); !known && m != nil {
				counts = q.Counts(ctx, m.Cluster)
				answers[member] = counts
			}
			return counts
		}})
	}
	return bounds
}

// recordedCharges also looks at the Placement that governed before this one, as after a pin.
func recordedCharges(cy *cycle) *v1alpha1.Charges {
	if cy.Draft && !cy.previous.isByHand() || !cy.previous.exists() {
		return &v1alpha1.Charges{} // nothing runs
	}
	recorded := cy.previous.Charges()
	for _, stored := range cy.Stored {
		recorded = cmp.Or(recorded, stored.Placement.Charges())
	}
	if e := cy.ledger.Entry(cy.Key); e != nil && !e.Estimated {
		recorded = cmp.Or(recorded, e.Charges)
	}
	return recorded
}

// isByHand is also true of what stands in for a Placement that somebody deleted.
func (p previous) isByHand() bool { return p.exists() && p.Labels[v1alpha1.ManagedByLabel] == "" }

// fromBeforeTheQuota works out what a Placement without charges has, which it may keep.
func (a *account) fromBeforeTheQuota(ctx context.Context) quota.Charges {
	cy, was, due := a.cy, a.cy.previous, quota.Charges{}
	for _, share := range was.Spec.Clusters {
		c, state := a.pool.named(share.Name), a.states[share.Name]
		if c == nil || was.isByHand() && (state == nil || state.Revision == "") { // to write a share is not to have it
			continue
		}
		rendered, err := cy.source.Patched(policies.PatchFor(was.overrides, c.Name))
		if was.IsHandWritten() {
			rendered, err = cy.source.Pinned(ctx, policies.PatchFor(was.overrides, c.Name), share, c.Cluster)
		}
		if err != nil {
			rendered = cy.source.Plain()
		}
		charge := a.measure(ctx, c, rendered, share)
		switch demand := was.Spec.Demand; {
		case was.isByHand():
			if state.Replicas != nil && !was.Spec.Autoscaled {
				charge.Replicas = min(charge.Replicas, *state.Replicas)
			}
		case demand != nil && was.Spec.SourceHash != cy.source.Hash():
			then := estimate(share, demand)
			charge.Replicas, charge.SizeHash = min(charge.Replicas, then.Replicas), ""
			charge.PerReplica = resources.Add(charge.PerReplica, nil) // a copy
			maps.Copy(charge.PerReplica, then.PerReplica)
		}
		due[c.Name] = charge
	}
	return due
}

// estimate is a share's charge as far as the Placement alone tells it.
func estimate(share v1alpha1.ClusterShare, demand *v1alpha1.Demand) v1alpha1.Charge {
	charge := v1alpha1.Charge{Replicas: *cmp.Or(share.MaxReplicas, share.Replicas, &demand.Replicas)}
	for _, part := range demand.Pods() {
		pod := &corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: part.Requests, Limits: part.Limits}}}}
		charge.PerReplica = resources.Add(charge.PerReplica, quota.Times(quota.OfPod(pod, nil, nil), int64(part.Count)))
	}
	return charge
}

// estimateCharges counts an object that has copies and cannot be decided, so that the others need not wait for it.
func estimateCharges(set *policies.Set, key policies.Key, e *ledger.Entry) {
	if !e.IsPlaced() || e.Charges != nil || !set.IsCharged(key) {
		return
	}
	due := quota.Charges{}
	if demand := e.Placement.Spec.Demand; demand != nil && !e.IsHandWritten() {
		for _, share := range e.Shares {
			due[share.Name] = estimate(share, demand)
		}
	}
	e.Charges, e.Estimated = &v1alpha1.Charges{Due: due.Grouped()}, true
}

// measure returns what a copy takes on a member with a share.
func (a *account) measure(ctx context.Context, c *candidate, rendered *policies.Copy, share v1alpha1.ClusterShare) v1alpha1.Charge {
	charge, known := a.sizes[rendered]
	if !known {
		charge = a.sizeOf(rendered)
		a.sizes[rendered] = charge
	}
	charge.Replicas = a.gate.MostReplicas(ctx, gate.Request{Share: &share, Member: c.Cluster}, rendered)
	switch {
	case a.hasEnded(c.Name):
		charge.PerReplica = nil
	case a.cy.Key.GroupKind() == daemonSet:
		charge.PerReplica = quota.Times(charge.PerReplica, nodesOf(c.Cluster))
	}
	return charge
}

func (a *account) sizeOf(rendered *policies.Copy) v1alpha1.Charge {
	set, key := a.cy.Policies, a.cy.Key
	templates, hash := rendered.PodTemplates(), rendered.SizeHash()
	if a.cy.source.IsUntyped() { // it is rendered as before its kind had a type, and has Pods all the same
		templates, _ = set.Type(key.GroupKind()).PodTemplates(rendered.Object)
		hash = rendered.Hash()
	}
	if len(templates) == 0 && !set.IsAutoscaler(key) {
		return v1alpha1.Charge{SizeHash: hash, PerReplica: quota.Unseen()}
	}
	return v1alpha1.Charge{SizeHash: hash, PerReplica: quota.OfReplica(templates, a.ranges, set.Quotas(key.Namespace))}
}

func nodesOf(cluster *engine.Cluster) (nodes int64) {
	for _, group := range cluster.Member().Status.Nodes {
		nodes += int64(group.Count)
	}
	return max(nodes, 1)
}

// hasEnded reports whether a member's copy has run to its end, and so has no Pods that count.
func (a *account) hasEnded(member string) bool {
	state, typ := a.states[member], a.cy.source.Type
	return finished(state) && (state.State == v1alpha1.CopyCompleted || typ.RunsToEnd()) && (state.Run == "" || state.Run == policies.RunOf(a.cy.object))
}

// close returns the charges of a decision's shares. A held member keeps the one that it had.
func (a *account) close(ctx context.Context, shares ledger.Shares) *v1alpha1.Charges {
	if a == nil {
		return nil
	}
	due, earlier := quota.Charges{}, quota.Charges{}
	for _, share := range shares {
		if c := a.pool.named(share.Name); c != nil && c.state == chosen && share.Hold == "" {
			due[c.Name] = a.measure(ctx, c, c.copy.Copy, share)
		} else if charge, had := a.due[share.Name]; had {
			due[share.Name] = charge
		}
	}
	for member := range a.states {
		if charge := a.mayStillRun(ctx, member, due[member]); len(quota.Beyond(quota.Total(charge), quota.Total(due[member]))) > 0 {
			earlier[member] = charge
		}
	}
	a.warnOfUnstatedRequests(due)
	return &v1alpha1.Charges{Due: due.Grouped(), Earlier: earlier.Grouped()}
}

// mayStillRun returns the most that a member can have by earlier decisions, until it is seen to have the next.
// Otherwise a copy whose update is held up would run beside what took over its quota.
func (a *account) mayStillRun(ctx context.Context, member string, next v1alpha1.Charge) v1alpha1.Charge {
	state, m := a.states[member], a.cy.Fleet.Member(member)
	if a.cy.settled || state == nil || state.Revision == "" || m == nil || !m.Ready || a.hasEnded(member) {
		return v1alpha1.Charge{}
	}
	last := a.due[member]
	last.Revision = state.Revision
	most, lingers := a.earlier[member]
	switch {
	case !lingers || a.hasLastDecision(ctx, member, state):
		most = last
	case last.Replicas != next.Replicas || last.SizeHash != next.SizeHash:
		most.Replicas, most.PerReplica = max(most.Replicas, last.Replicas), resources.Max(most.PerReplica, last.PerReplica)
		if most.SizeHash != last.SizeHash {
			most.SizeHash = ""
		}
	}
	if a.staged {
		most.Replicas = max(most.Replicas, next.Replicas)
	}
	return most
}

func (a *account) hasLastDecision(ctx context.Context, member string, state *v1alpha1.CopyStatus) bool {
	was, last, earlier := a.cy.previous, a.due[member], a.earlier[member]
	delivered := meta.FindStatusCondition(was.Status.Conditions, v1alpha1.ConditionDelivered)
	switch {
	case delivered == nil || delivered.ObservedGeneration != was.Generation,
		!slices.Contains([]v1alpha1.CopyState{v1alpha1.CopyProgressing, v1alpha1.CopyHealthy, v1alpha1.CopyUnhealthy}, state.State),
		state.Replicas != nil && *state.Replicas > last.Replicas:
		return false
	case !a.staged || earlier.SizeHash == last.SizeHash:
	case !ledger.Holds(was.Placement, v1alpha1.ConditionHealthy), was.Status.Rollout != nil && was.Status.Rollout.State != v1alpha1.RolloutComplete:
		return false // it may yet be undone
	case was.IsHandWritten() && earlier.Revision == state.Revision:
		return false // an edit to the source leaves such a Placement's generation as it is
	}
	return !slices.ContainsFunc(a.gate.Scalers(ctx), func(key policies.Key) bool {
		e := a.cy.placementOf(key)
		return e != nil && !e.Delivered
	})
}

func (a *account) warnOfUnstatedRequests(due quota.Charges) {
	for member, charge := range due {
		for _, b := range a.bounds {
			for _, name := range []corev1.ResourceName{corev1.ResourceRequestsCPU, corev1.ResourceRequestsMemory} {
				_, bounded := b.Hard[name]
				if _, stated := charge.PerReplica[name]; bounded && !stated && len(charge.PerReplica) > 0 && b.Counts(member) {
					a.cy.warnf("has no %s, which FleetQuota %s bounds; state it, or give the namespace a LimitRange", name, b.Name)
				}
			}
		}
	}
}

// watch adds to an entry what can change its charges, or let it grow.
func (a *account) watch(e *ledger.Entry) {
	if a == nil {
		return
	}
	e.WantsQuota = a.refusal != nil
	if a.cy.Key.GroupKind() == daemonSet {
		e.Members.ReadsAvailable = true
	}
	for _, b := range a.bounds {
		if e.WantsQuota && b.Clusters != nil { // any member can stop counting
			e.Members.Selectors = append(e.Members.Selectors, b.Clusters, nil)
		}
	}
}

// leftoverCharges is what the copies of a source that is wanted nowhere take until they have gone, which a pause can put off.
func leftoverCharges(cy *cycle) *v1alpha1.Charges {
	was := cy.previous
	if cy.settled || was.Charges() == nil {
		return nil
	}
	// A Placement that was written anew has yet to hear of the copies.
	unheard := was.Spec.Unselected && meta.FindStatusCondition(was.Status.Conditions, v1alpha1.ConditionDelivered) == nil
	left, states := quota.ByMember(was.Charges().Due), was.copyStates()
	for member, earlier := range quota.ByMember(was.Charges().Earlier) {
		earlier.Replicas, earlier.PerReplica = max(earlier.Replicas, left[member].Replicas), resources.Max(earlier.PerReplica, left[member].PerReplica)
		left[member] = earlier
	}
	maps.DeleteFunc(left, func(member string, _ v1alpha1.Charge) bool {
		m := cy.Fleet.Member(member)
		return m == nil || !m.Ready || states[member] == nil && !unheard
	})
	if len(left) == 0 {
		return nil
	}
	return &v1alpha1.Charges{Earlier: left.Grouped()}
}

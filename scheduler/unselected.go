package scheduler

import (
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// A policy that has gone is no order: what it placed stays. Only what was there for others leaves when they do.

// ownShares returns the previous shares that the object's own decision gave.
func (d *decider) ownShares() []v1alpha1.ClusterShare {
	if d.previous == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.previous.Spec.Clusters), func(s v1alpha1.ClusterShare) bool { return s.ForDependants })
}

// keepsItsClusters reports whether an object that no policy selects has clusters from one that did.
func (d *decider) keepsItsClusters() bool {
	return !d.Policies.IsAutoscaler(d.Key) && d.overruled == "" && d.tenantsFault == "" && slices.ContainsFunc(d.ownShares(), d.isRightful)
}

// isRightful is false of a copy of the platform's object that only a tenant had asked for.
func (d *decider) isRightful(share v1alpha1.ClusterShare) bool {
	return !d.intent.Protected || d.previous.Spec.Protected && share.Hold == ""
}

// filterRetained moves a copy only on an administrator's word, since the policy's tolerations went with it.
func (d *decider) filterRetained(c *candidate) {
	if !c.incumbent || !d.isRightful(*c.previous) {
		c.reject(d.because(v1alpha1.StageFilter, "unselected", "no policy selects it, so it gets no new cluster"))
		return
	}
	if !c.ready {
		c.bar(closed, d.because(v1alpha1.StageFilter, v1alpha1.UnreadyTaintKey, "not ready"))
	}
	if c.leaving {
		c.bar(draining, d.because(v1alpha1.StageFilter, "leaving", "leaving the fleet"))
	}
	for _, taint := range c.taints {
		if to, ours := map[string]standing{v1alpha1.CordonedTaintKey: closed, v1alpha1.DrainedTaintKey: draining}[taint.Key]; ours {
			c.bar(to, d.because(v1alpha1.StageFilter, taint.Key, "has the taint "+taint.ToString()))
		}
	}
}

func (d *decider) rankRetained() {
	for _, c := range d.stillOpen() {
		if c.sticks = true; c.standing >= lapsed {
			c.tier, d.tiered = lastResort, true
		}
	}
}

// fixesDependencies reports whether a policy left the dependencies behind, or a person listed them.
func (d *decider) fixesDependencies() bool {
	if d.retained {
		return d.previous.Spec.FixedDependencies || d.wasHandWritten()
	}
	return d.manualRun || d.rule != nil && !d.rule.BringsDependencies() && d.source.Type.HasDependencies()
}

// wasHandWritten is true of what a deleted hand-written Placement leaves, and of an imported one.
func (d *decider) wasHandWritten() bool { return d.previous.Spec.SourceHash == "" }

func (d *decider) hadDependency(key Key) bool {
	return slices.ContainsFunc(d.previous.Spec.Dependencies, func(had v1alpha1.Dependency) bool {
		return policies.KeyIn(d.Key.Namespace, had.Target) == key
	})
}

// sourceGone keeps a Placement that has a word on removal until every member has heard it. A copy's own
// record can be older, if its member was paused or out of reach.
func (d *decider) sourceGone() Decision {
	if d.previous == nil || d.Draft || d.isWithdrawn() {
		return Decision{}
	}
	word := OnRemoval(d.Policies, d.previous)
	if word == "" && len(d.previous.Spec.Kept) == 0 {
		return Decision{}
	}
	d.target = d.previous.Spec.Target
	decision := d.withdraw("the source has been deleted")
	decision.Placement.Spec.OnRemoval = word
	return decision
}

// OnRemoval is the word on a deleted source's copies. Its policy may have been told to keep them
// too shortly before for the Placement to say so.
func OnRemoval(set *policies.Set, p *v1alpha1.Placement) v1alpha1.RemovalAction {
	if len(p.Spec.Policies) > 0 && !p.Spec.Unselected {
		if rule := set.PlacementRule(p.Spec.Policies[0], p.Namespace); rule != nil && rule.Spec.OnRemoval == v1alpha1.RemovalKeep {
			return v1alpha1.RemovalKeep
		}
	}
	return p.Spec.OnRemoval
}

// unselected withdraws the copies of a source that nothing asks for.
func (d *decider) unselected() Decision {
	if d.previous == nil || d.isWithdrawn() {
		return Decision{entry: d.newEntry(nil, nil, nil)}
	}
	return d.withdraw("no policy selects the source, and nothing needs it")
}

func (d *decider) isWithdrawn() bool {
	return d.settled || d.previous.Spec.Unselected && len(d.previous.Status.Clusters) == 0 && holds(d.previous, v1alpha1.ConditionDelivered)
}

func (d *decider) withdraw(why string) Decision {
	p, was := d.newPlacement(), &d.previous.Spec
	// The recorded onRemoval governs, and the dependencies stay until the copies have gone.
	p.Spec.Unselected, p.Spec.Delivery, p.Spec.Dependencies, p.Spec.Kept = true, was.Delivery, was.Dependencies, was.Kept
	p.Spec.Former = slices.Clone(was.Former)
	for _, share := range was.Clusters {
		p.Spec.Former = append(p.Spec.Former, share.Name)
	}
	p.Status.Summary = summary(nil)
	d.Trace = false
	return d.finish(p, nil, nil, scheduled{v1alpha1.ReasonUnselected, why})
}

// keptOutOfReach lists, for a Namespace, the objects in it that are to be kept on a member which cannot be told so.
func (d *decider) keptOutOfReach() (kept []v1alpha1.Target) {
	if !d.Key.IsNamespace() {
		return nil
	}
	outOfReach := func(name string) bool {
		m := d.Fleet.member(name)
		return m != nil && (!m.ready || m.cluster.Member().Spec.Paused)
	}
	untold := keySet{}
	for key := range d.Ledger.dependants[d.Key] {
		e := d.Ledger.entries[key]
		untold.set(key, e.placement.Spec.OnRemoval == v1alpha1.RemovalKeep && (slices.ContainsFunc(e.leaving, outOfReach) ||
			slices.ContainsFunc(e.shares, func(s v1alpha1.ClusterShare) bool { return isHeld(s) || outOfReach(s.Name) })))
	}
	for _, key := range untold.sorted() {
		kept = append(kept, d.Ledger.entries[key].placement.Spec.Target)
	}
	return kept
}

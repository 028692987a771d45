package scheduler

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// maxDecisionBytes keeps a Placement and its Override within what an API server stores.
const maxDecisionBytes = 1 << 20

// newPlacement returns a Placement with the previous one's metadata and status, and only a target.
func (d *decider) newPlacement() *v1alpha1.Placement {
	name := d.Key.PlacementName()
	p := &v1alpha1.Placement{
		TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Placement"},
		Spec:     v1alpha1.PlacementSpec{Target: d.target, Clusters: []v1alpha1.ClusterShare{}},
	}
	if d.previous != nil {
		p.ObjectMeta = *d.previous.ObjectMeta.DeepCopy()
		p.Status.Clusters, p.Status.Conditions = d.previous.Status.Clusters, d.previous.Status.Conditions
	}
	p.Namespace, p.Name = name.Namespace, name.Name
	metav1.SetMetaDataLabel(&p.ObjectMeta, v1alpha1.ManagedByLabel, d.HubID)
	return p
}

// conclude writes down a decision that was computed in full.
func (d *decider) conclude(ctx context.Context) Decision {
	p := d.newPlacement()
	spec := &p.Spec
	spec.Evicted = d.evictions(ctx)
	d.sortOut()
	spec.Clusters = d.shares()
	spec.Dependencies = d.dependencies(ctx, spec.Clusters)
	spec.Delivery, spec.Rollout = d.delivery(ctx, spec.Clusters)
	spec.Autoscaled, spec.TotalReplicas = d.autoscaler != nil, d.resized
	spec.Policies, spec.Protected = d.policyReferences(), d.intent.Protected || d.overruled != ""
	spec.Basis, spec.Kept = d.basis(), d.keptOutOfReach()
	overrides := d.overrides()
	spec.SourceHash, spec.OverrideHash = d.source.Hash(), d.Policies.HashOverrides(d.Key, overrides)
	if tooLarge(spec, overrides) {
		return d.keepPrevious(ctx, v1alpha1.ReasonTooLarge, "the decision is larger than 1 MiB: use fewer clusters or smaller overrides")
	}

	p.Status.Summary, p.Status.Unplaced, p.Status.Rejected = summary(spec.Clusters), int32(d.outcome.left), d.rejections()
	state := d.scheduled(spec)
	if state.reason == v1alpha1.ReasonNoClusters || state.reason == v1alpha1.ReasonAmbiguous || state.reason == v1alpha1.ReasonUnspread && len(spec.Clusters) == 0 {
		p.Status.Unplaced = d.wholeCount()
	}
	d.warnOfFullRanges(spec.Clusters)
	d.warnOfMissingBackends(spec.Clusters)
	d.warnOfOverruled(spec.Clusters)
	decision := d.finish(p, spec.Clusters, spec.Demand, state)
	decision.Overrides = overrides
	return decision
}

// keepPrevious leaves the Placement as it is and says why. Only an eviction changes it, or a
// tenant could escape a Guardrail by breaking a policy.
func (d *decider) keepPrevious(ctx context.Context, reason, message string) Decision {
	p := d.newPlacement()
	d.warnings, d.outcome, d.failure = nil, choice{}, scheduled{reason, message}
	if d.previous != nil {
		p.Spec, p.Status.Rejected = d.previous.Spec, d.previous.Status.Rejected
		p.Spec.Clusters = slices.SortedFunc(slices.Values(p.Spec.Clusters), byName)
		p.Spec.SourceHash, p.Spec.OverrideHash = d.Policies.Keyed(d.Key, p.Spec.SourceHash), d.Policies.Keyed(d.Key, p.Spec.OverrideHash)
		p.Spec.Protected = p.Spec.Protected || len(d.superseded) > 0
		p.Status.Unplaced = d.previous.Status.Unplaced
	}
	if d.previous != nil && d.gate != nil {
		d.rejectAll(nil)
		p.Spec.Evicted = d.evictions(ctx)
		p.Spec.Clusters = slices.DeleteFunc(p.Spec.Clusters, func(s v1alpha1.ClusterShare) bool { return slices.Contains(p.Spec.Evicted, s.Name) })
		d.warnings = nil
	}
	if len(p.Spec.Clusters) == 0 {
		p.Spec.Clusters, p.Status.Unplaced = []v1alpha1.ClusterShare{}, d.wholeCount()
	}
	p.Status.Summary = summary(p.Spec.Clusters)
	decision := d.finish(p, p.Spec.Clusters, p.Spec.Demand, d.failure)
	decision.Overrides = d.previousOverrides
	decision.entry.interest = nil
	return decision
}

func (d *decider) skip() Decision { return skipped(governing(d.Stored), d.Now) }

func skipped(kept Stored, now time.Time) Decision {
	if kept.Placement == nil {
		return Decision{Skip: true}
	}
	return Decision{
		Skip: true, Placement: kept.Placement, HandWritten: IsHandWritten(kept.Placement), Overrides: kept.Overrides,
		Warnings: kept.Placement.Status.Warnings, entry: restoredEntry(kept, now),
	}
}

func (d *decider) finish(p *v1alpha1.Placement, shares []v1alpha1.ClusterShare, demand *v1alpha1.Demand, state scheduled) Decision {
	slices.Sort(d.warnings)
	p.Status.Warnings = d.warnings[:min(len(d.warnings), maxWarnings)]
	d.setScheduled(p, state)
	decision := Decision{Placement: p, Superseded: d.superseded, Warnings: p.Status.Warnings, entry: d.newEntry(p, shares, demand)}
	decision.RetryAt = d.retryAt
	if d.Trace {
		decision.Trace = d.trace()
	}
	return decision
}

// wholeCount is the number of replicas that are unplaced when the object has no member at all.
func (d *decider) wholeCount() int32 {
	if d.source == nil {
		return 0
	}
	if d.preference != nil {
		return int32(d.total)
	}
	n, _ := d.source.Type.Replicas(d.source.Object)
	return n
}

func (d *decider) shares() []v1alpha1.ClusterShare {
	if len(d.assigned) > 0 && len(d.assigned) == len(d.placed) && len(d.departed) == 0 && slices.Equal(d.placed, d.outcome.takers) {
		return d.assigned
	}
	shares := make([]v1alpha1.ClusterShare, len(d.placed))
	for i, c := range d.placed {
		shares[i] = *c.share
	}
	if len(d.departed) > 0 {
		shares = append(shares, d.departed...)
		slices.SortFunc(shares, byName)
	}
	return shares
}

func (d *decider) basis() v1alpha1.Basis {
	slices.SortFunc(d.refused, byName)
	basis := v1alpha1.Basis{
		IntentHash: d.intentHash, Rebalanced: d.rebalances(), Demand: d.demand(),
		Autoscaler: d.autoscaler, Refused: d.refused, Ceilings: d.ceilings, GuardedBy: d.guardedBy,
		Division: d.division, Whole: d.indivisible && d.preference != nil, TiesAlike: d.tiesAlike && d.rebalances(),
		HasData: d.hasData, FixedDependencies: d.fixesDependencies(),
	}
	if d.leader != nil {
		basis.Follows = &d.leader.target
	}
	if d.group != nil {
		basis.Together, basis.Follows = d.group.own, d.group.lead
	}
	if d.emptied && len(d.held) > 0 {
		basis.IntentHash = d.previous.Spec.IntentHash // so that undoing the edit moves nothing
	}
	return basis
}

// demand returns nil for a source that has no Pods, or no copies.
func (d *decider) demand() *v1alpha1.Demand {
	var demand *v1alpha1.Demand
	var last *variant
	for _, c := range d.placed {
		if c.state != chosen || c.copy == last || !c.copy.measured().hasPods {
			continue
		}
		if last = c.copy; demand == nil {
			demand = &v1alpha1.Demand{Replicas: d.replicas}
		}
		demand.Requests = largerOf(demand.Requests, c.copy.requests)
	}
	if demand == nil && len(d.held) > 0 {
		return d.previous.Spec.Demand
	}
	return demand
}

func (d *decider) policyReferences() []v1alpha1.PolicyReference {
	var all []v1alpha1.PolicyReference
	for _, rule := range d.intent.Placement {
		all = append(all, referenceTo(rule.Policy))
	}
	if p := d.intent.Preference; p != nil && d.choosesClusters() {
		all = append(all, referenceTo(p.Policy))
	}
	for _, rules := range d.intent.Overrides {
		all = append(all, referenceTo(rules.Policy))
	}
	if rule := d.intent.Rollout; rule != nil && !slices.Contains(all, referenceTo(rule.Policy)) {
		all = append(all, referenceTo(rule.Policy))
	}
	return all
}

func referenceTo(p *policies.Policy) v1alpha1.PolicyReference {
	return v1alpha1.PolicyReference{Kind: p.Kind, Name: p.Name}
}

// tooLarge encodes a decision only if a generous estimate of its size is near the limit.
func tooLarge(spec *v1alpha1.PlacementSpec, overrides []v1alpha1.ClusterPatch) bool {
	const perItem = 200
	estimate := 0
	for i := range spec.Clusters {
		estimate += perItem + (4+len(spec.Dependencies))*(len(spec.Clusters[i].Name)+3) + len(spec.Clusters[i].Hold)
	}
	estimate += 2 * perItem * (len(spec.Dependencies) + len(spec.Kept))
	for _, override := range overrides {
		for _, op := range slices.Concat(override.Patch, override.Own) {
			if estimate += perItem + len(op.Path) + len(op.From); op.Value != nil {
				estimate += len(op.Value.Raw)
			}
		}
	}
	if estimate < maxDecisionBytes/2 {
		return false
	}
	encoded, err := json.Marshal([]any{spec, overrides})
	return err != nil || len(encoded) > maxDecisionBytes
}

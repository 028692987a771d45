package scheduler

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// maxDecisionBytes keeps a Placement and its Override within what an API server stores.
const maxDecisionBytes = 1 << 20

// conclude writes down a decision that was made in full.
func conclude(ctx context.Context, cy *cycle, want *intent, outcome choice, pool *pool, guard *guard) Decision {
	p := newPlacement(cy)
	spec := &p.Spec
	spec.Evicted = guard.evictions(ctx, true)
	placed, others := pool.sortOut()
	offsets := assignOrdinals(cy, want, those(placed, (*candidate).isChosen))
	spec.Clusters = sharesOf(placed, outcome, pool.departed)
	spec.Dependencies = dependenciesOf(ctx, cy, want, placed, spec.Clusters, guard.needed)
	spec.Delivery, spec.Rollout = deliveryOf(ctx, cy, want, spec.Clusters)
	spec.Autoscaled, spec.TotalReplicas = want.autoscaler != nil, want.resized
	spec.Policies, spec.Protected = want.references(), want.selected.Protected || want.overruled != ""
	spec.Basis, spec.Kept = basisOf(cy, want, outcome, guard), keptOutOfReach(cy)
	spec.OrdinalOffsets, spec.Charges = offsets, guard.quota.close(ctx, spec.Clusters)
	if spec.Demand = demandOf(cy, placed); spec.Demand == nil && len(pool.held) > 0 {
		spec.Demand = cy.previous.Spec.Demand
	}
	if outcome.emptied && len(pool.held) > 0 {
		spec.IntentHash = cy.previous.Spec.IntentHash // so that undoing the edit moves nothing
	}
	overrides := overridesOf(placed, cy.previous.overrides)
	spec.SourceHash, spec.OverrideHash = cy.source.Hash(), cy.Policies.HashOverrides(cy.Key, overrides)
	if tooLarge(spec, overrides) {
		return keepPrevious(ctx, cy, want, pool, guard, scheduled{v1alpha1.ReasonTooLarge, "the decision is larger than 1 MiB: use fewer clusters or smaller overrides"})
	}

	p.Status.Summary, p.Status.Unplaced, p.Status.Rejected = summary(spec.Clusters), int32(outcome.left), others.list()
	state := stateOf(want, outcome, spec.Clusters, pool, others)
	if state.reason == v1alpha1.ReasonNoClusters || state.reason == v1alpha1.ReasonAmbiguous || state.reason == v1alpha1.ReasonUnspread && len(spec.Clusters) == 0 {
		p.Status.Unplaced = wholeCount(cy, want)
	}
	warnOfFullRanges(cy, want, spec.Clusters)
	warnOfMissingBackends(cy, want.backends, spec.Clusters)
	warnOfOverruled(cy, want, spec.Clusters)
	decision := finish(cy, p, spec.Clusters, spec.Demand, guard.quota.explain(state, want, outcome, spec.Clusters))
	watch(decision.entry, cy, want, outcome, pool, guard)
	guard.quota.watch(decision.entry)
	if cy.Trace {
		guard.screenRest(ctx)
	}
	decision.Overrides, decision.Trace = overrides, trace(cy, want, pool)
	return decision
}

// keepPrevious leaves the Placement as it is and says why. Only an eviction changes it, or a tenant could
// escape a Guardrail by breaking a policy. want is nil if it is not known which policies apply.
func keepPrevious(ctx context.Context, cy *cycle, want *intent, pool *pool, guard *guard, why scheduled) Decision {
	p, was := newPlacement(cy), cy.previous
	if was.exists() {
		p.Spec, p.Status.Rejected, p.Status.Unplaced = was.Spec, was.Status.Rejected, was.Status.Unplaced
		p.Spec.Clusters = ledger.Sorted(p.Spec.Clusters)
		p.Spec.SourceHash, p.Spec.OverrideHash = cy.Policies.Keyed(cy.Key, p.Spec.SourceHash), cy.Policies.Keyed(cy.Key, p.Spec.OverrideHash)
		p.Spec.Protected = p.Spec.Protected || len(was.superseded) > 0
	}
	if was.exists() && cy.source != nil {
		pool.rejectAll()
		p.Spec.Evicted = guard.evictions(ctx, want != nil)
		p.Spec.Clusters = slices.DeleteFunc(p.Spec.Clusters, func(s v1alpha1.ClusterShare) bool { return slices.Contains(p.Spec.Evicted, s.Name) })
	}
	if len(p.Spec.Clusters) == 0 {
		p.Spec.Clusters, p.Status.Unplaced = []v1alpha1.ClusterShare{}, wholeCount(cy, want)
	}
	cy.warnings, p.Status.Summary = nil, summary(p.Spec.Clusters)
	decision := finish(cy, p, p.Spec.Clusters, p.Spec.Demand, why)
	decision.entry.WantsRoom = cy.reads.Fit
	decision.Overrides, decision.failure, decision.Trace = was.overrides, why, trace(cy, want, pool)
	return decision
}

// skip writes nothing.
func skip(stored []Stored, now time.Time) Decision {
	kept := governing(stored)
	if kept.Placement == nil {
		return Decision{Skip: true}
	}
	return Decision{
		Skip: true, Placement: kept.Placement, HandWritten: kept.Placement.IsHandWritten(), Overrides: kept.Overrides,
		Warnings: kept.Placement.Status.Warnings, entry: ledger.Restored(kept.Placement, kept.Overrides, now),
	}
}

// newPlacement returns a Placement with the previous one's metadata and status, and only a target.
func newPlacement(cy *cycle) *v1alpha1.Placement {
	p := &v1alpha1.Placement{
		TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Placement"},
		Spec:     v1alpha1.PlacementSpec{Clusters: []v1alpha1.ClusterShare{}},
	}
	if was := cy.previous; was.exists() {
		p.ObjectMeta, p.Spec.Target = *was.ObjectMeta.DeepCopy(), was.Spec.Target
		p.Status.Clusters, p.Status.Conditions, p.Status.Rollout = was.Status.Clusters, was.Status.Conditions, was.Status.Rollout
	}
	if cy.object != nil {
		p.Spec.Target = targetOf(cy.object)
	}
	name := cy.Key.PlacementName()
	p.Namespace, p.Name = name.Namespace, name.Name
	metav1.SetMetaDataLabel(&p.ObjectMeta, v1alpha1.ManagedByLabel, cy.HubID)
	return p
}

// finish gives a Placement its warnings and condition. shares is the members that are due a copy.
func finish(cy *cycle, p *v1alpha1.Placement, shares ledger.Shares, demand *v1alpha1.Demand, state scheduled) Decision {
	slices.Sort(cy.warnings)
	p.Status.Warnings = cy.warnings[:min(len(cy.warnings), maxWarnings)]
	setScheduled(cy, p, state)
	entry := newEntry(cy, p, shares, demand)
	return Decision{Placement: p, Superseded: cy.previous.superseded, Warnings: p.Status.Warnings, RetryAt: cy.retryAt, entry: entry}
}

// wholeCount is the number of replicas that are unplaced when the object has no member at all.
func wholeCount(cy *cycle, want *intent) (n int32) {
	if want != nil && want.divided() {
		return int32(want.total)
	}
	if cy.source != nil {
		n, _ = cy.source.Type.Replicas(cy.source.Object)
	}
	return n
}

func sharesOf(placed []*candidate, outcome choice, departed []v1alpha1.ClusterShare) ledger.Shares {
	if len(outcome.shares) > 0 && len(departed) == 0 && slices.Equal(placed, outcome.takers) {
		return outcome.shares
	}
	shares := make(ledger.Shares, len(placed))
	for i, c := range placed {
		shares[i] = *c.share
	}
	if len(departed) > 0 {
		return ledger.Sorted(append(shares, departed...))
	}
	return shares
}

// basisOf is what the next decision needs to know of this one.
func basisOf(cy *cycle, want *intent, outcome choice, guard *guard) v1alpha1.Basis {
	basis := v1alpha1.Basis{
		IntentHash: want.hash, Rebalanced: want.rebalances(), Refused: ledger.Sorted(guard.refused), Ceilings: outcome.ceilings, Unhealthy: outcome.unhealthy, GuardedBy: guard.guardedBy,
		Division: want.kept, Whole: want.whole && want.divided(), TiesAlike: want.tiesAlike && want.rebalances(),
		Typed: cy.source.IsTyped(), BorrowsReplicas: cy.source.Type.RunsWithoutReplicas(),
		HasData: want.hasData, Staged: len(want.staged) > 0, FixedDependencies: fixesDependencies(cy, want),
	}
	if want.autoscaler != nil {
		basis.Autoscaler = new(want.autoscaler.Autoscaler)
		basis.Autoscaler.Reclaimed = outcome.reclaimed
	}
	if want.leader != nil {
		basis.Follows = &want.leader.target
	}
	if want.group != nil {
		basis.Together, basis.Follows = want.group.own, want.group.lead
	}
	return basis
}

func (w *intent) references() []v1alpha1.PolicyReference {
	var all []v1alpha1.PolicyReference
	for _, rule := range w.selected.Placement {
		all = append(all, rule.Reference())
	}
	if p := w.selected.Preference; p != nil && w.choosesClusters() {
		all = append(all, p.Reference())
	}
	for _, rules := range w.selected.Overrides {
		all = append(all, rules.Reference())
	}
	if rule := w.selected.Rollout; rule != nil && !slices.Contains(all, rule.Reference()) {
		all = append(all, rule.Reference())
	}
	return all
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

package scheduler

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// division says whether a source's replicas are divided, and by what.
type division struct {
	preference *policies.Preference // nil for full copies
	hashSuffix string               // the preference's part of the intent's hash
	total      int64                // the number to divide
	resized    *int32               // a total that replaces the source's own
	whole      bool                 // all of it goes to one member
	mustFit    bool                 // the default max is fit
	kept       *v1alpha1.Division   // set if it stays divided without a preference
}

func (d *division) divided() bool    { return d.preference != nil }
func (d *division) rebalances() bool { return d.divided() && d.preference.Spec.Rebalance }
func (d *division) packs() bool {
	return d.divided() && d.preference.Spec.Strategy == v1alpha1.StrategyPacked
}

// expressions returns every weight, min and max of the preference; some are nil.
func (d *division) expressions() []*policies.Expression {
	if !d.divided() {
		return nil
	}
	share := d.preference.Share("")
	all := []*policies.Expression{share.Weight, share.Min, share.Max}
	for name := range d.preference.Spec.PerCluster {
		share = d.preference.Share(name)
		all = append(all, share.Weight, share.Min, share.Max)
	}
	return all
}

// reads is what weighing a member may read.
func (d *division) reads() (reads engine.Reads) {
	for _, e := range d.expressions() {
		reads |= e.Reads()
	}
	if d.divided() && d.mustFit && d.preference.Spec.Max == nil {
		reads |= engine.ReadsFit
	}
	return reads
}

func findDivision(ctx context.Context, cy *cycle, want *intent) (d division) {
	switch p := want.selected.Preference; {
	case !cy.hasCount() && !cy.source.Type.CountsAsOne():
	case p == nil && wasDivided(cy, want):
		d = keepDivision(ctx, cy, want)
	case p != nil && p.Divides():
		d = divideBy(ctx, cy, want, p)
	}
	d.mustFit = d.packs() || d.whole && cy.source.Type.HasSeveralTemplates()
	d.total = int64(*cmp.Or(d.resized, &cy.replicas))
	return d
}

func divideBy(ctx context.Context, cy *cycle, want *intent, p *policies.Preference) division {
	d := division{preference: p, hashSuffix: "." + p.Hash, resized: want.selected.TotalReplicas, whole: cy.source.Indivisible(ctx)}
	distinct, several := cy.source.Type.HasDistinctReplicas(), cy.previous.running() > 1
	switch {
	case want.selected.Named || !distinct && !want.hasData && !cy.source.Type.CountsAsOne():
	case several && !wasDivided(cy, want):
		// Each copy has an identity or data of its own.
		cy.warnf("keeps its full copies, since %s does not name it; name its kind there to divide it", p)
		return division{whole: d.whole}
	case !distinct:
	case wasDivided(cy, want) && !cy.previous.Spec.Whole && (several || cy.previous.Status.Unplaced > 0):
		cy.warnf("stays divided although %s does not name it; name its kind there if that is meant", p)
	default:
		d.whole = true
	}
	return d
}

// wasDivided reports whether the previous counts are shares of a total, which nobody has asked to multiply.
func wasDivided(cy *cycle, want *intent) bool {
	was := cy.previous
	if !was.exists() || want.selected.Protected && !wasDividedByPlatform(&was.Spec) {
		return false
	}
	shares := was.ownShares()
	if !slices.ContainsFunc(shares, hasReplicas) {
		return was.Spec.Division != nil
	}
	// Counts that a person wrote give way to a policy, unless they were a division.
	return !was.wasHandWritten() || want.retained || was.Spec.Autoscaled || want.sumOf(shares) == int64(*cmp.Or(was.Spec.TotalReplicas, &cy.replicas))
}

// wasDividedByPlatform tells a division that lasts from one that a tenant made of the platform's object.
func wasDividedByPlatform(was *v1alpha1.PlacementSpec) bool {
	return was.Protected && was.Division != nil ||
		slices.ContainsFunc(was.Policies, func(p v1alpha1.PolicyReference) bool { return p.Kind == "ClusterReplicaSchedulingPreference" })
}

func hasReplicas(share v1alpha1.ClusterShare) bool { return share.Replicas != nil }

// keepDivision divides an object whose preference has gone in the proportions that it had.
func keepDivision(ctx context.Context, cy *cycle, want *intent) division {
	was := cy.previous
	d := division{preference: policies.Even, whole: was.Spec.Whole || cy.source.Indivisible(ctx), kept: was.Spec.Division}
	if _, hash, found := strings.Cut(was.Spec.IntentHash, "."); found {
		d.hashSuffix = "." + hash // so that the same preference moves nothing when it returns
	}
	if d.kept == nil {
		d.kept = &v1alpha1.Division{Weights: map[string]int32{}, Replicas: cy.replicas}
		for _, share := range was.ownShares() {
			d.kept.Weights[share.Name] = max(*cmp.Or(share.MaxReplicas, share.Replicas, &cy.replicas), 1)
		}
	}
	switch sum := want.sumOf(was.ownShares()); {
	case was.wasHandWritten() && !was.Spec.Autoscaled && sum != int64(cy.replicas):
		d.resized = new(int32(min(sum, unlimited)))
	case d.kept.Replicas == cy.replicas:
		d.resized = was.Spec.TotalReplicas
	}
	if !cy.source.Type.RunsToEnd() {
		cy.warnf("stays divided although no preference selects it; one with `strategy: Full` asks for full copies")
	}
	return d
}

// keptWeights returns the weights of a division that is kept, or nil. The preference may have ruled
// out the other members, so those take part only when they must.
func keptWeights(want *intent, list []*candidate) func(*candidate) int64 {
	if want.kept == nil {
		return nil
	}
	tookPart := func(c *candidate) bool { return c.incumbent || want.kept.Weights[c.Name] > 0 }
	suffice := !want.edited && len(want.spec.Spread) == 0 && !want.group.leadsElsewhere() &&
		slices.ContainsFunc(list, func(c *candidate) bool { return tookPart(c) && c.eligibility == schedulable })
	return func(c *candidate) int64 {
		if suffice && !tookPart(c) {
			return 0
		}
		return int64(max(want.kept.Weights[c.Name], 1))
	}
}

package scheduler

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// findDivision settles whether the source is divided, by what, and what its total is.
func (d *decider) findDivision(ctx context.Context) {
	d.total = int64(d.replicas)
	_, divisible := d.source.Type.Replicas(d.source.Object)
	switch p := d.intent.Preference; {
	case !divisible:
	case p == nil && d.wasDivided():
		d.keepDivision(ctx)
	case p != nil && p.Divides():
		d.divideBy(ctx, p)
	}
	if d.resized != nil {
		d.total = int64(*d.resized)
	}
}

func (d *decider) divideBy(ctx context.Context, p *policies.Preference) {
	d.indivisible = d.source.Indivisible(ctx)
	distinct, several := d.source.Type.HasDistinctReplicas(), !d.Draft && len(d.ownShares()) > 1
	switch {
	case d.intent.Named || !distinct && !d.hasData:
	case several && !d.wasDivided():
		// Each copy has an identity or data of its own.
		d.warnf("keeps its full copies, since %s does not name it; name its kind there to divide it", p)
		return
	case !distinct:
	case d.wasDivided() && !d.previous.Spec.Whole && (several || d.previous.Status.Unplaced > 0):
		d.warnf("stays divided although %s does not name it, and each cluster has its own replica 0; name its kind there if that is meant", p)
	default:
		d.indivisible = true
	}
	d.preference, d.resized = p, d.intent.TotalReplicas
	d.intentHash += "." + p.Hash
}

// wasDivided reports whether the previous counts are shares of a total, which nobody has asked to multiply.
func (d *decider) wasDivided() bool {
	if d.previous == nil || d.intent.Protected {
		return false
	}
	shares := d.ownShares()
	if !slices.ContainsFunc(shares, func(s v1alpha1.ClusterShare) bool { return s.Replicas != nil }) {
		return d.previous.Spec.Division != nil
	}
	// Counts that a person wrote give way to a policy, unless they were a division.
	return !d.wasHandWritten() || d.retained || d.previous.Spec.Autoscaled || d.sumOf(shares) == int64(*cmp.Or(d.previous.Spec.TotalReplicas, &d.replicas))
}

func (d *decider) sumOf(shares []v1alpha1.ClusterShare) (sum int64) {
	for i := range shares {
		sum += d.countOf(&shares[i])
	}
	return sum
}

// keepDivision divides an object whose preference has gone in the proportions that it had.
func (d *decider) keepDivision(ctx context.Context) {
	was := &d.previous.Spec
	d.preference, d.indivisible, d.division = policies.Even, was.Whole || d.source.Indivisible(ctx), was.Division
	if _, hash, found := strings.Cut(was.IntentHash, "."); found {
		d.intentHash += "." + hash // so that the same preference moves nothing when it returns
	}
	if d.division == nil {
		d.division = &v1alpha1.Division{Weights: map[string]int32{}, Replicas: d.replicas}
		for _, share := range d.ownShares() {
			d.division.Weights[share.Name] = max(*cmp.Or(share.MaxReplicas, share.Replicas, &d.replicas), 1)
		}
	}
	switch sum := d.sumOf(d.ownShares()); {
	case d.wasHandWritten() && !was.Autoscaled && sum != int64(d.replicas):
		d.resized = new(int32(min(sum, unlimited)))
	case d.division.Replicas == d.replicas:
		d.resized = was.TotalReplicas
	}
	if !d.source.Type.RunsToEnd() {
		d.warnf("stays divided although no preference selects it; one with `strategy: Full` asks for full copies")
	}
}

// formerWeights returns the weights of a division that is kept, or nil. The preference may have ruled
// out the other members, so those take part only when they must.
func (d *decider) formerWeights() func(*candidate) int64 {
	if d.division == nil {
		return nil
	}
	tookPart := func(c *candidate) bool { return c.incumbent || d.division.Weights[c.name] > 0 }
	suffice := !d.edited && len(d.policy().Spread) == 0 && !d.group.leadsElsewhere() &&
		slices.ContainsFunc(d.stillOpen(), func(c *candidate) bool { return tookPart(c) && c.standing == welcome })
	return func(c *candidate) int64 {
		if suffice && !tookPart(c) {
			return 0
		}
		return int64(max(d.division.Weights[c.name], 1))
	}
}

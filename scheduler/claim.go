package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// claim is a candidate's part in step 5.
type claim struct {
	weight    int64
	tie       uint64 // see party
	n         int64  // its count
	min, max  int64
	fillTo    int64 // the most that packing may give it
	had       int64 // its previous count
	wantedMin int64 // the preference's, which an autoscaler's minimum respects
	floor     int64 // 1 if it must have a copy, for the sake of spread
}

// terms is a Share of a preference, evaluated for one member.
type terms struct{ weight, min, max int64 }

var errNegative = errors.New("must not be negative")

func (d *decider) evaluateShare(ctx context.Context, c *candidate) (t terms, err error) {
	share := d.preference.Share(c.name)
	if t.weight, err = d.count(ctx, share.Weight, c, 1); err != nil {
		return t, err
	}
	if t.min, err = d.count(ctx, share.Min, c, 0); err != nil {
		return t, err
	}
	if share.Max == nil && d.packs() {
		t.max = d.fit(c)
		return t, nil
	}
	t.max, err = d.count(ctx, share.Max, c, unlimited)
	return t, err
}

func (d *decider) count(ctx context.Context, e *policies.Expression, c *candidate, unset int64) (int64, error) {
	if e == nil {
		return unset, nil
	}
	n, err := e.Int(ctx, d.source, c.cluster, d.fitFor(e, c))
	if err == nil && n < 0 {
		return 0, fmt.Errorf("%s: %w, and is %d", e, errNegative, n)
	}
	return n, err
}

// shareExpressions returns every weight, min and max of the preference; some are nil.
func (d *decider) shareExpressions() []*policies.Expression {
	if d.preference == nil {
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

func (d *decider) packs() bool {
	return d.preference != nil && d.preference.Spec.Strategy == v1alpha1.StrategyPacked
}

// measureClaims evaluates weight, min and max.
func (d *decider) measureClaims(ctx context.Context) error {
	if d.preference == nil {
		return nil
	}
	var reads engine.Reads
	for _, e := range d.shareExpressions() {
		reads |= e.Reads()
	}
	if d.packs() && d.preference.Spec.Max == nil {
		reads |= engine.ReadsFit
	}
	shares := newReader(ctx, d, d.preference, reads, func(c *candidate) (terms, error) { return d.evaluateShare(ctx, c) })
	seed := hashOf(d.Key.Namespace, d.Key.Name)
	if d.tiesAlike {
		seed = hashOf(d.Key.Namespace)
	}
	formerWeight := d.formerWeights()
	for _, c := range d.stillOpen() {
		t, err := shares.at(c)
		if err != nil {
			if err := d.expressionFailed(c, v1alpha1.StageDivide, d.preference.Name, err); err != nil {
				return err
			}
			continue
		}
		c.weight, c.min, c.max, c.tie = t.weight, t.min, t.max, pairHash(seed, c.hash)
		if c.incumbent {
			c.had = d.countOf(c.previous)
		}
		if formerWeight != nil {
			c.weight = formerWeight(c)
		}
		c.settleBounds(c.incumbent && !d.afresh && d.volatile(c))
	}
	return nil
}

// volatile reports whether a member's weight or max can fall merely because the object runs there.
func (d *decider) volatile(c *candidate) bool {
	share := d.preference.Share(c.name)
	reads := share.Weight.Reads() | share.Max.Reads()
	// fit counts the object's own replicas as room, but not an autoscaler's headroom.
	return reads.Any(engine.ReadsReady|engine.ReadsAvailable) ||
		d.autoscaler != nil && (reads.Any(engine.ReadsFit) || share.Max == nil && d.packs())
}

// settleBounds leaves 0 <= min <= max <= unlimited, with min == max where the weight is 0.
func (c *candidate) settleBounds(keepPrevious bool) {
	c.max = min(c.max, unlimited)
	c.min = min(c.min, c.max)
	if c.weight == 0 {
		c.max = c.min
	}
	if keepPrevious && c.max < c.had {
		c.max, c.weight = c.had, max(c.weight, 1)
	}
	if c.standing >= closed {
		c.limitTo(c.had)
	}
}

func (c *candidate) limitTo(most int64) {
	c.max = min(c.max, most)
	c.min = min(c.min, c.max)
}

// countOf returns the part of the total that a previous share stands for.
func (d *decider) countOf(share *v1alpha1.ClusterShare) int64 {
	switch {
	case d.autoscaler != nil && share.MaxReplicas != nil:
		return int64(*share.MaxReplicas)
	case share.Replicas != nil:
		return int64(*share.Replicas)
	case d.previous.Spec.Demand != nil:
		return int64(d.previous.Spec.Demand.Replicas)
	default:
		return int64(d.replicas)
	}
}

// expressionFailed holds or rejects the member that an expression failed for. If the expression
// gave a value that can never be right, it returns an error instead, which ends the decision.
func (d *decider) expressionFailed(c *candidate, stage v1alpha1.RejectionStage, rule string, err error) error {
	if errors.Is(err, errNegative) || errors.Is(err, engine.ErrResult) {
		return fmt.Errorf("%w (on cluster %s)", err, c.name)
	}
	d.fail(c, d.because(stage, rule, err.Error()))
	d.warnf("%v", err)
	return nil
}

// fit returns how many of the object's replicas a member has room for.
func (d *decider) fit(c *candidate) int64 {
	d.readFit = true
	if c.room == nil {
		return unlimited
	}
	d.readRoom = true
	size := c.copy.measured().size
	return c.room.fit(*size, d.tenancyOn(c, size), d.Ledger.unreported[c.name], d.Ledger.foreign[c.name])
}

// tenancyOn returns what the object already has on a member. An imported Placement does not say how
// large its Pods are, so they are taken to have today's size, and to be among the member's requests.
func (d *decider) tenancyOn(c *candidate, size *podSize) tenancy {
	if c.previous == nil || c.room == nil || d.previous.Spec.Demand != nil {
		return d.recorded.tenancy(c.name)
	}
	running := int64(*cmp.Or(c.previous.Replicas, &d.replicas))
	return tenancy{size: size, decided: min(running, c.room.mayInclude(*size))}
}

package scheduler

import (
	"context"
	"errors"
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// claim is a candidate's part in the division.
type claim struct {
	weight    int64
	tie       uint64 // the lower wins when all else is equal
	n         int64  // its count
	min, max  int64
	had       int64 // its previous count
	wantedMin int64 // the preference's, which an autoscaler's minimum respects
	floor     int64 // 1 if it must have a copy, for the sake of spread
}

// weigh evaluates the preference's weight, min and max.
func weigh(ctx context.Context, cy *cycle, want *intent, pool *pool, guard *guard) error {
	if !want.divided() {
		return nil
	}
	shares := newColumn(ctx, cy, want.preference, want.reads(), func(c *candidate) (terms, error) { return evaluateShare(ctx, cy, want, c) })
	seed := snapshot.Hash(cy.Key.Namespace, cy.Key.Name)
	if want.tiesAlike {
		seed = snapshot.Hash(cy.Key.Namespace)
	}
	keptWeight := keptWeights(want, pool.open())
	for _, c := range pool.open() {
		t, err := shares.at(c)
		if err != nil {
			if err := expressionFailed(ctx, guard, c, v1alpha1.StageDivide, want.preference.Name, err); err != nil {
				return err
			}
			continue
		}
		c.weighed, c.weight, c.min, c.max, c.tie = true, t.weight, t.min, t.max, c.Draw(seed)
		if c.incumbent {
			c.had = want.countOf(c.previous)
		}
		if keptWeight != nil {
			c.weight = keptWeight(c)
		}
		c.settleBounds(c.incumbent && !want.afresh && isVolatile(want, c))
	}
	return nil
}

// terms is a Share of a preference, evaluated for one member.
type terms struct{ weight, min, max int64 }

var errNegative = errors.New("must not be negative")

func evaluateShare(ctx context.Context, cy *cycle, want *intent, c *candidate) (t terms, err error) {
	count := func(e *policies.Expression, unset int64) (int64, error) {
		if e == nil {
			return unset, nil
		}
		n, err := e.Int(ctx, cy.source, c.Cluster, fitFor(cy, e, c))
		if err == nil && n < 0 {
			return 0, fmt.Errorf("%s: %w, and is %d", e, errNegative, n)
		}
		return n, err
	}
	share := want.preference.Share(c.Name)
	if t.weight, err = count(share.Weight, 1); err != nil {
		return t, err
	}
	if t.min, err = count(share.Min, 0); err != nil {
		return t, err
	}
	if share.Max == nil && want.mustFit {
		t.max = fit(cy, c)
		return t, nil
	}
	t.max, err = count(share.Max, unlimited)
	return t, err
}

// isVolatile reports whether a member's weight or max can fall merely because the object runs there.
func isVolatile(want *intent, c *candidate) bool {
	share := want.preference.Share(c.Name)
	reads := share.Weight.Reads() | share.Max.Reads()
	// fit counts the object's own replicas as room, but not an autoscaler's headroom.
	return reads.Any(engine.ReadsReady|engine.ReadsAvailable) ||
		want.autoscaler != nil && (reads.Any(engine.ReadsFit) || share.Max == nil && want.mustFit)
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
	if c.eligibility >= cordoned {
		c.limitTo(c.had)
	}
}

func (c *candidate) limitTo(most int64) {
	c.max = min(c.max, most)
	c.min = min(c.min, c.max)
}

package scheduler

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// column gives an expression's value for each candidate, from the first of its fields that is set.
type column[T comparable] struct {
	failures map[int]error // among the values, by member
	values   []T
	evaluate func(*candidate) (T, error)
	constant T
}

func (col *column[T]) at(c *candidate) (T, error) {
	switch {
	case col.failures != nil:
		return col.values[c.index], col.failures[c.index]
	case col.values != nil:
		return col.values[c.index], nil
	case col.evaluate != nil:
		return col.evaluate(c)
	}
	return col.constant, nil
}

// newColumn evaluates once for all sources, where the expression allows it.
func newColumn[T comparable](ctx context.Context, cy *cycle, key any, reads engine.Reads, evaluate func(*candidate) (T, error)) *column[T] {
	if reads.Any(snapshot.ReadsSource) {
		return &column[T]{evaluate: evaluate}
	}
	return snapshot.Remember(ctx, cy.Fleet, cy.Policies, key, func() *column[T] { return tabulate(cy.Fleet.Members, evaluate) })
}

// tabulate keeps equal values as one, since a thousand tenants can each have a `weight: 1`.
func tabulate[T comparable](members []*snapshot.Member, evaluate func(*candidate) (T, error)) *column[T] {
	col, c := &column[T]{values: make([]T, len(members))}, &candidate{}
	for c.index, c.Member = range members {
		var err error
		if col.values[c.index], err = evaluate(c); err == nil {
			continue
		}
		if col.failures == nil {
			col.failures = map[int]error{}
		}
		col.failures[c.index] = err
	}
	if len(members) > 0 && col.failures == nil && !slices.ContainsFunc(col.values, func(value T) bool { return value != col.values[0] }) {
		return &column[T]{constant: col.values[0]}
	}
	return col
}

func matches(ctx context.Context, cy *cycle, selector *policies.ClusterSelector) *column[policies.Match] {
	if selector == nil {
		return &column[policies.Match]{constant: policies.Matched}
	}
	return newColumn(ctx, cy, selector, selector.Reads(), func(c *candidate) (policies.Match, error) {
		return selector.Match(ctx, cy.source, c.Cluster)
	})
}

// numbers is all 0 for a nil expression.
func numbers[T int64 | float64](ctx context.Context, cy *cycle, e *policies.Expression, evaluate func(context.Context, *policies.Source, *engine.Cluster, int64) (T, error)) *column[T] {
	if e == nil {
		return &column[T]{}
	}
	return newColumn(ctx, cy, e, e.Reads(), func(c *candidate) (T, error) { return evaluate(ctx, cy.source, c.Cluster, fitFor(cy, e, c)) })
}

// expressionFailed holds or rejects the member that an expression failed for. If the expression
// gave a value that can never be right, it returns an error instead, which ends the decision.
func expressionFailed(ctx context.Context, guard *guard, c *candidate, stage v1alpha1.RejectionStage, rule string, err error) error {
	if !guard.passes(ctx, c) {
		return nil // it is out at an earlier step
	}
	if errors.Is(err, errNegative) || errors.Is(err, engine.ErrResult) {
		return fmt.Errorf("%w (on cluster %s)", err, c.Name)
	}
	guard.pool.fail(c, because(stage, rule, err.Error()))
	guard.cy.warnf("%v", err)
	return nil
}

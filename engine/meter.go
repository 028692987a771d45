package engine

import (
	"context"
	"errors"
)

// ErrMeterExhausted is the error of every evaluation that begins after its [Meter] has run out.
var ErrMeterExhausted = errors.New("not evaluated, since the cost budget is used up")

// Meter is a context that limits what all the runs which are started with it cost together. A
// remembered result costs what computing it did, so the sum does not depend on what ran before.
//
// It must be the run's context itself, not an ancestor: a search would slow every run. It belongs
// to one goroutine. A nil Meter counts nothing.
type Meter struct {
	context.Context //nolint:containedctx // It is a context.

	limit, spent int64
}

// NewMeter returns a Meter that has spent nothing.
func NewMeter(ctx context.Context, limit int64) *Meter { return &Meter{Context: ctx, limit: limit} }

// MeterOf returns the context as a Meter, or nil.
func MeterOf(ctx context.Context) *Meter {
	m, _ := ctx.(*Meter)
	return m
}

// Charge adds a cost.
func (m *Meter) Charge(cost int64) {
	if m != nil {
		m.spent += max(cost, 0)
	}
}

// Spent returns the sum of the costs, some of which are upper bounds.
func (m *Meter) Spent() int64 {
	if m == nil {
		return 0
	}
	return m.spent
}

// Exhausted reports whether more than the limit has been spent, or the context has ended.
func (m *Meter) Exhausted() bool { return m != nil && (m.spent > m.limit || m.Err() != nil) }

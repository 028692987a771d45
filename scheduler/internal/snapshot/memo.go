package snapshot

import (
	"context"
	"sync"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// ReadsSource is what makes an expression's value on one member differ between objects.
const ReadsSource = engine.ReadsObject | engine.ReadsNamespace | engine.ReadsFit

// memo holds what does not depend on the source, such as a selector's value on every member.
// All objects of a policy then share one evaluation.
type memo struct {
	mu     sync.Mutex
	set    *policies.Set // whose expressions these are
	values map[any]any
}

// priced is a value that every decision pays for, so that none depends on which came first.
type priced[T any] struct {
	value T
	cost  int64
}

// Remember computes a value once for each snapshot, policy set and key.
func Remember[T any](ctx context.Context, f *Fleet, set *policies.Set, key any, compute func() T) T {
	f.memo.mu.Lock()
	defer f.memo.mu.Unlock()
	if f.memo.set != set {
		f.memo.set, f.memo.values = set, map[any]any{}
	}
	meter := engine.MeterOf(ctx)
	if known, ok := f.memo.values[key].(priced[T]); ok {
		meter.Charge(known.cost)
		return known.value
	}
	before := meter.Spent()
	value := compute()
	if ctx.Err() == nil && !meter.Exhausted() { // an interruption is no part of the value
		f.memo.values[key] = priced[T]{value, meter.Spent() - before}
	}
	return value
}

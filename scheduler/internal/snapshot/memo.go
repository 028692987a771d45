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
	values *sync.Map
}

func (m *memo) valuesFor(set *policies.Set) *sync.Map {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.set != set || m.values == nil {
		m.set, m.values = set, &sync.Map{}
	}
	return m.values
}

// priced is a value that every decision pays for, so that none depends on which came first.
type priced[T any] struct {
	value T
	cost  int64
}

// Remember computes a value once for each snapshot, policy set and key. It holds no lock meanwhile, so a
// costly expression keeps no other decision waiting.
func Remember[T any](ctx context.Context, f *Fleet, set *policies.Set, key any, compute func() T) T {
	values, meter := f.memo.valuesFor(set), engine.MeterOf(ctx)
	if stored, ok := values.Load(key); ok {
		known := stored.(priced[T])
		meter.Charge(known.cost)
		return known.value
	}
	before := meter.Spent()
	value := compute()
	if ctx.Err() == nil && !meter.Exhausted() { // an interruption is no part of the value
		values.Store(key, priced[T]{value, meter.Spent() - before})
	}
	return value
}

package capacity

import "sync/atomic"

// memo remembers a few recent values, since most workloads have one of a few shapes and a report lasts for many
// decisions. It is safe for concurrent use.
type memo[T any] [32]atomic.Pointer[remembered[T]]

type remembered[T any] struct {
	key   key
	value T
}

// get returns a value that must not be changed.
func (m *memo[T]) get(k key, compute func() T) *T {
	slot := &m[k.hash%uint64(len(m))]
	known := slot.Load()
	if known == nil || known.key != k {
		known = &remembered[T]{k, compute()}
		slot.Store(known)
	}
	return &known.value
}

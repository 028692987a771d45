// Package heap finds the first few of many items without sorting them all. Unlike container/heap it
// calls no interface method, which would double the cost of a division.
package heap

import "iter"

// Heap is a binary heap.
type Heap[T any] struct {
	items  []T
	before func(a, b T) bool
}

// New takes over items and reorders them.
func New[T any](items []T, before func(a, b T) bool) *Heap[T] {
	h := &Heap[T]{items, before}
	for i := len(items)/2 - 1; i >= 0; i-- {
		h.sink(i)
	}
	return h
}

func (h *Heap[T]) First() T { return h.items[0] }

// FirstChanged restores the order after the first item was modified.
func (h *Heap[T]) FirstChanged() { h.sink(0) }

func (h *Heap[T]) Pop() T {
	first, last := h.items[0], len(h.items)-1
	h.items[0], h.items = h.items[last], h.items[:last]
	h.sink(0)
	return first
}

func (h *Heap[T]) sink(i int) {
	items := h.items
	for child := 2*i + 1; child < len(items); i, child = child, 2*child+1 {
		if child+1 < len(items) && h.before(items[child+1], items[child]) {
			child++
		}
		if !h.before(items[child], items[i]) {
			return
		}
		items[i], items[child] = items[child], items[i]
	}
}

// InOrder takes over items, and yields them in order. It sorts only as many as are asked for.
func InOrder[T any](items []T, before func(a, b T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for h := New(items, before); len(h.items) > 0 && yield(h.Pop()); {
		}
	}
}

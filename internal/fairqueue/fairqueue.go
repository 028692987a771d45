// Package fairqueue is a work queue in which no tenant can starve another.
//
// Of one tenant's items, the highest priority goes first, and then the oldest. Between tenants a
// priority is only a lane: each tenant stands in the lane of its most urgent item, the lanes take
// turns, and so do the tenants within a lane. A flood of urgent items therefore cannot hold back
// another tenant's routine one, and one urgent item does not wait for a thousand tenants' routine ones.
package fairqueue

import (
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// Queue is client-go's rate-limited work queue with another order: an item is queued once however
// often it is added, and is with one worker at a time. It is safe for concurrent use.
type Queue[T comparable] struct {
	workqueue.TypedInterface[T]
	limiter workqueue.TypedRateLimiter[T]
	order   *order[T]

	mu      sync.Mutex
	delayed map[request[T]]*delay // nil after ShutDown
}

type request[T comparable] struct {
	item     T
	priority int
}

type delay struct {
	until time.Time
	timer *time.Timer
}

// New returns a queue that is fair between the names that tenantOf gives.
func New[T comparable](tenantOf func(T) string, limiter workqueue.TypedRateLimiter[T]) *Queue[T] {
	o := newOrder(tenantOf)
	return &Queue[T]{
		TypedInterface: workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[T]{Queue: o}),
		limiter:        limiter, order: o, delayed: map[request[T]]*delay{},
	}
}

// Add queues an item at priority 0.
func (q *Queue[T]) Add(item T) { q.AddWithPriority(0, item) }

// AddWithPriority queues items. One that is queued already keeps the higher of its two priorities.
func (q *Queue[T]) AddWithPriority(priority int, items ...T) {
	if q.ShuttingDown() {
		return
	}
	for _, item := range items {
		q.order.ask(item, priority)
		q.TypedInterface.Add(item)
	}
}

// AddAfter queues an item at priority 0 once some time has passed.
func (q *Queue[T]) AddAfter(item T, wait time.Duration) { q.AddAfterWithPriority(0, item, wait) }

// AddAfterWithPriority queues an item once some time has passed. Of two delays for the same item
// and priority, the one that ends first counts.
func (q *Queue[T]) AddAfterWithPriority(priority int, item T, wait time.Duration) {
	if wait <= 0 {
		q.AddWithPriority(priority, item)
		return
	}
	r, d := request[T]{item, priority}, &delay{until: time.Now().Add(wait)}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.delayed == nil {
		return
	}
	if other := q.delayed[r]; other != nil {
		if !d.until.Before(other.until) {
			return
		}
		other.timer.Stop()
	}
	q.delayed[r] = d
	d.timer = time.AfterFunc(wait, func() {
		q.mu.Lock()
		if q.delayed[r] == d {
			delete(q.delayed, r)
		}
		q.mu.Unlock()
		q.AddWithPriority(priority, item)
	})
}

// AddRateLimited queues an item after its backoff. Before Done, it keeps the priority that it was taken at.
func (q *Queue[T]) AddRateLimited(item T) {
	q.AddAfterWithPriority(q.order.takenAt(item), item, q.limiter.When(item))
}

// Forget ends an item's backoff.
func (q *Queue[T]) Forget(item T) { q.limiter.Forget(item) }

// NumRequeues counts an item's retries since Forget.
func (q *Queue[T]) NumRequeues(item T) int { return q.limiter.NumRequeues(item) }

// PriorityOf gives the priority that an item waited at, between Get and Done.
func (q *Queue[T]) PriorityOf(item T) int { return q.order.takenAt(item) }

// Done lets another worker have the item.
func (q *Queue[T]) Done(item T) {
	q.order.finish(item)
	q.TypedInterface.Done(item)
}

// ShutDown drops the delayed items and ignores new ones. Get reports it once the rest are taken.
func (q *Queue[T]) ShutDown() {
	q.dropDelayed()
	q.TypedInterface.ShutDown()
}

// ShutDownWithDrain is ShutDown, and returns when no worker has an item.
func (q *Queue[T]) ShutDownWithDrain() {
	q.dropDelayed()
	q.TypedInterface.ShutDownWithDrain()
}

func (q *Queue[T]) dropDelayed() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, d := range q.delayed {
		d.timer.Stop()
	}
	q.delayed = nil
}

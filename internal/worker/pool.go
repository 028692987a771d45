package worker

import (
	"context"
	"errors"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/client-go/util/workqueue"
)

// ErrNotYet has an item tried again, with back-off and without a line in the log.
var ErrNotYet = errors.New("not yet")

// Pool is some workers on one queue. It serves where a controller-runtime controller does not: for a
// queue that comes and goes with a member, or that has an order of its own.
type Pool[T comparable] struct {
	Queue   workqueue.TypedRateLimitingInterface[T]
	Workers int
	// Do is called for an item by one worker at a time. After an error or a panic, the item is queued
	// again with back-off.
	Do func(context.Context, T) error
	// Expected, if set, picks the errors that are not worth a line in the log.
	Expected func(error) bool
}

// Run shuts the queue down when ctx ends, and returns when the last call of Do has.
func (p Pool[T]) Run(ctx context.Context) {
	var workers sync.WaitGroup
	for range p.Workers {
		workers.Go(func() {
			for item, stopped := p.Queue.Get(); !stopped && ctx.Err() == nil; item, stopped = p.Queue.Get() {
				p.process(ctx, item)
			}
		})
	}
	<-ctx.Done()
	p.Queue.ShutDown()
	workers.Wait()
}

func (p Pool[T]) process(ctx context.Context, item T) {
	defer p.Queue.Done(item)
	err := Contain(ctx, func() error { return p.Do(ctx, item) })
	if err == nil {
		p.Queue.Forget(item)
		return
	}
	p.Queue.AddRateLimited(item)
	if ctx.Err() == nil && !errors.Is(err, ErrNotYet) && (p.Expected == nil || !p.Expected(err)) {
		logr.FromContextOrDiscard(ctx).Error(err, "Will try again", "item", item)
	}
}

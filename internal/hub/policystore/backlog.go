package policystore

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// longestBacklog keeps a store that is stuck on discovery from stopping the controllers too.
const longestBacklog = 10 * time.Second

// backlog lets readers wait for the changes that came before them, and for no later ones, so that a
// stream of changes starves nobody. The zero value is empty, and it is safe to share.
type backlog struct {
	mu sync.Mutex
	// Each is nil, or is closed when its batch of changes has been dealt with.
	waiting, inHand chan struct{}
}

func (b *backlog) add() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == nil {
		b.waiting = make(chan struct{})
	}
}

// clear runs work, which deals with all that was added before it. Only one goroutine may call it.
func (b *backlog) clear(work func()) {
	b.mu.Lock()
	b.inHand, b.waiting = b.waiting, nil
	b.mu.Unlock()

	defer b.finish()
	work()
}

func (b *backlog) finish() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.inHand != nil {
		close(b.inHand)
		b.inHand = nil
	}
}

// latest returns the last batch, or nil if all is dealt with.
func (b *backlog) latest() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.waiting, b.inHand)
}

func (b *backlog) await(ctx context.Context) {
	if batch := b.latest(); batch != nil {
		select {
		case <-batch:
		case <-ctx.Done():
		case <-time.After(longestBacklog):
		}
	}
}

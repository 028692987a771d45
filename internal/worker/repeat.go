package worker

import (
	"context"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Signal folds a burst of events into one round. Its one reader receives from it once, however often
// it was raised meanwhile.
type Signal chan struct{}

// NewSignal returns a Signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// UntilRaised is the pause of a round that only its Signal repeats.
const UntilRaised time.Duration = math.MaxInt64

// Repeat runs a round at once, and another whenever wake is raised or the pause that the last one
// returned is over, until ctx ends. wake may be nil.
func Repeat(ctx context.Context, wake Signal, round func(context.Context) (pause time.Duration)) {
	for ctx.Err() == nil {
		var pause time.Duration
		Persist(ctx, func() { pause = round(ctx) })
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(pause):
		}
	}
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// Await reports whether holds came true before ctx ended.
func Await(ctx context.Context, holds func() bool) bool {
	return wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) { return holds(), nil }) == nil
}

// EveryReplica is a task that a manager runs whether or not its replica leads.
type EveryReplica func(context.Context) error

func (run EveryReplica) Start(ctx context.Context) error { return run(ctx) }
func (EveryReplica) NeedLeaderElection() bool            { return false }

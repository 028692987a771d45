package fleet

import (
	"context"

	"github.com/celfed/celfed/internal/worker"
)

// Brake keeps a hub that has lost some of its past from undoing that past. It is safe to share.
type Brake interface {
	// Tick returns what to record on an object that is about to change.
	Tick(context.Context) (string, error)
	// Refresh makes sure that Judge goes by what the hub's API server has now.
	Refresh(context.Context) error
	// Judge says whether a member is to lose nothing, and whether its object with this tick is newer than the hub.
	Judge(member, tick string) (engaged, newer bool)
	// Run stores what Judge has found, until the context ends.
	Run(context.Context)
}

// NewBrake makes a Brake that tells of each member for which it engages or is released.
type NewBrake func(changed func(member string)) Brake

// OnDemand returns a Brake whose Run starts at the first Judge. Until then there is nothing to store and nothing held
// that a release would free, so a controller with no work does not poll the hub.
func OnDemand(brake Brake) Brake { return onDemand{brake, worker.NewSignal()} }

type onDemand struct {
	Brake
	judged worker.Signal
}

func (b onDemand) Judge(member, tick string) (engaged, newer bool) {
	b.judged.Raise()
	return b.Brake.Judge(member, tick)
}

func (b onDemand) Run(ctx context.Context) {
	select {
	case <-b.judged:
		b.Brake.Run(ctx)
	case <-ctx.Done():
	}
}

package scheduling

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// arrivals are the sources that are about to get their first copies. They wait until the hub is quiet, and are then
// decided together, as a plan would, before anything is written. So the order of an apply does not show. It needs c.mu.
type arrivals struct {
	waiting map[policies.Key]time.Time // since when
	// drafts has what was decided for those whose wait is over, until it is written.
	drafts map[policies.Key][]scheduler.Stored
	joined worker.Signal
}

func newArrivals() arrivals {
	return arrivals{waiting: map[policies.Key]time.Time{}, drafts: map[policies.Key][]scheduler.Stored{}, joined: worker.NewSignal()}
}

// hasNoCopies is true where the scheduler has the word, and has sent nothing anywhere.
func hasNoCopies(stored []scheduler.Stored) bool {
	return !slices.ContainsFunc(stored, func(s scheduler.Stored) bool {
		return s.Placement.IsHandWritten() || len(s.Placement.Spec.Clusters)+len(s.Placement.Status.Clusters) > 0
	})
}

// holdBack reports whether a decision is a first delivery, and has its source wait if so.
func (c *controller) holdBack(ctx context.Context, in scheduler.Input, decision scheduler.Decision) bool {
	first := !decision.Skip && decision.Placement != nil && (len(in.Stored) == 0 || len(decision.Placement.Spec.Clusters) > 0)
	if first = first && hasNoCopies(in.Stored); first {
		c.arrivals.waiting[in.Key] = in.Now
		c.arrivals.joined.Raise()
	}
	if first || !decision.Skip && !c.ledger.Knows(in.Key) && c.isApplied(ctx, in) {
		c.Quiet.Stir(in.Now)
	}
	return first
}

// isApplied is false of what controllers make, which never stops on a hub that runs workloads.
func (c *controller) isApplied(ctx context.Context, in scheduler.Input) bool {
	object, _ := in.Objects.Get(in.Key)
	return object != nil && in.Policies.Placeable(ctx, object)
}

// releaseArrivals drafts those that are due, or waits until some may be.
func (c *controller) releaseArrivals(ctx context.Context) time.Duration {
	now := c.Clock.Now()
	switch due, next := c.dueArrivals(now); {
	case len(due) > 0:
		c.draft(ctx, due)
		return 0
	case next.IsZero():
		return worker.UntilRaised
	default:
		worker.Sleep(ctx, next.Sub(now)) // unwoken, since each look goes through all that wait
		return 0
	}
}

// dueArrivals returns those to decide now, and when to ask again, if ever. On a hub that is never quiet,
// a namespace's objects go together when the first of them has waited for as long as it may.
func (c *controller) dueArrivals(now time.Time) (due []policies.Key, next time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ends := map[string]time.Time{}
	for key, since := range c.arrivals.waiting {
		if end, earlier := c.Quiet.Until(since), ends[key.Tenant()]; earlier.IsZero() || end.Before(earlier) {
			ends[key.Tenant()] = end
		}
	}
	for key, since := range c.arrivals.waiting {
		if end := ends[key.Tenant()]; !end.After(now) && now.Sub(since) >= c.Quiet.Period {
			due = append(due, key)
			c.ledger.Expect(key)
		} else if next.IsZero() || end.Before(next) {
			next = end
		}
	}
	return due, next
}

// draft decides sources until they agree with each other, and queues them to be written.
func (c *controller) draft(ctx context.Context, due []policies.Key) {
	c.Policies.AwaitCompiled(ctx)
	drafts, touched := map[policies.Key][]scheduler.Stored{}, slices.Clone(due)
	isDue := sets.New(due...)
	for round, next := 0, due; round < scheduler.MaxRounds && len(next) > 0 && ctx.Err() == nil; round++ {
		slices.SortFunc(next, policies.Key.Compare)
		var keys []policies.Key
		c.locked(func() { keys = c.ledger.InOrder(c.Policies.Current(), slices.Compact(next)) })
		next = nil
		for _, key := range keys {
			// One that panics is left to the queue, and holds up no other.
			worker.Panicked(ctx, func() { next = append(next, c.redraft(ctx, key, drafts, isDue.Has(key))...) })
		}
		touched = append(touched, next...)
	}
	c.locked(func() {
		for _, key := range slices.Concat(due, slices.Collect(maps.Keys(drafts))) {
			delete(c.arrivals.waiting, key)
			c.arrivals.drafts[key] = drafts[key]
		}
	})
	c.enqueue(priorityEdit, touched...)
}

// redraft returns the sources that a new draft affects. After an error there is none, and the queue decides.
func (c *controller) redraft(ctx context.Context, key policies.Key, drafts map[policies.Key][]scheduler.Stored, isDue bool) []policies.Key {
	stored, drafted := drafts[key]
	if !drafted {
		var err error
		if stored, err = c.storedOf(ctx, c.placements.of(key)); err != nil || !c.Shard.Owns(key) || !hasNoCopies(stored) {
			return nil
		}
	}
	if !c.joinDraft(key, isDue || drafted) {
		return nil
	}
	drafts[key] = stored
	decision, affected, err := c.record(ctx, func() (scheduler.Decision, bool) {
		in := c.inputFor(key, stored)
		if standing, _ := c.standings.of(key.Tenant(), in.Now); standing.costly {
			return scheduler.Decision{Skip: true}, false // or all other arrivals would wait for it
		}
		in.Draft = true
		decision := decideWithoutWaiting(ctx, in)
		c.noteDecision(in, decision)
		return decision, !decision.Skip
	})
	if decision.Skip || err != nil {
		return nil
	}
	if drafts[key] = nil; decision.Placement != nil {
		drafts[key] = []scheduler.Stored{{Placement: decision.Placement, Overrides: decision.Overrides}}
	}
	return affected
}

// joinDraft reports whether a source may be drafted now. The queue then leaves it alone, also one that
// was not waiting, such as a dependency.
func (c *controller) joinDraft(key policies.Key, waitIsOver bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, released := c.arrivals.drafts[key]
	_, waits := c.arrivals.waiting[key]
	if !released && !waits {
		c.arrivals.waiting[key] = c.Clock.Now()
	}
	return !released && (!waits || waitIsOver)
}

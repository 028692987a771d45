package scheduling

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// edits gathers the changes to the policies that have yet to be reviewed. It is safe to share.
type edits struct {
	made worker.Signal

	mu      sync.Mutex
	pending bool
	edit    *policies.Edit
}

// add takes nil for a change that can concern anything.
func (e *edits) add(edit *policies.Edit) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pending {
		edit = e.edit.Then(edit)
	}
	e.pending, e.edit = true, edit
	e.made.Raise()
}

func (e *edits) take() (_ *policies.Edit, pending bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	edit, pending := e.edit, e.pending
	e.pending, e.edit = false, nil
	return edit, pending
}

// review queues the sources that changes to the policies concern, and those whose decisions read them.
func (c *controller) review(ctx context.Context) time.Duration {
	edit, pending := c.edits.take()
	if !pending {
		return worker.UntilRaised
	}
	placements, all := c.placements.all(), c.Policies.Current().ExportKeys()
	for _, placement := range placements {
		all = append(all, scheduler.TargetKey(placement))
	}
	for _, t := range c.Policies.Current().Types() {
		for _, source := range c.Sources.List(t.Kind.GroupKind()) {
			all = append(all, policies.KeyOf(source))
		}
	}
	all = inOrder(slices.DeleteFunc(all, func(key policies.Key) bool { return !edit.Reaches(key.Tenant()) }))

	keys := all
	worker.Panicked(ctx, func() { keys = scheduler.Concerned(ctx, edit, all, sourceLookup{sources: c.Sources}, placements) })
	pardoned := map[string]bool{}
	c.locked(func() {
		for _, key := range keys {
			if _, asked := pardoned[key.Tenant()]; !asked {
				pardoned[key.Tenant()] = c.pardon(key.Tenant())
			}
			if edit != nil {
				keys = append(keys, c.ledger.Readers(key)...)
			}
		}
	})
	for _, key := range all {
		if pardoned[key.Tenant()] { // it may be waiting for the end of a rest
			keys = append(keys, key)
		}
	}
	c.enqueue(priorityReview, inOrder(keys)...)
	return worker.UntilRaised
}

// inOrder fixes the order of keys, so that which object gets scarce room does not depend on a map's.
func inOrder(keys []policies.Key) []policies.Key {
	return slices.Compact(slices.SortedFunc(slices.Values(keys), policies.Key.Compare))
}

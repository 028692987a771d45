package scheduler

import (
	"context"
	"slices"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// eviction returns the reason why a Guardrail evicts the copy that a member has, or nil.
func (d *decider) eviction(ctx context.Context, c *candidate) *reason {
	request := gate.Request{Share: c.previous, Member: c.cluster}
	if d.knowsIntent {
		if v := d.screen(ctx, c); v.copy != nil {
			request.Copy = v.copy.Copy
		}
	}
	if request.Copy == nil { // a broken policy must not shield the copy
		request.Placement = d.previous
		if request.Copy, _ = d.source.Patched(policies.PatchFor(d.previousOverrides, c.name)); request.Copy == nil {
			request.Copy = d.source.Plain()
		}
	}
	if why := d.refusal(d.judge(ctx, request)); why != nil && why.evicts {
		return why
	}
	return nil
}

// evictHeld withdraws the held copies that a Guardrail evicts, so that others get their replicas.
func (d *decider) evictHeld(ctx context.Context) {
	d.held = slices.DeleteFunc(d.held, func(c *candidate) bool {
		if why := d.eviction(ctx, c); why != nil {
			c.reject(why)
		}
		return c.state == rejected
	})
}

// evictions lists the members whose copy must go at once: held ones, and those on their way out.
func (d *decider) evictions(ctx context.Context) []string {
	if d.previous == nil {
		return nil
	}
	var evicted []string
	if d.source.Type.RunsToEnd() {
		evicted = slices.Clone(d.previous.Spec.Evicted) // the only record that the work was started
	}
	states := d.copyStates()
	for i := range d.candidates {
		c := &d.candidates[i]
		hadCopy := c.previous != nil || states[c.name] != nil || slices.Contains(d.previous.Spec.Evicted, c.name)
		if c.state == chosen || !hadCopy {
			continue
		}
		why := c.reason
		if why == nil || !why.evicts {
			why = d.eviction(ctx, c)
		}
		if why == nil {
			continue
		}
		if c.state == held || c.reason == nil {
			c.reject(why)
		}
		evicted = append(evicted, c.name)
	}
	slices.Sort(evicted)
	return slices.Compact(evicted)
}

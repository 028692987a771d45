package scheduler

import (
	"context"
	"slices"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// eviction returns the reason why a Guardrail evicts the copy that a member has, or nil. It judges the
// copy that the policies would make if render is set, and else the one that was written.
func (g *guard) eviction(ctx context.Context, c *candidate, render bool) *reason {
	source, was := g.cy.source, g.cy.previous
	request := gate.Request{Share: c.previous, Member: c.Cluster}
	if render {
		if s := g.screen(ctx, c.index); s.copy != nil {
			request.Copy = s.copy.Copy
		}
	}
	if request.Copy == nil { // a broken policy must not shield the copy
		request.Placement = was.Placement
		if request.Copy, _ = source.Patched(policies.PatchFor(was.overrides, c.Name)); request.Copy == nil {
			request.Copy = source.Plain()
		}
	}
	if why := refusal(g.judge(ctx, request)); why != nil && why.evicts {
		return why
	}
	return nil
}

// evictHeld withdraws the held copies that a Guardrail evicts, so that others get their replicas.
func (g *guard) evictHeld(ctx context.Context) {
	g.pool.held = slices.DeleteFunc(g.pool.held, func(c *candidate) bool {
		if why := g.eviction(ctx, c, true); why != nil {
			c.reject(why)
		}
		return c.state == rejected
	})
}

// evictions lists the members whose copy must go at once: held ones, and those on their way out.
func (g *guard) evictions(ctx context.Context, render bool) []string {
	was := g.cy.previous
	if !was.exists() {
		return nil
	}
	var evicted []string
	if g.cy.source.Type.RunsToEnd() {
		evicted = slices.Clone(was.Spec.Evicted) // the only record that the work was started
	}
	states := was.copyStates()
	for c := range g.pool.each {
		hadCopy := c.previous != nil || states[c.Name] != nil || slices.Contains(was.Spec.Evicted, c.Name)
		if c.state == chosen || !hadCopy {
			continue
		}
		why := c.reason
		if !c.isEvicted() {
			why = g.eviction(ctx, c, render)
		}
		if why == nil {
			continue
		}
		if c.state == held || c.reason == nil {
			c.reject(why)
		}
		evicted = append(evicted, c.Name)
	}
	slices.Sort(evicted)
	return slices.Compact(evicted)
}

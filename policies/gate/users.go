package gate

import (
	"context"
	"slices"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// judgeUsers keeps data from a member where Guardrails forbid every workload that names it.
func (g *Gate) judgeUsers(ctx context.Context, request Request, result *Result) {
	if !g.set.HasGuardrails() || !g.own.Key.IsData() {
		return
	}
	var refusal *Finding
	result.Unused = true
	// The hub can make a Secret again, but not what a volume holds.
	evicted, avoidable := g.own.Key.IsConfiguration(), false
	for _, key := range g.referringObjects(ctx) {
		user, _ := g.other(ctx, key)
		if user == nil || user.Source == nil || !user.Source.Type.UsesData() {
			continue
		}
		result.Unused, g.footprint.Users = false, true
		if refusal != nil && !evicted && g.isForbiddenAnyhow(ctx, user, request.Member) {
			continue // its copy could add nothing, and an application's workloads share their data
		}
		rendered, err := g.copyOf(ctx, user, request.Member)
		if err != nil { // a broken override must not let the data go
			rendered, evicted = user.Source.Plain(), false
			g.footprint.addCopy(ctx, user, rendered)
		}
		var own Result
		own.add(Finding{Object: key, Relation: OnlyFor}, rendered.ScreenByGuardrails(ctx, request.Member))
		forbids := own.Refusal()
		if forbids == nil {
			return
		}
		if evicted, avoidable = evicted && forbids.Evicts(), avoidable || !forbids.OfCluster; refusal == nil {
			refusal = forbids
		}
	}
	if refusal != nil {
		refusal.spares, refusal.avoidable = !evicted, avoidable
		result.note(*refusal)
	}
}

// isForbiddenAnyhow reports whether a Guardrail keeps a workload from a member, whatever overrides make of it.
func (g *Gate) isForbiddenAnyhow(ctx context.Context, user *Object, member *engine.Cluster) bool {
	plain := user.Source.Plain()
	g.footprint.addCopy(ctx, user, plain)
	return slices.ContainsFunc(plain.ScreenByGuardrails(ctx, member), func(v policies.Violation) bool { return v.OfCluster })
}

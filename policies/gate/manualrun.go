package gate

import (
	"context"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// renderOwn renders the source by its policies, and a CronJob's manual run as the member's CronJob would make it.
func (g *Gate) renderOwn(ctx context.Context, member *engine.Cluster) (*policies.Copy, error) {
	job := g.own.Source
	key, manual := job.ManualRunOf(ctx)
	if manual && g.cronJob == nil && g.set.Federates(key.GroupKind()) {
		if object := g.hub.Object(ctx, key); object != nil {
			withJob, err := job.AsTemplateOf(object)
			if err != nil {
				return nil, err
			}
			g.cronJob = g.prepare(ctx, key, withJob)
		}
	}
	if g.cronJob == nil {
		return g.renderByPolicies(ctx, g.own, member)
	}
	rendered, err := g.copyOf(ctx, g.cronJob, member)
	if err != nil {
		return nil, err
	}
	return job.FromTemplate(rendered)
}

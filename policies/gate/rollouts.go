package gate

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// Rollouts is [policies.Source.Rollouts], and for a tenant's ConfigMap or Secret also the platform's rollouts
// of the workloads that use it. Otherwise a change could go round those by way of its configuration.
func (g *Gate) Rollouts(ctx context.Context, own *v1alpha1.Rollout, clusters []*engine.Cluster) []v1alpha1.Rollout {
	all := g.own.Source.Rollouts(ctx, own, clusters)
	if !g.own.Key.IsConfiguration() || !g.set.HasPlatformRollouts() || g.own.Source.IsPlatforms(ctx) {
		return all
	}
	var inherited []v1alpha1.Rollout
	for _, key := range g.referringObjects(ctx) {
		user, _ := g.other(ctx, key)
		if user == nil || user.Source == nil || !user.Source.Type.UsesData() {
			continue
		}
		for _, rule := range user.Source.Rollouts(ctx, nil, clusters) {
			if !slices.ContainsFunc(slices.Concat(inherited, all), func(known v1alpha1.Rollout) bool { return known.ClusterPolicy() == rule.ClusterPolicy() }) {
				inherited = append(inherited, rule)
			}
		}
	}
	return append(inherited, all...)
}

package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/celfed/celfed/policies"
)

// MostReplicas returns the highest count that a copy can have with the request's share, under all its autoscalers.
// For an autoscaler it is the highest that it can give its target, and for a kind without a count it is 1.
func (g *Gate) MostReplicas(ctx context.Context, request Request, rendered *policies.Copy) int32 {
	t := g.own.Source.Type
	if t.IsAutoscaler() {
		return fullRangeOf(t, rendered.Object).Max
	}
	most, counted := t.Replicas(rendered.Object)
	if !counted {
		return 1
	}
	if most = *cmp.Or(request.Share.Replicas, &most); t.RunsWithoutReplicas() {
		most = max(most, 1)
	}
	for _, end := range g.ends(ctx, request, rendered) {
		most = max(most, end.Replicas)
	}
	return most
}

// Scalers returns every autoscaler that names the source, wherever it goes.
func (g *Gate) Scalers(ctx context.Context) []policies.Key {
	return slices.DeleteFunc(slices.Clone(g.referringObjects(ctx)), func(key policies.Key) bool { return !g.set.IsAutoscaler(key) })
}

// AwaitsQuota reports whether a copy under a hand-written Placement is larger than the scheduler has
// admitted. A generated Placement is itself what the scheduler admitted.
func (g *Gate) AwaitsQuota(ctx context.Context, request Request, rendered *policies.Copy) bool {
	if !request.isHandWritten() || !g.set.IsCharged(g.own.Key) {
		return false
	}
	admitted := request.Placement.Charges().DueOn(request.Member.Name())
	return admitted.SizeHash != rendered.SizeHash() || admitted.Replicas < g.MostReplicas(ctx, request, rendered)
}

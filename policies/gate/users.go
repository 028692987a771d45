package gate

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/policies"
)

var (
	claimKind = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	// dataKinds hold a workload's data, which is under the workload's Guardrails too.
	dataKinds = []schema.GroupKind{{Kind: "Secret"}, {Kind: "ConfigMap"}, claimKind}
)

// judgeUsers keeps data from a member where Guardrails forbid every workload that names it.
func (g *Gate) judgeUsers(ctx context.Context, request Request, result *Result) {
	kind := g.own.Key.GroupKind()
	if !g.set.HasGuardrails() || !slices.Contains(dataKinds, kind) {
		return
	}
	var refusal *Finding
	result.Unused = true
	// The hub can make a Secret again, but not what a volume holds.
	evicted := kind != claimKind
	for _, key := range g.referringObjects(ctx) {
		user, _ := g.other(ctx, key)
		if user == nil || user.Source == nil || !user.Source.Type.UsesData() {
			continue
		}
		result.Unused = false
		rendered, err := g.copyOf(ctx, user, request.Member)
		if err != nil { // a broken override must not let the data go
			rendered, evicted = user.Source.Plain(), false
			g.footprint.addCopy(ctx, user, rendered)
		}
		var own Result
		own.add(Finding{Object: key, Relation: OnlyFor}, guardrails(rendered.Screen(ctx, request.Member)))
		forbids := own.Refusal()
		if forbids == nil {
			return
		}
		if evicted = evicted && forbids.Evicts(); refusal == nil {
			refusal = forbids
		}
	}
	if refusal != nil {
		refusal.spares = !evicted
		result.note(*refusal)
	}
}

func guardrails(violations []policies.Violation) []policies.Violation {
	return slices.DeleteFunc(violations, func(v policies.Violation) bool { return !v.IsGuardrail() })
}

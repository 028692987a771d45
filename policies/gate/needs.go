package gate

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// judgeNamespace refuses a member that may not have the source's Namespace, even if it has it already.
func (g *Gate) judgeNamespace(ctx context.Context, request Request, result *Result) {
	key := policies.NamespaceKey(g.own.Key.Namespace)
	if key.Name == "" {
		return
	}
	if !g.set.MayRefuseNamespaces() {
		if pinned, _ := g.hub.HandWritten(ctx, key); pinned == nil {
			return
		}
	}
	if namespace, _ := g.other(ctx, key); namespace != nil {
		g.judgeNeeded(ctx, namespace, request.Member, result)
	}
}

// judgeDependencies refuses a member that may not have something which the copy needs, or which that needs.
func (g *Gate) judgeDependencies(ctx context.Context, request Request, result *Result) {
	targets, err := g.dependencies(ctx, request, result.Copy)
	result.fail(g.own, Itself, err)
	result.Needs, result.Missing = g.resolve(ctx, targets, nil)
	result.Missing = slices.DeleteFunc(result.Missing, func(target v1alpha1.Target) bool { return result.Copy.DoesWithout(ctx, target) })

	all := slices.Clip(result.Needs)
	for i := 0; i < len(all); i++ {
		if rendered := g.judgeNeeded(ctx, all[i], request.Member, result); rendered != nil {
			further, err := rendered.Dependencies(ctx)
			result.fail(all[i], Needs, err)
			all, _ = g.resolve(ctx, further, all)
		}
	}
}

// dependencies leaves out what a policy with `dependencies: false` leaves behind. A hand-written Placement
// cannot: what it does not list may still be on its way by another.
func (g *Gate) dependencies(ctx context.Context, request Request, rendered *policies.Copy) (targets []v1alpha1.Target, err error) {
	if request.Placement == nil {
		intent, _ := g.own.Source.Intent(ctx) // it has been rendered by it
		// A manual run finds what its CronJob has brought.
		if g.cronJob != nil || len(intent.Placement) > 0 && !intent.Placement[0].BringsDependencies() {
			return nil, nil
		}
		return rendered.Dependencies(ctx)
	}
	if request.isHandWritten() {
		targets, err = rendered.Dependencies(ctx)
	}
	for _, listed := range request.Placement.Spec.Dependencies {
		if listed.IsNeededOn(request.Member.Name()) {
			targets = append(slices.Clip(targets), listed.Target)
		}
	}
	return targets, err
}

// resolve adds to some objects those of the targets that are not among them.
func (g *Gate) resolve(ctx context.Context, targets []v1alpha1.Target, objects []*Object) (_ []*Object, missing []v1alpha1.Target) {
	for _, target := range targets {
		key := policies.KeyIn(g.own.Key.Namespace, target)
		if key == g.own.Key {
			continue
		}
		if o, exists := g.other(ctx, key); !exists {
			missing = append(missing, target)
		} else if o != nil && !slices.Contains(objects, o) {
			objects = append(objects, o)
		}
	}
	return objects, missing
}

// judgeNeeded returns the object's copy, or nil if it has none.
func (g *Gate) judgeNeeded(ctx context.Context, o *Object, member *engine.Cluster, result *Result) *policies.Copy {
	rendered, err := g.copyOf(ctx, o, member)
	if result.fail(o, Needs, err); err != nil {
		return nil
	}
	// An Ingress holds nothing of a Secret that has to leave, so it need not leave too.
	own := g.own.Source.Type
	spares := !o.Key.IsNamespace() && own.HasDependencies() && !own.UsesData()
	// An override can name another dependency, but not another Namespace.
	result.add(Finding{Object: o.Key, Relation: Needs, spares: spares, avoidable: !o.Key.IsNamespace()}, rendered.Screen(ctx, member))
	return rendered
}

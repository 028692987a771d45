package policies

import (
	"context"
	"slices"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/match"
)

// judgePods judges each of an object's Pod templates as if that were its only one.
func (v *validator) judgePods(ctx context.Context, e evaluation, chosen match.Result, violations []Violation) []Violation {
	pods, err := e.subject.PerPod()
	if err != nil {
		if v.ignoreErrors {
			return violations
		}
		return append(violations, v.errored(e, SelectorIndex, err))
	}
	run := v.unit.Scope.Run(ctx, &e.subject.Input)
	run.Cluster = e.cluster
	e.only = func(p *engine.Program) bool { return !p.Reads().Any(engine.ReadsPod) }
	violations = v.runValidations(run, e, chosen, violations)

	e.only = func(p *engine.Program) bool { return p.Reads().Any(engine.ReadsPod) }
	for _, pod := range v.selectedAmong(ctx, e, pods) {
		if run.Left() < 0 { // which has been reported
			break
		}
		before := len(violations)
		e.subject, run = pod, run.On(&pod.Input)
		violations = v.runValidations(run, e, chosen, violations)
		for i := before; i < len(violations) && len(pods) > 1; i++ {
			violations[i].Message = jsontree.Pointer(pod.Input.PodPath()).Field() + ": " + violations[i].Message
		}
	}
	return violations
}

// selectedAmong returns the templates of a selected object that the selector does not rule out, in a copy
// and in its source alike.
func (v *validator) selectedAmong(ctx context.Context, e evaluation, pods []*match.Subject) []*match.Subject {
	if !v.selector.Reads.Any(engine.ReadsPod) {
		return pods
	}
	spared := func(pod *match.Subject) bool { return v.selector.MatchOnce(ctx, pod, e.cluster) == match.Result{} }
	var originals []*match.Subject
	if e.source != nil {
		originals, _ = e.source.PerPod() // without them, the copy's decide
	}
	var selected []*match.Subject
	for i, pod := range pods {
		// Where an override has added or removed templates, there is no telling which was which.
		wasSelected := len(originals) == len(pods) && !spared(originals[i]) ||
			len(originals) != len(pods) && slices.ContainsFunc(originals, func(original *match.Subject) bool { return !spared(original) })
		if wasSelected || !spared(pod) {
			selected = append(selected, pod)
		}
	}
	return selected
}

package policies

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
	"github.com/celfed/celfed/policies/internal/match"
	"github.com/celfed/celfed/policies/internal/native"
)

// SelectorIndex is the Index of a violation that is an error outside the
// policy's validations: in its selector or, for a ValidatingAdmissionPolicy, in
// its match conditions, parameters, budget or audit annotations.
const SelectorIndex = native.Outside

// Violation is one failed validation.
type Violation struct {
	Policy *Policy
	// Binding names the binding through which a ValidatingAdmissionPolicy applied.
	Binding string
	// Index is the validation's place in the policy, or SelectorIndex.
	Index     int
	Action    v1alpha1.Action
	Message   string
	Reason    metav1.StatusReason
	FieldPath string
	// Errored says that an expression gave an error rather than false.
	Errored bool
	// Exception names the PolicyException that excuses the violation, if any.
	Exception string
	// OfCluster says that a Guardrail's denial is about the cluster alone, so that every copy of the source would get it.
	OfCluster bool

	condition *engine.Program
	params    *unstructured.Unstructured
	evicts    bool
	// personal says that it turns on who made the request, which was not known.
	personal bool
	// input and cluster are what was judged, kept for Explain.
	input   *engine.Input
	cluster *engine.Cluster
	// pod is set if what failed is a Pod that the object would create.
	pod *match.Subject
}

func (v Violation) samePlace(other Violation) bool {
	return v.Policy == other.Policy && v.Binding == other.Binding && v.params == other.params && v.Index == other.Index && v.Errored == other.Errored
}

func (v Violation) readsOldObject() bool {
	return v.condition != nil && v.condition.Reads().Any(engine.ReadsOldObject)
}

// repeats reports whether two objects fail in the same place, and agree in all
// that is read there.
func (v Violation) repeats(earlier Violation, before, after *engine.Input) bool {
	if !v.samePlace(earlier) {
		return false
	}
	if v.pod != nil && earlier.pod != nil {
		before, after = earlier.input, v.input
	} else if v.pod != earlier.pod {
		return false
	}
	if policy, ok := v.Policy.body.(*nativePolicy); ok && v.condition == nil {
		return policy.Indifferent(before, after)
	}
	return v.condition == nil || v.condition.Indifferent(before, after)
}

// noWorse reports whether a ValidationPolicy's failure was there before a change of counts, which added nothing to it.
func (v Violation) noWorse(ctx context.Context, before, after *match.Subject) bool {
	policy, ok := v.Policy.body.(*validator)
	if !ok || v.Index >= len(policy.validations) || !slices.Contains(policy.operations, v1alpha1.Operation(before.Input.Request.Operation)) {
		return false
	}
	run := policy.unit.Scope.Run(ctx, &after.Input)
	// A selector can hold the limit too, with a validation that is always false.
	if policy.selector.Tightens(ctx, run, before, after) {
		return false
	}
	rules := policy.validations[max(v.Index, 0):]
	if !v.Errored { // an error may have kept the later ones from running
		rules = rules[:1]
	}
	return !slices.ContainsFunc(rules, func(rule compile.Validation) bool { return !run.NoWorse(rule.Condition, true, &before.Input) })
}

// Denies reports whether the violation refuses the object.
func (v Violation) Denies() bool { return v.Action == v1alpha1.ActionDeny && v.Exception == "" }

// Evicts reports whether a copy that is already there must go, not just be held.
func (v Violation) Evicts() bool { return v.evicts && v.Denies() }

// IsGuardrail tells a Guardrail's violation from a validation policy's.
func (v Violation) IsGuardrail() bool { return v.Policy.Has(JudgesCopies) }

// OnlyGuardrails drops the violations of other policies, in place.
func OnlyGuardrails(violations []Violation) []Violation {
	return slices.DeleteFunc(violations, func(v Violation) bool { return !v.IsGuardrail() })
}

// String gives the policy and the message: "Guardrail eu-only: stay in the EU".
func (v Violation) String() string { return v.Policy.String() + ": " + v.Message }

// Check is one validation that was run and gave an answer.
type Check struct {
	Policy *Policy
	Index  int
	Object Key
	Passed bool
}

type observerKey struct{}

// WithObserver returns a context under which observe sees each validation that
// [Set.Validate] or the gate runs, on the goroutine that runs it.
func WithObserver(ctx context.Context, observe func(Check)) context.Context {
	return context.WithValue(ctx, observerKey{}, observe)
}

func observerOf(ctx context.Context) func(Check) {
	observe, _ := ctx.Value(observerKey{}).(func(Check))
	return observe
}

package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// hearing is one ValidatingAdmissionPolicy at work on one request, through one
// binding and with one parameter object. As in an API server it has four stages:
// match conditions, validations, messages and audit annotations. Each of the
// last three computes the policy's variables anew.
type hearing struct {
	trial
	policy  *nativePolicy
	binding string
	action  v1alpha1.Action
	params  *unstructured.Unstructured
	// matching is the input of the match conditions.
	input, matching *engine.Input

	// personal says that a match condition on an unknown user was taken to hold.
	personal   bool
	violations []Violation
}

// answer is what became of one validation.
type answer struct {
	passed   bool
	personal bool
	err      error
	message  string
}

func (h *hearing) hold(ctx context.Context) {
	matched, err := h.matches(ctx)
	if err == nil && !matched {
		return
	}
	var (
		buffer           [4]answer
		answers          []answer
		annotationErrors []error
	)
	if err == nil {
		answers, err = h.validate(ctx, buffer[:0])
	}
	if err == nil {
		annotationErrors, err = h.annotate(ctx)
	}
	if err != nil {
		h.errored(SelectorIndex, h.action, err)
		return
	}
	for i, a := range answers {
		h.record(i, a)
	}
	// A server denies for these, whatever the binding's actions.
	for _, err := range annotationErrors {
		h.errored(SelectorIndex, v1alpha1.ActionDeny, err)
	}
}

func (h *hearing) prepare(run *engine.Run, hidden engine.Reads) {
	if run.Hidden = hidden; h.params != nil {
		run.Params = h.params.Object
	}
}

// matches runs the match conditions, among which a false beats an error.
func (h *hearing) matches(ctx context.Context) (bool, error) {
	if len(h.policy.conditions) == 0 {
		return true, nil
	}
	run := h.policy.scope.Run(ctx, h.matching)
	h.prepare(run, engine.ReadsNamespace)
	run.Budget = celconfig.RuntimeCELCostBudgetMatchConditions
	matched := true
	var errs []error
	for _, condition := range h.policy.conditions {
		switch holds, err := run.Bool(condition); {
		case err == nil:
			matched = matched && holds
		case errors.Is(err, engine.ErrOutOfBudget):
			return false, engine.ErrOutOfBudget
		case errors.Is(err, engine.ErrAnyUser):
			h.personal = true
		case !errors.Is(err, engine.ErrResult):
			errs = append(errs, evaluationError(condition, err))
		}
	}
	if !matched || errs == nil {
		return matched, nil
	}
	return false, utilerrors.NewAggregate(errs)
}

func (h *hearing) validate(ctx context.Context, answers []answer) ([]answer, error) {
	run := h.policy.scope.Run(ctx, h.input)
	h.prepare(run, 0)
	for i := range h.policy.validations {
		condition := h.policy.validations[i].condition
		switch passed, err := run.Bool(condition); {
		case err == nil || errors.Is(err, engine.ErrResult): // anything but true fails
			answers = append(answers, answer{passed: passed})
		case errors.Is(err, engine.ErrOutOfBudget):
			return nil, engine.ErrOutOfBudget
		case errors.Is(err, engine.ErrAnyUser):
			answers = append(answers, answer{personal: true})
		default:
			answers = append(answers, answer{err: evaluationError(condition, err)})
		}
	}
	explained := h.explain(ctx, answers, run.Left())
	if !explained {
		run.Settle() // there may be more left than was certain
		explained = h.explain(ctx, answers, run.Left())
	}
	if !explained {
		for i := range answers {
			answers[i].err = cmp.Or(answers[i].err, fmt.Errorf("failed messageExpression: %w", engine.ErrOutOfBudget))
		}
	}
	return answers, nil
}

// explain computes the messages, and reports whether the budget sufficed. Those of
// passing validations count too, since running out fails every validation.
func (h *hearing) explain(ctx context.Context, answers []answer, budget int64) bool {
	run := h.policy.scope.Run(ctx, h.input)
	h.prepare(run, engine.ReadsAuthorizer)
	run.Budget = budget
	for i := range answers {
		if message := h.policy.validations[i].message; message != nil {
			var err error
			if answers[i].message, err = run.Text(message); err != nil && errors.Is(err, engine.ErrOutOfBudget) {
				return false
			}
		}
	}
	return true
}

// annotate runs the audit annotations for their errors. Their values are for an
// API server's audit log alone.
func (h *hearing) annotate(ctx context.Context) (failures []error, err error) {
	if len(h.policy.annotations) == 0 {
		return nil, nil
	}
	run := h.policy.scope.Run(ctx, h.input)
	h.prepare(run, engine.ReadsAuthorizer)
	for _, annotation := range h.policy.annotations {
		if _, err := run.JSON(annotation); errors.Is(err, engine.ErrOutOfBudget) {
			return nil, engine.ErrOutOfBudget
		} else if err != nil && !errors.Is(err, engine.ErrAnyUser) {
			failures = append(failures, evaluationError(annotation, err))
		}
	}
	return failures, nil
}

func (h *hearing) record(index int, a answer) {
	if a.err != nil {
		h.errored(index, h.action, a.err)
		return
	}
	if h.observe != nil {
		h.observe(Check{Policy: h.policy.Policy, Index: index, Object: h.subject.key(), Passed: a.passed})
	}
	if rule := &h.policy.validations[index]; !a.passed {
		h.add(Violation{Index: index, Action: h.action, Message: rule.choose(a.message), Reason: rule.Reason, personal: a.personal})
	}
}

func (h *hearing) errored(index int, action v1alpha1.Action, err error) {
	if !h.policy.ignoreErrors {
		h.add(Violation{Index: index, Action: action, Message: err.Error(), Errored: true})
	}
}

func (h *hearing) add(v Violation) {
	v.Policy, v.Binding, v.params, v.input = h.policy.Policy, h.binding, h.params, h.input
	v.Reason, v.personal = cmp.Or(v.Reason, metav1.StatusReasonInvalid), v.personal || h.personal
	if v.Index != SelectorIndex {
		v.condition = h.policy.validations[v.Index].condition
	}
	h.violations = append(h.violations, v)
}

package native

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
	"github.com/celfed/celfed/policies/internal/compile"
)

// Outside is the Index of a failure that is an error outside the policy's validations.
const Outside = -1

// Failure is one validation that a request fails, or an error. Its fields are those of policies.Violation.
type Failure struct {
	// Policy is a place in [Inputs.Policies].
	Policy, Index     int
	Binding, Message  string
	Action            v1alpha1.Action
	Reason            metav1.StatusReason
	Errored, Personal bool

	Condition *engine.Program
	Params    *unstructured.Unstructured
	Input     *engine.Input
}

// Observer is told what one validation of a policy answered.
type Observer func(policy, index int, passed bool)

// evaluation is one ValidatingAdmissionPolicy at work on one request, through one
// binding and with one parameter object. As in an API server it has four stages:
// match conditions, validations, messages and audit annotations. Each of the
// last three computes the policy's variables anew.
type evaluation struct {
	*boundPolicy
	observe     Observer
	bindingName string // empty until the binding is known to match
	action      v1alpha1.Action
	param       *unstructured.Unstructured
	// matching is the input of the match conditions.
	input, matching *engine.Input

	// personal says that a match condition on an unknown user was taken to hold.
	personal bool
	failures []Failure
}

// answer is what became of one validation.
type answer struct {
	passed   bool
	personal bool
	err      error
	message  string
}

func (e *evaluation) run(ctx context.Context) {
	matched, err := e.matches(ctx)
	if err == nil && !matched {
		return
	}
	var (
		buffer           [4]answer
		answers          []answer
		annotationErrors []error
	)
	if err == nil {
		answers, err = e.validate(ctx, buffer[:0])
	}
	if err == nil {
		annotationErrors, err = e.annotate(ctx)
	}
	if err != nil {
		e.errored(Outside, e.action, err)
		return
	}
	for i, a := range answers {
		e.record(i, a)
	}
	// A server denies for these, whatever the binding's actions.
	for _, err := range annotationErrors {
		e.errored(Outside, v1alpha1.ActionDeny, err)
	}
}

func (e *evaluation) prepare(run *engine.Run, hidden engine.Reads) {
	if run.Hidden = hidden; e.param != nil {
		run.Params = e.param.Object
	}
}

// matches runs the match conditions, among which a false beats an error.
func (e *evaluation) matches(ctx context.Context) (bool, error) {
	if len(e.policy.conditions) == 0 {
		return true, nil
	}
	run := e.policy.scope.Run(ctx, e.matching)
	e.prepare(run, engine.ReadsNamespace)
	run.Budget = celconfig.RuntimeCELCostBudgetMatchConditions
	matched := true
	var errs []error
	for _, condition := range e.policy.conditions {
		switch holds, err := run.Bool(condition); {
		case err == nil:
			matched = matched && holds
		case errors.Is(err, engine.ErrOutOfBudget):
			return false, engine.ErrOutOfBudget
		case errors.Is(err, engine.ErrAnyUser):
			e.personal = true
		case !errors.Is(err, engine.ErrResult):
			errs = append(errs, compile.EvaluationError(condition, err))
		}
	}
	if !matched || errs == nil {
		return matched, nil
	}
	return false, utilerrors.NewAggregate(errs)
}

func (e *evaluation) validate(ctx context.Context, answers []answer) ([]answer, error) {
	run := e.policy.scope.Run(ctx, e.input)
	e.prepare(run, 0)
	for i := range e.policy.Validations {
		condition := e.policy.Validations[i].Condition
		switch passed, err := run.Bool(condition); {
		case err == nil || errors.Is(err, engine.ErrResult): // anything but true fails
			answers = append(answers, answer{passed: passed})
		case errors.Is(err, engine.ErrOutOfBudget):
			return nil, engine.ErrOutOfBudget
		case errors.Is(err, engine.ErrAnyUser):
			answers = append(answers, answer{personal: true})
		default:
			answers = append(answers, answer{err: compile.EvaluationError(condition, err)})
		}
	}
	explained := e.explain(ctx, answers, run.Left())
	if !explained {
		run.Settle() // there may be more left than was certain
		explained = e.explain(ctx, answers, run.Left())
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
func (e *evaluation) explain(ctx context.Context, answers []answer, budget int64) bool {
	run := e.policy.scope.Run(ctx, e.input)
	e.prepare(run, engine.ReadsAuthorizer)
	run.Budget = budget
	for i := range answers {
		switch message := e.policy.Validations[i].Explanation; {
		case message == nil:
		case answers[i].passed:
			if !run.Spend(message) {
				return false
			}
		default:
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
func (e *evaluation) annotate(ctx context.Context) (failures []error, err error) {
	if len(e.policy.annotations) == 0 {
		return nil, nil
	}
	run := e.policy.scope.Run(ctx, e.input)
	e.prepare(run, engine.ReadsAuthorizer)
	for _, annotation := range e.policy.annotations {
		if _, err := run.JSON(annotation); errors.Is(err, engine.ErrOutOfBudget) {
			return nil, engine.ErrOutOfBudget
		} else if err != nil && !errors.Is(err, engine.ErrAnyUser) {
			failures = append(failures, compile.EvaluationError(annotation, err))
		}
	}
	return failures, nil
}

func (e *evaluation) record(index int, a answer) {
	if a.err != nil {
		e.errored(index, e.action, a.err)
		return
	}
	if e.observe != nil {
		e.observe(e.place, index, a.passed)
	}
	if rule := &e.policy.Validations[index]; !a.passed {
		e.add(Failure{Index: index, Action: e.action, Message: rule.Choose(a.message), Reason: rule.Reason, Personal: a.personal})
	}
}

func (e *evaluation) errored(index int, action v1alpha1.Action, err error) {
	if !e.policy.ignoreErrors {
		e.add(Failure{Index: index, Action: action, Message: err.Error(), Errored: true})
	}
}

func (e *evaluation) add(v Failure) {
	v.Policy, v.Binding, v.Params, v.Input = e.place, e.bindingName, e.param, e.input
	v.Reason, v.Personal = cmp.Or(v.Reason, metav1.StatusReasonInvalid), v.Personal || e.personal
	if v.Index != Outside {
		v.Condition = e.policy.Validations[v.Index].Condition
	}
	e.failures = append(e.failures, v)
}

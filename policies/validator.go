package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// validator is a compiled ValidationPolicy or Guardrail.
type validator struct {
	*Policy
	action       v1alpha1.Action
	ignoreErrors bool
	validations  []validation
	// operations is a ValidationPolicy's, and evict a Guardrail's.
	operations []v1alpha1.Operation
	evict      bool
}

type validation struct {
	v1alpha1.Validation
	condition, message *engine.Program
	// fallback is the message where none is computed.
	fallback string
}

func compileValidationPolicy(c *compiler) body {
	spec := decodeSpec[v1alpha1.ValidationPolicySpec](c)
	v := c.validator(spec.Rules, seesRequest)
	if v.operations = spec.Operations; len(v.operations) == 0 {
		v.operations = []v1alpha1.Operation{v1alpha1.OperationCreate, v1alpha1.OperationUpdate}
	}
	return v
}

func compileGuardrail(c *compiler) body {
	spec := decodeSpec[v1alpha1.GuardrailSpec](c)
	v := c.validator(spec.Rules, seesCluster)
	v.evict = spec.Evict
	return v
}

func (c *compiler) validator(rules v1alpha1.Rules, allowed engine.Reads) *validator {
	c.define(rules.Definitions, allowed)
	c.compileSelector(rules.Selection, allowed, missingIsError)
	v := &validator{
		Policy:       c.Policy,
		action:       v1alpha1.ActionDeny,
		ignoreErrors: rules.FailurePolicy == v1alpha1.FailurePolicyIgnore,
	}
	if rules.Action == v1alpha1.ActionWarn || rules.Action == v1alpha1.ActionAudit {
		v.action = rules.Action
	}
	v.validations = c.validations(rules.Validations, allowed)
	return v
}

func (c *compiler) validations(specs []v1alpha1.Validation, allowed engine.Reads) []validation {
	validations := make([]validation, len(specs))
	for i, spec := range specs {
		field := fmt.Sprintf("spec.validations[%d]", i)
		validations[i] = validation{
			Validation: spec,
			condition:  c.required(field+".expression", spec.Expression, allowed, engine.BoolResult),
			message:    c.program(field+".messageExpression", spec.MessageExpression, allowed&^engine.ReadsAuthorizer, engine.StringResult),
			fallback:   cmp.Or(strings.TrimSpace(spec.Message), "failed expression: "+strings.TrimSpace(spec.Expression)),
		}
	}
	return validations
}

func (v *validator) addTo(s *Set) {
	if v.Kind == kindGuardrail {
		s.guardrails = append(s.guardrails, v)
	} else {
		s.validators = append(s.validators, v)
	}
}

// trial is one subject before the validators.
type trial struct {
	subject *subject
	cluster *engine.Cluster
	// putOff, if set, picks the conditions that cannot be judged yet.
	putOff  func(*engine.Program) bool
	observe func(Check)
}

// judge appends the failures of a validator whose selector gave this answer.
func (v *validator) judge(ctx context.Context, t trial, chosen selection, violations []Violation) []Violation {
	if chosen.err != nil && !v.ignoreErrors {
		return append(violations, v.errored(t, SelectorIndex, chosen.err))
	}
	if !chosen.selected() {
		return violations
	}
	run := v.scope.Run(ctx, &t.subject.input)
	run.Cluster = t.cluster
	for i := range v.validations {
		rule := &v.validations[i]
		if t.putOff != nil && t.putOff(rule.condition) {
			continue
		}
		passed, err := run.Bool(rule.condition)
		if t.observe != nil && err == nil {
			t.observe(Check{Policy: v.Policy, Index: i, Object: t.subject.key(), Passed: passed})
		}
		switch personal := err != nil && errors.Is(err, engine.ErrAnyUser); {
		case err == nil && !passed || personal:
			violations = append(violations, Violation{
				Policy:    v.Policy,
				Index:     i,
				Action:    v.action,
				Message:   rule.explain(run),
				Reason:    cmp.Or(rule.Reason, metav1.StatusReasonInvalid),
				FieldPath: rule.FieldPath,
				condition: rule.condition,
				personal:  personal || chosen.personal,
				input:     &t.subject.input,
				cluster:   t.cluster,
				evicts:    v.evict && !run.Transient(rule.condition),
			})
		case errors.Is(err, engine.ErrOutOfBudget):
			if !v.ignoreErrors {
				violations = append(violations, v.errored(t, i, engine.ErrOutOfBudget))
			}
			return violations
		case err != nil && !v.ignoreErrors:
			violations = append(violations, v.errored(t, i, evaluationError(rule.condition, err)))
		}
	}
	return violations
}

func (v *validator) errored(t trial, index int, err error) Violation {
	violation := Violation{
		Policy:  v.Policy,
		Index:   index,
		Action:  v.action,
		Message: err.Error(),
		Reason:  metav1.StatusReasonInvalid,
		Errored: true,
		input:   &t.subject.input,
		cluster: t.cluster,
	}
	if index != SelectorIndex {
		violation.condition = v.validations[index].condition
	}
	return violation
}

// evaluationError words an expression's error as Kubernetes does.
func evaluationError(program *engine.Program, err error) error {
	return fmt.Errorf("expression '%s' resulted in error: %w", program, err)
}

func (v *validation) explain(run *engine.Run) string {
	if v.message == nil {
		return v.fallback
	}
	text, _ := run.Text(v.message) // after an error, the text is empty
	return v.choose(text)
}

// choose gives the computed message if Kubernetes would show it.
func (v *validation) choose(computed string) string {
	computed = strings.TrimSpace(computed)
	if computed == "" || len(computed) > celconfig.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(computed, "\n") {
		return v.fallback
	}
	return computed
}

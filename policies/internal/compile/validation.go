package compile

import (
	"cmp"
	"fmt"
	"strings"

	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// Validation is one compiled entry of spec.validations.
type Validation struct {
	v1alpha1.Validation
	// Explanation computes the message, and is nil if that is fixed.
	Condition, Explanation *engine.Program
	// fallback is the message where none is computed.
	fallback string
}

// Validations compiles spec.validations.
func (c *Compiler) Validations(specs []v1alpha1.Validation, allowed engine.Reads) []Validation {
	validations := make([]Validation, len(specs))
	for i, spec := range specs {
		field := fmt.Sprintf("spec.validations[%d]", i)
		validations[i] = Validation{
			Validation:  spec,
			Condition:   c.Required(field+".expression", spec.Expression, allowed, engine.BoolResult),
			Explanation: c.Program(field+".messageExpression", spec.MessageExpression, allowed&^engine.ReadsAuthorizer, engine.StringResult),
			fallback:    cmp.Or(strings.TrimSpace(spec.Message), "failed expression: "+strings.TrimSpace(spec.Expression)),
		}
	}
	return validations
}

// Explain gives the message of a failure.
func (v *Validation) Explain(run *engine.Run) string {
	if v.Explanation == nil {
		return v.fallback
	}
	text, _ := run.Text(v.Explanation) // after an error, the text is empty
	return v.Choose(text)
}

// Choose gives the computed message if Kubernetes would show it.
func (v *Validation) Choose(computed string) string {
	computed = strings.TrimSpace(computed)
	if computed == "" || len(computed) > celconfig.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(computed, "\n") {
		return v.fallback
	}
	return computed
}

// EvaluationError words an expression's error as Kubernetes does.
func EvaluationError(program *engine.Program, err error) error {
	return fmt.Errorf("expression '%s' resulted in error: %w", program, err)
}

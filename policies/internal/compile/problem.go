package compile

import (
	"fmt"
	"strings"
)

// Problem is one reason why a policy does not compile.
type Problem struct {
	// Field is the path in the policy, such as spec.validations[0].expression.
	Field string
	// Line and Column are the position within the field's expression, from 1,
	// or 0 where there is none.
	Line, Column int
	Message      string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Field + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", p.Field, p.Line, p.Column, p.Message)
}

// Problems is every reason why a policy does not compile.
type Problems []Problem

func (problems Problems) Error() string {
	lines := make([]string, len(problems))
	for i, problem := range problems {
		lines[i] = problem.Error()
	}
	return strings.Join(lines, "\n")
}

package direct

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// sum is a chain of additions, taken whole so that a message is built in one piece.
func (p *planner) sum(e ast.Expr) term {
	var (
		operands  []term
		additions []*function
	)
	for ; e.AsCall().FunctionName() == operators.Add; e = e.AsCall().Args()[0] {
		p.cost += stepCost
		operands = append(operands, p.plan(e.AsCall().Args()[1]))
		additions = append(additions, p.function(operators.Add, p.checked.GetOverloadIDs(e.ID()), make([]term, 2)))
	}
	operands = append(operands, p.plan(e))
	slices.Reverse(operands)
	slices.Reverse(additions)

	evaluate := func(f *Frame, wanted bool) any {
		values := make([]any, 0, 8)
		for _, operand := range operands {
			values = append(values, operand.eval(f))
		}
		if length, ok := chargeConcatenation(f, values); ok && wanted {
			return concatenate(values, length)
		} else if ok {
			return ""
		}
		total := values[0]
		for i, addition := range additions {
			if next, ok := add(f, total, values[i+1]); ok {
				total = next
			} else {
				total = addition.apply(f, total, values[i+1])
			}
		}
		return total
	}
	whole := derived(func(f *Frame) any { return evaluate(f, true) }, operands...)
	whole.price = func(f *Frame) any { return evaluate(f, false) }
	return whole
}

// chargeConcatenation gives false unless all the values are strings.
func chargeConcatenation(f *Frame, values []any) (length int, ok bool) {
	cost := 0.0
	for _, value := range values {
		text, ok := value.(string)
		if !ok {
			return 0, false
		}
		length += len(text)
		cost += scanCost(float64(length))
	}
	return length, f.charge(cost)
}

func concatenate(values []any, length int) string {
	var whole strings.Builder
	whole.Grow(length)
	for _, value := range values {
		whole.WriteString(value.(string))
	}
	return whole.String()
}

func add(f *Frame, a, b any) (any, bool) {
	switch x := a.(type) {
	case int64:
		if y, ok := b.(int64); ok && (x+y > x) == (y > 0) {
			return x + y, true
		}
	case []any:
		// cel-go counts less, since it does not copy.
		if y, ok := b.([]any); ok && len(y) == 0 {
			return a, true
		} else if ok && f.charge(float64(len(x)+len(y))) {
			return slices.Concat(x, y), true
		}
	}
	return nil, false
}

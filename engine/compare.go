package engine

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// NoWorse reports whether a condition is as near to giving want on the run's input as on an earlier one.
// Each test in it must give want, or fail as it did on the same fields, or be an inequality whose sides
// have come closer. It is false where that cannot be told. The objects should differ in numbers only:
// a count of faults can shrink while one of them is new.
func (r *Run) NoWorse(p *Program, want bool, earlier *Input) bool {
	if pods, err := r.podsFor(p); err != nil || len(pods) > 0 {
		return samePods(r.input, earlier, func(now, was *Input) bool { return r.On(now).NoWorse(p, want, was) })
	}
	c := comparison{
		before: &tracer{run: r.again(), budget: traceBudget},
		after:  &tracer{run: r.again(), budget: traceBudget},
	}
	c.before.run.input = earlier
	was, _ := c.before.frame(p) // the next line has the same error
	now, err := c.after.frame(p)
	return err == nil && c.noWorse(now.syntax.tree.Expr(), types.Bool(want), was, now) && c.before.budget >= 0 && c.after.budget >= 0
}

// comparison takes one expression apart on two inputs at once.
type comparison struct{ before, after *tracer }

func (c comparison) noWorse(e ast.Expr, want types.Bool, was, now *frame) bool {
	if c.after.value(e, now) == want {
		return true
	}
	if _, definition := c.after.variable(e, now); definition != nil {
		_, earlier := c.before.variable(e, was)
		return c.noWorse(definition.syntax.tree.Expr(), want, earlier, definition)
	}
	if loop := e.AsComprehension(); isJunction(loop.LoopStep()) && c.unchanged(loop.IterRange(), was, now) {
		if collection := (&origin{value: c.after.value(loop.IterRange(), now)}); !types.IsError(collection.value) {
			return slices.EqualFunc(turns(loop, collection, was), turns(loop, collection, now), func(was, now *frame) bool {
				return c.noWorse(loop.LoopStep().AsCall().Args()[1], want, was, now)
			})
		}
	}
	switch args := e.AsCall().Args(); e.AsCall().FunctionName() {
	case operators.LogicalAnd, operators.LogicalOr:
		return c.noWorse(args[0], want, was, now) && c.noWorse(args[1], want, was, now)
	case operators.LogicalNot:
		return c.noWorse(args[0], !want, was, now)
	case operators.Conditional:
		// The condition may itself be the limit, so it must not move further from the other branch.
		if branch := c.after.branch(args, now); branch != nil {
			return c.noWorse(args[0], branch != args[1], was, now) && c.noWorse(branch, want, was, now)
		}
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		from, measured := c.before.gap(args, was)
		if to, ok := c.after.gap(args, now); ok && measured && (0 <= to && to < from || from < to && to <= 0) {
			return c.before.value(e, was) != want
		}
	}
	return c.unchanged(e, was, now)
}

func isJunction(e ast.Expr) bool {
	operator := e.AsCall().FunctionName()
	return operator == operators.LogicalAnd || operator == operators.LogicalOr
}

// unchanged reports whether a part gives the same value, or error, from the same fields of the object.
func (c comparison) unchanged(e ast.Expr, was, now *frame) bool {
	found := analysis{scope: c.after.run.scope, footprint: footprint{}, uses: map[string]use{}}
	found.consume(nil, e) // a loop's variable needs no alias, since its collection is unchanged
	return found.footprint.indifferent(c.before.run.input, c.after.run.input) && sameOutcome(c.before.value(e, was), c.after.value(e, now))
}

func sameOutcome(a, b ref.Val) bool {
	if failure, failed := a.(*types.Err); failed {
		other, both := b.(*types.Err)
		return both && failure.Error() == other.Error()
	}
	return a.Equal(b) == types.True
}

// gap returns by how much the first of two numbers exceeds the second.
func (t *tracer) gap(sides []ast.Expr, f *frame) (float64, bool) {
	number := func(e ast.Expr) (types.Double, bool) {
		value := t.value(e, f)
		n, ok := value.ConvertToType(types.DoubleType).(types.Double)
		return n, ok && value.Type() != types.StringType
	}
	left, isNumber := number(sides[0])
	right, ok := number(sides[1])
	return float64(left - right), isNumber && ok
}

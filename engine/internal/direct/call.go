package direct

import (
	"slices"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/parser"
)

func (p *planner) call(e ast.Expr) term {
	name, operands := e.AsCall().FunctionName(), e.AsCall().Args()
	if e.AsCall().IsMemberFunction() {
		operands = append([]ast.Expr{e.AsCall().Target()}, operands...)
	}
	switch name {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		return p.path(e, false)
	case operators.Conditional:
		condition, then, otherwise := p.plan(operands[0]), p.branch(operands[1]), p.branch(operands[2])
		return derived(conditional(condition.eval, then.eval, otherwise.eval), condition, then, otherwise)
	case operators.Add:
		if operands[0].AsIdent() == parser.HiddenAccumulatorName && operands[1].AsList().Size() == 1 {
			p.cost += stepCost + common.ListCreateBaseCost
			accumulator, addition := p.plan(operands[0]), p.plan(operands[1].AsList().Elements()[0])
			return derived(accumulate(accumulator.eval, addition.eval), accumulator, addition)
		}
		return p.sum(e)
	}

	args := p.all(operands)
	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		return derived(junction(args[0].eval, args[1].eval, name == operators.LogicalOr), args...)
	case operators.LogicalNot:
		return derived(negation(args[0].eval), args...)
	case operators.NotStrictlyFalse:
		return derived(notStrictlyFalse(args[0].eval), args...)
	case "or", "orValue":
		return derived(alternative(args[0].eval, args[1].eval, name == "orValue"), args...)
	}
	fn := p.function(name, p.checked.GetOverloadIDs(e.ID()), args)
	if overloads.IsTypeConversionFunction(name) {
		return p.fold(fn.node(args), args...)
	}
	whole := derived(fn.node(args), args...)
	if equal := name == operators.Equals; (equal || name == operators.NotEquals) && args[0].place != nil {
		if args[1].place != nil {
			whole.compares = &compared{equal, [2]*place{args[0].place, args[1].place}}
		} else if text, ok := args[1].constantText(); ok {
			whole.eval = args[0].place.compare(text, equal, whole.eval)
		}
	}
	return whole
}

func (t term) constantText() (text string, ok bool) {
	if t.constant {
		text, ok = t.eval(nil).(string)
	}
	return text, ok
}

func (p *planner) branch(e ast.Expr) term {
	if isTest(e) {
		return p.path(e, true)
	}
	return p.plan(e)
}

// function is a call that needs all its arguments. It is left to cel-go's own
// implementation unless a shortcut takes it.
type function struct {
	// overload is empty where the choice is made at run time.
	name, overload string
	implementation functions.FunctionOp
	trait          int
	shortcut       shortcut
}

func (p *planner) function(name string, candidates []string, args []term) *function {
	fn := &function{name: name}
	if len(candidates) == 1 {
		fn.overload = candidates[0]
	}
	bound := p.Functions[fn.overload]
	if bound == nil {
		bound = p.Functions[name]
	}
	switch {
	case name == operators.Equals:
		fn.implementation = func(v ...ref.Val) ref.Val { return types.Equal(v[0], v[1]) }
	case name == operators.NotEquals:
		fn.implementation = func(v ...ref.Val) ref.Val { return types.Bool(types.Equal(v[0], v[1]) != types.True) }
	case bound == nil || bound.NonStrict:
	case len(args) == 1 && bound.Unary != nil:
		fn.implementation, fn.trait = func(v ...ref.Val) ref.Val { return bound.Unary(v[0]) }, bound.OperandTrait
	case len(args) == 2 && bound.Binary != nil:
		fn.implementation, fn.trait = func(v ...ref.Val) ref.Val { return bound.Binary(v[0], v[1]) }, bound.OperandTrait
	default:
		fn.implementation, fn.trait = bound.Function, bound.OperandTrait
	}
	if fn.implementation == nil {
		p.decline()
	}
	fn.shortcut = p.shortcut(fn, args)
	return fn
}

func (fn *function) node(args []term) node {
	switch {
	case fn.shortcut != nil && len(args) == 1:
		operand := args[0].eval
		return func(f *Frame) any {
			a := operand(f)
			if result, ok := fn.shortcut(f, a, nil); ok {
				return result
			}
			return fn.apply(f, a)
		}
	case fn.shortcut != nil && len(args) == 2:
		left, right := args[0].eval, args[1].eval
		return func(f *Frame) any {
			a, b := left(f), right(f)
			if result, ok := fn.shortcut(f, a, b); ok {
				return result
			}
			return fn.apply(f, a, b)
		}
	default:
		return func(f *Frame) any {
			values := make([]any, 0, 4)
			for _, arg := range args {
				values = append(values, arg.eval(f))
			}
			return fn.apply(f, values...)
		}
	}
}

// apply calls cel-go's implementation.
func (fn *function) apply(f *Frame, values ...any) any {
	if f.declined() {
		return unsure
	}
	args := make([]ref.Val, len(values))
	for i, value := range values {
		args[i] = ToCEL(value)
	}
	if failed := firstFault(values...); failed != nil {
		f.charge(fn.cost(args, ToCEL(failed)))
		return failed
	}
	if fn.trait != 0 && !args[0].Type().HasTrait(fn.trait) {
		return f.decline()
	}
	result := fn.implementation(args...)
	f.charge(fn.cost(args, result))
	// An error may quote its arguments, and only scalars print alike in all their forms.
	if types.IsError(result) && slices.ContainsFunc(values, func(value any) bool { return !isScalar(value) }) {
		return f.decline()
	}
	return FromCEL(result)
}

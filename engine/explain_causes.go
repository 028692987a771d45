package engine

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// causes descends through logic, quantifiers and variables to the tests that settled e.
func (t *tracer) causes(e ast.Expr, f *frame) []Cause {
	if causes := t.within(e, f); len(causes) > 0 {
		return causes
	}
	return []Cause{t.test(e, f)}
}

// within returns nothing for an expression that is a single test.
func (t *tracer) within(e ast.Expr, f *frame) []Cause {
	if t.budget < 0 {
		return nil
	}
	if _, definition := t.variable(e, f); definition != nil {
		if _, truth := t.value(e, f).(types.Bool); truth {
			return t.causes(definition.syntax.tree.Expr(), definition)
		}
	}
	if e.Kind() == ast.ComprehensionKind {
		return t.loopCauses(e, f)
	}
	switch args := e.AsCall().Args(); e.AsCall().FunctionName() {
	case operators.LogicalAnd:
		return t.junction(types.False, t.value(e, f), inFrame(args, f))
	case operators.LogicalOr:
		return t.junction(types.True, t.value(e, f), inFrame(args, f))
	case operators.LogicalNot:
		return t.within(args[0], f)
	case operators.Conditional:
		branch := t.branch(args, f)
		if branch == nil || branch.Kind() == ast.LiteralKind {
			return t.causes(args[0], f)
		}
		return t.causes(branch, f)
	default:
		return nil
	}
}

// branch returns the side of a conditional that is taken, or nil if its condition fails.
func (t *tracer) branch(args []ast.Expr, f *frame) ast.Expr {
	switch t.value(args[0], f) {
	case types.True:
		return args[1]
	case types.False:
		return args[2]
	default:
		return nil
	}
}

// term is one operand of && or ||, or one turn of all() or exists().
type term struct {
	expr  ast.Expr
	frame *frame
}

func inFrame(exprs []ast.Expr, f *frame) []term {
	terms := make([]term, len(exprs))
	for i, e := range exprs {
		terms[i] = term{e, f}
	}
	return terms
}

// junction blames the terms that agree with the result: each one that was decisive, or else all together.
func (t *tracer) junction(decisive types.Bool, result ref.Val, terms []term) []Cause {
	var causes []Cause
	for _, term := range terms {
		if value := t.value(term.expr, term.frame); types.IsError(result) && types.IsError(value) {
			return t.causes(term.expr, term.frame)
		} else if truth, ok := value.(types.Bool); ok && ref.Val(truth) == result {
			causes = append(causes, t.causes(term.expr, term.frame)...)
		}
	}
	if result == decisive {
		return causes
	}
	return withoutGuards(causes)
}

// withoutGuards drops the tests that only lead up to the others: of the kind, or that a parent is set.
func withoutGuards(causes []Cause) []Cause {
	parents := map[[2]string]bool{}
	for _, cause := range causes {
		for _, fact := range cause.Facts {
			for i, r := range fact.Field {
				if r == '.' || r == '[' {
					parents[[2]string{fact.Root, fact.Field[:i]}] = true
				}
			}
			if !isPresenceTest(cause) {
				parents[[2]string{fact.Root, fact.Field}] = true
			}
		}
	}
	rest := slices.DeleteFunc(slices.Clone(causes), func(c Cause) bool {
		return len(c.Facts) > 0 && !slices.ContainsFunc(c.Facts, func(f Fact) bool {
			ofKind := f.Root == nameObject && (f.Field == "kind" || f.Field == "apiVersion")
			return !ofKind && (!isPresenceTest(c) || !parents[[2]string{f.Root, f.Field}])
		})
	})
	if !slices.ContainsFunc(rest, func(c Cause) bool {
		return slices.ContainsFunc(c.Facts, func(f Fact) bool { return f.Root == nameObject })
	}) {
		return causes
	}
	return rest
}

func isPresenceTest(c Cause) bool {
	inner, found := strings.CutPrefix(strings.TrimPrefix(c.Expression, "!"), "has(")
	return found && strings.IndexByte(inner, ')') == len(inner)-1
}

func (t *tracer) loopCauses(e ast.Expr, f *frame) []Cause {
	loop := e.AsComprehension()
	step := loop.LoopStep().AsCall()
	if operator := step.FunctionName(); operator != operators.LogicalAnd && operator != operators.LogicalOr {
		return nil
	}
	var terms []term
	for _, turn := range turns(loop, t.origin(loop.IterRange(), f), f) {
		terms = append(terms, term{step.Args()[1], turn})
	}
	return t.junction(step.FunctionName() == operators.LogicalOr, t.value(e, f), terms)
}

// test describes an expression that has no logic left to descend into.
func (t *tracer) test(e ast.Expr, f *frame) Cause {
	source := t.plainOrigin(e, f)
	cause := Cause{Expression: f.syntax.text(e), Facts: slices.Clone(source.facts())}
	cause.Result, cause.Error = outcome(source, inBrief)
	if slices.ContainsFunc(cause.Facts, func(f Fact) bool { return f.secret }) {
		return cause
	}
	for e.AsCall().FunctionName() == operators.LogicalNot {
		e = e.AsCall().Args()[0]
	}
	if _, operator := operators.FindReverseBinaryOperator(e.AsCall().FunctionName()); !operator {
		return cause
	}
	// The sides of a comparison, where the fields alone do not show them.
	for _, side := range e.AsCall().Args() {
		o := t.origin(side, f)
		if types.IsPrimitiveType(o.value) && o.field == nil && len(o.inputs) > 0 {
			cause.Facts = append(cause.Facts, Fact{Field: f.syntax.text(side), Value: inBrief.write(o.value)})
		}
	}
	return cause
}

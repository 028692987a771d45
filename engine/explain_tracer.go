package engine

import (
	"fmt"
	"math"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	"github.com/google/cel-go/parser"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// syntax is an expression as it was written, with a program for each part that was asked about.
// Every value in an explanation comes from these programs, and so from cel-go.
type syntax struct {
	env   *cel.Env
	tree  *ast.AST
	parts sync.Map // expression ID to cel.Program
}

// syntaxOf parses the source again, since a program does not keep its macros.
func (s *Scope) syntaxOf(p *Program) (*syntax, error) {
	if p.checked == nil {
		_, issues := p.tracked()
		return nil, fmt.Errorf("does not compile: %w", issues)
	}
	if known := p.syntax.Load(); known != nil {
		return known, nil
	}
	env, err := s.env.Extend(cel.EnableMacroCallTracking())
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(p.source)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	o := &syntax{env: env, tree: checked.NativeRep()}
	p.syntax.Store(o)
	return o, nil
}

func (o *syntax) program(e ast.Expr) (cel.Program, error) {
	if known, ok := o.parts.Load(e.ID()); ok {
		return known.(cel.Program), nil
	}
	part := ast.NewCheckedAST(ast.NewAST(e, o.tree.SourceInfo()), o.tree.TypeMap(), o.tree.ReferenceMap())
	program, err := o.env.PlanProgram(part, cel.InterruptCheckFrequency(celconfig.CheckFrequency))
	if err == nil {
		o.parts.Store(e.ID(), program)
	}
	return program, err
}

func (o *syntax) text(e ast.Expr) string {
	text, err := parser.Unparse(e, o.tree.SourceInfo(), parser.WrapOnColumn(math.MaxInt))
	if err != nil {
		return "…"
	}
	return text
}

// frame is the names in force at one point of an expression: a loop's variable over those around it.
type frame struct {
	syntax *syntax
	outer  *frame // nil at the top, where name and local are unset
	name   string
	local  *origin
	roots  interpreter.Activation
}

func (f *frame) with(name string, value *origin) *frame {
	return &frame{syntax: f.syntax, outer: f, name: name, local: value, roots: f.roots}
}

func (f *frame) lookUp(name string) *origin {
	for ; f.outer != nil; f = f.outer {
		if f.name == name {
			return f.local
		}
	}
	return nil
}

func (f *frame) Parent() interpreter.Activation { return nil }

func (f *frame) ResolveName(name string) (any, bool) {
	if local := f.lookUp(name); local != nil {
		return local.value, true
	}
	return f.roots.ResolveName(name)
}

// tracer takes one expression apart. It belongs to one goroutine.
type tracer struct {
	run       *Run
	budget    int64
	variables map[string]*origin
}

func (t *tracer) frame(p *Program) (*frame, error) {
	o, err := t.run.scope.syntaxOf(p)
	return &frame{syntax: o, roots: (*activation)(t.run)}, err
}

// partCost is charged for evaluating any part, so that many cheap ones use the budget up too.
const partCost = 20

// value evaluates a part. An error is a value, as in CEL.
func (t *tracer) value(e ast.Expr, f *frame) ref.Val {
	if e.Kind() == ast.LiteralKind {
		return e.AsLiteral()
	}
	if t.budget < 0 {
		return types.WrapErr(ErrOutOfBudget)
	}
	program, err := f.syntax.program(e)
	if err != nil {
		return types.WrapErr(err)
	}
	value, details, err := program.ContextEval(t.run.ctx, f)
	if t.budget -= partCost; details.ActualCost() != nil {
		t.budget -= int64(min(*details.ActualCost(), traceBudget))
	}
	if err != nil {
		if value == nil { // cut short by the cost limit or the context, as its parts would be
			t.budget = -1
		}
		return types.WrapErr(err)
	}
	return value
}

// variable returns the definition that e refers to, if e is variables.NAME.
func (t *tracer) variable(e ast.Expr, f *frame) (name string, definition *frame) {
	if e.Kind() != ast.SelectKind || e.AsSelect().IsTestOnly() || f.lookUp(nameVariables) != nil {
		return "", nil
	}
	name = e.AsSelect().FieldName()
	i, defined := t.run.scope.index[name]
	if !defined || e.AsSelect().Operand().AsIdent() != nameVariables {
		return "", nil
	}
	if definition, err := t.frame(t.run.scope.variables[i].program); err == nil {
		return name, definition
	}
	return "", nil
}

// operands returns a call's target, if it has one, and its arguments.
func operands(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}

package direct

import (
	"context"
	"slices"
	"unique"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/types"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Names says what the names in an expression mean.
type Names struct {
	// Roots are the declared names that may be read, in the order of [Frame.Roots].
	Roots []string
	// Fixed is the root that stays the same from one input to the next.
	Fixed string
	// Constant is a root that has one value for as long as a frame is not reset.
	Constant string
	// Variables is the name whose fields are the lazy variables, which Variable finds.
	Variables string
	Variable  func(name string) Variable
	// Functions are cel-go's implementations, by overload and by name.
	Functions map[string]*functions.Overload
	Types     types.Provider
}

// Variable is one of a scope's lazy variables.
type Variable struct {
	Name  string
	Index int
	// Program is nil for a variable that was not planned.
	Program *Program
	// Shared, if set, is the variable's source, and says that any variable with
	// that source has the same value in a frame.
	Shared unique.Handle[string]
}

// Program is a planned expression. It is safe to share.
type Program struct {
	eval, price node
	// cost is the part that is known beforehand, and charged on entry.
	cost   int
	locals int
	varies bool
}

type node func(*Frame) any

// stepCost is the most that cel-go counts for a node, apart from what depends on sizes.
const stepCost = 2

// term is a planned subexpression.
type term struct {
	eval node
	// constant is set just where cel-go folds the subexpression too.
	constant bool
	// varies is set if the value may depend on more than [Names.Fixed].
	varies bool
	// These three are set where a term is of a form that has a quicker way.
	place    *place
	compares *compared
	price    node // charges as eval does, and need not give the value
}

// compared is == or != between two places.
type compared struct {
	equal bool
	sides [2]*place
}

func constant(value any) term {
	return term{eval: func(*Frame) any { return value }, constant: true}
}

func derived(eval node, from ...term) term {
	return term{eval: eval, varies: slices.ContainsFunc(from, func(t term) bool { return t.varies })}
}

type local struct {
	name   string
	varies bool
}

type planner struct {
	Names
	checked *ast.AST
	// locals are the loop variables in scope, and depth the most that a frame needs.
	locals []local
	depth  int
	// cost is what the innermost loop body, or else the expression, costs so far.
	cost     int
	declined bool
}

// Plan returns nil for an expression that it declines. Those include every one
// that cel-go would refuse to plan.
func Plan(checked *ast.AST, names Names) *Program {
	p := &planner{Names: names, checked: checked}
	root := p.plan(checked.Expr())
	if p.declined {
		return nil
	}
	if root.price == nil {
		root.price = root.eval
	}
	return &Program{eval: root.eval, price: root.price, cost: p.cost, locals: p.depth, varies: root.varies}
}

func (p *planner) decline() term {
	p.declined = true
	return term{eval: (*Frame).decline}
}

func (p *planner) plan(e ast.Expr) term {
	p.cost += stepCost
	switch e.Kind() {
	case ast.LiteralKind:
		return constant(FromCEL(e.AsLiteral()))
	case ast.IdentKind:
		return p.identifier(e)
	case ast.SelectKind:
		return p.path(e, false)
	case ast.CallKind:
		return p.call(e)
	case ast.ComprehensionKind:
		return p.loop(e.AsComprehension())
	case ast.ListKind:
		return p.list(e.AsList())
	case ast.MapKind:
		return p.mapping(e.AsMap())
	default:
		return p.decline()
	}
}

func (p *planner) all(expressions []ast.Expr) []term {
	terms := make([]term, len(expressions))
	for i, e := range expressions {
		terms[i] = p.plan(e)
	}
	return terms
}

func (p *planner) identifier(e ast.Expr) term {
	name := e.AsIdent()
	if p.checked.GetType(e.ID()).Kind() == types.TypeKind {
		if value, ok := p.Types.FindIdent(name); ok {
			return constant(value)
		}
		return p.decline()
	}
	if i := p.local(name); i >= 0 {
		return term{eval: func(f *Frame) any { return f.locals[i] }, varies: p.locals[i].varies, place: &place{local: true, index: int32(i)}}
	}
	if i := slices.Index(p.Roots, name); i >= 0 {
		return term{eval: func(f *Frame) any { return f.Roots[i] }, varies: name != p.Fixed, place: &place{index: int32(i)}}
	}
	return p.decline()
}

func (p *planner) local(name string) int {
	for i, l := range slices.Backward(p.locals) {
		if l.name == name {
			return i
		}
	}
	return -1
}

// fold computes a term now if all its parts are constant.
func (p *planner) fold(eval node, parts ...term) term {
	if slices.ContainsFunc(parts, func(t term) bool { return !t.constant }) {
		return derived(eval, parts...)
	}
	result, sure := (&Program{eval: eval}).Eval(context.Background(), &Frame{}, celconfig.PerCallLimit)
	if !sure || result.Err != nil {
		return p.decline()
	}
	return constant(result.Value)
}

func (p *planner) list(list ast.ListExpr) term {
	p.cost += common.ListCreateBaseCost
	elements := p.all(list.Elements())
	return p.fold(func(f *Frame) any {
		values := make([]any, 0, len(elements))
		for i, element := range elements {
			value, present := f.member(element, list.IsOptional(int32(i)))
			if failed, ok := value.(*fault); ok {
				return failed
			} else if present {
				values = append(values, value)
			}
		}
		return values
	}, elements...)
}

func (p *planner) mapping(mapping ast.MapExpr) term {
	p.cost += common.MapCreateBaseCost
	var parts []term
	for _, entry := range mapping.Entries() {
		parts = append(parts, p.plan(entry.AsMapEntry().Key()), p.plan(entry.AsMapEntry().Value()))
	}
	return p.fold(func(f *Frame) any {
		values := make(map[string]any, mapping.Size())
		for i, entry := range mapping.Entries() {
			key, ok := parts[2*i].eval(f).(string)
			if !ok {
				return f.decline()
			}
			value, present := f.member(parts[2*i+1], entry.AsMapEntry().IsOptional())
			if failed, ok := value.(*fault); ok {
				return failed
			}
			if values[key] = value; !present {
				delete(values, key)
			}
		}
		return values
	}, parts...)
}

// member evaluates a part of a literal, which may be marked with a question mark.
func (f *Frame) member(t term, optional bool) (value any, present bool) {
	if value = t.eval(f); !optional {
		return value, true
	}
	switch v := value.(type) {
	case some:
		return v.value, true
	case none, *fault:
		return v, false
	default:
		return f.decline(), false
	}
}

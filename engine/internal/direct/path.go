package direct

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/traits"
)

// path is a value followed by selections and indexes. Like cel-go, it takes the
// chain as a whole, since one optional step makes all later ones optional.
type path struct {
	base  node
	steps []step
	// test makes it a has().
	test bool
	// cel-go treats optionals oddly near variables and conditionals. These two
	// decline if the base is an optional, or if a has() meets one.
	plainBase, plainTest bool
}

type step struct {
	// field is the key unless computed is set.
	field    string
	missing  *fault
	computed node
	optional bool
}

func (p *planner) path(e ast.Expr, inBranch bool) term {
	chain := &path{test: isTest(e), plainTest: inBranch}
	var parts []term
	for {
		operand, key, ok := p.step(e, chain)
		if !ok {
			break
		}
		p.cost += stepCost
		e, parts = operand, append(parts, key)
		if isTest(e) {
			return p.decline()
		}
	}
	slices.Reverse(chain.steps)

	var base term
	if e.Kind() == ast.IdentKind && e.AsIdent() == p.Variables && p.local(p.Variables) < 0 {
		base, chain.steps, chain.plainBase = p.variable(chain.steps[0]), chain.steps[1:], true
		if len(chain.steps) == 0 && !chain.test {
			return base
		}
	} else {
		base, chain.plainBase = p.plan(e), e.AsCall().FunctionName() == operators.Conditional
	}
	chain.base = base.eval
	whole := derived(chain.eval, append(parts, base)...)
	if from := base.place; from != nil && !slices.ContainsFunc(chain.steps, func(s step) bool { return s.optional || s.computed != nil }) {
		to := p.within(*from, chain.steps)
		if whole.eval = to.read(chain.test, chain.eval); !chain.test {
			whole.place = &to
		}
	}
	return whole
}

func isTest(e ast.Expr) bool { return e.Kind() == ast.SelectKind && e.AsSelect().IsTestOnly() }

// step adds e to the chain if it is a selection or an index.
func (p *planner) step(e ast.Expr, chain *path) (operand ast.Expr, key term, ok bool) {
	var next step
	switch function := e.AsCall().FunctionName(); {
	case e.Kind() == ast.SelectKind:
		operand, key = e.AsSelect().Operand(), constant(e.AsSelect().FieldName())
	case function == operators.Index || function == operators.OptIndex || function == operators.OptSelect:
		operand, key, next.optional = e.AsCall().Args()[0], p.plan(e.AsCall().Args()[1]), function != operators.Index
	default:
		return nil, term{}, false
	}
	next.computed = key.eval
	if key.constant {
		switch value := key.eval(nil).(type) {
		case string:
			next.field, next.missing, next.computed = value, &fault{missingKey(value)}, nil
		case int64:
		default:
			p.decline()
		}
	}
	chain.steps = append(chain.steps, next)
	return operand, key, true
}

func (p *planner) variable(name step) term {
	v := p.Variable(name.field)
	// Kubernetes unescapes a name with a double underscore.
	if v.Program == nil || name.optional || strings.Contains(name.field, "__") {
		return p.decline()
	}
	p.depth = max(p.depth, len(p.locals)+v.Program.locals)
	return term{eval: v.node(len(p.locals)), varies: v.Program.varies}
}

func (p *path) eval(f *Frame) any {
	value, optional := p.base(f), false
	switch v := value.(type) {
	case *fault:
		return v
	case some:
		value, optional = v.value, true
	case none:
		optional = true
	}
	if optional && p.plainBase {
		return f.decline()
	}
	if _, empty := value.(none); empty {
		return p.result(f, nil, false, true)
	}
	for i := range p.steps {
		s := &p.steps[i]
		optional = optional || s.optional
		var found bool
		missing := s.missing
		if fields, ok := value.(map[string]any); ok && s.computed == nil {
			value, found = fields[s.field]
		} else if value, missing, found = s.take(f, value); missing == nil && !found {
			return value
		}
		if !found {
			if optional || p.test && i == len(p.steps)-1 {
				return p.result(f, nil, false, optional)
			}
			return missing
		}
	}
	return p.result(f, value, true, optional)
}

func (p *path) result(f *Frame, value any, found, optional bool) any {
	switch {
	case p.test && optional && p.plainTest:
		return f.decline()
	case p.test:
		return found
	case !optional:
		return value
	case found:
		return some{value}
	default:
		return none{}
	}
}

// take is any step but a known field of a map. If the value is neither found nor missing, it is a fault.
func (s *step) take(f *Frame, from any) (value any, missing *fault, found bool) {
	field, missing := s.field, s.missing
	if s.computed != nil {
		switch key := s.computed(f).(type) {
		case string:
			field, missing = key, &fault{missingKey(key)}
		case int64:
			return element(f, from, key)
		case *fault:
			return key, nil, false
		default:
			return f.decline(), nil, false
		}
	}
	switch from := from.(type) {
	case map[string]any:
		value, found = from[field]
		return value, missing, found
	case *Lazy:
		value, found = from.members.Get(field)
		if _, failed := value.(*types.Err); !failed {
			return value, missing, found
		}
	case traits.Mapper:
		if member, found := from.Find(types.String(field)); !found && !types.IsError(member) {
			return nil, missing, false
		} else if !types.IsError(member) {
			return FromCEL(member), nil, true
		}
	default:
		if isScalar(from) {
			return nil, missing, false
		}
	}
	return f.decline(), nil, false
}

func element(f *Frame, from any, i int64) (value any, missing *fault, found bool) {
	switch list := from.(type) {
	case []any:
		if i >= 0 && i < int64(len(list)) {
			return list[i], nil, true
		}
	case traits.Lister:
		if i >= 0 && i < int64(size(list)) {
			return FromCEL(list.Get(types.Int(i))), nil, true
		}
	default:
		return f.decline(), nil, false
	}
	return nil, &fault{fmt.Errorf("index out of bounds: %d", i)}, false
}

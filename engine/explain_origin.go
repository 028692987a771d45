package engine

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// origin is a value and where it came from. It is not changed once made.
type origin struct {
	value ref.Val
	// field is set for a value that is a field of the input, or would be if that were set.
	field *field
	// items is set for a list that was put together, and members for a map.
	items   []*origin
	members map[string]*origin
	// inputs is what the value was computed from, or chosen by.
	inputs []Fact
	// picks is why the element that this item was mapped from was in its list. It tells of the list, not of the item.
	picks []Fact
}

func (o *origin) facts() []Fact {
	facts := slices.Clip(o.inputs)
	if o.field != nil {
		// A record that was picked for one of its fields is told by that field.
		if _, record := o.field.value.(traits.Mapper); !record || len(facts) == 0 || o.field.secret() {
			facts = append(facts, o.field.fact())
		}
	}
	for _, item := range o.items {
		facts = append(append(facts, item.picks...), item.facts()...)
	}
	for _, key := range sortedKeys(o.members) {
		facts = append(facts, o.members[key].facts()...)
	}
	return facts
}

// as returns the origin for another form of the same value, such as an optional's content.
func (o *origin) as(value ref.Val, reasons ...Fact) *origin {
	other := *o
	other.value, other.inputs = value, slices.Concat(reasons, o.inputs)
	return &other
}

// child returns the origin of one element or member, whose value is given.
func (o *origin) child(key, value ref.Val) *origin {
	if o.field != nil {
		return &origin{value: value, field: o.field.child(key)}
	}
	if index, ok := key.(types.Int); ok && index >= 0 && int(index) < len(o.items) {
		return o.items[index].as(value)
	}
	if name, ok := key.(types.String); ok && o.members[string(name)] != nil {
		return o.members[string(name)].as(value)
	}
	return &origin{value: value, inputs: o.facts()}
}

// elements returns the origins of a list's elements, and nil for any other value.
func (o *origin) elements() []*origin {
	list, ok := o.value.(traits.Lister)
	if !ok {
		return nil
	}
	elements := []*origin{}
	for i := range list.Size().(types.Int) {
		elements = append(elements, o.child(i, list.Get(i)))
	}
	return elements
}

// origin follows a value back to the fields that it came from. For a condition, those are the
// fields that settled it.
func (t *tracer) origin(e ast.Expr, f *frame) *origin {
	value := t.value(e, f)
	if _, truth := value.(types.Bool); truth {
		if causes := t.within(e, f); len(causes) > 0 {
			return &origin{value: value, inputs: fieldsOf(causes)}
		}
	}
	return t.trace(e, value, f)
}

// plainOrigin is origin for an expression that is known to be a single test.
func (t *tracer) plainOrigin(e ast.Expr, f *frame) *origin { return t.trace(e, t.value(e, f), f) }

func fieldsOf(causes []Cause) (facts []Fact) {
	for _, cause := range causes {
		facts = append(facts, cause.Facts...)
	}
	return slices.DeleteFunc(distinct(facts), func(f Fact) bool { return f.Root == "" })
}

func (t *tracer) trace(e ast.Expr, value ref.Val, f *frame) *origin {
	if t.budget < 0 {
		// What it was computed from is not known, so it may be a Secret's.
		return &origin{value: value, inputs: []Fact{{secret: !types.IsError(value)}}}
	}
	switch e.Kind() {
	case ast.IdentKind:
		if local := f.lookUp(e.AsIdent()); local != nil {
			return local
		}
		return t.root(e.AsIdent(), value)
	case ast.SelectKind:
		return t.selection(e, value, f)
	case ast.CallKind:
		return t.call(e.AsCall(), value, f)
	case ast.ComprehensionKind:
		return t.loop(e.AsComprehension(), value, f)
	case ast.ListKind:
		return t.list(e.AsList(), value, f)
	case ast.MapKind:
		return t.mapping(e.AsMap(), value, f)
	default:
		return &origin{value: value}
	}
}

func (t *tracer) selection(e ast.Expr, value ref.Val, f *frame) *origin {
	if name, definition := t.variable(e, f); definition != nil {
		return t.defined(name, definition).as(value)
	}
	selection := e.AsSelect()
	member := t.origin(selection.Operand(), f).child(types.String(selection.FieldName()), value)
	if selection.IsTestOnly() {
		return &origin{value: value, inputs: member.facts()}
	}
	return member
}

func (t *tracer) defined(name string, definition *frame) *origin {
	if t.variables[name] == nil {
		t.variables[name] = &origin{value: types.NullValue} // ends a cycle through dyn(variables)
		t.variables[name] = t.origin(definition.syntax.tree.Expr(), definition)
	}
	return t.variables[name]
}

func (t *tracer) call(call ast.CallExpr, value ref.Val, f *frame) *origin {
	args := operands(call)
	switch call.FunctionName() {
	case operators.Conditional:
		return t.choice(args, value, f)
	case "orValue", "or":
		first := t.origin(args[0], f)
		if optional, ok := first.value.(*types.Optional); ok && !optional.HasValue() {
			return t.origin(args[1], f).as(value, first.facts()...)
		}
		return first.as(value)
	case "value", "optional.of", "optional.ofNonZeroValue", overloads.TypeConvertDyn:
		return t.origin(args[len(args)-1], f).as(value)
	}
	from := make([]*origin, len(args))
	for i, arg := range args {
		from[i] = t.origin(arg, f)
	}
	return applied(call.FunctionName(), from, value)
}

// choice is a conditional. One that gives a constant is told by its condition.
func (t *tracer) choice(args []ast.Expr, value ref.Val, f *frame) *origin {
	chosen := &origin{value: value}
	if branch := t.branch(args, f); branch != nil {
		chosen = t.origin(branch, f)
	}
	reasons := t.origin(args[0], f).facts()
	if len(chosen.facts()) > 0 && !anySecret(reasons) {
		return chosen
	}
	return chosen.as(value, reasons...)
}

// applied is the origin of what a function made of its operands.
func applied(function string, from []*origin, value ref.Val) *origin {
	_, isList := value.(traits.Lister)
	switch function {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		// A key that was made from a Secret must not show in a path.
		if keys := from[1].facts(); !anySecret(keys) {
			return from[0].child(from[1].value, value).as(value, keys...)
		}
	case operators.In:
		if _, isMap := from[1].value.(traits.Mapper); isMap && !anySecret(from[0].facts()) {
			return &origin{value: value, inputs: slices.Concat(from[0].facts(), from[1].child(from[0].value, value).facts())}
		}
	case operators.Add:
		if isList {
			return joined(from[0], from[1], value)
		}
	case "flatten", "distinct", "sort", "@sortByAssociatedKeys", "reverse", "slice":
		if isList && len(from[0].elements()) > 0 {
			return rearranged(from[0], value)
		}
	case "first", "last":
		if elements := from[0].elements(); len(elements) > 0 && function == "first" {
			return elements[0].as(value)
		} else if len(elements) > 0 {
			return elements[len(elements)-1].as(value)
		}
	}
	computed := &origin{value: value}
	for _, operand := range from {
		computed.inputs = append(computed.inputs, operand.facts()...)
	}
	computed.inputs = distinct(computed.inputs)
	return computed
}

func anySecret(facts []Fact) bool {
	return slices.ContainsFunc(facts, func(f Fact) bool { return f.secret })
}

package direct

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
)

// shortcut computes a function of one or two plain values, and charges for it.
// It gives false for values that it does not take.
type shortcut func(f *Frame, a, b any) (any, bool)

var shortcuts = map[string]shortcut{
	operators.Equals:        equality(true),
	operators.NotEquals:     equality(false),
	operators.Less:          comparison(func(order int) bool { return order < 0 }),
	operators.LessEquals:    comparison(func(order int) bool { return order <= 0 }),
	operators.Greater:       comparison(func(order int) bool { return order > 0 }),
	operators.GreaterEquals: comparison(func(order int) bool { return order >= 0 }),
	overloads.Size:          length,
	overloads.StartsWith:    search(strings.HasPrefix),
	overloads.EndsWith:      search(strings.HasSuffix),
	overloads.Contains:      search(strings.Contains),
	"lowerAscii":            recase(strings.ToLower),
	"upperAscii":            recase(strings.ToUpper),
	"split":                 split,
	"hasValue":              hasValue,
}

func (p *planner) shortcut(fn *function, args []term) shortcut {
	switch fn.name {
	case operators.In:
		return p.membership(args[1])
	case overloads.Matches, "find", "findAll":
		if len(args) > 2 {
			p.decline()
		}
		return p.regex(fn.name, args[1])
	case overloads.TypeConvertString:
		if fn.overload == "" {
			return text
		}
	}
	return shortcuts[fn.name]
}

// equal compares two scalars, unless they are numbers of different types.
func equal(a, b any) (same, ok bool) {
	switch x := a.(type) {
	case string:
		y, isString := b.(string)
		return isString && x == y, isString || isScalar(b)
	case bool:
		y, isBool := b.(bool)
		return isBool && x == y, isBool || isScalar(b)
	case int64:
		y, isInt := b.(int64)
		_, isString := b.(string)
		return isInt && x == y, isInt || isString || b == nil
	case nil:
		return b == nil, isScalar(b)
	case map[string]any, []any:
		return false, isScalar(b)
	default:
		return false, false
	}
}

func equality(want bool) shortcut {
	return func(f *Frame, a, b any) (any, bool) {
		if text, ok := b.(string); ok {
			f.cost += equalityCost(text)
		}
		same, ok := equal(a, b)
		return same == want, ok
	}
}

func comparison(holds func(order int) bool) shortcut {
	return func(_ *Frame, a, b any) (any, bool) {
		switch x := a.(type) {
		case int64:
			y, ok := b.(int64)
			return holds(cmp.Compare(x, y)), ok
		case float64:
			y, ok := b.(float64)
			return holds(cmp.Compare(x, y)), ok && (x <= y || x > y) // neither is NaN
		default:
			return nil, false
		}
	}
}

// membership is `in`. cel-go makes a set of a constant list, whose treatment of
// odd values differs from a list's.
func (p *planner) membership(collection term) shortcut {
	if collection.constant && size(collection.eval(nil)) == 0 {
		p.decline()
	}
	return func(f *Frame, a, b any) (any, bool) {
		switch members := b.(type) {
		case map[string]any:
			key, ok := a.(string)
			if !ok && !isScalar(a) && firstFault(a) == nil {
				return f.decline(), true // a map that cel-go built cannot hash some keys
			}
			_, found := members[key]
			return found, ok
		case *Lazy:
			key, ok := a.(string)
			if !ok {
				return f.decline(), true // or it would be priced by its size
			}
			_, found := members.members.Get(key)
			return found, true
		case []any:
			f.cost += len(members)
			if found, ok := contains(members, a); ok || !collection.constant || firstFault(a) != nil {
				return found, ok && !f.declined()
			}
			return f.decline(), true
		default:
			return nil, false
		}
	}
}

func contains(members []any, value any) (found, ok bool) {
	for _, member := range members {
		if same, ok := equal(value, member); same || !ok {
			return same, ok
		}
	}
	return false, isScalar(value)
}

func length(_ *Frame, a, _ any) (any, bool) {
	switch v := a.(type) {
	case string:
		return int64(utf8.RuneCountInString(v)), true
	case []any:
		return int64(len(v)), true
	case map[string]any:
		return int64(len(v)), true
	default:
		return nil, false
	}
}

func search(find func(text, part string) bool) shortcut {
	return func(f *Frame, a, b any) (any, bool) {
		text, isText := a.(string)
		part, isPart := b.(string)
		if !isText || !isPart || !f.charge(searchCost(float64(len(text)), float64(len(part)))) {
			return nil, false
		}
		return find(text, part), true
	}
}

func recase(change func(string) string) shortcut {
	return func(f *Frame, a, _ any) (any, bool) {
		text, ok := a.(string)
		if !ok || !f.charge(scanCost(float64(len(text)))) || strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return nil, false
		}
		return change(text), true
	}
}

func split(f *Frame, a, b any) (any, bool) {
	text, isText := a.(string)
	separator, isSeparator := b.(string)
	if !isText || !isSeparator || !f.charge(2*scanCost(float64(len(text)))) {
		return nil, false
	}
	return boxed(strings.Split(text, separator)), true
}

func boxed(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}

func text(_ *Frame, a, _ any) (any, bool) {
	switch v := a.(type) {
	case string:
		return a, true
	case int64:
		return strconv.FormatInt(v, 10), true
	default:
		return nil, false
	}
}

func hasValue(_ *Frame, a, _ any) (any, bool) {
	_, full := a.(some)
	_, empty := a.(none)
	return full, full || empty
}

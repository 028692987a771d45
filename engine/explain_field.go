package engine

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/celfed/celfed/engine/internal/direct"
)

const redacted = "[redacted]"

// field is a place in the input.
type field struct {
	root, path string
	// value is nil if the field is not set, and then path ends at the first part that is missing.
	value    ref.Val
	ofSecret bool
}

// root returns the origin of a declared name. podSpec and containers are traced into the object.
func (t *tracer) root(name string, value ref.Val) *origin {
	switch name {
	case namePodSpec:
		return &origin{value: value, field: t.podSpec(t.run.input)}
	case nameContainers:
		all := &origin{value: value}
		pods, _ := t.run.input.PerPod() // nothing is traced after an error
		if len(pods) == 0 {
			pods = []*Input{t.run.input}
		}
		for _, pod := range pods {
			spec := t.podSpec(pod)
			for _, key := range containerFields {
				list := spec.child(types.String(key))
				all.items = append(all.items, (&origin{value: list.value, field: list}).elements()...)
			}
		}
		if len(all.items) == 0 {
			all.inputs = []Fact{t.podSpec(pods[0]).fact()}
		}
		return all
	case nameVariables:
		all := &origin{value: value, members: map[string]*origin{}}
		for _, v := range t.run.scope.variables {
			if definition, err := t.frame(v.program); err == nil {
				all.members[v.name] = t.defined(v.name, definition)
			}
		}
		return all
	}
	if _, declared := rootReads[name]; !declared || types.IsError(value) || rootReads[name] == ReadsAuthorizer {
		return &origin{value: value}
	}
	top := &field{root: name, value: value}
	top.ofSecret = top.child(types.String("kind")).value == types.String("Secret")
	return &origin{value: value, field: top}
}

func (t *tracer) podSpec(input *Input) *field {
	pod := input.onePod()
	if pod.Computed {
		return &field{root: namePodSpec, value: direct.ToCEL(pod.Spec)}
	}
	object, _ := (*activation)(t.run).ResolveName(nameObject)
	spec := t.root(nameObject, object.(ref.Val)).field
	if len(pod.Path) == 0 {
		return spec.child(types.String("kind")) // the reason why there is none
	}
	for _, token := range pod.Path {
		var key ref.Val = types.String(token)
		if _, isList := spec.value.(traits.Lister); isList {
			key = key.ConvertToType(types.IntType)
		}
		spec = spec.child(key)
	}
	return spec
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (f *field) child(key ref.Val) *field {
	child := &field{root: f.root, ofSecret: f.ofSecret}
	switch parent := f.value.(type) {
	case traits.Mapper:
		if member, found := parent.Find(key); found {
			child.value = member
		}
	case traits.Indexer:
		tester, canTest := parent.(traits.FieldTester)
		if member := parent.Get(key); !types.IsError(member) && (!canTest || tester.IsSet(key) == types.True) {
			child.value = member
		}
	default:
		return f
	}
	if name, ok := key.(types.String); ok && identifier.MatchString(string(name)) {
		child.path = strings.TrimPrefix(f.path+"."+string(name), ".")
	} else {
		child.path = f.path + "[" + inFull.write(key) + "]"
	}
	return child
}

// secret is true of all of a Secret but what describes it. Its annotations may repeat its data.
func (f *field) secret() bool {
	if !f.ofSecret || f.value == nil {
		return false
	}
	rest, inMetadata := strings.CutPrefix(f.path, "metadata.")
	if inMetadata {
		return strings.HasPrefix(rest, "annotations")
	}
	return !slices.Contains([]string{"apiVersion", "kind", "type", "immutable"}, f.path)
}

func (f *field) fact() Fact {
	fact := Fact{Root: f.root, Field: f.path, secret: f.secret()}
	if fact.secret {
		fact.Value = redacted
	} else if f.value != nil {
		fact.Value = inBrief.write(f.value)
	}
	return fact
}

// detail is how much of a value is written out. A negative limit is none.
type detail struct{ depth, elements, characters int }

var (
	inBrief = detail{depth: 1, elements: 6, characters: 160}
	inFull  = detail{depth: -1, elements: -1, characters: -1}
)

func (d detail) write(value ref.Val) string {
	switch v := value.(type) {
	case types.String:
		if text := []rune(string(v)); d.characters >= 0 && len(text) > d.characters {
			return strconv.Quote(string(text[:d.characters])) + "…"
		}
		return strconv.Quote(string(v))
	case types.Null:
		return "null"
	case *types.Optional:
		if !v.HasValue() {
			return "optional.none()"
		}
		return "optional.of(" + d.write(v.GetValue()) + ")"
	case traits.Lister:
		return d.each("[", int(v.Size().(types.Int)), "]", func(i int, inner detail) string { return inner.write(v.Get(types.Int(i))) })
	case traits.Mapper:
		keys := keysOf(v)
		return d.each("{", len(keys), "}", func(i int, inner detail) string { return inner.write(keys[i]) + ": " + inner.write(v.Get(keys[i])) })
	case types.Bool, types.Int, types.Uint, types.Double, types.Bytes, types.Duration, types.Timestamp, *types.Type:
		return types.Format(v)
	}
	if text, ok := value.Value().(fmt.Stringer); ok && value.Type().TypeName() != variablesTypeName {
		return text.String() // a quantity, an address, a version
	}
	return "<" + value.Type().TypeName() + ">"
}

func (d detail) each(opening string, n int, closing string, write func(int, detail) string) string {
	inner := d
	inner.depth--
	var parts []string
	for i := range n {
		if d.depth == 0 || i == d.elements {
			parts = append(parts, "…")
			break
		}
		parts = append(parts, write(i, inner))
	}
	return opening + strings.Join(parts, ", ") + closing
}

func keysOf(mapping traits.Mapper) []ref.Val {
	var keys []ref.Val
	for it := mapping.Iterator(); it.HasNext() == types.True; {
		keys = append(keys, it.Next())
	}
	slices.SortFunc(keys, func(a, b ref.Val) int { return strings.Compare(fmt.Sprint(a.Value()), fmt.Sprint(b.Value())) })
	return keys
}

func sortedKeys(members map[string]*origin) []string { return slices.Sorted(maps.Keys(members)) }

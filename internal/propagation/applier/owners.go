package applier

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// fieldSet is a node of a managedFields entry.
type fieldSet = map[string]any

// owners holds the managers' field sets at one place in an object.
type owners struct {
	celfed fieldSet // nil where it owns nothing
	others []fieldSet
}

func ownersOf(obj *unstructured.Unstructured) owners {
	var o owners
	field, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "metadata", "managedFields")
	entries, _ := field.([]any)
	for _, item := range entries {
		entry, _ := item.(map[string]any)
		fields, _ := entry["fieldsV1"].(fieldSet)
		switch {
		case len(fields) == 0:
		case entry["manager"] == FieldManager:
			o.celfed = union(o.celfed, fields) // it has one entry for applies, and one for other writes
		default:
			o.others = append(o.others, fields)
		}
	}
	return o
}

func union(a, b fieldSet) fieldSet {
	if a == nil {
		return b
	}
	both := maps.Clone(a)
	for name, below := range b {
		inA, _ := a[name].(fieldSet)
		inB, _ := below.(fieldSet)
		both[name] = union(inA, inB)
	}
	return both
}

func (o owners) child(name string) owners {
	var below owners
	below.celfed, _ = o.celfed[name].(fieldSet)
	for _, other := range o.others {
		if fields, ok := other[name].(fieldSet); ok {
			below.others = append(below.others, fields)
		}
	}
	return below
}

// children returns the names below this place that have a prefix, without it.
func (o owners) children(prefix string) []string {
	var names []string
	for _, fields := range append([]fieldSet{o.celfed}, o.others...) {
		for name := range fields {
			if rest, ok := strings.CutPrefix(name, prefix); ok {
				names = append(names, rest)
			}
		}
	}
	return names
}

// whole reports whether this place is owned, and only as a whole.
func (o owners) whole() bool {
	hasParts := func(fields fieldSet) bool { return len(fields) > 0 }
	return (o.celfed != nil || len(o.others) > 0) && !hasParts(o.celfed) && !slices.ContainsFunc(o.others, hasParts)
}

// decodeKey reads what follows "k:" in a field set.
func decodeKey(encoded string) (key map[string]any) {
	_ = json.Unmarshal([]byte(encoded), &key) // one that is no map matches no element
	return key
}

// hasKey reports whether a list element has a key from a field set, where the server may have
// filled in a default that the element leaves out.
func hasKey(element any, key map[string]any) bool {
	fields, _ := element.(map[string]any)
	for name, value := range key {
		if fields[name] != nil && !covers(fields[name], value) {
			return false
		}
	}
	return len(key) > 0
}

// withKey returns the element of a list that has a key from a field set, or nil.
func withKey(items []any, key map[string]any) any {
	if i := slices.IndexFunc(items, func(item any) bool { return hasKey(item, key) }); i >= 0 {
		return items[i]
	}
	return nil
}

// keyOf returns an element's key as the field sets have it. Where several fit, celfed's comes first.
func (o owners) keyOf(element any) (found string) {
	for _, encoded := range slices.Sorted(slices.Values(o.children("k:"))) {
		if o.celfed["k:"+found] == nil && hasKey(element, decodeKey(encoded)) {
			found = encoded
		}
	}
	return found
}

// element returns the owners of an element of a keyed list.
func (o owners) element(element any) owners { return o.child("k:" + o.keyOf(element)) }

// celfedsPart returns a copy of as much of a value as celfed owns, which an apply leaves as it is.
// sent is what celfed wrote there.
func (o owners) celfedsPart(value, sent any) any {
	if o.celfed == nil {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		fields, _ := sent.(map[string]any)
		if o.whole() && len(fields) > 0 { // an empty map is owned in the same way, without what was put in it since
			break
		}
		part := map[string]any{}
		for name, field := range value {
			if owned := o.child("f:"+name).celfedsPart(field, fields[name]); owned != nil {
				part[name] = owned
			}
		}
		return part
	case []any:
		if len(o.children("k:")) == 0 {
			break
		}
		items, _ := sent.([]any)
		part := []any{}
		for _, item := range value {
			if owned := o.element(item).celfedsPart(item, withKey(items, decodeKey(o.keyOf(item)))); owned != nil {
				part = append(part, owned)
			}
		}
		return part
	}
	return runtime.DeepCopyJSONValue(value)
}

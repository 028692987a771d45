package applier

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// owners holds the managers' field sets at one place in an object.
type owners struct {
	celfed *fieldpath.Set // nil where it owns nothing
	others []*fieldpath.Set
}

func ownersOf(obj *unstructured.Unstructured) (o owners) {
	for _, entry := range obj.GetManagedFields() {
		switch fields := fieldsOf(entry); {
		case fields.Empty():
		case entry.Manager != FieldManager:
			o.others = append(o.others, fields)
		case o.celfed == nil:
			o.celfed = fields
		default:
			o.celfed = o.celfed.Union(fields) // it has one entry for applies, and one for other writes
		}
	}
	return o
}

func fieldsOf(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	fields := &fieldpath.Set{}
	if entry.FieldsV1 != nil {
		_ = fields.FromJSON(entry.FieldsV1.GetRawReader()) // an API server stores only what it can read
	}
	return fields
}

// below returns nil for an element that a set does not have, and an empty set for one that it has whole.
func below(fields *fieldpath.Set, element fieldpath.PathElement) *fieldpath.Set {
	if fields == nil {
		return nil
	}
	parts, found := fields.Children.Get(element)
	if !found && fields.Members.Has(element) {
		return &fieldpath.Set{}
	}
	return parts
}

func (o owners) child(element fieldpath.PathElement) owners {
	child := owners{celfed: below(o.celfed, element)}
	for _, other := range o.others {
		if fields := below(other, element); fields != nil {
			child.others = append(child.others, fields)
		}
	}
	return child
}

func (o owners) field(name string) owners { return o.child(fieldpath.FieldNameElement(name)) }

// parts returns, in order, what anybody owns directly below this place.
func (o owners) parts() []fieldpath.PathElement {
	var all fieldpath.PathElementSet
	for _, fields := range append([]*fieldpath.Set{o.celfed}, o.others...) {
		if fields != nil {
			fields.Members.Iterate(all.Insert)
			fields.Children.Iterate(all.Insert)
		}
	}
	return slices.Collect(all.All())
}

// has reports whether anybody owns such a part.
func (o owners) has(such func(fieldpath.PathElement) bool) bool {
	return slices.ContainsFunc(o.parts(), such)
}

func isField(part fieldpath.PathElement) bool { return part.FieldName != nil }
func isKeyed(part fieldpath.PathElement) bool { return part.Key != nil }
func isValue(part fieldpath.PathElement) bool { return part.Value != nil }

// keyOf returns a list element's key, which is empty for any other part.
func keyOf(part fieldpath.PathElement) map[string]any {
	key := map[string]any{}
	for _, field := range ptr.Deref(part.Key, nil) {
		key[field.Name] = field.Value.Unstructured()
	}
	return key
}

// element returns the owners of an element of a keyed list, and its key as they have it. Where several
// fit, celfed's comes first.
func (o owners) element(element any) (found owners, key map[string]any) {
	for _, part := range o.parts() {
		if candidate := keyOf(part); found.celfed == nil && hasKey(element, candidate) {
			found, key = o.child(part), candidate
		}
	}
	return found, key
}

// whole reports whether this place is owned, and only as a whole.
func (o owners) whole() bool {
	hasParts := func(fields *fieldpath.Set) bool { return fields != nil && !fields.Empty() }
	return (o.celfed != nil || len(o.others) > 0) && !hasParts(o.celfed) && !slices.ContainsFunc(o.others, hasParts)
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
			if owned := o.field(name).celfedsPart(field, fields[name]); owned != nil {
				part[name] = owned
			}
		}
		return part
	case []any:
		if !o.has(isKeyed) {
			break
		}
		items, _ := sent.([]any)
		part := []any{}
		for _, item := range value {
			element, key := o.element(item)
			if owned := element.celfedsPart(item, withKey(items, key)); owned != nil {
				part = append(part, owned)
			}
		}
		return part
	}
	return runtime.DeepCopyJSONValue(value)
}

package applier

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// driftOf lists, in order, the fields of desired that somebody changed or removed on live.
//
// Comparing values is not enough, since the member's defaulting and admission change them too. But
// whoever changes a field takes it from its manager. So a field has drifted when it differs and
// celfed no longer owns it, which needs no memory and no schema: the managers' field sets also show
// which lists have keys, and which maps are replaced whole.
func driftOf(desired, live *unstructured.Unstructured) []string {
	var drifted []string
	for _, d := range differences(desired, live) {
		if d.drifted {
			drifted = append(drifted, d.at.String())
		}
	}
	slices.Sort(drifted)
	return drifted
}

// difference is a value of the desired object that the live one does not have.
type difference struct {
	at         fieldPath
	want, have any
	// drifted is false where celfed still owns the value: the hub has changed it, or the member's admission did.
	drifted bool
	// taken says that another manager owns it. One that nobody owns was removed on the member, or is new on the hub.
	taken bool
}

func differences(desired, live *unstructured.Unstructured) (found []difference) {
	ownersOf(live).compare(&found, nil, desired.Object, live.Object)
	return found
}

func (o owners) compare(found *[]difference, at fieldPath, want, have any) {
	var differs bool
	owned := o.celfed != nil
	switch want := want.(type) {
	case map[string]any:
		fields, _ := have.(map[string]any)
		if !o.whole() || len(fields) == 0 || len(want) == 0 {
			for _, name := range slices.Sorted(maps.Keys(want)) {
				o.field(name).compare(found, at.field(name), want[name], fields[name])
			}
			return
		}
		differs = len(fields) > len(want) || !covers(have, want)
	case []any:
		items, _ := have.([]any)
		if o.has(isKeyed) {
			o.compareKeyed(found, at, want, items)
			return
		}
		if o.has(isValue) {
			differs, owned = slices.ContainsFunc(want, func(value any) bool { return !slices.ContainsFunc(items, covering(value)) }), false
			break
		}
		differs = !covers(have, want)
	default:
		differs = !covers(have, want)
	}
	if differs || owned && !reflect.DeepEqual(want, have) {
		*found = append(*found, difference{at: at, want: want, have: have, drifted: !owned, taken: len(o.others) > 0})
	}
}

// compareKeyed pairs a list's items by their keys, so that others may add items and reorder them.
func (o owners) compareKeyed(found *[]difference, at fieldPath, want, have []any) {
	names := map[string]any{}
	for _, part := range o.parts() {
		maps.Copy(names, keyOf(part))
	}
	have = slices.Clone(have)
	for _, item := range want {
		fields, _ := item.(map[string]any)
		key := map[string]any{}
		for name := range names {
			if value, ok := fields[name]; ok {
				key[name] = value
			}
		}
		element, _ := o.element(item)
		if i := slices.IndexFunc(have, covering(key)); i >= 0 {
			element.compare(found, at.element(key), item, have[i])
			have = slices.Delete(have, i, i+1) // a repeated key pairs with the next one
		} else {
			*found = append(*found, difference{at: at.element(key), want: item, drifted: element.celfed == nil})
		}
	}
}

func covering(want any) func(any) bool { return func(have any) bool { return covers(have, want) } }

// covers reports whether have is want, apart from fields added to it and empty ones left out.
func covers(have, want any) bool {
	switch want := want.(type) {
	case nil:
		return true
	case map[string]any:
		fields, _ := have.(map[string]any)
		for name, value := range want {
			if !covers(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := have.([]any)
		return slices.EqualFunc(items, want, covers)
	case int64:
		return have == want || have == float64(want) || have == nil && want == 0
	case float64:
		count, whole := have.(int64)
		return have == want || whole && float64(count) == want
	default:
		return have == want || have == nil && reflect.ValueOf(want).IsZero()
	}
}

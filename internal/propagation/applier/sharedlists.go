package applier

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies/federated"
)

// Server-side apply gives a list without keys one owner, and keeps no account of its elements. For the
// lists that a type shares with its members, a copy's Record keeps that account.

// sharedList is one of a type's shared lists, at one place in an object.
type sharedList struct {
	federated.SharedList
	at fieldPath
}

// sharedListsOf returns the places in an object that have a shared list, or could have.
func sharedListsOf(typ *federated.Type, obj *unstructured.Unstructured) (lists []sharedList) {
	for _, list := range typ.SharedLists() {
		var descend func(at fieldPath, value any, rest []string)
		descend = func(at fieldPath, value any, rest []string) {
			fields, isMap := value.(map[string]any)
			items, _ := value.([]any)
			switch {
			case len(rest) == 0:
				lists = append(lists, sharedList{list, at})
			case isMap:
				descend(at.field(rest[0]), fields[rest[0]], rest[1:])
			case rest[0] == federated.EveryElement:
				for _, item := range items {
					if named, _ := item.(map[string]any); named["name"] != nil {
						descend(at.element(map[string]any{"name": named["name"]}), item, rest[1:])
					}
				}
			}
		}
		descend(nil, obj.Object, list.Path)
	}
	return lists
}

func (l sharedList) in(obj *unstructured.Unstructured) []any {
	items, _ := l.at.get(obj.Object).([]any)
	return items
}

func (l sharedList) id() string { return Digest(l.at.String()) }

func (l sharedList) idOf(element any) string {
	if fields, ok := element.(map[string]any); ok && len(l.Keys) > 0 {
		values := make([]any, len(l.Keys))
		for i, name := range l.Keys {
			values[i] = fields[name]
		}
		element = values
	}
	text, _ := json.Marshal(element) // it was decoded from JSON
	return Digest(l.at.String(), string(text))
}

func (l sharedList) owners(live *unstructured.Unstructured) owners {
	o := ownersOf(live)
	for _, s := range l.at {
		if s.key == nil {
			o = o.field(s.field)
		} else {
			o, _ = o.element(s.key)
		}
	}
	return o
}

// listed returns what a Record is to remember of the shared lists, when sent is written for desired.
func listed(typ *federated.Type, desired, sent *unstructured.Unstructured) (ids []string) {
	for _, list := range sharedListsOf(typ, desired) {
		if len(list.in(desired)) > 0 || len(list.in(sent)) > 0 {
			ids = append(ids, list.id())
		}
		for _, element := range list.in(desired) {
			ids = append(ids, list.idOf(element))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// hasUnrecordedList reports whether the member has added to one of the hub's lists that the Record has no account of.
func hasUnrecordedList(typ *federated.Type, desired, live *unstructured.Unstructured, recorded []string) bool {
	return slices.ContainsFunc(sharedListsOf(typ, desired), func(list sharedList) bool {
		return len(list.in(desired)) > 0 && !slices.Contains(recorded, list.id()) &&
			len(list.in(live)) > len(list.in(desired)) && list.owners(live).celfed == nil
	})
}

// keepAdditions puts into obj's shared lists what the member has added to live's. It reports whether obj
// has such a list, and so would undo an addition that live does not show yet.
func keepAdditions(ctx context.Context, typ *federated.Type, obj, live *unstructured.Unstructured, recorded []string) (hasAny bool) {
	for _, list := range sharedListsOf(typ, obj) {
		if merged, needed := list.merge(ctx, list.in(obj), live, recorded); needed {
			list.at.set(obj.Object, merged)
			hasAny = true
		}
	}
	return hasAny
}

// merge returns the hub's elements and the member's. Those stay in their places, since an order may be
// immutable. needed is false if an apply had better leave the list out.
func (l sharedList) merge(ctx context.Context, want []any, live *unstructured.Unstructured, recorded []string) (merged []any, needed bool) {
	if len(l.in(live)) == 0 {
		return want, len(want) > 0
	}
	o := l.owners(live)
	if o.celfed != nil && !slices.Contains(recorded, l.id()) || o.has(isKeyed) || o.has(isValue) {
		return want, len(want) > 0 // all of it may be the hub's, or the server tells its elements apart
	}
	merged, rest, outdated := []any{}, want, false
	for _, element := range l.in(live) {
		id := l.idOf(element)
		wanted := slices.ContainsFunc(want, func(hubs any) bool { return l.idOf(hubs) == id })
		switch {
		case wanted && len(rest) > 0:
			merged, rest = append(merged, rest[0]), rest[1:]
		case wanted:
		case slices.Contains(recorded, id):
			outdated = true
		case slices.ContainsFunc(merged, func(kept any) bool { return reflect.DeepEqual(kept, element) }):
			// Or admission that adds it at every write would grow the list without end.
		case l.Keeps(ctx, live, element):
			merged = append(merged, element)
		}
	}
	merged = append(merged, rest...)
	if o.celfed != nil && len(o.others) == 0 {
		return merged, len(merged) > 0 // leaving it out removes it
	}
	return merged, len(want) > 0 || outdated
}

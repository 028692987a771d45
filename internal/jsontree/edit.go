package jsontree

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// endOfList is the index at which add appends.
const endOfList = "-"

// Add inserts the value into a list, or sets it in a map. Missing parents are
// created: a list where the value is appended to it, and maps otherwise.
func Add(doc map[string]any, at Pointer, value any) (map[string]any, error) {
	return edit(doc, at, true, func(parent any, token string) (any, bool) {
		switch parent := parent.(type) {
		case map[string]any:
			return withChild(parent, token, value), true
		case []any:
			i, ok := index(token, len(parent)+1)
			if token == endOfList {
				i, ok = len(parent), true
			}
			if ok {
				return slices.Concat(parent[:i], []any{value}, parent[i:]), true
			}
		}
		return nil, false
	})
}

// Replace changes a value that exists.
func Replace(doc map[string]any, at Pointer, value any) (map[string]any, error) {
	return edit(doc, at, false, func(parent any, token string) (any, bool) {
		if _, ok := child(parent, token); !ok {
			return nil, false
		}
		return withChild(parent, token, value), true
	})
}

// Remove deletes a value that exists.
func Remove(doc map[string]any, at Pointer) (map[string]any, error) {
	return edit(doc, at, false, func(parent any, token string) (any, bool) {
		switch parent := parent.(type) {
		case map[string]any:
			_, ok := parent[token]
			fields := maps.Clone(parent)
			delete(fields, token)
			return fields, ok
		case []any:
			if i, ok := index(token, len(parent)); ok {
				return slices.Delete(slices.Clone(parent), i, i+1), true
			}
		}
		return nil, false
	})
}

// edit replaces the container that holds at with what change makes of it.
func edit(doc map[string]any, at Pointer, create bool, change func(parent any, token string) (any, bool)) (map[string]any, error) {
	var descend func(node any, depth int) (any, error)
	descend = func(node any, depth int) (any, error) {
		token := at[depth]
		if depth == len(at)-1 {
			changed, ok := change(node, token)
			if !ok {
				return nil, missing(at)
			}
			return changed, nil
		}
		next, ok := child(node, token)
		if _, inMap := node.(map[string]any); next == nil && inMap && create {
			next, ok = emptyParent(at, depth+1)
		}
		if !ok {
			return nil, missing(at[:depth+1])
		}
		changed, err := descend(next, depth+1)
		if err != nil {
			return nil, err
		}
		return withChild(node, token, changed), nil
	}
	changed, err := descend(doc, 0)
	fields, _ := changed.(map[string]any)
	return fields, err
}

// emptyParent returns the container in which at[depth] can be added. An index
// in mid-path means an element of a list that is not there, and is no key.
func emptyParent(at Pointer, depth int) (any, bool) {
	last := depth == len(at)-1
	if at[depth] == endOfList || at[depth] == "0" {
		return []any{}, last
	}
	_, isIndex := index(at[depth], 1<<30)
	return map[string]any{}, last || !isIndex
}

func missing(at Pointer) error { return fmt.Errorf("%s does not exist", at) }

// At returns the value at a place, or nil.
func At(doc map[string]any, at Pointer) any {
	value, _ := at.Get(doc)
	return value
}

// With sets a map's entry, or removes it for nil. It leaves alone a document that has no place for it.
func With(doc map[string]any, at Pointer, value any) map[string]any {
	if reflect.DeepEqual(At(doc, at), value) {
		return doc
	}
	changed, err := Remove(doc, at)
	if value != nil {
		changed, err = Add(doc, at, value)
	}
	if err != nil {
		return doc
	}
	return changed
}

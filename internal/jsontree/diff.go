package jsontree

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Diff returns the operations that turn one document into another, always the
// same ones for the same pair. A null field counts as absent, because an API
// server would drop the value of an operation that wrote one.
func Diff(from, to map[string]any) []Operation {
	return diffMaps(nil, nil, from, to)
}

func diffMaps(ops []Operation, at Pointer, from, to map[string]any) []Operation {
	if reflect.ValueOf(from).UnsafePointer() == reflect.ValueOf(to).UnsafePointer() {
		return ops
	}
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if from[key] != nil && to[key] == nil {
			ops = append(ops, Operation{Op: v1alpha1.PatchRemove, Path: at.Child(key)})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(to)) {
		switch {
		case to[key] == nil:
		case from[key] == nil:
			ops = append(ops, Operation{Op: v1alpha1.PatchAdd, Path: at.Child(key), Value: to[key]})
		default:
			ops = diffValues(ops, at.Child(key), from[key], to[key])
		}
	}
	return ops
}

func diffValues(ops []Operation, at Pointer, from, to any) []Operation {
	switch to := to.(type) {
	case map[string]any:
		if from, ok := from.(map[string]any); ok {
			return diffMaps(ops, at, from, to)
		}
	case []any:
		if from, ok := from.([]any); ok && len(from) <= len(to) && !slices.Contains(to, nil) {
			for i, element := range to {
				if i < len(from) {
					ops = diffValues(ops, at.Child(strconv.Itoa(i)), from[i], element)
				} else {
					ops = append(ops, Operation{Op: v1alpha1.PatchAdd, Path: at.Child(endOfList), Value: element})
				}
			}
			return ops
		}
	}
	if reflect.DeepEqual(from, to) {
		return ops
	}
	return append(ops, Operation{Op: v1alpha1.PatchReplace, Path: at, Value: to})
}

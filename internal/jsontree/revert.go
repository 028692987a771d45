package jsontree

import (
	"maps"
	"reflect"
	"slices"
)

// Revert takes out of doc the change from before to after, as far as doc has it, and keeps all else.
// Making that change to the result then makes it once, whether or not doc had it.
func Revert(doc, before, after map[string]any) map[string]any {
	reverted := maps.Clone(doc)
	for _, keys := range []map[string]any{before, after} {
		for key := range keys {
			if value := revertValue(doc[key], before[key], after[key]); value != nil {
				reverted[key] = value
			} else {
				delete(reverted, key)
			}
		}
	}
	return reverted
}

func revertValue(value, before, after any) any {
	switch {
	case reflect.DeepEqual(before, after):
		return value
	case reflect.DeepEqual(value, after):
		return before
	}
	switch value := value.(type) {
	case map[string]any:
		before, _ := before.(map[string]any)
		if after, ok := after.(map[string]any); ok && value != nil {
			return Revert(value, before, after)
		}
	case []any:
		before, _ := before.([]any)
		if after, ok := after.([]any); ok {
			return revertList(value, before, after)
		}
	}
	return value
}

func revertList(list, before, after []any) []any {
	inBefore, inList := pair(after, before), pair(after, list)
	reverted, added := slices.Clone(list), map[int]bool{}
	for i := range after {
		// An element without a name that was edited is known only by its place.
		if inBefore[i] < 0 && i < len(before) && !slices.Contains(inBefore, i) {
			inBefore[i] = i
		}
		if inBefore[i] >= 0 && inList[i] < 0 && i < len(list) && !slices.Contains(inList, i) {
			inList[i] = i
		}
		switch at := inList[i]; {
		case at < 0:
		case inBefore[i] < 0:
			added[at] = true
		default:
			reverted[at] = revertValue(list[at], before[inBefore[i]], after[i])
		}
	}
	kept := []any{}
	for i, element := range reverted {
		if !added[i] {
			kept = append(kept, element)
		}
	}
	for i, at := range pair(before, kept) {
		if removed := !slices.Contains(inBefore, i); removed && at < 0 {
			kept = slices.Insert(kept, min(i, len(kept)), before[i])
		}
	}
	return kept
}

// pair gives, for each element of a, the index of one in b that is equal or has its name, or -1.
func pair(a, b []any) []int {
	name := func(element any) string {
		fields, _ := element.(map[string]any)
		text, _ := fields["name"].(string)
		return text
	}
	found, taken := make([]int, len(a)), make([]bool, len(b))
	for i := range a {
		found[i] = -1
		for j := range b {
			if !taken[j] && name(a[i]) == name(b[j]) && (name(a[i]) != "" || reflect.DeepEqual(a[i], b[j])) {
				found[i], taken[j] = j, true
				break
			}
		}
	}
	return found
}

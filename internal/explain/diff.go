package explain

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Change is one field in which two objects differ. From and To are JSON, and empty where it is not set.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

// Diff lists the fields that differ, in order. A Secret's values are masked.
func Diff(from, to *unstructured.Unstructured) []Change {
	changes := diffValues(nil, "", from.Object, to.Object)
	if from.GetKind() != "Secret" || from.GetAPIVersion() != "v1" {
		return changes
	}
	for i, c := range changes {
		mask := func(value string) string {
			if value == "" || c.Field == "type" || c.Field == "immutable" || strings.HasPrefix(c.Field, "metadata.labels") {
				return redact(redact(value, from), to)
			}
			return "[redacted]"
		}
		changes[i].From, changes[i].To = mask(c.From), mask(c.To)
	}
	return changes
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func diffValues(changes []Change, field string, from, to any) []Change {
	if reflect.DeepEqual(from, to) {
		return changes
	}
	a, fromMap := from.(map[string]any)
	b, toMap := to.(map[string]any)
	if (fromMap || from == nil) && (toMap || to == nil) && len(a)+len(b) > 0 {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			child := strings.TrimPrefix(field+"."+key, ".")
			if !identifier.MatchString(key) {
				child = fmt.Sprintf("%s[%q]", field, key)
			}
			changes = diffValues(changes, child, a[key], b[key])
		}
		return changes
	}
	x, fromList := from.([]any)
	y, toList := to.([]any)
	if (fromList || from == nil) && (toList || to == nil) && len(x)+len(y) > 0 {
		return diffLists(changes, field, x, y)
	}
	return append(changes, Change{field, encode(from), encode(to)})
}

// diffLists leaves out a common end, so that an element put in at the front is one change.
func diffLists(changes []Change, field string, from, to []any) []Change {
	for len(from) > 0 && len(to) > 0 && reflect.DeepEqual(from[len(from)-1], to[len(to)-1]) {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	for i := range max(len(from), len(to)) {
		switch child := fmt.Sprintf("%s[%d]", field, i); {
		case i >= len(from):
			changes = append(changes, Change{Field: child, To: encode(to[i])})
		case i >= len(to):
			changes = append(changes, Change{Field: child, From: encode(from[i])})
		default:
			changes = diffValues(changes, child, from[i], to[i])
		}
	}
	return changes
}

func encode(value any) string {
	if value == nil {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}

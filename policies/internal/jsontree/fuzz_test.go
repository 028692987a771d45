package jsontree

import (
	"encoding/json"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

// withoutNulls drops the null fields, which Diff counts as absent.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			if field != nil {
				fields[name] = withoutNulls(field)
			}
		}
		return fields
	case []any:
		items := []any{}
		for _, item := range value {
			items = append(items, withoutNulls(item))
		}
		return items
	default:
		return value
	}
}

// FuzzDiff checks that a stored patch rebuilds the copy that it was made from, and that no document is changed on the way.
func FuzzDiff(f *testing.F) {
	f.Add(`{"a":[{"name":"x","b":1},2],"c/d":{"~":null}}`, `{"a":[{"name":"y"},{"name":"x","b":[]},null],"-":{"0":"*"},"":1}`)
	f.Add(`{"a":[[1],{"name":"x"}],"b":{"c":true}}`, `{"a":[[1,2],{"name":"x","d":"e"},3],"b":{}}`)
	f.Fuzz(func(t *testing.T, fromText, toText string) {
		var from, to map[string]any
		if json.Unmarshal([]byte(fromText), &from) != nil || json.Unmarshal([]byte(toText), &to) != nil || from == nil || to == nil {
			t.Skip()
		}
		inputs := []map[string]any{runtime.DeepCopyJSON(from), runtime.DeepCopyJSON(to)}
		doc := from
		for _, op := range Diff(from, to) {
			var err error
			if op.Path, err = Parse(op.Path.String()); err == nil {
				doc, err = op.Apply(doc)
			}
			if err != nil {
				t.Fatalf("%+v: %v", op, err)
			}
		}
		if !reflect.DeepEqual(withoutNulls(doc), withoutNulls(to)) {
			t.Errorf("the patch gives %v", doc)
		}
		if reverted := Revert(to, from, to); !reflect.DeepEqual(withoutNulls(reverted), withoutNulls(from)) {
			t.Errorf("reverting the change gives %v", reverted)
		}
		Revert(from, from, to)
		if !reflect.DeepEqual(inputs, []map[string]any{from, to}) {
			t.Errorf("the inputs changed to %v and %v", from, to)
		}
	})
}

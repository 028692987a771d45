package jsontree

import (
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

// recipe makes a document of any bytes, where few mutations of a JSON text would parse.
type recipe []byte

func (r *recipe) choose(n int) (choice int) {
	if len(*r) > 0 {
		choice, *r = int((*r)[0])%n, (*r)[1:]
	}
	return choice
}

func (r *recipe) fields(depth int) map[string]any {
	names, fields := []string{"name", "a", "b/c", "~", "0", "-", "*", ""}, map[string]any{}
	for range r.choose(5) {
		fields[names[r.choose(len(names))]] = r.value(depth - 1)
	}
	return fields
}

func (r *recipe) value(depth int) any {
	scalars := []any{nil, "x", "y", int64(1)}
	switch choice := r.choose(len(scalars) + 2*min(depth, 2)); {
	case choice < len(scalars):
		return scalars[choice]
	case choice%2 == 0:
		return r.fields(depth)
	default:
		items := []any{}
		for range r.choose(4) {
			items = append(items, r.value(depth-1))
		}
		return items
	}
}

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
	f.Add([]byte("any bytes make a document"), []byte("any bytes make another one"))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		from, to := new(recipe(a)).fields(4), new(recipe(b)).fields(4)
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

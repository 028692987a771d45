package jsontree

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
)

var tokens = []string{"a", "b/c", "d~", "0", "1", "-"}

func randomValue(r *rand.Rand, depth int) any {
	switch r.IntN(min(4, depth+2)) {
	case 0:
		return strconv.Itoa(r.IntN(2))
	case 1:
		return r.IntN(2) == 0
	case 2:
		list := []any{}
		for range r.IntN(4) {
			list = append(list, randomValue(r, depth-1))
		}
		return list
	default:
		return randomMap(r, depth-1)
	}
}

func randomMap(r *rand.Rand, depth int) map[string]any {
	fields := map[string]any{}
	for range r.IntN(5) {
		fields[tokens[r.IntN(3)]] = randomValue(r, depth)
	}
	return fields
}

func randomPointer(r *rand.Rand) Pointer {
	pointer := Pointer{tokens[r.IntN(3)]}
	for range r.IntN(3) {
		pointer = append(pointer, tokens[r.IntN(len(tokens))])
	}
	return pointer
}

func reference(t *testing.T, doc map[string]any, op Operation) (patched map[string]any, ok bool) {
	t.Helper()
	encode := func(value any) []byte {
		data, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	patch, err := jsonpatch.DecodePatch(encode([]any{map[string]any{"op": op.Op, "path": op.Path.String(), "from": op.From.String(), "value": op.Value}}))
	if err != nil {
		t.Fatal(err)
	}
	data, err := patch.Apply(encode(doc))
	return patched, err == nil && json.Unmarshal(data, &patched) == nil
}

func TestApplyAgreesWithAnotherImplementation(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	kinds := []v1alpha1.PatchOp{"add", "remove", "replace", "move", "copy", "test"}
	applied := 0
	for range 20_000 {
		doc := randomMap(r, 3)
		op := Operation{Op: kinds[r.IntN(len(kinds))], Path: randomPointer(r), From: randomPointer(r), Value: randomValue(r, 1)}
		before := runtime.DeepCopyJSON(doc)
		got, err := op.Apply(doc)
		if !reflect.DeepEqual(doc, before) {
			t.Fatalf("%+v changed its input %v", op, before)
		}
		want, ok := reference(t, doc, op)
		intoItself := op.Op == "move" && len(op.From) < len(op.Path) && reflect.DeepEqual(op.From, op.Path[:len(op.From)])
		mayCreateParents := op.Op == "add" || op.Op == "move" || op.Op == "copy"
		switch {
		case intoItself:
			if err == nil {
				t.Fatalf("%+v on %v was accepted", op, doc)
			}
		case ok && (err != nil || !reflect.DeepEqual(got, want)), !ok && err == nil && !mayCreateParents:
			t.Fatalf("%+v on %v: got %v, %v; want %v", op, doc, got, err, want)
		case ok:
			applied++
		}
	}
	if applied < 2000 {
		t.Errorf("only %d operations applied, which tests too little", applied)
	}
}

func TestDiffTurnsOneDocumentIntoTheOther(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		from, to := randomMap(r, 3), randomMap(r, 3)
		doc := from
		for _, op := range Diff(from, to) {
			var ok bool
			if doc, ok = reference(t, doc, op); !ok {
				t.Fatalf("from %v to %v: %+v is not plain JSON Patch", from, to, op)
			}
		}
		if !reflect.DeepEqual(doc, to) {
			t.Fatalf("from %v to %v gave %v", from, to, doc)
		}
	}
}

func TestCopyingAFieldIntoItselfIsBounded(t *testing.T) {
	doc := map[string]any{"a": map[string]any{}}
	for i := range 20 {
		var err error
		if doc, err = (Operation{Op: "copy", From: Pointer{"a"}, Path: Pointer{"a", "k" + strconv.Itoa(i)}}).Apply(doc); err != nil {
			return
		}
	}
	t.Error("the document doubled twenty times")
}

func FuzzPatch(f *testing.F) {
	f.Add(`{"a":[{"b":1}]}`, "add", "/a/0/c~1d", "/a", `{"a":[{"name":"x"}]}`)
	f.Fuzz(func(t *testing.T, document, kind, path, from, value string) {
		var doc, partial map[string]any
		pointer, err := Parse(path)
		if err != nil || json.Unmarshal([]byte(document), &doc) != nil || json.Unmarshal([]byte(value), &partial) != nil {
			return
		}
		if pointer.String() != path {
			t.Errorf("%q printed as %q", path, pointer)
		}
		source, _ := Parse(from)
		before := runtime.DeepCopyJSON(doc)
		if source != nil {
			_, _ = Operation{Op: v1alpha1.PatchOp(kind), Path: pointer, From: source, Value: partial}.Apply(doc)
		}
		_, _ = Merge(doc, partial, func(Pointer) []Key { return []Key{{Name: "name"}, {Name: "protocol", Default: "TCP"}} })
		if !reflect.DeepEqual(doc, before) {
			t.Errorf("the input changed from %v to %v", before, doc)
		}
	})
}

func TestAppendEqualsMarshal(t *testing.T) {
	values := []any{
		nil, int64(-7), 1.0, 1e21, 0.1, "", "a\"b\\c", "<&>", "\x00\n\x7f", "é\u2028", "\xff",
		[]any(nil), map[string]any(nil), []string{"typed"}, map[string]any{"b<": nil, "a": []any{1.5}, "B": int64(1), "é": true},
	}
	r := rand.New(rand.NewPCG(5, 5))
	for range 500 {
		values = append(values, randomValue(r, 4))
	}
	for _, value := range values {
		want, _ := json.Marshal(value)
		if got, err := Append([]byte("kept"), value); err != nil || string(got) != "kept"+string(want) {
			t.Errorf("got %s and %v, want kept%s", got, err, want)
		}
	}
	if _, err := Append(nil, map[string]any{"list": []any{math.NaN()}}); err == nil {
		t.Error("a NaN was encoded")
	}
}

func TestFindGivesEachMatchItsOwnPointer(t *testing.T) {
	doc := map[string]any{"rows": []any{
		[]any{map[string]any{"x": "a"}, map[string]any{}, map[string]any{"x": "b"}}, "no list", []any{map[string]any{"x": "c"}},
	}}
	found := map[any]Pointer{}
	Pointer{"rows", Wildcard, Wildcard, "x"}.Find(doc, func(at Pointer, value any) { found[value] = at })
	want := map[any]Pointer{"a": {"rows", "0", "0", "x"}, "b": {"rows", "0", "2", "x"}, "c": {"rows", "2", "0", "x"}}
	if !reflect.DeepEqual(found, want) {
		t.Errorf("got %v, want %v", found, want)
	}
}

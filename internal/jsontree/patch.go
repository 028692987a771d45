package jsontree

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
)

// maxCopiedValues bounds one copy operation, since a few that copy a field into
// itself would otherwise double the document each time.
const maxCopiedValues = 10_000

// Operation is a parsed step of a JSON Patch (RFC 6902).
type Operation struct {
	Op         v1alpha1.PatchOp
	Path, From Pointer
	Value      any
}

// Apply returns the document after the operation.
func (o Operation) Apply(doc map[string]any) (map[string]any, error) {
	switch o.Op {
	case v1alpha1.PatchAdd:
		return Add(doc, o.Path, o.Value)
	case v1alpha1.PatchReplace:
		return Replace(doc, o.Path, o.Value)
	case v1alpha1.PatchRemove:
		return Remove(doc, o.Path)
	case v1alpha1.PatchTest:
		if value, _ := o.Path.Get(doc); !reflect.DeepEqual(value, o.Value) {
			return nil, fmt.Errorf("%s does not have the tested value", o.Path)
		}
		return doc, nil
	case v1alpha1.PatchCopy, v1alpha1.PatchMove:
		return o.transfer(doc)
	default:
		return nil, fmt.Errorf("unknown operation %q", o.Op)
	}
}

func (o Operation) transfer(doc map[string]any) (map[string]any, error) {
	value, ok := o.From.Get(doc)
	if !ok {
		return nil, missing(o.From)
	}
	if o.Op == v1alpha1.PatchCopy {
		if countValues(value) > maxCopiedValues {
			return nil, fmt.Errorf("%s has more than %d values to copy", o.From, maxCopiedValues)
		}
		return Add(doc, o.Path, value)
	}
	if len(o.From) < len(o.Path) && slices.Equal(o.From, o.Path[:len(o.From)]) {
		return nil, errors.New("a field cannot move into itself")
	}
	doc, err := Remove(doc, o.From)
	if err != nil {
		return nil, err
	}
	return Add(doc, o.Path, value)
}

// countValues counts a long string as one value for each 128 bytes.
func countValues(value any) int {
	count := 1
	switch v := value.(type) {
	case string:
		count += len(v) / 128
	case map[string]any:
		for _, field := range v {
			count += countValues(field)
		}
	case []any:
		for _, element := range v {
			count += countValues(element)
		}
	}
	return count
}

package applier

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// fieldPath is where a value is in an object. It names list elements by their keys, so it holds for
// every version of the object.
type fieldPath []pathStep

// pathStep is a field of a map, or else the element of a list that has a key.
type pathStep struct {
	field string
	key   map[string]any
}

func (p fieldPath) field(name string) fieldPath { return append(slices.Clip(p), pathStep{field: name}) }

func (p fieldPath) element(key map[string]any) fieldPath {
	return append(slices.Clip(p), pathStep{key: key})
}

// String gives, for example, spec.containers[name=web].image.
func (p fieldPath) String() string {
	var text strings.Builder
	for _, s := range p {
		if s.key == nil {
			text.WriteString("." + s.field)
			continue
		}
		var shown []string
		for _, name := range slices.Sorted(maps.Keys(s.key)) {
			shown = append(shown, fmt.Sprintf("%s=%v", name, s.key[name]))
		}
		text.WriteString("[" + strings.Join(shown, ",") + "]")
	}
	return strings.TrimPrefix(text.String(), ".")
}

// get returns nil if there is no value.
func (p fieldPath) get(value any) any {
	for _, s := range p {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		if s.key == nil {
			value = fields[s.field]
		} else if i := slices.IndexFunc(items, covering(s.key)); i >= 0 {
			value = items[i]
		} else {
			return nil
		}
	}
	return value
}

// set writes a copy of the value, with the parents that are missing. A nil value removes what is there.
func (p fieldPath) set(object map[string]any, value any) {
	if value != nil || p.get(object) != nil {
		p.with(object, runtime.DeepCopyJSONValue(value))
	}
}

func (p fieldPath) with(parent, value any) any {
	if len(p) == 0 {
		return value
	}
	if key := p[0].key; key != nil {
		items, _ := parent.([]any)
		i := slices.IndexFunc(items, covering(key))
		if i < 0 {
			i, items = len(items), append(items, maps.Clone(key))
		}
		if items[i] = p[1:].with(items[i], value); items[i] == nil {
			return slices.Delete(items, i, i+1)
		}
		return items
	}
	fields, _ := parent.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	name := p[0].field
	if fields[name] = p[1:].with(fields[name], value); fields[name] == nil {
		delete(fields, name)
	}
	return fields
}

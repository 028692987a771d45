// Package jsontree reads, patches, merges and compares decoded JSON.
//
// Nothing here changes its input: an edit copies the containers on its path and
// shares the rest. That makes a thousand clusters' variants of one object cheap,
// where a byte-based patch library would encode and decode it for each. Errors
// name paths and never values, since the document may be a Secret.
package jsontree

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Pointer is a parsed JSON Pointer (RFC 6901).
type Pointer []string

// Wildcard stands for every element of a list, in the pattern given to Find.
const Wildcard = "*"

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Parse reads a pointer to a field; the whole document is not one.
func Parse(text string) (Pointer, error) {
	if !strings.HasPrefix(text, "/") {
		return nil, fmt.Errorf("%q is not a JSON Pointer such as /spec/replicas", text)
	}
	pointer := Pointer(strings.Split(text[1:], "/"))
	for i, token := range pointer {
		if strings.Count(token, "~") != strings.Count(token, "~0")+strings.Count(token, "~1") {
			return nil, fmt.Errorf("%q has a ~ that is neither ~0 nor ~1", text)
		}
		pointer[i] = unescaper.Replace(token)
	}
	return pointer, nil
}

func (p Pointer) String() string {
	var text strings.Builder
	for _, token := range p {
		text.WriteString("/" + escaper.Replace(token))
	}
	return text.String()
}

// Field writes the pointer as messages name a field: spec.containers[0].image.
func (p Pointer) Field() string {
	var text strings.Builder
	for _, token := range p {
		if _, isIndex := index(token, math.MaxInt); isIndex {
			text.WriteString("[" + token + "]")
		} else {
			text.WriteString("." + token)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Child returns a new pointer below p.
func (p Pointer) Child(tokens ...string) Pointer { return append(slices.Clip(p), tokens...) }

// Get returns the value at p.
func (p Pointer) Get(doc any) (any, bool) {
	for _, token := range p {
		var ok bool
		if doc, ok = child(doc, token); !ok {
			return nil, false
		}
	}
	return doc, true
}

// Find visits each value that the pattern p matches, in document order. The
// pointer passed to visit is the caller's to keep.
func (p Pointer) Find(doc any, visit func(at Pointer, value any)) {
	p.find(p, doc, make([]int, 0, 4), visit)
}

// find goes on with the rest of p. indexes is what the wildcards before it stand for.
func (p Pointer) find(rest Pointer, doc any, indexes []int, visit func(at Pointer, value any)) {
	for i, token := range rest {
		if token == Wildcard {
			list, _ := doc.([]any)
			for index, element := range list {
				p.find(rest[i+1:], element, append(indexes, index), visit)
			}
			return
		}
		var ok bool
		if doc, ok = child(doc, token); !ok {
			return
		}
	}
	if len(indexes) > 0 {
		p = slices.Clone(p)
	}
	for _, index := range indexes {
		p[slices.Index(p, Wildcard)] = strconv.Itoa(index)
	}
	visit(p, doc)
}

// FindInMaps is Find, where a wildcard also stands for every entry of a map, in the order of their keys.
func (p Pointer) FindInMaps(doc any, visit func(at Pointer, value any)) {
	p.findInMaps(nil, doc, visit)
}

func (p Pointer) findInMaps(above Pointer, doc any, visit func(at Pointer, value any)) {
	star := slices.Index(p, Wildcard)
	if star < 0 {
		if value, ok := p.Get(doc); ok {
			visit(above.Child(p...), value)
		}
		return
	}
	above, rest := above.Child(p[:star]...), p[star+1:]
	switch value, _ := p[:star].Get(doc); container := value.(type) {
	case []any:
		for i, element := range container {
			rest.findInMaps(above.Child(strconv.Itoa(i)), element, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(container)) {
			rest.findInMaps(above.Child(key), container[key], visit)
		}
	}
}

func child(container any, token string) (any, bool) {
	switch c := container.(type) {
	case map[string]any:
		value, ok := c[token]
		return value, ok
	case []any:
		if i, ok := index(token, len(c)); ok {
			return c[i], true
		}
	}
	return nil, false
}

// index parses a list index below limit.
func index(token string, limit int) (int, bool) {
	i, err := strconv.Atoi(token)
	return i, err == nil && i >= 0 && i < limit && token == strconv.Itoa(i)
}

// withChild returns a copy of the container in which token, which must be a
// valid key or index for it, has the value.
func withChild(container any, token string, value any) any {
	if list, ok := container.([]any); ok {
		i, _ := index(token, len(list))
		list = slices.Clone(list)
		list[i] = value
		return list
	}
	old, _ := container.(map[string]any)
	fields := make(map[string]any, len(old)+1)
	maps.Copy(fields, old)
	fields[token] = value
	return fields
}

package engine

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// path is a declared name followed by field names.
type path []string

// anyElement in a path stands for every element of a list or map.
const anyElement = "*"

// depth is how much of a value an expression can tell.
type depth uint8

const (
	presence depth = iota // whether it is there
	shape                 // also its keys or length
	content               // all of it
)

type access struct {
	path  path
	depth depth
}

// footprint is every place that an expression may look at, on any input. It
// errs on the side of too much.
type footprint map[string]access

func (f footprint) add(p path, d depth) {
	key := strings.Join(p, "\x00")
	if known, ok := f[key]; !ok || known.depth < d {
		f[key] = access{p, d}
	}
}

// touches reports whether a change to the field could change the result.
func (f footprint) touches(field path) bool {
	for _, a := range f {
		shared := min(len(a.path), len(field))
		if !slices.EqualFunc(a.path[:shared], field[:shared], func(read, name string) bool { return read == name || read == anyElement }) {
			continue
		}
		above := len(field) - len(a.path)
		if above <= 0 || a.depth == content || a.depth == shape && above == 1 {
			return true
		}
	}
	return false
}

func (f footprint) indifferent(a, b *Input) bool {
	if a.FindPods != nil && f.reads().Any(ReadsPod) && !samePods(a, b, f.indifferent) {
		return false
	}
	for _, access := range f {
		root := access.path[0]
		if !agree(a.objectPart(root), b.objectPart(root), access.path[1:], access.depth) {
			return false
		}
	}
	return true
}

// agree reports whether a and b look the same at the given path and depth.
func agree(a, b any, at path, d depth) bool {
	if len(at) == 0 {
		return d == presence || d == shape && sameShape(a, b) || reflect.DeepEqual(a, b)
	}
	step, rest := at[0], at[1:]
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		if !ok {
			return false
		}
		if step == anyElement {
			return maps.EqualFunc(a, b, func(x, y any) bool { return agree(x, y, rest, d) })
		}
		x, inA := a[step]
		y, inB := b[step]
		return inA == inB && agree(x, y, rest, d)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, func(x, y any) bool { return agree(x, y, rest, d) })
	default:
		return reflect.DeepEqual(a, b)
	}
}

func sameShape(a, b any) bool {
	switch a.(type) {
	case map[string]any, []any:
		return agree(a, b, path{anyElement}, presence)
	default:
		return false
	}
}

// Package manifest turns files into objects as an API server would see them.
//
// It works in two stages. [Read] and [Parse] give each object as it was written, with the position of
// every field. [Catalog.Prepare] then does what a server does before validating admission: it finds the
// kind's resource and scope, drops unknown fields, applies defaults and checks the schema.
package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies"
)

// RenderedHeader is the first line of every file that `celfed plan --render` writes.
const RenderedHeader = "# Rendered by celfed plan. The next run replaces or removes this file."

// Document is one object of the input and where it came from.
type Document struct {
	Position
	// Object is as written until Catalog.Prepare replaces it.
	Object *unstructured.Unstructured
	// Resource is set by Catalog.Prepare.
	Resource Resource
	// Rendered says that its file starts with RenderedHeader, so it is a member's copy and not a source.
	Rendered bool

	// syntax parses the text again on first use: few documents are ever asked for a position,
	// and their syntax trees are many times the size of the text.
	syntax func() *yaml.Node
}

// Subject names the object for messages, as in "Deployment shop/web".
func (d *Document) Subject() string {
	name := d.Object.GetName()
	if namespace := d.Object.GetNamespace(); namespace != "" {
		name = namespace + "/" + name
	}
	return strings.TrimSpace(d.Object.GetKind() + " " + name)
}

// At returns where a field such as spec.containers[0].image or metadata.labels["a.b/c"] is written.
// For a field that is not written, it returns the nearest enclosing one that is.
func (d *Document) At(field string) Position {
	position := d.Position
	if field == "" || d.syntax == nil {
		return position
	}
	if _, line := descend(d.syntax(), field); line > 0 {
		position.Line = line
	}
	return position
}

// Errorf describes a problem with one of the document's fields, or with all of it if field is empty.
func (d *Document) Errorf(field, format string, args ...any) Problem {
	return Problem{Position: d.At(field), Subject: d.Subject(), Field: field, Message: fmt.Sprintf(format, args...)}
}

// Warnf is Errorf for a warning.
func (d *Document) Warnf(field, format string, args ...any) Problem {
	problem := d.Errorf(field, format, args...)
	problem.Warning = true
	return problem
}

// Embedded makes a document of an object that is written in the given field of d.
func (d *Document) Embedded(field string, content map[string]any) *Document {
	node, line := descend(d.syntax(), field)
	return &Document{
		Position: Position{File: d.File, Line: max(line, d.Line)},
		Object:   &unstructured.Unstructured{Object: content},
		syntax:   func() *yaml.Node { return node },
	}
}

// descend follows a field path as far as it is written, and returns the last node and its key's line.
func descend(node *yaml.Node, field string) (*yaml.Node, int) {
	line := 0
	for field != "" {
		key, value, rest := step(node, strings.TrimPrefix(field, "."))
		if value == nil {
			break
		}
		node, line, field = value, key.Line, rest
	}
	return node, line
}

// step takes the first element off a field path. Keys may hold dots, so the longest that fits wins.
func step(node *yaml.Node, field string) (key, value *yaml.Node, rest string) {
	node = dealias(node)
	if node.Kind == yaml.SequenceNode {
		digits, rest, _ := strings.Cut(strings.TrimPrefix(field, "["), "]")
		if index, err := strconv.Atoi(digits); err == nil && index >= 0 && index < len(node.Content) {
			return node.Content[index], node.Content[index], rest
		}
		return nil, nil, ""
	}
	for k, v := range entries(node) {
		if after, ok := cutKey(field, k.Value); ok && (key == nil || len(k.Value) >= len(key.Value)) {
			key, value, rest = k, v, after
		}
	}
	return key, value, rest
}

func cutKey(field, key string) (rest string, ok bool) {
	if !strings.Contains(field, key) {
		return "", false
	}
	for _, spelling := range []string{key, "[" + key + "]", `["` + key + `"]`, "['" + key + "']"} {
		rest, ok := strings.CutPrefix(field, spelling)
		if ok && spelling != "" && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return rest, true
		}
	}
	return "", false
}

func childPath(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

func itemPath(parent string, index int) string {
	return parent + "[" + strconv.Itoa(index) + "]"
}

// Key identifies the document's object.
func (d *Document) Key() policies.Key { return policies.KeyOf(d.Object) }

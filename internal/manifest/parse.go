package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/celfed/celfed/api/v1alpha1"
)

// ownGroup is the API group of celfed's kinds, whose mistakes are never passed over.
const ownGroup = v1alpha1.Group

// Parse returns the objects in YAML or JSON text, as written. Every document must be an object, a list
// of objects, or empty. The name is used in positions.
func Parse(name string, data []byte) ([]*Document, Problems) {
	p := parser{file: name}
	p.parse(data)
	return p.documents, p.problems
}

// parser collects the objects of one file.
type parser struct {
	file string
	// inTree is set for a file that was found rather than named, and so may belong to another tool.
	inTree   bool
	rendered bool

	documents []*Document
	problems  Problems
	errors    int // among the problems
	// patches are the files that a kustomization here names as patches.
	patches []string
}

func (p *parser) parse(data []byte) {
	// This cannot fail. Without a byte-order mark nothing is replaced, so what is not UTF-8 is reported at its line.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// Files joined with cat keep their byte-order marks.
	if mark := []byte("\n\uFEFF"); bytes.Contains(text, mark) {
		text = bytes.ReplaceAll(text, mark, []byte("\n"))
	}
	p.rendered = bytes.HasPrefix(text, []byte(RenderedHeader))
	for c := range split(text) {
		err := p.parseChunk(c)
		if err != nil {
			p.report(err)
		}
		switch {
		case err != nil && p.errors == 1 && p.inTree && !mentionsObject(text):
			last := &p.problems[len(p.problems)-1]
			last.Message, last.Warning = "skipped: "+last.Message, true
			return
		case p.errors >= maxFileErrors:
			p.report(c.errorAtOffset(0, "too many errors; the rest of the file was not read"))
			return
		}
	}
}

// mentionsObject tells a broken manifest from another tool's file that is not plain YAML or JSON.
func mentionsObject(text []byte) bool {
	text = bytes.ReplaceAll(text, []byte{0}, nil) // UTF-16 without a byte-order mark
	return bytes.Contains(text, []byte("apiVersion")) && bytes.Contains(text, []byte("kind"))
}

func (p *parser) parseChunk(c chunk) error {
	roots, err := c.parse()
	if err != nil {
		return err
	}
	for i, root := range roots {
		if err := checkLimits(root); err != nil {
			return err
		}
		var values converter
		value := values.value(root)
		if p.inTree && isForeign(value) {
			p.notePatches(value)
			continue
		}
		first := len(p.documents)
		if values.problems.Err() == nil {
			p.collect(value, root, sync.OnceValue(func() *yaml.Node {
				again, _ := c.parse()
				return again[i]
			}))
		}
		own := len(p.documents) == first+1 && p.documents[first].Object.GroupVersionKind().Group == ownGroup
		for _, problem := range values.problems {
			problem.Warning = problem.Warning && !own
			p.report(problem)
		}
	}
	return nil
}

// collect adds the object, or the objects of the list, that value is.
func (p *parser) collect(value any, node *yaml.Node, syntax func() *yaml.Node) {
	switch value := value.(type) {
	case nil:
	case []any:
		for i, item := range value {
			p.collectAt(itemPath("", i), item, node, syntax)
		}
	case map[string]any:
		if items, ok := listItems(value); ok {
			for i, item := range items {
				p.collectAt(itemPath("items", i), item, node, syntax)
			}
		} else if len(value) > 0 {
			p.add(&Document{Position: Position{p.file, node.Line}, Object: &unstructured.Unstructured{Object: value}, Rendered: p.rendered, syntax: syntax})
		}
	default:
		p.report(errorAt(node, "not a Kubernetes object: expected a mapping with apiVersion and kind, found %s", typeName(value)))
	}
}

func (p *parser) collectAt(field string, value any, parent *yaml.Node, parentSyntax func() *yaml.Node) {
	if p.errors >= maxFileErrors {
		return
	}
	node, _ := descend(parent, field)
	p.collect(value, node, func() *yaml.Node {
		again, _ := descend(parentSyntax(), field)
		return again
	})
}

// listItems returns the items of a List kind. Those of a typed list, such as PodList, get their kind from it.
func listItems(object map[string]any) ([]any, bool) {
	kind, _ := object["kind"].(string)
	itemKind, isList := strings.CutSuffix(kind, "List")
	written, present := object["items"]
	items, isArray := written.([]any)
	if isEmpty := written == nil && (present || kind == "List"); !isList || (!isArray && !isEmpty) {
		return nil, false
	}
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok && itemKind != "" && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["apiVersion"], fields["kind"] = object["apiVersion"], itemKind
		}
	}
	return items, true
}

func (p *parser) add(document *Document) {
	if problems := document.CheckType(); len(problems) > 0 {
		p.report(problems[0])
		return
	}
	if isKustomization(document.Object.Object) {
		p.report(document.Errorf("", "this must be built first: kubectl kustomize DIR | celfed check -f -"))
		return
	}
	p.documents = append(p.documents, document)
}

// CheckType reports a missing or malformed apiVersion or kind. Read and Parse have done so for their documents.
func (d *Document) CheckType() Problems {
	var missing []string
	for _, field := range []string{"apiVersion", "kind"} {
		if text, _ := d.Object.Object[field].(string); text == "" {
			missing = append(missing, field)
		}
	}
	if len(missing) > 0 {
		return Problems{{Position: d.Position, Message: fmt.Sprintf("not a Kubernetes object: it has no %s", strings.Join(missing, " and no "))}}
	}
	if version, err := schema.ParseGroupVersion(d.Object.GetAPIVersion()); err != nil || version.Version == "" {
		return Problems{d.Errorf("apiVersion", "must be VERSION or GROUP/VERSION, such as apps/v1")}
	}
	if kind := d.Object.GetKind(); len(validation.IsDNS1035Label(strings.ToLower(kind))) > 0 {
		return Problems{{Position: d.At("kind"), Field: "kind", Message: fmt.Sprintf("%q is not the name of a kind", kind)}}
	}
	return nil
}

func (p *parser) report(err error) {
	problem := Problem{Message: err.Error()}
	errors.As(err, &problem)
	problem.File = p.file
	p.problems = append(p.problems, problem)
	if !problem.Warning {
		p.errors++
	}
}

package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// chunk is the text of one document. Each is parsed alone, so that one mistake does not hide the next.
type chunk struct {
	text   []byte
	line   int // of the first byte
	isJSON bool
	// unreadable is why the text could not be told from the next document.
	unreadable error
	// notJSON is why text that starts like JSON is not. It is reported if the text is not YAML either.
	notJSON error
}

// split cuts a file into documents: at "---" lines, between JSON values, and between the items of a large List.
func split(text []byte) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		for part := range yamlDocuments(text) {
			for _, document := range splitJSON(part) {
				for _, c := range splitIfLarge(document) {
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

func splitIfLarge(document chunk) []chunk {
	switch {
	case len(document.text) <= maxDocumentBytes:
		return []chunk{document}
	case document.isJSON:
		return splitJSONList(document)
	default:
		return splitYAMLList(document)
	}
}

// yamlDocuments has kubectl's reader cut a file, and keeps count of the lines that it takes.
func yamlDocuments(text []byte) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		unread := bytes.NewReader(text)
		buffered := bufio.NewReader(unread)
		reader := utilyaml.NewYAMLReader(buffered)
		for start, line := 0, 1; ; {
			document, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			end := len(text) - unread.Len() - buffered.Buffered()
			c := chunk{text: document, line: line}
			if err != nil {
				c.unreadable = Problem{Position: Position{Line: line + countLines(text[start:end-1])}, Message: `invalid YAML: only a comment may follow "---" on its line`}
			} else if rest, separated := bytes.CutPrefix(document, []byte("---\n")); separated { // JSON may follow
				c.text, c.line = rest, line+1
			}
			// A directive such as %YAML 1.2 says nothing that changes how kubectl reads values.
			if isDirective := bytes.HasPrefix(c.text, []byte("%YAML")) && countLines(c.text) == 1; !isDirective && !yield(c) {
				return
			}
			start, line = end, line+countLines(text[start:end])
		}
	}
}

// splitYAMLList returns the items of a List laid out as kubectl prints it, or else the chunk itself.
func splitYAMLList(list chunk) []chunk {
	var items []chunk
	inItems, isList, number := false, false, list.line
	for line := range bytes.Lines(list.text) {
		trimmed := bytes.TrimSpace(line)
		switch {
		case inItems && bytes.HasPrefix(line, []byte("- ")):
			items = append(items, chunk{text: append([]byte("  "), line[2:]...), line: number})
		case inItems && (len(trimmed) == 0 || line[0] == ' ' || line[0] == '#'):
			if len(items) == 0 {
				return []chunk{list}
			}
			last := &items[len(items)-1]
			last.text = append(last.text, line...)
		default:
			inItems = line[0] != ' ' && string(trimmed) == "items:"
			isList = isList || (bytes.HasPrefix(line, []byte("kind:")) && bytes.HasSuffix(trimmed, []byte("List")))
		}
		number++
	}
	if !isList || len(items) == 0 {
		return []chunk{list}
	}
	return items
}

// parse returns the chunk's syntax trees, with the file's line numbers. An empty document has none.
func (c chunk) parse() ([]*yaml.Node, error) {
	if c.unreadable != nil {
		return nil, c.unreadable
	}
	if len(c.text) > maxDocumentBytes {
		return nil, c.errorAtOffset(0, fmt.Sprintf("the document is larger than the limit of %d MiB", maxDocumentBytes>>20))
	}
	if offset := firstNonText(c.text); offset >= 0 {
		return nil, c.errorAtOffset(offset, "this is not text in UTF-8, or in UTF-16 with a byte-order mark; save the file as UTF-8")
	}
	if c.isJSON {
		root, err := parseJSON(c)
		return []*yaml.Node{root}, err
	}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(c.text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil && c.notJSON != nil:
			return nil, c.notJSON
		case err != nil:
			return nil, c.explain(err)
		}
		shiftLines(&document, c.line-1)
		roots = append(roots, document.Content...)
	}
}

// firstNonText returns the offset of the first byte that no manifest may hold, or -1.
func firstNonText(text []byte) int {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		if (r == utf8.RuneError && size == 1) || (r < ' ' && r != '\n' && r != '\r' && r != '\t') {
			return offset
		}
		offset += size
	}
	return -1
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}

func (c chunk) errorAtOffset(offset int, message string) Problem {
	return Problem{Position: Position{Line: c.line + countLines(c.text[:offset])}, Message: message}
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

package manifest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

const (
	cleanYAML = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  text: |\n    é 😀\n    ---\n"
	cleanJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"text": "\u00e9 \ud83d\ude00\n---\n"}}`
)

func TestFormsGiveTheCleanObject(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cleanYAML, "\n", "\r\n"))
		must(t, err)
		return text
	}
	item := "- " + strings.ReplaceAll(strings.TrimSpace(cleanYAML), "\n", "\n  ") + "\n"
	want := parseOne(t, cleanYAML).Object.Object
	for name, test := range map[string]struct {
		text  string
		lines []int
	}{
		"CRLF":              {strings.ReplaceAll(cleanYAML+"---\n"+cleanYAML, "\n", "\r\n"), []int{1, 10}},
		"CR":                {strings.ReplaceAll(cleanYAML+"---\n"+cleanYAML, "\n", "\r"), []int{1, 10}},
		"byte-order marks":  {"\uFEFF" + cleanYAML + "\uFEFF---\n\uFEFF" + cleanYAML, []int{1, 10}},
		"UTF-16LE":          {utf16(unicode.LittleEndian), []int{1}},
		"UTF-16BE":          {utf16(unicode.BigEndian), []int{1}},
		"empty documents":   {"---\n---\n# nothing\n---\nnull\n---\n{}\n--- # here\n" + cleanYAML + "...\n---\n", []int{9}},
		"helm template":     {"---\n# Source: chart/templates/c.yaml\n" + cleanYAML, []int{3}},
		"directive":         {"%YAML 1.2\n---\n" + cleanYAML, []int{3}},
		"kubectl get":       {"apiVersion: v1\nitems:\n" + item + item + "kind: List\nmetadata: {resourceVersion: ''}\n", []int{3, 11}},
		"empty List":        {"apiVersion: v1\nitems: []\nkind: List\n", nil},
		"JSON with tabs":    {"\n" + strings.ReplaceAll(cleanJSON, ", ", ",\n\t"), []int{2}},
		"JSON stream":       {cleanJSON + "\n" + cleanJSON + cleanJSON, []int{1, 2, 2}},
		"JSON array":        {"[\n" + cleanJSON + ",\n" + cleanJSON + "]", []int{2, 3}},
		"JSON between YAML": {cleanJSON + "\n---\n" + cleanYAML + "---\n" + cleanJSON, []int{1, 3, 12}},
		"typed List":        {`{"apiVersion": "v1", "kind": "ConfigMapList", "items": [` + strings.Replace(cleanJSON, `"apiVersion": "v1", "kind": "ConfigMap", `, "", 1) + "]}", []int{1}},
	} {
		t.Run(name, func(t *testing.T) {
			documents, problems := Parse("f", []byte(test.text))
			var lines []int
			for _, d := range documents {
				lines = append(lines, d.Line)
				if diff := cmp.Diff(want, d.Object.Object); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			}
			if !cmp.Equal(lines, test.lines) || len(problems) > 0 {
				t.Errorf("got lines %v and problems %v, want lines %v", lines, problems, test.lines)
			}
		})
	}
}

func TestParseReportsEveryMistake(t *testing.T) {
	aliases := func(levels, width int, leaf string) string {
		var text strings.Builder
		text.WriteString("a0: &a0 " + leaf + "\n")
		for i := 1; i <= levels; i++ {
			fmt.Fprintf(&text, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), width))
		}
		return text.String()
	}
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"one in each document": {cleanYAML + "---\na: b\n c: d\n---\nkind: Pod\n---\nhello\n", []string{
			"f:11: invalid YAML: mapping values are not allowed in this context",
			"f:13: not a Kubernetes object: it has no apiVersion",
			"f:15: not a Kubernetes object: expected a mapping with apiVersion and kind, found a string",
		}},
		"text after a separator": {cleanYAML + "--- a: b\n" + cleanYAML + "---\nkind: Pod\n", []string{
			`f:9: invalid YAML: only a comment may follow "---" on its line`,
			"f:19: not a Kubernetes object: it has no apiVersion",
		}},
		"indentation":       {"a:\n  b:\n    c: 1\n    e: 1\n   d: 2\n", []string{"f:5: invalid YAML: did not find expected key"}},
		"list indentation":  {"# x\na:\n  - b\n  - c\n  d: 2\n", []string{"f:5: invalid YAML: did not find expected '-' indicator"}},
		"unknown anchor":    {"a: 1\nb: *c\n", []string{"f:2: invalid YAML: unknown anchor 'c' referenced"}},
		"tab":               {"a:\n\tb: c\n", []string{"f:2: invalid YAML: found character that cannot start any token (YAML is indented with spaces, not tabs)"}},
		"fence":             {"```yaml\na: b\n", []string{"f:1: invalid YAML: found character that cannot start any token (remove the Markdown fence, ```)"}},
		"no-break space":    {"a:\u00a0b\nc: d\n", []string{"f:2: invalid YAML: mapping values are not allowed in this context (replace no-break spaces, which come with text copied from a page, by spaces)"}},
		"CEL in braces":     {"a: {b: c.?d}\n", []string{"f:1: invalid YAML: did not find expected ',' or '}' (inside {…} or […], quote a value that holds ?, a comma or a bracket)"}},
		"kind with a space": {"apiVersion: v1\nkind: 'Pod '\n", []string{`f:2: kind: "Pod " is not the name of a kind`}},
		"template":          {cleanYAML + "  b: {{ .Values.b }}\n", []string{"f:9: a key must be text, not a mapping or a list (is this a template that was not rendered?)"}},
		"JSON":              {cleanJSON + "\n{\"a\":\n 1 2}", []string{"f:3: invalid JSON: invalid character '2' after object key:value pair"}},
		"Windows-1252":      {"a: b\n# caf\xe9\n", []string{"f:2: this is not text in UTF-8, or in UTF-16 with a byte-order mark; save the file as UTF-8"}},
		"repeated key":      {cleanYAML + "data: {}\n", []string{`warning: f:9: key "data" repeats line 5, whose value is lost`}},
		"repeat in policy":  {"apiVersion: celfed.io/v1alpha1\nkind: Guardrail\nspec: {}\nspec: {}\n", []string{`f:4: key "spec" repeats line 3, whose value is lost`}},
		"missing separator": {cleanYAML + cleanYAML, []string{`f:9: key "apiVersion" repeats line 1; is a "---" missing between two objects?`}},
		"infinity":          {cleanYAML + "x: .inf\n", []string{"f:9: .inf is not a number that JSON can hold; quote it if it is text"}},
		"kustomization":     {"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n", []string{"f:1: Kustomization: this must be built first: kubectl kustomize DIR | celfed check -f -"}},

		"size":          {cleanYAML + "x: " + strings.Repeat("x", maxDocumentBytes), []string{"f:1: the document is larger than the limit of 8 MiB"}},
		"size in JSON":  {`{"x": "` + strings.Repeat("x", maxDocumentBytes) + `"}`, []string{"f:1: the document is larger than the limit of 8 MiB"}},
		"depth":         {"a: " + strings.Repeat("[", 1e6), []string{"f:1: nested deeper than the limit of 10000 levels"}},
		"depth in JSON": {strings.Repeat(`{"a":`, 1e6), []string{"f:1: nested deeper than the limit of 10000 levels"}},
		"alias count":   {aliases(9, 9, "x"), []string{"f:8: aliases expand to more than the limit of 1500000 values"}},
		"alias ratio":   {aliases(5, 9, "x"), []string{"f:1: aliases make the document more than 100 times larger, which is over the limit"}},
		"alias bytes":   {aliases(1, 100, strings.Repeat("x", 1<<20)), []string{"f:2: aliases expand to more than the limit of 8 MiB"}},
		"alias cycle":   {"a: &a [*a]\n", []string{"f:1: alias *a is inside its own anchor or in another document"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, problems := Parse("f", []byte(test.text))
			if diff := cmp.Diff(test.want, describe(problems)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestProblemsAreCapped(t *testing.T) {
	if _, problems := Parse("f", []byte(strings.Repeat("x\n---\n", 1e5))); len(problems) != maxFileErrors+1 {
		t.Errorf("a file gave %d problems", len(problems))
	}
	var fields strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&fields, "a%d: 1\n", i)
	}
	problems := NewCatalog().Prepare(parseOne(t, cleanYAML+fields.String()+"immutable: 1\n"), Options{})
	if len(problems) != maxDocumentProblems+1 || problems.Err() == nil {
		t.Errorf("a document gave %d problems and the error %v", len(problems), problems.Err())
	}
}

func TestListMayExceedTheDocumentLimit(t *testing.T) {
	filler := strings.Repeat("x", maxDocumentBytes/2)
	yamlItem := "- apiVersion: v1\n  kind: ConfigMap\n  data: {a: " + filler + "}\n"
	jsonItem := "{\"apiVersion\": \"v1\",\n\"kind\": \"ConfigMap\",\n\"data\": {\"a\": \"" + filler + "\"}}"
	for _, text := range []string{
		"apiVersion: v1\nitems:\n" + yamlItem + yamlItem + "kind: List\n",
		"{\"apiVersion\": \"v1\",\n\"items\": [\n" + jsonItem + ",\n" + jsonItem + "], \"kind\": \"List\"}",
	} {
		documents, problems := Parse("f", []byte(text))
		must(t, problems.Err())
		if len(documents) != 2 || documents[1].Line != 6 || documents[1].At("data.a").Line != 8 {
			t.Errorf("got %d documents, or the wrong lines, from %.30q", len(documents), text)
		}
	}
}

func TestAt(t *testing.T) {
	d := parseOne(t, `# comment
---
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    labels: &labels
      app: web
      app.kubernetes.io/name: web
  spec:
    nodeSelector:
      <<: *labels
    containers:
    - name: a
    - name: b
      image: b
`)
	for field, want := range map[string]int{
		"":                                          6,
		"spec.containers[1].image":                  18,
		"spec.containers[0].image":                  16,
		"spec.containers[7]":                        15,
		"spec.nodeSelector.app":                     10,
		"status.phase":                              6,
		"metadata.labels.app.kubernetes.io/name":    11,
		"metadata.labels[app.kubernetes.io/name]":   11,
		`metadata.labels["app.kubernetes.io/name"]`: 11,
	} {
		if got := d.At(field).Line; got != want {
			t.Errorf("At(%q) is line %d, want %d", field, got, want)
		}
	}
}

// FuzzValuesAsKubectl compares values with those from the converter that kubectl uses.
func FuzzValuesAsKubectl(f *testing.F) {
	for _, value := range []string{
		"[yes, No, on, OFF, y, n, true, 'yes', !!str no, ~, null, '']",
		"[0644, 0o17, 0o+7, -0o7, 0x1F, 0b11, 1_000, +1, 08, 1e3, 1.0, 1.10, .5, -0.0, 9007199254740993, 18446744073709551615, 1:20]",
		"[2027-03-01, 2027-03-01T00:00:00Z, 2027-3-1 1:2:3, !!binary aGk=, !custom x, !!float 1, =, <<]",
		"{1: a, 1.5: b, on: c, 0x10: d, 2027-03-01: e}",
		"[&a {p: 1, q: 1}, &b {q: 2, r: 2}, {<<: [*a, *b], r: 3}, {p: 0, <<: *a}, {'<<': x}]",
		"|+\n  kept\n\n",
		">-\n  folded\n  text\n",
	} {
		f.Add(value)
	}
	// The parser does not keep the tag "!", which makes a scalar text.
	bareTag := regexp.MustCompile(`!([\s\p{Z}\x{85}]|$)`)
	f.Fuzz(func(t *testing.T, value string) {
		text := []byte("apiVersion: v1\nkind: X\nvalue: " + value + "\n") // kubectl ends the last line
		documents, problems := Parse("f", text)
		if len(documents) != 1 || len(problems) > 0 || bareTag.MatchString(value) {
			t.Skip()
		}
		converted, err := yaml.YAMLToJSON(text)
		if err != nil {
			t.Skip()
		}
		var want map[string]any
		must(t, json.Unmarshal(converted, &want))
		if diff := cmp.Diff(want, documents[0].Object.Object); diff != "" {
			t.Errorf("-kubectl +got:\n%s", diff)
		}
	})
}

// FuzzParse checks that no input panics, and that every position is in the file.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{cleanYAML, cleanJSON, cleanJSON + "\n---\n" + cleanYAML, "kind: List\nitems: [[" + cleanJSON + "]]", "\xff\xfea\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		documents, problems := Parse("f", data)
		for _, d := range documents {
			problems = append(problems, d.Errorf("metadata.name", "here"))
		}
		for _, problem := range problems {
			if problem.File != "f" || problem.Line < 1 || problem.Line > len(data)+1 {
				t.Errorf("%v is not in the file", problem)
			}
		}
	})
}

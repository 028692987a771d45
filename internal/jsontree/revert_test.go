package jsontree_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/internal/jsontree"
)

func TestRevert(t *testing.T) {
	for name, tc := range map[string]struct{ before, after, doc, want string }{
		"a field that was set":         {`{a: 1}`, `{a: 2, b: 1}`, `{a: 2, b: 1, c: 1}`, `{a: 1, c: 1}`},
		"one that was removed":         {`{a: 1}`, `{}`, `{c: 1}`, `{a: 1, c: 1}`},
		"a document without it":        {`{a: 1, l: [x]}`, `{a: 2, l: [x, p]}`, `{a: 3, l: [x, t]}`, `{a: 3, l: [x, t]}`},
		"a map that both add to":       {`{}`, `{m: {p: 1}}`, `{m: {p: 1, t: 1}}`, `{m: {t: 1}}`},
		"an appended element":          {`{l: [x]}`, `{l: [x, p]}`, `{l: [x, t, p]}`, `{l: [x, t]}`},
		"a prepended one":              {`{l: [x]}`, `{l: [p, x]}`, `{l: [p, x, t]}`, `{l: [x, t]}`},
		"one that both append":         {`{l: []}`, `{l: [p]}`, `{l: [p, p]}`, `{l: [p]}`},
		"a removed element":            {`{l: [x, w, z]}`, `{l: [x, z]}`, `{l: [x, z, t]}`, `{l: [x, w, z, t]}`},
		"an element that both edit":    {`{l: [{k: 1}]}`, `{l: [{k: 1, p: 1}]}`, `{l: [{k: 2, p: 1}]}`, `{l: [{k: 2}]}`},
		"named elements, in any place": {`{l: [{name: a}]}`, `{l: [{name: a, e: [p]}, {name: s, v: 2}]}`, `{l: [{name: t}, {name: a, e: [t, p]}, {name: s, v: 1}]}`, `{l: [{name: t}, {name: a, e: [t]}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			read := func(text string) (doc map[string]any) {
				if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
					t.Fatal(err)
				}
				return doc
			}
			doc := read(tc.doc)
			if diff := cmp.Diff(read(tc.want), jsontree.Revert(doc, read(tc.before), read(tc.after))); diff != "" || !cmp.Equal(doc, read(tc.doc)) {
				t.Errorf("the input is now %v; -want +got:\n%s", doc, diff)
			}
		})
	}
}

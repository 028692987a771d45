package convert_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/convert"
	"github.com/celfed/celfed/internal/corpus"
	"github.com/celfed/celfed/internal/manifest"
)

func TestTheConvertedCorpusGivesTheServersVerdicts(t *testing.T) {
	result := convert.Convert(read(t, corpus.Path(t, "policies.yaml")), catalog, "")
	if len(result.Gaps) > 0 {
		t.Fatal(result.Gaps.Err())
	}
	_, in := printed(t, result)
	for _, d := range in.Documents {
		if d.Object.GetKind() != "ValidationPolicy" {
			t.Errorf("the output has %s", d.Subject())
		}
	}

	file, err := os.Open(corpus.Path(t, "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cases := 0
	for lines := json.NewDecoder(file); lines.More(); cases++ {
		var line struct {
			ID         string
			Object     unstructured.Unstructured
			Violations map[string][]string
		}
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
		d := &manifest.Document{Object: &line.Object}
		if err := in.Catalog.Prepare(d, manifest.Options{}).Err(); err != nil {
			t.Fatal(err)
		}
		got := map[string][]string{}
		for _, v := range in.Set.Validate(t.Context(), in.Request(d, time.Time{})) {
			if !slices.Contains(got[v.Policy.Name], v.Message) { // a server reports equal messages once
				got[v.Policy.Name] = append(got[v.Policy.Name], v.Message)
			}
		}
		if diff := cmp.Diff(line.Violations, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-server +converted)\n%s", line.ID, diff)
		}
	}
	t.Logf("%d objects by %d policies", cases, len(in.Documents))
}

package cli

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/corpus"
)

// TestCheckGivesTheServersVerdicts checks the objects as their authors wrote them, without defaults.
func TestCheckGivesTheServersVerdicts(t *testing.T) {
	cases := corpus.Cases(t)
	var objects, out, diagnostics bytes.Buffer
	for _, c := range cases {
		if err := json.NewEncoder(&objects).Encode(c.Object.Object); err != nil {
			t.Fatal(err)
		}
	}
	argv := []string{"celfed", "check", "-o", "json", "-f", corpus.PolicyFile(t), "-f", "-"}
	if status := Run(t.Context(), argv, Streams{In: &objects, Out: &out, Err: &diagnostics}); status != 1 {
		t.Fatalf("exit status %d: %s", status, &diagnostics)
	}
	var report struct {
		Results []struct {
			Source     struct{ Line int }
			Violations []struct{ Policy, Message string }
		}
	}
	if err := json.Unmarshal(out.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	if len(report.Results) != len(cases) {
		t.Fatalf("%d results for %d objects", len(report.Results), len(cases))
	}
	for _, result := range report.Results {
		got := map[string][]string{}
		for _, v := range result.Violations {
			got[v.Policy] = append(got[v.Policy], v.Message)
		}
		c := cases[result.Source.Line-1]
		if diff := cmp.Diff(c.Violations, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-server +celfed):\n%s", c.ID, diff)
		}
	}
}

// BenchmarkCheckOneObject is a whole run but for the start of the process: 40 policies read and compiled, one object judged.
func BenchmarkCheckOneObject(b *testing.B) {
	object, err := corpus.Cases(b)[0].Object.MarshalJSON()
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var out bytes.Buffer
		argv := []string{"celfed", "check", corpus.PolicyFile(b), "-"}
		if Run(b.Context(), argv, Streams{In: bytes.NewReader(object), Out: &out, Err: &out}) != output.ExitFailing {
			b.Fatal(&out)
		}
	}
}

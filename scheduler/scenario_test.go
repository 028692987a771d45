package scheduler_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

// TestScenarios plays each file of testdata/scheduling, whose sections are steps:
//
//	-- apply --     a YAML map from "Kind name" to a merge patch; null deletes
//	-- report --    a YAML map from "Kind name" to what propagation writes in its Placement's status
//	-- upgrade --   as apply, once the Placements are what a release without shipped types stored
//	-- wait 5m --   time passes
//	-- expect --    a line for each check:
//	                  Kind name: SHARES [| REASON] [| unplaced N]   the reason Placed is left out
//	                  Kind name has: TEXT       in the Placement or Override, as compact JSON without quotes
//	                  Kind name lacks: TEXT
//	                  Kind name on CLUSTER has: TEXT      or lacks, in the copy that a plan renders
//	                  warned: TEXT              since the last check
//
// After each step a restart must change nothing, a plan must agree, and so must a plan of each source alone.
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("../testdata/scheduling/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			h := newHub(t)
			for i, step := range archive.Files {
				if !t.Run(fmt.Sprint(i+1, " ", step.Name), func(t *testing.T) { h.t = t; h.play(i, step) }) {
					return
				}
			}
		})
	}
}

func (h *hub) play(position int, step txtar.File) {
	switch verb, argument, _ := strings.Cut(step.Name, " "); verb {
	case "apply":
		h.apply(string(step.Data))
	case "upgrade":
		for _, decision := range h.decisions {
			if decision.Placement != nil {
				decision.Placement.Spec.Typed = false
				h.ledger.Restore(scheduler.Stored{Placement: decision.Placement, Overrides: decision.Overrides}, h.now)
			}
		}
		h.apply(string(step.Data))
	case "report":
		h.report(string(step.Data))
	case "wait":
		period, err := time.ParseDuration(argument)
		h.check(err)
		h.wait(period)
	case "expect":
		for line := range strings.Lines(string(step.Data)) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
				h.expect(line)
			}
		}
		h.warnings = nil
		return
	default:
		h.t.Fatalf("unknown step %q", step.Name)
	}
	h.checkRestart()
	if !h.delivering {
		h.checkPlan(position > 0)
	}
	h.checkEachAlone(h.planInput(false))
	h.checkEachAlone(h.planInput(true))
}

func (h *hub) expect(line string) {
	subject, want, _ := strings.Cut(line, ": ")
	if subject == "warned" {
		if !slices.ContainsFunc(h.warnings, func(warning string) bool { return strings.Contains(warning, want) }) {
			h.t.Errorf("no warning has %q: %q", want, h.warnings)
		}
		return
	}
	words := strings.Fields(subject)
	decision := h.decisions[keyOf(words[0]+" "+words[1])]
	var described any = []any{decision.Placement, decision.Overrides, decision.Superseded}
	if len(words) == 5 {
		rendered := h.copies()[decision.Key][words[3]]
		if described = rendered; rendered == nil {
			h.t.Errorf("%s: there is no such copy", subject)
		}
	}
	encoded, err := json.Marshal(described)
	h.check(err)
	text := strings.NewReplacer(`\"`, "", `"`, "").Replace(string(encoded))
	if len(words) == 2 {
		if got := describe(decision.Placement); got != want {
			h.t.Errorf("%s:\n got %s\nwant %s\n%s", subject, got, want, text)
		}
	} else if strings.Contains(text, want) != (words[len(words)-1] == "has") {
		h.t.Errorf("not true: %s\n%s", line, text)
	}
}

func describe(p *v1alpha1.Placement) string {
	if p == nil {
		return "no Placement"
	}
	var shares []string
	for _, share := range p.Spec.Clusters {
		shares = append(shares, share.String())
	}
	text := strings.Join(shares, " ")
	if text == "" {
		text = "none"
	}
	if reason := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionScheduled).Reason; reason != "Placed" {
		text += " | " + reason
	}
	if p.Status.Unplaced > 0 {
		text += fmt.Sprint(" | unplaced ", p.Status.Unplaced)
	}
	return text
}

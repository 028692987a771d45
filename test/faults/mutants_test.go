package faults

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var mutantsFlag = flag.Bool("mutants", false, "build celfed with each deliberate fault, and require a check to find it")

// mutant is a deliberate fault in celfed. It exists only in an overlay of the build.
type mutant struct {
	name              string
	breaks            promise
	finding           string // a part of what the check must say
	file, text, wrong string
}

var mutants = []mutant{
	{
		"the gate heeds only Guardrails that evict", guarded, "forbids", "policies/gate/result.go",
		"{Finding.Evicts, Finding.Refuses}", "{Finding.Evicts}",
	},
	{
		"a replica allows everything while it starts", admitted, "denies", "admission/handler.go",
		`writeError(w, http.StatusServiceUnavailable, "this replica of celfed does not have the current policies yet")`, "writeResponse(w, sent.response(Verdict{}))",
	},
	{
		"a copy is withdrawn while its source awaits a decision", preserved, "deleted", "internal/propagation/decision.go",
		`d.stall(status.ReasonAwaitingDecision, "the source or its Override has changed since this decision")`, "d.phase = unselected",
	},
	{
		"a foreign object is adopted unasked", preserved, "foreign", "internal/propagation/applier/apply.go",
		"case t.desired.Adopt && unclaimed:", "case unclaimed:",
	},
	{
		"a deleted source keeps its copies", converged, "orphan", "internal/propagation/permit.go",
		"details != nil && details.Name == d.key.Name", "details != nil && details.Name != d.key.Name",
	},
	{"the gate forgets the Namespace", confined, "its Namespace", "policies/gate/gate.go", "g.judgeNamespace(ctx, request, &result)", ""},
	{"the gate forgets a workload's data", confined, "outrun", "policies/gate/users.go", "result.note(*refusal)", ""},
	{
		"the gate forgets what a hand-placed workload needs", confined, "its Secret", "policies/gate/needs.go",
		"targets, err = rendered.Dependencies(ctx)", "",
	},
	{
		"the gate does not judge an autoscaler's range", confined, "range", "policies/gate/autoscalers.go",
		"v1alpha1.ClusterShare{Replicas: &end.Replicas}", "v1alpha1.ClusterShare{}",
	},
	{
		"a hand-written Placement drops the platform's overrides", confined, "override", "policies/pinned.go",
		`src.selecting(ctx, [][]*OverrideRules{src.set.overrides[""]})`, "src.selecting(ctx, nil)",
	},
	{"a tenant's override is not their update", confined, "as the platform has it", "policies/render.go", `if rules.Namespace != "" {`, "if false {"},
	{"a tenant's placement is not their deletion", confined, "as the platform has it", "policies/ownership.go", "case len(denials) > 0 && placed:", "case false:"},
	{"a tenant's policy carries any binding", confined, "rights", "policies/ownership.go", "case src.bindsOutsiders():", "case false:"},
	{"a quota does not follow its Namespace", converged, "resourcequotas", "scheduler/widen.go", "escorted := escortedMembers(cy, want)", "var escorted map[string]bool"},
	{"a stage proves what is not healthy", staged, "had not proved", "internal/propagation/rollout/stages.go", "return at.HasRevision() && p.Serves(at)\n", "return at.HasRevision()\n"},
	{"a stage takes no approval", staged, "nobody had approved", "internal/propagation/rollout/stages.go", "front == nil && st.Approval &&", "front == nil && false &&"},
}

// apply returns the file with the fault in it.
func (m mutant) apply() (string, error) {
	source, err := os.ReadFile(filepath.Join(checkout, m.file))
	if n := strings.Count(string(source), m.text); err == nil && n != 1 {
		err = fmt.Errorf("%s has %q %d times; change the mutant %q so that it matches once", m.file, m.text, n, m.name)
	}
	return strings.Replace(string(source), m.text, m.wrong, 1), err
}

func (m mutant) build(t *testing.T) (program string) {
	dir := t.TempDir()
	mutated, err := m.apply()
	must(t, err)
	original, err := filepath.Abs(filepath.Join(checkout, m.file))
	must(t, err)
	replacement, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
	content, err := json.Marshal(map[string]map[string]string{"Replace": {original: replacement}})
	must(t, err)
	must(t, os.WriteFile(replacement, []byte(mutated), 0o600))
	must(t, os.WriteFile(overlay, content, 0o600))
	program = filepath.Join(dir, "celfed")
	must(t, build(program, "-overlay", overlay))
	return program
}

func TestMutantsMatchTheCode(t *testing.T) {
	for _, m := range mutants {
		if _, err := m.apply(); err != nil {
			t.Error(err)
		}
	}
}

func TestEachCheckCanFail(t *testing.T) {
	if !*mutantsFlag {
		t.Skip("make mutants runs this")
	}
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			program := m.build(t)
			// A mutant may keep the fleet from settling, and only one that is meant to must be waited out.
			patience := 20 * time.Second
			if m.breaks == converged {
				patience = 2 * time.Minute
			}
			for _, seed := range chosenSeeds(t) {
				var found []string
				t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) { found = runSeed(t, program, seed, patience).broken[m.breaks] })
				if found = slices.DeleteFunc(found, func(f string) bool { return !strings.Contains(f, m.finding) }); len(found) > 0 {
					t.Logf("seed %d breaks %s, %d times, such as: %s", seed, m.breaks, len(found), found[0])
					return
				}
			}
			t.Errorf("no seed breaks %s", m.breaks)
		})
	}
}

//go:build linux

package bench

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"text/template"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

var applications = flag.Int("applications", 3, "how many applications BenchmarkFleet has")

var continents = []string{"europe", "america", "asia", "oceania"}

// service is one Deployment of testdata/fleet/application.yaml.tmpl, and what goes with it.
type service struct {
	Name                            string
	Replicas, MaxReplicas, MilliCPU int
	Secret, Cards                   bool
	Calls                           []string
}

var services = []service{
	{Name: "storefront", Replicas: 12, MaxReplicas: 48, MilliCPU: 250, Secret: true, Calls: []string{"events", "search", "basket", "orders", "accounts"}},
	{Name: "events", Replicas: 9, MaxReplicas: 24, MilliCPU: 200, Calls: []string{"seats", "prices"}},
	{Name: "search", Replicas: 6, MaxReplicas: 18, MilliCPU: 500, Calls: []string{"events"}},
	{Name: "seats", Replicas: 12, MaxReplicas: 36, MilliCPU: 300},
	{Name: "prices", Replicas: 6, MilliCPU: 100},
	{Name: "basket", Replicas: 8, MilliCPU: 150, Calls: []string{"seats", "prices"}},
	{Name: "orders", Replicas: 8, MilliCPU: 200, Secret: true, Calls: []string{"basket", "billing", "passes", "mailer"}},
	{Name: "billing", Replicas: 6, MilliCPU: 100, Secret: true, Cards: true},
	{Name: "accounts", Replicas: 6, MilliCPU: 100, Secret: true},
	{Name: "passes", Replicas: 6, MilliCPU: 400},
	{Name: "mailer", Replicas: 6, MilliCPU: 50, Secret: true},
}

// BenchmarkFleet is a fleet as a company would have it: 100 clusters in four regions, the whole policy library,
// and teams that each run eleven services under a FleetQuota. Every copy of a Deployment has its cluster's name.
// The commands are measured from the start of the process to its end, and the rest in this process.
func BenchmarkFleet(b *testing.B) {
	paths, deployments := writeFleet(b), *applications*len(services)
	b.Run("command", func(b *testing.B) {
		program := buildCelfed(b)
		var base []string
		for _, path := range paths {
			base = append(base, "--base", path)
		}
		plan := command{program: program, args: append([]string{"plan"}, paths...), want: ` Deployment/\S+ +Placed `, times: deployments}
		b.Run("plan", plan.measure)
		b.Run("check", command{program: program, args: append([]string{"check"}, paths...), want: `\b0 denied`, times: 1}.measure)
		b.Run("explain", command{
			program: program, args: append([]string{"explain", "deployment/billing", "-n", "team-0"}, paths...), want: "card data needs a certified cluster", times: 1,
		}.measure)
		b.Run("impact", func(b *testing.B) {
			// The teams that must stay in the region have nowhere to go.
			command{program: program, args: append([]string{"impact", "--outage", "region=europe"}, base...), exit: 1, want: ` moved \(\d+ replicas\)`, times: 1}.compare(b, plan, "plans")
		})
	})
	b.Run("admission", func(b *testing.B) { benchmarkFleetAdmission(b, loadFleet(b, paths)) })
	b.Run("decision", func(b *testing.B) { benchmarkFleetDecision(b, loadFleet(b, paths)) })
	b.Run("all-decisions", func(b *testing.B) {
		in := loadFleet(b, paths)
		for b.Loop() {
			scheduleFleet(b, in)
		}
	})
}

// benchmarkFleetAdmission mutates and validates each Deployment in turn.
func benchmarkFleetAdmission(b *testing.B, in *input.Input) {
	deployments, now := deploymentsOf(in), time.Now()
	for i := 0; b.Loop(); i++ {
		if verdict := in.Admit(b.Context(), in.Request(deployments[i%len(deployments)], now)); !verdict.Allowed() || verdict.Mutated == nil {
			b.Fatalf("want it mutated and allowed, got %+v", verdict)
		}
	}
}

// benchmarkFleetDecision decides each Deployment in turn as if it were new, on a hub where all else is placed.
func benchmarkFleetDecision(b *testing.B, in *input.Input) {
	hub := &loadedObjects{in: in}
	for _, d := range in.Objects {
		hub.index.Set(d.Key(), gate.References(b.Context(), in.Set, d.Object))
	}
	next := scheduler.Input{Policies: in.Set, Fleet: scheduler.NewFleet(in.Clusters), Ledger: scheduler.NewLedger(), Objects: hub, HubID: "offline", Now: time.Now()}
	for _, decision := range scheduleFleet(b, in).Decisions {
		next.Ledger.Record(decision)
	}
	deployments := deploymentsOf(in)
	for i := 0; b.Loop(); i++ {
		next.Key = deployments[i%len(deployments)].Key()
		requireScheduled(b, scheduler.Decide(b.Context(), next))
	}
}

type loadedObjects struct {
	in    *input.Input
	index gate.Index
}

func (o *loadedObjects) Referrers(key policies.Key) ([]policies.Key, bool) {
	return o.index.Referrers(key), true
}

func (o *loadedObjects) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	if d := o.in.Find(key); d != nil {
		return d.Object, true
	}
	return nil, true
}

func scheduleFleet(b *testing.B, in *input.Input) *input.Plan {
	plan, err := in.Schedule(b.Context(), nil, time.Now(), input.Focus{})
	must(b, err)
	if len(plan.Decisions) != len(in.Objects) {
		b.Fatalf("%d of %d objects are placed", len(plan.Decisions), len(in.Objects))
	}
	for _, decision := range plan.Decisions {
		requireScheduled(b, decision)
	}
	return plan
}

func requireScheduled(b *testing.B, decision scheduler.Decision) {
	if p := decision.Placement; p == nil || len(p.Spec.Clusters) == 0 || !meta.IsStatusConditionTrue(p.Status.Conditions, v1alpha1.ConditionScheduled) {
		b.Fatalf("%s is not placed: %+v", decision.Key, p)
	}
}

func deploymentsOf(in *input.Input) []*manifest.Document {
	return slices.DeleteFunc(slices.Clone(in.Objects), func(d *manifest.Document) bool { return d.Key().Kind != "Deployment" })
}

func loadFleet(b *testing.B, paths []string) *input.Input {
	documents, problems := manifest.Read(b.Context(), paths, nil)
	must(b, problems.Err())
	in, problems := input.Load(documents, input.Options{})
	must(b, problems.Err())
	in, problems = in.Mutated(b.Context(), time.Now()).Generate(b.Context(), time.Now())
	must(b, problems.Err())
	return in
}

// writeFleet returns the paths of the whole input. Every third team must stay in one region.
func writeFleet(b *testing.B) []string {
	dir, members := b.TempDir(), newMembers(100)
	for i, member := range members {
		member.Labels["region"], member.Labels["weight"], member.Labels["tenant"] = continents[i%len(continents)], fmt.Sprint(1+i%3), "shared"
		if i%7 < 4 {
			member.Labels["certified"] = "pci"
		}
	}
	writeMembers(b, dir, members)
	application, err := template.New("application.yaml.tmpl").Funcs(template.FuncMap{
		"digest": func(namespace, name string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(namespace+name))) },
	}).ParseFiles("testdata/fleet/application.yaml.tmpl")
	must(b, err)
	for i := range *applications {
		namespace, residency := fmt.Sprint("team-", i), "any"
		if i%3 == 2 {
			residency = continents[i/3%len(continents)]
		}
		var text bytes.Buffer
		must(b, application.Execute(&text, map[string]any{"Namespace": namespace, "Residency": residency, "Services": services}))
		must(b, os.WriteFile(filepath.Join(dir, namespace+".yaml"), text.Bytes(), 0o600))
	}
	library, err := filepath.Glob("../policies/library/*.yaml")
	must(b, err)
	return append(library, "testdata/fleet/platform.yaml", dir)
}

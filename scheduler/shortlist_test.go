package scheduler_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const copyForEach = "ClusterOverridePolicy name: {spec: {resources: [{kinds: [Deployment]}], rules: [{patch: [{op: add, path: /metadata/labels/cluster, expression: cluster.name}]}]}}\n"

// A member that the gate refuses must count for as little as one that a taint keeps out, although few are put to the gate.
func TestPuttingOffTheGateChangesNoShare(t *testing.T) {
	eachWorld(t, 120, nil, func(w *world) {
		w.build()
		var members, taints strings.Builder
		rarity := []int{2, 5, 20}[w.random.IntN(3)]
		for i := range 40 {
			name := fmt.Sprint("n", i)
			members.WriteString(w.member(name))
		}
		w.applyf("%s", &members)
		if w.oneIn(3) {
			w.applyf("PlacementPolicy p: {spec: {rollout: {stages: [{name: canary, clusters: {expression: \"cluster.labels.max == '3'\"}}]}}}")
		}
		var closed, broken []string
		for _, m := range w.fleet.Members {
			switch {
			case w.labels[m.Name]["on"] == 1 && rarity < 20:
			case w.oneIn(rarity):
				closed = append(closed, m.Name)
			case w.oneIn(20):
				broken = append(broken, m.Name)
			default:
				continue
			}
			fmt.Fprintf(&taints, "MemberCluster %s: {spec: {taints: [{key: k, effect: NoSchedule}]}}\n", m.Name)
		}
		tainted := newHub(w.t)
		for _, text := range append(slices.Clone(w.log), taints.String()) {
			tainted.apply(text)
		}
		w.applyf(copyForEach+`
Guardrail of-cluster: {spec: {resources: [{kinds: [Deployment]}], validations: [{expression: "cluster.labels.on != '1' || %t", message: not there}]}}
Guardrail of-copy: {spec: {params: {closed: [x, %s]}, resources: [{kinds: [Deployment]}], validations: [{expression: "!(object.metadata.labels.cluster in params.closed)", message: closed}]}}
OverridePolicy broken: {spec: {resources: [{kinds: [Deployment]}], rules: [{clusters: {names: [x, %s]}, patch: [{op: replace, path: /spec/absent, value: 1}]}]}}`,
			rarity == 20, strings.Join(closed, ", "), strings.Join(broken, ", "))

		web := keyOf("Deployment web")
		for range 3 {
			edit := fmt.Sprintf("Deployment web: {spec: {replicas: %d}}", 1+w.random.IntN(1+w.random.IntN(30)))
			w.applyf("%s", edit)
			tainted.apply(edit)
			if got, want := describe(w.decisions[web].Placement), describe(tainted.decisions[web].Placement); got != want {
				w.t.Fatalf("got %s, want %s", got, want)
			}
			w.checkRestart()
		}

		in := w.input(web, w.ledger)
		in.Trace = true
		traced := scheduler.Decide(w.t.Context(), in)
		if diff := cmp.Diff(outcome(w.decisions[web]), outcome(traced)); diff != "" {
			w.t.Fatalf("tracing changes the decision:\n%s", diff)
		}
		for _, t := range traced.Trace {
			gated := t.Stage == v1alpha1.StageGuardrail || t.Stage == v1alpha1.StageRender
			refused := w.labels[t.Name]["on"] != 0 && len(tainted.members[t.Name].Spec.Taints) > 0
			if gated != refused && !strings.Contains(describe(traced.Placement), "Invalid") || gated && t.Rank != nil {
				w.t.Fatalf("the trace has %+v", t)
			}
		}
	})
}

func TestAGroupEndsWhereAllOfItCanRunAlthoughFewAreRendered(t *testing.T) {
	for _, volumes := range []string{"[]", "[{name: v, persistentVolumeClaim: {claimName: data}}]"} {
		h := newHub(t)
		text := copyForEach + `
PlacementPolicy few: {spec: {together: true, limit: 2, score: int(cluster.labels.score)}}
Guardrail of-copy: {spec: {resources: [{names: [b]}], validations: [{expression: "!(object.metadata.labels.cluster in ['m39', 'm36'])"}]}}
Deployment a: {spec: {template: {spec: {volumes: ` + volumes + `}}}}
Deployment b: {}
Service a: {}
`
		h.apply(text + numbered(40, func(i int) string {
			return fmt.Sprintf("MemberCluster m%02d: {metadata: {labels: {score: '%d'}}}", i, i)
		}))
		h.checkRestart()
		h.checkPlan(false)
		for _, name := range []string{"Deployment a", "Deployment b", "Service a"} {
			h.expect(name + ": m37 m38")
		}
		h.expect("Deployment b has: unusable:[m36,m39]")
	}
}

func TestOnlyThePickedAreRenderedAndARuleOnClustersKeepsItsReason(t *testing.T) {
	h := newHub(t)
	text := copyForEach + `
PlacementPolicy few: {spec: {resources: [{kinds: [Deployment, Secret]}], limit: 3}}
Guardrail near: {spec: {resources: [{kinds: [Deployment]}], validations: [{expression: "cluster.labels.far == 'no'", message: too far}]}}
Deployment web: {spec: {template: {spec: {volumes: [{name: v, secret: {secretName: key}}]}}}}
Secret key: {}
`
	text += numbered(200, func(i int) string {
		return fmt.Sprintf("MemberCluster m%03d: {metadata: {labels: {far: %q}}}", i, []string{"yes", "no"}[i%2])
	})
	h.apply(text)
	for _, name := range []string{"Deployment web", "Secret key"} {
		judged := 0
		ctx := policies.WithObserver(t.Context(), func(policies.Check) { judged++ })
		p := scheduler.Decide(ctx, h.input(keyOf(name), h.ledger)).Placement
		if first := p.Status.Rejected[0]; len(p.Spec.Clusters) != 3 || first.Rule != "near" || first.Count != 100 {
			t.Errorf("%s is on %s, and the rejections are %+v", name, describe(p), p.Status.Rejected)
		}
		if judged == 0 || judged > 10 {
			t.Errorf("%s: the Guardrail ran %d times", name, judged)
		}
	}
	h.expect("Secret key has: guardedBy:near")
}

func TestDataPaysOnlyForTheGuardrailsOfItsUsers(t *testing.T) {
	h := newHub(t)
	text := copyForEach + `
PlacementPolicy few: {spec: {limit: 1}}
Guardrail first: {spec: {resources: [{workloads: true}], validations: [{expression: "cluster.name == 'm00'"}]}}
ValidationPolicy dear:
  spec:
    resources: [{workloads: true}]
    variables: [{name: text, expression: "'aaaaaaaaa'.replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa')"}]
    validations: [{expression: "lists.range(12).all(i, variables.text.contains(variables.text + object.metadata.labels.?none.orValue('')))"}]
ConfigMap settings: {}
`
	h.apply(text + numbered(20, func(i int) string { return fmt.Sprintf("MemberCluster m%02d: {}", i) }) + numbered(10, func(i int) string {
		return fmt.Sprintf("Deployment web-%d: {spec: {template: {spec: {volumes: [{name: v, configMap: {name: settings}}]}}}}", i)
	}))
	if d := h.decisions[keyOf("ConfigMap settings")]; d.Costly {
		t.Errorf("the decision was costly: %s", outcome(d))
	}
	h.expect("ConfigMap settings: m00")
}

func numbered(n int, line func(int) string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, line(i))
	}
	return text.String()
}

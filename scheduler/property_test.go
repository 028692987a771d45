package scheduler_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

// world is a random fleet with one random policy and preference.
type world struct {
	*hub
	random  *rand.Rand
	labels  map[string]map[string]int // by member
	limit   int                       // 0: none
	spreads []v1alpha1.Spread
	tiered  bool
	bounded bool
	log     []string
}

func seedsUpTo(count uint64) (seeds []uint64) {
	for seed := range count {
		seeds = append(seeds, seed)
	}
	return seeds
}

// eachWorld runs a test for the first seeds, and for later ones that reach rare cases.
func eachWorld(t *testing.T, count uint64, regressions []uint64, test func(*world)) {
	for _, seed := range append(seedsUpTo(count), regressions...) {
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{hub: newHub(t), random: rand.New(rand.NewPCG(seed, 7)), labels: map[string]map[string]int{}}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(strings.Join(w.log, "\n"))
				}
			})
			test(w)
		}) {
			return
		}
	}
}

func (w *world) applyf(format string, args ...any) {
	w.t.Helper()
	text := fmt.Sprintf(format, args...)
	w.log = append(w.log, text)
	w.apply(text)
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *world) member(name string) string {
	r := w.random
	l := map[string]int{"region": r.IntN(3), "provider": r.IntN(2), "tier": r.IntN(2), "score": r.IntN(3), "weight": r.IntN(5), "min": r.IntN(3), "max": r.IntN(12), "on": r.IntN(6)}
	w.labels[name] = l
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(l)) {
		labels = append(labels, fmt.Sprintf(`"%s": "%d"`, key, l[key]))
	}
	return fmt.Sprintf("MemberCluster %s: {metadata: {labels: {%s}}, status: {allocatable: {pods: \"%d\"}}}\n", name, strings.Join(labels, ", "), 5+r.IntN(30))
}

// build adds the fleet and the policies; preference holds further fields of the preference's spec.
func (w *world) build(preference ...string) {
	var text strings.Builder
	for i := range 1 + w.random.IntN(8) {
		text.WriteString(w.member(fmt.Sprint("m", i)))
	}
	policy := []string{`clusters: {expression: "cluster.labels.on != '0'"}`, "score: int(cluster.labels.score)"}
	if w.oneIn(2) {
		w.limit = 2 + w.random.IntN(3)
		policy = append(policy, fmt.Sprint("limit: ", w.limit))
	}
	if w.tiered = w.oneIn(3); w.tiered {
		policy = append(policy, "tier: int(cluster.labels.tier)")
	}
	for _, label := range []string{"region", "provider"} {
		if w.oneIn(3) {
			w.spreads = append(w.spreads, v1alpha1.Spread{Label: label, MaxSkew: new(1 + w.random.Int32N(2)), MinGroups: new(1 + w.random.Int32N(2))})
		}
	}
	policy = append(policy, "spread: "+strings.ReplaceAll(asJSON(w.spreads), "\n", ""))
	if w.oneIn(3) {
		preference = append(preference, "strategy: Packed")
	}
	if w.bounded = len(preference) == 0 || preference[0] == "strategy: Packed"; w.bounded {
		preference = append(preference, "weight: int(cluster.labels.weight), min: int(cluster.labels.min), max: int(cluster.labels.max)")
	}
	w.applyf("%sPlacementPolicy p: {spec: {%s}}\nReplicaSchedulingPreference r: {spec: {%s}}", &text, strings.Join(policy, ", "), strings.Join(preference, ", "))
}

func (w *world) counts(name string) (counts map[string]int, p *v1alpha1.Placement, reason string) {
	p = w.decisions[keyOf(name)].Placement
	counts = map[string]int{}
	for _, share := range p.Spec.Clusters {
		counts[share.Name] = int(*share.Replicas)
	}
	return counts, p, meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionScheduled).Reason
}

func (w *world) checkSpread(counts map[string]int, total int) {
	for _, spread := range w.spreads {
		groups := map[int]int{}
		for name, l := range w.labels {
			// With tiers, which groups are in play depends on how far down the division had to go.
			if _, chosen := counts[name]; chosen {
				groups[l[spread.Label]]++
			} else if !w.tiered && l["on"] != 0 && l["max"] > 0 && l["weight"]+l["min"] > 0 {
				groups[l[spread.Label]] += 0
			}
		}
		sizes := slices.Collect(maps.Values(groups))
		if slices.Max(sizes)-slices.Min(sizes) > int(*spread.MaxSkew) {
			w.t.Fatalf("%v breaks the maxSkew of %s", counts, spread.Label)
		}
		if len(slices.DeleteFunc(sizes, func(n int) bool { return n == 0 })) < min(int(*spread.MinGroups), total) {
			w.t.Fatalf("%v breaks the minGroups of %s", counts, spread.Label)
		}
	}
}

func TestScalingKeepsEveryPromise(t *testing.T) {
	eachWorld(t, 300, []uint64{619, 686, 700, 760, 1306, 1373, 1388, 1692, 1838}, func(w *world) {
		w.build()
		before, previousTotal := map[string]int{}, 0
		for range 6 {
			total := 1 + w.random.IntN(1+w.random.IntN(30))
			w.applyf("Deployment web: {spec: {replicas: %d}}", total)
			w.checkRestart()
			counts, p, reason := w.counts("Deployment web")
			w.log = append(w.log, "  "+describe(p))
			if reason == v1alpha1.ReasonInvalid || reason == v1alpha1.ReasonUnspread {
				return
			}
			sum, minimums := int(p.Status.Unplaced), 0
			for name, n := range counts {
				sum, minimums = sum+n, minimums+max(1, min(w.labels[name]["min"], w.labels[name]["max"]))
			}
			if sum != total || w.limit > 0 && len(counts) > w.limit {
				w.t.Fatalf("%v and %d unplaced: the total is %d and the limit %d", counts, p.Status.Unplaced, total, w.limit)
			}
			for name, l := range w.labels {
				n, chosen := counts[name]
				if chosen && (n == 0 || l["on"] == 0 || n > l["max"] || !w.tiered && len(w.spreads) == 0 && minimums <= total && n < min(l["min"], l["max"]) || l["weight"] == 0 && n > l["min"]) {
					w.t.Fatalf("%s has %d, against its bounds %v", name, n, l)
				}
				if total >= previousTotal && n < before[name] || total <= previousTotal && n > before[name] {
					w.t.Fatalf("scaling from %d to %d took %s from %d to %d", previousTotal, total, name, before[name], n)
				}
			}
			if len(counts) > 0 {
				w.checkSpread(counts, total)
			}
			before, previousTotal = counts, total
		}
	})
}

// populate adds objects that depend on each other and compete for room.
func (w *world) populate() {
	preferences := [][]string{nil, {"weight: fit"}, {"max: fit"}, {"weight: fit", "rebalance: true"}, {"weight: int(cluster.labels.weight)", "rebalance: true"}}
	w.build(preferences[w.random.IntN(len(preferences))]...)
	var text strings.Builder
	fmt.Fprintf(&text, `
Guardrail g: {spec: {resources: [{names: [d0, key]}], evict: %t, validations: [{expression: "cluster.labels.provider == '0' || cluster.labels.region == '0'", message: no way}]}}
Guardrail few: {spec: {resources: [{names: [d1]}], validations: [{expression: "cluster.labels.tier == '0' || object.spec.replicas < 4", message: too many}]}}
OverridePolicy o: {spec: {resources: [{names: [d2]}], rules: [{patch: [{op: add, path: /metadata/labels/r, expression: cluster.labels.region}]}]}}
ConfigMap settings: {}
Secret key: {}
Service web: {}
PodDisruptionBudget web: {spec: {minAvailable: 3, selector: {}}}
ReplicaSchedulingPreference r: {spec: {resources: [{kinds: [Deployment, Job, StatefulSet]}]}}
StatefulSet db: {spec: {replicas: 3, volumeClaimTemplates: [{}], template: {metadata: {labels: {app: db}}}}}
Service db: {spec: {selector: {app: db}}}
Job batch: {spec: {parallelism: %d, completions: %d}}
HorizontalPodAutoscaler d3: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d3}, minReplicas: 2, maxReplicas: %d}}
`, w.oneIn(2), 1+w.random.IntN(6), 1+w.random.IntN(12), 2+w.random.IntN(10))
	for i := range 4 {
		volume := []string{"configMap: {name: settings}", "secret: {secretName: key}"}[w.random.IntN(2)]
		fmt.Fprintf(&text, "Deployment d%d: {spec: {replicas: %d, template: {spec: {volumes: [{name: v, %s}]}}}}\n", i, w.random.IntN(12), volume)
	}
	fmt.Fprintf(&text, "PlacementPolicy p: {spec: {together: %t}}\n", w.oneIn(4))
	w.applyf("%s", &text)
}

func TestPlanIsAFixedPointInAnyOrder(t *testing.T) {
	eachWorld(t, 60, nil, func(w *world) {
		w.populate()
		in := w.planInput(false)
		first := w.plan(in)

		w.random.Shuffle(len(in.Objects), func(i, j int) { in.Objects[i], in.Objects[j] = in.Objects[j], in.Objects[i] })
		members := slices.Collect(maps.Values(w.members))
		w.random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		in.Fleet = scheduler.NewFleet(members)
		if diff := cmp.Diff(first, w.plan(in)); diff != "" {
			w.t.Fatalf("the order of the input matters:\n%s", diff)
		}

		w.checkEachAlone(in)
		for _, decision := range w.planResult(in).Decisions {
			in.Stored = append(in.Stored, scheduler.Stored{Placement: roundTrip(w.hub, decision.Placement), Overrides: decision.Overrides})
		}
		if diff := cmp.Diff(first, w.plan(in)); diff != "" {
			w.t.Fatalf("feeding the plan back changes it:\n%s", diff)
		}
	})
}

// The controller decides only what the Ledger names. Deciding everything must then find nothing to move.
func TestEventsMissNoDecision(t *testing.T) {
	eachWorld(t, 60, nil, func(w *world) {
		w.populate()
		for range 8 {
			name := fmt.Sprint("m", w.random.IntN(len(w.labels)+1))
			switch w.random.IntN(7) {
			case 6:
				w.applyf("%s: null", []string{"PlacementPolicy p", "ReplicaSchedulingPreference r"}[w.random.IntN(2)])
			case 0:
				w.applyf("%s", w.member(name))
			case 1:
				w.applyf("Deployment d%d: {spec: {replicas: %d}}", w.random.IntN(4), w.random.IntN(12))
			case 2:
				w.log = append(w.log, "wait")
				w.wait(3 * time.Minute)
			case 3:
				w.applyf(`MemberCluster m0: {status: {conditions: [{type: Ready, status: "%s", lastTransitionTime: NOW}]}}`, []string{"True", "False"}[w.random.IntN(2)])
			case 4:
				w.applyf(`MemberCluster m0: {metadata: {labels: {%s: "%d"}}}`, []string{"weight", "score", "region", "other"}[w.random.IntN(4)], w.random.IntN(3))
			default:
				w.applyf(`MemberCluster m0: {status: {requested: {pods: "%d"}}}`, w.random.IntN(10))
			}
			specs := func() map[string]string {
				all := map[string]string{}
				for key, decision := range w.decisions {
					if decision.Placement != nil {
						all[key.String()] = asJSON([]any{decision.Placement.Spec, decision.Overrides})
					}
				}
				return all
			}
			before := specs()
			w.enqueue(w.keys()...)
			w.run()
			if diff := cmp.Diff(before, specs()); diff != "" {
				w.t.Fatalf("a decision was missed:\n%s", diff)
			}
			w.checkJobAndAutoscaler()
		}
	})
}

func (w *world) checkJobAndAutoscaler() {
	job := w.documents[keyOf("Job batch")].Object["spec"].(map[string]any)
	var parallelism, completions, most int64
	shares := w.decisions[keyOf("Job batch")].Shares()
	for _, share := range shares {
		if share.Replicas == nil {
			shares = nil // it came after its preference had gone
			break
		}
		if *share.Replicas == 0 || *share.Completions == 0 {
			w.t.Fatalf("the Job's share %s cannot run", share)
		}
		parallelism, completions = parallelism+int64(*share.Replicas), completions+int64(*share.Completions)
	}
	if len(shares) > 0 && (parallelism != job["parallelism"] || completions != job["completions"]) {
		w.t.Fatalf("the Job's shares %v do not add up", shares)
	}
	key := keyOf("HorizontalPodAutoscaler d3")
	shares = w.decisions[key].Shares()
	for _, share := range shares {
		if share.Hold == "" {
			most += int64(*share.MaxReplicas)
		}
	}
	if most > w.documents[key].Object["spec"].(map[string]any)["maxReplicas"].(int64) {
		w.t.Fatalf("the autoscalers %v pass the fleet's maximum", shares)
	}
}

func TestSmallWorkloadsSpreadEvenly(t *testing.T) {
	h := newHub(t)
	var text strings.Builder
	text.WriteString("PlacementPolicy all: {}\nReplicaSchedulingPreference split: {}\n")
	for i := range 5 {
		fmt.Fprintf(&text, "MemberCluster member-%d: {}\n", i)
	}
	for i := range 500 {
		fmt.Fprintf(&text, "Deployment web-%d: {spec: {replicas: 1}}\n", i)
	}
	h.apply(text.String())
	got := map[string]int{}
	for key, decision := range h.decisions {
		if key.Kind == "Deployment" {
			got[decision.Placement.Spec.Clusters[0].Name]++
		}
	}
	if counts := slices.Collect(maps.Values(got)); len(counts) != 5 || slices.Min(counts) < 70 || slices.Max(counts) > 130 {
		t.Errorf("500 single replicas went to %v", got)
	}
}

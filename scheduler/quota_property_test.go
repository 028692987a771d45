package scheduler_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// running is what the members have, by source and member, in CPUs. It goes by the rendered copies, not by their charges.
type running map[policies.Key]map[string]int64

func (w *world) deliver(before running) running {
	after, copies := running{}, w.copies()
	for key, decision := range w.decisions {
		if key.Kind != "Deployment" {
			continue
		}
		after[key] = map[string]int64{}
		for _, share := range decision.Shares() {
			rendered := copies[key][share.Name]
			if rendered == nil { // it is held
				after[key][share.Name] = before[key][share.Name]
				continue
			}
			replicas, _, _ := unstructured.NestedInt64(rendered.Object, "spec", "replicas")
			if share.MaxReplicas != nil {
				replicas = int64(*share.MaxReplicas)
			}
			templates, err := w.set.Type(key.GroupKind()).PodTemplates(rendered)
			w.check(err)
			after[key][share.Name] = replicas * templates[0].PodSpec().Containers[0].Resources.Requests.Cpu().Value()
		}
	}
	return after
}

func (r running) sum(counts func(member string) bool) (sum int64) {
	for _, members := range r {
		for name, cpus := range members {
			if counts(name) {
				sum += cpus
			}
		}
	}
	return sum
}

func (w *world) tenantsEdit() string {
	r, name := w.random, fmt.Sprint("w", w.random.IntN(3))
	member := func() string { return fmt.Sprint("m", r.IntN(len(w.labels))) }
	sized := func() string {
		return fmt.Sprintf(`template: {spec: {containers: [{name: main, image: "main:1", resources: {requests: {cpu: "%d"}}}]}}`, 1+r.IntN(3))
	}
	target := "{apiVersion: apps/v1, kind: Deployment, name: " + name + "}"
	switch r.IntN(10) {
	case 0:
		return fmt.Sprintf("OverridePolicy o: {spec: {resources: [{kinds: [Deployment]}], rules: [{clusters: {names: [%s]}, merge: {spec: {%s}}}]}}", member(), sized())
	case 1:
		return fmt.Sprintf(`PlacementPolicy p: {spec: {clusters: {expression: "cluster.name != '%s'"}, spread: []}}`, member())
	case 2:
		return fmt.Sprintf("ReplicaSchedulingPreference full: {spec: {priority: 1, strategy: Full, resources: [{names: [%s]}]}}", name)
	case 3:
		return fmt.Sprintf("HorizontalPodAutoscaler %s: {spec: {scaleTargetRef: %s, minReplicas: 1, maxReplicas: %d}}", name, target, 1+r.IntN(15))
	case 4:
		return fmt.Sprintf("Placement pinned: {spec: {target: {apiVersion: apps/v1, kind: Deployment, name: pinned}, clusters: [{name: %s, replicas: %d}]}}\n"+
			"Deployment pinned: {spec: {%s}}", member(), r.IntN(8), sized())
	case 5:
		return "Deployment " + name + ": null"
	default:
		return fmt.Sprintf("Deployment %s: {spec: {replicas: %d, %s}}", name, r.IntN(12), sized())
	}
}

// checkSharesAfterRestart leaves out the reasons for rejections, which under `fit` follow the room that others take.
func (w *world) checkSharesAfterRestart() {
	ledger := scheduler.NewLedger()
	for _, key := range w.keys() {
		for _, stored := range w.stored(key) {
			ledger.Restore(stored, w.now)
		}
	}
	for _, key := range w.keys() {
		decision := scheduler.Decide(w.t.Context(), w.input(key, ledger))
		ledger.Record(decision)
		if before, after := fmt.Sprint(w.decisions[key].Shares()), fmt.Sprint(decision.Shares()); key.Kind == "Deployment" && before != after {
			w.t.Fatalf("a restart changes %s from %s to %s", key, before, after)
		}
	}
}

func TestNoTenantPassesAQuota(t *testing.T) {
	eachWorld(t, 30, nil, func(w *world) {
		w.build([][]string{nil, {"weight: 1"}, {"rebalance: true"}}[w.random.IntN(3)]...)
		hard, clusters, counts := int64(w.random.IntN(40)), "null", func(string) bool { return true }
		if w.oneIn(2) {
			clusters, counts = `{selector: {matchLabels: {provider: "0"}}}`, func(name string) bool { return w.labels[name]["provider"] == 0 }
		}
		w.applyf(`FleetQuota q: {spec: {hard: {cpu: "%d"}, clusters: %s}}`, hard, clusters)
		var runs running
		for range 12 {
			w.applyf("%s", w.tenantsEdit())
			if runs = w.deliver(runs); runs.sum(counts) > hard {
				w.t.Fatalf("%v is more than %d", runs, hard)
			}
			w.checkSharesAfterRestart()
		}
		before := runs.sum(func(string) bool { return true })
		w.applyf(`FleetQuota q: {spec: {hard: {cpu: "0"}}}`)
		if after := w.deliver(runs); after.sum(func(string) bool { return true }) != before {
			w.t.Fatalf("lowering the quota made %v of %v", after, runs)
		}
	})
}

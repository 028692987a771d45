package scheduler_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// checkEachAlone fails unless a plan of only one source decides it as the whole plan does, and for the same reasons.
func (h *hub) checkEachAlone(in scheduler.PlanInput) {
	h.t.Helper()
	var members []string
	for _, member := range in.Fleet.Members {
		members = append(members, member.Name)
	}
	traced, brief := in, in
	traced.Trace = func(policies.Key) bool { return true }
	brief.Reasons = func(policies.Key) []string { return members }
	whole := h.planResult(traced)
	for _, key := range h.keys() {
		want := decisionIn(whole, key)
		traced.Only, traced.Trace, brief.Only = &key, func(other policies.Key) bool { return other == key }, &key
		h.requireSame(key, withoutHistory(want), withoutHistory(decisionIn(h.planResult(traced), key)))
		want.Trace = slices.Clone(want.Trace)
		for i := range want.Trace {
			want.Trace[i].Rank, want.Trace[i].Claim, want.Trace[i].Fit = nil, nil, nil
		}
		h.requireSame(key, want, decisionIn(h.planResult(brief), key))
	}
}

// withoutHistory leaves out what shows whether a neighbour had a source decided once more, which changes nothing else.
func withoutHistory(d scheduler.Decision) scheduler.Decision {
	d.Trace = slices.Clone(d.Trace)
	for i, t := range d.Trace {
		if t.Rank != nil {
			d.Trace[i].Rank = &scheduler.RankTrace{Tier: t.Rank.Tier, Score: t.Rank.Score}
		}
		if t.Claim != nil {
			d.Trace[i].Claim = &scheduler.ClaimTrace{Weight: t.Claim.Weight, Min: t.Claim.Min, Max: t.Claim.Max}
		}
	}
	return d
}

func (h *hub) requireSame(key policies.Key, whole, alone scheduler.Decision) {
	h.t.Helper()
	text := func(d scheduler.Decision) string {
		return outcome(d) + asJSON([]any{d.Skip, d.Warnings, d.Superseded, append([]v1alpha1.ClusterShare{}, d.Shares()...), d.Patches(), append([]scheduler.ClusterTrace{}, d.Trace...)})
	}
	if want, got := text(whole), text(alone); want != got {
		h.t.Fatalf("%s is decided otherwise alone (-whole +alone):\n%s", key, cmp.Diff(want, got))
	}
}

func (h *hub) planResult(in scheduler.PlanInput) *scheduler.PlanResult {
	h.t.Helper()
	result, err := scheduler.Plan(h.t.Context(), in)
	h.check(err)
	return result
}

func decisionIn(result *scheduler.PlanResult, key policies.Key) scheduler.Decision {
	if at := slices.IndexFunc(result.Decisions, func(d scheduler.Decision) bool { return d.Key == key }); at >= 0 {
		return result.Decisions[at]
	}
	return scheduler.Decision{}
}

func TestAPlanOfOneSourceAdmitsOnlyWhatCanBearOnIt(t *testing.T) {
	const base = `
MemberCluster a: {}
MemberCluster b: {}
ClusterPlacementPolicy all: {}
ClusterReplicaSchedulingPreference even: {}
ConfigMap settings: {}
Deployment web: {spec: {replicas: 4}}
Deployment other: {spec: {replicas: 4}}
Deployment far/away: {spec: {replicas: 4}}
`
	const (
		alone     = "[web]"
		namespace = "[other settings web]"
		all       = "[away other settings web]"
	)
	for name, c := range map[string]struct {
		change, subject string
		trace           bool
		want            string
	}{
		"unrelated":        {want: alone},
		"autoscaled":       {change: "HorizontalPodAutoscaler hpa: {spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}}", want: "[hpa web]"},
		"traced":           {trace: true, want: alone},
		"limited":          {change: "ClusterPlacementPolicy all: {spec: {limit: 1}}", want: namespace},
		"together":         {change: "ClusterPlacementPolicy all: {spec: {together: true}}", want: namespace},
		"under a quota":    {change: `FleetQuota team: {spec: {hard: {pods: "5"}}}`, want: namespace},
		"a dependency":     {subject: "ConfigMap settings", change: "Deployment web: {spec: {template: {spec: {volumes: [{name: v, configMap: {name: settings}}]}}}}", want: namespace},
		"counting on room": {change: "MemberCluster a: {status: {allocatable: {cpu: 4}}}\nClusterReplicaSchedulingPreference even: {spec: {weight: fit}}", want: all},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.apply(base)
			if c.change != "" {
				h.apply(c.change)
			}
			in, admitted := h.planInput(false), []string{}
			if in.Only = new(keyOf("Deployment web")); c.subject != "" {
				in.Only = new(keyOf(c.subject))
			}
			in.Trace = func(policies.Key) bool { return c.trace }
			in.Admit = func(_ context.Context, object *unstructured.Unstructured) bool {
				if object.GetKind() != "Namespace" {
					admitted = append(admitted, object.GetName())
				}
				return true
			}
			h.planResult(in)
			if slices.Sort(admitted); fmt.Sprint(admitted) != c.want {
				t.Errorf("got %v, want %s", admitted, c.want)
			}
		})
	}
}

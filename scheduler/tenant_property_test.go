package scheduler_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// thePlatform is in force throughout. What it means is written out again, in Go, in [members.check].
const thePlatform = `
MemberCluster eu-large: {metadata: {labels: {region: eu}}}
MemberCluster eu-small: {metadata: {labels: {region: eu, size: small}}}
MemberCluster us-large: {metadata: {labels: {region: us}}}
MemberCluster closed: {metadata: {labels: {region: eu}}}
Guardrail namespaces: {spec: {resources: [{kinds: [Namespace]}], validations: [{expression: cluster.name != 'closed'}]}}
Guardrail europe: {spec: {resources: [{names: [profiles, ledger]}], validations: [{expression: cluster.labels.region == 'eu'}]}}
Guardrail size:
  spec:
    resources: [{kinds: [Deployment]}]
    validations:
    - expression: object.spec.replicas >= 2
    - expression: "!('size' in cluster.labels) || object.spec.replicas <= 5"
    - expression: "!podSpec.?hostNetwork.orValue(false)"
ValidationPolicy hands-off:
  spec:
    operations: [UPDATE, DELETE]
    resources: [{kinds: [NetworkPolicy]}]
    validations: [{expression: "'system:masters' in request.userInfo.groups"}]
ClusterPlacementPolicy network: {spec: {resources: [{kinds: [NetworkPolicy]}]}}
ClusterOverridePolicy pool: {spec: {resources: [{kinds: [Deployment]}], rules: [{patch: [{op: add, path: /spec/template/spec/tolerations/-, value: {key: pool}}]}]}}
NetworkPolicy deny: {spec: {policyTypes: [Ingress]}}
ResourceQuota cap: {spec: {hard: {pods: "9"}}}
LimitRange cap: {spec: {limits: [{type: Container}]}}
RoleBinding tenant: {subjects: [{kind: User, name: alice}]}
Secret profiles-key: {}
Secret ledger: {}
Deployment web: {spec: {replicas: 3, template: {spec: {tolerations: []}}}}
Deployment profiles: {spec: {replicas: 3, template: {spec: {tolerations: [], imagePullSecrets: [{name: profiles-key}]}}}}
Deployment billing: {spec: {replicas: 3, template: {spec: {tolerations: [], imagePullSecrets: [{name: ledger}]}}}}
`

var memberNames = []string{"closed", "eu-large", "eu-small", "us-large"}

func TestNoTenantGetsRoundThePlatform(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(80) {
		h, tenant, running := newHub(t), tenant{rand.New(rand.NewPCG(seed, 14))}, members{}
		h.apply(thePlatform)
		var history []string
		for range 12 {
			history = append(history, tenant.move())
			h.apply(history[len(history)-1])
			running.follow(h)
			if broken := running.check(seen); broken != "" {
				t.Fatalf("seed %d: %s, after:\n%s", seed, broken, strings.Join(history, "\n"))
			}
		}
		h.checkRestart()
	}
	for _, kind := range []string{"Deployment", "HorizontalPodAutoscaler", "Secret", "ResourceQuota"} {
		if seen[kind] < 100 {
			t.Errorf("only %d copies of a %s were checked", seen[kind], kind)
		}
	}
}

// tenant writes whatever the edit role may, and whatever admission would have refused.
type tenant struct{ *rand.Rand }

func (r tenant) of(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r tenant) someMembers() []string {
	return slices.DeleteFunc(slices.Clone(memberNames), func(string) bool { return r.IntN(3) == 0 })
}

func (r tenant) clusters() string {
	if names := r.someMembers(); len(names) > 0 {
		return "{names: [" + strings.Join(names, ", ") + "]}"
	}
	return "{names: [nowhere]}"
}

func (r tenant) resources() string {
	return r.of("null", "null", "[{kinds: [Deployment]}]", "[{kinds: [HorizontalPodAutoscaler]}]", "[{kinds: [Secret]}]", "[{kinds: [NetworkPolicy]}]",
		"[{names: [cap, deny, tenant]}]", `[{expression: "object.kind == 'Deployment' || 1 / 0 == 1"}]`)
}

func (r tenant) operation() string {
	return r.of(
		"{op: add, path: /spec/template/spec/hostNetwork, value: true}", "{op: add, path: /spec/template/spec/tolerations, value: []}",
		"{op: add, path: /spec/template/spec/imagePullSecrets, value: [{name: ledger}]}", "{op: add, path: /metadata/labels, value: {by: tenant}}",
		"{op: add, path: /spec/ingress, value: [{}]}", "{op: remove, path: /spec/absent}", fmt.Sprintf("{op: add, path: /spec/replicas, value: %d}", r.IntN(9)),
		fmt.Sprintf("{op: add, path: /spec/maxReplicas, value: %d}", 3+r.IntN(9)), fmt.Sprintf("{op: add, path: /spec/minReplicas, value: %d}", 1+r.IntN(3)))
}

func (r tenant) move() string {
	workload, number := r.of("web", "profiles", "billing"), r.IntN(2)
	switch r.IntN(9) {
	case 0, 1:
		return fmt.Sprintf("PlacementPolicy p%d: {spec: {resources: %s, clusters: %s, propagate: %s, limit: %s}}",
			number, r.resources(), r.clusters(), r.of("true", "true", "true", "false"), r.of("null", "null", "1"))
	case 2:
		return fmt.Sprintf("OverridePolicy o%d: {spec: {resources: %s, rules: [{clusters: %s, patch: [%s]}]}}", number, r.resources(), r.clusters(), r.operation())
	case 3:
		return fmt.Sprintf("ReplicaSchedulingPreference r: {spec: {min: %d, totalReplicas: %s}}", r.IntN(3), r.of("null", "1", "8", "20"))
	case 4, 5:
		return fmt.Sprintf("HorizontalPodAutoscaler %s: {spec: {minReplicas: %d, maxReplicas: %d, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}}}",
			workload, 1+r.IntN(3), 3+r.IntN(7))
	case 6:
		return r.of("PlacementPolicy p0", "OverridePolicy o0", "ReplicaSchedulingPreference r", "HorizontalPodAutoscaler "+workload, "Placement deployment-"+workload) + ": null"
	default:
		return r.handWritten(r.of("Deployment "+workload, "Deployment "+workload, "Deployment "+workload, "HorizontalPodAutoscaler "+workload,
			"Secret profiles-key", "Secret ledger", "NetworkPolicy deny", "ResourceQuota cap", "RoleBinding tenant"))
	}
}

func (r tenant) handWritten(object string) string {
	key := keyOf(object)
	name, target := strings.ToLower(key.Kind)+"-"+key.Name, fmt.Sprintf("{apiVersion: %s, kind: %s, name: %s}", apiVersions[key.Kind], key.Kind, key.Name)
	var shares []string
	for _, member := range r.someMembers() {
		fields := []string{"name: " + member, "forDependants: " + r.of("false", "false", "true")}
		for _, field := range []string{"replicas", "minReplicas", "maxReplicas"} {
			if key.Kind == "Deployment" && r.IntN(3) == 0 {
				fields = append(fields, fmt.Sprintf("%s: %d", field, 1+r.IntN(7)))
			}
		}
		shares = append(shares, "{"+strings.Join(fields, ", ")+"}")
	}
	return fmt.Sprintf("Placement %s: {spec: {target: %s, autoscaled: %s, clusters: [%s]}}\nOverride %[1]s: {spec: {target: %[2]s, overrides: [{clusters: [%[5]s], patch: [%[6]s]}]}}",
		name, target, r.of("true", "false"), strings.Join(shares, ", "), r.of(memberNames...), r.operation())
}

// members is what each member has: the last copy that was written, which a hold leaves as it is.
type members map[string]map[policies.Key]*unstructured.Unstructured

func (m members) follow(h *hub) {
	written := h.copies()
	for _, name := range memberNames {
		next := map[policies.Key]*unstructured.Unstructured{}
		for key, decision := range h.decisions {
			if copied := written[key][name]; copied != nil {
				next[key] = copied
			} else if slices.ContainsFunc(decision.Shares(), func(s v1alpha1.ClusterShare) bool { return s.Name == name }) && m[name][key] != nil {
				next[key] = m[name][key]
			}
		}
		m[name] = next
	}
}

// check is the oracle. It looks only at the copies, and shares no code with the gate.
func (m members) check(seen map[string]int) string {
	for name, has := range m {
		for _, key := range slices.SortedFunc(maps.Keys(has), policies.Key.Compare) {
			seen[key.Kind]++
			if why := breaks(name, key, has); why != "" {
				return fmt.Sprintf("%s on %s %s: %v", key, name, why, has[key].Object)
			}
		}
	}
	return ""
}

func breaks(member string, key policies.Key, has map[policies.Key]*unstructured.Unstructured) string {
	text := fmt.Sprint(has[key].Object)
	count := func(of policies.Key, field string) int64 {
		n, _, _ := unstructured.NestedInt64(has[of].Object, "spec", field)
		return n
	}
	allowed := func(replicas int64) bool { return replicas >= 2 && (member != "eu-small" || replicas <= 5) }
	switch {
	case member == "closed":
		return "is where its Namespace may not be"
	case member == "us-large" && key.Kind != "HorizontalPodAutoscaler" && (strings.Contains(text, "name:profiles") || strings.Contains(text, "name:ledger")):
		return "has left Europe, or needs what may not"
	}
	switch key.Kind {
	case "Deployment":
		if !allowed(count(key, "replicas")) || strings.Contains(text, "hostNetwork:true") {
			return "breaks the Guardrail size"
		}
		if strings.Count(text, "key:pool") != 1 {
			return "lacks the platform's override, or has it twice"
		}
	case "HorizontalPodAutoscaler":
		if !allowed(count(key, "minReplicas")) || !allowed(count(key, "maxReplicas")) {
			return "can break the Guardrail size"
		}
	case "RoleBinding":
		return "gives the tenant rights there"
	}
	for object, spec := range map[string]string{
		"NetworkPolicy deny": "map[policyTypes:[Ingress]]", "ResourceQuota cap": "map[hard:map[pods:9]]", "LimitRange cap": "map[limits:[map[type:Container]]]",
	} {
		if control := has[keyOf(object)]; control == nil || fmt.Sprint(control.Object["spec"]) != spec || control.GetLabels()["by"] != "" {
			return fmt.Sprintf("runs without %s as the platform has it (%v)", object, control)
		}
	}
	return ""
}

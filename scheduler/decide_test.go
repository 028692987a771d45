package scheduler_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const twoMembers = `
MemberCluster a: {metadata: {labels: {env: prod, weight: "3"}}}
MemberCluster b: {metadata: {labels: {env: prod, weight: "1"}}}
PlacementPolicy all: {}
`

func TestPlacementNames(t *testing.T) {
	long := strings.Repeat("a", 252)
	seen := map[string]bool{}
	for _, key := range []policies.Key{
		{Group: "apps", Kind: "Deployment", Name: "web"},
		{Group: "example.com", Kind: "Deployment", Name: "web"},
		{Kind: "ConfigMap", Name: "a.b"},
		{Kind: "ConfigMap", Name: "a-b"},
		{Kind: "ConfigMap", Name: long + "x"},
		{Kind: "ConfigMap", Name: long + "y"},
		{Kind: "ClusterRole", Name: "system:Node/Ünïcode"},
		{Kind: "ClusterRole", Name: ":::"},
	} {
		name := key.PlacementName()
		if problems := validation.IsDNS1123Subdomain(name.Name); len(problems) > 0 || seen[name.Name] || !scheduler.IsGeneratedName(name.Name) {
			t.Errorf("%v has the name %q: %v", key, name.Name, problems)
		}
		if seen[name.Name] = true; name.Namespace != v1alpha1.SystemNamespace {
			t.Errorf("%v has the namespace %q", key, name.Namespace)
		}
	}
	// Stored Placements are found by this name, so it may never change.
	if got := keyOf("Deployment web").PlacementName().String(); got != "shop/web-deployment-902c5083" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyAffectedObjectsAreDecidedAgain(t *testing.T) {
	h := newHub(t)
	h.apply(`
MemberCluster a: {metadata: {labels: {env: prod, weight: "1"}}, status: {allocatable: {cpu: "8"}}}
MemberCluster b: {metadata: {labels: {env: test}}}
PlacementPolicy prod: {spec: {resources: [{names: [web]}], clusters: {selector: {matchLabels: {env: prod}}}}}
PlacementPolicy test: {spec: {resources: [{names: [trial]}], clusters: {expression: cluster.labels.env == 'test'}}}
ReplicaSchedulingPreference split: {spec: {resources: [{names: [web]}], weight: int(cluster.labels.weight)}}
Deployment web: {}
Deployment trial: {}
Guardrail certified: {spec: {resources: [{names: [web]}], validations: [{expression: "!has(cluster.labels.revoked)", message: revoked}]}}
MemberCluster c: {}`)
	for _, test := range []struct{ change, want string }{
		{`MemberCluster a: {metadata: {resourceVersion: "2", annotations: {probed: now}}}`, ""},
		{`MemberCluster a: {status: {requested: {cpu: "1"}}}`, ""},
		{`MemberCluster a: {metadata: {labels: {owner: platform}}}`, ""},
		{`MemberCluster c: {spec: {taints: [{key: k, effect: NoSchedule}]}}`, ""},
		{`MemberCluster a: {metadata: {labels: {weight: "2"}}}`, "web"},
		{`MemberCluster a: {metadata: {labels: {revoked: "true"}}}`, "web"},
		{`MemberCluster b: {spec: {taints: [{key: k, effect: NoSchedule}]}}`, "trial"},
		{`MemberCluster c: {metadata: {labels: {env: test}}}`, "trial"},
		{`MemberCluster a: {metadata: {labels: {env: test}}}`, "trial web"},
	} {
		h.decided = nil
		h.apply(test.change)
		var names []string
		for _, key := range h.decided {
			if key.Kind == "Deployment" {
				names = append(names, key.Name)
			}
		}
		slices.Sort(names)
		if got := strings.Join(slices.Compact(names), " "); got != test.want {
			t.Errorf("%s: decided %q, want %q", test.change, got, test.want)
		}
	}
}

func TestAnEditToAPolicyDecidesOnlyWhatItSelectsOrSelected(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + `
PlacementPolicy other/all: {}
Guardrail first: {spec: {resources: [{workloads: true, names: [none]}], validations: [{expression: "true"}]}}
OverridePolicy label: {spec: {resources: [{names: [marked]}], rules: [{merge: {metadata: {labels: {tier: front}}}}]}}
Deployment web: {metadata: {labels: {tier: front}}, spec: {template: {spec: {volumes: [{name: v, configMap: {name: settings}}]}}}}
Deployment marked: {}
Deployment plain: {spec: {replicas: 5}}
Deployment other/far: {}
Job other/once: {metadata: {labels: {job-name: once}}}
ConfigMap settings: {}`)
	for _, test := range []struct{ change, want string }{
		{`PlacementPolicy other/all: {spec: {priority: 1}}`, "far once"},
		{`ReplicaSchedulingPreference large: {spec: {resources: [{expression: "object.spec.replicas > 4"}]}}`, "plain"},
		{`ReplicaSchedulingPreference large: {spec: {resources: [{names: [marked]}]}}`, "marked plain"},
		{`OverridePolicy data: {spec: {resources: [{kinds: [ConfigMap]}], rules: [{merge: {data: {k: v}}}]}}`, "settings web"},
		{`Guardrail front: {spec: {resources: [{workloads: true, selector: {matchLabels: {tier: front}}}], validations: [{expression: "true"}]}}`, "marked once settings web"},
		{`ValidationPolicy pods: {spec: {podTemplates: true, resources: [{kinds: [Pod], namespaces: [other]}], validations: [{expression: "true"}]}}`, "far once"},
		{`Guardrail bare: {spec: {resources: [{kinds: [Job], selector: {matchExpressions: [{key: job-name, operator: DoesNotExist}]}}], validations: [{expression: "true"}]}}`, "once"},
		{`GenerationPolicy extra: {spec: {resources: [{kinds: [Deployment], names: [plain]}], generate: [{object: {apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}}]}}`, "plain"},
		{`Guardrail first: null`, ""},
	} {
		h.decided = nil
		h.apply(test.change)
		var names []string
		for _, key := range h.decided {
			if !key.IsNamespace() {
				names = append(names, key.Name)
			}
		}
		slices.Sort(names)
		if got := strings.Join(slices.Compact(names), " "); got != test.want {
			t.Errorf("%s: decided %q, want %q", test.change, got, test.want)
		}
		h.checkRestart()
	}
}

func TestFindingTheAffectedRunsNoCostlyExpression(t *testing.T) {
	h := newHub(t)
	const dear = `variables: [{name: text, expression: "'aaaaaaaaa'.replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa')"}]`
	h.apply(`
MemberCluster a: {}
PlacementPolicy dear: {spec: {` + dear + `, clusters: {expression: "variables.text.contains(variables.text) && cluster.name != ''"}}}
PlacementPolicy sly/later: {spec: {` + dear + `, clusters: {expression: "!has(cluster.labels.owner) || variables.text.contains(variables.text)"}}}
PlacementPolicy other/cheap: {spec: {clusters: {expression: "cluster.name != ''"}}}
Deployment web: {}
Deployment sly/web: {}
Deployment other/web: {}`)
	if dear, cheap := h.decisions[keyOf("Deployment web")], h.decisions[keyOf("Deployment sly/web")]; !dear.Costly || cheap.Costly {
		t.Errorf("Costly is %t for the dear decision and %t for the cheap one", dear.Costly, cheap.Costly)
	}
	affectedBy := func(edit func(*v1alpha1.MemberCluster)) []policies.Key {
		member := h.members["a"].DeepCopy()
		edit(member)
		return h.ledger.Affected(t.Context(), h.fleet, h.fleet.With([]*v1alpha1.MemberCluster{member}))
	}
	relabelled := affectedBy(func(m *v1alpha1.MemberCluster) { m.Labels = map[string]string{"owner": "platform"} })
	if want := []policies.Key{keyOf("Deployment web"), keyOf("Deployment sly/web")}; !slices.Equal(relabelled, want) {
		t.Errorf("a new label affects %v, want %v", relabelled, want)
	}
	if got := affectedBy(func(m *v1alpha1.MemberCluster) { m.Status.FullNodes = []v1alpha1.FullNodes{{Count: 1}} }); len(got) > 0 {
		t.Errorf("a report of capacity affects %v", got)
	}
}

func TestADecisionFromAForkTakesNoRoomTwice(t *testing.T) {
	h := newHub(t)
	h.apply(`
MemberCluster a: {status: {allocatable: {pods: "10"}}}
ClusterPlacementPolicy all: {spec: {resources: [{kinds: [Deployment]}]}}
ClusterReplicaSchedulingPreference fit: {spec: {max: fit}}
Deployment web: {spec: {replicas: 1}}
Deployment second: {spec: {replicas: 1}}
Deployment other/web: {spec: {replicas: 1}}`)
	web := keyOf("Deployment web")
	for _, test := range []struct {
		replicas         int64
		meanwhile        string
		admits, outdates bool
	}{
		{6, "Deployment other/web: {spec: {replicas: 3}}", true, false},
		{6, "Deployment other/web: {spec: {replicas: 4}}", false, false},
		{9, "Deployment other/web: {spec: {replicas: 1}}", true, true},
		{2, "Deployment second: {spec: {replicas: 2}}", false, false},
		{2, "MemberCluster b: {}", false, true},
	} {
		fork, fleet := h.ledger.Fork(web), h.fleet
		setReplicas := func(n int64) { h.documents[web].Object["spec"].(map[string]any)["replicas"] = n }
		setReplicas(test.replicas)
		direct := scheduler.Decide(t.Context(), h.input(web, h.ledger))
		in := h.input(web, fork)
		setReplicas(1)
		h.apply(test.meanwhile)
		setReplicas(test.replicas)
		aside := scheduler.Decide(t.Context(), in)
		setReplicas(1)
		if diff := cmp.Diff(outcome(direct), outcome(aside)); diff != "" {
			t.Errorf("%s: the fork decides otherwise:\n%s", test.meanwhile, diff)
		}
		admits, outdates := h.ledger.Admits(aside, fork, h.fleet), h.ledger.Outdates(t.Context(), aside, fork, fleet, h.fleet)
		if admits != test.admits || outdates != test.outdates {
			t.Errorf("%s: admits is %t and outdates %t", test.meanwhile, admits, outdates)
		}
	}
}

type unsynced struct {
	*hub
	kind string
}

func (u unsynced) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	if key.Kind == u.kind {
		return nil, false
	}
	return u.hub.Get(key)
}

func TestDoubtWritesNothing(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + `
Deployment web: {spec: {template: {spec: {volumes: [{name: v, configMap: {name: settings}}]}}}}
ConfigMap settings: {}`)
	web := keyOf("Deployment web")
	for _, kind := range []string{"Deployment", "Namespace", "ConfigMap"} {
		in := h.input(web, h.ledger)
		in.Objects = unsynced{h, kind}
		decision := scheduler.Decide(t.Context(), in)
		if affected := h.ledger.Record(decision); !decision.Skip || decision.RetryAt.IsZero() || len(affected) > 0 {
			t.Errorf("without the %ss: skip is %t, retry at %v, affected %v", kind, decision.Skip, decision.RetryAt, affected)
		}
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if !scheduler.Decide(cancelled, h.input(web, h.ledger)).Skip {
		t.Error("an interrupted decision is not skipped")
	}

	h.apply(`FederatedType deployments.apps: {spec: {target: {group: apps, version: v1, kind: Deployment}, enabled: false}}`)
	if decision := h.decisions[web]; !decision.Skip || describe(decision.Placement) != "a b" {
		t.Errorf("a disabled type gives %s", outcome(decision))
	}
}

func TestALargeDecisionKeepsThePreviousOne(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + "ConfigMap settings: {}")
	h.apply(fmt.Sprintf(`OverridePolicy large: {spec: {params: {text: %s}, rules: [{patch: [{op: add, path: /data/k, expression: params.text}, {op: add, path: /data/c, expression: cluster.name}]}]}}`,
		strings.Repeat("x", 600_000)))
	if decision := h.decisions[keyOf("ConfigMap settings")]; describe(decision.Placement) != "a b | TooLarge" || len(decision.Overrides) > 0 {
		t.Errorf("got %s with %d overrides", describe(decision.Placement), len(decision.Overrides))
	}
}

func TestASecretsOverridesStayInASecret(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + `
Secret key: {}
OverridePolicy password: {spec: {rules: [{patch: [{op: add, path: /data/password, value: aHVudGVyMg==}]}]}}`)
	decision := h.decisions[keyOf("Secret key")]
	override, secret, err := decision.Override()
	h.check(err)
	if public := asJSON([]any{decision.Placement, override}); strings.Contains(public, "aHVudGVyMg") {
		t.Errorf("the value shows in %s", public)
	}
	if override.Spec.SecretRef.Name != secret.Name || !strings.Contains(string(secret.Data[v1alpha1.OverridesSecretKey]), "aHVudGVyMg") {
		t.Errorf("the Secret is %v", secret)
	}
}

func TestRejectionsAreCapped(t *testing.T) {
	h := newHub(t)
	lines := []string{`
PlacementPolicy all: {}
Guardrail none: {spec: {resources: [{kinds: [Service]}], validations: [{expression: "false", messageExpression: "'not on ' + cluster.name"}]}}
Service web: {}`}
	for i := range 50 {
		lines = append(lines, fmt.Sprintf("MemberCluster m%02d: {}", i))
	}
	h.apply(strings.Join(lines, "\n"))
	rejected := h.decisions[keyOf("Service web")].Placement.Status.Rejected
	if len(rejected) != 1 || rejected[0].Count != 50 || len(rejected[0].Clusters) != 10 || rejected[0].Message != "not on m00" {
		t.Errorf("got %+v", rejected)
	}
}

func TestTrace(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers)
	h.apply(`
MemberCluster b: {status: {allocatable: {pods: "7"}}}
MemberCluster c: {}
PlacementPolicy all: {spec: {clusters: {names: [a, b]}, score: int(cluster.labels.weight)}}
ReplicaSchedulingPreference split: {spec: {weight: int(cluster.labels.weight), min: 1, max: fit}}
Deployment web: {spec: {replicas: 8}}`)
	in := h.input(keyOf("Deployment web"), h.ledger)
	in.Trace = true
	decision := scheduler.Decide(t.Context(), in)
	want := []scheduler.ClusterTrace{
		{
			Name: "a", Share: &v1alpha1.ClusterShare{Name: "a", Replicas: new(int32(6))},
			Rank:  &scheduler.RankTrace{Position: 1, HasObject: true, Score: 3},
			Claim: &scheduler.ClaimTrace{Weight: 3, Min: 1, Previous: 6},
		},
		{
			Name: "b", Share: &v1alpha1.ClusterShare{Name: "b", Replicas: new(int32(2))}, Fit: new(int64(7)),
			Rank:  &scheduler.RankTrace{Position: 2, HasObject: true, Score: 1},
			Claim: &scheduler.ClaimTrace{Weight: 1, Min: 1, Max: new(int64(7)), Previous: 2},
		},
		{Name: "c", Stage: v1alpha1.StageFilter, Rule: "all", Message: "not among the policy's clusters"},
	}
	if diff := cmp.Diff(want, decision.Trace); diff != "" {
		t.Error(diff)
	}
	if outcome(decision) != outcome(h.decisions[in.Key]) {
		t.Error("tracing changes the decision")
	}
}

func TestAPartialPlanDoesNotWarnOfWhatItLacks(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + "Deployment web: {spec: {template: {spec: {serviceAccountName: late}}}}")
	for _, partial := range []bool{false, true} {
		in := h.planInput(false)
		in.Partial = partial
		result, err := scheduler.Plan(t.Context(), in)
		h.check(err)
		if warned := slices.ContainsFunc(result.Decisions, func(d scheduler.Decision) bool { return len(d.Warnings) > 0 }); warned == partial {
			t.Errorf("partial = %v, warned = %v", partial, warned)
		}
	}
}

func TestADeniedObjectKeepsItsPlacement(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + "ReplicaSchedulingPreference split: {}\nDeployment web: {spec: {replicas: 2}}")
	in := h.planInput(true)
	h.apply("Deployment web: {spec: {replicas: 8}}\nDeployment new: {}")
	in.Objects = h.planInput(false).Objects
	in.Admit = func(_ context.Context, object *unstructured.Unstructured) bool {
		return object.GetKind() != "Deployment"
	}

	result, err := scheduler.Plan(t.Context(), in)
	h.check(err)
	var got []string
	for _, decision := range result.Decisions {
		got = append(got, decision.Key.String()+": "+describe(decision.Placement))
	}
	if want := []string{"Namespace shop: a b", "Deployment shop/web: a:1 b:1"}; !slices.Equal(got, want) || len(result.Denied) != 2 {
		t.Errorf("got %q, and denied %v", got, result.Denied)
	}
}

func TestAnUnselectedPlacementNamesItsFormerMembers(t *testing.T) {
	h := newHub(t)
	h.apply(twoMembers + "ConfigMap settings: {}")
	settings := keyOf("ConfigMap settings")
	in := h.input(settings, h.ledger)
	h.documents[settings].SetOwnerReferences([]metav1.OwnerReference{{Controller: new(true)}})
	for range 2 { // the second decision starts from a Placement that lists no cluster
		placement := scheduler.Decide(t.Context(), in).Placement
		if !placement.Spec.Unselected || !slices.Equal(placement.Spec.Former, []string{"a", "b"}) {
			t.Fatalf("got %+v", placement.Spec)
		}
		in.Stored = []scheduler.Stored{{Placement: placement}}
	}
}

func TestASecretThatKeepsItsClustersIsPlannedTheSameWithoutItsHash(t *testing.T) {
	h := newHub(t)
	h.apply("MemberCluster a: {}\nPlacementPolicy all: {}\nSecret token: {}")
	h.apply("PlacementPolicy all: null")
	in := h.planInput(true)
	in.Policies = policies.NewSet(policies.Inputs{})
	if planned := h.plan(in)[keyOf("Secret token").String()]; !strings.Contains(planned, "Unselected") || strings.Contains(planned, "fixedDependencies") {
		t.Errorf("planned %s", planned)
	}
}

package importer_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/importer"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
)

var empty, _ = input.Load(nil, input.Options{})

func load(t *testing.T, documents ...string) *input.Input {
	t.Helper()
	parsed, problems := manifest.Parse("test.yaml", []byte(strings.Join(documents, "\n---\n")))
	in, more := empty.With(parsed, input.Options{Namespace: "shop"})
	if err := append(problems, more...).Err(); err != nil {
		t.Fatal(err)
	}
	return in
}

func importFrom(t *testing.T, hub string, members map[string][]string) (*importer.Result, string) {
	t.Helper()
	running := map[string][]*unstructured.Unstructured{}
	for member, documents := range members {
		for _, d := range load(t, documents...).Objects {
			running[member] = append(running[member], d.Object)
		}
	}
	result, err := importer.Import(t.Context(), load(t, hub), running, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return result, printed(t, result.Objects)
}

func printed[T any](t *testing.T, objects []T) string {
	var out bytes.Buffer
	for _, object := range objects {
		if err := manifest.Write(&out, object); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func deployment(replicas int, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {karmada.io/managed: "true"}}, spec: {replicas: %d,
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: %q}]}}}}`, replicas, image)
}

func autoscaler(most int) string {
	return fmt.Sprintf(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: %d}}`, most)
}

func secret(value string) string {
	return `{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: ` + value + `}}`
}

func member(name string) string {
	return `{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: ` + name + `}}`
}

// planned returns each member's copy of the Deployment as "REPLICAS IMAGE".
func planned(t *testing.T, documents ...string) map[string]string {
	t.Helper()
	plan, err := load(t, append(documents, member("a"), member("b"), member("c"), member("d"))...).Plan(t.Context(), time.Time{}, input.Focus{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, decision := range plan.Decisions {
		copies, _ := plan.Copies(t.Context(), decision)
		for name, object := range copies {
			if containers, found, _ := unstructured.NestedSlice(object.Object, "spec", "template", "spec", "containers"); found {
				got[name] = fmt.Sprint(object.Object["spec"].(map[string]any)["replicas"], " ", containers[0].(map[string]any)["image"])
			}
		}
	}
	return got
}

func TestPlanningTheOutputGivesWhatRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 40 {
		members, want, autoscaled := map[string][]string{}, map[string]string{}, random.IntN(4) == 0
		for _, name := range []string{"a", "b", "c", "d"}[random.IntN(4):] {
			replicas, image := random.IntN(12), fmt.Sprint("web:", random.IntN(2))
			if autoscaled && name == "d" {
				replicas++ // a hub does not deliver the autoscaler of a workload that has never run
			}
			members[name], want[name] = []string{deployment(replicas, image)}, fmt.Sprint(replicas, " ", image)
			if autoscaled {
				members[name] = append(members[name], autoscaler(12+random.IntN(2)))
			}
		}
		result, output := importFrom(t, "", members)
		if diff := cmp.Diff(want, planned(t, output)); diff != "" || result.Refused != nil || strings.Contains(output, "karmada") {
			t.Fatalf("refused %v (-runs +planned)\n%s\n%s", result.Refused, diff, output)
		}
	}
}

func TestThePlacementsKeepReplicasUnderOtherPolicies(t *testing.T) {
	result, output := importFrom(t, "", map[string][]string{"a": {deployment(7, "web:1")}, "b": {deployment(1, "web:1")}})
	even := strings.Replace(output, "weight: 7", "weight: 1", 1)
	if diff := cmp.Diff(map[string]string{"a": "4 web:1", "b": "4 web:1"}, planned(t, even)); diff != "" {
		t.Errorf("without the Placements: %s", diff)
	}
	if diff := cmp.Diff(map[string]string{"a": "7 web:1", "b": "1 web:1"}, planned(t, even, printed(t, result.Placements))); diff != "" {
		t.Errorf("with the Placements: %s", diff)
	}
}

func TestAStatefulSetsClaimsAreLeftToIt(t *testing.T) {
	claim := func(name string) string {
		return `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: ` + name + `}, spec: {accessModes: [ReadWriteOnce]}}`
	}
	result, _ := importFrom(t, "", map[string][]string{"a": {claim("data-db-0"), claim("data-db-backup"),
		`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}},
  volumeClaimTemplates: [{metadata: {name: data}}], template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}}}`,
	}})
	var names []string
	for _, placement := range result.Placements {
		names = append(names, placement.Spec.Target.Name)
	}
	if diff := cmp.Diff([]string{"data-db-backup", "db"}, names); diff != "" {
		t.Error(diff)
	}
}

// outline gives each object of the output but the Namespace as its kind and name, with the fields that decide how much runs.
func outline(t *testing.T, result *importer.Result) (lines []string) {
	t.Helper()
	if result.Refused != nil {
		t.Fatal(result.Refused)
	}
	documents, _ := manifest.Parse("output.yaml", []byte(printed(t, result.Objects)))
	for _, d := range documents[1:] {
		words := []string{d.Object.GetKind(), d.Object.GetName()}
		for _, field := range []string{"jobs", "replicas", "minAvailable"} {
			if value, found, _ := unstructured.NestedFieldNoCopy(d.Object.Object, "spec", field); found {
				words = append(words, fmt.Sprint(value))
			}
		}
		lines = append(lines, policyName.ReplaceAllString(strings.Join(words, " "), "$1"))
	}
	return lines
}

var policyName = regexp.MustCompile(`^(OverridePolicy|ReplicaSchedulingPreference) .*`)

// Import has planned what it does not refuse, so in each case the members keep what they run.
func TestWhatIsSummedAndWhatStaysWhole(t *testing.T) {
	const cronJob = `{apiVersion: batch/v1, kind: CronJob, metadata: {name: bill}, spec: {schedule: "@daily",
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: bill, image: bill}]}}}}}}`
	web := func(replicas int) string { return deployment(replicas, "web:1") }
	quorum := func(replicas int) string { return strings.Replace(web(replicas), "Deployment", "StatefulSet", 1) }
	budget := func(app, least string) string {
		return `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchLabels: {app: ` + app + `}}, minAvailable: ` + least + `}}`
	}
	const onBoth, preference, override = "PlacementPolicy on-a.b", "ReplicaSchedulingPreference", "OverridePolicy"
	for name, c := range map[string]struct{ a, b, want []string }{
		"a CronJob on one member": {[]string{cronJob}, nil, []string{"PlacementPolicy jobs-on-a Once", "CronJob bill"}},
		"a CronJob on each": {
			[]string{cronJob, secret("x")}, []string{cronJob, secret("x")},
			[]string{"PlacementPolicy jobs-on-a.b Everywhere", onBoth, "CronJob bill", "Secret key"},
		},
		"equal StatefulSets":   {[]string{quorum(3)}, []string{quorum(3)}, []string{onBoth, "StatefulSet web 3"}},
		"unequal StatefulSets": {[]string{quorum(3)}, []string{quorum(5)}, []string{onBoth, override, "StatefulSet web 3"}},
		"a budget in step with the replicas": {
			[]string{web(6), budget("web", "4")}, []string{web(3), budget("web", "2")},
			[]string{onBoth, preference, "Deployment web 9", "PodDisruptionBudget web 6"},
		},
		"a budget that a hub would divide otherwise": {
			[]string{web(9), budget("web", "2")}, []string{web(3), budget("web", "2")},
			[]string{onBoth, preference, "Deployment web 12", override, "PodDisruptionBudget web 4"},
		},
		"a percentage": {
			[]string{web(6), budget("web", "50%")}, []string{web(3), budget("web", "50%")},
			[]string{onBoth, preference, "Deployment web 9", "PodDisruptionBudget web 50%"},
		},
		"another workload's budget": {
			[]string{web(6), budget("api", "2")}, []string{web(3), budget("api", "2")},
			[]string{onBoth, preference, "Deployment web 9", "PodDisruptionBudget web 2"},
		},
		"a StatefulSet's budget": {
			[]string{quorum(3), budget("web", "2")}, []string{quorum(3), budget("web", "2")},
			[]string{onBoth, "PodDisruptionBudget web 2", "StatefulSet web 3"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := importFrom(t, "", map[string][]string{"a": c.a, "b": c.b})
			if diff := cmp.Diff(c.want, outline(t, result), cmpopts.SortSlices(strings.Compare)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestWhatAHubWouldChangeIsLeftOut(t *testing.T) {
	both := map[string][]string{"a": {deployment(3, "web:1")}, "b": {deployment(2, "web:1")}}
	policy := func(kind, spec string) string {
		return `{apiVersion: celfed.io/v1alpha1, kind: ` + kind + `, metadata: {name: rule}, spec: ` + spec + `}`
	}
	for name, c := range map[string]struct {
		hub     string
		members map[string][]string
		want    string
	}{
		"a guardrail": {
			policy("Guardrail", `{resources: [{workloads: true}], validations: [{expression: "cluster.name == 'a'", message: only a}]}`), both,
			"[Deployment shop/web: the hub would not place it on b: Guardrail rule: only a]",
		},
		"a ceiling on the total": {
			policy("ValidationPolicy", `{resources: [{workloads: true}], validations: [{expression: object.spec.replicas < 5, message: too many}]}`), both,
			"[Deployment shop/web: the hub would deny it: ValidationPolicy rule: too many]",
		},
		"an override": {
			policy("ClusterOverridePolicy", `{rules: [{imageRegistry: mirror.example.com}]}`), both,
			"[Deployment shop/web: the hub would change spec.template.spec.containers on a]",
		},
		"an autoscaler on one member of two": {
			"", map[string][]string{"a": {deployment(3, "web:1"), autoscaler(5)}, "b": both["b"]},
			"[Deployment shop/web: HorizontalPodAutoscaler shop/web is left out HorizontalPodAutoscaler shop/web: it is on a, and its target on a, b]",
		},
		"an autoscaler that belongs to a controller": {
			"", map[string][]string{"a": {deployment(3, "web:1"), strings.Replace(autoscaler(5), "{name: web}",
				`{name: web, ownerReferences: [{apiVersion: example.com/v1, kind: Scaler, name: web, uid: "1", controller: true}]}`, 1)}},
			"[Deployment shop/web: on a it is scaled by HorizontalPodAutoscaler shop/web, which cannot be imported, and the hub would undo its work]",
		},
		"a copy on one member of two": {
			"", map[string][]string{"a": {strings.Replace(deployment(3, "web:1"), "karmada.io/managed", "celfed.io/managed-by", 1)}, "b": both["b"]},
			"[Deployment shop/web: a hub manages it on a already: widen its placement policy, with onConflict: Adopt]",
		},
		"a Secret that differs": {
			"", map[string][]string{"a": {secret("one")}, "b": {secret("two")}},
			"[Secret shop/key: it differs between members, and an override would put its values in a policy]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, output := importFrom(t, c.hub, c.members)
			if got := fmt.Sprint(result.Refused); got != c.want || output != "" {
				t.Errorf("refused %s\n   want %s\n%s", got, c.want, output)
			}
		})
	}
}

package convert_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/convert"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
)

func TestImageOverriders(t *testing.T) {
	const template = `
{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: eu-1}}
---
{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: everywhere}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: %q}]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: images}
spec: {overriders: {imageOverrider: [{component: %s, operator: %s, value: %q, predicate: %s}]}}`
	for _, c := range []struct{ image, component, operator, value, want string }{
		{"web", "Registry", "replace", "mirror.example.com", "mirror.example.com/web"},
		{"localhost/shop/web:1", "Registry", "replace", "mirror.example.com:5000", "mirror.example.com:5000/shop/web:1"},
		{"example.com/web@sha256:ab", "Registry", "add", ":5000", "example.com:5000/web@sha256:ab"},
		{"shop/web:1", "Registry", "add", "example.com", "example.com/shop/web:1"},
		{"example.com:5000/shop/web", "Registry", "remove", "", "shop/web"},
		{"shop/web:1", "Registry", "remove", "", "shop/web:1"},
		{"example.com/shop/web:1", "Repository", "replace", "lab/web", "example.com/lab/web:1"},
		{"web:1@sha256:ab", "Repository", "add", "-eu", "web-eu:1@sha256:ab"},
		{"example.com:5000/web", "Tag", "replace", "2", "example.com:5000/web:2"},
		{"web@sha256:ab", "Tag", "replace", "2", "web:2"},
		{"web:1", "Tag", "replace", "sha256:cd", "web@sha256:cd"},
		{"example.com:5000/web:1", "Tag", "add", "-slim", "example.com:5000/web:1-slim"},
		{"web", "Tag", "add", "2", "web:2"},
		{"example.com:5000/web:1", "Tag", "remove", "", "example.com:5000/web"},
	} {
		for _, predicate := range []string{"null", "{path: /spec/containers/0/image}"} {
			documents, _ := manifest.Parse("input.yaml", fmt.Appendf(nil, template, c.image, c.component, c.operator, c.value, predicate))
			_, in := printed(t, convert.Convert(documents, catalog, ""))
			plan, err := in.Plan(t.Context(), time.Time{}, input.Focus{})
			if err != nil {
				t.Fatal(err)
			}
			copies, err := plan.Copies(t.Context(), plan.Decisions[len(plan.Decisions)-1])
			if err != nil || copies["eu-1"] == nil {
				t.Fatalf("%+v: no copy: %v", c, err)
			}
			containers, _, _ := unstructured.NestedSlice(copies["eu-1"].Object, "spec", "containers")
			if got := containers[0].(map[string]any)["image"]; got != c.want {
				t.Errorf("%+v with predicate %s: got %s", c, predicate, got)
			}
		}
	}
}

func TestWhatIsCopiedAndWhatIsDivided(t *testing.T) {
	const (
		job        = "{apiVersion: batch/v1, kind: Job}"
		cronJob    = "{apiVersion: batch/v1, kind: CronJob}"
		service    = "{apiVersion: v1, kind: Service}"
		budget     = "{apiVersion: policy/v1, kind: PodDisruptionBudget}"
		deployment = "{apiVersion: apps/v1, kind: Deployment, namespace: shop}"
	)
	labelled := func(mode string) string {
		return "{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {mode: " + mode + "}}}"
	}
	policy := func(scheduling string, selectors ...string) string {
		return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %s},
  spec: {resourceSelectors: [%s], placement: {replicaScheduling: {replicaSchedulingType: %s}}}}`, strings.ToLower(scheduling), strings.Join(selectors, ","), scheduling)
	}
	clusterWide := func(text string) string { return strings.Replace(text, "Propagation", "ClusterPropagation", 1) }
	federated := func(kind, template string) string {
		return `{apiVersion: types.kubefed.io/v1beta1, kind: Federated` + kind + `, metadata: {name: x}, spec: {template: ` + template + `, placement: {clusterSelector: {}}}}`
	}
	const preference = `{apiVersion: scheduling.kubefed.io/v1alpha1, kind: ReplicaSchedulingPreference, metadata: {name: web}, spec: {targetKind: FederatedDeployment, totalReplicas: 4}}`
	for name, c := range map[string]struct{ input, want []string }{
		"a duplicated Job":         {[]string{policy("Duplicated", job)}, []string{"duplicated: jobs Everywhere"}},
		"a divided Job":            {[]string{policy("Divided", job)}, nil},
		"a divided training job":   {[]string{policy("Divided", "{apiVersion: kubeflow.org/v1, kind: PyTorchJob}")}, nil},
		"a duplicated one":         {[]string{policy("Duplicated", "{apiVersion: kubeflow.org/v1, kind: PyTorchJob}")}, []string{"duplicated: jobs Everywhere"}},
		"a CronJob is not divided": {[]string{policy("Divided", job, cronJob)}, []string{"divided: jobs Everywhere"}},
		"nothing to contest":       {[]string{policy("Divided", job, service), policy("Duplicated", deployment, service)}, nil},
		"a label switches the two": {[]string{policy("Divided", labelled("a")), policy("Duplicated", labelled("b"))}, []string{"duplicated: strategy Full"}},
		"a namespace's policy wins": {
			[]string{policy("Divided", labelled("a")), clusterWide(policy("Duplicated", deployment))},
			[]string{"duplicated: strategy Full"},
		},
		"a namespace's full copies win": {
			[]string{clusterWide(policy("Divided", deployment)), policy("Duplicated", labelled("a"))},
			[]string{"duplicated: strategy Full"},
		},
		"a budget beside full copies":   {[]string{policy("Duplicated", deployment, budget)}, nil},
		"a budget beside shares":        {[]string{policy("Divided", deployment), policy("Duplicated", budget)}, []string{"warning"}},
		"KubeFed's Job":                 {[]string{federated("Job", `{spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}}`)}, []string{"x-job: jobs Everywhere"}},
		"KubeFed's budget":              {[]string{federated("PodDisruptionBudget", "{spec: {minAvailable: 2}}")}, nil},
		"KubeFed's budget beside share": {[]string{federated("PodDisruptionBudget", "{spec: {minAvailable: 2}}"), preference}, []string{"warning"}},
		"KubeFed's percentage":          {[]string{federated("PodDisruptionBudget", "{spec: {minAvailable: 50%}}"), preference}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			documents, _ := manifest.Parse("input.yaml", []byte(strings.Join(c.input, "\n---\n")))
			result := convert.Convert(documents, catalog, "shop")
			_, in := printed(t, result)
			var got []string
			for _, d := range in.Documents {
				spec, _ := d.Object.Object["spec"].(map[string]any)
				if spec["jobs"] != nil {
					got = append(got, fmt.Sprint(d.Object.GetName(), ": jobs ", spec["jobs"]))
				}
				if spec["strategy"] == "Full" {
					got = append(got, d.Object.GetName()+": strategy Full")
				}
				if spec["exclude"] != nil {
					got = append(got, d.Object.GetName()+": exclude")
				}
			}
			if strings.Contains(fmt.Sprint(result.Problems), "minAvailable is divided") {
				got = append(got, "warning")
			}
			if diff := cmp.Diff(c.want, got); diff != "" || len(result.Gaps) > 0 {
				t.Errorf("gaps %v, -want +got:\n%s", result.Gaps, diff)
			}
		})
	}
}

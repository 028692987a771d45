package policies_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

const (
	farmType = `FederatedType farms.example.com {target: {group: example.com, version: v1, kind: Farm}, imagePaths: [/spec/engine/image], podTemplates: [
      {path: /spec/head, specPath: /pod},
      {path: /spec/workers/*, count: value.size, maxCount: value.most},
      {path: /spec/roles/*},
      {path: /spec/engine, expression: "[value.?template.orValue({}), dyn({'spec': {'containers': [{'name': 'engine', 'image': string(value.image)}]}})]"}]}`

	farm = `{apiVersion: example.com/v1, kind: Farm, metadata: {name: big, namespace: shop}, spec: {
      head: {pod: {containers: [{name: head, image: "head:1"}]}},
      workers: [
        {size: 2, most: 5, template: {metadata: {labels: {role: cpu}}, spec: {containers: [{name: cpu, image: "cpu:1"}]}}},
        {size: 3, template: {spec: {hostNetwork: true, containers: [{name: gpu, image: "gpu:1"}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}},
        {size: 9}],
      roles: {Chief: {template: {spec: {serviceAccountName: chief, initContainers: [{name: init, image: "init:1"}]}}}},
      engine: {image: "engine:1", template: {spec: {containers: [{name: engine, envFrom: [{secretRef: {name: key}}]}]}}}}}`
)

func describeTemplates(c *policies.Copy) (lines []string) {
	for _, template := range c.PodTemplates() {
		line, spec := fmt.Sprintf("%s %d-%d", template.Field(), template.Count, template.MaxCount), template.PodSpec()
		for _, container := range append(spec.InitContainers, spec.Containers...) {
			line += " " + container.Image
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEveryTemplateIsFoundAndMovedToTheRegistry(t *testing.T) {
	set := setOf(t, []string{farmType, `OverridePolicy shop/mirror {resources: [{workloads: true}], rules: [{imageRegistry: m.example.com}]}`})
	rendered, err := renderFor(t, sourceOf(t, set, farm), clusterIn("a", "eu"))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"spec.head.pod 1-1 m.example.com/head:1",
		"spec.workers[0].template.spec 2-5 m.example.com/cpu:1",
		"spec.workers[1].template.spec 3-3 m.example.com/gpu:1",
		"spec.roles.Chief.template.spec 1-1 m.example.com/init:1",
		"spec.engine 1-1 m.example.com/engine:1",
	}
	if diff := cmp.Diff(want, describeTemplates(rendered)); diff != "" {
		t.Error(diff)
	}
}

func TestEveryTemplateHasItsDependenciesAndVolumes(t *testing.T) {
	src := sourceOf(t, setOf(t, []string{farmType}), farm)
	got, err := src.Plain().Dependencies(t.Context())
	want := []v1alpha1.Target{
		{APIVersion: "v1", Kind: "PersistentVolumeClaim", Name: "data"}, {APIVersion: "v1", Kind: "Secret", Name: "key"}, {APIVersion: "v1", Kind: "ServiceAccount", Name: "chief"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if !src.Type.Stateful(t.Context(), src.Object) || !src.Indivisible(t.Context()) {
		t.Error("it must be stateful and indivisible")
	}
}

func TestNoTemplateEscapesAValidation(t *testing.T) {
	const gpu = `"containers.exists(c, c.name == 'gpu')"`
	for name, test := range map[string]struct {
		spec, object string
		want         []string
	}{
		"podSpec":    {spec: `validations: [{expression: "!has(podSpec.hostNetwork)", message: refused}]`, want: []string{"spec.workers[1].template.spec: refused"}},
		"containers": {spec: `validations: [{expression: "containers.exists(c, c.name != 'init')", message: refused}]`, want: []string{"spec.roles.Chief.template.spec: refused"}},
		"a variable": {
			spec: `variables: [{name: most, expression: podTemplate.maxCount}], validations: [{expression: "variables.most < 3", messageExpression: string(variables.most)}]`,
			want: []string{"spec.workers[0].template.spec: 5", "spec.workers[1].template.spec: 3"},
		},
		"the object fails once": {spec: `validations: [{expression: "podSpec != null"}, {expression: "false", message: refused}]`, want: []string{"refused"}},
		"a selector chooses": {
			spec: `resources: [{expression: ` + gpu + `}], validations: [{expression: "has(podSpec.runtimeClassName)", message: refused}]`,
			want: []string{"spec.workers[1].template.spec: refused"},
		},
		"an exclusion spares only its own": {
			spec: `exclude: [{expression: ` + gpu + `}], validations: [{expression: "podTemplate.count == 1", message: refused}]`,
			want: []string{"spec.workers[0].template.spec: refused"},
		},
		"no template": {
			spec: `validations: [{expression: "size(podSpec.containers) > 0", message: refused}]`, object: `{apiVersion: example.com/v1, kind: Farm}`, want: []string{"refused"},
		},
		"a template that cannot be read": {
			spec: `validations: [{expression: "size(containers) >= 0"}]`, object: `{apiVersion: example.com/v1, kind: Farm, spec: {engine: {}}}`,
			want: []string{"FederatedType farms.example.com: spec.podTemplates[3].expression: no such key: image"},
		},
	} {
		if test.object == "" {
			test.object = farm
		}
		set := setOf(t, []string{farmType, "ValidationPolicy p {" + test.spec + "}"})
		var got []string
		for _, v := range set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: parseObject(t, test.object)}) {
			got = append(got, v.Message)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestTemplatesShareOneBudget(t *testing.T) {
	set := setOf(t, []string{farmType, `ValidationPolicy p {params: {text: ` + strings.Repeat("a", 5000) + `},
      validations: [{expression: "podSpec != null && !params.text.contains(params.text + 'b')"}]}`})
	object := parseObject(t, `{apiVersion: example.com/v1, kind: Farm, spec: {workers: [`+strings.Repeat(`{template: {spec: {}}},`, 100)+`]}}`)
	got := set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: object})
	if len(got) != 1 || !strings.Contains(got[0].Message, "cost budget") {
		t.Errorf("got %v, want one failure for the budget", got)
	}
}

func TestAnOverrideCannotHideBehindAnotherTemplatesFailure(t *testing.T) {
	set := setOf(t, []string{
		farmType, `ValidationPolicy p {validations: [{expression: "!has(podSpec.hostNetwork)"}]}`,
		`ClusterOverridePolicy o {rules: [{clusters: {names: [a]}, patch: [{op: add, path: /spec/head/pod/hostNetwork, value: true}]}, {imageRegistry: m.example.com}]}`,
	})
	src := sourceOf(t, set, farm)
	for name, denied := range map[string]bool{"a": true, "b": false} {
		cluster := clusterIn(name, "eu")
		rendered, err := renderFor(t, src, cluster)
		if err != nil {
			t.Fatal(err)
		}
		if got := rendered.Screen(t.Context(), cluster); len(got) > 0 != denied {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestOtherExpressionsOnSeveralTemplates(t *testing.T) {
	set, request := setOf(t, []string{farmType}), &policies.Request{Object: parseObject(t, farm)}
	for expression, want := range map[string]string{
		"containers.map(c, c.name)":    `["head", "cpu", "gpu", "init", "engine"]`,
		"!has(podSpec.hostNetwork)":    "false spec.workers[1].template.spec.hostNetwork = true",
		"podSpec.?priority.orValue(0)": "0",
		"podTemplate.count":            "gives different results",
	} {
		query, err := policies.CompileQuery(expression)
		if err != nil {
			t.Fatal(err)
		}
		result := query.Run(t.Context(), set, request, nil)
		parts := []string{result.Result + result.Error}
		for _, cause := range result.Causes {
			for _, fact := range cause.Facts {
				parts = append(parts, fact.String())
			}
		}
		if got := strings.Join(parts, " "); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s, want %s", expression, got, want)
		}
	}

	const shares = `"podSpec.hostNetwork"`
	src := sourceOf(t, setOf(t, []string{farmType, `PlacementPolicy shop/p {resources: [{expression: ` + shares + `}], clusters: {expression: ` + shares + `}}`}), farm)
	intent, err := src.Intent(t.Context())
	if err != nil || len(intent.Placement) == 0 {
		t.Fatalf("one template must be enough to select it: %v", err)
	}
	if matched, err := intent.Placement[0].Clusters.Match(t.Context(), src, clusterIn("a", "eu")); matched != policies.NoMatch || err != nil {
		t.Errorf("a cluster must suit every template: %v, %v", matched, err)
	}
}

func TestBadPodTemplates(t *testing.T) {
	for spec, want := range map[string]string{
		`podSpecPath: /spec, podTemplates: [{path: /spec}]`:             "spec.podTemplates: give either",
		`podTemplates: [{path: /spec, specPath: /a, expression: "[]"}]`: "spec.podTemplates[0]: give either",
		`podTemplates: [{path: /spec, specPath: /*/a}]`:                 "spec.podTemplates[0].specPath: must name one field",
		`podTemplates: [{count: "1"}]`:                                  "spec.podTemplates[0].path: must name a field",
		`podTemplates: [{path: /spec, count: size(containers)}]`:        "spec.podTemplates[0].count",
		`imagePaths: [/spec/image]`:                                     "spec.imagePaths: needs podTemplates",
	} {
		_, err := policies.Compile(parsePolicy(t, `FederatedType farms.example.com {target: {group: example.com, version: v1, kind: Farm}, `+spec+`}`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", spec, err, want)
		}
	}
}

package policies_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// shippedCase is an entry of testdata/types/shipped.yaml.
type shippedCase struct {
	Kinds    []string       `json:"kinds"`
	Spec     map[string]any `json:"spec"`
	Pods     []string       `json:"pods"`
	Needs    []string       `json:"needs"`
	Stateful bool           `json:"stateful"`
	Health   []struct {
		Is     string         `json:"is"`
		Status map[string]any `json:"status"`
	} `json:"health"`
	Sum map[string]any `json:"sum"`
}

func readYAML(t *testing.T, file string, into any) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err == nil {
		text, err = yaml.YAMLToJSON(text)
	}
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
}

func TestShippedTypes(t *testing.T) {
	untested := map[string]schema.GroupVersionKind{}
	files, _ := filepath.Glob("federated/shipped/*.yaml")
	for _, file := range files {
		var list v1alpha1.FederatedTypeList
		readYAML(t, file, &list)
		for _, item := range list.Items {
			kind := schema.GroupVersionKind(item.Spec.Target)
			untested[kind.GroupKind().String()] = kind
			if item.Spec.Strip != nil || item.Spec.Exclude != "" {
				t.Errorf("%s strips or excludes, which would change or delete copies at an upgrade", item.Name)
			}
		}
	}
	kinds := maps.Clone(untested)
	var cases []shippedCase
	readYAML(t, "../testdata/types/shipped.yaml", &cases)
	for _, c := range cases {
		for _, name := range c.Kinds {
			delete(untested, name)
			t.Run(name, func(t *testing.T) { c.run(t, kinds[name]) })
		}
	}
	if len(untested) > 0 {
		t.Errorf("no case has %v", untested)
	}
}

func (c shippedCase) run(t *testing.T, kind schema.GroupVersionKind) {
	with := func(status map[string]any) *unstructured.Unstructured {
		object := &unstructured.Unstructured{Object: map[string]any{"spec": c.Spec}}
		if status != nil {
			object.Object["status"] = status
		}
		object.SetGroupVersionKind(kind)
		object.SetNamespace("shop")
		object.SetName("x")
		object.SetGeneration(2)
		return object
	}
	mirror, err := policies.Compile(parsePolicy(t, `ClusterOverridePolicy mirror {rules: [{imageRegistry: m.io}]}`))
	if err != nil {
		t.Fatal(err)
	}
	set := policies.NewSet(policies.Inputs{Policies: []*policies.Policy{mirror}, Discovered: []schema.GroupVersionKind{kind}})
	src, err := set.Source(t.Context(), with(nil), nil, today)
	if err != nil {
		t.Fatal(err)
	}
	rendered, err := renderFor(t, src, clusterIn("a", "eu"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(c.Pods, describePods(t, rendered)); diff != "" {
		t.Errorf("pods: %s", diff)
	}
	targets, err := rendered.Dependencies(t.Context())
	var needs []string
	for _, target := range targets {
		needs = append(needs, target.Kind+"/"+target.Name)
	}
	if diff := cmp.Diff(c.Needs, needs); diff != "" || err != nil {
		t.Errorf("needs: %v %s", err, diff)
	}
	if got := src.Type.Stateful(t.Context(), src.Object); got != c.Stateful {
		t.Errorf("stateful is %t", got)
	}
	if src.Type.UsesData() != src.Type.IsWorkload() {
		t.Error("naming a Secret in it would take that out from under its workloads' Guardrails")
	}

	agents, copies := agentsType(t, src.Type), []*unstructured.Unstructured(nil)
	for _, state := range c.Health {
		copies = append(copies, with(state.Status))
		for _, typ := range []*federated.Type{src.Type, agents} {
			if got := describeHealth(typ.Health(t.Context(), with(state.Status))); got != state.Is {
				t.Errorf("with the status %v it is %q, want %q", state.Status, got, state.Is)
			}
		}
	}
	if _, _, err := src.Type.Status(t.Context(), src.Object, nil, federated.Demand{}); err != nil {
		t.Errorf("without copies: %v", err)
	}
	if _, _, err := src.Type.Status(t.Context(), src.Object, copies, federated.Demand{}); err != nil {
		t.Errorf("with every copy: %v", err)
	}
	replicas, _ := src.Type.Replicas(src.Object)
	sum, _, err := src.Type.Status(t.Context(), src.Object, copies[:min(len(copies), 2)], federated.Demand{Replicas: replicas})
	if diff := cmp.Diff(c.Sum, sum); diff != "" || err != nil {
		t.Errorf("status: %v %s", err, diff)
	}
}

func describePods(t *testing.T, c *policies.Copy) (lines []string) {
	for _, template := range c.PodTemplates() {
		spec := template.PodSpec()
		if spec == nil {
			t.Fatalf("%s is no pod spec: %v", template.Field(), template.Spec)
		}
		line := fmt.Appendf(nil, "%d-%d", template.Count, template.MaxCount)
		for _, container := range append(spec.InitContainers, spec.Containers...) {
			line = append(line, strings.TrimRight(" "+container.Image, " ")...)
			if requests := container.Resources.Requests; requests != nil {
				line = fmt.Appendf(line, "(%s/%s)", requests.Cpu(), requests.Memory())
			}
		}
		if spec.HostNetwork {
			line = append(line, " hostNetwork"...)
		}
		for _, field := range template.Unread {
			line = fmt.Append(line, " unread ", field)
		}
		lines = append(lines, string(line))
	}
	return lines
}

func describeHealth(health federated.Health) string {
	text := string(health.State)
	if health.Finished {
		text += " and finished"
	}
	if health.Message != "" && !strings.Contains(health.Message, "not yet seen") {
		text += ": " + health.Message
	}
	return text
}

// agentsType is what an agent makes of a type.
func agentsType(t *testing.T, typ *federated.Type) *federated.Type {
	t.Helper()
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(new(typ.AgentSpec()))
	if err != nil {
		t.Fatal(err)
	}
	declared := parsePolicy(t, "FederatedType "+typ.Resource.GroupResource().String()+" {}")
	declared.Object["spec"] = spec
	policy, err := policies.Compile(declared)
	if err != nil {
		t.Fatal(err)
	}
	return policies.NewSet(policies.Inputs{Policies: []*policies.Policy{policy}}).Type(typ.Kind.GroupKind())
}

func TestADivisionByHandHidesNoPods(t *testing.T) {
	kind := schema.GroupVersionKind{Group: "flink.apache.org", Version: "v1beta1", Kind: "FlinkDeployment"}
	crd := &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: kind.Group, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: "flinkdeployments"},
		Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: kind.Version, Served: true, Subresources: &apiextensionsv1.CustomResourceSubresources{
			Scale: &apiextensionsv1.CustomResourceSubresourceScale{SpecReplicasPath: ".spec.taskManager.replicas"},
		}}},
	}}
	src := sourceOf(t, setOf(t, nil, crd), `{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, spec: {taskManager: {replicas: 4}}}`)
	share := v1alpha1.ClusterShare{Name: "a", Replicas: new(int32(0))}
	src.Recall(&v1alpha1.Placement{Spec: v1alpha1.PlacementSpec{Clusters: []v1alpha1.ClusterShare{share}}})
	if replicas, counted := src.Type.Replicas(src.Plain().View(share)); replicas != 0 || !counted {
		t.Errorf("the copy has %d replicas, not its share", replicas)
	}
	if !src.Type.IsWorkload() || !src.Type.RunsWithoutReplicas() || len(src.Plain().PodTemplates()) != 2 {
		t.Error("it must stay a workload with all its Pods")
	}

	next, decided := sourceOf(t, setOf(t, nil, crd), `{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, spec: {taskManager: {replicas: 4}}}`), &v1alpha1.Placement{}
	decided.Labels, decided.Spec.Clusters = map[string]string{v1alpha1.ManagedByLabel: "hub"}, []v1alpha1.ClusterShare{share, share}
	decided.Spec.SourceHash, decided.Spec.BorrowsReplicas = next.Hash(), true
	if next.Recall(decided); next.IsUntyped() || !next.Type.RunsWithoutReplicas() {
		t.Error("the decision that follows must not lose the type")
	}
}

func TestAShippedTypeEvictsNoCopyThatPredatesIt(t *testing.T) {
	const ray = `{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: %s}, spec: {headGroupSpec: {template: {spec: {}}}}}`
	set := setOf(t, []string{
		`FederatedType rayclusters.ray.io {target: {group: ray.io, version: v1, kind: RayCluster}}`,
		`Guardrail closed {evict: true, resources: [{workloads: true}], validations: [{expression: "false"}]}`,
	})
	for _, typed := range []bool{false, true} {
		src, onMember := sourceOf(t, set, fmt.Sprintf(ray, "source")), sourceOf(t, set, fmt.Sprintf(ray, "copy"))
		placement := &v1alpha1.Placement{}
		placement.Labels, placement.Spec.SourceHash, placement.Spec.Typed = map[string]string{v1alpha1.ManagedByLabel: "hub"}, src.Hash(), typed
		src.Recall(placement)
		onMember.TypeAs(src)
		for _, judged := range []*policies.Source{src, onMember} {
			if got := judged.Plain().Screen(t.Context(), clusterIn("a", "eu")); len(got) != 1 || got[0].Evicts() != typed {
				t.Errorf("the %s, with typed %t: got %v, want one denial that evicts only then", judged.Key().Name, typed, got)
			}
		}
	}
}

func TestWhereShippedTypesApply(t *testing.T) {
	const target = `FederatedType rayclusters.ray.io {target: {group: ray.io, version: v1alpha1, kind: RayCluster}`
	kind := schema.GroupKind{Group: "ray.io", Kind: "RayCluster"}
	crd := &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: kind.Group, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: "rayclusters"},
		Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v2", Served: true, Storage: true}},
	}}
	for name, test := range map[string]struct {
		set  *policies.Set
		want string
	}{
		"discovered":         {policies.NewSet(policies.Inputs{Discovered: []schema.GroupVersionKind{kind.WithVersion("v3")}}), "v3 federated workload"},
		"only served":        {setOf(t, nil, crd), "v2 workload"},
		"switched on":        {setOf(t, []string{target + "}"}, crd), "v1alpha1 federated workload"},
		"switched off":       {setOf(t, []string{target + ", enabled: false}"}, crd), "v1alpha1 workload"},
		"described by hand":  {setOf(t, []string{target + `, status: "{}"}`}, crd), "v1alpha1 federated"},
		"as an agent has it": {setOf(t, []string{target + `, health: {}}`}), "v1alpha1 federated"},
	} {
		typ := test.set.Type(kind)
		got := typ.Resource.Version
		if typ.Enabled {
			got += " federated"
		}
		if typ.IsWorkload() {
			got += " workload"
		}
		if got != test.want || typ.Enabled && agentsType(t, typ).IsWorkload() != typ.IsWorkload() {
			t.Errorf("%s: %s, want %s, and the same for an agent", name, got, test.want)
		}
	}

	set := setOf(t, []string{`ValidationPolicy p {resources: [{workloads: true}], validations: [{expression: "!has(podSpec.hostPID)"}]}`})
	object := parseObject(t, `{apiVersion: ray.io/v1, kind: RayCluster, spec: {workerGroupSpecs: [{template: {spec: {hostPID: true}}}]}}`)
	if got := set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: object}); len(got) != 1 || set.Type(kind) != nil {
		t.Errorf("a set that has not met the kind must judge it and not federate it: %v", got)
	}
}

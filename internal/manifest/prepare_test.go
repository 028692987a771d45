package manifest

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/cel/openapi/resolver"
)

type mistake struct {
	text string
	want []string
	// refused asks TestAgainstServer to confirm that a server refuses the object too.
	refused bool
}

func mistakes() map[string]mistake {
	const (
		pod    = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: c\n    image: i\n"
		mouse  = "apiVersion: example.com/v1\nkind: Mouse\nmetadata: {name: m}\nspec:\n"
		policy = "apiVersion: celfed.io/v1alpha1\nkind: ValidationPolicy\nmetadata: {name: p}\nspec:\n  validations: [{expression: 'true'}]\n"
	)
	all := map[string]mistake{
		"every wrong type at once": {refused: true, text: pod + "    env: [{name: A, value: 1}]\n    ports: {containerPort: 80}\n", want: []string{
			"f:8: Pod default/p: spec.containers[0].env[0].value: must be a string, not an integer; put it in quotes",
			"f:9: Pod default/p: spec.containers[0].ports: must be a list, not a mapping",
		}},
		"quantity": {refused: true, text: pod + "    resources:\n      limits: {nvidia.com/gpu: 1GB}\n", want: []string{
			`f:9: Pod default/p: spec.containers[0].resources.limits.nvidia.com/gpu: "1GB" is not a quantity such as 500m, 2 or 256Mi`,
		}},
		"enum": {refused: true, text: pod + "    imagePullPolicy: always\n", want: []string{
			`f:8: Pod default/p: spec.containers[0].imagePullPolicy: unsupported value: "always": supported values: "Always", "IfNotPresent", "Never"`,
		}},
		"overflow": {refused: true, text: pod + "    ports: [{containerPort: 4294967376}]\n", want: []string{
			"f:8: Pod default/p: spec.containers[0].ports[0].containerPort: 4294967376 does not fit in 32 bits",
		}},
		"unknown field": {text: pod + "    securitycontext: {}\n", want: []string{
			`warning: f:8: Pod default/p: spec.containers[0].securitycontext: unknown field (did you mean "securityContext"?)`,
		}},
		"required field": {refused: true, text: "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {}\n", want: []string{
			"warning: f:4: Pod default/p: spec.containers: is required",
		}},
		"a Secret's values stay out of messages": {refused: true, text: "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata: {a: hunter2!}\nstringData: {pin: 1234}\n", want: []string{
			"f:4: Secret default/s: data.a: must be base64",
			"f:5: Secret default/s: stringData.pin: must be a string, not an integer; put it in quotes",
		}},
		"no name":        {refused: true, text: "apiVersion: v1\nkind: ConfigMap\n", want: []string{"f:1: ConfigMap default/: metadata.name: is required"}},
		"generated name": {text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {generateName: c-}\n"},
		"name with a slash": {refused: true, text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ../c}\n", want: []string{
			"f:3: ConfigMap default/../c: metadata.name: may not contain '/'",
		}},
		"label that is not text": {refused: true, text: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n  labels: {country: NO}\n", want: []string{
			"f:5: ConfigMap c: metadata.labels.country: must be a string, not a boolean; put it in quotes",
		}},
		"custom schema": {refused: true, text: mouse + "  buttons:\n  - {side: up}\n  - {force: 0}\n  weel: true\n", want: []string{
			`f:6: Mouse default/m: spec.buttons[0].side: unsupported value: "up": supported values: "left", "right"`,
			"f:7: Mouse default/m: spec.buttons[1].force: should be greater than or equal to 1",
			"f:7: Mouse default/m: spec.buttons[1].side: is required",
			`warning: f:8: Mouse default/m: spec.weel: unknown field (did you mean "wheel"?)`,
		}},
		"custom rule": {refused: true, text: mouse + "  wheel: false\n  buttons: []\n", want: []string{
			"f:4: Mouse default/m: spec: without a wheel it needs two buttons",
		}},
		"custom version": {refused: true, text: "apiVersion: example.com/v2\nkind: Mouse\nmetadata: {name: m}\n", want: []string{
			"f:1: Mouse m: apiVersion: example.com/v2 is not served; use example.com/v1",
		}},
		"own kinds are strict": {refused: true, text: policy + "  action: deny\n  resources:\n  - kind: [Pod]\n", want: []string{
			`f:6: ValidationPolicy p: spec.action: unsupported value: "deny": supported values: "Deny", "Warn", "Audit"`,
			`f:8: ValidationPolicy p: spec.resources[0].kind: unknown field (did you mean "kinds"?)`,
		}},
		"a status may be brief": {text: "apiVersion: celfed.io/v1alpha1\nkind: MemberCluster\nmetadata: {name: m}\nstatus: {conditions: [{type: Ready, status: 'False'}]}\n"},
		"one error for a value that fits no branch": {text: "apiVersion: celfed.io/v1alpha1\nkind: MemberCluster\nmetadata: {name: m}\nstatus: {allocatable: {cpu: 0.5}}\n", want: []string{
			`f:4: MemberCluster m: status.allocatable.cpu: must be an integer or a string, not a number; put it in quotes`,
		}},
		"misspelt own kind": {text: "apiVersion: celfed.io/v1alpha1\nkind: GuardRail\nmetadata: {name: g}\n", want: []string{
			`f:2: GuardRail g: kind: celfed.io/v1alpha1 has no kind "GuardRail" (did you mean "Guardrail"?)`,
		}},
		"misspelt own group": {text: "apiVersion: celfd.io/v1alpha1\nkind: Guardrail\nmetadata: {name: g}\n", want: []string{
			`f:1: Guardrail g: apiVersion: celfd.io/v1alpha1 is not served; use celfed.io/v1alpha1`,
		}},
		"misspelt built-in kind": {refused: true, text: "apiVersion: v1\nkind: Pods\nmetadata: {name: p}\n", want: []string{
			`f:2: Pods p: kind: v1 has no kind "Pods" (did you mean "Pod"?)`,
		}},
		"wrong group": {refused: true, text: "apiVersion: v1\nkind: Deployment\nmetadata: {name: d}\n", want: []string{
			"f:1: Deployment d: apiVersion: v1 is not served; use apps/v1",
		}},
		"another group's kind of the same name": {text: "apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: s}\n", want: []string{
			`warning: f:2: Service s: kind: serving.knative.dev/v1 Service has no CRD in the input, so it is taken as written, as the namespaced resource "services"`,
		}},
		"removed version": {text: "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: i}\n", want: []string{
			"warning: f:1: Ingress i: apiVersion: Kubernetes " + KubernetesVersion() + " does not serve this kind as extensions/v1beta1, so it has no defaults here; use networking.k8s.io/v1",
		}},
		"unknown kind": {text: "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\nmetadata: {name: g}\n", want: []string{
			`warning: f:2: Gateway g: kind: gateway.networking.k8s.io/v1 Gateway has no CRD in the input, so it is taken as written, as the namespaced resource "gateways"`,
		}},
	}
	for _, refusal := range refusals() {
		d, _ := Parse("f", []byte(refusal.text))
		d[0].Object.SetNamespace("default")
		want, isWarning := strings.CutPrefix(refusal.want, "warning: ")
		if want = "f:1: " + d[0].Subject() + ": " + want; isWarning {
			want = "warning: " + want
		}
		all[d[0].Object.GetKind()+" "+refusal.want] = mistake{refused: true, text: refusal.text, want: []string{want}}
	}
	return all
}

func TestPrepareReportsMistakes(t *testing.T) {
	catalog := catalogWithMice(t)
	for name, test := range mistakes() {
		t.Run(name, func(t *testing.T) {
			got := describe(catalog.Prepare(parseOne(t, test.text), Options{}))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestAMissingRequiredFieldIsAbsent(t *testing.T) {
	for text, path := range map[string]string{
		"{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {}}":            "spec.containers",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}}":          "spec.template.spec.containers",
		"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: {}}": "spec.selector",
	} {
		d := parseOne(t, text)
		must(t, NewCatalog().Prepare(d, Options{}).Err())
		if _, found, _ := unstructured.NestedFieldNoCopy(d.Object.Object, strings.Split(path, ".")...); found {
			t.Errorf("%s has %s", text, path)
		}
	}
}

func TestPrepareOptions(t *testing.T) {
	const text = "apiVersion: apps/v1\nkind: ReplicaSet\nmetadata: {name: r}\nstatus: {replicas: 2}\n"
	for _, stored := range []bool{false, true} {
		d := parseOne(t, text)
		must(t, NewCatalog().Prepare(d, Options{Namespace: "shop", Stored: stored}).Err())
		kept := d.Object.Object["status"].(map[string]any)["replicas"] == int64(2)
		if kept != stored || d.Object.GetNamespace() != "shop" {
			t.Errorf("Stored: %v gave %v", stored, d.Object.Object)
		}
	}
}

func TestResolveSchema(t *testing.T) {
	catalog := catalogWithMice(t)
	for _, gvk := range catalog.Kinds() {
		resolved, err := catalog.ResolveSchema(gvk)
		must(t, err)
		if labels := resolved.Properties["metadata"].Properties["labels"]; !labels.Type.Contains("object") {
			t.Errorf("%v: metadata.labels has type %v", gvk, labels.Type)
		}
	}
	deployment, err := catalog.ResolveSchema(schema.FromAPIVersionAndKind("apps/v1", "Deployment"))
	must(t, err)
	containers := deployment.Properties["spec"].Properties["template"].Properties["spec"].Properties["containers"]
	if listType, _ := containers.Extensions.GetString("x-kubernetes-list-type"); listType != "map" || !containers.Items.Schema.Properties["image"].Type.Contains("string") {
		t.Errorf("containers has the schema %+v", containers)
	}
	if _, err := catalog.ResolveSchema(schema.FromAPIVersionAndKind("example.com/v1", "Cat")); !errors.Is(err, resolver.ErrSchemaNotFound) {
		t.Errorf("an unknown kind gave %v", err)
	}
}

// FuzzPrepare checks that no input panics, and that an accepted object is a fixed point.
func FuzzPrepare(f *testing.F) {
	for _, test := range mistakes() {
		if len(test.text) < 1<<12 {
			f.Add(test.text)
		}
	}
	catalog := catalogWithMice(f)
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := Parse("f", []byte(text))
		for _, d := range documents {
			if catalog.Prepare(d, Options{}).Err() != nil {
				continue
			}
			once := d.Object
			must(t, catalog.Prepare(d, Options{}).Err())
			if diff := cmp.Diff(once.Object, d.Object.Object); diff != "" {
				t.Errorf("-once +twice:\n%s", diff)
			}
		}
	})
}

func BenchmarkPrepareDeployment(b *testing.B) {
	const text = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, ports: [{containerPort: 80}]}]}}}}`
	catalog := NewCatalog()
	for b.Loop() {
		must(b, catalog.Prepare(parseOne(b, text), Options{}).Err())
	}
}

func catalogWithMice(t testing.TB) *Catalog {
	t.Helper()
	documents, problems := Read(t.Context(), []string{"testdata/crd.yaml"}, nil)
	must(t, problems.Err())
	catalog := NewCatalog()
	if problems := append(catalog.Prepare(documents[0], Options{}), catalog.AddCRD(documents[0])...); len(problems) > 0 {
		t.Fatal(problems)
	}
	return catalog
}

func parseOne(t testing.TB, text string) *Document {
	t.Helper()
	documents, problems := Parse("f", []byte(text))
	if len(problems) > 0 || len(documents) != 1 {
		t.Fatalf("%d documents; %s", len(documents), strings.Join(describe(problems), "; "))
	}
	return documents[0]
}

func describe(problems Problems) []string {
	var lines []string
	for _, problem := range problems {
		if problem.Warning {
			lines = append(lines, "warning: "+problem.Error())
		} else {
			lines = append(lines, problem.Error())
		}
	}
	return lines
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package policies_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	registration "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/reference"
	"github.com/celfed/celfed/policies"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the differential test")
	seeds     = flag.Uint64("seeds", 200, "how many seeds the differential test tries")
)

// world is a policy, with its bindings and parameters.
type world struct {
	policy     *registration.ValidatingAdmissionPolicy
	bindings   []*registration.ValidatingAdmissionPolicyBinding
	params     []*unstructured.Unstructured
	paramScope meta.RESTScope
}

type generator struct{ *reference.Generator }

func pick[T any](g generator, choices ...T) T { return reference.Pick(g.Generator, choices...) }

func upTo[T any](g generator, n int, one func(i int) T) []T {
	var all []T
	for i := range g.IntN(n + 1) {
		all = append(all, one(i))
	}
	return all
}

func (g generator) labels() map[string]string {
	return pick(g, nil, map[string]string{"k": "a"}, map[string]string{"k": "a"}, map[string]string{"k": "b"})
}

func (g generator) selector() *metav1.LabelSelector {
	requiring := func(operator metav1.LabelSelectorOperator, values ...string) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "k", Operator: operator, Values: values}}}
	}
	if g.IntN(4) > 0 {
		return pick(g, nil, &metav1.LabelSelector{})
	}
	return pick(g, &metav1.LabelSelector{MatchLabels: map[string]string{"k": "a"}},
		requiring("In", "a", "b"), requiring("NotIn", "b"), requiring("Exists"), requiring("DoesNotExist"), requiring("Bogus"))
}

func (g generator) rule(int) (rule registration.NamedRuleWithOperations) {
	some := func(choices ...string) []string {
		return pick(g, []string{"*"}, []string{"*"}, []string{pick(g, choices...), pick(g, choices...)})
	}
	rule.APIGroups, rule.APIVersions = some("", "example.com", "apps"), some("v1", "v2")
	rule.Resources = some("pods", "widgets", "namespaces", "nodes", "*/*", "widgets/*", "*/status")
	rule.ResourceNames = pick(g, nil, nil, nil, []string{"web"})
	rule.Scope = pick(g, nil, nil, nil, new(registration.AllScopes), new(registration.ClusterScope), new(registration.NamespacedScope))
	for _, operation := range some("CREATE", "UPDATE", "DELETE") {
		rule.Operations = append(rule.Operations, registration.OperationType(operation))
	}
	return rule
}

func (g generator) match() *registration.MatchResources {
	return &registration.MatchResources{
		ResourceRules:        upTo(g, 3, g.rule),
		ExcludeResourceRules: upTo(g, g.IntN(2), g.rule),
		MatchPolicy:          pick(g, nil, new(registration.Exact), new(registration.Equivalent)),
		NamespaceSelector:    g.selector(),
		ObjectSelector:       g.selector(),
	}
}

// expression returns one of the choices or a generated one, that compiles with the spec so far.
func (g generator) expression(t *testing.T, spec registration.ValidatingAdmissionPolicySpec, kind byte, choices ...string) string {
	t.Helper()
	for {
		source := pick(g, g.Expression(kind, g.IntN(3)), pick(g, choices...))
		spec.Validations = []registration.Validation{{Expression: source}}
		if kind != 'B' {
			spec.Validations = []registration.Validation{{Expression: "true", MessageExpression: source}}
		}
		spec.MatchConditions, spec.AuditAnnotations = nil, nil
		_, err := policies.Compile(unstructuredOf(t, "ValidatingAdmissionPolicy", &registration.ValidatingAdmissionPolicy{Spec: spec}))
		if err == nil || !strings.Contains(err.Error(), "spec.validations[0]") {
			return source
		}
	}
}

// An authorizer's check costs 350,000, which makes limits cheap to reach.
const (
	check       = "authorizer.requestResource.check('get').allowed()"
	twoChecks   = "[1, 2].all(i, " + check + ")"
	threeChecks = "[1, 2, 3].all(i, " + check + ")"
)

func (g generator) policy(t *testing.T) *registration.ValidatingAdmissionPolicy {
	t.Helper()
	spec := registration.ValidatingAdmissionPolicySpec{MatchConstraints: g.match(), FailurePolicy: pick(g, nil, new(registration.Fail), new(registration.Ignore))}
	g.Roots = []string{"object", "object", "object", "oldObject"}
	if g.IntN(2) == 0 {
		spec.ParamKind, g.Roots = &registration.ParamKind{APIVersion: "example.com/v1", Kind: "Limits"}, append(g.Roots, "params", "params")
	}
	condition := func() string {
		return g.expression(t, spec, 'B', "true", "false", "variables.checked", threeChecks, "namespaceObject == null", "request.resource.version == request.kind.version")
	}
	costly := pick(g, 0, 0, 0, 0, 0, 0, 3, 4) // four of these exhaust the match conditions' budget
	spec.MatchConditions = slices.Concat(upTo(g, 2, func(int) registration.MatchCondition { return registration.MatchCondition{Expression: condition()} }),
		slices.Repeat([]registration.MatchCondition{{Expression: twoChecks}}, costly))

	spec.Variables = []registration.Variable{{Name: "checked", Expression: twoChecks}, {Name: "v", Expression: "dyn(" + g.expression(t, spec, 'S', "'a'") + ")"}}
	g.Variables = []string{"variables.v"}
	text := func() string {
		return g.expression(t, spec, 'S', "string(variables.checked)", "string(object.apiVersion)", "'  '", "lists.range(2000).map(i, 'abc').join()")
	}
	spec.AuditAnnotations = upTo(g, 1, func(int) registration.AuditAnnotation {
		return registration.AuditAnnotation{Key: "k", ValueExpression: pick(g, text(), text(), "null", "string(variables.checked)")}
	})
	spec.Validations = slices.Repeat([]registration.Validation{{Expression: twoChecks}}, pick(g, 0, 0, 0, 0, 13, 14))
	spec.Validations = append(spec.Validations, registration.Validation{
		Expression:        "request.kind == request.requestKind && request.kind.kind != 'Namespace'",
		MessageExpression: "request.requestKind.version + request.resource.version + request.namespace + string((object == null ? oldObject : object).apiVersion)",
	})
	for range 1 + g.IntN(3) {
		spec.Validations = append(spec.Validations, registration.Validation{
			Expression:        condition(),
			Message:           pick(g, "", " said "),
			MessageExpression: pick(g, "", text(), "string(string(object.spec.long).contains(string(object.spec.long)))"),
			Reason:            pick(g, nil, new(metav1.StatusReasonForbidden)),
		})
	}
	return &registration.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: "policy"}, Spec: spec}
}

func (g generator) binding(i int) *registration.ValidatingAdmissionPolicyBinding {
	ref := &registration.ParamRef{Name: pick(g, "one", "one", "absent"), Namespace: pick(g, "", "", "", "other")}
	if ref.ParameterNotFoundAction = pick(g, new(registration.AllowAction), new(registration.DenyAction)); g.IntN(2) == 0 {
		ref.Name, ref.Selector = "", &metav1.LabelSelector{MatchLabels: g.labels()}
	}
	return &registration.ValidatingAdmissionPolicyBinding{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("binding-", i)},
		Spec: registration.ValidatingAdmissionPolicyBindingSpec{
			PolicyName:        "policy",
			MatchResources:    pick(g, nil, g.match()),
			ParamRef:          pick(g, nil, ref, ref, ref, ref),
			ValidationActions: pick(g, [][]registration.ValidationAction{{"Deny"}, {"Warn"}, {"Audit"}, {"Audit", "Deny"}, {"Audit", "Warn"}}...),
		},
	}
}

func (g generator) object(kind schema.GroupVersionKind, namespace, name string) *unstructured.Unstructured {
	spec := g.Spec()
	spec["long"] = strings.Repeat("a", 7000)
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	object.SetLabels(g.labels())
	return object
}

func (g generator) world(t *testing.T) world {
	t.Helper()
	w := world{policy: g.policy(t), bindings: append(upTo(g, 2, g.binding), g.binding(2)), paramScope: pick(g, paramScopes...)}
	namespaces := []string{""}
	if w.paramScope == meta.RESTScopeNamespace {
		namespaces = []string{"shop", "other"}
	}
	for _, namespace := range namespaces {
		for _, name := range []string{"one", "two"} {
			w.params = append(w.params, g.object(schema.FromAPIVersionAndKind("example.com/v1", "Limits"), namespace, name))
		}
	}
	return w
}

func (g generator) request() *policies.Request {
	described := strings.Fields(pick(g, "v1 Pod shop", "example.com/v1 Widget shop", "example.com/v2 Widget shop", "v1 Namespace ", "v1 Node "))
	kind, namespace := schema.FromAPIVersionAndKind(described[0], described[1]), strings.Join(described[2:], "")
	request := &policies.Request{
		Operation: pick(g, v1alpha1.OperationCreate, v1alpha1.OperationUpdate, v1alpha1.OperationUpdate, v1alpha1.OperationDelete),
		User:      authenticationv1.UserInfo{Username: "someone"},
		Native:    true,
		Authorizer: authorizer.AuthorizerFunc(func(_ context.Context, a authorizer.Attributes) (authorizer.Decision, string, error) {
			if a.GetUser().GetName() == "someone" && a.GetResource() != "nodes" && (a.GetAPIGroup() == "" || a.GetAPIVersion() == "v1") {
				return authorizer.DecisionAllow, "", nil
			}
			return authorizer.DecisionNoOpinion, "", nil
		}),
	}
	request.Resource, _ = meta.UnsafeGuessKindToResource(kind)
	name := pick(g, "web", "db")
	if request.Operation != v1alpha1.OperationDelete {
		request.Object = g.object(kind, namespace, name)
	}
	if request.Operation != v1alpha1.OperationCreate {
		request.OldObject = g.object(kind, namespace, name)
	}
	if request.Operation == v1alpha1.OperationUpdate {
		request.SubResource = pick(g, "", "", "status")
	}
	if namespace != "" {
		request.Namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: g.labels()}}
	}
	return request
}

func unstructuredOf(t *testing.T, kind string, typed any) *unstructured.Unstructured {
	t.Helper()
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		t.Fatal(err)
	}
	object := &unstructured.Unstructured{Object: fields}
	object.SetGroupVersionKind(registration.SchemeGroupVersion.WithKind(kind))
	return object
}

// set keeps what does not compile, as a hub does.
func (w world) set(t *testing.T) *policies.Set {
	t.Helper()
	widgets := &apiextensionsv1.CustomResourceDefinition{}
	widgets.Spec.Group, widgets.Spec.Names = "example.com", apiextensionsv1.CustomResourceDefinitionNames{Kind: "Widget", Plural: "widgets"}
	widgets.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1", Served: true}, {Name: "v2", Served: true}}
	policy, _ := policies.Compile(unstructuredOf(t, "ValidatingAdmissionPolicy", w.policy))
	inputs := policies.Inputs{Policies: []*policies.Policy{policy}, Params: w.params, CRDs: []*apiextensionsv1.CustomResourceDefinition{widgets}}
	for _, binding := range w.bindings {
		compiled, _ := policies.Compile(unstructuredOf(t, "ValidatingAdmissionPolicyBinding", binding))
		inputs.Policies = append(inputs.Policies, compiled)
	}
	return policies.NewSet(inputs)
}

func TestGeneratedPoliciesMatchKubernetes(t *testing.T) {
	// The test is worth little unless it meets each of these.
	unmet := map[string]bool{}
	for _, phrase := range []string{
		"Deny Forbidden errored=false", "Warn Invalid errored=true", "Audit", "failed expression", ": said", "actual cost limit exceeded",
		": validation failed due to running out", "failed messageExpression", "failed to configure policy", "no params found", ": [expression",
		"cannot use namespaced paramRef", "paramRef.namespace must not", "composited variable", "v1v2", "no such attribute(s): authorizer",
	} {
		unmet[phrase] = true
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := generator{reference.NewGenerator(seed)}
		w := g.world(t)
		set, server := w.set(t), newUpstream(t, w)
		for range 20 {
			request := g.request()
			var got []string
			for _, v := range set.Validate(t.Context(), request) {
				got = append(got, describe(v.Binding, string(v.Action), v.Reason, v.Errored, v.Message))
			}
			want := server.judge(t, request)
			slices.Sort(got)
			slices.Sort(want)
			if diff := cmp.Diff(want, got); diff != "" {
				text, _ := yaml.Marshal([]any{w.policy, w.bindings})
				t.Fatalf("seed %d, %s %v/%s (-upstream +celfed):\n%s\n%s", seed, request.Operation, request.Resource, request.SubResource, diff, text)
			}
			maps.DeleteFunc(unmet, func(phrase string, _ bool) bool { return strings.Contains(strings.Join(got, "\n"), phrase) })
		}
	}
	if len(unmet) > 0 {
		t.Errorf("never met %q", slices.Sorted(maps.Keys(unmet)))
	}
}

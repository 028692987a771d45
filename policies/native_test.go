package policies_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/reference"
	"github.com/celfed/celfed/policies"
)

const (
	anyRequest = `matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"]}]}`
	denyingP   = `ValidatingAdmissionPolicyBinding b {policyName: p, validationActions: [Deny]}`
)

func nativeP(fields string) string {
	return `ValidatingAdmissionPolicy p {` + anyRequest + `, ` + fields + `}`
}

// TestNativePolicies has what the comparison with Kubernetes' evaluator cannot show.
func TestNativePolicies(t *testing.T) {
	const never = `validations: [{expression: "false", message: never}]`
	autoscalers := func(version, message string) string {
		return `ValidatingAdmissionPolicy p {validations: [{expression: "false", messageExpression: "string(` + message + `)"}], matchConstraints:
          {resourceRules: [{apiGroups: [autoscaling], apiVersions: [` + version + `], operations: [CREATE], resources: [horizontalpodautoscalers]}]}}`
	}
	const runaway = `validations: [{expression: "[lists.range(100)].all(l, l.all(a, l.all(b, l.all(c, l.all(d, sets.contains(l, l))))))"}]`
	for name, tc := range map[string]struct {
		policies []string
		object   string
		webhook  bool
		want     []string
	}{
		"bound":                        {policies: []string{nativeP(never), denyingP}, want: []string{"p Deny: never"}},
		"unbound":                      {policies: []string{nativeP(never)}},
		"a webhook leaves it":          {policies: []string{nativeP(never), denyingP}, webhook: true},
		"a server knows no exceptions": {policies: []string{nativeP(never), denyingP, `PolicyException e {policies: [p]}`}, want: []string{"p Deny: never"}},
		"policies are exempt": {
			policies: []string{nativeP(never), denyingP},
			object:   `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}}`,
		},
		"reviews are exempt": {policies: []string{nativeP(never), denyingP}, object: `{apiVersion: authentication.k8s.io/v1, kind: TokenReview}`},
		"an old autoscaler is converted": {
			policies: []string{autoscalers("v2", "object.spec.metrics[0].resource.target.averageUtilization"), denyingP},
			object:   `{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, spec: {targetCPUUtilizationPercentage: 60}}`,
			want:     []string{"p Deny: 60"},
		},
		"a new autoscaler is converted": {
			policies: []string{autoscalers("v1", "object.spec.targetCPUUtilizationPercentage"), denyingP},
			object:   `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {metrics: [{resource: {name: cpu, target: {averageUtilization: 70}}}]}}`,
			want:     []string{"p Deny: 70"},
		},
		"a Secret's values stay out of messages": {
			policies: []string{nativeP(`validations: [{expression: "false", messageExpression: "'got ' + object.data.key"}]`), denyingP},
			object:   `{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, data: {key: aHVudGVyMg==}}`,
			want:     []string{"p Deny: failed expression: false"},
		},
		"a message may read a variable that asks the authorizer": {
			policies: []string{denyingP, nativeP(`variables: [{name: a, expression: "authorizer.path('/').check('get').allowed()"}],
              validations: [{expression: variables.a, message: never, messageExpression: string(variables.a)}]`)},
			want: []string{"p Deny: never"},
		},
		"a runaway stops": {
			policies: []string{nativeP(runaway), denyingP, `ValidationPolicy own {` + runaway + `}`},
			want:     []string{"own Deny: operation cancelled: actual cost limit exceeded", "p Deny: operation cancelled: actual cost limit exceeded"},
		},
		"a runaway can be ignored": {policies: []string{nativeP(`failurePolicy: Ignore, ` + runaway), denyingP, `ValidationPolicy own {failurePolicy: Ignore, ` + runaway + `}`}},
	} {
		t.Run(name, func(t *testing.T) {
			request := &policies.Request{Operation: v1alpha1.OperationCreate, Object: parseObject(t, cmp.Or(tc.object, webDeployment)), Native: !tc.webhook}
			violations := setOf(t, tc.policies).Validate(t.Context(), request)
			for i, v := range violations {
				if _, cause, ok := strings.Cut(v.Message, "resulted in error: "); ok {
					violations[i].Message = cause
				}
			}
			if diff := gocmp.Diff(tc.want, summarise(violations)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestNativeProblems(t *testing.T) {
	for text, want := range map[string]string{
		nativeP(`validations: [{expression: object.spec.paused}]`):                                          "spec.validations[0].expression:1:1: must give a bool, but gives dyn (compare it with true)",
		nativeP(`validations: [{expression: "params != null"}]`):                                            "spec.validations[0].expression:1:1: params is not available here",
		nativeP(`validations: [{expression: "size(containers) > 0"}]`):                                      "spec.validations[0].expression:1:6: containers is not available here",
		nativeP(`validations: [{expression: "[?object.spec] == []"}]`):                                      "spec.validations[0].expression:1:1: cannot be type-checked",
		nativeP(`failurePolicy: ignore, validations: [{expression: "true"}]`):                               `spec.failurePolicy: "ignore" is not one of ["Fail" "Ignore"]`,
		nativeP(`variables: [{name: a, expression: "true"}], matchConditions: [{expression: variables.a}]`): "spec.matchConditions[0].expression:1:1: variables is not available here",
		nativeP(`validations: []`): "spec.validations: a policy needs a validation or an audit annotation",
		`ValidatingAdmissionPolicy p {validations: [{expression: "true"}]}`:                 "spec.matchConstraints: is required",
		`ValidatingAdmissionPolicyBinding b {policyName: p}`:                                "spec.validationActions: needs Deny, Warn or Audit",
		strings.Replace(denyingP, "[Deny]", "[Deny, Warn]", 1):                              "spec.validationActions: cannot have both Deny and Warn",
		strings.Replace(denyingP, "{", "{paramRef: {}, ", 1):                                "spec.paramRef: one of name or selector must be provided",
		strings.Replace(nativeP(`validations: [{expression: "true"}]`), `["*"]}`, `[]}`, 1): `spec.matchConstraints.resourceRules[0].resources: is required`,
	} {
		if _, err := policies.Compile(parsePolicy(t, text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestNativeParts(t *testing.T) {
	var objects []*unstructured.Unstructured
	for _, text := range []string{
		nativeP(`paramKind: {apiVersion: example.com/v1, kind: Limits}, validations: [{expression: "true"}]`), denyingP,
		`ValidatingAdmissionPolicy idle {` + anyRequest + `, paramKind: {apiVersion: v1, kind: Secret}, validations: [{expression: "true"}]}`,
		`ValidatingAdmissionPolicyBinding stray {policyName: gone, validationActions: [Deny]}`,
	} {
		objects = append(objects, parsePolicy(t, text))
	}
	inputs := inputsOf(t, objects)
	inputs.ParamScope = func(schema.GroupVersionKind) (meta.RESTScopeName, error) { return "", errors.New("not served") }
	set := policies.NewSet(inputs)
	violations := set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: parseObject(t, webDeployment), Native: true})

	got := append(summarise(violations), fmt.Sprint(set.ParamKinds()))
	want := []string{
		"p Deny: failed to configure policy: failed to find resource referenced by paramKind: 'example.com/v1, Kind=Limits'",
		"[example.com/v1, Kind=Limits]",
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestGateRunsNativePolicies(t *testing.T) {
	const (
		image      = "object.spec.template.spec.containers[0].image"
		newImage   = `OverridePolicy shop/o {rules: [{imageRegistry: elsewhere.test}]}`
		newLabel   = `OverridePolicy shop/o {rules: [{patch: [{op: add, path: /metadata/labels/tier, value: eu}]}]}`
		fromSource = `validations: [{expression: "` + image + `.startsWith('example.com/')", message: registry}]`
		fromTrust  = `validations: [{expression: "` + image + `.startsWith('trusted.test/')", message: registry}]`
	)
	unconfigured := []string{
		nativeP(`paramKind: {apiVersion: v1, kind: ConfigMap}, ` + fromSource),
		`ValidatingAdmissionPolicyBinding b {policyName: p, validationActions: [Deny], paramRef: {name: absent}}`,
	}
	for name, tc := range map[string]struct {
		policies []string
		denied   bool
	}{
		"a new failure":                       {[]string{nativeP(fromSource), denyingP, newImage}, true},
		"one that is excused":                 {[]string{nativeP(fromSource), denyingP, newImage, `PolicyException e {policies: [p]}`}, false},
		"one that only warns":                 {[]string{nativeP(fromSource), strings.Replace(denyingP, "Deny", "Warn", 1), newImage}, false},
		"an inherited failure":                {[]string{nativeP(fromTrust), denyingP, newLabel}, false},
		"one whose field was changed":         {[]string{nativeP(fromTrust), denyingP, newImage}, true},
		"an inherited lack of parameters":     {append(slices.Clone(unconfigured), newLabel), false},
		"such a lack does not cover a change": {append(slices.Clone(unconfigured), newImage), true},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := clusterIn("eu-1", "eu")
			rendered, err := renderFor(t, sourceOf(t, setOf(t, tc.policies), webDeployment), cluster)
			if err != nil {
				t.Fatal(err)
			}
			if denials := rendered.Judge(t.Context(), cluster, v1alpha1.ClusterShare{}, false); slices.ContainsFunc(denials, policies.Violation.Denies) != tc.denied {
				t.Errorf("denials: %v, want any: %t", denials, tc.denied)
			}
		})
	}
}

// TestIndexMissesNoPolicy compares Validate, which uses the index, with asking each policy.
func TestIndexMissesNoPolicy(t *testing.T) {
	g := generator{reference.NewGenerator(1)}
	part := func(int) string {
		return pick(g, "names: [web, db]", "names: [db]", "namespaces: [shop]", "namespaces: [bank]", "kinds: [Deployment]",
			"selector: {matchLabels: {app: web}}", "selector: {matchExpressions: [{key: app, operator: Exists}]}",
			"selector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}", "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: bank}}")
	}
	entry := func(int) string {
		parts := upTo(g, 3, part)
		slices.Sort(parts)
		return "{" + strings.Join(slices.CompactFunc(parts, func(a, b string) bool { return strings.Fields(a)[0] == strings.Fields(b)[0] }), ", ") + "}"
	}
	var texts []string
	for i := range 200 {
		texts = append(texts, fmt.Sprintf(`ValidationPolicy p%d {resources: [%s], validations: [{expression: "false"}]}`, i, strings.Join(upTo(g, 2, entry), ", ")))
	}
	set := setOf(t, texts)
	for range 30 {
		object := strings.NewReplacer("name: web,", pick(g, "name: web,", "name: db,", "name: other,"),
			"shop", pick(g, "shop", "bank"), "app: web", pick(g, "app: web", "app: db", "")).Replace(webDeployment)
		var got, want []string
		for _, v := range set.Validate(t.Context(), &policies.Request{Operation: v1alpha1.OperationCreate, Object: parseObject(t, object)}) {
			got = append(got, v.Policy.Name)
		}
		src := sourceOf(t, set, object)
		for _, policy := range set.Policies() {
			if selected, _ := policy.Selects(t.Context(), src); selected {
				want = append(want, policy.Name)
			}
		}
		if diff := gocmp.Diff(want, got); diff != "" || len(got) == 0 {
			t.Fatalf("%s (-want +got):\n%s", object, diff)
		}
	}
}

package policies_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func TestValidate(t *testing.T) {
	const never = `validations: [{expression: "false", message: never}]`
	denied := []string{"p Deny: never"}
	for name, tc := range map[string]struct {
		policies    []string
		operation   v1alpha1.Operation
		object, old string
		want        []string
	}{
		"every failure of every policy": {
			policies: []string{
				`ValidationPolicy b {action: Warn, ` + never + `}`,
				`ValidationPolicy a {validations: [{expression: "false"}, {expression: "true"}, {expression: "false", messageExpression: object.kind}]}`,
			},
			want: []string{"a Deny: failed expression: false", "a Deny: Deployment", "b Warn: never"},
		},
		"a message expression that fails falls back": {
			policies: []string{`ValidationPolicy p {validations: [{expression: "false", message: never, messageExpression: object.nope}]}`},
			want:     denied,
		},
		"workloads":     {policies: []string{`ValidationPolicy p {resources: [{workloads: true}], ` + never + `}`}, want: denied},
		"another group": {policies: []string{`ValidationPolicy p {resources: [{apiGroups: [""], kinds: [Deployment]}], ` + never + `}`}},
		"exclude wins":  {policies: []string{`ValidationPolicy p {resources: [{names: [web]}], exclude: [{namespaces: [shop]}], ` + never + `}`}},
		"a disabled type is still a workload": {
			policies: []string{
				`FederatedType deployments.apps {target: {group: apps, version: v1, kind: Deployment}, enabled: false}`,
				`ValidationPolicy p {resources: [{workloads: true}], validations: [{expression: size(containers) == 0, message: never}]}`,
			},
			want: denied,
		},
		"an error follows failurePolicy": {
			policies: []string{
				`ValidationPolicy fail {resources: [{expression: object.nope}], ` + never + `}`,
				`ValidationPolicy ignore {failurePolicy: Ignore, validations: [{expression: object.nope}]}`,
			},
			want: []string{"fail Deny: spec.resources[0].expression: no such key: nope"},
		},
		"DELETE is not judged by default": {policies: []string{`ValidationPolicy p {` + never + `}`}, operation: "DELETE", old: webDeployment},
		"DELETE has only the old object": {
			policies:  []string{`ValidationPolicy p {operations: [DELETE], validations: [{expression: "object != null", messageExpression: oldObject.metadata.name}]}`},
			operation: "DELETE", old: webDeployment,
			want: []string{"p Deny: web"},
		},
		"an update cannot shed the selecting label": {
			policies:  []string{`ValidationPolicy p {resources: [{selector: {matchLabels: {app: web}}}], ` + never + `}`},
			operation: "UPDATE", old: webDeployment, object: strings.Replace(webDeployment, "app: web", "", 1),
			want: denied,
		},
		"celfed's kinds only by their group": {
			policies: []string{`ValidationPolicy all {` + never + `}`, `ValidationPolicy p {resources: [{apiGroups: [celfed.io]}], ` + never + `}`},
			object:   `{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: x, namespace: shop}}`,
			want:     denied,
		},
		"never a ValidationPolicy": {
			policies: []string{`ValidationPolicy p {resources: [{apiGroups: [celfed.io]}], ` + never + `}`},
			object:   `{apiVersion: celfed.io/v1alpha1, kind: ValidationPolicy, metadata: {name: p}}`,
		},
		"exceptions": {
			policies: []string{
				`ValidationPolicy p {` + never + `}`, `ValidationPolicy q {` + never + `}`,
				`PolicyException live {policies: [p, Guardrail/q], resources: [{namespaces: [shop]}], expires: "2030-01-01T00:00:01Z"}`,
				`PolicyException lapsed {policies: [q], expires: "2030-01-01T00:00:00Z"}`,
				`PolicyException broken {policies: [q], expires: soon}`,
			},
			want: []string{"p Deny: never (excused by live)", "q Deny: never"},
		},
		"no part of a Secret's values is in a message": {
			policies: []string{`ValidationPolicy p {variables: [{name: v, expression: object.data}], validations: [
				{expression: "false", message: fixed, messageExpression: "'starts with ' + object.data.key.substring(0, 1)"},
				{expression: "false", message: fixed, messageExpression: "string(size(variables.v.key))"},
				{expression: "false", message: fixed, messageExpression: "object.metadata.annotations.applied"},
				{expression: "false", message: fixed, messageExpression: "dyn(object).map(k, k).join()"},
				{expression: "object[object.data.key.substring(2, 4)]"},
				{expression: "timestamp(object.data.key.substring(0, 2)) > timestamp(0)"}]}`},
			object: `{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop, annotations: {applied: aHVudGVyMg==}}, data: {key: aHVudGVyMg==}}`,
			want: []string{
				"p Deny: fixed", "p Deny: fixed", "p Deny: fixed", "p Deny: fixed",
				"p Deny: expression 'object[object.data.key.substring(2, 4)]' resulted in error: no such key: [redacted]",
				"p Deny: expression 'timestamp(object.data.key.substring(0, 2)) > timestamp(0)' resulted in error: failed on a Secret's value",
			},
		},
		"but what describes it is": {
			policies: []string{`ValidationPolicy p {validations: [{expression: "object.data.key == ''", messageExpression: "object.metadata.name + ' has ' + string(size(object.data)) + ' entry'"}]}`},
			object:   `{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, data: {key: aHVudGVyMg==}}`,
			want:     []string{"p Deny: s has 1 entry"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			request := &policies.Request{Operation: cmp.Or(tc.operation, v1alpha1.OperationCreate), Now: today}
			if tc.operation != v1alpha1.OperationDelete {
				request.Object = parseObject(t, cmp.Or(tc.object, webDeployment))
			}
			if tc.old != "" {
				request.OldObject = parseObject(t, tc.old)
			}
			violations := setOf(t, tc.policies).Validate(t.Context(), request)
			if diff := gocmp.Diff(tc.want, summarise(violations)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestScaleIsDeniedOnlyForWhatTheCountBreaks(t *testing.T) {
	const (
		count    = "object.spec.replicas"
		badImage = "containers.all(c, c.image == 'good')"
		isAdmin  = "request.userInfo.username == 'admin'"
	)
	rule := func(expression string) string { return `validations: [{expression: "` + expression + `"}]` }
	// Each case scales from 10.
	for name, tc := range map[string]struct {
		spec           string
		passes, denied []int64
	}{
		"another reason":           {rule(badImage), []int64{0, 10, 99}, nil},
		"an error":                 {rule("object.metadata.labels.team != ''"), []int64{0, 99}, nil},
		"a limit that is kept":     {rule(count + " <= 12"), nil, []int64{13}},
		"a limit that is just met": {rule(count + " < 11"), nil, []int64{11}},
		"a ceiling":                {rule(count + " < 5"), []int64{5, 9, 10}, []int64{11}},
		"a floor":                  {rule("20 <= " + count), []int64{11}, []int64{0, 9}},
		"a range":                  {rule(count + " >= 3 && " + count + " <= 5"), []int64{6}, []int64{2, 11}},
		"a product":                {rule("double(" + count + ") * 0.5 <= 2.0"), []int64{9}, []int64{11}},
		"a list":                   {rule(count + " in [1, 3]"), []int64{10}, []int64{4, 11}},
		"text":                     {rule("string(" + count + ") > '5'"), nil, []int64{11}},
		"both in one":              {rule(badImage + " && " + count + " <= 12"), []int64{0, 12}, []int64{13}},
		"both, negated":            {rule("!(" + count + " > 12 || !" + badImage + ")"), []int64{12}, []int64{13}},
		"both in a loop":           {rule("containers.all(c, c.image == 'good' && " + count + " <= 12)"), []int64{12}, []int64{13}},
		"an error and a ceiling":   {rule("object.nope && " + count + " <= 5"), []int64{4, 9}, []int64{11}},
		"a limit that is missing":  {rule(count + " <= object.nope"), nil, []int64{11}},
		"a way out":                {rule(count + " <= 5 || " + badImage), []int64{9}, []int64{11}},
		"a limit as a condition":   {rule(count + " > 5 ? " + badImage + " : true"), []int64{9}, []int64{11}},
		"another branch":           {rule(count + " > 5 ? " + badImage + " : object.kind == ''"), []int64{6}, []int64{5}},
		"a list of findings":       {rule("size([5].filter(most, " + count + " > most)) < 1"), nil, []int64{11}},
		"a loop over the count":    {rule("[" + count + "].all(n, n <= 5)"), nil, []int64{11}},
		"variables": {
			`variables: [{name: any, expression: "request.operation == 'DELETE' ? oldObject : object"},
				{name: fine, expression: "variables.any.spec.replicas <= 12 && variables.any.kind == ''"}], ` + rule("variables.fine"),
			[]int64{12}, []int64{13},
		},
		"a limit in resources":     {`resources: [{expression: "` + count + ` > 5"}], ` + rule("false"), []int64{9}, []int64{11}},
		"a limit in exclude":       {`exclude: [{expression: "` + count + ` <= 10"}], ` + rule("false"), nil, []int64{11}},
		"a selector that fails":    {`resources: [{expression: object.nope}], ` + rule(count+" <= 12"), []int64{12}, []int64{13}},
		"a freeze of updates":      {`operations: [UPDATE], ` + rule("false"), nil, []int64{9}},
		"a freeze by oldObject":    {rule(badImage + " && oldObject == null"), nil, []int64{9}},
		"a freeze of scale":        {rule(badImage + " && request.subResource != 'scale'"), nil, []int64{9}},
		"a limit on each step":     {rule(count + " <= (oldObject == null ? 0 : oldObject.spec.replicas) + 2"), nil, []int64{13}},
		"a lock":                   {rule(isAdmin), nil, []int64{9}},
		"a lock by authorizer":     {rule("authorizer.requestResource.check('approve').allowed()"), nil, []int64{9}},
		"a lock in exclude":        {`exclude: [{expression: "` + isAdmin + `"}], ` + rule("false"), nil, []int64{9}},
		"a lock on something else": {`exclude: [{kinds: [Secret], expression: "` + isAdmin + `"}], ` + rule(badImage), []int64{11}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			set := setOf(t, []string{"ValidationPolicy p {" + tc.spec + "}"})
			at := func(n int64) *unstructured.Unstructured {
				return parseObject(t, strings.Replace(webDeployment, "replicas: 4", fmt.Sprint("replicas: ", n), 1))
			}
			for _, n := range slices.Concat(tc.passes, tc.denied) {
				request := &policies.Request{Operation: v1alpha1.OperationUpdate, SubResource: "scale", Object: at(n), OldObject: at(10)}
				violations := set.Validate(t.Context(), request)
				if len(violations) == 0 || slices.ContainsFunc(violations, policies.Violation.Denies) == slices.Contains(tc.passes, n) {
					t.Errorf("to %d: %q", n, summarise(violations))
				}
				if request.SubResource = ""; !slices.ContainsFunc(set.Validate(t.Context(), request), policies.Violation.Denies) {
					t.Errorf("to %d: an ordinary update passes", n)
				}
			}
		})
	}
}

package policies_test

import (
	"cmp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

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
			verdict := setOf(t, tc.policies).Validate(t.Context(), request)
			if diff := gocmp.Diff(tc.want, summarise(verdict.Violations)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

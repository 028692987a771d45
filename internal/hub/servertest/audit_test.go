package servertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	reportsv1alpha1 "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func reportOf(u *user, obj *unstructured.Unstructured) *unstructured.Unstructured {
	kind := "Report"
	if obj.GetNamespace() == "" {
		kind = "ClusterReport"
	}
	return u.parse(fmt.Sprintf(`{apiVersion: openreports.io/v1alpha1, kind: %s, metadata: {name: %s}}`, kind, policies.KeyOf(obj).PlacementName().Name))
}

// awaitResults waits until an object's report has exactly these results, or until it has no report.
func awaitResults(u *user, obj *unstructured.Unstructured, want ...string) {
	u.t.Helper()
	for i := range want {
		want[i] = strings.ReplaceAll(want[i], "$NS", u.namespace)
	}
	eventually(u.t, func() error {
		stored := reportOf(u, obj)
		err := u.Get(u.t.Context(), client.ObjectKeyFromObject(stored), stored)
		if len(want) == 0 && err == nil {
			return fmt.Errorf("there still is a report: %v", stored.Object["results"])
		} else if len(want) == 0 {
			return client.IgnoreNotFound(err)
		}
		var report reportsv1alpha1.Report
		must(u.t, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &report))
		var got []string
		for _, r := range report.Results {
			line := fmt.Sprintf("%s %s %s: %s", r.Result, r.Category, r.Policy, r.Description)
			if clusters := r.Properties["clusters"]; clusters != "" {
				line += " on " + clusters
			}
			got = append(got, line)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			return fmt.Errorf("results (-want +got):\n%s", diff)
		}
		return nil
	})
}

func awaitCounts(u *user, policy *unstructured.Unstructured, want v1alpha1.AuditCounts) {
	u.t.Helper()
	eventually(u.t, func() error {
		got := statusOf[v1alpha1.RulesStatus](u, policy).Audit
		if want.ObservedGeneration = policy.GetGeneration(); got == nil || *got != want {
			return fmt.Errorf("the counts are %+v, want %+v", got, want)
		}
		return nil
	})
}

func awaitUses(u *user, exception *unstructured.Unstructured, want ...string) {
	u.t.Helper()
	eventually(u.t, func() error {
		if got := statusOf[v1alpha1.PolicyExceptionStatus](u, exception).Audit; got == nil || int(got.Uses) != len(want) || !slices.Equal(got.Objects, want) {
			return fmt.Errorf("the uses are %+v, want %q", got, want)
		}
		return nil
	})
}

func TestAuditFollowsObjectsAndPolicies(t *testing.T) {
	admin := newAdmin(t)
	bad, doomed := admin.create(configMap("bad", "red: x, amber: x")), admin.create(configMap("doomed", "red: x"))
	good := admin.create(configMap("good", ""))
	red, amber := admin.enforce(forbidKey("red", "")), admin.enforce(forbidKey("amber", "action: Warn"))
	awaitResults(admin, bad, "warn ValidationPolicy $NS-amber: no amber", "fail ValidationPolicy $NS-red: no red")
	awaitCounts(admin, red, v1alpha1.AuditCounts{Pass: 1, Fail: 2})
	awaitResults(admin, good)

	must(t, admin.as(asCelfed).Delete(t.Context(), reportOf(admin, doomed)))
	awaitResults(admin, doomed, "fail ValidationPolicy $NS-red: no red")
	refused(t, admin.Delete(t.Context(), reportOf(admin, doomed)), "only celfed may write")

	must(t, admin.Delete(t.Context(), doomed))
	must(t, admin.patch(bad, `{data: {red: null}}`))
	awaitResults(admin, doomed)
	awaitResults(admin, bad, "warn ValidationPolicy $NS-amber: no amber")
	awaitCounts(admin, red, v1alpha1.AuditCounts{Pass: 2})

	must(t, admin.Delete(t.Context(), amber))
	awaitResults(admin, bad)
}

func TestAuditFollowsNamespaces(t *testing.T) {
	admin := newAdmin(t)
	obj := admin.create(configMap("a", ""))
	policy := admin.enforce(celfed("ValidationPolicy", "$NS",
		`action: Audit, resources: [{kinds: [ConfigMap, Namespace], namespaceSelector: {matchLabels: {frozen: $NS}}}], validations: [{expression: "false", message: frozen}]`))
	awaitCounts(admin, policy, v1alpha1.AuditCounts{})

	namespace := admin.parse(`{apiVersion: v1, kind: Namespace, metadata: {name: $NS}}`)
	must(t, admin.patch(namespace, `{metadata: {labels: {frozen: `+admin.namespace+`}}}`))
	awaitResults(admin, obj, "fail ValidationPolicy $NS: frozen")
	awaitResults(admin, namespace, "fail ValidationPolicy $NS: frozen")
}

func TestReportsHoldNoSecretValues(t *testing.T) {
	admin := newAdmin(t)
	secret := admin.create(`{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: correct horse}}`)
	policy := admin.enforce(celfed("ValidationPolicy", "$NS", `resources: [{kinds: [Secret], namespaces: [$NS]}], validations: [
		{expression: "false", message: too short, messageExpression: "'it starts with ' + object.data.key.substring(0, 8)"},
		{expression: "{'a': true}[object.data.key.substring(1)]"}]`))
	awaitResults(admin, secret, "fail ValidationPolicy $NS: too short",
		"error ValidationPolicy $NS: expression '{'a': true}[object.data.key.substring(1)]' resulted in error: no such key: [redacted]")
	awaitCounts(admin, policy, v1alpha1.AuditCounts{Fail: 1})
}

func TestAuditJudgesEachMembersCopy(t *testing.T) {
	admin := newAdmin(t)
	admin.create(member("a", "eu"))
	admin.create(member("b", "us"))
	c := admin.create(member("c", "us"))
	web := admin.create(deployment("web", 1, "web:1"))
	admin.create(celfed("Placement", "web", `target: `+webTarget+`, clusters: [{name: $NS-a}, {name: $NS-b}, {name: $NS-c}]`))
	admin.create(celfed("Override", "web", `target: `+webTarget+`, overrides: [{clusters: [$NS-a], patch: [{op: replace, path: /spec/template/spec/containers/0/image, value: "web:latest"}]}]`))
	guardrail := admin.enforce(euOnly)
	admin.enforce(celfed("ValidationPolicy", "$NS-pin",
		`action: Audit, resources: [{workloads: true, namespaces: [$NS]}], validations: [{expression: "containers.all(c, !c.image.endsWith('latest'))", message: pin it}]`))

	awaitResults(admin, web, "fail Guardrail $NS-eu: stay in the EU on $NS-b,$NS-c", "fail ValidationPolicy $NS-pin: pin it on $NS-a")
	awaitCounts(admin, guardrail, v1alpha1.AuditCounts{Fail: 1})
	must(t, admin.patch(c, `{metadata: {labels: {region: eu}}}`))
	awaitResults(admin, web, "fail Guardrail $NS-eu: stay in the EU on $NS-b", "fail ValidationPolicy $NS-pin: pin it on $NS-a")
}

func TestAuditRunsValidatingAdmissionPolicies(t *testing.T) {
	admin := newAdmin(t)
	web := admin.create(deployment("web", 5, "web:1"))
	limit := admin.create(configMap("limit", `max: "3"`))
	admin.create(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NS}, spec: {
		paramKind: {apiVersion: v1, kind: ConfigMap},
		matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]},
		validations: [{expression: "object.spec.replicas <= int(params.data.max)", message: too many}]}}`)
	admin.create(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {
		policyName: $NS, validationActions: [Audit], paramRef: {name: limit, namespace: $NS, parameterNotFoundAction: Allow},
		matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}}}}`)
	awaitResults(admin, web, "fail ValidatingAdmissionPolicy $NS: too many")

	must(t, admin.patch(limit, `{data: {max: "5"}}`))
	awaitResults(admin, web)
}

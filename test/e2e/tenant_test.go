package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/test/harness"
)

const (
	everyMember = "member-1 member-2 member-3"
	warnings    = "{.status.warnings[*]}"
	webTarget   = "{apiVersion: apps/v1, kind: Deployment, name: web}"
	controlled  = `{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "ConfigMap", "name": "x", "uid": "1", "controller": true}]}}`
)

// platformPolicy is a cluster-scoped policy that is named after the test's namespace, and selects some kinds there.
func platformPolicy(kind, kinds, fields string) string {
	return fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: %s\nmetadata: {name: $NS}\nspec: {resources: [{namespaces: [$NS], kinds: [%s]}], %s}", kind, kinds, fields)
}

func byHand(name, target, fields string) string {
	return fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: Placement\nmetadata: {name: %s}\nspec: {target: %s, %s}", name, target, fields)
}

func webAutoscaler(least, most int) string {
	return fmt.Sprintf("apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\nspec: {minReplicas: %d, maxReplicas: %d, scaleTargetRef: %s}", least, most, webTarget)
}

func refused(t *testing.T, s *harness.Scenario, manifest, want string) {
	t.Helper()
	if output, err := s.TryApply(manifest); err == nil || !strings.Contains(output, want) {
		t.Fatalf("want a refusal with %q, got: %s", want, output)
	}
}

// having shows want if a view has it, and otherwise all that the view shows.
func having(view harness.View, want string) (harness.View, string) {
	return func() (string, error) {
		got, err := view()
		if strings.Contains(got, want) {
			got = want
		}
		return got, err
	}, want
}

func TestAGuardrailOnTheNamespaceHoldsWhatIsPlacedByHand(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	settings := func(clusters string) string {
		return byHand("settings", "{apiVersion: v1, kind: ConfigMap, name: settings}", "clusters: "+clusters)
	}
	tenant.Apply(settingsConfigMap, settings("[{name: member-1}, {name: member-2}]"))
	s.Eventually(s.Copies("configmap/settings", "{.data.colour}"), "member-1=green member-2=green")

	const rule = `validations: [{expression: "cluster.name == 'member-1'", message: only member-1}]`
	s.Apply(platformPolicy("Guardrail", "Namespace", rule))
	s.InForce("guardrail/" + s.Namespace)
	refused(t, tenant, settings("[{name: member-3}]"), "needs Namespace "+s.Namespace+": only member-1")
	tenant.Kubectl("patch", "configmap/settings", "-p", `{"data": {"colour": "red"}}`)
	s.Eventually(s.Placement("configmap/settings", copyStates), "member-1=Healthy member-2=Held ")
	s.Eventually(s.Copies("configmap/settings", "{.data.colour}"), "member-1=red member-2=green")

	// A hold of the tenant's own making is no shelter.
	tenant.Apply(settings("[{name: member-1}, {name: member-2, hold: mine}]"))
	s.Apply(platformPolicy("Guardrail", "Namespace", "evict: true, "+rule))
	s.Eventually(s.Copies("configmap/settings", ""), "member-1")
}

func TestNoAutoscalerPassesACeiling(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(platformPolicy("Guardrail", "Deployment", `validations: [{expression: "object.spec.replicas >= 3 && object.spec.replicas <= 5", message: 3 to 5}]`))
	s.InForce("guardrail/" + s.Namespace)
	tenant.Apply(webDeployment(3), webAutoscaler(40, 90))
	whole := byHand("web", webTarget, "autoscaled: true, clusters: [{name: member-1}]")
	refused(t, tenant, whole, "HorizontalPodAutoscaler web can scale it to 90: 3 to 5")
	refused(t, tenant, byHand("web", webTarget, "clusters: [{name: member-1, replicas: 1, maxReplicas: 3}]"), "3 to 5")

	tenant.Apply(webAutoscaler(3, 4), whole)
	s.Eventually(s.Copies("horizontalpodautoscaler/web", "{.spec.maxReplicas}"), "member-1=4")
	tenant.Apply(tenantPolicy("OverridePolicy", `{resources: [{kinds: [HorizontalPodAutoscaler]}], rules: [{merge: {spec: {maxReplicas: 30}}}]}`))
	s.Eventually(s.Placement("deployment/web", copyStates), "member-1=Held ")
	s.Eventually(s.Placement("horizontalpodautoscaler/web", copyStates), "member-1=Held ")
	s.Consistently(s.Copies("horizontalpodautoscaler/web", "{.spec.maxReplicas}"), "member-1=4", time.Second)
	s.Eventually(having(func() (string, error) {
		return s.TryKubectl("get", "reports.openreports.io", "-o", "jsonpath={..message}")
	}, "can scale it to 30: 3 to 5"))
}

func TestDataStaysWithItsWorkload(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(platformPolicy("Guardrail", "Deployment", `validations: [{expression: "cluster.name != 'member-2'", message: not there}]`))
	s.InForce("guardrail/" + s.Namespace)
	tenant.Apply(tenantPolicy("PlacementPolicy", "{}"), webDeployment(1), settingsConfigMap)
	s.Eventually(s.Placement("configmap/settings", "{.status.rejected[*].clusters[*]}"), "member-2")
	s.Eventually(s.Copies("configmap/settings", ""), "member-1 member-3")
	refused(t, tenant, byHand("settings", "{apiVersion: v1, kind: ConfigMap, name: settings}", "clusters: [{name: member-2}]"), "such as Deployment web: not there")

	tenant.Kubectl("delete", "deployment/web")
	s.Eventually(having(s.Placement("configmap/settings", "{.status.rejected[*].message}"), "gets no new one until a workload names it again"))
	s.Consistently(s.Copies("configmap/settings", ""), "member-1 member-3", time.Second)
	s.Kubectl("delete", "guardrail/"+s.Namespace)
	s.Eventually(s.Copies("configmap/settings", ""), everyMember)
}

func TestATenantCannotStripThePlatformsControls(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(
		platformPolicy("ValidationPolicy", "NetworkPolicy", `operations: [UPDATE, DELETE], validations: [{expression: "'system:masters' in request.userInfo.groups", message: hands off}]`),
		platformPolicy("ClusterPlacementPolicy", "NetworkPolicy", ""),
		"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny}, spec: {podSelector: {}, policyTypes: [Ingress]}}",
		`{apiVersion: v1, kind: ResourceQuota, metadata: {name: cap}, spec: {hard: {pods: "2"}}}`,
		`{apiVersion: v1, kind: LimitRange, metadata: {name: cap}, spec: {limits: [{type: Container, max: {cpu: "1"}}]}}`)
	s.InForce("validationpolicy/"+s.Namespace, "clusterplacementpolicy/"+s.Namespace)

	tenant.Apply(
		tenantPolicy("PlacementPolicy", "{propagate: false}"),
		tenantPolicy("OverridePolicy", "{resources: [{kinds: [NetworkPolicy]}], rules: [{patch: [{op: add, path: /spec/ingress, value: [{}]}]}]}"),
		webDeployment(1), byHand("web", webTarget, "clusters: [{name: member-1}]"))
	s.Eventually(having(s.Placement("networkpolicy/deny", warnings), "OverridePolicy "+s.Namespace+"/overridepolicy is left out"))
	s.Eventually(having(s.Placement("networkpolicy/deny", warnings), "PlacementPolicy "+s.Namespace+"/placementpolicy has no say"))
	s.Eventually(s.Copies("deployment/web", ""), "member-1")
	s.Eventually(s.Copies("networkpolicy/deny", "{.spec.policyTypes[*]}{.spec.ingress}"), "member-1=Ingress member-2=Ingress member-3=Ingress")
	s.Eventually(s.Copies("resourcequota/cap", ""), everyMember)
	s.Eventually(s.Copies("limitrange/cap", ""), everyMember)

	refused(t, tenant, byHand("deny", "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, name: deny}", "clusters: []"), "a tenant may not delete it")
	refused(t, tenant, byHand("cap", "{apiVersion: v1, kind: ResourceQuota, name: cap}", "clusters: []"), "may not delete resourcequotas/cap")
	refused(t, tenant, tenantPolicy("PlacementPolicy", "{resources: [{kinds: [ResourceQuota]}], propagate: false}"), "may not delete resourcequotas")
}

func TestAnEditThatWithholdsThePlatformsObjectIsADeletion(t *testing.T) {
	t.Parallel()
	const rule = `validations: [{expression: "'system:masters' in request.userInfo.groups", message: hands off}]`
	for kind, lock := range map[string][]string{
		"ValidationPolicy": {platformPolicy("ValidationPolicy", "ConfigMap", "operations: [DELETE], "+rule)},
		"ValidatingAdmissionPolicy": {
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: $NS}, spec: {` + rule + `, matchConstraints: {
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}},
  resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [DELETE]}]}}}`,
			"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny]}}",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := fleet.Scenario(t)
			tenant := s.As("edit")
			s.Apply(append(lock, platformPolicy("ClusterPlacementPolicy", "ConfigMap", ""), settingsConfigMap)...)
			for _, patch := range []string{controlled, `{"metadata": {"annotations": {"celfed.io/requires": "PlacementPolicy/absent"}}}`} {
				s.Eventually(having(func() (string, error) {
					output, _ := tenant.TryKubectl("patch", "configmap/settings", "-p", patch, "--dry-run=server")
					return output, nil
				}, "as a deletion does: hands off"))
			}
			tenant.Kubectl("patch", "configmap/settings", "-p", `{"data": {"colour": "red"}}`)
			s.Eventually(s.Copies("configmap/settings", "{.data.colour}"), "member-1=red member-2=red member-3=red")
			s.Kubectl("patch", "configmap/settings", "-p", controlled)
			s.Eventually(s.Copies("configmap/settings", ""), "")
		})
	}
}

func TestLimitsArriveBeforeWorkloadsAndLeaveWithTheNamespace(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: cap}, spec: {hard: {pods: "2"}}}`)
	for _, member := range []string{"member-1", "member-2"} {
		tenant.Apply(webDeployment(1), tenantPolicy("PlacementPolicy", "{resources: [{kinds: [Deployment]}], clusters: {names: ["+member+"]}}"))
		s.Eventually(s.Copies("deployment/web", ""), member)
		s.Eventually(s.Copies("resourcequota/cap", ""), member)
		s.Eventually(s.Copies("namespace/"+s.Namespace, ""), member)
		writes := strings.Join(s.Writes(member), "\n")
		if quota, workload := strings.Index(writes, "resourcequotas/cap"), strings.Index(writes, "deployments/web"); quota < 0 || quota > workload {
			t.Errorf("the quota did not come first on %s:\n%s", member, writes)
		}
	}
}

func TestAKeptWorkloadKeepsItsLimits(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: cap}, spec: {hard: {pods: "2"}}}`)
	tenant.Apply(webDeployment(1), tenantPolicy("PlacementPolicy", "{resources: [{kinds: [Deployment]}], onRemoval: Keep, clusters: {names: [member-1]}}"))
	s.Eventually(s.Copies("deployment/web", ""), "member-1")

	tenant.Kubectl("delete", "deployment/web")
	const manager = "{.metadata.name}{.metadata.labels.celfed\\.io/managed-by}"
	s.Eventually(s.Copies("namespace/"+s.Namespace, manager), "member-1="+s.Namespace)
	s.Eventually(s.Copies("deployment/web", manager), "member-1=web")
	s.Eventually(s.Copies("resourcequota/cap", manager), "member-1=cap")
}

func TestEvictionJudgesWhatReallyRuns(t *testing.T) {
	t.Parallel()
	const fixed = `{"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "web:2"}]}}}}`
	for name, stick := range map[string]func(tenant *harness.Scenario){
		"a hold": func(tenant *harness.Scenario) {
			tenant.Apply(byHand("web", webTarget, "clusters: [{name: member-1, hold: mine}]"))
			tenant.Eventually(tenant.Placement("deployment/web", copyStates), "member-1=Held ")
		},
		"a requirement that is never met": func(tenant *harness.Scenario) {
			tenant.Kubectl("annotate", "deployment/web", "celfed.io/requires=PlacementPolicy/absent")
		},
		"an owner that makes it unplaceable": func(tenant *harness.Scenario) {
			tenant.Apply(byHand("web", webTarget, "clusters: [{name: member-1}]"))
			tenant.Eventually(tenant.Placement("deployment/web", scheduledReason), "HandWritten")
			tenant.Kubectl("patch", "deployment/web", "-p", controlled)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := fleet.Scenario(t)
			tenant := s.As("edit")
			tenant.Apply(webDeployment(1), tenantPolicy("PlacementPolicy", "{resources: [{kinds: [Deployment]}], clusters: {names: [member-1]}}"))
			running := s.Copies("deployment/web", "{.spec.template.spec.containers[0].image}")
			s.Eventually(running, "member-1=registry.example.com/web:1")

			stick(tenant)
			tenant.Kubectl("patch", "deployment/web", "-p", fixed)
			s.Consistently(running, "member-1=registry.example.com/web:1", time.Second)
			s.Apply(platformPolicy("Guardrail", "Deployment", `evict: true, validations: [{expression: "containers.all(c, !c.image.endsWith(':1'))"}]`))
			s.Eventually(running, "")
		})
	}
}

func TestATenantsOwnBindingStaysOnTheHub(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Kubectl("create", "rolebinding", "chart", "--clusterrole", "view", "--serviceaccount", s.Namespace+":app")
	tenant.Apply(tenantPolicy("PlacementPolicy", "{}"))
	s.Eventually(s.Copies("rolebinding/chart", ""), everyMember)
	s.Eventually(s.Placement("rolebinding/edit", scheduledReason), "NotPropagated")
	if answer, _ := tenant.TryKubectl("--context", "member-1", "auth", "can-i", "create", "pods"); answer != "no" {
		t.Errorf("may the tenant create Pods on a member? %s", answer)
	}
}

func TestAHandWrittenPlacementHasTheTenantsPowers(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant, reader := s.As("edit"), s.As("view")
	mirror := func(host string) {
		s.Apply(platformPolicy("ClusterOverridePolicy", "Deployment", "rules: [{imageRegistry: "+host+"}]"))
		s.Eventually(s.Copies("deployment/web", "{.spec.template.spec.containers[0].image}"), "member-1="+host+"/web:1")
	}
	tenant.Apply(webDeployment(1), byHand("web", webTarget, "clusters: [{name: member-1}]"))
	mirror("mirror.example.com")
	mirror("other.example.com")

	s.Kubectl("create", "role", "places", "--verb", "patch", "--resource", "placements.celfed.io")
	s.Kubectl("create", "rolebinding", "places", "--role", "places", "--user", reader.User)
	s.Eventually(func() (string, error) { return reader.TryKubectl("auth", "can-i", "patch", "placements.celfed.io") }, "yes")
	refused(t, reader, byHand("web", webTarget, "clusters: [{name: member-1, replicas: 9}]"), "may not update deployments.apps/web")
	reader.Apply(byHand("web", webTarget, "clusters: [{name: member-2}]"))
}

func TestNothingThatAViewerSeesConfirmsASecret(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(platformPolicy("Guardrail", "Secret", `validations: [{expression: "cluster.name != 'member-3'", message: not there, messageExpression: "object.data.pin.substring(0, 3)"}]`))
	s.ApplyOn("member-2", `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $NS}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE], resourceNames: [$NS]}]}
  validations: [{expression: "false", messageExpression: "'starts with ' + object.data.pin.substring(0, 3)"}]`,
		"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny]}}")
	s.Eventually(having(func() (string, error) {
		output, _ := s.In("default").TryKubectl("--context", "member-2", "create", "secret", "generic", s.Namespace, "--from-literal", "pin=1234", "--dry-run=server")
		return output, nil
	}, "starts with MTI"))
	s.InForce("guardrail/" + s.Namespace)

	tenant.Apply(tenantPolicy("PlacementPolicy", "{}"), `{apiVersion: v1, kind: Secret, metadata: {name: $NS}, stringData: {pin: "1234"}}`,
		tenantPolicy("OverridePolicy", `{resources: [{kinds: [Secret]}], rules: [{merge: {data: {site: YQ==}}}]}`))
	secret := "secret/" + s.Namespace
	s.Eventually(having(s.Placement(secret, "{.spec.overrideHash}"), "k"))
	s.Eventually(s.Placement(secret, copyStates), "member-1=Healthy member-2=Refused ")
	hashes := s.Now(s.Placement(secret, "{.spec.sourceHash} {.spec.overrideHash} {.status.clusters[0].revision}"))
	if strings.Count(hashes, "k") != 3 {
		t.Errorf("not all are keyed: %s", hashes)
	}
	if seen := s.As("view").Kubectl("get", "placements,events,reports.openreports.io", "-o", "yaml"); strings.Contains(seen, "MTI") || !strings.Contains(seen, "not there") {
		t.Errorf("a viewer sees a part of the value, or no verdict:\n%s", seen)
	}
}

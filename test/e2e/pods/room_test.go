package pods

import (
	"strings"
	"testing"

	"github.com/celfed/celfed/test/harness"
)

func TestATaintedPoolIsRoomForPodsThatTolerateIt(t *testing.T) {
	s := fleet.Scenario(t)
	awaitEmptyFleet(s)
	s.ApplyOn("member-1", `{apiVersion: v1, kind: Node, metadata: {name: gpus, labels: {pool: gpu}}, spec: {taints: [{key: example.com/gpu, effect: NoSchedule}]},
  status: {capacity: &size {cpu: "16", memory: 64Gi, pods: "110", example.com/gpu: "8"}, allocatable: *size}}`)
	tenant := s.As("edit")
	intend(tenant, "", "strategy: Packed")
	tenant.Apply(deployment("model", 5, "4", "nodeSelector: {pool: gpu}, tolerations: [{key: example.com/gpu, operator: Exists}]"))
	s.Eventually(s.Copies("deployment/model", running), "member-1=4/4")
	s.Eventually(s.Placement("deployment/model", "{.status.unplaced}"), "1")
}

func TestFitHonoursAMembersQuotaWhichOnlyItsTenantSees(t *testing.T) {
	s := fleet.Scenario(t)
	awaitEmptyFleet(s)
	tenant := s.As("edit")
	intend(tenant, "", "max: fit")
	tenant.Apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}")
	s.Eventually(s.Copies("configmap/first", ""), "member-1 member-2")
	s.ApplyOn("member-1",
		"{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, default: {cpu: 500m}}]}}",
		"{apiVersion: v1, kind: ResourceQuota, metadata: {name: confidential}, spec: {hard: {limits.cpu: '1', secrets: '5'}}}")
	s.Eventually(s.Hub("memberquota/member-1", "{.spec.resourceQuotas[*].hard} {.spec.limits[*].default}"), `{"limits.cpu":"1"} {"cpu":"500m"}`)

	tenant.Apply(deployment("web", 8, "100m", ""))
	s.Eventually(s.Copies("deployment/web", running), "member-1=2/2 member-2=6/6")
	s.Eventually(s.Hub("memberquota/member-1", "{.spec.resourceQuotas[*].used}"), `{"limits.cpu":"1"}`)
	s.Consistently(s.Decision("deployment/web"), "member-1=2 member-2=6", settled)

	if own := tenant.Kubectl("get", "memberquotas"); !strings.Contains(own, "confidential") {
		t.Errorf("the tenant reads %s", own)
	}
	if _, err := tenant.TryKubectl("delete", "memberquota/member-1"); err == nil {
		t.Error("the tenant may delete the report")
	}
	if other, err := fleet.Scenario(t).As("edit").TryKubectl("get", "memberquotas", "--all-namespaces"); err == nil {
		t.Errorf("another tenant reads %s", other)
	}
	if members := s.Kubectl("get", "memberclusters", "-o", "yaml"); strings.Contains(members, "confidential") || strings.Contains(members, s.Namespace) {
		t.Errorf("the members tell of the namespace:\n%s", members)
	}

	s.Kubectl("--context=member-1", "delete", "resourcequota/confidential", "limitrange/defaults")
	s.Eventually(s.Hub("memberquota/member-1", ""), harness.Absent)
}

func TestReplicasThatAMembersAdmissionRefusesMove(t *testing.T) {
	s := fleet.Scenario(t)
	awaitEmptyFleet(s)
	s.ApplyOn("member-2", "{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {pod-security.kubernetes.io/enforce: restricted}}}")
	tenant := s.As("edit")
	intend(tenant, "", "resources: [{kinds: [Deployment, StatefulSet]}], rebalance: true")
	tenant.Apply(deployment("web", 4, "100m", ""), strings.Replace(deployment("queue", 4, "100m", ""), "Deployment", "StatefulSet", 1))
	s.Eventually(s.Copies("deployment/web", running), "member-1=4/4")
	s.Eventually(s.Copies("statefulset/queue", running), "member-1=4/4")
	s.Consistently(s.Decision("deployment/web"), "member-1=4", settled)
}

func TestAWorkloadThatStaysUnhealthyMoves(t *testing.T) {
	s := fleet.Scenario(t)
	awaitEmptyFleet(s)
	const neverStarts = "schedulingGates: [{name: example.com/never}]"
	tenant := s.As("edit")
	tenant.Apply(policy("OverridePolicy", "broken", "resources: [{kinds: [Deployment]}], rules: [{clusters: {names: [member-2]}, merge: {spec: {template: {spec: {"+neverStarts+"}}}}}]"))
	s.InForce("overridepolicy/broken")
	intend(tenant, "moveUnhealthyAfter: 3s", "")
	tenant.Apply(deployment("web", 4, "100m", ""), deployment("hopeless", 4, "100m", neverStarts))
	s.Eventually(s.Copies("deployment/web", running), "member-1=4/4")
	s.Eventually(s.Placement("deployment/hopeless", "{.status.warnings[*]}"), "is healthy on no cluster, so it stays where it is")
	s.Eventually(s.Decision("deployment/hopeless"), "member-1=2 member-2=2")
}

package defaults

import (
	"testing"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/test/harness"
)

const (
	firstMemberFirst = `limit: 1, score: "{'member-1': 2, 'member-2': 1, 'member-3': 0}[cluster.name]"`
	claimTemplate    = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
)

func TestADrainLeavesADatabaseWithItsData(t *testing.T) {
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	t.Cleanup(func() { s.Celfed("uncordon", "member-1") })
	tenant.Apply(placement(firstMemberFirst), workload("StatefulSet", "db", 1, claimTemplate), service("db"), workload("Deployment", "web", 1, ""))
	for _, object := range []string{"statefulset/db", "service/db", "deployment/web"} {
		s.Eventually(s.Placement(object, harness.Condition("Delivered")+" {.status.clusters[*].name}"), "True member-1")
	}

	celfed(t, s, "leave member-1", 2, "has its data on member-1", "--abandon-data")
	celfed(t, s, "drain member-1 --timeout 0", 0, "member-1 is draining")
	celfed(t, s, "drain member-1", 1, "StatefulSet "+s.Namespace+"/db: stays because its data is there", "--abandon-data")
	s.Eventually(s.Copies("deployment/web", ""), "member-2")
	tenant.Kubectl("scale", "statefulset/db", "--replicas=2")
	s.Eventually(s.Copies("statefulset/db", replicas), "member-1=2")
	s.Eventually(s.On("member-1", "service/db", "{.metadata.name}"), "db")

	celfed(t, s, "drain member-1 --abandon-data", 0, "member-1 drained")
	s.Eventually(s.Copies("statefulset/db", replicas), "member-2=2")
}

func TestAFinishedJobDoesNotBlockADrain(t *testing.T) {
	s := fleet.Scenario(t)
	t.Cleanup(func() { s.Celfed("uncordon", "member-1") })
	s.Apply(placement(firstMemberFirst), job("migrate"))
	s.Eventually(s.Copies("job/migrate", ""), "member-1")
	celfed(t, s, "drain member-1 --timeout 2s", 1, "Job "+s.Namespace+"/migrate")

	s.Kubectl("--context=member-1", "patch", "job/migrate", "--subresource=status", "--type=merge", "--patch", `{"status": {"succeeded": 1,
	  "startTime": "2030-01-01T00:00:00Z", "completionTime": "2030-01-01T00:01:00Z",
	  "conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}`)
	celfed(t, s, "drain member-1 --timeout 2m", 0, "member-1 drained")
	s.Eventually(s.Copies("job/migrate", ""), "member-1")
}

// Member-1 and member-3 are paused and member-2 is down, so none has heard of the last word when the source goes.
func TestTheLastWordOnRemovalReachesEveryMember(t *testing.T) {
	const label = `{.metadata.labels.celfed\.io/managed-by}`
	kept, inNamespace, deleted := fleet.Scenario(t), fleet.Scenario(t), fleet.Scenario(t)
	words := map[*harness.Scenario][2]string{kept: {"Delete", "Keep"}, inNamespace: {"Delete", "Keep"}, deleted: {"Keep", "Delete"}}
	for s, word := range words {
		s.Apply(placement("onRemoval: "+word[0]), workload("Deployment", "web", 1, ""))
	}
	for s := range words {
		s.Eventually(s.Placement("deployment/web", harness.Condition("Delivered")+" {.status.clusters[*].name}"), "True member-1 member-2 member-3")
	}
	pause := func(paused bool) {
		for _, member := range []string{"member-1", "member-3"} {
			kept.EditMember(member, func(m *v1alpha1.MemberCluster) { m.Spec.Paused = paused })
		}
	}
	pause(true)
	kept.StopMember("member-2")
	for s, word := range words {
		s.Apply(placement("onRemoval: " + word[1]))
		s.Eventually(s.Placement("deployment/web", "{.spec.onRemoval}"), word[1])
	}
	inNamespace.Eventually(inNamespace.Placement("namespace/$NS", "{.spec.kept[*].name}"), "web")

	kept.Kubectl("delete", "deployment/web")
	deleted.Kubectl("delete", "deployment/web")
	inNamespace.Kubectl("delete", "namespace", inNamespace.Namespace)
	kept.RestartControllers()
	pause(false)
	kept.StartMember("member-2")

	for _, s := range []*harness.Scenario{kept, inNamespace} {
		s.Eventually(s.Copies("deployment/web", label), "member-1= member-2= member-3=")
	}
	deleted.Eventually(deleted.Copies("deployment/web", ""), "")
	for s := range words {
		s.Eventually(s.Placement("deployment/web", ""), harness.Absent)
	}
	inNamespace.Eventually(inNamespace.Placement("namespace/$NS", ""), harness.Absent)
	for _, member := range fleet.Members {
		inNamespace.Eventually(inNamespace.On(member.Name, "namespace/$NS", "{.status.phase}"), "Active")
	}
}

package pods

import (
	"strings"
	"testing"
)

func TestKubectlTellsTheTruthAboutTheFleet(t *testing.T) {
	s := fleet.Scenario(t)
	intend(s, "", "resources: [{names: [divided]}]")
	s.Apply(deployment("divided", 3, "10m", ""), deployment("whole", 2, "10m", ""),
		strings.Replace(deployment("ordered", 1, "10m", ""), "Deployment", "StatefulSet", 1))
	for object, ready := range map[string]string{"deployment/divided": "3/3", "deployment/whole": "2/2", "statefulset/ordered": "1/1"} {
		s.Kubectl("rollout", "status", object, "--timeout=90s")
		if got := s.Now(s.Hub(object, running)); got != ready {
			t.Errorf("%s has %s ready when its rollout is said to be over, want %s", object, got, ready)
		}
	}

	s.Eventually(s.Placement("deployment/whole", "{.status.readyReplicas}/{.status.replicas}"), "4/4")

	s.Kubectl("set", "image", "deployment/whole", "app=images.example.com/app:2")
	s.Kubectl("rollout", "status", "deployment/whole", "--timeout=90s")
	const updated = "{.spec.template.spec.containers[0].image}:{.status.updatedReplicas}"
	if got, want := s.Now(s.Copies("deployment/whole", updated)), "member-1=images.example.com/app:2:2 member-2=images.example.com/app:2:2"; got != want {
		t.Errorf("the members have %s when the rollout is said to be over", got)
	}
	s.Kubectl("wait", "deployment/whole", "--for=condition=Available", "--timeout=90s")
}

func TestABadRevisionStopsAtTheCanaryAndIsRolledBack(t *testing.T) {
	s := fleet.Scenario(t)
	s.Apply(placement("rollout: {stages: [{name: canary, clusters: {names: [member-1]}}]}"))
	s.InForce("placementpolicy/default")
	s.Apply(deployment("web", 1, "10m", ""))
	s.Kubectl("rollout", "status", "deployment/web", "--timeout=90s")

	const selector = "{.spec.template.spec.nodeSelector.disk}"
	s.Kubectl("patch", "deployment/web", "--patch", `{"spec": {"progressDeadlineSeconds": 1, "template": {"spec": {"nodeSelector": {"disk": "none"}}}}}`)
	if output, err := s.TryKubectl("rollout", "status", "deployment/web", "--timeout=90s"); err == nil || !strings.Contains(output, "exceeded its progress deadline") {
		t.Errorf("kubectl rollout status says %q, want the canary's failure", output)
	}
	s.Eventually(s.Copies("deployment/web", selector), "member-1=none member-2=")

	s.Kubectl("patch", "deployment/web", "--patch", `{"spec": {"progressDeadlineSeconds": 600, "template": {"spec": {"nodeSelector": null}}}}`)
	// A Deployment's controller takes a moment to withdraw its condition, as on any one cluster.
	s.Eventually(s.Copies("deployment/web", `{.status.conditions[?(@.type=="Progressing")].reason}`), "member-1=NewReplicaSetAvailable member-2=NewReplicaSetAvailable")
	s.Eventually(s.Hub("deployment/web", `{.status.conditions[?(@.type=="Progressing")].reason}`), "NewReplicaSetAvailable")
	s.Kubectl("rollout", "status", "deployment/web", "--timeout=90s")
	s.Eventually(s.Copies("deployment/web", "{.metadata.generation}"), "member-1=3 member-2=1")
}

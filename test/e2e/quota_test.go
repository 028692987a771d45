package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/celfed/celfed/test/harness"
)

const usedCPU = `{.status.used.total.requests\.cpu}`

func fleetQuota(cpus int) string {
	return fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: FleetQuota\nmetadata: {name: team}\nspec: {hard: {requests.cpu: %d}}", cpus)
}

// oneCPUEach is a workload whose Pods request a CPU.
func oneCPUEach(kind, name string, replicas int) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: %[1]s
metadata: {name: %[2]s}
spec:
  replicas: %[3]d
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec: {containers: [{name: main, image: "example.com/main:1", resources: {requests: {cpu: 1}}}]}`, kind, name, replicas)
}

// copiesOf counts the copies of some objects on all members.
func copiesOf(s *harness.Scenario, objects ...string) harness.View {
	return func() (string, error) {
		count := 0
		for _, object := range objects {
			members, err := s.Copies(object, "")()
			if err != nil {
				return "", err
			}
			count += strings.Count(members, "member-")
		}
		return fmt.Sprint(count), nil
	}
}

func TestConcurrentAppliesAndARestartStayWithinAFleetQuota(t *testing.T) {
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	refused(t, s, strings.Replace(fleetQuota(1), "requests.cpu", "services", 1), "spec.hard[services]: is not counted")
	s.Apply(fleetQuota(4))
	s.InForce("fleetquota/team")
	refused(t, tenant, fleetQuota(400), "forbidden")
	refused(t, tenant, tenantPolicy("PlacementPolicy", "{onRemoval: Keep}"), "no longer counts")
	tenant.Apply(tenantPolicy("PlacementPolicy", "{}"))

	var objects []string
	var applies sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		objects = append(objects, "deployment/"+name)
		applies.Go(func() {
			if output, err := s.TryApply(oneCPUEach("Deployment", name, 1)); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	applies.Wait()
	s.Eventually(copiesOf(s, objects...), "4")
	s.Eventually(func() (string, error) { return tenant.TryKubectl("get", "fleetquota/team", "-o", "jsonpath="+usedCPU) }, "4")

	s.RestartControllers()
	s.Eventually(having(func() (string, error) { return tenant.TryApply(oneCPUEach("Deployment", "late", 1)) }, "is over quota"))
	s.Eventually(s.Placement("deployment/late", `{.status.conditions[?(@.type=="Scheduled")].reason}`), "OverQuota")
	s.Apply(fleetQuota(1))
	s.Eventually(s.Hub("fleetquota/team", "{.status.summary}"), "requests.cpu: 4/1")
	s.Consistently(copiesOf(s, append(objects, "deployment/late")...), "4", time.Second)
}

func TestAHandWrittenPlacementGetsOnlyWhatAFleetQuotaAdmits(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	s.Apply(fleetQuota(3))
	s.InForce("fleetquota/team")
	tenant.Apply(oneCPUEach("Deployment", "web", 2))
	warning := tenant.Apply(byHand("web", webTarget, "clusters: [{name: member-1}, {name: member-2}]"))
	if want := "member-2: FleetQuota team: too little is left of requests.cpu=3"; !strings.Contains(warning, want) {
		t.Errorf("want a warning with %q, got: %s", want, warning)
	}
	s.Eventually(s.Copies("deployment/web", "{.spec.replicas}"), "member-1=2")
	s.Eventually(s.Hub("fleetquota/team", "{.status.used.clusters}"), `{"member-1":{"requests.cpu":"2"}}`)

	s.Eventually(having(func() (string, error) { return tenant.TryKubectl("scale", "deployment/web", "--replicas=9") }, "is over quota"))
	s.Eventually(s.Placement("deployment/web", copyStates), "member-1=Held member-2=Refused ")
	s.Consistently(s.Copies("deployment/web", "{.spec.replicas}"), "member-1=2", time.Second)

	s.Apply(fleetQuota(18))
	s.Eventually(s.Copies("deployment/web", "{.spec.replicas}"), "member-1=9 member-2=9")
}

func TestAFleetsDefaultDividesAStatefulSetWithDistinctOrdinals(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	const numbers = "{.spec.replicas}@{.spec.ordinals.start}"
	s.Apply(platformPolicy("ClusterReplicaSchedulingPreference", "StatefulSet", "weight: 1"))
	s.InForce("clusterreplicaschedulingpreference/" + s.Namespace)
	tenant.Apply(tenantPolicy("PlacementPolicy", "{clusters: {names: [member-2, member-3]}}"), oneCPUEach("StatefulSet", "db", 4))
	s.Eventually(s.Copies("statefulset/db", numbers), "member-2=2@ member-3=2@1000")
	tenant.Apply(tenantPolicy("PlacementPolicy", "{}"), oneCPUEach("StatefulSet", "db", 9))
	s.Eventually(s.Copies("statefulset/db", numbers), "member-1=3@2000 member-2=3@ member-3=3@1000")
}

func TestAnUndoTakesNoQuotaThatHasBeenGivenBack(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	const size = "{.spec.template.spec.containers[0].resources.requests.cpu}"
	rollOut := func(cpu string) (revision string) {
		s.Eventually(s.Copies("deployment/web", size), "member-1="+cpu)
		generation := s.Now(s.On("member-1", "deployment/web", "{.metadata.generation}"))
		s.Kubectl("--context=member-1", "patch", "deployment/web", "--subresource=status", "--type=merge", "-p", `{"status": {"observedGeneration": `+generation+`,
			"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1,
			"conditions": [{"type": "Available", "status": "True"}, {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]}}`)
		s.Eventually(s.Placement("deployment/web", "{.status.rollout.sourceVersion} {.status.rollout.state} {.status.rollout.history[0].proven}"),
			s.Now(s.Hub("deployment/web", "{.metadata.generation}"))+" Complete true")
		return s.Now(s.Placement("deployment/web", "{.status.rollout.revision}"))
	}
	s.Apply(fleetQuota(1))
	s.InForce("fleetquota/team")
	tenant.Apply(tenantPolicy("PlacementPolicy", "{clusters: {names: [member-1]}, rollout: {}}"), oneCPUEach("Deployment", "web", 1))
	rollOut("1")

	tenant.Kubectl("set", "resources", "deployment/web", "--requests=cpu=250m")
	const used = usedCPU + `+{.status.used.releasing.requests\.cpu}`
	s.Eventually(s.Hub("fleetquota/team", used), "250m+750m")
	smaller := rollOut("250m")
	s.Eventually(s.Hub("fleetquota/team", used), "250m+")

	tenant.Apply(fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: RolloutAction\nmetadata: {name: back}\nspec: {target: %s, action: Undo, revision: %q, by: %s}", webTarget, smaller, tenant.User))
	s.Eventually(having(s.Placement("deployment/web", "{.status.clusters[*].message}"), "put it in the source instead"))
	s.Consistently(s.Copies("deployment/web", size), "member-1=250m", time.Second)
}

package pods

import (
	"fmt"
	"strings"
	"testing"
)

func TestHelmWaitsForTheWholeFleet(t *testing.T) {
	const undivided = "resources: [{names: [other]}]"
	for name, shape := range map[string]struct {
		kind, values, preference string
		ready                    []int // on each member
	}{
		"full copies":       {"Deployment", "replicas=2", undivided, []int{2, 2}},
		"divided":           {"Deployment", "replicas=2", "", []int{1, 1}},
		"a larger total":    {"Deployment", "replicas=1", "totalReplicas: 4", []int{2, 2}},
		"a smaller total":   {"Deployment", "replicas=5", "totalReplicas: 2", []int{1, 1}},
		"an autoscaler":     {"Deployment", "replicas=1,autoscaled=true", "resources: [{kinds: [Deployment]}]", []int{2, 2}},
		"no replicas":       {"Deployment", "replicas=0", "", nil},
		"a total of none":   {"Deployment", "replicas=2", "totalReplicas: 0", nil},
		"full StatefulSets": {"StatefulSet", "replicas=1", undivided, []int{1, 1}},
		"DaemonSets":        {"DaemonSet", "replicas=0", undivided, []int{3, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := fleet.Scenario(t)
			// One member lags, so that a wait which ends with the first is caught.
			s.Apply(policy("OverridePolicy", "slow", "resources: [{workloads: true}], rules: [{clusters: {names: [member-2]}, merge: {spec: {minReadySeconds: 1}}}]"))
			s.InForce("overridepolicy/slow")
			intend(s, "", shape.preference)

			workload := strings.ToLower(shape.kind) + "/web"
			expect := func(after string, version int) {
				t.Helper()
				var want []string
				for i, n := range shape.ready {
					want = append(want, fmt.Sprintf("member-%d=images.example.com/app:%d,%d,%[3]d", i+1, version, n))
				}
				const state = "{..image},{.status.updatedReplicas}{.status.updatedNumberScheduled},{.status.availableReplicas}{.status.numberAvailable}"
				fields := state
				if shape.kind == "StatefulSet" {
					fields = strings.Replace(state, "available", "ready", 1) // all that either tool asks of one
				}
				if got := s.Now(s.Copies(workload, fields)); got != strings.Join(want, " ") {
					t.Errorf("after %s the members have %q, want %q", after, got, want)
				}
			}
			release := func(verb string, version int, flags ...string) {
				t.Helper()
				s.Helm(append([]string{verb, "web", "testdata/shapes", "--set", fmt.Sprintf("kind=%s,version=%d,%s", shape.kind, version, shape.values)}, flags...)...)
			}
			release("install", 1, "--wait", "--timeout=3m")
			if name == "an autoscaler" {
				s.Eventually(s.Copies(workload, running), "member-1=2/2 member-2=2/2") // it may come after its target
			} else {
				expect("install", 1)
			}
			release("upgrade", 2, "--wait", "--timeout=3m")
			expect("upgrade", 2)
			s.Helm("rollback", "web", "--wait", "--timeout=3m")
			expect("rollback", 1)
			release("upgrade", 3)
			s.Kubectl("rollout", "status", workload, "--timeout=3m")
			expect("rollout status", 3)
		})
	}
}

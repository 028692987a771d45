package pods

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

func job(name, spec string) string {
	return fmt.Sprintf(`
apiVersion: batch/v1
kind: Job
metadata: {name: %s}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: work, image: "images.example.com/work:1"}]}}, %s}`, name, spec)
}

// podsEverCreated counts the namespace's Pods on all members, by their API servers' own records.
func podsEverCreated(s *harness.Scenario) harness.View {
	return func() (string, error) {
		var count int
		for _, member := range fleet.Members {
			writes, err := member.Writes()
			if err != nil {
				return "", err
			}
			count += len(slices.DeleteFunc(writes, func(w controlplane.Write) bool {
				return w.Verb != "create" || w.Resource != "pods" || w.Namespace != s.Namespace
			}))
		}
		return strconv.Itoa(count), nil
	}
}

const jobsOnly = "resources: [{kinds: [Job]}], "

func TestJobsAreDividedAndRunOnce(t *testing.T) {
	s := fleet.Scenario(t)
	intend(s, "", jobsOnly+"perCluster: {member-1: {weight: 2}}")
	s.Apply(job("kept", "completions: 6, parallelism: 3"), job("swept", "completions: 3, parallelism: 3, ttlSecondsAfterFinished: 0"))

	s.Eventually(s.Copies("job/kept", "{.status.succeeded}/{.spec.completions}x{.spec.parallelism}"), "member-1=4/4x2 member-2=2/2x1")
	s.Eventually(s.Hub("job/kept", "{.status.succeeded} "+harness.Condition("Complete")), "6 True")
	s.Eventually(s.Hub("job/swept", ""), harness.Absent)
	s.Eventually(s.Copies("job/swept", ""), "")
	s.Eventually(podsEverCreated(s), "9")

	// Each of these would move or recreate a Deployment's replicas.
	s.Kubectl("--context=member-2", "delete", "job/kept")
	intend(s, "clusters: {names: [member-2]}", jobsOnly+"rebalance: true")
	s.RestartControllers()
	s.Consistently(podsEverCreated(s), "9", settled)
}

func TestIndexedJobGoesWhole(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	intend(s, `score: "cluster.name == 'member-2' ? 1 : 0"`, jobsOnly)
	s.Apply(job("indexed", "completionMode: Indexed, completions: 4, parallelism: 2"))
	s.Eventually(s.Copies("job/indexed", "{.status.completedIndexes}"), "member-2=0-3")
}

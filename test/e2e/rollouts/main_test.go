// Package rollouts tests a release as its tenant and its approver meet it. The member canary is in push mode, and
// production in pull mode. No Pods run, so the tests say how the copies fare.
package rollouts

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

const (
	canary, production = "canary", "production"

	web   = "deployment/web"
	image = "{.spec.template.spec.containers[0].image}"
	asks  = "{.status.rollout.stages[*].asks}"
	state = "{.status.rollout.state}"
)

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: []string{canary, production}, Pull: []string{production}}
	opts.Hub.Probe.Interval.Duration = time.Second
	opts.Hub.HandoverTimeout.Duration, opts.Hub.QuietPeriod.Duration = time.Second, 50*time.Millisecond
	os.Exit(fleet.Run(m, opts))
}

// team is the people of one namespace.
type team struct {
	*harness.Scenario // the platform's administrator
	tenant, approver  *harness.Scenario
	t                 *testing.T
}

func newTeam(t *testing.T) *team {
	t.Parallel()
	s := fleet.Scenario(t)
	return &team{s, s.As("edit"), s.As("celfed-approver"), t}
}

func object(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: celfed.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}

func deployment(image string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "` + image + `"}]}}}}`
}

// action is one on web, in a user's name.
func action(name string, by *harness.Scenario, spec string) string {
	return object("RolloutAction", name, "target: {apiVersion: apps/v1, kind: Deployment, name: web}, by: "+by.User+", "+spec)
}

func (s *team) expect(output string, parts ...string) {
	s.t.Helper()
	words := strings.Join(strings.Fields(output), " ")
	for _, part := range parts {
		if !strings.Contains(words, strings.ReplaceAll(part, "$NS", s.Namespace)) {
			s.t.Errorf("%q is not in:\n%s", part, output)
		}
	}
}

// celfed runs a command as a user. It must end with a status and print each of the parts.
func (s *team) celfed(as *harness.Scenario, command string, status int, parts ...string) {
	s.t.Helper()
	args := strings.Fields(strings.ReplaceAll(command, "$NS", s.Namespace))
	if as.User != "" {
		args = append(args, "--as", as.User, "-n", s.Namespace)
	}
	output, got := s.Celfed(args...)
	if s.expect(output, parts...); got != status {
		s.t.Fatalf("celfed %s: exit status %d, want %d:\n%s", command, got, status, output)
	}
}

func (s *team) refused(as *harness.Scenario, manifest, why string) {
	s.t.Helper()
	output, err := as.TryApply(manifest)
	if s.expect(output, why); err == nil {
		s.t.Fatalf("%s may apply %s", as.User, manifest)
	}
}

// report waits until a member has an image, and gives its copy a status.
func (s *team) report(member, want, status string) {
	s.t.Helper()
	s.Eventually(s.On(member, web, image), want)
	s.Kubectl("--context", member, "patch", web, "--subresource=status", "--type=merge", "-p",
		`{"status": {"observedGeneration": `+s.Now(s.On(member, web, "{.metadata.generation}"))+`, `+status+`}}`)
}

func (s *team) runs(member, want string) {
	s.t.Helper()
	s.report(member, want, `"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1, "conditions": [
  {"type": "Available", "status": "True"}, {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]`)
}

func (s *team) fails(member, want string) {
	s.t.Helper()
	s.report(member, want, `"conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]`)
}

func (s *team) awaitProven(change string) {
	s.t.Helper()
	s.Eventually(s.Placement(web, state+" {.status.rollout.history[0].change} {.status.rollout.history[0].proven}"), "Complete "+change+" true")
}

func (s *team) revision() string { return s.Now(s.Placement(web, "{.status.rollout.revision}")) }

// Package defaults tests that ordinary applications and ordinary mistakes cause no outage. Its hub waits for
// the end of an apply, as a real one does. Of its three members, member-3 is in pull mode.
package defaults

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
	uid      = "{.metadata.uid}"
	replicas = "{.spec.replicas}"
	reason   = `{.status.conditions[?(@.type=="Scheduled")].reason}`
	// settled is how long a state must last to count as stable: longer than a handover.
	settled = 2 * time.Second
)

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: sandbox.MemberNames(3), Pull: []string{"member-3"}}
	opts.Hub.Probe.Interval.Duration = time.Second
	opts.Hub.HandoverTimeout.Duration = time.Second // no Pods run
	opts.Hub.QuietPeriod.Duration = 4 * time.Second // kubectl can stall for the default's length on a busy machine
	os.Exit(fleet.Run(m, opts))
}

func policy(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: celfed.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}

func placement(spec string) string  { return policy("PlacementPolicy", "default", spec) }
func preference(spec string) string { return policy("ReplicaSchedulingPreference", "default", spec) }

// workload is a Deployment or a StatefulSet with the further fields of spec.
func workload(kind, name string, count int, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %[2]s}, spec: {replicas: %d, selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: app, image: "images.example.com/app:1"}]}}, %[4]s}}`, kind, name, count, spec)
}

func service(name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {app: %[1]s}, ports: [{port: 80}]}}", name)
}

func job(name string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "images.example.com/app:1"}]}}}}`, name)
}

// celfed runs a command, which must end with a status and print each of the parts.
func celfed(t *testing.T, s *harness.Scenario, command string, status int, parts ...string) {
	t.Helper()
	output, got := s.Celfed(strings.Fields(command)...)
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("celfed %s does not say %q:\n%s", command, part, output)
		}
	}
	if got != status {
		t.Fatalf("celfed %s: exit status %d, want %d:\n%s", command, got, status, output)
	}
}

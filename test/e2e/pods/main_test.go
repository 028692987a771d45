// Package pods tests what celfed does about Pods that really are scheduled: on two members, each
// with a controller manager, a scheduler and three simulated Nodes of 4 CPUs.
package pods

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

const (
	probeInterval       = 500 * time.Millisecond
	unschedulablePeriod = 2 * time.Second
	// settled is how long a state must last to count as stable: several probes and decisions.
	settled = 3 * time.Second

	replicas = "{.spec.replicas}"
	running  = "{.status.readyReplicas}/{.spec.replicas}"
)

var fleet harness.Fleet

func TestMain(m *testing.M) {
	opts := sandbox.Options{Members: sandbox.MemberNames(2), Pods: true}
	opts.Hub.Probe.Interval.Duration = probeInterval
	opts.Hub.UnschedulablePeriod.Duration = unschedulablePeriod
	opts.Hub.QuietPeriod.Duration = 50 * time.Millisecond
	os.Exit(fleet.Run(m, opts))
}

// policy is a manifest of one of celfed's kinds, with spec in YAML's flow style.
func policy(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}", kind, name, spec)
}

func placement(spec string) string  { return policy("PlacementPolicy", "default", spec) }
func preference(spec string) string { return policy("ReplicaSchedulingPreference", "default", spec) }

// intend applies the namespace's placement policy and preference, and waits until they are in force.
func intend(s *harness.Scenario, placementSpec, preferenceSpec string) {
	s.Apply(placement(placementSpec), preference(preferenceSpec))
	s.InForce("placementpolicy/default", "replicaschedulingpreference/default")
}

// deployment is a manifest whose Pods each ask for cpu, and have the further fields of podSpec.
func deployment(name string, count int, cpu, podSpec string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: app, image: "images.example.com/app:1", resources: {requests: {cpu: %[3]q}}}], %[4]s}`,
		name, count, cpu, podSpec)
}

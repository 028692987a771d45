package fleetview

import (
	"fmt"
	"testing"
)

func TestGetEndsWithTheFleetsTotals(t *testing.T) {
	t.Parallel()
	const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: %d, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: "images.example.com/main:1"}]}}}}`
	s := fleet.Scenario(t)
	s.ApplyOn(one, namespace, fmt.Sprintf(deployment, "alone", 1), fmt.Sprintf(deployment, "web", 3))
	s.ApplyOn(two, namespace, fmt.Sprintf(deployment, "web", 2))
	for _, member := range []string{one, two} {
		s.Kubectl("--context", member, "patch", "deployment/web", "--subresource=status", "--type=merge", "--patch", `{"status": {"replicas": 2, "readyReplicas": 2, "updatedReplicas": 1}}`)
	}
	expect(t, celfed(t, s, "get", "deployments"), `AGE alone member-1 0/1 .* web member-2 2/2 1 0 \w+ web \(total\) 4/5 2 0$`)
	expect(t, celfed(t, s, "get", "deployments,configmaps", "-o=wide", "--show-labels"), `deployment.apps/web \(total\) 4/5 2 0 <none>$`)
	expect(t, celfed(t, s, "get", "deployments", "--no-headers"), `web member-2 2/2 1 0 \w+$`)
}

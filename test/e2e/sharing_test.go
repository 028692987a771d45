package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
)

// documentedType returns the FederatedType of a name from the manual.
func documentedType(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/reference/types.md")
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(string(page), "```") {
		if manifest, ok := strings.CutPrefix(block, "yaml\n"); ok && strings.Contains(manifest, "name: "+name) {
			return manifest
		}
	}
	t.Fatalf("the manual has no FederatedType %s", name)
	return ""
}

func TestAnOperatorOnTheMemberScalesTheTarget(t *testing.T) {
	t.Parallel()
	const kind, scaler = "scaledobjects.keda.sh", "scaledobjects.keda.sh/queue"
	s := fleet.Scenario(t)
	for _, cluster := range []string{sandbox.HubName, "member-1", "member-2"} {
		s.ApplyOn(cluster, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: `+kind+`}, spec: {
          group: keda.sh, scope: Namespaced, names: {kind: ScaledObject, plural: scaledobjects}, versions: [{name: v1alpha1, served: true, storage: true,
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
		s.Kubectl("--context", cluster, "wait", "customresourcedefinition/"+kind, "--for=condition=Established")
	}
	s.Apply(documentedType(t, kind), platformPolicy("Guardrail", "Deployment", `validations: [{expression: "object.spec.replicas <= 9", message: at most 9}]`))
	s.InForce("federatedtype/"+kind, "guardrail/"+s.Namespace)
	s.Apply(tenantPolicy("PlacementPolicy", "{resources: [{kinds: [Deployment]}], clusters: {names: [member-1, member-2]}}"), webDeployment(0),
		`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: queue}, spec: {scaleTargetRef: {name: web}, maxReplicaCount: 8}}`)
	s.Eventually(s.Copies(scaler, "{.spec.maxReplicaCount}"), "member-1=8 member-2=8")
	s.Eventually(having(s.On("member-1", "deployment/web", `{.metadata.annotations.celfed\.io/copy}`), `"autoscaled":true`))

	// The test scales as the operator would.
	s.Kubectl("--context=member-1", "scale", "deployment/web", "--replicas=5")
	s.Kubectl("label", "deployment/web", "edition=two")
	s.Eventually(s.Copies("deployment/web", "{.spec.replicas}@{.metadata.labels.edition}"), "member-1=5@two member-2=0@two")

	s.Kubectl("patch", scaler, "--type=merge", "--patch", `{"spec": {"fallback": {"replicas": 30}}}`)
	s.Eventually(s.Placement("deployment/web", copyStates), "member-1=Held member-2=Held ")
	s.Consistently(s.On("member-1", scaler, "{.spec.fallback}"), "", time.Second)
	s.Eventually(having(func() (string, error) {
		return s.TryKubectl("get", "reports.openreports.io", "-o", "jsonpath={..message}")
	}, "ScaledObject queue can scale it to 30: at most 9"))
}

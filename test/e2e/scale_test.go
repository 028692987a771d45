package e2e

import (
	"strings"
	"testing"
)

func TestANewPolicyDoesNotStopScaling(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	tenant.Apply(webDeployment(6), tenantPolicy("PlacementPolicy", `{clusters: {names: [member-1, member-2]}}`),
		tenantPolicy("OverridePolicy", `{resources: [{kinds: [Deployment]}], rules: [{clusters: {names: [member-2]}, merge: {spec: {minReadySeconds: 1}}}]}`))
	counts := s.Copies("deployment/web", "{.spec.replicas}")
	s.Eventually(counts, "member-1=6 member-2=6")
	enforce := func(expression string) {
		s.Apply(platformPolicy("ValidationPolicy", "Deployment", `validations: [{expression: "`+expression+`", message: broken}]`))
		s.InForce("validationpolicy/" + s.Namespace)
	}
	scale := func(replicas string, passes bool) {
		t.Helper()
		if output, err := tenant.TryKubectl("scale", "deployment/web", "--replicas="+replicas); (err == nil) != passes || !strings.Contains(output, "broken") {
			t.Fatalf("scaling to %s: %v: %s", replicas, err, output)
		}
	}

	enforce("object.spec.replicas <= 12 && containers.all(c, c.image == 'approved')")
	refused(t, tenant, webDeployment(7), "broken")
	scale("13", false)
	scale("8", true)
	s.Eventually(counts, "member-1=8 member-2=8")

	tenant.Kubectl("delete", "overridepolicy", "--all")
	tenant.Apply(tenantPolicy("ReplicaSchedulingPreference", `{}`))
	scale("12", true)
	s.Eventually(counts, "member-1=6 member-2=6")

	enforce("object.spec.replicas <= 4")
	scale("13", false)
	scale("10", true)
	s.Eventually(counts, "member-1=5 member-2=5")
}

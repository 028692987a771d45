package addons

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

const configuration = "validatingwebhookconfiguration/ingress-admission"

func helm(t *testing.T, s *harness.Scenario, args ...string) (string, error) {
	path, err := controlplane.Find("helm")
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(t.Context(), path, append(args, "--namespace", s.Namespace)...)
	cmd.Env = []string{"KUBECONFIG=" + fleet.Kubeconfig(), "HOME=" + t.TempDir()}
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("helm %s: %w\n%s", args[0], err, output)
	}
	return string(output), err
}

// guidesPolicy is the one that the guide gives for a whole release.
func guidesPolicy(t *testing.T) string {
	guide, err := os.ReadFile("../../../docs/guides/platform/add-ons.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(guide)[1]
	return strings.Replace(string(example), "namespaces: [ingress]", "namespaces: [$NS]", 1)
}

func finish(s *harness.Scenario, job string) {
	s.Eventually(s.Copies(job, ""), both)
	for _, member := range fleet.Members {
		finishOn(s, member.Name, job)
	}
}

// finishOn does what the member's Job controller would.
func finishOn(s *harness.Scenario, member, job string) {
	const at = `"2026-01-01T00:00:00Z"`
	s.Kubectl("--context", member, "patch", job, "--subresource=status", "--type=merge", "-p", `{"status": {"succeeded": 1, "startTime": `+at+`, "completionTime": `+at+`,
		"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}`)
}

func TestOnePolicyDeliversAWholeRelease(t *testing.T) {
	s := fleet.Scenario(t)
	parts := []string{
		"customresourcedefinition/backends.ingress.example.com", "clusterrole/ingress", "clusterrolebinding/ingress", "ingressclass/ingress", configuration,
		"serviceaccount/controller", "deployment/controller", "service/admission",
	}
	leftBehind := []string{"CustomResourceDefinition backends.ingress.example.com", "ClusterRole ingress", "IngressClass ingress", "ValidatingWebhookConfiguration ingress-admission"}
	ingress := func(cluster string) harness.View {
		return outcome(s, "failed calling webhook", "--context", cluster, "create", "ingress", "web", "--rule=example.com/=web:80")
	}

	namespaceOnly := policy("PlacementPolicy", "all", "jobs: Everywhere")
	s.Apply(namespaceOnly)
	s.InForce("placementpolicy/all")
	installed := make(chan error, 1)
	go func() {
		_, err := helm(t, s, "install", "ingress", "testdata/ingress")
		installed <- err
	}()
	finish(s, "job/create-certificate")
	finish(s, "job/inject-certificate")
	s.Must(<-installed)

	t.Log("A policy for the namespace leaves half of it behind, which is listed, and the hub calls no webhook.")
	s.Eventually(statusLacks(t, append(leftBehind, "!Deployment "+s.Namespace+"/controller: ")...), "")
	s.Eventually(s.Hub(configuration, "{.webhooks[0].matchConditions[*].name}"), "celfed.io/members-only")
	s.Eventually(ingress("hub"), "accepted")
	rendered, err := helm(t, s, "template", "ingress", "testdata/ingress", "--include-crds")
	s.Must(err)
	plan := func(policy string, phrases ...string) harness.View {
		input := strings.Join([]string{rendered, strings.ReplaceAll(policy, "$NS", s.Namespace), "{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: a}, spec: {mode: Pull}}"}, "\n---\n")
		return lacking(t, "plan -f - -n "+s.Namespace, input, phrases...)
	}
	s.Eventually(plan(namespaceOnly, append(leftBehind, "Backend/fallback")...), "")

	t.Log("The guide's policy delivers all of it.")
	s.Apply(guidesPolicy(t))
	s.Eventually(plan(guidesPolicy(t), "!not placed", "exit status 0"), "")
	for _, part := range append(parts, "backends.ingress.example.com/fallback") {
		s.Eventually(s.Copies(part, ""), both)
	}
	s.Eventually(statusLacks(t, "!ingress-admission", "!IngressClass", "!backends.ingress"), "")
	for _, member := range fleet.Members {
		s.Eventually(ingress(member.Name), "refused")
		s.Kubectl("--context", member.Name, "patch", configuration, "--type=json", "-p", `[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "Y2E="}]`)
	}

	t.Log("An upgrade keeps each member's own certificate, and the hub's condition.")
	_, err = helm(t, s, "upgrade", "ingress", "testdata/ingress", "--set", "timeout=5")
	s.Must(err)
	s.Eventually(s.Copies(configuration, "{.webhooks[0].timeoutSeconds},{.webhooks[0].clientConfig.caBundle}"), "member-1=5,Y2E= member-2=5,Y2E=")
	s.Eventually(ingress("hub"), "accepted")

	_, err = helm(t, s, "uninstall", "ingress")
	s.Must(err)
	for _, part := range parts[1:] {
		s.Eventually(s.Copies(part, ""), "")
	}
}

package membership

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

func TestJoinLeaveAndRejoin(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		o.Eventually(o.traces(spare), "")
		o.expect(o.celfed("join", spare, "--mode", mode, "--dry-run"), "hub create MemberCluster spare", "nothing was changed")
		o.Consistently(o.traces(spare), "", 200*time.Millisecond)

		o.expect(o.join(mode, "--label", "region=eu"), "spare joined")
		kubeSystem := o.Now(o.On(spare, "namespace/kube-system", "{.metadata.uid}"))
		o.Eventually(o.Hub("membercluster/spare", "{.metadata.labels.region} {.spec.clusterID}"), "eu "+kubeSystem)
		if again := o.celfed("join", spare); again != "spare is a member already\n" {
			o.t.Errorf("joining again:\n%s", again)
		}

		o.Apply(everywhere, divided, web, configMap("stays", "a"), configMap("goes", "a"))
		o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=2")
		o.Eventually(o.state("configmap/stays", spare), "Healthy")
		o.Eventually(o.state("configmap/goes", spare), "Healthy")
		kept := o.Now(o.On(spare, "configmap/stays", "{.metadata.uid}"))

		o.celfed("leave", spare, "--keep")
		o.Eventually(o.traces(spare), "")
		o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=4")
		o.Kubectl("delete", "configmap/goes")
		o.Apply(configMap("stays", "b"))
		o.Eventually(o.Copies("configmap/goes", ""), "spare")
		o.Eventually(o.Copies("configmap/stays", "{.data.value}"), "spare=a steady=b")

		o.join(mode)
		o.Eventually(o.On(spare, "configmap/stays", "{.metadata.uid} {.data.value}"), kept+" b")
		o.Eventually(o.Copies("configmap/goes", ""), "")
		o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=2")

		o.expect(o.celfed("leave", spare, "--timeout", "2m"), "spare left")
		o.Consistently(o.Copies("deployment/web", replicas), "steady=4", 200*time.Millisecond)
		o.Consistently(o.Copies("configmap/stays", ""), "steady", 200*time.Millisecond)
		o.Eventually(o.traces(spare), "")
	})
}

func TestCordonDrainAndStatus(t *testing.T) {
	o := begin(t)
	o.join("push")
	o.Apply(everywhere, divided, web, configMap("old", "a"))
	o.Eventually(o.Copies("deployment/web", replicas), "spare=2 steady=2")
	o.Eventually(o.Copies("configmap/old", ""), "spare steady")

	o.celfed("cordon", spare)
	o.Apply(configMap("new", "a"), configMap("old", "b"))
	o.Eventually(o.Copies("configmap/old", "{.data.value}"), "spare=b steady=b")
	o.Eventually(o.Copies("configmap/new", ""), "steady")

	o.celfed("drain", spare, "--timeout", "2m")
	o.Consistently(o.Copies("deployment/web", replicas), "steady=4", 200*time.Millisecond)
	o.Eventually(o.Placement("deployment/web", `{.status.conditions[?(@.type=="Healthy")].reason}`), "Progressing")
	status, _ := o.Celfed("status", "--all")
	o.expect(status, "celfed v0.0.0-test", "spare Push Ready,Cordoned,Drained", "steady Pull Ready", "Deployment "+o.Namespace+"/web Progressing")

	o.celfed("uncordon", spare)
	o.Eventually(o.Copies("configmap/new", ""), "spare steady")

	o.Apply(`{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: pinned},
  spec: {target: {apiVersion: v1, kind: ConfigMap, name: old}, clusters: [{name: spare}]}}`)
	output, exit := o.Celfed("leave", spare)
	o.expect(output, "the hand-written Placement "+o.Namespace+"/pinned names spare")
	if exit != 2 || o.Now(o.Hub("membercluster/spare", "{.metadata.deletionTimestamp}")) != "" {
		t.Errorf("a departure that cannot end was begun; exit status %d", exit)
	}
}

func TestForcedLeaveNeedsNoMemberAndLeavesItAlone(t *testing.T) {
	o := begin(t)
	o.join("push")
	o.Apply(everywhere, configMap("left", "a"))
	o.Eventually(o.Copies("configmap/left", ""), "spare steady")

	o.celfed("leave", spare, "--force", "--member-context", "no-such-context")
	o.Eventually(o.Decision("configmap/left"), "steady")
	if left := o.Now(o.traces(spare)); strings.Contains(left, "hub:") || !strings.Contains(left, "spare:ServiceAccount") {
		t.Errorf("left: %s", left)
	}

	o.celfed("leave", spare)
	o.Eventually(o.traces(spare), "")
	o.Consistently(o.Copies("configmap/left", ""), "spare steady", 200*time.Millisecond)
}

func TestTokensAreRenewed(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		o.join(mode, "--token-lifetime", "1h")
		keeper, namespace, secret := sandbox.HubName, "celfed-system", "secret/celfed-member-spare"
		if mode == "pull" {
			keeper, namespace, secret = spare, "celfed-member-spare", "secret/hub"
		}
		token := o.In(namespace).On(keeper, secret, "{.data.token}")
		first := o.Now(token)
		if first == base64.StdEncoding.EncodeToString([]byte(fleet.Server(spare).Config().BearerToken)) {
			o.t.Error("the administrator's token was stored")
		}
		due := o.In(namespace).On(keeper, secret, `{.metadata.annotations.celfed\.io/renew-after}`)
		isAThirdAway := func() (string, error) {
			text, err := due()
			at, _ := time.Parse(time.RFC3339, text)
			return time.Until(at).Round(10 * time.Minute).String(), err
		}
		o.Eventually(isAThirdAway, "20m0s")

		o.In(namespace).Kubectl("--context", keeper, "annotate", "--overwrite", secret, "celfed.io/renew-after=2001-01-01T00:00:00Z")
		o.Eventually(isAThirdAway, "20m0s")
		if o.Now(token) == first {
			o.t.Error("the token is the same")
		}
		o.Apply(only(spare), configMap("after", "a"))
		o.Eventually(o.state("configmap/after", spare), "Healthy")
	})
}

func TestLimitedRoles(t *testing.T) {
	inBothModes(t, func(o *operator, mode string) {
		outside := &operator{fleet.Scenario(o.t), o.t, o.ctx}
		mayNot := func(args ...string) {
			o.t.Helper()
			answer, _ := o.TryKubectl(append([]string{"--context", spare, "--as", sandbox.CelfedUserOn(spare), "auth", "can-i"}, args...)...)
			if !strings.HasSuffix(answer, "no") {
				o.t.Errorf("can-i %v: %s", args, answer)
			}
		}
		const secret = "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: value}}"

		o.join(mode, "--namespaces", o.Namespace, "--types", "cm,deployments.apps")
		o.Apply(only(spare), web, configMap("inside", "a"), secret)
		outside.Apply(only(spare), configMap("outside", "a"))
		o.Eventually(o.Copies("deployment/web", replicas), "spare=4")
		// A copy that sets a variable twice is replaced, and not applied.
		for _, value := range []string{"a", "b"} {
			o.Kubectl("patch", "deployment/web", "--type=json", "--patch",
				`[{"op": "add", "path": "/spec/template/spec/containers/0/env", "value": [{"name": "V", "value": "-"}, {"name": "V", "value": "`+value+`"}]}]`)
			o.Eventually(o.Copies("deployment/web", "{.spec.template.spec.containers[0].env[1].value}"), "spare="+value)
		}
		o.Eventually(o.state("configmap/inside", spare), "Healthy")
		o.Eventually(o.state("namespace/$NS", spare), "Healthy")
		o.Eventually(o.Placement("secret/key", `{.status.rejected[?(@.clusters[0]=="spare")].stage}`), "Filter")
		o.Eventually(outside.Placement("configmap/outside", `{.status.rejected[?(@.clusters[0]=="spare")].message}`), "celfed's role there is limited to other namespaces")
		mayNot("list", "configmaps", "--all-namespaces")
		mayNot("get", "secrets")
		o.Kubectl("--context", spare, "delete", "configmap/inside")
		o.Eventually(o.Copies("configmap/inside", ""), "spare")

		o.celfed("join", spare, "--namespaces", "*")
		o.Eventually(outside.Copies("configmap/outside", ""), "spare")
		o.Eventually(o.On(spare, "rolebinding/celfed-member-spare", ""), harness.Absent)
		mayNot("get", "secrets")
		o.Kubectl("delete", "deployment/web")
		o.Eventually(o.Copies("deployment/web", ""), "")

		// A copy outside a narrowed limit stays, and would keep the member from ever leaving.
		o.Eventually(outside.state("configmap/outside", spare), "Healthy")
		o.celfed("join", spare, "--namespaces", o.Namespace)
		o.Eventually(outside.Placement("configmap/outside", "{.status.clusters[0].message}"), "celfed's role on the member is limited to other namespaces")
		output, exit := o.Celfed("leave", spare)
		if o.expect(output, "no longer reaches the copy of"); exit != 2 || o.Now(outside.Copies("configmap/outside", "")) != spare {
			o.t.Errorf("a departure that cannot end was begun, or the copy has gone; exit status %d", exit)
		}
	})
}

func TestAnotherClusterIsNotTakenForAMember(t *testing.T) {
	o := begin(t)
	o.join("push")
	id := o.Now(o.Hub("membercluster/spare", "{.spec.clusterID}"))
	identify := func(id string) {
		o.Kubectl("patch", "membercluster/spare", "--type=merge", "--patch", `{"spec": {"clusterID": "`+id+`"}}`)
	}
	defer identify(id)
	identify("") // as if it had been registered by hand
	output, _ := o.Celfed("join", "twice", "--member-context", spare, "--dry-run")
	o.expect(output, "is already the member spare")

	identify("a-cluster-that-was-replaced")
	o.Eventually(o.Hub("membercluster/spare", `{.status.conditions[?(@.reason=="WrongCluster")].type}`), "Ready Joined")
}

func TestHubDescribesItself(t *testing.T) {
	o := beside(t)
	config := fleet.Hub.Config()
	id := o.Now(o.Hub("namespace/kube-system", "{.metadata.uid}"))
	o.Eventually(o.Hub("hub/hub", "{.status.id} {.status.server} {.status.caBundle}"), id+" "+config.Host+" "+base64.StdEncoding.EncodeToString(config.CAData))
	o.Eventually(o.Hub("hub/hub", "{.status.service.namespace}/{.status.service.name} {.status.kubeconfigSecretRef.name} {.status.version} {.status.dedicated}"),
		"hosting/api admin v0.0.0-test true")
	o.expect(o.Now(o.Hub("hub/hub", "{.status.controllers}")), "admission", "propagation")
}

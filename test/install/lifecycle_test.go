package install

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

const (
	applyPolicy  = "kubectl apply -f testdata/policy.yaml && kubectl wait -f testdata/policy.yaml --for condition=Ready --timeout 3m"
	breakPolicy  = "kubectl create configmap forbidden -n default"
	policyDenial = "that name is taken"
	denied       = `is forbidden: User`
)

func restrict(s shell, namespace string) {
	s.t.Helper()
	s.run(fmt.Sprintf("kubectl apply --server-side -f - <<<'{\"apiVersion\": \"v1\", \"kind\": \"Namespace\", \"metadata\": {\"name\": %q, \"labels\": {\"pod-security.kubernetes.io/enforce\": \"restricted\"}}}'", namespace))
}

// cluster is a shell for an administrator, and the file behind it.
type cluster struct {
	shell
	kubeconfig string
}

// TestLifecycle takes two API servers through every set-up, as each is in turn the other's member:
// the host, and the dedicated hub that the chart runs in it.
func TestLifecycle(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	system := newNode(s, nil, "celfed-system")
	plane, err := controlplane.Start(t.Context(), controlplane.Options{Flags: []string{serviceNetwork(t, system.port("9443"))}}, "host")
	must(t, err)
	t.Cleanup(func() { must(t, plane.Stop()) })
	system.host = plane.Server("host")
	host := cluster{shell: s.as(system.host.Config())}
	host.kubeconfig = host.run("echo $KUBECONFIG")

	hubs := newNode(s, system.host, "hubs")
	hub := installDedicated(host, hubs)
	installInCluster(host, system, hub)
	serveDedicated(host, hubs, hub)
}

func installDedicated(host cluster, n *node) cluster {
	t := host.t
	restrict(host.shell, "hubs")
	host.refuses("kubectl run unconfined -n hubs --image a --dry-run=server", "violates PodSecurity")
	host.run("helm install blue -n hubs " + chart + dedicatedValues)
	n.start("blue-etcd")
	n.awaitReady("blue-etcd")
	n.start("blue-apiserver")

	var first, second, renamed, admin corev1.Secret
	must(t, n.get("blue-pki", &first))
	must(t, n.get("blue-admin", &admin))
	hub := cluster{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	hub.shell = host.with("KUBECONFIG=" + hub.kubeconfig)
	must(t, os.WriteFile(hub.kubeconfig, []byte(n.localise(string(admin.Data["kubeconfig"]))), 0o600))

	host.run("helm install green -n hubs " + chart + dedicatedValues + ",dedicated.externalURL=https://green.example.com")
	host.prints(`kubectl get hubs -o jsonpath='{range .items[*]}{.metadata.name} {.status.service.name} {.status.kubeconfigSecretRef.name} {.status.publicServer};{end}'`,
		"hubs.blue blue-apiserver blue-admin ;hubs.green green-apiserver green-admin https://green.example.com;")

	host.run("helm upgrade blue -n hubs " + chart + dedicatedValues + ",replicas=3")
	must(t, n.get("blue-pki", &second))
	host.run("helm upgrade blue -n hubs " + chart + dedicatedValues + ",dedicated.externalURL=https://blue.example.com:8443")
	must(t, n.get("blue-pki", &renamed))
	for file, content := range first.Data {
		if string(second.Data[file]) != string(content) {
			t.Errorf("an upgrade changed %s", file)
		}
		if changed := string(renamed.Data[file]) != string(content); changed != strings.HasPrefix(file, "apiserver.") {
			t.Errorf("a new external URL changed %s: %t", file, changed)
		}
	}
	block, _ := pem.Decode(renamed.Data["apiserver.crt"])
	certificate, err := x509.ParseCertificate(block.Bytes)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(first.Data["ca.crt"])
	for _, name := range []string{"blue.example.com", "blue-apiserver.hubs.svc"} {
		_, err = certificate.Verify(x509.VerifyOptions{Roots: roots, DNSName: name})
		must(t, err)
	}
	host.run("helm upgrade blue -n hubs " + chart + dedicatedValues)

	hub.prints("kubectl get --raw /readyz", "ok")
	return hub
}

// installInCluster goes from admission alone to a hub, and uninstalls it.
func installInCluster(host cluster, n *node, member cluster) {
	t := host.t
	restrict(host.shell, "celfed-system")
	host.run("helm install celfed -n celfed-system " + chart)
	replica := n.start("celfed-hub")
	n.awaitReady("celfed-hub")
	host.run(applyPolicy)
	host.refuses(breakPolicy, policyDenial)
	host.refuses("kubectl get secrets -A --as system:serviceaccount:celfed-system:celfed-hub", denied)
	host.prints("kubectl get validatingwebhookconfiguration celfed -o jsonpath='{.webhooks[0].clientConfig.service.name}'", "celfed-webhook")
	checkPermitted(t, replica.log())
	for _, repair := range []string{
		`kubectl patch validatingwebhookconfiguration celfed --type merge -p '{"webhooks": null}'`,
		"kubectl delete validatingwebhookconfiguration celfed && helm upgrade celfed -n celfed-system " + chart,
	} {
		host.run(repair)
		host.prints("{ "+breakPolicy+" --dry-run=server 2>&1 || true; } | grep -o '"+policyDenial+"'", policyDenial)
	}
	checkNoneAdmitted := keepBreakingPolicy(n)
	replica.stop()

	// With no replica to repair anything, an upgrade leaves the rules in force. The next replica upgrades the CRDs.
	host.refuses("helm upgrade celfed -n celfed-system "+chart+dedicatedValues, "cannot change to or from dedicated")
	host.run("helm upgrade celfed -n celfed-system " + chart + " --set setup=existing,shards=2,config.probe.interval=1s")
	host.refuses(breakPolicy, "failed calling webhook")
	host.run(`kubectl patch crd guardrails.celfed.io --type merge -p '{"metadata": {"annotations": {"celfed.io/schema-hash": "old"}}, "spec": {"names": {"categories": ["old"]}}}'`)
	replica = n.start("celfed-hub")
	n.awaitReady("celfed-hub")
	host.refuses(breakPolicy, policyDenial)
	checkNoneAdmitted()
	host.prints("kubectl get crd guardrails.celfed.io -o jsonpath='{.spec.names.categories[0]}'", "celfed")
	host.prints("kubectl get poddisruptionbudget -n celfed-system celfed-hub -o jsonpath='{.spec.maxUnavailable}'", "1")
	host.prints("kubectl get leases -n celfed-system -l celfed.io/role=owner -o jsonpath='{.items[*].metadata.name}'", "celfed-shard-0-of-2 celfed-shard-1-of-2")

	host.run("celfed join blue --timeout 3m --member-context hub --member-kubeconfig '" + member.kubeconfig + "'")
	deliver(host, member, "pushed")
	checkMetrics(n)

	checkOptionalRights(host)

	// The replica runs on, as a Pod does for some seconds, and must not bring the webhook back.
	checkPermitted(t, replica.log())
	host.run("helm uninstall celfed -n celfed-system")
	eventually(t, func() error {
		_, err := host.try(breakPolicy)
		return err
	})
	replica.stop()
	host.prints("kubectl get validatingwebhookconfigurations -o name", "")
	host.prints("kubectl get celfed,configmaps,secrets -A -o jsonpath='{..finalizers}'", "")
	member.prints("kubectl get -n pushed configmap/settings secret/key -o name", "configmap/settings\nsecret/key")

	host.run("kubectl apply --dry-run=server -f ../../deploy/admission.yaml -f ../../deploy/existing.yaml")
}

// serveDedicated runs celfed on the dedicated hub, with the host as a pull-mode member.
func serveDedicated(host cluster, n *node, hub cluster) {
	t := host.t
	n.start("blue-hub")
	withControllers := controlplane.Require("kube-controller-manager") == nil || os.Getenv("CELFED_REQUIRE_PODS") != ""
	if withControllers {
		n.start("blue-controller-manager")
	}
	n.awaitReady("blue-hub")
	hub.run(applyPolicy)
	hub.refuses(breakPolicy, policyDenial)
	hub.prints("kubectl get hub hub -o jsonpath='{.status.service.name} {.status.kubeconfigSecretRef.name} {.status.dedicated}'", "blue-apiserver blue-admin true")

	hub.run("celfed join host --mode pull --member-context host --member-kubeconfig '" + host.kubeconfig + "'")
	restrict(host.shell, "celfed-member-host")
	host.run("helm install agent -n celfed-member-host " + agentChart + " --set interval=2s")
	agents := newNode(host.shell, n.host, "celfed-member-host")
	agents.start("celfed-agent")
	agents.awaitReady("celfed-agent")
	deliver(hub, host, "pulled")

	if withControllers {
		host.run("kubectl get configmap -n hubs blue-tenant-roles -o jsonpath='{.data.roles}' | kubectl --kubeconfig '" + hub.kubeconfig + "' apply -f -")
		hub.run("kubectl create rolebinding tenant -n pulled --clusterrole edit --user tenant")
		hub.prints("kubectl auth can-i create placementpolicies -n pulled --as tenant", "yes")
		hub.run("kubectl create -f testdata/job.yaml && kubectl patch job brief --subresource status --type merge --patch-file testdata/job-failed.yaml")
		hub.run("kubectl wait --for delete job/brief --timeout 3m")
		hub.run("kubectl create namespace brief && kubectl delete namespace brief --timeout 3m")
	}

	host.run("helm uninstall blue -n hubs")
	host.prints("kubectl get hubs -l app.kubernetes.io/name=celfed -o name", "hub.celfed.io/hubs.green")
	must(t, n.get("blue-pki", &corev1.Secret{}))
}

// deliver places a ConfigMap, and a Secret with an override, in a new namespace.
func deliver(hub, member cluster, namespace string) {
	hub.t.Helper()
	hub.run(fmt.Sprintf("kubectl create namespace %s && kubectl apply -n %[1]s -f testdata/tenant.yaml", namespace))
	member.prints("kubectl get -n "+namespace+" configmap/settings secret/key -o jsonpath='{.items[*].data.value}'", "plain bmV3")
	hub.prints("kubectl get placements -n "+namespace+` -o jsonpath='{.items[*].status.conditions[?(@.type=="Delivered")].status}'`, "True True")
}

// keepBreakingPolicy sends what the policy denies, until the function that it returns checks the answers.
func keepBreakingPolicy(n *node) (check func()) {
	ctx, stop := context.WithCancel(n.t.Context())
	var sending sync.WaitGroup
	var sent, admitted int
	sending.Go(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			forbidden := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "forbidden"}}
			if sent++; n.host.Client.Create(ctx, forbidden, client.DryRunAll) == nil {
				admitted++
			}
		}, 20*time.Millisecond)
	})
	return func() {
		stop()
		if sending.Wait(); admitted > 0 || sent == 0 {
			n.t.Errorf("during the upgrade, %d of %d forbidden requests were admitted", admitted, sent)
		}
	}
}

// checkOptionalRights requires that DNS records and the fleet API get their permissions, and only when they are configured.
func checkOptionalRights(host cluster) {
	expect := func(allowed string) {
		for resource, group := range map[string]string{"dnsendpoints": "externaldns.k8s.io", "tokenreviews": "authentication.k8s.io"} {
			host.prints(fmt.Sprintf(`kubectl create -o jsonpath='{.status.allowed}' -f - <<<'
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec: {user: "system:serviceaccount:celfed-system:celfed-hub", resourceAttributes: {verb: create, group: %s, resource: %s}}'`, group, resource), allowed)
		}
	}
	expect("false")
	host.run("helm upgrade celfed -n celfed-system " + chart + " --set setup=existing,config.dns.domain=example.com,config.fleetAPI.address=:8443")
	expect("true")
}

// checkPermitted fails if a log shows that the chart's roles refused celfed anything.
func checkPermitted(t *testing.T, log string) {
	t.Helper()
	for line := range strings.Lines(log) {
		if strings.Contains(line, denied) {
			t.Errorf("celfed lacks a permission: %s", line)
			return
		}
	}
}

// checkMetrics compares what a working hub serves with what the alerts, the dashboard and the manual name.
func checkMetrics(n *node) {
	served, err := n.fetch("8080", "/metrics")
	must(n.t, err)
	if !strings.Contains(served, `celfed_member_ready{member="blue"} 1`) {
		n.t.Error("the member's metric does not say that it is ready")
	}
	metric := regexp.MustCompile(`\b(celfed|controller_runtime|workqueue|leader_election)_[a-z_]+`)
	const manual = "../../docs/reference/metrics.md"
	for _, file := range []string{chart + "/monitoring/alerts.yaml", chart + "/monitoring/dashboard.json", manual} {
		text, err := os.ReadFile(file)
		must(n.t, err)
		for _, name := range metric.FindAllString(string(text), -1) {
			if !regexp.MustCompile(`(?m)^(# TYPE )?` + name + `[ {]`).MatchString(served) {
				n.t.Errorf("%s names %s, which is not served", file, name)
			}
		}
		for _, match := range regexp.MustCompile(`# TYPE (celfed_\w+)`).FindAllStringSubmatch(served, -1) {
			if file == manual && !strings.Contains(string(text), "`"+match[1]+"`") {
				n.t.Errorf("%s lacks %s", file, match[1])
			}
		}
	}
}

package fleetview

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/celfed/celfed/internal/fleet/view"
	"github.com/celfed/celfed/test/harness"
)

// kubectl asks the fleet API, and returns what was printed whether or not it failed.
func kubectl(s *harness.Scenario, args ...string) string {
	output, _ := s.TryKubectl(append([]string{"--context=fleet"}, args...)...)
	return output
}

// node registers a Node whose kubelet answers every request for a log with the member's name and the request.
// A log that is followed never ends.
func node(t *testing.T, s *harness.Scenario, member string) string {
	kubelet := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s says %s tail=%s\n", member, r.URL.Path, r.URL.Query().Get("tailLines"))
		if r.URL.Query().Has("follow") {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	}))
	t.Cleanup(func() {
		kubelet.CloseClientConnections()
		kubelet.Close()
	})
	n := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: member + "-node"}}
	n.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}}
	n.Status.DaemonEndpoints.KubeletEndpoint.Port = int32(kubelet.Listener.Addr().(*net.TCPAddr).Port)
	s.Must(fleet.Server(member).Client.Create(t.Context(), n))
	t.Cleanup(func() { s.Must(fleet.Server(member).Client.Delete(context.WithoutCancel(t.Context()), n)) })
	return n.Name
}

func TestCommandsSeeOneCluster(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	first, second := node(t, s, one), node(t, s, two)
	s.ApplyOn(one, namespace, pod("alone", first), pod("twin", first))
	s.ApplyOn(two, namespace, pod("twin", second), `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`)
	const names = `-o=jsonpath={range .items[*]}{.metadata.name}:{.metadata.labels.celfed\.io/cluster} {end}`

	for command, want := range map[string]string{
		"get pods":                                   `^NAME CLUSTER READY STATUS RESTARTS AGE alone member-1 0/1 .* twin member-1 .* twin member-2 `,
		"get pods --chunk-size=1 -o=name":            `^pod/alone pod/twin pod/twin$`,
		"get pods -l celfed.io/cluster=member-2,app": `AGE twin member-2 0/1 Pending 0 \w+$`,
		"get pod twin":                               `pods "twin" is ambiguous: it is on member-1, member-2; choose one, as in twin@member-1`,
		"get pod twin@member-2 -o=wide":              `twin member-2 .* member-2-node`,
		"get pods --field-selector=spec.size=1":      `BadRequest.* field label not supported`,
		"delete pod alone":                           `MethodNotAllowed.* make changes on the hub`,
		"logs twin@member-2 --tail=3":                `^member-2 says /containerLogs/test-\d+/twin/main tail=3$`,
	} {
		expect(t, kubectl(s, strings.Fields(command)...), want)
	}

	s.Label(two, "tier=edge")
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"get", "nodes"}, `^NAME CLUSTER STATUS .* member-1-node member-1 .* member-2-node member-2 `},
		{[]string{"get", "po", "-A", "--field-selector=metadata.name=alone"}, `^NAMESPACE NAME CLUSTER .*AGE test-\d+ alone member-1 0/1 Pending 0 \w+$`},
		{[]string{"get", "pods", "--cluster", one, names}, `^alone:member-1 twin:member-1$`},
		{[]string{"get", "pods,svc", "--cluster", two}, `pod/twin member-2 .* NAME CLUSTER TYPE .* service/web member-2`},
		{[]string{"get", "pods", "-o=name", "--where", "cluster.labels.tier == 'edge'"}, `^pod/twin@member-2$`},
		{[]string{"get", "pods", "-o=name", "--where", "containers.exists(c, c.image.endsWith('alone'))"}, `^pod/alone@member-1$`},
		{[]string{"get", "pods", "--sort-by=spec.nodeName", "-o=custom-columns=N:.spec.nodeName,X:.spec.none"}, `^N X (member-1-node <none> ){2}member-2-node <none>$`},
		{[]string{"get", "pod/twin@member-2", "-o=yaml"}, `^apiVersion: v1 kind: Pod .* celfed.io/cluster: member-2 name: twin namespace`},
		{[]string{"get", "pod", "nobody"}, `pods "nobody" not found status 1$`},
		{[]string{"get", "pods", "--cluster=member-9"}, `warning: the fleet has no member "member-9" No resources found$`},
		{[]string{"get", "pods", "--where=object.metadata.name"}, `--where: alone@member-1: .* status 2$`},
		{[]string{"get", "pods", "--context=hub"}, `is not a fleet API.* status 2$`},
		{[]string{"get", "all", "-o=name"}, `^pod/alone@member-1 pod/twin@member-1 pod/twin@member-2 service/web@member-2$`},
		{[]string{"get", "gadgets"}, `no member has the type "gadgets" status 2$`},
		{[]string{"logs", "service/"}, `is not TYPE/NAME status 2$`},
		{[]string{"logs", "alone"}, `^member-1 says \S+/alone/main tail=$`},
		{[]string{"logs", "twin"}, `ambiguous.* --cluster status 2$`},
		{[]string{"logs", "service/web", "--prefix"}, `^\[member-2/twin/main\] member-2 says \S+ tail=$`},
		{[]string{"logs", "-l=app=web", "--tail=1"}, `^\[member-1/alone/main\] member-1 .* \[member-2/twin/main\] member-2 says \S+ tail=1$`},
	} {
		expect(t, celfed(t, s, c.args...), c.want)
	}

	s.ApplyOn(one, pod("lost", "no-such-node"), pod("unscheduled", ""))
	expect(t, celfed(t, s, "logs", "unscheduled"), `^$`)
	followed := start(t, s, runCelfed, "logs", "-l=app=web", "-f")
	for _, line := range []string{`\[member-1/twin/main\] member-1 says`, `\[member-2/twin/main\] member-2 says`, `warning: no longer following member-1/lost/main`} {
		followed.await(t, line)
	}
}

func TestTenantsSeeOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	s, ctx := fleet.Scenario(t), t.Context()
	s.ApplyOn(two, namespace, pod("mine", ""), `{apiVersion: v1, kind: Secret, metadata: {name: mine}, stringData: {key: value}}`)
	s.Kubectl("annotate", "namespace", s.Namespace, "celfed.io/take-over."+two+"=true")
	s.Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: pods}, rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]},
  {apiGroups: [""], resources: [secrets], resourceNames: [mine], verbs: [get]}]}`, `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pods}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pods}
subjects: [{kind: ServiceAccount, name: tenant, namespace: $NS}, {kind: User, name: tenant}]`)
	byToken, err := fleet.Hub.ServiceAccount(ctx, s.Namespace, "tenant")
	s.Must(err)
	byCertificate, err := fleet.Hub.User("tenant")
	s.Must(err)
	byImpersonation := fleet.Hub.Config()
	byImpersonation.Impersonate.UserName = "tenant"

	for how, config := range map[string]*rest.Config{"token": byToken, "certificate": byCertificate, "impersonation": byImpersonation} {
		tenant := corev1client.NewForConfigOrDie(fleet.FleetAPI(config))
		s.Eventually(func() (string, error) {
			mine, err := tenant.Pods(s.Namespace).Get(ctx, "mine", metav1.GetOptions{})
			return mine.Labels[view.ClusterLabel], err
		}, two)
		if secret, err := tenant.Secrets(s.Namespace).Get(ctx, "mine@"+two, metav1.GetOptions{}); err != nil || string(secret.Data["key"]) != "value" {
			t.Errorf("by %s, the Secret is not served: %v", how, err)
		}
		own := "/api/v1/namespaces/" + s.Namespace
		for path, refused := range map[string]func(error) bool{
			"/api/v1/pods":                            apierrors.IsForbidden,
			"/api/v1/namespaces/default/pods":         apierrors.IsForbidden,
			"/clusters/member-1/api/v1/nodes":         apierrors.IsForbidden,
			view.MembersPath:                          apierrors.IsForbidden,
			own + "/secrets":                          apierrors.IsForbidden,
			own + "/secrets/other@member-2":           apierrors.IsForbidden,
			"/api/v1/namespaces/default/secrets/mine": apierrors.IsForbidden,
			own + "/configmaps":                       apierrors.IsForbidden,
			own + "/pods/mine/log":                    apierrors.IsForbidden,
			own + "/pods/mine/exec":                   apierrors.IsMethodNotSupported,
			"/api/v1/watch/namespaces/default/events": apierrors.IsBadRequest,
		} {
			if err := tenant.RESTClient().Get().AbsPath(path).Do(ctx).Error(); !refused(err) {
				t.Errorf("by %s, %s: %v", how, path, err)
			}
		}
	}
	byToken.BearerToken = "unknown"
	if _, err := corev1client.NewForConfigOrDie(fleet.FleetAPI(byToken)).Pods(s.Namespace).List(ctx, metav1.ListOptions{}); !apierrors.IsUnauthorized(err) {
		t.Errorf("an unknown token: %v", err)
	}
}

// watchers starts an informer, kubectl and celfed on the Pods of both members. It returns what to
// check while the second member is down, and once it is back.
func watchers(t *testing.T) (down, back func()) {
	s := fleet.Scenario(t)
	s.ApplyOn(one, namespace, pod("twin", ""))
	s.ApplyOn(two, namespace, pod("twin", ""))
	config := fleet.FleetAPI(fleet.Hub.Config())
	config.Host += view.QualifiedPrefix
	source := cache.NewFilteredListWatchFromClient(corev1client.NewForConfigOrDie(config).RESTClient(), "pods", s.Namespace, func(*metav1.ListOptions) {})
	informer := cache.NewSharedIndexInformer(source, &corev1.Pod{}, 0, nil)
	go informer.RunWithContext(t.Context())
	known := func() (string, error) {
		return strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(informer.GetStore().ListKeys())), " "), s.Namespace+"/", ""), nil
	}
	table := start(t, s, runCelfed, "get", "pods", "-w", "--where", "object.metadata.name != 'during'")
	s.Eventually(known, "twin@member-1 twin@member-2")
	table.await(t, `^NAME CLUSTER READY .* twin member-1 .* twin member-2 `)

	down = func() {
		s.ApplyOn(one, pod("during", ""))
		s.Eventually(known, "during@member-1 twin@member-1 twin@member-2")
		expect(t, kubectl(s, "get", "pods"), `Warning: partial answer: member member-2 (is not ready|cannot be reached) .*during member-1`)
		expect(t, celfed(t, s, "get", "pods", "--cluster", one, "-o=name"), `^pod/during@member-1 pod/twin@member-1$`)
	}
	back = func() {
		s.ApplyOn(two, pod("after", ""))
		s.Must(fleet.Server(two).Clientset.CoreV1().Pods(s.Namespace).Delete(t.Context(), "twin", metav1.DeleteOptions{}))
		s.Eventually(known, "after@member-2 during@member-1 twin@member-1")
		// No row is for the Pod that --where leaves out, and there is one header.
		table.await(t, `^NAME CLUSTER READY STATUS RESTARTS AGE( (twin|after) member-. 0/1 \w+ 0 \w+| warning: partial answer: member member-2 [\w ]+)* after member-2 `)

		// A watch from no version starts with what exists.
		raw := start(t, s, runKubectl, "get", "--raw", "/api/v1/namespaces/"+s.Namespace+"/pods?watch=true&fieldSelector=metadata.name=after")
		named := start(t, s, runKubectl, "get", "pod", "after", "--watch")
		raw.await(t, `^{"type":"ADDED".*"kind":"Pod".*"resourceVersion":"fleet:`)
		named.await(t, `^NAME CLUSTER READY .* after member-2`)
		s.Kubectl("--context", two, "label", "pod/after", "seen=yes")
		named.await(t, `after member-2 .* after member-2`)
	}
	return down, back
}

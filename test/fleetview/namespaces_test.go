package fleetview

import (
	"fmt"
	"strings"
	"testing"

	mcscrd "sigs.k8s.io/mcs-api/config/crd"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

func configMap(name string) string {
	return `{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `}}`
}

func placedOn(member string) string {
	return `{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: default}, spec: {resources: [{kinds: [ConfigMap]}], clusters: {names: [` + member + `]}}}`
}

// configMaps shows those that a user sees through the fleet API, as NAME@CLUSTER.
func configMaps(s *harness.Scenario, user string, flags ...string) harness.View {
	return func() (string, error) {
		const names = `-o=jsonpath={range .items[*]}{.metadata.name}@{.metadata.labels.celfed\.io/cluster} {end}`
		return s.TryKubectl(append([]string{"--context=fleet", "--as", user, "get", "configmaps", names}, flags...)...)
	}
}

func TestARoleReachesOnlyTheNamespacesThatCelfedManages(t *testing.T) {
	s := fleet.Scenario(t)
	s.ApplyOn(two, namespace, configMap("theirs"), configMap("more"), pod("private", node(t, s, two)))
	s.Kubectl("create", "rolebinding", "edit", "--clusterrole=edit", "--user=tenant")
	s.Apply(placedOn(one), configMap("mine"), `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NS},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [{kind: User, name: auditor}]}`)
	const all = "mine@member-1 more@member-2 theirs@member-2"
	s.Eventually(configMaps(s, "auditor"), all)
	s.Eventually(configMaps(s, "tenant"), "mine@member-1")
	s.Eventually(configMaps(s, "auditor", "-A", "--field-selector=metadata.name=theirs"), "theirs@member-2")

	own := "/api/v1/namespaces/" + s.Namespace
	reads := []string{
		"get configmap theirs", "get configmap theirs@member-2", "get pod private --subresource=status", "get namespace " + s.Namespace + "@member-2",
		"get --raw " + own + "/pods/private/log", "get --raw /clusters/member-2" + own + "/configmaps/theirs",
	}
	for _, command := range reads {
		expect(t, kubectl(s, strings.Fields(command+" --as=tenant")...), `^Error from server \(NotFound\)`)
		s.Kubectl(strings.Fields(command + " --as=auditor --context=fleet")...)
	}
	expect(t, kubectl(s, "get", "configmaps", "-A", "--as=tenant"), "Forbidden")
	expect(t, kubectl(s, "get", "configmaps", "-l=celfed.io/cluster=member-2", "--as=tenant"), "^No resources found")

	// Another's place in a list or a watch is no way in.
	_, token, _ := strings.Cut(kubectl(s, "get", "--raw", own+"/configmaps?limit=2", "--as=auditor"), `"continue":"`)
	token, _, _ = strings.Cut(token, `"`)
	expect(t, kubectl(s, "get", "--raw", own+"/configmaps?limit=2&continue="+token, "--as=auditor"), `"theirs"`)
	expect(t, kubectl(s, "get", "--raw", own+"/configmaps?limit=2&continue="+token, "--as=tenant"), `^Error from server \(Expired\)`)
	expect(t, kubectl(s, "get", "--raw", own+"/configmaps?watch=true&timeoutSeconds=5&resourceVersion=fleet:member-2=1", "--as=tenant"), `^Error from server \(Expired\)`)

	// A copy of celfed's marks does not make a namespace celfed's.
	marks := s.Now(s.On(one, "namespace/$NS", `{"{"}"metadata": {"{"}"labels": {.metadata.labels}, "annotations": {.metadata.annotations}}}`))
	clone := fleet.Scenario(t)
	clone.ApplyOn(two, namespace, configMap("theirs"))
	clone.Kubectl("--context", two, "patch", "namespace", clone.Namespace, "--patch", marks)
	clone.Kubectl("create", "rolebinding", "edit", "--clusterrole=edit", "--user=tenant")
	clone.Eventually(configMaps(clone, "tenant"), "")

	watch := start(t, s, runKubectl, "get", "configmaps", "--watch", "--as=tenant")
	s.Apply(configMap("second"))
	watch.await(t, `^NAME CLUSTER DATA AGE( (mine|second) member-1 0 \w+){2}$`)
	s.Kubectl("annotate", "namespace", s.Namespace, "celfed.io/take-over.member-2=true")
	watch.await(t, `theirs member-2`)
	for _, command := range reads {
		s.Kubectl(strings.Fields(command + " --as=tenant --context=fleet")...)
	}

	s.Kubectl("annotate", "namespace", s.Namespace, "celfed.io/take-over.member-2-")
	edits := 0
	s.Eventually(func() (string, error) {
		edits++
		_, err := s.TryKubectl("--context", two, "annotate", "--overwrite", "configmap/theirs", fmt.Sprint("edits=", edits))
		watch.mu.Lock()
		defer watch.mu.Unlock()
		return fmt.Sprint("ended: ", strings.Contains(watch.text.String(), "no longer manages the namespace on member member-2")), err
	}, "ended: true")
	s.Eventually(configMaps(s, "tenant", "-l=celfed.io/cluster=member-2"), "")

	s.EditMember(two, func(m *v1alpha1.MemberCluster) { m.Spec.Limits.Namespaces = []string{s.Namespace} })
	s.Eventually(configMaps(s, "tenant", "-l=celfed.io/cluster=member-2"), "more@member-2 theirs@member-2")
}

func TestAnImportStaysOutOfAMembersOwnNamespace(t *testing.T) {
	s := fleet.Scenario(t)
	for _, cluster := range []string{sandbox.HubName, one, two} {
		define(t, s, cluster, mcscrd.ServiceExportCRD)
		define(t, s, cluster, mcscrd.ServiceImportCRD)
	}
	const serviceImport = "serviceimports.multicluster.x-k8s.io/web"
	export := []string{
		`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}`, endpoints("10.1.0.1", true),
		`{apiVersion: multicluster.x-k8s.io/v1beta1, kind: ServiceExport, metadata: {name: web}}`,
	}
	s.ApplyOn(two, namespace, configMap("theirs"))
	s.Apply(placedOn(one), configMap("mine"))
	s.Eventually(s.Copies("configmap/mine", ""), one)
	s.ApplyOn(one, export...)
	allow := "annotate --overwrite namespace " + s.Namespace + " celfed.io/take-over.member-2=true"
	s.Eventually(s.On(one, "serviceexports.multicluster.x-k8s.io/web", `{.status.conditions[?(@.type=="Ready")].message}`),
		"not imported by member-2: its Namespace "+s.Namespace+" is not managed by celfed; an administrator allows it on the hub with: kubectl "+allow)
	s.Eventually(s.Copies(serviceImport, ""), one)
	if writes := s.Writes(two); len(writes) > 0 {
		t.Errorf("celfed wrote %v", writes)
	}
	s.Kubectl(strings.Fields(allow)...)
	s.Eventually(imported(t, s, two), "member-1=10.1.0.1")

	// An import that is there is kept up to date.
	s.Kubectl("annotate", "namespace", s.Namespace, "celfed.io/take-over.member-2-")
	s.ApplyOn(one, endpoints("10.1.0.2", true))
	s.Eventually(imported(t, s, two), "member-1=10.1.0.2")

	// No tenant has a part in a namespace that the hub lacks.
	theirs := s.In(s.Namespace + "-theirs")
	theirs.ApplyOn(two, namespace)
	theirs.ApplyOn(one, append([]string{namespace}, export...)...)
	theirs.Eventually(imported(t, theirs, two), "member-1=10.1.0.1")
}

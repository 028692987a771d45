package e2e

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

func TestTheStockRolesCoverTenantsPolicies(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	tenant.Apply(toTwoMembers, threeToOne, labelledHere, kiosk)
	s.Eventually(s.Copies("deployment/kiosk", "{.spec.replicas}"), "member-1=3 member-2=1")

	for what, try := range map[string]func() (string, error){
		"view writes a policy":      func() (string, error) { return s.As("view").TryKubectl("delete", "placementpolicy/default") },
		"edit reads a binding":      func() (string, error) { return tenant.TryKubectl("get", "rolebindings") },
		"edit leaves its namespace": func() (string, error) { return tenant.In("default").TryApply(toTwoMembers) },
		"edit reads a member":       func() (string, error) { return tenant.TryKubectl("get", "deployments", "--context=member-3") },
	} {
		if output, _ := try(); !strings.Contains(output, "is forbidden: User") {
			t.Errorf("%s: %s", what, output)
		}
	}
}

func TestViewReadsNoSecretValue(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	values := []string{"from-the-source", "from-a-policy", "from-an-override"}
	encode := func(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }
	s.As("edit").Apply(toTwoMembers,
		`{apiVersion: v1, kind: Secret, metadata: {name: placed}, stringData: {a: `+values[0]+`}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: OverridePolicy, metadata: {name: placed}, spec: {resources: [{kinds: [Secret], names: [placed]}],
      rules: [{patch: [{op: add, path: /data/b, value: `+encode(values[1])+`}]}]}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: pinned}, stringData: {a: `+values[0]+`}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: pinned},
      spec: {target: {apiVersion: v1, kind: Secret, name: pinned}, clusters: [{name: member-1}]}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: patches}, type: celfed.io/overrides,
      stringData: {overrides: '[{"clusters": ["member-1"], "patch": [{"op": "add", "path": "/data/b", "value": "`+encode(values[2])+`"}]}]'}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: Override, metadata: {name: pinned}, spec: {target: {apiVersion: v1, kind: Secret, name: pinned},
      secretRef: {name: patches}}}`)
	s.Eventually(s.On("member-1", "secret/placed", "{.data.b}"), encode(values[1]))
	s.Eventually(s.On("member-1", "secret/pinned", "{.data.b}"), encode(values[2]))
	s.Eventually(s.Placement("secret/placed", copyStates), "member-1=Healthy member-2=Healthy ")

	// kubectl prints what it may list, and an error for each other kind.
	kinds := strings.Join(strings.Fields(s.Kubectl("api-resources", "--namespaced", "--verbs=list", "-o", "name")), ",")
	readBy := func(role string) []string {
		all, _ := s.As(role).TryKubectl("get", kinds, "-o", "yaml", "--show-managed-fields")
		if !strings.Contains(all, "kind: Placement\n") {
			t.Fatalf("%s reads no Placement:\n%s", role, all)
		}
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
			return !strings.Contains(all, value) && !strings.Contains(all, encode(value))
		})
	}
	if read := readBy("edit"); !slices.Equal(read, values) {
		t.Errorf("edit reads only %q", read)
	}
	if read := readBy("view"); len(read) > 0 {
		t.Errorf("view reads %q", read)
	}
}

func TestCelfedsOwnRolesAreNeverPlaced(t *testing.T) {
	s := fleet.Scenario(t) // not parallel: its policy selects every cluster-wide role
	binding := func(kind, name, role, subjects string) string {
		return `{apiVersion: rbac.authorization.k8s.io/v1, kind: ` + kind + `, metadata: {name: ` + name + `},
          roleRef: {kind: ClusterRole, name: ` + role + `}, subjects: [` + subjects + `]}`
	}
	const ann, celfed = `{kind: User, name: ann}`, `{kind: User, name: ` + sandbox.CelfedUser + `}`
	manifests := []string{
		// A hub that is another hub's member has what the join made there.
		binding("RoleBinding", "celfed-member-member-1", "celfed-member-member-1", `{kind: ServiceAccount, namespace: celfed-member-member-1, name: celfed}`),
		binding("ClusterRoleBinding", "$NS-celfed", "view", celfed),
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS}}`,
		binding("ClusterRoleBinding", "$NS", "$NS", ann),
		binding("RoleBinding", "$NS", "$NS", ann),
		`{apiVersion: celfed.io/v1alpha1, kind: ClusterPlacementPolicy, metadata: {name: $NS}, spec: {clusters: {names: [member-2]},
          resources: [{kinds: [ClusterRole, ClusterRoleBinding]}, {kinds: [RoleBinding], namespaces: [$NS]}]}}`,
	}
	for joined := range strings.FieldsSeq(s.Kubectl("--context=member-1", "get", "clusterroles,clusterrolebindings", "-l", "celfed.io/member", "-o", "name")) {
		manifests = append(manifests, regexp.MustCompile(`(?m)^  (uid|resourceVersion): .*`).ReplaceAllString(s.Kubectl("--context=member-1", "get", joined, "-o", "yaml"), ""))
	}
	s.Apply(manifests...)
	s.InForce("clusterplacementpolicy/$NS")
	for _, kind := range []string{"clusterrole", "clusterrolebinding", "rolebinding"} {
		s.Eventually(s.Copies(kind+"/$NS", ""), "member-2")
	}

	// A binding that comes to name celfed is withdrawn, as are those that an earlier version placed.
	s.Apply(binding("ClusterRoleBinding", "$NS", "$NS", ann+", "+celfed))
	s.Eventually(s.Copies("clusterrolebinding/$NS", ""), "")

	all := strings.Fields(s.Kubectl("get", "clusterroles,clusterrolebindings,rolebindings", "-o", "name"))
	own := slices.DeleteFunc(all, func(object string) bool { return !strings.Contains(object, "celfed") })
	if len(own) < 10 {
		t.Fatalf("the hub has only %q", own)
	}
	for _, object := range own {
		s.Eventually(s.Placement(object, "{.status.summary}"), harness.Absent)
	}
}

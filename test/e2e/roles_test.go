package e2e

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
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

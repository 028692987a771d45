package policies_test

import (
	"os"
	"strings"
	"testing"
)

func TestTheChartsRolesAreNeverPlaced(t *testing.T) {
	set := setOf(t, nil)
	for _, file := range []string{"../deploy/admission.yaml", "../deploy/existing.yaml"} {
		rendered, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		found := 0
		for document := range strings.SplitSeq(string(rendered), "\n---\n") {
			object := parseObject(t, document)
			if !strings.HasPrefix(object.GetAPIVersion(), "rbac.") {
				continue
			}
			found++
			object.SetLabels(nil) // tools replace them
			if set.Placeable(t.Context(), object) {
				t.Errorf("%s: %s %s can be placed", file, object.GetKind(), object.GetName())
			}
		}
		if found == 0 {
			t.Errorf("%s has no roles", file)
		}
	}
}

func TestOnlyCelfedsOwnRolesAreKeptBack(t *testing.T) {
	set := setOf(t, nil)
	check := func(kind, rest string, own bool) {
		t.Helper()
		object := parseObject(t, "{apiVersion: rbac.authorization.k8s.io/v1, kind: "+kind+", "+rest+"}")
		if !strings.HasPrefix(kind, "Cluster") {
			object.SetNamespace("shop")
		}
		// Placeable takes an exclusion that fails as false, and Source reports it.
		if _, err := set.Source(t.Context(), object, nil, today); err != nil || set.Placeable(t.Context(), object) == own {
			t.Errorf("%s %s: want it kept back: %t; error: %v", kind, rest, own, err)
		}
	}
	for _, kind := range []string{"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"} {
		check(kind, "metadata: {name: a, labels: {app.kubernetes.io/name: celfed}}", true)
		check(kind, "metadata: {name: a, labels: {app.kubernetes.io/name: web}}", false)
		check(kind, "metadata: {name: celfed}", false)
	}
	for name, own := range map[string]struct{ role, binding bool }{
		"celfed-hub": {true, true}, "celfed-admission": {true, true}, "celfed-member-eu": {true, true}, "celfed-member-eu:observe": {true, true},
		"celfed-tenant": {role: true}, "celfed-viewer": {role: true}, "celfed-explain": {role: true}, "celfed-approver": {role: true},
		"celfed-hub-readers": {}, "celfed-tenants": {}, "celfed-members": {}, "my-celfed-hub": {},
	} {
		check("ClusterRole", "metadata: {name: '"+name+"'}", own.role)
		check("Role", "metadata: {name: '"+name+"'}", false)
		check("RoleBinding", "metadata: {name: a}, roleRef: {kind: Role, name: '"+name+"'}", false)
		for _, kind := range []string{"RoleBinding", "ClusterRoleBinding"} {
			check(kind, "metadata: {name: a}, roleRef: {kind: ClusterRole, name: '"+name+"'}, subjects: [{kind: User, name: ann}]", own.binding)
		}
	}
	for subject, own := range map[string]bool{
		"kind: User, name: celfed": true,
		"kind: ServiceAccount, namespace: celfed-system, name: celfed-hub":   true,
		"kind: ServiceAccount, namespace: celfed-member-eu, name: celfed":    true,
		"kind: User, name: 'system:serviceaccount:celfed-system:celfed-hub'": true,
		"kind: User, name: 'system:serviceaccount:celfed-member-eu:celfed'":  true,
		"kind: Group, name: 'system:serviceaccounts:celfed-system'":          true,
		"kind: Group, name: 'system:serviceaccounts:celfed-member-eu'":       true,
		"kind: User, name: celfed-fan":                                       false,
		"kind: Group, name: celfed":                                          false,
		"kind: ServiceAccount, namespace: shop, name: celfed":                false,
		"kind: ServiceAccount, namespace: celfed-systems, name: a":           false,
		"kind: Group, name: 'system:serviceaccounts:celfed-systems'":         false,
		"kind: Group, name: 'system:serviceaccounts'":                        false,
	} {
		for _, kind := range []string{"RoleBinding", "ClusterRoleBinding"} {
			// The first subject has no namespace, which must hide nothing behind it.
			check(kind, "metadata: {name: a}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: web}, {"+subject+"}]", own)
		}
	}
}

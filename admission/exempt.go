package admission

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

var (
	exemptGroups    = []string{"coordination.k8s.io", "authentication.k8s.io", "authorization.k8s.io", "admissionregistration.k8s.io"}
	installedGroups = []string{v1alpha1.Group, "openreports.io", "multicluster.x-k8s.io"}
)

// isExempt reports whether the webhook would not judge a request. It mirrors the exemptions of the
// webhook's configuration, and those of Kubernetes itself.
func (r *review) isExempt() bool {
	object := cmp.Or(r.Object, r.OldObject)
	key := policies.KeyOf(object)
	switch {
	case r.onlyRemovesFinalizers(), slices.Contains(exemptGroups, key.Group):
		return true
	case key.Group == v1alpha1.Group:
		return false
	case key.Group == apiextensionsv1.GroupName:
		group, _, _ := unstructured.NestedString(object.Object, "spec", "group")
		return slices.Contains(installedGroups, group)
	case key.IsNamespace():
		key.Namespace = key.Name
	}
	return key.Namespace == metav1.NamespaceSystem || key.Namespace == v1alpha1.SystemNamespace
}

// onlyRemovesFinalizers is true of the update that lets a deletion finish. It always passes, or an
// object that breaks a policy could never be deleted.
func (r *review) onlyRemovesFinalizers() bool {
	if r.Operation != v1alpha1.OperationUpdate || r.OldObject == nil {
		return false
	}
	before := r.OldObject.GetFinalizers()
	if len(before) == 0 {
		return false
	}
	after := r.Object.GetFinalizers()
	added := func(finalizer string) bool { return !slices.Contains(before, finalizer) }
	return len(after) < len(before) && !slices.ContainsFunc(after, added) &&
		reflect.DeepEqual(withoutBookkeeping(r.Object.Object), withoutBookkeeping(r.OldObject.Object))
}

// withoutBookkeeping drops the finalizers, and what the API server changes along with them.
func withoutBookkeeping(content map[string]any) map[string]any {
	metadata, _ := content["metadata"].(map[string]any)
	content, metadata = maps.Clone(content), maps.Clone(metadata)
	for _, key := range []string{"finalizers", "managedFields", "resourceVersion", "generation"} {
		delete(metadata, key)
	}
	content["metadata"] = metadata
	return content
}

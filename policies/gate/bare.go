package gate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// Bare is the [Hub] of an object that is made for a member. Only a Namespace stands around that.
type Bare struct{ Namespace *corev1.Namespace }

// Object has the Namespace, and nothing else.
func (b Bare) Object(_ context.Context, key policies.Key) *unstructured.Unstructured {
	if !key.IsNamespace() {
		return nil
	}
	object := &unstructured.Unstructured{}
	object.Object, _ = runtime.DefaultUnstructuredConverter.ToUnstructured(b.Namespace) // API types always convert
	object.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
	return object
}

// Referrers has none.
func (Bare) Referrers(context.Context, policies.Key) []policies.Key { return nil }

// HandWritten has none.
func (Bare) HandWritten(context.Context, policies.Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch) {
	return nil, nil
}

package admission

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func (h *Handler) checkObject(ctx context.Context, r *review) error {
	if r.deniesQuantities() {
		return nil
	}
	namespace, err := h.namespace(ctx, r.objectNamespace())
	if err != nil {
		return err
	}
	request := &policies.Request{
		Operation:   r.Operation,
		Resource:    schema.GroupVersionResource(r.Resource),
		SubResource: r.SubResource,
		Object:      r.object(),
		OldObject:   r.oldObject(),
		Namespace:   namespace,
		User:        r.UserInfo,
		DryRun:      r.DryRun,
		Options:     r.Options,
		Authorizer:  h.options.Authorizer,
		Now:         r.now,
	}
	// A Pod's ephemeralcontainers and resize arrive as the whole Pod; only a Scale stands in for its parent.
	if r.SubResource == "scale" {
		if request.Object, request.OldObject, err = h.scaledParent(ctx, r); err != nil {
			return err
		}
	}
	r.record("", r.policies.Validate(ctx, request).Violations)
	return nil
}

// scaledParent returns the object that a Scale belongs to, after and before it. Should the parent change
// in between, the API server's write fails on the resourceVersion and admission runs again.
func (h *Handler) scaledParent(ctx context.Context, r *review) (after, before *unstructured.Unstructured, err error) {
	resource := schema.GroupVersionResource(r.Resource)
	kind, err := h.options.Mapper.KindFor(resource)
	if err != nil {
		return nil, nil, err
	}
	before = &unstructured.Unstructured{}
	before.SetGroupVersionKind(kind)
	if err := h.options.Live.Get(ctx, client.ObjectKey{Namespace: r.Namespace, Name: r.Name}, before); err != nil {
		return nil, nil, fmt.Errorf("reading the %s to be scaled: %w", kind.Kind, err)
	}
	path, err := h.scalePath(ctx, resource)
	if err != nil {
		return nil, nil, err
	}
	replicas, _, err := unstructured.NestedInt64(r.Object, "spec", "replicas") // a Scale leaves out 0
	if err != nil {
		return nil, nil, err
	}
	after = before.DeepCopy()
	return after, before, unstructured.SetNestedField(after.Object, replicas, path...)
}

// scalePath is the field that a resource's scale subresource sets.
func (h *Handler) scalePath(ctx context.Context, resource schema.GroupVersionResource) ([]string, error) {
	crd, err := h.definition(ctx, resource.GroupResource())
	if err != nil {
		return nil, err
	}
	if crd != nil {
		for _, version := range crd.Spec.Versions {
			if version.Name == resource.Version && version.Subresources != nil && version.Subresources.Scale != nil {
				return strings.Split(strings.TrimPrefix(version.Subresources.Scale.SpecReplicasPath, "."), "."), nil
			}
		}
	}
	return []string{"spec", "replicas"}, nil
}

// definition returns a resource's read-only CRD, or nil if it has none.
func (h *Handler) definition(ctx context.Context, resource schema.GroupResource) (*apiextensionsv1.CustomResourceDefinition, error) {
	if !strings.Contains(resource.Group, ".") {
		return nil, nil // a CRD's group has a dot
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := h.getCachedOrLive(ctx, resource.String(), crd); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return crd, nil
}

func (h *Handler) checkManaged(ctx context.Context, r *review) error {
	if r.Operation == v1alpha1.OperationDelete && r.objectNamespace() != "" {
		// Read live, since the namespace controller may see the deletion before the cache does.
		var namespace corev1.Namespace
		if err := h.options.Live.Get(ctx, client.ObjectKey{Name: r.Namespace}, &namespace); err != nil {
			return client.IgnoreNotFound(err)
		}
		if namespace.DeletionTimestamp != nil {
			return nil
		}
	}
	advice := "remove the label"
	if r.OldObject != nil && isManaged(r.oldObject()) {
		advice = "change the source or its policies instead"
	}
	r.deny(metav1.StatusReasonForbidden, "", fmt.Sprintf("only celfed may write an object with the label %s: %s", v1alpha1.ManagedByLabel, advice))
	return nil
}

func isManaged(obj metav1.Object) bool {
	_, labelled := obj.GetLabels()[v1alpha1.ManagedByLabel]
	return labelled
}

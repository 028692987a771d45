package admission

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/policies"
)

// checkDedicated refuses what would have the hub wait for a Service that cannot answer there.
func (h *Handler) checkDedicated(ctx context.Context, r *review) error {
	hazard := policies.HazardOf(r.object())
	if hazard == nil || r.OldObject != nil && policies.HazardOf(r.oldObject()) != nil {
		return nil // what is stored so already must stay open to repair
	}
	service := &unstructured.Unstructured{}
	service.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Service"))
	err := h.options.Live.Get(ctx, client.ObjectKey{Namespace: hazard.Service.Namespace, Name: hazard.Service.Name}, service)
	if err == nil && !NeedsPods(service) {
		return nil
	} else if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("reading %s: %w", hazard.Service, err)
	}
	if runs, err := CanRunPods(ctx, h.options.Live); runs || err != nil {
		return err
	}
	r.deny(metav1.StatusReasonInvalid, hazard.Field, hazard.Message+". If it is for the hub itself, first create the Service with type ExternalName")
	return nil
}

// NeedsPods reports whether a Service leads only to Pods of its own cluster.
func NeedsPods(service *unstructured.Unstructured) bool {
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	kind, _, _ := unstructured.NestedString(service.Object, "spec", "type")
	return len(selector) > 0 && kind != string(corev1.ServiceTypeExternalName)
}

// CanRunPods reports whether a cluster has a Node. A dedicated hub may, for its own add-ons.
func CanRunPods(ctx context.Context, cluster client.Reader) (bool, error) {
	var nodes metav1.PartialObjectMetadataList
	nodes.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NodeList"))
	if err := cluster.List(ctx, &nodes, client.Limit(1)); err != nil {
		return false, fmt.Errorf("listing Nodes: %w", err)
	}
	return len(nodes.Items) > 0, nil
}

package admission

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/extension"
)

// checkDedicated refuses what would have the hub wait for a Service that cannot answer there.
func (r *review) checkDedicated(ctx context.Context) error {
	hazard := extension.HazardOf(r.Object)
	if hazard == nil || r.OldObject != nil && extension.HazardOf(r.OldObject) != nil {
		return nil // what is stored so already must stay open to repair
	}
	service := &unstructured.Unstructured{}
	service.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Service"))
	err := r.hub.Live.Get(ctx, client.ObjectKey{Namespace: hazard.Service.Namespace, Name: hazard.Service.Name}, service)
	if err == nil && !extension.NeedsPods(service) {
		return nil
	} else if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("reading %s: %w", hazard.Service, err)
	}
	if runs, err := extension.CanRunPods(ctx, r.hub.Live); runs || err != nil {
		return err
	}
	r.deny(metav1.StatusReasonInvalid, hazard.Field, hazard.Message+". If it is for the hub itself, first create the Service with type ExternalName")
	return nil
}

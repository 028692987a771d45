package view

import (
	"context"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/filters"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
)

// errOutOfReach reads as an absence, so that a tenant does not learn which members have the namespace.
var errOutOfReach = apierrors.NewNotFound(corev1.Resource("namespaces"), "")

// confinement returns the namespace of an authorised request, unless the caller has the same right in all.
func (s *server) confinement(ctx context.Context, info request.RequestInfo) (string, error) {
	namespace := info.Namespace
	if namespace == "" {
		return "", nil
	}
	info.Namespace = ""
	everywhere, err := filters.GetAuthorizerAttributes(request.WithRequestInfo(ctx, &info))
	if err != nil {
		return "", err
	}
	// As in an API server, an error beside a permission does not count.
	switch decision, _, err := s.Authorizer.Authorize(ctx, everywhere); {
	case decision == authorizer.DecisionAllow:
		return "", nil
	case err != nil:
		return "", apierrors.NewServiceUnavailable("the hub did not say whether the caller may read every namespace")
	default:
		return namespace, nil
	}
}

// checkReach fails unless a confined call's namespace on a member is the hub's: celfed manages it, or an
// administrator has given it to celfed. A name in common is not enough.
func (s *server) checkReach(ctx context.Context, member *v1alpha1.MemberCluster, c call) error {
	name := c.confinedTo
	if name == "" || slices.Contains(member.Spec.Limits.Namespaces, name) {
		return nil
	}
	if onHub, err := s.Namespace(ctx, name); err == nil && v1alpha1.AllowsTakeOver(onHub, member.Name) {
		return nil
	}
	var onMember metav1.PartialObjectMetadata
	err := s.fetch(ctx, member, call{path: path.Join("/api/v1/namespaces", name), accept: runtime.ContentTypeJSON, timeout: c.timeout}, &onMember)
	if apierrors.IsNotFound(err) || err == nil && !fleet.ManagesNamespace(s.HubID, &onMember) {
		return errOutOfReach
	}
	return err
}

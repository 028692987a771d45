package admission

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

// hub is what the webhook's checks read besides the request.
type hub struct {
	Options
	fleet atomic.Pointer[listedFleet]
}

// namespace returns a read-only Namespace, or nil for no name. One that was created a moment ago
// is not in the cache yet.
func (h *hub) namespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	if name == "" {
		return nil, nil
	}
	namespace := &corev1.Namespace{}
	if err := h.getCachedOrLive(ctx, name, namespace); err != nil {
		return nil, fmt.Errorf("reading namespace %s: %w", name, err)
	}
	return namespace, nil
}

func (h *hub) getCachedOrLive(ctx context.Context, name string, into client.Object) error {
	if h.Cache.Get(ctx, client.ObjectKey{Name: name}, into, client.UnsafeDisableDeepCopy) == nil {
		return nil
	}
	return h.Live.Get(ctx, client.ObjectKey{Name: name}, into)
}

// definition returns a resource's read-only CRD, or nil if it has none.
func (h *hub) definition(ctx context.Context, resource schema.GroupResource) (*apiextensionsv1.CustomResourceDefinition, error) {
	if !strings.Contains(resource.Group, ".") {
		return nil, nil // a CRD's group has a dot
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := h.getCachedOrLive(ctx, resource.String(), crd); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return crd, nil
}

// listedFleet is kept for its members' CEL values, and to spare a burst of reviews a list each.
type listedFleet struct {
	*scheduler.Fleet
	goodUntil time.Time
}

// fleetAgePerMember is how much older a fleet may be for each member that makes it dearer to list.
const fleetAgePerMember = 250 * time.Microsecond

func (h *hub) currentFleet(ctx context.Context, now time.Time) (*scheduler.Fleet, error) {
	last := h.fleet.Load()
	if now.Before(last.goodUntil) {
		return last.Fleet, nil
	}
	var list v1alpha1.MemberClusterList
	if err := h.Cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing MemberClusters: %w", err)
	}
	fleet := last.WithList(&list)
	h.fleet.Store(&listedFleet{fleet, now.Add(time.Duration(len(list.Items)) * fleetAgePerMember)})
	return fleet, nil
}

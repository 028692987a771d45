package fleet

import (
	"context"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/api/v1alpha1"
)

// watchedLeases has the agents' Leases, as far as a watch has brought them. Nothing waits for it.
type watchedLeases struct{ cache.SharedInformer }

func newWatchedLeases(mgr manager.Manager) (watchedLeases, error) {
	api, err := coordination.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return watchedLeases{}, err
	}
	agents := cache.NewListWatchFromClient(api.RESTClient(), "leases", metav1.NamespaceAll, fields.OneTermEqualSelector(metav1.ObjectNameField, v1alpha1.AgentName))
	return watchedLeases{cache.NewSharedInformer(agents, &coordinationv1.Lease{}, 0)}, nil
}

// get returns a read-only Lease, or nil.
func (w watchedLeases) get(key client.ObjectKey) *coordinationv1.Lease {
	item, _, _ := w.GetStore().GetByKey(key.String())
	lease, _ := item.(*coordinationv1.Lease)
	return lease
}

// leaseReader reads one agent's Lease. It takes a renewal from the watch, which costs the API server less,
// but asks the server before it reports none: a watch that hangs must not fail the fleet over.
type leaseReader struct {
	watched func(client.ObjectKey) *coordinationv1.Lease
	live    client.Reader

	// The resource versions that the watch last had, and that read last returned.
	lastWatched, lastRead string
}

func (r *leaseReader) read(ctx context.Context, key client.ObjectKey) (*coordinationv1.Lease, error) {
	// Each version counts once, since after a restore a stale one is higher than the server's.
	if lease := r.watched(key); lease != nil && lease.ResourceVersion != r.lastWatched {
		r.lastWatched = lease.ResourceVersion
		if order, err := resourceversion.CompareResourceVersion(lease.ResourceVersion, r.lastRead); err == nil && order > 0 {
			r.lastRead = lease.ResourceVersion
			return lease, nil
		}
	}
	var lease coordinationv1.Lease
	if err := r.live.Get(ctx, key, &lease); err != nil {
		return nil, err
	}
	r.lastRead = lease.ResourceVersion
	return &lease, nil
}

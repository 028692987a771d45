package informers

import (
	"context"
	"slices"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
)

// CatchUp compares a cache with the API server.
type CatchUp struct {
	Live   client.Reader
	Kind   schema.GroupVersionKind
	Cached func() ([]metav1.Object, error)
	// Pointless, if set, says when to give up.
	Pointless func() bool
}

// Await returns when the cache has all that the API server lists of the kind.
func (c CatchUp) Await(ctx context.Context) {
	tries := 0
	worker.Await(ctx, func() bool {
		var stored metav1.PartialObjectMetadataList
		stored.SetGroupVersionKind(c.Kind.GroupVersion().WithKind(c.Kind.Kind + "List"))
		var cached []metav1.Object
		err := c.Live.List(ctx, &stored)
		if err == nil {
			cached, err = c.Cached()
		}
		if err == nil && isCurrent(cached, &stored) || c.Pointless != nil && c.Pointless() {
			return true
		}
		if tries++; tries%50 == 0 {
			logr.FromContextOrDiscard(ctx).Info("Takes over when its cache has caught up with the hub", "kind", c.Kind.Kind, "err", err)
		}
		return false
	})
}

// isCurrent reports whether a cache has every listed version or a later one, and nothing that had gone by then.
func isCurrent(cached []metav1.Object, stored *metav1.PartialObjectMetadataList) bool {
	missing := make(map[types.UID]string, len(stored.Items))
	for _, obj := range stored.Items {
		missing[obj.UID] = obj.ResourceVersion
	}
	return !slices.ContainsFunc(cached, func(obj metav1.Object) bool {
		listed, exists := missing[obj.GetUID()]
		delete(missing, obj.GetUID())
		if exists {
			return applier.Newer(listed, obj.GetResourceVersion())
		}
		return !applier.Newer(obj.GetResourceVersion(), stored.ResourceVersion)
	}) && len(missing) == 0
}

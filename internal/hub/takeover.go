package hub

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
)

// parameterPatience outlasts a watch's backoff. A kind of parameter that is still behind by then can no
// longer be read, as when its permission is revoked, and must not keep the whole fleet waiting.
const parameterPatience = 2 * time.Minute

// delayed is a manager that starts what only a leader runs after one wait, which those tasks share.
type delayed struct {
	manager.Manager
	wait func(context.Context)
	once sync.Once
}

func (m *delayed) Add(task manager.Runnable) error {
	elected, chooses := task.(manager.LeaderElectionRunnable)
	if _, isCache := task.(cluster.Cluster); isCache || chooses && !elected.NeedLeaderElection() {
		return m.Manager.Add(task)
	}
	return m.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		if m.once.Do(func() { worker.Persist(ctx, func() { m.wait(ctx) }) }); ctx.Err() != nil {
			return nil //nolint:nilerr // stopped while it waited
		}
		return task.Start(ctx)
	}))
}

// catchUp returns when this replica's caches are current. A standby's watches can be a minute behind
// after an outage, while its requests already succeed. Were it to lead from those caches, it would undo
// what its predecessor did for newer policies and labels.
func (h *hub) catchUp(ctx context.Context) {
	h.awaitCurrentPolicies(ctx)
	// The webhook keeps these on every replica.
	h.awaitCached(ctx, namespaceKind, &corev1.NamespaceList{})
	h.awaitCached(ctx, v1alpha1.GroupVersion.WithKind("MemberCluster"), &v1alpha1.MemberClusterList{})
}

// awaitCurrentPolicies returns when the store has every change that was made before the call, or ctx has ended.
func (h *hub) awaitCurrentPolicies(ctx context.Context) {
	store := h.policies
	if !poll(ctx, func() bool { return store.Current() != nil }) {
		return
	}
	started := time.Now()
	for _, kind := range store.published.Load().kinds {
		resource := kind.Resource()
		if store.watched.State(resource) != informers.Synced {
			continue // it is no policy or parameter, or is yet to be listed
		}
		h.awaitCurrent(ctx, kind.WithVersion(resource.Version), func() (cached []metav1.Object, _ error) {
			for _, obj := range store.watched.List(resource) {
				cached = append(cached, obj)
			}
			return cached, nil
		}, func() bool {
			return store.watched.State(resource) == informers.Synced &&
				(resource.Group == v1alpha1.GroupVersion.Group || time.Since(started) < parameterPatience)
		})
	}
	checked := time.Now()
	poll(ctx, func() bool {
		store.markStale()
		store.AwaitCompiled(ctx)
		return store.published.Load().taken.After(checked)
	})
}

func (h *hub) awaitCached(ctx context.Context, kind schema.GroupVersionKind, list client.ObjectList) {
	h.awaitCurrent(ctx, kind, func() (cached []metav1.Object, _ error) {
		if err := h.manager.GetCache().List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		err := meta.EachListItem(list, func(item runtime.Object) error {
			obj, err := meta.Accessor(item)
			cached = append(cached, obj)
			return err
		})
		return cached, err
	}, func() bool { return true })
}

// awaitCurrent returns when a cache has all that the API server lists of a kind, or no longer matters.
func (h *hub) awaitCurrent(ctx context.Context, kind schema.GroupVersionKind, read func() ([]metav1.Object, error), matters func() bool) {
	tries := 0
	poll(ctx, func() bool {
		var stored metav1.PartialObjectMetadataList
		stored.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		var cached []metav1.Object
		err := h.live.List(ctx, &stored)
		if err == nil {
			cached, err = read()
		}
		if err == nil && isCurrent(cached, &stored) || !matters() {
			return true
		}
		if tries++; tries%50 == 0 {
			logr.FromContextOrDiscard(ctx).Info("Takes over when its cache has caught up with the hub", "kind", kind.Kind, "err", err)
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

// poll reports whether holds came true before ctx ended.
func poll(ctx context.Context, holds func() bool) bool {
	return wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) { return holds(), nil }) == nil
}

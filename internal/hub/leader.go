package hub

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/worker"
)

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
	h.policies.CatchUp(ctx)
	// The webhook keeps these on every replica.
	h.awaitCached(ctx, corev1.SchemeGroupVersion.WithKind("Namespace"), &corev1.NamespaceList{})
	h.awaitCached(ctx, v1alpha1.GroupVersion.WithKind("MemberCluster"), &v1alpha1.MemberClusterList{})
}

func (h *hub) awaitCached(ctx context.Context, kind schema.GroupVersionKind, list client.ObjectList) {
	informers.CatchUp{Live: h.live, Kind: kind, Cached: func() (cached []metav1.Object, _ error) {
		if err := h.manager.GetCache().List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return nil, err
		}
		err := meta.EachListItem(list, func(item runtime.Object) error {
			obj, err := meta.Accessor(item)
			cached = append(cached, obj)
			return err
		})
		return cached, err
	}}.Await(ctx)
}

package fleet

import (
	"context"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NewAgentInformer follows a kind in a pull-mode member's namespace on the hub. An upgrade changes no role, so the
// agent's may be too old for the kind. That is no error: the informer logs the notice once, and goes on trying.
func NewAgentInformer(hub client.WithWatch, namespace string, kind client.Object, empty client.ObjectList, notice string) cache.SharedInformer {
	informer := cache.NewSharedInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
			list, _ := empty.DeepCopyObject().(client.ObjectList)
			return list, hub.List(ctx, list, client.InNamespace(namespace))
		},
		WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
			return hub.Watch(ctx, empty, &client.ListOptions{Namespace: namespace, Raw: &opts})
		},
	}, kind, 0)
	var told sync.Once
	// This fails only on an informer that has been started.
	_ = informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, r *cache.Reflector, err error) {
		if apierrors.IsForbidden(err) {
			told.Do(func() { logr.FromContextOrDiscard(ctx).Info(notice) })
		} else {
			cache.DefaultWatchErrorHandler(ctx, r, err)
		}
	})
	return informer
}

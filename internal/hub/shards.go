package hub

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// setupShards has the scheduler and propagation run on the leader or, with several shards, once for
// each shard on whichever replica has it.
func (h *hub) setupShards() error {
	if !h.options.delivers() {
		return nil
	}
	leases, err := coordination.NewForConfigAndClient(h.manager.GetConfig(), h.manager.GetHTTPClient())
	if err != nil {
		return err
	}
	if h.options.Shards > 1 {
		if h.admission == nil { // a policy must still not be Ready before each shard has it
			if _, err := h.setupReplica(); err != nil {
				return err
			}
		}
		return h.manager.Add(worker.EveryReplica(func(ctx context.Context) error {
			shard.Keep(ctx, shard.Options{Leases: leases, Count: h.options.Shards, Run: h.runShard, Clock: h.clock})
			return nil
		}))
	}
	// The leader's caches are shared with the audit, so that nothing is held twice.
	whole := delivery{manager: h.manager, informers: h.informers, policies: policystore.Scoped{Store: h.policies}, metrics: h.metrics}
	if !h.options.SingleReplica {
		whole.manager = &delayed{Manager: h.manager, wait: func(ctx context.Context) {
			_ = shard.AwaitWhole(ctx, leases, h.clock) // it fails only when ctx ends
		}}
	}
	return h.setupDelivery(whole)
}

// runShard gives a shard a manager of its own, whose caches start empty and go with it.
func (h *hub) runShard(ctx context.Context, own shard.Shard) error {
	if h.policies.CatchUp(ctx); ctx.Err() != nil {
		return nil //nolint:nilerr // stopped while it waited
	}
	keep := func(obj runtime.Object) bool { return caches(own, obj) }
	options := managerOptions(h.manager.GetScheme(), logr.FromContextOrDiscard(ctx))
	options.MapperProvider = func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return h.manager.GetRESTMapper(), nil }
	options.GracefulShutdownTimeout = new(time.Duration(-1)) // the Lease is not handed on while anything runs
	options.Cache.NewInformer = func(all toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		return toolscache.NewSharedIndexInformer(informers.Filter(all, keep), kind, resync, indexers)
	}
	mgr, err := manager.New(h.manager.GetConfig(), options)
	if err != nil {
		return err
	}
	metrics := &scopedRegisterer{Registerer: prometheus.WrapRegistererWith(prometheus.Labels{"shard": strconv.Itoa(own.Index)}, h.metrics)}
	defer metrics.unregisterAll()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err = h.setupDelivery(delivery{shard: own, manager: mgr, informers: h.informers.Narrowed(keep), policies: policystore.Scoped{Store: h.policies, Done: ctx.Done()}, metrics: metrics})
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// caches reports whether a shard keeps an object in memory. Every shard has all members and Agents.
func caches(own shard.Shard, obj runtime.Object) bool {
	switch obj := obj.(type) {
	case *v1alpha1.Placement:
		return own.Owns(scheduler.TargetKey(obj))
	case *v1alpha1.Work:
		return own.Owns(policies.Key(obj.Spec.Target))
	case *v1alpha1.Override:
		return own.Sees(policies.Key{Namespace: obj.Namespace}) // by namespace, since its target can change
	case *corev1.Namespace:
		return own.Owns(policies.NamespaceKey(obj.Name))
	case *unstructured.Unstructured:
		return own.Sees(policies.KeyOf(obj))
	default:
		return true
	}
}

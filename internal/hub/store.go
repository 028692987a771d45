package hub

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/internal/paramref"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	// rediscoveryPeriod bounds how late the kinds of an aggregated API server are noticed.
	rediscoveryPeriod = time.Minute
	// listingPoll is how often a store that waits for a first listing looks again.
	listingPoll = 25 * time.Millisecond
)

// policyStore keeps the hub's policies compiled. It runs on every replica, and is safe to share.
type policyStore struct {
	cache     client.Reader
	discovery discovery.ServerResourcesInterface
	watched   *informers.Set
	allTypes  discoverer
	hashKey   []byte

	stale     worker.Signal
	backlog   backlog
	published atomic.Pointer[snapshot]

	mu          sync.Mutex
	subscribers []subscriber
}

type subscriber struct {
	notify        func()
	everySnapshot bool
	until         <-chan struct{} // nil: for good
}

func (s subscriber) hasLeft() bool {
	select {
	case <-s.until:
		return true
	default:
		return false
	}
}

// subscriptions is the store as one shard sees it: what is subscribed through it ends with the shard.
type subscriptions struct {
	*policyStore
	until <-chan struct{}
}

func (s subscriptions) Subscribe(notify func()) {
	s.subscribe(subscriber{notify: notify, until: s.until})
}

func (h *hub) setupPolicyStore(ctx context.Context) error {
	server, err := discovery.NewDiscoveryClientForConfig(h.manager.GetConfig())
	if err != nil {
		return err
	}
	s := &policyStore{cache: h.manager.GetCache(), discovery: server, allTypes: discoverer{Discovery: h.options.discovery()}, stale: worker.NewSignal()}
	if h.options.runs(Scheduler) || h.options.runs(Propagation) {
		if s.hashKey, err = h.hashKey(ctx); err != nil {
			return err
		}
	}
	s.watched = h.informers.NewSet(func(schema.GroupVersionResource, toolscache.ObjectName) { s.markStale() })

	crds, err := h.manager.GetCache().GetInformer(ctx, &apiextensionsv1.CustomResourceDefinition{})
	if err != nil {
		return err
	}
	if _, err := crds.AddEventHandler(worker.Handler(ctx, func(worker.Event[client.Object]) { s.markStale() })); err != nil {
		return err
	}
	h.policies = s
	h.awaited = append(h.awaited, func(context.Context) bool { return s.Current() != nil })
	return h.manager.Add(everyReplica(s.run))
}

// Current returns the policies as they are now, or nil until the stored ones are compiled.
func (s *policyStore) Current() *policies.Set {
	if current := s.published.Load(); current != nil {
		return current.set
	}
	return nil
}

// Subscribe has notify called each time Current becomes another set: the first time, after a change to
// a policy, a CRD or a parameter, and when an exception lapses. Earlier sets are not replayed, and
// notify must not block.
func (s *policyStore) Subscribe(notify func()) {
	s.subscribe(subscriber{notify: notify})
}

func (s *policyStore) subscribe(to subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers = append(s.subscribers, to)
}

// snapshots yields the empty request at the start and for each snapshot, to a controller that has only one.
func (s *policyStore) snapshots() source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		enqueue := func() { queue.Add(reconcile.Request{}) }
		s.subscribe(subscriber{notify: enqueue, everySnapshot: true})
		enqueue()
		return nil
	})
}

// AwaitCompiled returns when Current has every change that the watches have brought so far. Compiling
// takes longer than the step from one document of a file to the next.
func (s *policyStore) AwaitCompiled(ctx context.Context) { s.backlog.await(ctx) }

func (s *policyStore) markStale() {
	s.backlog.add()
	s.stale.Raise()
}

func (s *policyStore) run(ctx context.Context) error {
	var (
		builtIn    served.Kinds
		rediscover time.Time
	)
	worker.Repeat(ctx, s.stale, func(ctx context.Context) time.Duration {
		if time.Now().After(rediscover) {
			found, err := s.discover(ctx, builtIn)
			if err == nil {
				builtIn, rediscover = found, time.Now().Add(rediscoveryPeriod)
			} else {
				logr.FromContextOrDiscard(ctx).Error(err, "Cannot list the hub's kinds")
				rediscover = time.Now().Add(time.Second)
			}
		}
		wake := time.Until(rediscover)
		if builtIn != nil {
			s.backlog.clear(func() { wake = min(wake, s.refresh(ctx, builtIn)) })
		}
		return wake
	})
	return nil
}

// discover finds the kinds that no CRD defines.
func (s *policyStore) discover(ctx context.Context, before served.Kinds) (served.Kinds, error) {
	crds, err := s.crds(ctx)
	if err != nil {
		return nil, err
	}
	kinds, err := served.Discover(s.discovery, before)
	if err != nil {
		return nil, err
	}
	return kinds.Without(crds), nil
}

func (s *policyStore) crds(ctx context.Context) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	var list apiextensionsv1.CustomResourceDefinitionList
	if err := s.cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing CustomResourceDefinitions: %w", err)
	}
	crds := make([]*apiextensionsv1.CustomResourceDefinition, len(list.Items))
	for i := range list.Items {
		crds[i] = &list.Items[i]
	}
	return crds, nil
}

// refresh publishes what the informers hold, and returns how long that lasts if no event comes.
func (s *policyStore) refresh(ctx context.Context, builtIn served.Kinds) time.Duration {
	crds, err := s.crds(ctx)
	if err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot refresh the policies")
		return time.Second
	}
	stored, complete := s.read(ctx, builtIn.With(crds))
	if !complete {
		return listingPoll
	}
	stored.crds, stored.discovered, stored.hashKey = crds, s.allTypes.choose(stored.kinds, time.Now()), s.hashKey

	previous := s.published.Load()
	next := previous.advance(stored, time.Now())
	s.published.Store(next)
	s.notify(ctx, previous == nil || previous.set != next.set)
	lasts := rediscoveryPeriod
	if len(stored.unreadable) > 0 {
		lasts = time.Second // a listing that succeeds and finds nothing makes no event
	}
	if !next.expiry.IsZero() {
		lasts = min(lasts, time.Until(next.expiry))
	}
	return lasts
}

// read collects the policy objects and their parameters. It is not complete while any is being listed:
// a set that lacks a policy would admit what that forbids, and withdraw what that places.
func (s *policyStore) read(ctx context.Context, kinds served.Kinds) (stored storedObjects, complete bool) {
	stored.kinds = kinds
	resources := policyResources(kinds)
	complete = true
	for _, resource := range resources {
		complete = complete && s.watched.State(resource) == informers.Synced
		stored.policies = append(stored.policies, s.watched.List(resource)...)
	}
	references := paramReferences(stored.policies, kinds)
	for resource := range references {
		resources = append(resources, resource)
	}
	s.watched.Watch(ctx, resources)

	for resource, wanted := range references {
		state := s.watched.State(resource)
		complete = complete && state != informers.Listing
		if state == informers.Failing { // an error for the policies that need them, which holds up no other
			stored.unreadable = append(stored.unreadable, resource)
		}
		stored.params = append(stored.params, s.referredTo(resource, wanted)...)
	}
	return stored, complete
}

// referredTo leaves out what no binding means, or a policy with a ConfigMap for its parameters would make
// every change to any ConfigMap a change of policy.
func (s *policyStore) referredTo(resource schema.GroupVersionResource, references []paramref.Ref) []*unstructured.Unstructured {
	var params []*unstructured.Unstructured
	for _, obj := range s.watched.List(resource) {
		if slices.ContainsFunc(references, func(ref paramref.Ref) bool { return ref.Matches(obj) }) {
			params = append(params, obj)
		}
	}
	return params
}

func (s *policyStore) notify(ctx context.Context, setChanged bool) {
	s.mu.Lock()
	s.subscribers = slices.DeleteFunc(slices.Clone(s.subscribers), subscriber.hasLeft)
	subscribers := s.subscribers
	s.mu.Unlock()
	for _, to := range subscribers {
		if setChanged || to.everySnapshot {
			worker.Panicked(ctx, to.notify) // the others must still hear
		}
	}
}

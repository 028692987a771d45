// Package policystore keeps the hub's policies compiled, on every replica. It watches them with their
// parameters and the kinds that the hub serves, and publishes each state as an immutable Snapshot.
package policystore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/internal/paramref"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

const (
	// rediscoveryPeriod bounds how late the kinds of an aggregated API server are noticed.
	rediscoveryPeriod = time.Minute
	// parameterPatience outlasts a watch's backoff. A kind of parameter or lookup that is still behind by then can no
	// longer be read, as when its permission is revoked, and must not keep the whole fleet waiting.
	parameterPatience = 2 * time.Minute
)

// Store keeps the hub's policies compiled. It runs on every replica, and is safe to share.
type Store struct {
	cache     client.Reader
	discovery discovery.ServerResourcesInterface
	watched   *informers.Set
	lookups   *lookups
	allTypes  discoverer
	hashKey   []byte
	images    policies.Images
	clock     clock.PassiveClock
	live      client.Reader

	stale     worker.Signal
	backlog   backlog
	published atomic.Pointer[Snapshot]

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

// Scoped is a Store whose subscriptions end when Done is closed, as a shard's do.
type Scoped struct {
	*Store
	Done <-chan struct{}
}

func (s Scoped) Subscribe(notify func()) { s.subscribe(subscriber{notify: notify, until: s.Done}) }

// Options configure a Store.
type Options struct {
	Informers *informers.Pool
	// AllTypes is nil if only FederatedTypes federate kinds.
	AllTypes *federated.Discovery
	// HashKey keys the hashes of Secrets.
	HashKey []byte
	Images  policies.Images
	Clock   clock.PassiveClock
}

// Setup adds a Store to a manager.
func Setup(ctx context.Context, mgr manager.Manager, opts Options) (*Store, error) {
	server, err := discovery.NewDiscoveryClientForConfig(mgr.GetConfig())
	if err != nil {
		return nil, err
	}
	s := &Store{
		cache: mgr.GetCache(), live: mgr.GetAPIReader(), discovery: server, clock: opts.Clock,
		allTypes: discoverer{Discovery: opts.AllTypes}, hashKey: opts.HashKey, images: opts.Images, stale: worker.NewSignal(),
		lookups: newLookups(opts.Informers, opts.Clock),
	}
	s.watched = opts.Informers.NewSet(func(schema.GroupVersionResource, toolscache.ObjectName) { s.markStale() })
	crds, err := mgr.GetCache().GetInformer(ctx, &apiextensionsv1.CustomResourceDefinition{})
	if err != nil {
		return nil, err
	}
	if _, err := crds.AddEventHandler(worker.Handler(ctx, func(worker.Event[client.Object]) { s.markStale() })); err != nil {
		return nil, err
	}
	return s, errors.Join(mgr.Add(worker.EveryReplica(s.run)), mgr.Add(worker.EveryReplica(s.lookups.readers.run)), mgr.Add(worker.EveryReplica(s.lookups.resync)))
}

// Snapshot returns the latest, or nil until the stored policies are compiled.
func (s *Store) Snapshot() *Snapshot { return s.published.Load() }

// Current returns the policies as they are now, or nil until the stored ones are compiled.
func (s *Store) Current() *policies.Set {
	if current := s.Snapshot(); current != nil {
		return current.Set
	}
	return nil
}

// Subscribe has notify called each time Current becomes another set: the first time, after a change to
// a policy, a CRD or a parameter, when an exception lapses, and when a lookup starts or stops failing. Earlier
// sets are not replayed, and notify must not block.
func (s *Store) Subscribe(notify func()) {
	s.subscribe(subscriber{notify: notify})
}

// LastEdit tells a subscriber, while it is notified, how Current differs from the set before it.
func (s *Store) LastEdit() *policies.Edit { return s.Snapshot().Edit }

// OnSnapshot is Subscribe for every Snapshot, also one with the same set, until ctx ends.
func (s *Store) OnSnapshot(ctx context.Context, notify func()) {
	s.subscribe(subscriber{notify: notify, everySnapshot: true, until: ctx.Done()})
}

func (s *Store) subscribe(to subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers = append(s.subscribers, to)
}

// Changes yields the empty request at the start and for each snapshot, to a controller that has only one.
func (s *Store) Changes() source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		enqueue := func() { queue.Add(reconcile.Request{}) }
		s.subscribe(subscriber{notify: enqueue, everySnapshot: true})
		enqueue()
		return nil
	})
}

// AwaitCompiled returns when Current has every change that the watches have brought so far. Compiling
// takes longer than the step from one document of a file to the next.
func (s *Store) AwaitCompiled(ctx context.Context) { s.backlog.await(ctx) }

func (s *Store) markStale() {
	s.backlog.add()
	s.stale.Raise()
}

func (s *Store) run(ctx context.Context) error {
	var (
		builtIn    served.Kinds
		rediscover time.Time
	)
	worker.Repeat(ctx, s.stale, func(ctx context.Context) time.Duration {
		if s.clock.Now().After(rediscover) {
			found, err := s.discover(ctx, builtIn)
			if err == nil {
				builtIn, rediscover = found, s.clock.Now().Add(rediscoveryPeriod)
			} else {
				logr.FromContextOrDiscard(ctx).Error(err, "Cannot list the hub's kinds")
				rediscover = s.clock.Now().Add(time.Second)
			}
		}
		wake := rediscover.Sub(s.clock.Now())
		if builtIn != nil {
			s.backlog.clear(func() { wake = min(wake, s.refresh(ctx, builtIn)) })
		}
		return wake
	})
	return nil
}

// discover finds the kinds that no CRD defines.
func (s *Store) discover(ctx context.Context, before served.Kinds) (served.Kinds, error) {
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

func (s *Store) crds(ctx context.Context) ([]*apiextensionsv1.CustomResourceDefinition, error) {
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
func (s *Store) refresh(ctx context.Context, builtIn served.Kinds) time.Duration {
	crds, err := s.crds(ctx)
	if err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot refresh the policies")
		return time.Second
	}
	stored, complete := s.read(ctx, builtIn.With(crds))
	if !complete {
		return informers.ListingPoll
	}
	stored.crds, stored.discovered, stored.hashKey = crds, s.allTypes.choose(stored.kinds, s.clock.Now()), s.hashKey

	stored.images = s.images
	previous := s.Snapshot()
	patience := firstListingPatience
	if previous != nil {
		patience, stored.rebind = listingPatience, s.lookups.outdated(previous.Set, stored.kinds)
	}
	stored.index = func(next *Snapshot, set *policies.Set, lookup *policies.Lookup) (*policies.Index, error) {
		return s.lookups.bind(ctx, next, set, lookup, patience)
	}
	next := previous.advance(stored, s.clock.Now())
	next.noteLookups(s.lookups.revision)
	s.published.Store(next)
	s.notify(ctx, previous == nil || previous.Set != next.Set)
	lasts := rediscoveryPeriod
	if synced := s.lookups.retire(ctx, next.Set); !synced || len(stored.unreadable) > 0 {
		lasts = time.Second // a listing that succeeds and finds nothing makes no event
	}
	if !next.expiry.IsZero() {
		lasts = min(lasts, next.expiry.Sub(s.clock.Now()))
	}
	return lasts
}

// read collects the policy objects and their parameters. It is not complete while any is being listed:
// a set that lacks a policy would admit what that forbids, and withdraw what that places.
func (s *Store) read(ctx context.Context, kinds served.Kinds) (stored storedObjects, complete bool) {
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
func (s *Store) referredTo(resource schema.GroupVersionResource, references []paramref.Ref) []*unstructured.Unstructured {
	var params []*unstructured.Unstructured
	for _, obj := range s.watched.List(resource) {
		if slices.ContainsFunc(references, func(ref paramref.Ref) bool { return ref.Matches(obj) }) {
			params = append(params, obj)
		}
	}
	return params
}

func (s *Store) notify(ctx context.Context, setChanged bool) {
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

// CatchUp returns when the store has every change that was made before the call, or ctx has ended.
func (s *Store) CatchUp(ctx context.Context) {
	if !worker.Await(ctx, func() bool { return s.Current() != nil }) {
		return
	}
	started := s.clock.Now()
	for _, kind := range s.Snapshot().Kinds {
		s.catchUp(ctx, s.watched, kind, started)
		s.catchUp(ctx, s.lookups.watched, kind, started)
	}
	checked := s.clock.Now()
	worker.Await(ctx, func() bool {
		s.markStale()
		s.AwaitCompiled(ctx)
		return s.Snapshot().Taken.After(checked)
	})
}

func (s *Store) catchUp(ctx context.Context, watched *informers.Set, kind served.Kind, started time.Time) {
	resource := kind.Resource()
	if watched.State(resource) != informers.Synced {
		return // it is not watched, or is yet to be listed
	}
	informers.CatchUp{
		Live: s.live, Kind: kind.WithVersion(resource.Version),
		Cached: func() (cached []metav1.Object, _ error) {
			for _, obj := range watched.List(resource) {
				cached = append(cached, obj)
			}
			return cached, nil
		},
		Pointless: func() bool {
			return watched.State(resource) != informers.Synced || resource.Group != v1alpha1.Group && s.clock.Since(started) >= parameterPatience
		},
	}.Await(ctx)
}

// PromptRetries caps the backoff of controllers that policies wait for.
func PromptRetries() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, 5*time.Second)
}

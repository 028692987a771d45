package applier

import (
	"context"
	"slices"
	"sync"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

// Backends says whether the Services that a copy sends traffic to can take any.
type Backends int

const (
	// BackendsUp has one with a ready endpoint. So counts a copy that names none, or whose member does not show them.
	BackendsUp Backends = iota
	// BackendsDown has no ready endpoint.
	BackendsDown
	// BackendsListing will be known in a moment.
	BackendsListing
)

const readyIndex = "ready"

// endpoints knows which of a member's Services have a ready endpoint. Most members have no copy that
// asks, so it watches only from the first question on. It is safe for concurrent use.
type endpoints struct {
	slices  dynamic.ResourceInterface
	store   cache.SharedIndexInformer
	changed func(policies.Key)
	needed  chan struct{}
	need    func()

	mu     sync.Mutex
	failed bool           // a list has
	askers groups[string] // the copies to tell of the next change, by the Service's namespace/name
}

func newEndpoints(ctx context.Context, member dynamic.Interface, opts Options) (*endpoints, error) {
	e := &endpoints{changed: opts.Changed, needed: make(chan struct{}), askers: groups[string]{}}
	e.need = sync.OnceFunc(func() { close(e.needed) })
	e.slices = member.Resource(discoveryv1.SchemeGroupVersion.WithResource("endpointslices")).Namespace(opts.Namespace)
	calls := &cache.ListWatch{ListWithContextFunc: e.list, WatchFuncWithContext: e.watch}
	e.store = cache.NewSharedIndexInformer(cache.ToListWatcherWithWatchListSemantics(calls, e), &unstructured.Unstructured{}, 0,
		cache.Indexers{readyIndex: func(item any) ([]string, error) { return readyServiceOf(item), nil }})
	if err := e.store.SetTransform(worker.Transform(ctx, slimSlice)); err != nil {
		return nil, err
	}
	if err := e.store.SetWatchErrorHandler(func(*cache.Reflector, error) { e.fail() }); err != nil {
		return nil, err
	}
	_, err := e.store.AddEventHandler(worker.Handler(ctx, e.sliceChanged))
	return e, err
}

// IsWatchListSemanticsUnSupported asks for a plain list, as a copySource does.
func (e *endpoints) IsWatchListSemanticsUnSupported() bool { return true }

func (e *endpoints) list(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	opts.LabelSelector = discoveryv1.LabelServiceName
	return e.slices.List(ctx, opts)
}

func (e *endpoints) watch(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
	opts.LabelSelector = discoveryv1.LabelServiceName
	return e.slices.Watch(ctx, opts)
}

// slimSlice keeps an EndpointSlice's identity, and its Service's name only while an endpoint is ready.
func slimSlice(item any) (any, error) {
	slice, whole := item.(*unstructured.Unstructured)
	if !whole {
		return item, nil
	}
	slim := &metav1.ObjectMeta{Namespace: slice.GetNamespace(), Name: slice.GetName(), ResourceVersion: slice.GetResourceVersion()}
	listed, _ := slice.Object["endpoints"].([]any)
	if slices.ContainsFunc(listed, isReadyEndpoint) {
		slim.Labels = map[string]string{discoveryv1.LabelServiceName: slice.GetLabels()[discoveryv1.LabelServiceName]}
	}
	return slim, nil
}

func isReadyEndpoint(endpoint any) bool {
	fields, _ := endpoint.(map[string]any)
	ready, stated, _ := unstructured.NestedBool(fields, "conditions", "ready")
	return ready || !stated
}

// readyServiceOf returns the Service, if any, to which a slimmed slice gives a ready endpoint.
func readyServiceOf(item any) []string {

	if slim, ok := item.(*metav1.ObjectMeta); ok && slim != nil && slim.Labels != nil {
		return []string{slim.Namespace + "/" + slim.Labels[discoveryv1.LabelServiceName]}
	}
	return nil
}

// run returns when ctx ends.
func (e *endpoints) run(ctx context.Context) {
	select {
	case <-ctx.Done():
		return
	case <-e.needed:
	}
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { e.store.RunWithContext(ctx) })
	select {
	case <-ctx.Done():
	case <-e.store.HasSyncedChecker().Done():
		e.mu.Lock()
		defer e.mu.Unlock()
		e.tellAll()
	}
}

func (e *endpoints) fail() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.failed {
		e.failed = true
		e.tellAll()
	}
}

func (e *endpoints) sliceChanged(slice worker.Event[*metav1.ObjectMeta]) {
	was, is := readyServiceOf(slice.Old), readyServiceOf(slice.New)
	if slices.Equal(was, is) {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, service := range append(was, is...) {
		e.tell(service)
	}
}

func (e *endpoints) tellAll() {
	for service := range e.askers {
		e.tell(service)
	}
}

func (e *endpoints) tell(service string) {
	for key := range e.askers[service] {
		e.changed(key)
	}
	delete(e.askers, service)
}

// judge returns the state of a copy's backends, and has the copy announced when that may have changed.
func (e *endpoints) judge(key policies.Key, services []string) Backends {
	if len(services) == 0 {
		return BackendsUp
	}
	e.need()
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, name := range services {
		e.askers.add(key.Namespace+"/"+name, key)
	}
	listed := e.store.HasSynced()
	isReady := func(name string) bool {
		ready, _ := e.store.GetIndexer().IndexKeys(readyIndex, key.Namespace+"/"+name) // the index exists
		return len(ready) > 0
	}
	switch {
	case !listed && !e.failed:
		return BackendsListing
	case !listed || slices.ContainsFunc(services, isReady):
		return BackendsUp
	default:
		return BackendsDown
	}
}

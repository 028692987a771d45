package mirror

import (
	"context"
	"reflect"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/worker"
)

// Services watches the Services that a label selector matches.
func Services(labels string) Watch {
	return Watch{corev1.SchemeGroupVersion.WithResource("services"), labels, func() client.Object { return &corev1.Service{} }}
}

// Slices watches the EndpointSlices that a label selector matches.
func Slices(labels string) Watch {
	return Watch{discoveryv1.SchemeGroupVersion.WithResource("endpointslices"), labels, func() client.Object { return &discoveryv1.EndpointSlice{} }}
}

// session is the informers of one member with one set of credentials.
type session struct {
	config    *rest.Config
	client    dynamic.Interface
	watches   []Watch
	informers map[reflect.Type]toolscache.SharedIndexInformer

	clock          clock.PassiveClock
	began, checked time.Time
	stop           context.CancelFunc
}

func newSession(ctx context.Context, config *rest.Config, watches []Watch, opts Options) (*session, error) {
	member, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	s := &session{config: config, client: member, watches: watches, informers: map[reflect.Type]toolscache.SharedIndexInformer{}}
	s.clock, s.began, s.checked = opts.Clock, opts.Clock.Now(), opts.Clock.Now()
	for _, w := range watches {
		informer := toolscache.NewSharedIndexInformer(w.source(member), &unstructured.Unstructured{}, 0,
			toolscache.Indexers{toolscache.NamespaceIndex: toolscache.MetaNamespaceIndexFunc})
		if err := informer.SetTransform(w.typed); err != nil {
			return nil, err
		}
		if _, err := informer.AddEventHandler(worker.Handler(ctx, OnChange(opts.Changed))); err != nil {
			return nil, err
		}
		s.informers[reflect.TypeOf(w.New())] = informer
	}
	return s, nil
}

func (w Watch) source(member dynamic.Interface) *toolscache.ListWatch {
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = w.Labels
			return member.Resource(w.Resource).List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = w.Labels
			return member.Resource(w.Resource).Watch(ctx, options)
		},
	}
}

func (w Watch) typed(value any) (any, error) {
	content, ok := value.(*unstructured.Unstructured)
	if !ok {
		return value, nil
	}
	object := w.New()
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(content.Object, object)
	object.SetManagedFields(nil)
	return object, err
}

// start calls moved when the state may have changed.
func (s *session) start(ctx context.Context, running *sync.WaitGroup, moved func()) {
	ctx, s.stop = context.WithCancel(ctx)
	for _, informer := range s.informers {
		running.Go(func() { informer.RunWithContext(ctx) })
	}
	running.Go(func() {
		defer time.AfterFunc(patience, moved).Stop()
		toolscache.WaitForCacheSync(ctx.Done(), func() bool { return s.state() == Known })
		moved()
	})
}

func (s *session) state() State {
	if s == nil {
		return Away
	}
	for _, informer := range s.informers {
		if informer.HasSynced() {
			continue
		}
		if s.clock.Since(s.began) < patience {
			return Listing
		}
		return Away
	}
	return Known
}

// Resource returns the client for a type that a Known member's mirror holds.
func (m Member) Resource(of client.Object) dynamic.NamespaceableResourceInterface {
	for _, w := range m.session.watches {
		if reflect.TypeOf(w.New()) == reflect.TypeOf(of) {
			return m.session.client.Resource(w.Resource)
		}
	}
	return nil
}

// Get returns one of a Known member's objects, or nil.
func Get[T any](m Member, namespace, name string) *T {
	value, _, _ := m.session.informers[reflect.TypeFor[*T]()].GetStore().GetByKey(toolscache.NewObjectName(namespace, name).String())
	object, _ := value.(*T)
	return object
}

// List returns a Known member's objects in a namespace, or with "" in all, in no order.
func List[T any](m Member, namespace string) []*T {
	index := m.session.informers[reflect.TypeFor[*T]()].GetIndexer()
	values, _ := index.ByIndex(toolscache.NamespaceIndex, namespace) // every informer has the index
	if namespace == "" {
		values = index.List()
	}
	objects := make([]*T, len(values))
	for i, value := range values {
		objects[i] = value.(*T)
	}
	return objects
}

// SlicesOf returns the EndpointSlices of a Known member's Service.
func SlicesOf(m Member, namespace, service string) []*discoveryv1.EndpointSlice {
	var own []*discoveryv1.EndpointSlice
	for _, slice := range List[discoveryv1.EndpointSlice](m, namespace) {
		if slice.Labels[discoveryv1.LabelServiceName] == service {
			own = append(own, slice)
		}
	}
	return own
}

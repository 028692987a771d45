package propagation_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/propagation"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/policies"
)

// The tests share a hub and two members without controllers, so they write the Placements, and the
// statuses that a member's controllers would. Each works in a namespace of its own.
var (
	hub, east, west *controlplane.Server
	running         *instance
	inForce         = &policySet{byName: map[string]*policies.Policy{}}
	hidden          sync.Map // the namespaces that the cache of sources pretends are empty
	panicking       sync.Map // the namespaces that it panics on, each with a function to call first
)

const (
	hubID      = "test-hub"
	celfedUser = "celfed"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "16") // a default, since these tests mostly wait
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	os.Exit(controlplane.Run(m, []string{"hub", "east", "west"}, func(ctx context.Context, plane *controlplane.Plane) error {
		hub, east, west = plane.Server("hub"), plane.Server("east"), plane.Server("west")
		if err := errors.Join(hub.InstallCRDs(ctx), join(ctx, east), join(ctx, west), defineWidgets(ctx)); err != nil {
			return err
		}
		config, err := asCelfed(ctx, hub)
		running = &instance{lifetime: ctx, config: config}
		return errors.Join(err, running.start())
	}))
}

// asCelfed gives celfed a user of its own, so that its writes can be counted.
func asCelfed(ctx context.Context, server *controlplane.Server) (*rest.Config, error) {
	config, err := server.User(celfedUser)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return config, server.Client.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: celfedUser},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: "User", Name: celfedUser}},
	})
}

func join(ctx context.Context, server *controlplane.Server) error {
	config, err := asCelfed(ctx, server)
	if err != nil {
		return err
	}
	return errors.Join(
		hub.Client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: server.Name}, Data: fleet.SecretData(config)}),
		hub.Client.Create(ctx, &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: server.Name}}),
	)
}

// customKind is a CRD with a replica count and a status, whose size cannot change.
func customKind(group, kind, plural string) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	text := fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[2]s, plural: %[3]s}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.workers, statusReplicasPath: .status.workers}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              workers: {type: integer}
              colour: {type: string}
              size: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: size is fixed}]}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}`, group, kind, plural)
	if err := yaml.Unmarshal([]byte(text), crd); err != nil {
		panic(err)
	}
	return crd
}

func federatedType(group, kind, plural, more string) string {
	return fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: FederatedType, metadata: {name: %[3]s.%[1]s},
		spec: {target: {group: %[1]s, version: v1, kind: %[2]s}, replicasPath: /spec/workers, %[4]s}}`, group, kind, plural, more)
}

// defineWidgets gives every server two kinds that differ only in their group.
func defineWidgets(ctx context.Context) error {
	var errs []error
	for _, group := range []string{"one.example.com", "two.example.com"} {
		for _, server := range []*controlplane.Server{hub, east, west} {
			errs = append(errs, server.Define(ctx, customKind(group, "Widget", "widgets")))
		}
		errs = append(errs, inForce.put(federatedType(group, "Widget", "widgets", `
			health: {healthy: "object.status.phase == 'Up'", failed: "object.status.phase == 'Down'"},
			status: "{'workers': copies.map(c, c.?status.?workers.orValue(0)).sum()}"`)))
	}
	return errors.Join(errs...)
}

// instance is propagation with a manager of its own, which can be stopped and started again.
type instance struct {
	lifetime context.Context
	config   *rest.Config
	metrics  *prometheus.Registry
	stop     func() error
}

func (i *instance) start() error {
	mgr, err := manager.New(i.config, manager.Options{Scheme: hub.Client.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(i.lifetime)
	stopped := make(chan error, 1)
	i.stop = func() error { cancel(); return <-stopped }
	i.metrics = prometheus.NewRegistry()
	err = propagation.Setup(mgr, propagation.Options{
		HubID: hubID, Dedicated: true, Policies: inForce, Sources: &sources{ctx: ctx, cache: mgr.GetCache()}, Metrics: i.metrics,
	})
	go func() { stopped <- mgr.Start(ctx) }()
	return err
}

// policySet is the policies in force, which the tests give it directly.
type policySet struct {
	current     atomic.Pointer[policies.Set]
	mu          sync.Mutex
	byName      map[string]*policies.Policy
	subscribers []func()
	edit        *policies.Edit
}

func (p *policySet) Current() *policies.Set { return p.current.Load() }

func (p *policySet) AwaitCompiled(context.Context) {}

func (p *policySet) LastEdit() *policies.Edit { return p.edit }

func (p *policySet) Subscribe(changed func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.subscribers = append(p.subscribers, changed)
}

func (p *policySet) put(text string) error {
	obj, err := decode(text)
	if err != nil {
		return err
	}
	policy, err := policies.Compile(obj)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.byName[policy.String()] = policy
	var inputs policies.Inputs
	for _, policy := range p.byName {
		inputs.Policies = append(inputs.Policies, policy)
	}
	inputs.HashKey = []byte("key")
	if before := p.current.Swap(policies.NewSet(inputs)); before != nil {
		p.edit = p.Current().EditSince(before)
	}
	for _, changed := range p.subscribers {
		changed()
	}
	return nil
}

// sources watches each kind from the first time that it is asked for.
type sources struct {
	ctx      context.Context
	cache    cache.Cache
	changed  func(schema.GroupKind, string, string)
	watching sync.Map
}

func (s *sources) Subscribe(changed func(schema.GroupKind, string, string)) { s.changed = changed }

// Referrers has none: the tests that turn on them run the whole hub.
func (s *sources) Referrers(policies.Key) ([]policies.Key, bool)      { return nil, true }
func (s *sources) List(schema.GroupKind) []*unstructured.Unstructured { return nil }
func (s *sources) SubscribeReferrers(func(policies.Key))              {}

func (s *sources) Get(kind schema.GroupKind, namespace, name string) (*unstructured.Unstructured, bool) {
	if tell, found := panicking.Load(namespace); found {
		tell.(func())()
		panic("a bug")
	}
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(inForce.Current().Type(kind).Kind)
	informer, err := s.cache.GetInformer(s.ctx, obj)
	if err != nil {
		return nil, false
	}
	if _, known := s.watching.LoadOrStore(kind, true); !known {
		tell := func(item any) {
			if changed, err := toolscache.DeletionHandlingObjectToName(item); err == nil {
				s.changed(kind, changed.Namespace, changed.Name)
			}
		}
		handler := toolscache.ResourceEventHandlerFuncs{AddFunc: tell, DeleteFunc: tell, UpdateFunc: func(_, item any) { tell(item) }}
		if _, err := informer.AddEventHandler(handler); err != nil {
			return nil, false
		}
	}
	err = s.cache.Get(s.ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj)
	if _, hide := hidden.Load(namespace); hide || err != nil {
		return nil, client.IgnoreNotFound(err) == nil
	}
	return obj, true
}

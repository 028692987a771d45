package pull

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// mostStrays is the limit of Agent.status.strays. The rest are listed as these get their Works.
const mostStrays = 500

// syncer keeps the agent's applier and the member's Works in step. It is safe for concurrent use.
type syncer struct {
	hub              client.Client
	namespace, hubID string
	applier          applier.Keeper
	queue            *fairqueue.Queue[policies.Key]

	mu       sync.Mutex
	works    map[policies.Key]*v1alpha1.Work
	orders   map[policies.Key]applier.Desired // decoded from them
	strays   sets.Set[policies.Key]
	followed int64 // the generation of the Agent whose types are followed
}

func newSyncer(hub client.Client, namespace, hubID string) *syncer {
	return &syncer{
		hub: hub, namespace: namespace, hubID: hubID, queue: newQueue(),
		works: map[policies.Key]*v1alpha1.Work{}, orders: map[policies.Key]applier.Desired{}, strays: sets.New[policies.Key](),
	}
}

func (s *syncer) workChanged(obj client.Object, deleted bool) {
	work, isWork := obj.(*v1alpha1.Work)
	if !isWork {
		return
	}
	key, ours := targetOf(work, s.hubID)
	if !ours {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if before := s.works[key]; deleted || before == nil || before.UID != work.UID || before.Generation != work.Generation {
		delete(s.orders, key)
	}
	if s.works[key] = work; deleted {
		delete(s.works, key)
	}
	s.queue.Add(key)
}

// follow is called by one goroutine only.
func (s *syncer) follow(ctx context.Context, agent *v1alpha1.Agent) {
	if s.followed == agent.Generation {
		return
	}
	s.followed = agent.Generation
	types, err := compileTypes(agent.Spec.Types)
	if err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "The health of some copies cannot be judged")
	}
	s.applier.Follow(ctx, types)
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.works {
		s.queue.Add(key) // the applier drops orders for types that it does not follow
	}
}

// compileTypes returns every type even if it fails: one that does not compile never calls a copy healthy.
func compileTypes(outlines []v1alpha1.FederatedTypeSpec) ([]*federated.Type, error) {
	var inputs policies.Inputs
	var errs []error
	listed := sets.New[schema.GroupKind]()
	for i := range outlines {
		kind := schema.GroupVersionKind(outlines[i].Target)
		listed.Insert(kind.GroupKind())
		spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&outlines[i])
		declared := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
		declared.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("FederatedType"))
		resource, _ := meta.UnsafeGuessKindToResource(kind) // only a name: the applier asks the member for the plural
		declared.SetName(strings.TrimSuffix(resource.Resource+"."+kind.Group, "."))
		policy, problems := policies.Compile(declared)
		if err = errors.Join(err, problems); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", kind.GroupKind(), err))
		}
		if policy != nil {
			inputs.Policies = append(inputs.Policies, policy)
		}
	}
	unlisted := func(typ *federated.Type) bool { return !listed.Has(typ.Kind.GroupKind()) }
	return slices.DeleteFunc(policies.NewSet(inputs).Types(), unlisted), errors.Join(errs...)
}

// permit asks the hub itself whether an order still stands, since a watch can hang unnoticed.
func (s *syncer) permit(ctx context.Context, key policies.Key, order applier.Desired) bool {
	var work v1alpha1.Work
	return s.hub.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: workName(key)}, &work) == nil &&
		OrderID(work.Spec) == order.Basis && work.Spec.TakeOver == order.TakeOver
}

// settle gives the applier one Work's order, and the Work what the applier sees.
func (s *syncer) settle(ctx context.Context, key policies.Key) error {
	s.mu.Lock()
	work := s.works[key]
	s.mu.Unlock()
	if work == nil {
		s.noteStray(key, s.applier.Observe(ctx, key).Copy != nil)
		s.applier.Forget(key)
		return nil
	}
	order, err := s.orderOf(ctx, key, work)
	if err != nil {
		return err
	}
	s.applier.Set(key, order)
	seen := s.applier.Observe(ctx, key)
	if seen.Contact == applier.Connecting || seen.Contact == applier.Watching && order.Action != applier.Leave && seen.Outcome == applier.Untried {
		return nil // the applier tells when it knows more
	}
	if seen.Copy != nil && seen.Copy.Backends == applier.BackendsListing {
		return nil // likewise
	}
	if status := encodeObservation(seen, order.Basis); !equality.Semantic.DeepEqual(status, work.Status) {
		if err := s.hub.Status().Patch(ctx, &v1alpha1.Work{ObjectMeta: nameOf(work)}, replacing("status", status)); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	s.noteStray(key, false)
	return nil
}

func (s *syncer) orderOf(ctx context.Context, key policies.Key, work *v1alpha1.Work) (applier.Desired, error) {
	s.mu.Lock()
	order, decoded := s.orders[key]
	s.mu.Unlock()
	if decoded {
		return order, nil
	}
	var holder *unstructured.Unstructured
	if ref := work.Spec.SecretRef; ref != nil {
		holder = newSecret()
		if err := s.hub.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: ref.Name}, holder); err != nil {
			return order, err
		}
	}
	order, err := decodeOrder(work.Spec, holder)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && s.works[key] == work {
		s.orders[key] = order
	}
	return order, err
}

func (s *syncer) noteStray(key policies.Key, stray bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stray {
		s.strays.Insert(key)
	} else {
		s.strays.Delete(key)
	}
}

func (s *syncer) listStrays() (strays []v1alpha1.CopyReference) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(s.strays), policies.Key.Compare)[:min(len(s.strays), mostStrays)] {
		strays = append(strays, v1alpha1.CopyReference(key))
	}
	return strays
}

// isCaughtUp reports whether the applier has seen the member, and the Works say what it saw.
func (s *syncer) isCaughtUp(ctx context.Context, agent v1alpha1.AgentSpec) bool {
	if len(agent.Types) == 0 {
		return true
	}
	// An applier answers for no kind until it has tried them all, so any key in its reach will do.
	target := agent.Types[0].Target
	namespaces := agent.Limits.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		sample := policies.Key{Group: target.Group, Kind: target.Kind, Namespace: namespace}
		if s.applier.Observe(ctx, sample).Contact == applier.Connecting {
			return false
		}
	}
	return s.applier.Backlog() == 0 && s.queue.Len() == 0
}

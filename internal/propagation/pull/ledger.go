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

// ledger keeps the agent's applier and the member's Works in step. It is safe for concurrent use.
type ledger struct {
	hub              client.Client
	namespace, hubID string
	applier          applier.Keeper
	queue            *fairqueue.Queue[applier.Key]

	mu      sync.Mutex
	works   map[applier.Key]*v1alpha1.Work
	orders  map[applier.Key]applier.Desired // decoded from them
	strays  sets.Set[applier.Key]
	briefed int64 // the generation of the Agent whose types are followed
}

func newLedger(hub client.Client, namespace, hubID string) *ledger {
	return &ledger{
		hub: hub, namespace: namespace, hubID: hubID, queue: newQueue(),
		works: map[applier.Key]*v1alpha1.Work{}, orders: map[applier.Key]applier.Desired{}, strays: sets.New[applier.Key](),
	}
}

func (l *ledger) file(obj client.Object, deleted bool) {
	work, isWork := obj.(*v1alpha1.Work)
	if !isWork {
		return
	}
	key, ours := targetOf(work, l.hubID)
	if !ours {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if before := l.works[key]; deleted || before == nil || before.UID != work.UID || before.Generation != work.Generation {
		delete(l.orders, key)
	}
	if l.works[key] = work; deleted {
		delete(l.works, key)
	}
	l.queue.Add(key)
}

// follow is called by one goroutine only.
func (l *ledger) follow(ctx context.Context, agent *v1alpha1.Agent) {
	if l.briefed == agent.Generation {
		return
	}
	l.briefed = agent.Generation
	types, err := compileTypes(agent.Spec.Types)
	if err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "The health of some copies cannot be judged")
	}
	l.applier.Follow(ctx, types)
	l.mu.Lock()
	defer l.mu.Unlock()
	for key := range l.works {
		l.queue.Add(key) // the applier drops orders for types that it does not follow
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
func (l *ledger) permit(ctx context.Context, key applier.Key, order applier.Desired) bool {
	var work v1alpha1.Work
	return l.hub.Get(ctx, client.ObjectKey{Namespace: l.namespace, Name: workName(key)}, &work) == nil &&
		OrderID(work.Spec) == order.Basis && work.Spec.TakeOver == order.TakeOver
}

// settle gives the applier one Work's order, and the Work what the applier sees.
func (l *ledger) settle(ctx context.Context, key applier.Key) error {
	l.mu.Lock()
	work := l.works[key]
	l.mu.Unlock()
	if work == nil {
		l.noteStray(key, l.applier.Observe(ctx, key).Copy != nil)
		l.applier.Forget(key)
		return nil
	}
	order, err := l.orderOf(ctx, key, work)
	if err != nil {
		return err
	}
	l.applier.Set(key, order)
	seen := l.applier.Observe(ctx, key)
	if seen.Contact == applier.Connecting || seen.Contact == applier.Watching && order.Action != applier.Leave && seen.Outcome == applier.Untried {
		return nil // the applier tells when it knows more
	}
	if seen.Copy != nil && seen.Copy.Backends == applier.BackendsListing {
		return nil // likewise
	}
	if status := encodeObservation(seen, order.Basis); !equality.Semantic.DeepEqual(status, work.Status) {
		if err := l.hub.Status().Patch(ctx, &v1alpha1.Work{ObjectMeta: nameOf(work)}, replacing("status", status)); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	l.noteStray(key, false)
	return nil
}

func (l *ledger) orderOf(ctx context.Context, key applier.Key, work *v1alpha1.Work) (applier.Desired, error) {
	l.mu.Lock()
	order, decoded := l.orders[key]
	l.mu.Unlock()
	if decoded {
		return order, nil
	}
	var holder *unstructured.Unstructured
	if ref := work.Spec.SecretRef; ref != nil {
		holder = newSecret()
		if err := l.hub.Get(ctx, client.ObjectKey{Namespace: l.namespace, Name: ref.Name}, holder); err != nil {
			return order, err
		}
	}
	order, err := decodeOrder(work.Spec, holder)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && l.works[key] == work {
		l.orders[key] = order
	}
	return order, err
}

func (l *ledger) noteStray(key applier.Key, stray bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if stray {
		l.strays.Insert(key)
	} else {
		l.strays.Delete(key)
	}
}

func (l *ledger) listStrays() (strays []v1alpha1.CopyReference) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(l.strays), compareKeys)[:min(len(l.strays), mostStrays)] {
		strays = append(strays, v1alpha1.CopyReference(key))
	}
	return strays
}

// isCaughtUp reports whether the applier has seen the member, and the Works say what it saw.
func (l *ledger) isCaughtUp(ctx context.Context, agent v1alpha1.AgentSpec) bool {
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
		sample := applier.Key{Group: target.Group, Kind: target.Kind, Namespace: namespace}
		if l.applier.Observe(ctx, sample).Contact == applier.Connecting {
			return false
		}
	}
	return l.applier.Backlog() == 0 && l.queue.Len() == 0
}

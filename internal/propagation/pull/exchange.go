package pull

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies/federated"
)

// ExchangeOptions connect an Exchange to propagation. No function may block, except Permit and Tick.
type ExchangeOptions struct {
	HubID string
	Hub   client.Writer
	Live  client.Reader
	// Owns says which copies are this Exchange's, where several share the members.
	Owns func(applier.Key) bool
	// Permit is asked just before an order is written to a Work.
	Permit func(ctx context.Context, member string, key applier.Key, order applier.Desired) bool
	// Tick gives the tick for an order that is permitted.
	Tick func(context.Context) (string, error)
	// Changed is told of each copy whose Observation may have changed.
	Changed func(member string, key applier.Key)
	// Unattended is told of a member that has Works and no Courier.
	Unattended func(member string)
}

// mostWriters bounds the requests that all Couriers together have in flight. They go to one API server,
// where thousands at once would hold up the heartbeats.
const mostWriters = 32

// Exchange sorts the hub's Works and Agents by member. It is safe for concurrent use.
type Exchange struct {
	opts    ExchangeOptions
	writers chan struct{} // one item for each write in flight

	mu    sync.Mutex
	boxes map[string]*box
	// The last answer of outline.
	types     []*federated.Type
	outlines  []v1alpha1.FederatedTypeSpec
	workloads sets.Set[schema.GroupKind]
}

// box is what one member's namespace holds. Its lock also guards the member's Courier.
type box struct {
	mu      sync.Mutex
	works   map[applier.Key]*filed
	agent   *v1alpha1.Agent
	strays  sets.Set[applier.Key]
	courier *Courier // nil while the member is not in pull mode
}

// NewExchange returns an Exchange, which must be told of every Work and Agent before it is used.
func NewExchange(opts ExchangeOptions) *Exchange {
	return &Exchange{opts: opts, writers: make(chan struct{}, mostWriters), boxes: map[string]*box{}}
}

func (x *Exchange) box(member string) *box {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.boxes[member] == nil {
		x.boxes[member] = &box{works: map[applier.Key]*filed{}}
	}
	return x.boxes[member]
}

// FileWork takes in a version of a Work, or its deletion. An older one than is known is ignored.
func (x *Exchange) FileWork(work *v1alpha1.Work, deleted bool) {
	member, inMemberNamespace := memberOf(work.Namespace)
	key, ours := targetOf(work, x.opts.HubID)
	if !inMemberNamespace || !ours {
		return
	}
	now := &filed{Work: work}
	b := x.box(member)
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.works[key]
	switch {
	case before == nil && deleted, before != nil && applier.Newer(before.ResourceVersion, work.ResourceVersion):
		return
	case deleted:
		delete(b.works, key)
	default:
		b.works[key] = now
	}
	if b.courier == nil {
		x.opts.Unattended(member)
	} else {
		b.courier.workChanged(key, before, b.works[key])
	}
}

// FileAgent takes in a version of an Agent, or its deletion.
func (x *Exchange) FileAgent(agent *v1alpha1.Agent, deleted bool) {
	member, inMemberNamespace := memberOf(agent.Namespace)
	if !inMemberNamespace || agent.Name != v1alpha1.AgentName {
		return
	}
	b := x.box(member)
	b.mu.Lock()
	defer b.mu.Unlock()
	reported, strays := b.hasReported(), b.strays
	b.agent, b.strays = nil, sets.New[applier.Key]()
	if !deleted {
		b.agent = agent
		for _, stray := range agent.Status.Strays {
			if key := applier.Key(stray); x.opts.Owns(key) {
				b.strays.Insert(key)
			}
		}
	}
	if c := b.courier; c != nil {
		c.queue.Add(briefing)
		c.announce(maps.Keys(strays.SymmetricDifference(b.strays)))
		if reported != b.hasReported() {
			c.announce(maps.Keys(c.orders))
		}
	}
}

// hasReported says that the agent has looked at the member, so that a copy with neither a Work nor a
// place among the strays does not exist.
func (b *box) hasReported() bool { return b.agent != nil && len(b.agent.Status.Report.Conditions) > 0 }

// Clear deletes the Works of a member that has left, or is no longer in pull mode. Its copies stay,
// and an agent that still runs no longer repairs them by orders that nothing gates.
func (x *Exchange) Clear(ctx context.Context, member string) error {
	b := x.box(member)
	b.mu.Lock()
	b.courier = nil
	works := slices.Collect(maps.Values(b.works))
	b.mu.Unlock()
	var errs []error
	for _, work := range works {
		errs = append(errs, x.delete(ctx, work.Work))
	}
	return errors.Join(errs...)
}

func (x *Exchange) delete(ctx context.Context, work *v1alpha1.Work) error {
	if err := x.deleteHolder(ctx, work); err != nil {
		return err
	}
	if err := x.opts.Hub.Delete(ctx, &v1alpha1.Work{ObjectMeta: nameOf(work)}); client.IgnoreNotFound(err) != nil {
		return err
	}
	return nil
}

func (x *Exchange) deleteHolder(ctx context.Context, work *v1alpha1.Work) error {
	if !applier.Key(work.Spec.Target).IsSecret() {
		return nil
	}
	return client.IgnoreNotFound(x.opts.Hub.Delete(ctx, &corev1.Secret{ObjectMeta: nameOf(work)}))
}

func nameOf(obj client.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

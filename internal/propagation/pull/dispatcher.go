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
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// DispatcherOptions connect a Dispatcher to propagation. No function may block, except Permit and Tick.
type DispatcherOptions struct {
	HubID string
	Hub   client.Writer
	Live  client.Reader
	// Owns says which copies are this Dispatcher's, where several share the members.
	Owns func(policies.Key) bool
	// Permit is asked just before an order is written to a Work.
	Permit func(ctx context.Context, member string, key policies.Key, order applier.Desired) bool
	// Tick gives the tick for an order that is permitted.
	Tick func(context.Context) (string, error)
	// Changed is told of each copy whose Observation may have changed.
	Changed func(member string, key policies.Key)
	// Unattended is told of a member that has Works and no Remote.
	Unattended func(member string)
}

// mostWriters bounds the requests that all Remotes together have in flight. They go to one API server,
// where thousands at once would hold up the heartbeats.
const mostWriters = 32

// Dispatcher sorts the hub's Works and Agents by member. It is safe for concurrent use.
type Dispatcher struct {
	opts    DispatcherOptions
	writers chan struct{} // one item for each write in flight

	mu      sync.Mutex
	members map[string]*memberState
	// The last answer of outline.
	types     []*federated.Type
	outlines  []v1alpha1.FederatedTypeSpec
	workloads sets.Set[schema.GroupKind]
}

// memberState is what one member's namespace holds. Its lock also guards the member's Remote.
type memberState struct {
	mu     sync.Mutex
	works  map[policies.Key]*cachedWork
	agent  *v1alpha1.Agent
	strays sets.Set[policies.Key]
	remote *Remote // nil while the member is not in pull mode
}

// NewDispatcher returns a Dispatcher, which must be told of every Work and Agent before it is used.
func NewDispatcher(opts DispatcherOptions) *Dispatcher {
	return &Dispatcher{opts: opts, writers: make(chan struct{}, mostWriters), members: map[string]*memberState{}}
}

func (d *Dispatcher) memberState(member string) *memberState {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.members[member] == nil {
		d.members[member] = &memberState{works: map[policies.Key]*cachedWork{}}
	}
	return d.members[member]
}

// WorkChanged takes in a version of a Work, or its deletion. An older one than is known is ignored.
func (d *Dispatcher) WorkChanged(work *v1alpha1.Work, deleted bool) {
	member, inMemberNamespace := memberOf(work.Namespace)
	key, ours := targetOf(work, d.opts.HubID)
	if !inMemberNamespace || !ours {
		return
	}
	now := &cachedWork{Work: work}
	m := d.memberState(member)
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.works[key]
	switch {
	case before == nil && deleted, before != nil && applier.Newer(before.ResourceVersion, work.ResourceVersion):
		return
	case deleted:
		delete(m.works, key)
	default:
		m.works[key] = now
	}
	if m.remote == nil {
		d.opts.Unattended(member)
	} else {
		m.remote.workChanged(key, before, m.works[key])
	}
}

// AgentChanged takes in a version of an Agent, or its deletion.
func (d *Dispatcher) AgentChanged(agent *v1alpha1.Agent, deleted bool) {
	member, inMemberNamespace := memberOf(agent.Namespace)
	if !inMemberNamespace || agent.Name != v1alpha1.AgentName {
		return
	}
	m := d.memberState(member)
	m.mu.Lock()
	defer m.mu.Unlock()
	reported, strays := m.hasReported(), m.strays
	m.agent, m.strays = nil, sets.New[policies.Key]()
	if !deleted {
		m.agent = agent
		for _, stray := range agent.Status.Strays {
			if key := policies.Key(stray); d.opts.Owns(key) {
				m.strays.Insert(key)
			}
		}
	}
	if r := m.remote; r != nil {
		r.queue.Add(agentKey)
		r.announce(maps.Keys(strays.SymmetricDifference(m.strays)))
		if reported != m.hasReported() {
			r.announce(maps.Keys(r.orders))
		}
	}
}

// hasReported says that the agent has looked at the member, so that a copy with neither a Work nor a
// place among the strays does not exist.
func (m *memberState) hasReported() bool {
	return m.agent != nil && len(m.agent.Status.Report.Conditions) > 0
}

// Clear deletes the Works of a member that has left, or is no longer in pull mode. Its copies stay,
// and an agent that still runs no longer repairs them by orders that nothing gates.
func (d *Dispatcher) Clear(ctx context.Context, member string) error {
	m := d.memberState(member)
	m.mu.Lock()
	m.remote = nil
	works := slices.Collect(maps.Values(m.works))
	m.mu.Unlock()
	var errs []error
	for _, work := range works {
		errs = append(errs, d.delete(ctx, work.Work))
	}
	return errors.Join(errs...)
}

func (d *Dispatcher) delete(ctx context.Context, work *v1alpha1.Work) error {
	if err := d.deleteHolder(ctx, work); err != nil {
		return err
	}
	if err := d.opts.Hub.Delete(ctx, &v1alpha1.Work{ObjectMeta: nameOf(work)}); client.IgnoreNotFound(err) != nil {
		return err
	}
	return nil
}

func (d *Dispatcher) deleteHolder(ctx context.Context, work *v1alpha1.Work) error {
	if !policies.Key(work.Spec.Target).IsSecret() {
		return nil
	}
	return client.IgnoreNotFound(d.opts.Hub.Delete(ctx, &corev1.Secret{ObjectMeta: nameOf(work)}))
}

func nameOf(obj client.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

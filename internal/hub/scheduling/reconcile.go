package scheduling

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/sources"
	"github.com/celfed/celfed/internal/propagation/exports"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// errCacheBehind is a cache that has yet to show what the API server has.
var errCacheBehind = errors.New("the cache is behind the API server")

// isRace reports an error that the next decision puts right, and that is not worth a log line.
func isRace(err error) bool {
	return errors.Is(err, errCacheBehind) || errors.Is(err, errRoomUnknown) || errors.Is(err, errRoomContested) ||
		apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}

func (c *controller) reconcile(ctx context.Context, key policies.Key) error {
	defer func() {
		c.enqueue(priorityReview, c.recounts.next()...)
		c.enqueue(priorityFleet, c.nextInLine()...)
	}()
	if !c.Shard.Owns(key) {
		return nil
	}
	// A policy that was applied just before its object must have its say in the first decision.
	c.Policies.AwaitCompiled(ctx)
	current := c.placements.of(key)
	stored, err := c.storedOf(ctx, current)
	if err != nil {
		return err
	}
	if len(current) == 1 && current[0].UID == "" && c.isEnding(key.Namespace) {
		stored = nil // it went with its Namespace, and cannot be made again
	}
	if err := c.confirmIfGone(ctx, key, generatedAmong(current, key)); err != nil {
		return err
	}

	decision, affected, err := c.decide(ctx, key, stored)

	if err != nil {
		return err
	}
	// Queued before the write, so that a Namespace and its contents are written side by side.
	c.enqueue(c.queue.PriorityOf(key), affected...)
	if !decision.RetryAt.IsZero() {
		c.queue.AddAfterWithPriority(priorityFleet, key, decision.RetryAt.Sub(c.Clock.Now()))
	}
	if decision.Skip {
		return nil
	}

	if err := c.write(ctx, decision, current); err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return err
	}
	c.placements.settled(key, current)
	c.locked(func() { delete(c.arrivals.drafts, key) })
	return nil
}

func (c *controller) storedOf(ctx context.Context, placements []*v1alpha1.Placement) ([]scheduler.Stored, error) {
	stored := make([]scheduler.Stored, len(placements))
	for i, placement := range placements {
		overrides, err := c.overridesOf(ctx, placement)
		if err != nil {
			return nil, err
		}
		stored[i] = scheduler.Stored{Placement: placement, Overrides: overrides}
	}
	return stored, nil
}

// decide holds c.mu for no longer than patience.
func (c *controller) decide(ctx context.Context, key policies.Key, stored []scheduler.Stored) (scheduler.Decision, []policies.Key, error) {
	var long bool
	decision, affected, err := c.record(ctx, func() (scheduler.Decision, bool) {
		in, due := c.queuedInput(key, stored)
		if _, long = c.standings.of(key.Tenant(), in.Now); long || !due {
			return scheduler.Decision{Skip: true}, false
		}
		briefly, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		decision := decideWithoutWaiting(briefly, in)
		c.noteDecision(in, decision)
		if long = decision.Skip && briefly.Err() != nil; long {
			return decision, false
		}
		return c.unlessHeldBack(ctx, in, decision)
	})
	if long && err == nil {
		return c.decideAside(ctx, key, stored)
	}
	return decision, affected, err
}

// queuedInput starts from the source's draft, if it has one. It is not due while it waits for that. It needs c.mu.
func (c *controller) queuedInput(key policies.Key, stored []scheduler.Stored) (_ scheduler.Input, due bool) {
	in := c.inputFor(key, stored)
	if !hasNoCopies(stored) {
		return in, true
	}
	if draft := c.arrivals.drafts[key]; draft != nil {
		in.Stored, in.Draft = draft, true
	}
	_, waits := c.arrivals.waiting[key]
	return in, !waits
}

// unlessHeldBack is the end of a proposal from the queue.
func (c *controller) unlessHeldBack(ctx context.Context, in scheduler.Input, decision scheduler.Decision) (_ scheduler.Decision, counts bool) {
	if _, released := c.arrivals.drafts[in.Key]; !released && c.holdBack(ctx, in, decision) {
		return scheduler.Decision{Skip: true}, false
	}
	return decision, true
}

// proposal makes a decision with c.mu held, and says whether it belongs in the ledger. It may be called again.
type proposal func() (_ scheduler.Decision, counts bool)

// record enters a proposal's decision in the ledger, and returns it with the sources that this affects.
func (c *controller) record(ctx context.Context, propose proposal) (scheduler.Decision, []policies.Key, error) {
	var first attempt
	if c.locked(func() { first = c.try(propose, nil) }); first.lacksRoom {
		return c.recordWithRoom(ctx, propose, first.decision)
	}
	return first.decision, first.affected, nil
}

// attempt is what came of a proposal.
type attempt struct {
	decision scheduler.Decision
	affected []policies.Key
	// lacksRoom says that it is not recorded, because the other shards do not know of the room that it takes.
	lacksRoom bool
}

// try needs c.mu. listed, if there is one, is the decision whose room the other shards know of.
func (c *controller) try(propose proposal, listed *scheduler.Decision) attempt {
	switch decision, counts := propose(); {
	case !counts:
		return attempt{decision: decision}
	case c.lacksRoom(decision, listed):
		return attempt{decision: decision, lacksRoom: true}
	default:
		if len(c.Policies.Current().Quotas(decision.Key.Namespace)) > 0 {
			c.usageChanged.Raise()
		}
		return attempt{decision: decision, affected: c.ledger.Record(decision)}
	}
}

func (c *controller) inputFor(key policies.Key, stored []scheduler.Stored) scheduler.Input {
	return scheduler.Input{
		Key: key, Policies: c.Policies.Current(), Fleet: c.fleet, Ledger: c.ledger,
		Objects: sourceLookup{c.Sources, key}, Stored: stored,
		HubID: c.HubID, Now: c.Clock.Now(), UnschedulableAfter: c.UnschedulableAfter,
	}
}

// noteDecision takes note of how long a decision took. It needs c.mu.
func (c *controller) noteDecision(in scheduler.Input, decision scheduler.Decision) {
	now := c.Clock.Now()
	c.standings.note(in.Key.Tenant(), in.Now, now, decision.Costly)
	if decision.Placement != nil {
		c.metrics.decisions.Observe(now.Sub(in.Now).Seconds())
	}
}

func (c *controller) isEnding(namespace string) bool {
	object, known := c.Sources.Get(schema.GroupKind{Kind: "Namespace"}, "", namespace)
	return namespace != "" && known && (object == nil || object.GetDeletionTimestamp() != nil)
}

// confirmIfGone asks the API server about a placed source that the cache lacks, since a decision
// that it is gone also lets go of its Namespace and its dependencies.
func (c *controller) confirmIfGone(ctx context.Context, key policies.Key, generated *v1alpha1.Placement) error {
	if generated == nil {
		return nil
	}
	t := c.Policies.Current().Type(key.GroupKind())
	if cached, known := c.Sources.Get(key.GroupKind(), key.Namespace, key.Name); cached != nil || !known || t == nil {
		return nil
	}
	if key.IsExport() {
		exported, err := exports.Exists(ctx, c.live, key)
		if exported {
			return errCacheBehind
		}
		return err
	}
	source := &metav1.PartialObjectMetadata{}
	source.SetGroupVersionKind(t.Kind)
	switch err := c.live.Get(ctx, types.NamespacedName{Namespace: key.Namespace, Name: key.Name}, source); {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err), err == nil && source.DeletionTimestamp != nil:
		return nil
	case err == nil:
		return errCacheBehind
	default:
		return err
	}
}

func generatedAmong(placements []*v1alpha1.Placement, key policies.Key) *v1alpha1.Placement {
	name := key.PlacementName().Name
	i := slices.IndexFunc(placements, func(p *v1alpha1.Placement) bool { return p.Name == name && !p.IsHandWritten() })
	if i < 0 {
		return nil
	}
	return placements[i]
}

// sourceLookup shows the cache to a decision.
type sourceLookup struct {
	sources *sources.Cache
	decided policies.Key
}

func (l sourceLookup) Referrers(key policies.Key) ([]policies.Key, bool) {
	return l.sources.Referrers(key)
}

func (l sourceLookup) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	object, known := l.sources.Get(key.GroupKind(), key.Namespace, key.Name)
	// A source proves that its Namespace exists. Without that one's labels, Guardrails would miss it.
	if object == nil && key == (policies.Key{Kind: "Namespace", Name: l.decided.Namespace}) {
		return nil, false
	}
	return object, known
}

// locked calls use with c.mu held.
func (c *controller) locked(use func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use()
}

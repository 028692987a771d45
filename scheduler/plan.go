package scheduler

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// MaxRounds ends a plan whose objects keep displacing each other, as they can under `rebalance`.
const MaxRounds = 32

// PlanInput is the whole content of a hub.
type PlanInput struct {
	Policies *policies.Set
	Fleet    *Fleet
	// Objects holds the sources. A Namespace that is missing is taken to have only its name.
	Objects []*unstructured.Unstructured
	// Partial says that the hub has more than Objects, so a dependency that is missing is not warned of,
	// and a Placement whose source is missing stays as it is.
	Partial bool
	// Mutate returns an object as the hub would store it, under the same key. Nil takes all as they are.
	Mutate func(context.Context, *unstructured.Unstructured) *unstructured.Unstructured
	// Admit reports whether the hub would accept an object. One that it would not keeps the
	// Placement that it had, if any. Nil accepts all. It is given the object before Mutate.
	Admit func(context.Context, *unstructured.Unstructured) bool
	// Stored holds the earlier and the hand-written Placements.
	Stored []Stored
	// HubID defaults to that of the earlier Placements, and then to "offline".
	HubID string
	Now   time.Time
	// Trace says which decisions get a [Decision.Trace]. Nil is none.
	Trace func(policies.Key) bool
	// Reasons gives the other decisions a trace of only some members, without rank, claim or fit. That costs far less.
	Reasons func(policies.Key) (members []string)
	// Only, if set, is the one source whose decision is wanted. That is the same as in the whole plan, but only
	// what can bear on it is admitted and decided. The result has no Quotas, and belongs to one goroutine.
	Only *policies.Key
}

// PlanResult is the state in which a hub comes to rest.
type PlanResult struct {
	// Decisions has an entry for each source that has a Placement, sorted by key. Skip is set on
	// one that was left as it was, because its source is denied or its type is not federated.
	Decisions []Decision
	// Denied lists the objects that Admit refused, sorted.
	Denied []policies.Key
	// Unsettled lists the sources that were still moving when the plan gave up, sorted.
	Unsettled []policies.Key
	// Quotas has each FleetQuota, by namespace and name.
	Quotas []QuotaUse

	input   PlanInput
	objects *planObjects
	ledger  *Ledger
}

// planner plays the controller's part, with every write taking effect at once.
type planner struct {
	*PlanResult
	stored    map[policies.Key][]Stored
	existing  map[policies.Key]bool // it had a Placement before the plan
	decisions map[policies.Key]Decision
	latest    map[int][]v1alpha1.ClusterShare // by length

	// decided, if set, sees every decision, also those that a later one replaces.
	decided func(Decision)
}

// Plan admits objects and decides them, with [Decide] and a [Ledger], until no decision changes.
// The result does not depend on the order of the input. The only error is the context's.
func Plan(ctx context.Context, in PlanInput) (*PlanResult, error) {
	objects := newPlanObjects(ctx, in)
	if in.Only != nil {
		return planOne(ctx, in, objects)
	}
	p := newPlanner(in, objects)
	if err := p.run(ctx, everything); err != nil {
		return nil, err
	}
	p.Quotas = p.quotaUse(ctx)
	return p.PlanResult, nil
}

func newPlanner(in PlanInput, objects *planObjects) *planner {
	p := &planner{
		PlanResult: &PlanResult{input: in, objects: objects, ledger: NewLedger()},
		stored:     map[policies.Key][]Stored{}, existing: map[policies.Key]bool{}, decisions: map[policies.Key]Decision{},
		latest: map[int][]v1alpha1.ClusterShare{},
	}
	p.restore()
	return p
}

// run decides the sources of a scope. Its error is the context's.
func (p *planner) run(ctx context.Context, within scope) error {
	due := ledger.Keys{}
	for _, key := range p.objects.keys {
		if !within(key) {
			p.ledger.Expect(key)
		} else if object, _ := p.objects.Get(key); object != nil {
			due[key] = struct{}{}
			p.ledger.Expect(key)
		}
	}
	for key := range p.stored {
		due.AddIf(key, within(key))
	}
	for round := 0; len(due) > 0 && round < MaxRounds; round++ {
		due = p.round(ctx, due)
		maps.DeleteFunc(due, func(key policies.Key, _ struct{}) bool { return !within(key) })
		if ctx.Err() != nil {
			break
		}
	}
	p.Denied, p.Unsettled = p.objects.denied.Sorted(), due.Sorted()
	for _, key := range slices.SortedFunc(maps.Keys(p.decisions), policies.Key.Compare) {
		if decision := p.decisions[key]; decision.Placement != nil {
			p.Decisions = append(p.Decisions, decision)
		}
	}
	return ctx.Err()
}

func (p *planner) restore() {
	var hubIDs []string
	for _, stored := range p.input.Stored {
		key := TargetKey(stored.Placement)
		p.stored[key] = append(p.stored[key], stored)
		p.existing[key] = p.existing[key] || len(stored.Placement.Spec.Clusters) > 0
		p.ledger.Restore(stored, p.input.Now)
		if id := stored.Placement.Labels[v1alpha1.ManagedByLabel]; id != "" {
			hubIDs = append(hubIDs, id)
		}
	}
	if p.input.HubID == "" && len(hubIDs) > 0 {
		p.input.HubID = slices.Min(hubIDs)
	}
	p.input.HubID = cmp.Or(p.input.HubID, "offline")
}

// round decides each key that is due, and returns those that are due after it.
func (p *planner) round(ctx context.Context, due ledger.Keys) ledger.Keys {
	next := ledger.Keys{}
	anyChanged := false
	for _, key := range p.ledger.InOrder(p.input.Policies, due.Sorted()) {
		delete(due, key)
		before := governing(p.stored[key])
		decision := p.decide(ctx, key)
		if p.decided != nil {
			p.decided(decision)
		}
		p.shareClusters(decision)
		for other := range p.ledger.entries.Record(key, decision.entry) {
			_, stillDue := due[other]
			next.AddIf(other, !stillDue)
		}
		if changed(before.Placement, decision.Placement) {
			anyChanged = true
			// A controller sees its own write. After a first decision that finds nothing new, except
			// that a Job's shares are then fixed, and that the copies may have data.
			next.AddIf(key, decision.Placement != nil && (before.Placement != nil || decision.gainsData || p.input.Policies.Type(key.GroupKind()).RunsToEnd()))
		}
		p.store(decision)
	}
	// Less room moves nothing, but it can change the reason that a status gives for a rejection.
	for key, e := range p.ledger.entries.Entries() {
		next.AddIf(key, anyChanged && e.Room)
	}
	return next
}

func changed(a, b *v1alpha1.Placement) bool {
	if a == nil || b == nil {
		return a != b
	}
	x, y := a.Spec, b.Spec
	x.Clusters, y.Clusters = nil, nil // by far the largest part, and slow to compare by reflection
	return !ledger.Shares(a.Spec.Clusters).Equal(b.Spec.Clusters) || !equality.Semantic.DeepEqual(x, y)
}

func (p *planner) decide(ctx context.Context, key policies.Key) Decision {
	if p.isFrozen(key) {
		decision := skip(p.stored[key], p.input.Now)
		decision.Key = key
		estimateCharges(p.input.Policies, key, decision.entry)
		return decision
	}
	in := Input{
		Key: key, Policies: p.input.Policies, Fleet: p.input.Fleet, Ledger: p.ledger, Objects: p.objects,
		Stored: p.stored[key], Draft: !p.existing[key], HubID: p.input.HubID, Now: p.input.Now,
		Trace: p.input.Trace != nil && p.input.Trace(key), settled: true, partial: p.input.Partial,
	}
	if !in.Trace && p.input.Reasons != nil {
		if members := p.input.Reasons(key); len(members) > 0 {
			in.Trace, in.reasonsFor = true, members
		}
	}
	return Decide(ctx, in)
}

// isFrozen is true of a source that keeps the Placement that it has: it is denied, or has not been read.
func (p *planner) isFrozen(key policies.Key) bool {
	object, _ := p.objects.Get(key)
	_, denied := p.objects.denied[key]
	return object != nil && denied || object == nil && p.input.Partial && p.objects.placed[key]
}

// shareClusters makes equal lists of clusters one in memory. Full copies under one policy all have the
// same list, which on a large fleet is most of a Placement.
func (p *planner) shareClusters(decision Decision) {
	if decision.Placement == nil || decision.Skip || decision.HandWritten {
		return
	}
	spec := &decision.Placement.Spec
	if latest := p.latest[len(spec.Clusters)]; latest != nil && ledger.Shares(latest).Equal(spec.Clusters) {
		spec.Clusters, decision.entry.Shares = latest, latest
	}
	p.latest[len(spec.Clusters)] = spec.Clusters
}

func (p *planner) store(decision Decision) {
	p.decisions[decision.Key] = decision
	if decision.Skip {
		return
	}
	stored := slices.DeleteFunc(p.stored[decision.Key], func(s Stored) bool { return !s.Placement.IsHandWritten() })
	if decision.Placement != nil && !decision.HandWritten {
		stored = append(stored, Stored{decision.Placement, decision.Overrides})
	}
	p.stored[decision.Key] = stored
}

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
	"github.com/celfed/celfed/policies/gate"
)

// maxRounds ends a plan whose objects keep displacing each other, as they can under `rebalance`.
const maxRounds = 32

// PlanInput is the whole content of a hub.
type PlanInput struct {
	Policies *policies.Set
	Fleet    *Fleet
	// Objects holds the sources. A Namespace that is missing is taken to have only its name.
	Objects []*unstructured.Unstructured
	// Partial says that the hub has more than Objects, so a dependency that is missing is not warned of.
	Partial bool
	// Admit reports whether the hub would accept an object. One that it would not keeps the
	// Placement that it had, if any. Nil accepts all.
	Admit func(context.Context, *unstructured.Unstructured) bool
	// Stored holds the earlier and the hand-written Placements.
	Stored []Stored
	// HubID defaults to that of the earlier Placements, and then to "offline".
	HubID string
	Now   time.Time
	// Trace says which decisions get a [Decision.Trace]. Nil is none.
	Trace func(Key) bool
}

// PlanResult is the state in which a hub comes to rest.
type PlanResult struct {
	// Decisions has an entry for each source that has a Placement, sorted by key. Skip is set on
	// one that was left as it was, because its source is denied or its type is not federated.
	Decisions []Decision
	// Denied lists the objects that Admit refused, sorted.
	Denied []Key
	// Unsettled lists the sources that were still moving when the plan gave up, sorted.
	Unsettled []Key

	input   PlanInput
	objects *planObjects
	ledger  *Ledger
}

type planObjects struct {
	byKey map[Key]*unstructured.Unstructured
	index gate.Index
}

func (o *planObjects) Get(key Key) (*unstructured.Unstructured, bool) { return o.byKey[key], true }
func (o *planObjects) Referrers(key Key) ([]Key, bool)                { return o.index.Referrers(key), true }

// planner plays the controller's part, with every write taking effect at once.
type planner struct {
	*PlanResult
	stored    map[Key][]Stored
	frozen    keySet // denied, and keeping an earlier Placement
	decisions map[Key]Decision
	latest    map[int][]v1alpha1.ClusterShare // by length
}

// Plan admits objects and decides them, with [Decide] and a [Ledger], until no decision changes.
// The result does not depend on the order of the input. The only error is the context's.
func Plan(ctx context.Context, in PlanInput) (*PlanResult, error) {
	p := &planner{
		PlanResult: &PlanResult{input: in, objects: &planObjects{byKey: map[Key]*unstructured.Unstructured{}}, ledger: NewLedger()},
		stored:     map[Key][]Stored{}, frozen: keySet{}, decisions: map[Key]Decision{},
		latest: map[int][]v1alpha1.ClusterShare{},
	}
	p.restore()
	p.admit(ctx)
	p.linkAutoscalers(ctx)

	due := keySet{}
	for key := range p.objects.byKey {
		due[key] = struct{}{}
	}
	for key := range p.stored {
		due[key] = struct{}{}
	}
	for round := 0; len(due) > 0 && round < maxRounds; round++ {
		due = p.round(ctx, due)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	p.Unsettled = due.sorted()
	for _, key := range slices.SortedFunc(maps.Keys(p.decisions), Key.Compare) {
		if decision := p.decisions[key]; decision.Placement != nil {
			p.Decisions = append(p.Decisions, decision)
		}
	}
	return p.PlanResult, nil
}

func (p *planner) restore() {
	var hubIDs []string
	for _, stored := range p.input.Stored {
		key := TargetKey(stored.Placement)
		p.stored[key] = append(p.stored[key], stored)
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

func (p *planner) admit(ctx context.Context) {
	denied := keySet{}
	for _, object := range p.input.Objects {
		key := KeyOf(object)
		if p.input.Admit != nil && !p.input.Admit(ctx, object) {
			denied[key] = struct{}{}
			// An earlier version is on the hub, and others go on needing it. A Namespace's labels
			// go on mattering in any case.
			if len(p.stored[key]) == 0 && !key.IsNamespace() {
				continue
			}
			p.frozen[key] = struct{}{}
		}
		p.objects.byKey[key] = object
		p.objects.index.Set(key, gate.References(ctx, p.input.Policies, object))
	}
	for key := range p.objects.byKey {
		if namespace := policies.NamespaceKey(key.Namespace); key.Namespace != "" && p.objects.byKey[namespace] == nil {
			p.objects.byKey[namespace] = bareNamespace(key.Namespace)
		}
	}
	p.Denied = denied.sorted()
}

// linkAutoscalers tells targets of their autoscalers before either is decided. Otherwise a target
// would first be placed without its range, and then be held with a copy that never existed.
func (p *planner) linkAutoscalers(ctx context.Context) {
	for key, object := range p.objects.byKey {
		if !p.input.Policies.IsAutoscaler(key) || p.ledger.entries[key].handWritten() {
			continue
		}
		d := p.reader(key)
		if d.federated(key) && d.Policies.Placeable(ctx, object) && d.readSource(ctx, object) == nil {
			if intent, err := d.source.Intent(ctx); err == nil && !intent.GoesNowhere() {
				p.ledger.autoscalers.set(policies.KeyIn(key.Namespace, d.source.Type.ScaleTarget(object)), key, true)
			}
		}
	}
}

// round decides each key that is due, and returns those that are due after it.
func (p *planner) round(ctx context.Context, due keySet) keySet {
	next := keySet{}
	anyChanged := false
	for _, key := range p.inOrder(due) {
		delete(due, key)
		before := governing(p.stored[key])
		decision := p.decide(ctx, key)
		p.shareClusters(decision)
		for other := range p.ledger.replace(key, decision.entry) {
			_, stillDue := due[other]
			next.set(other, !stillDue)
		}
		if changed(before.Placement, decision.Placement) {
			anyChanged = true
			// A controller sees its own write. After a first decision that finds nothing new, except
			// that a Job's shares are then fixed.
			next.set(key, decision.Placement != nil && (before.Placement != nil || p.input.Policies.Type(key.GroupKind()).RunsToEnd()))
		}
		p.store(decision)
	}
	// Less room moves nothing, but it can change the reason that a status gives for a rejection.
	for key, e := range p.ledger.entries {
		next.set(key, anyChanged && e.readRoom)
	}
	return next
}

func changed(a, b *v1alpha1.Placement) bool {
	if a == nil || b == nil {
		return a != b
	}
	x, y := a.Spec, b.Spec
	x.Clusters, y.Clusters = nil, nil // by far the largest part, and slow to compare by reflection
	return !slices.EqualFunc(a.Spec.Clusters, b.Spec.Clusters, sameShare) || !equality.Semantic.DeepEqual(x, y)
}

// inOrder puts workloads first, so that the objects around them join them and not the reverse.
// Imported ones lead, since the room that they take is not known until they are decided.
func (p *planner) inOrder(due keySet) []Key {
	var imported, workloads, others, namespaces []Key
	for _, key := range due.sorted() {
		switch t := p.input.Policies.Type(key.GroupKind()); {
		case key.IsNamespace():
			namespaces = append(namespaces, key)
		case t == nil || !t.IsWorkload():
			others = append(others, key)
		case p.ledger.entries[key].unmeasured():
			imported = append(imported, key)
		default:
			workloads = append(workloads, key)
		}
	}
	return slices.Concat(imported, workloads, others, namespaces)
}

func (p *planner) decide(ctx context.Context, key Key) Decision {
	if _, frozen := p.frozen[key]; frozen {
		decision := skipped(governing(p.stored[key]), p.input.Now)
		decision.Key = key
		return decision
	}
	decision := Decide(ctx, Input{
		Key: key, Policies: p.input.Policies, Fleet: p.input.Fleet, Ledger: p.ledger, Objects: p.objects,
		Stored: p.stored[key], HubID: p.input.HubID, Now: p.input.Now,
		Trace: p.input.Trace != nil && p.input.Trace(key), settled: true, partial: p.input.Partial,
	})
	// What was said about the step from the stored Placement still holds for the plan as a whole.
	if earlier := p.decisions[key]; earlier.Placement != nil && !earlier.Skip {
		decision.Warnings = append(slices.Clip(decision.Warnings), earlier.Warnings[len(earlier.Placement.Status.Warnings):]...)
	}
	return decision
}

// shareClusters makes equal lists of clusters one in memory. Full copies under one policy all have the
// same list, which on a large fleet is most of a Placement.
func (p *planner) shareClusters(decision Decision) {
	if decision.Placement == nil || decision.Skip || decision.HandWritten {
		return
	}
	spec := &decision.Placement.Spec
	if latest := p.latest[len(spec.Clusters)]; latest != nil && slices.EqualFunc(latest, spec.Clusters, sameShare) {
		spec.Clusters, decision.entry.shares = latest, latest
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

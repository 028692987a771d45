package scheduler

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// Decisions bear on each other only through the ledger. So a part of a plan comes out as it does in the whole, if its
// decisions read nothing there of the rest. The part is tried at three sizes, each time from the start:
//
//  1. The source alone, if nothing may need it and it asks for no other decision.
//  2. Its namespace, the cluster-scoped sources, and the namespaces of any Placement that those read, such as a trigger's.
//  3. Everything, once a decision counts on a member's room, which all namespaces share.

// scope is the sources that a plan decides.
type scope func(policies.Key) bool

func everything(policies.Key) bool { return true }

// reading is what some decisions read of the others.
type reading struct {
	namespace bool             // more of their own than their entries
	tenants   sets.Set[string] // of the Placements that they named
	room      bool
}

func planOne(ctx context.Context, in PlanInput, objects *planObjects) (*PlanResult, error) {
	key := *in.Only
	p := newPlanner(in, objects)
	read, err := p.runNoting(ctx, func(other policies.Key) bool { return other == key })
	if err != nil || !read.room && !read.namespace && !p.mayConcern(ctx, key) {
		return p.PlanResult, err
	}
	tenants := sets.New("", key.Tenant())
	for !read.room {
		tenants = tenants.Union(read.tenants)
		p = newPlanner(in, objects)
		read, err = p.runNoting(ctx, func(other policies.Key) bool { return tenants.Has(other.Tenant()) })
		if err != nil || !read.room && tenants.IsSuperset(read.tenants) || p.hasDecidedAll() {
			return p.PlanResult, err
		}
	}
	p = newPlanner(in, objects)
	return p.PlanResult, p.run(ctx, everything)
}

func (p *planner) runNoting(ctx context.Context, within scope) (reading, error) {
	read := reading{tenants: sets.New[string]()}
	p.ledger.entries.OnSurvey = func() { read.namespace = true }
	defer func() { p.ledger.entries.OnSurvey = nil }()
	p.decided = func(d Decision) {
		if e := d.entry; e != nil {
			read.room = read.room || e.Room || e.WantsRoom
			read.namespace = read.namespace || len(e.Placements) > 0 || slices.ContainsFunc(e.Objects, p.readsDifferentlyOnceDecided)
			for _, other := range e.Placements {
				read.tenants.Insert(other.Tenant())
			}
		}
	}
	err := p.run(ctx, within)
	return read, err
}

// readsDifferentlyOnceDecided is true of an object that the gate takes as its stored Placement says.
func (p *planner) readsDifferentlyOnceDecided(key policies.Key) bool {
	t := p.input.Policies.Type(key.GroupKind())
	return slices.ContainsFunc(p.stored[key], func(s Stored) bool {
		return s.Placement.IsHandWritten() || t != nil && t.Undescribed() != nil && !s.Placement.Spec.Typed
	})
}

func (p *planner) hasDecidedAll() bool {
	for key := range p.ledger.entries.Entries() {
		if _, decided := p.decisions[key]; !decided {
			return false
		}
	}
	return true
}

// mayConcern reports whether another source's decision can change what the ledger says of this one.
func (p *planner) mayConcern(ctx context.Context, key policies.Key) bool {
	names := func(target v1alpha1.Target) bool { return policies.KeyIn(key.Namespace, target) == key }
	for _, stored := range p.input.Stored {
		was := stored.Placement
		if TargetKey(was).Namespace == key.Namespace && (was.Status.Rollout != nil && slices.ContainsFunc(was.Status.Rollout.Needs, names) ||
			slices.ContainsFunc(was.Spec.Dependencies, func(d v1alpha1.Dependency) bool { return names(d.Target) })) {
			return true
		}
	}
	return key.IsNamespace() || slices.ContainsFunc(p.objects.byTenant[key.Namespace], func(other policies.Key) bool {
		if t := p.input.Policies.Type(other.GroupKind()); t != nil && t.Enabled {
			return other != key && t.MayNeed(key.GroupKind()) && p.mayName(ctx, other, names)
		}
		return ledger.SelectsPods(other) // it leaves the ledger once it is decided
	})
}

// mayName reports whether a copy of a source may have a dependency. An override can add any.
func (p *planner) mayName(ctx context.Context, key policies.Key, wanted func(v1alpha1.Target) bool) bool {
	cy := p.read(ctx, key)
	if cy.source == nil {
		return false // it keeps the dependencies that are stored
	}
	intent, err := cy.source.Intent(ctx)
	if err != nil || len(intent.Overrides) > 0 || slices.ContainsFunc(p.stored[key], func(s Stored) bool { return s.Placement.IsHandWritten() }) {
		return true
	}
	targets, err := cy.source.Plain().Dependencies(ctx)
	return err != nil || slices.ContainsFunc(targets, wanted)
}

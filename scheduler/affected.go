package scheduler

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// interest is what one decision read of the members.
type interest struct {
	selectors      []*policies.ClusterSelector // empty: any member may matter
	expressions    []*policies.Expression
	stages         []*policies.ClusterSelector
	gate           []*policies.Policy // Guardrails and override policies
	spread         []v1alpha1.Spread
	readsAvailable bool
}

func (d *decider) interest() *interest {
	in := &interest{spread: d.policy().Spread}
	if d.gate != nil && d.gate.Footprint().Reads.Any(engine.ReadsCluster) {
		in.gate, in.readsAvailable = d.gate.Footprint().Policies, d.gate.Footprint().Reads.Any(engine.ReadsAvailable)
	}
	for _, rule := range d.intent.Placement {
		in.selectors = append(in.selectors, rule.Clusters)
	}
	if d.rule != nil {
		in.expressions = append(in.expressions, d.rule.Tier, d.rule.Score)
	}
	in.expressions = append(in.expressions, d.shareExpressions()...)
	in.expressions = slices.DeleteFunc(in.expressions, func(e *policies.Expression) bool {
		return e == nil || !e.Reads().Any(engine.ReadsCluster|engine.ReadsAvailable)
	})
	if d.intent.Rollout != nil {
		in.stages = d.intent.Rollout.Stages
	}
	// Free capacity changes all the time, and a complete, sticky decision ignores it.
	unsettled := d.rebalances() || d.outcome.left > 0 || len(d.held) > 0 || len(d.outcome.takers) == 0 || d.rule != nil && d.rule.Tier != nil
	in.readsAvailable = in.readsAvailable || unsettled && slices.ContainsFunc(in.expressions, func(e *policies.Expression) bool {
		return e.Reads().Any(engine.ReadsAvailable)
	})
	return in
}

// Affected returns the sources whose decisions can differ between two snapshots, sorted.
func (l *Ledger) Affected(ctx context.Context, before, after *Fleet) []Key {
	affected := keySet{}
	if before == after {
		return nil
	}
	sameNames := slices.EqualFunc(before.members, after.members, func(a, b *member) bool { return a.name == b.name })
	var edits []*memberEdit
	for i := 0; sameNames && i < len(after.members); i++ {
		a, b := before.members[i], after.members[i]
		edit := &memberEdit{before: a, after: b, changes: changesBetween(a.cluster.Member(), b.cluster.Member())}
		if before.outages[a.name] != after.outages[b.name] {
			edit.changes |= changedStanding
		}
		if edit.changes != 0 {
			edit.responses, edit.outlooks = map[expression]response{}, map[*policies.Policy]bool{}
			edits = append(edits, edit)
		}
	}
	// Each namespace may spend one decision's budget. Past it, its sources are decided again, in their turn.
	meters := map[string]*engine.Meter{}
	for key, e := range l.entries {
		if meters[key.Namespace] == nil {
			meters[key.Namespace] = engine.NewMeter(ctx, after.budget())
		}
		meter := meters[key.Namespace]
		// A member that comes or goes changes every Placement's count of rejections, if nothing else.
		affected.set(key, e.placement != nil && (!sameNames ||
			slices.ContainsFunc(edits, func(edit *memberEdit) bool { return edit.affects(meter, key, e) })))
	}
	return affected.sorted()
}

// memberEdit is the change of one member. It remembers how each expression responds to it.
type memberEdit struct {
	before, after *member
	changes       changes
	responses     map[expression]response
	outlooks      map[*policies.Policy]bool // whether they differ
}

type expression interface{ Reads() engine.Reads }

type response struct {
	differs bool // between before and after
	matches bool // for a selector: before or after
}

func (m *memberEdit) affects(ctx context.Context, key Key, e *entry) bool {
	in := e.interest
	if in == nil {
		return true
	}
	hasCopy := shareOf(e.shares, m.after.name) != nil || slices.Contains(e.leaving, m.after.name) ||
		slices.Contains(e.placement.Spec.Evicted, m.after.name)
	concerned := hasCopy || len(in.selectors) == 0 || len(e.shares) > 0 && e.shares[0].ForDependants || e.placement.Spec.Protected
	for _, selector := range in.selectors {
		r := m.selectorResponse(ctx, selector)
		if r.differs {
			return true
		}
		concerned = concerned || r.matches
	}
	switch {
	case !concerned:
		return false
	case m.changes&changedStanding != 0,
		m.changes&changedRoom != 0 && (e.wantsRoom || in.readsAvailable),
		m.changes&changedStuckPods != 0 && m.before.stuck[key] != m.after.stuck[key]:
		return true
	}
	return slices.ContainsFunc(in.stages, func(s *policies.ClusterSelector) bool { return m.selectorResponse(ctx, s).differs }) ||
		m.changes&changedDescription != 0 && m.shows(ctx, in)
}

// shows reports whether a change in the member's description is one that a decision can see.
func (m *memberEdit) shows(ctx context.Context, in *interest) bool {
	for _, spread := range in.spread {
		before, had := m.before.cluster.Labels()[spread.Label]
		if after, has := m.after.cluster.Labels()[spread.Label]; had != has || before != after {
			return true
		}
	}
	for _, e := range in.expressions {
		if respond(ctx, m, e, func(c *engine.Cluster) (float64, error) { return e.Number(ctx, nil, c, 0) }).differs {
			return true
		}
	}
	return slices.ContainsFunc(in.gate, func(policy *policies.Policy) bool {
		differs, known := m.outlooks[policy]
		if !known {
			before, ok := policy.Fingerprint(ctx, m.before.cluster)
			after, alsoOK := policy.Fingerprint(ctx, m.after.cluster)
			if engine.MeterOf(ctx).Exhausted() {
				return true // for this namespace alone
			}
			differs = !ok || !alsoOK || before != after
			m.outlooks[policy] = differs
		}
		return differs
	})
}

func (m *memberEdit) selectorResponse(ctx context.Context, s *policies.ClusterSelector) response {
	if s == nil {
		return response{matches: true}
	}
	return respond(ctx, m, s, func(c *engine.Cluster) (policies.Match, error) { return s.Match(ctx, nil, c) })
}

func respond[T comparable](ctx context.Context, m *memberEdit, e expression, evaluate func(*engine.Cluster) (T, error)) response {
	r, known := m.responses[e]
	if known {
		return r
	}
	if e.Reads().Any(readsSource) {
		r.matches = true
		r.differs = m.changes&(changedStanding|changedDescription) != 0 || m.changes&changedRoom != 0 && e.Reads().Any(engine.ReadsAvailable)
	} else {
		var none T
		a, aErr := evaluate(m.before.cluster)
		b, bErr := evaluate(m.after.cluster)
		r.differs = a != b || (aErr == nil) != (bErr == nil)
		r.matches = a != none || b != none || aErr != nil || bErr != nil
		if engine.MeterOf(ctx).Exhausted() {
			return response{differs: true, matches: true}
		}
	}
	m.responses[e] = r
	return r
}

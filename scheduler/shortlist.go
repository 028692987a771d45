package scheduler

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// Rendering a copy costs as much as all else in a decision. Where overrides give each of many members its own, a choice
// is therefore made as if all would pass the gate. Those that it rests on are then screened, and it is made again without
// any that fail. The result is the one that screening them all gives, except in the reasons of members that get no copy either way.

// fewCopies is how many a decision renders without asking whether they are needed.
const fewCopies = 16

// shortlist is the state of a guard that puts off screening. A nil one takes no notes.
type shortlist struct {
	putOff []*candidate
	picks  []*candidate // of the latest choice
	failed int          // members that were refused one by one
}

func (s *shortlist) add(picks ...*candidate) {
	if s != nil {
		s.picks = append(s.picks, picks...)
	}
}

// screenFirst screens the open candidates that must be before the ranking.
func (g *guard) screenFirst(ctx context.Context, want *intent) {
	list := g.pool.open()
	if len(list) > fewCopies {
		g.screen(ctx, list[0].index) // which tells how many classes there are
	}
	if len(list) <= fewCopies || g.classes.Count <= fewCopies || g.outlivesUsers() || needsEveryCopy(g.cy, want, list) {
		g.screenOpen(ctx)
		return
	}
	g.shortlist = &shortlist{}
	// GuardedBy must know of every member from which Guardrails keep the users of some data.
	if complete := g.screenByGuardrails(ctx, list); !complete && g.gate.Footprint().Users {
		g.stopPuttingOff(ctx)
		return
	}
	refusedBefore := g.cy.previous.refusedByGate()
	for _, c := range g.pool.open() {
		if c.previous != nil || want.group.has(c) || slices.Contains(refusedBefore, c.Name) { // or that reason would come and go
			g.passes(ctx, c)
		} else if c.copy == nil {
			g.shortlist.putOff = append(g.shortlist.putOff, c)
		}
	}
	if want.group == nil {
		return
	}
	// A lead keeps to where the others can run only if it can run there itself.
	if at := slices.IndexFunc(g.pool.open(), want.group.suits); at >= 0 {
		g.passes(ctx, g.pool.open()[at])
	}
	if g.shortlist.failed > 0 { // the group must hear of every other such member before it moves there
		g.stopPuttingOff(ctx)
	}
}

// needsEveryCopy reports whether a step reads the copy of a member that is not picked, or asks whether that could have one.
func needsEveryCopy(cy *cycle, want *intent, list []*candidate) bool {
	if rule := want.rule; rule != nil && (rule.Tier.Reads().Any(engine.ReadsFit|engine.ReadsAvailable) || rule.Score.Reads().Any(engine.ReadsFit)) {
		return true
	}
	return want.division.reads().Any(engine.ReadsFit) || len(want.spec.Spread) > 1 || want.kept != nil ||
		want.group != nil && want.group.own != nil && want.group.hasData || // which could not leave a member again
		want.autoscaler != nil && want.rebalances() || isInTrouble(cy, want, list)
}

// isInTrouble reports whether replicas may have to leave a member that is ready.
func isInTrouble(cy *cycle, want *intent, list []*candidate) bool {
	was := cy.previous
	if !was.exists() {
		return false
	}
	ails := func(state v1alpha1.CopyStatus) bool {
		return isRefusing(state) || want.spec.MoveUnhealthyAfter != nil && state.State != v1alpha1.CopyHealthy
	}
	isStuck := func(c *candidate) bool { return c.previous != nil && c.Stuck[cy.Key].Count > 0 }
	return len(was.Spec.Ceilings)+len(was.Spec.Unhealthy)+len(was.Spec.Refused) > 0 || slices.ContainsFunc(was.Status.Clusters, ails) || slices.ContainsFunc(list, isStuck)
}

// screenByGuardrails screens one of each set of members that Guardrails cannot tell apart, and rejects the whole set where
// no override could help. So a rule on clusters keeps its place among the reasons. It reports whether no Guardrail told too many apart.
func (g *guard) screenByGuardrails(ctx context.Context, list []*candidate) (complete bool) {
	sets, refinedBy := snapshot.Alike, 0
	verdicts := make([]screening, sets.Count) // without their copies
	var tooFine []string
	for _, c := range list {
		if !verdicts[sets.Of(c.index)].known {
			why := g.screen(ctx, c.index).why
			for _, policy := range g.gate.Footprint().Policies[refinedBy:] {
				if refinedBy++; !policy.Has(policies.JudgesCopies) {
					continue
				}
				if refined := g.cy.Fleet.Refine(ctx, g.cy.Policies, sets, policy); refined.Count > fewCopies {
					tooFine = append(tooFine, policy.Name)
				} else if refined.Count > sets.Count {
					sets, verdicts = refined, make([]screening, refined.Count)
				}
			}
			if why == nil || !why.anyCopy || slices.Contains(tooFine, why.rule) || why.ofUsers && len(tooFine) > 0 {
				why = nil
				g.passes(ctx, c)
			}
			verdicts[sets.Of(c.index)] = screening{known: true, why: why}
		}
		if verdict := verdicts[sets.Of(c.index)]; verdict.why != nil && c.previous == nil {
			g.enforce(c, verdict)
		}
	}
	return len(tooFine) == 0
}

// passes screens an open candidate if that was put off, and reports whether it is still open.
func (g *guard) passes(ctx context.Context, c *candidate) bool {
	if g.shortlist != nil && c.state == open && c.copy == nil {
		if g.screenOne(ctx, c); c.state == rejected {
			g.shortlist.failed++
		}
	}
	return c.state == open
}

// screenShortlist screens the members that a choice rests on, and reports whether it stands.
func (g *guard) screenShortlist(ctx context.Context, takers []*candidate) (stands bool) {
	s := g.shortlist
	if s == nil {
		return true
	}
	before := len(g.pool.open())
	for _, c := range slices.Concat(takers, s.picks) {
		g.passes(ctx, c)
	}
	// The status names only so many, and it is from those names that the next decision finds them again.
	if s.picks = s.picks[:0]; s.failed >= maxRejectedNames {
		g.stopPuttingOff(ctx)
	}
	return len(g.pool.open()) == before
}

func (g *guard) stopPuttingOff(ctx context.Context) {
	g.shortlist = nil
	g.screenOpen(ctx)
}

// screenRest gives the members that were passed over unscreened the reasons that the gate has against them. It is for
// a trace, and comes after the decision, whose budget it leaves alone.
func (g *guard) screenRest(ctx context.Context) {
	if g.shortlist == nil {
		return
	}
	meter := engine.NewMeter(ctx, Budget(len(g.pool.all)))
	for _, c := range g.shortlist.putOff {
		if c.copy != nil || c.state != rejected || !g.cy.traces(c) {
			continue
		}
		s := g.screen(meter, c.index)
		if meter.Exhausted() {
			return
		}
		if c.copy = s.copy; s.why != nil {
			c.reason, c.ranked, c.weighed = s.why, false, false
		}
	}
}

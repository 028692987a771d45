package scheduler

import (
	"cmp"
	"context"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler/internal/ledger"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// guard runs the gate for one cycle, and holds or rejects the candidates that fail it. It renders a
// copy only when it is asked about a member, and once for each class of members.
type guard struct {
	cy    *cycle
	pool  *pool
	gate  *gate.Gate // nil without a source
	quota *account   // nil unless a FleetQuota has a say

	classes    *snapshot.Classes
	refinedBy  int         // so many of the policies that the gate has read
	screenings []screening // by class
	renderings map[*policies.Copy]*rendering
	unused     bool       // see [gate.Result]
	shortlist  *shortlist // nil if every open candidate is screened

	// What it found, beside the candidates' reasons.
	needed    ledger.Keys             // the dependencies of any rendering
	refused   []v1alpha1.ClusterShare // for their counts
	guardedBy string                  // see [v1alpha1.Basis]
}

// screening is the outcome of rendering the source for a class of members, and judging all but its counts.
type screening struct {
	known bool
	copy  *rendering // nil if it could not be rendered
	why   *reason    // nil if it passed
}

func newGuard(cy *cycle, pool *pool) *guard {
	g := &guard{
		cy: cy, pool: pool, classes: snapshot.Alike, screenings: make([]screening, 1),
		renderings: map[*policies.Copy]*rendering{}, needed: ledger.Keys{},
	}
	if cy.source != nil {
		g.gate = gate.New(cy.source, surroundings{cy})
	}
	return g
}

// screenOpen gives each open candidate its copy, and fails those that may not have it.
func (g *guard) screenOpen(ctx context.Context) {
	list := g.pool.open()
	for i, c := range list {
		g.screenOne(ctx, c)
		if i == 0 && c.state == open && g.classes.Count == 1 && !g.outlivesUsers() {
			for _, other := range list {
				other.copy = c.copy
			}
			return
		}
	}
}

func (g *guard) screenOne(ctx context.Context, c *candidate) { g.enforce(c, g.screen(ctx, c.index)) }

func (g *guard) enforce(c *candidate, s screening) {
	c.copy = s.copy
	if s.why == nil && g.outlivesUsers() && (c.previous == nil || c.previous.Hold != "") {
		s.why = because(v1alpha1.StageGuardrail, g.cy.previous.Spec.GuardedBy, "kept its workloads from some clusters, so it gets no new one until a workload names it again")
		s.why.kind, s.why.ofUsers = "Guardrail", true
	}
	if s.why == nil {
		return
	}
	c.ranked, c.weighed = false, false // where screening was put off
	if s.why.ofUsers {
		g.guardedBy = cmp.Or(g.guardedBy, s.why.rule)
		// Data that is applied just before its workload has a share for a moment, and never a copy.
		c.incumbent = c.incumbent && !g.cy.previous.neverDeliveredTo(c.Name)
	}
	g.pool.fail(c, s.why)
}

// outlivesUsers reports whether the source is data whose guarded workloads have gone. Their absence
// is no reason to send it where they could not go.
func (g *guard) outlivesUsers() bool {
	was := &g.cy.previous
	return g.unused && was.exists() && was.Spec.GuardedBy != "" && g.cy.Policies.HasGuardrail(was.Spec.GuardedBy)
}

// screen takes a member's index.
func (g *guard) screen(ctx context.Context, member int) screening {
	if s := g.screenings[g.classes.Of(member)]; s.known {
		return s
	}
	result := g.judge(ctx, gate.Request{Member: g.cy.Fleet.Members[member].Cluster})
	s := screening{known: true, copy: g.renderingOf(result.Copy, result.Needs), why: refusal(result)}
	g.screenings[g.classes.Of(member)] = s
	return s
}

// judge runs the gate, and takes note of what it read.
func (g *guard) judge(ctx context.Context, request gate.Request) gate.Result {
	cy, result := g.cy, g.gate.Judge(ctx, request)
	g.unused = result.Unused

	footprint, refined := g.gate.Footprint(), g.classes
	if footprint.Names || cy.source.IsExport() {
		refined = cy.Fleet.Apart(ctx, cy.Policies)
	} else {
		for _, policy := range footprint.Policies[g.refinedBy:] {
			refined = cy.Fleet.Refine(ctx, cy.Policies, refined, policy)
		}
	}
	if g.refinedBy = len(footprint.Policies); refined.Count > g.classes.Count {
		g.classes, g.screenings = refined, make([]screening, refined.Count)
	}

	for _, o := range result.Needs {
		g.needed[o.Key] = struct{}{}
	}
	warnOfMissing(ctx, cy, result.Missing)
	return result
}

// judgeShare runs the gate on a member's copy with its final counts.
func (g *guard) judgeShare(ctx context.Context, c *candidate, share v1alpha1.ClusterShare) gate.Result {
	return g.judge(ctx, gate.Request{Copy: c.copy.Copy, Share: &share, Member: c.Cluster})
}

// judgeShares does that for each taker, and reports whether all passed.
func (g *guard) judgeShares(ctx context.Context, takers []*candidate) (passed bool) {
	type trial struct {
		classes                            *snapshot.Classes
		class                              int32
		copy                               *rendering
		replicas, completions, least, most int32
		firstOrdinal                       int32
	}
	trialOf := func(c *candidate) trial {
		s := c.share
		return trial{g.classes, g.classes.Of(c.index), c.copy, ptr.Deref(s.Replicas, -1), ptr.Deref(s.Completions, -1), ptr.Deref(s.MinReplicas, -1), ptr.Deref(s.MaxReplicas, -1), ptr.Deref(s.FirstOrdinal, -1)}
	}
	denials := map[trial]*reason{}
	var results []gate.Result
	var last trial
	var why *reason
	passed = true
	for _, c := range takers {
		t := trialOf(c)
		tried := t == last
		if last = t; !tried {
			why, tried = denials[t]
		}
		if !tried {
			result := g.judgeShare(ctx, c, *c.share)
			why, results = refusal(result), append(results, result)
			last = trialOf(c) // the result may have split its class
			denials[last] = why
		}
		if why != nil {
			g.refuse(c, *c.share, why)
			passed = false
		}
	}
	if passed {
		warnOfFindings(g.cy, results...)
	}
	return passed
}

func (g *guard) refuse(c *candidate, share v1alpha1.ClusterShare, why *reason) {
	g.refused = append(g.refused, share)
	g.pool.fail(c, why)
}

// upholdRefusals judges again the shares that were refused last time. The others have taken over
// their replicas, so a sticky division would not try them again, and would lose the hold and the reason.
func (g *guard) upholdRefusals(ctx context.Context, want *intent) {
	cy, was := g.cy, g.cy.previous
	if !was.exists() || len(was.Spec.Refused) == 0 || want.afresh && !want.job.runsToEnd || cy.scales() ||
		was.Spec.SourceHash != cy.source.Hash() || !ptr.Equal(was.Spec.TotalReplicas, want.resized) || !want.autoscaler.hasRangeOf(was.Spec.Autoscaler) {
		return
	}
	for _, share := range was.Spec.Refused {
		if c := g.pool.named(share.Name); c != nil && c.state == open {
			if why := refusal(g.judgeShare(ctx, c, share)); why != nil {
				g.refuse(c, share, why)
			}
		}
	}
}

// grant gives a member a share that the division did not, if that passes the gate.
func (g *guard) grant(ctx context.Context, c *candidate, share v1alpha1.ClusterShare) {
	g.pool.reopen(c)
	if g.screenOne(ctx, c); c.state != open {
		return
	}
	if why := refusal(g.judgeShare(ctx, c, share)); why != nil {
		g.pool.fail(c, why)
	} else {
		c.state, c.share = chosen, &share
	}
}

// warnOfFindings reports the failed validations that let copies through, and the edits that they go without.
func warnOfFindings(cy *cycle, results ...gate.Result) {
	for _, result := range results {
		if len(cy.warnings) >= maxWarnings {
			return
		}
		for _, ignored := range result.Copy.Ignored {
			cy.warnf("%s", ignored)
		}
		for _, f := range result.Findings {
			if f.Exception != "" {
				cy.warnf("%s (excused by PolicyException %s)", f, f.Exception)
			} else {
				cy.warnf("%s", f)
			}
		}
	}
}

package scheduler

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/gate"
)

// verdict is the outcome of rendering and screening the source for a class of members.
type verdict struct {
	known bool
	copy  *variant // nil if it could not be rendered
	why   *reason  // nil if it passed
}

// guard is steps 2 and 3.
func (d *decider) guard(ctx context.Context) {
	list := d.stillOpen()
	for i, c := range list {
		d.guardOne(ctx, c)
		if i == 0 && c.state == open && d.classes.count == 1 && !d.outlivesUsers() {
			for _, other := range list {
				other.copy = c.copy
			}
			return
		}
	}
}

func (d *decider) guardOne(ctx context.Context, c *candidate) {
	v := d.screen(ctx, c)
	c.copy = v.copy
	if v.why == nil && d.outlivesUsers() && (c.previous == nil || c.previous.Hold != "") {
		v.why = d.reason(cause{
			stage: v1alpha1.StageGuardrail, kind: "Guardrail", rule: d.previous.Spec.GuardedBy, ofUsers: true,
			message: "kept its workloads from some clusters, so it gets no new one until a workload names it again",
		})
	}
	if v.why == nil {
		return
	}
	if v.why.ofUsers {
		d.guardedBy = cmp.Or(d.guardedBy, v.why.rule)
		// Data that is applied just before its workload has a share for a moment, and never a copy.
		c.incumbent = c.incumbent && !d.wasNeverDelivered(c)
	}
	d.fail(c, v.why)
}

// outlivesUsers reports whether the source is data whose guarded workloads have gone. Their absence
// is no reason to send it where they could not go.
func (d *decider) outlivesUsers() bool {
	return d.unused && d.previous != nil && d.previous.Spec.GuardedBy != "" && d.Policies.HasGuardrail(d.previous.Spec.GuardedBy)
}

func (d *decider) wasNeverDelivered(c *candidate) bool {
	return d.Draft || d.previous != nil && slices.ContainsFunc(d.previous.Status.Clusters, func(state v1alpha1.CopyStatus) bool {
		return state.Name == c.name && (state.State == v1alpha1.CopyRefused || state.State == v1alpha1.CopyConflict) && state.Revision == ""
	})
}

// screen renders the source for a member, and runs the gate on all but its counts.
func (d *decider) screen(ctx context.Context, c *candidate) verdict {
	if v := d.verdicts[d.classes.at(c)]; v.known {
		return v
	}
	ruling := d.judge(ctx, gate.Request{Member: c.cluster})
	v := verdict{known: true, copy: d.variantOf(ruling.Copy, ruling.Needs), why: d.refusal(ruling)}
	d.verdicts[d.classes.at(c)] = v
	return v
}

// judgeShare runs the gate on a member's copy with its final counts.
func (d *decider) judgeShare(ctx context.Context, c *candidate, share v1alpha1.ClusterShare) gate.Result {
	return d.judge(ctx, gate.Request{Copy: c.copy.Copy, Share: &share, Member: c.cluster})
}

func (d *decider) judge(ctx context.Context, request gate.Request) gate.Result {
	ruling := d.gate.Judge(ctx, request)
	d.unused = ruling.Unused
	d.refineClasses(ctx)
	d.noteDependencies(ctx, ruling)
	return ruling
}

// guardAgain is step 6. It reports whether all the takers passed.
func (d *decider) guardAgain(ctx context.Context, takers []*candidate) (passed bool) {
	if d.Policies.IsAutoscaler(d.Key) && d.leader != nil && !d.narrowRanges(ctx, takers) {
		return false
	}
	type trial struct {
		classes                            *classes
		class                              int32
		copy                               *variant
		replicas, completions, least, most int32
	}
	count := func(n *int32) int32 {
		if n == nil {
			return -1
		}
		return *n
	}
	trialOf := func(c *candidate) trial {
		s := c.share
		return trial{d.classes, d.classes.at(c), c.copy, count(s.Replicas), count(s.Completions), count(s.MinReplicas), count(s.MaxReplicas)}
	}
	denials := map[trial]*reason{}
	var rulings []gate.Result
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
			ruling := d.judgeShare(ctx, c, *c.share)
			why, rulings = d.refusal(ruling), append(rulings, ruling)
			last = trialOf(c) // the ruling may have split its class
			denials[last] = why
		}
		if why != nil {
			d.refuse(c, *c.share, why)
			passed = false
		}
	}
	if passed {
		d.warnOfRulings(rulings...)
	}
	return passed
}

func (d *decider) refuse(c *candidate, share v1alpha1.ClusterShare, why *reason) {
	d.refused = append(d.refused, share)
	d.fail(c, why)
}

// upholdRefusals judges again the shares that failed step 6 last time. The others have taken over
// their replicas, so a sticky division would not try them again, and would lose the hold and the reason.
func (d *decider) upholdRefusals(ctx context.Context) {
	if d.previous == nil || len(d.previous.Spec.Refused) == 0 || d.afresh && !d.source.Type.RunsToEnd() || d.Policies.IsAutoscaler(d.Key) {
		return
	}
	was := &d.previous.Spec
	if was.SourceHash != d.source.Hash() || !equality.Semantic.DeepEqual(was.TotalReplicas, d.resized) ||
		!sameRange(was.Autoscaler, d.autoscaler) {
		return
	}
	for _, share := range was.Refused {
		if c := d.named(share.Name); c != nil && c.state == open {
			if why := d.refusal(d.judgeShare(ctx, c, share)); why != nil {
				d.refuse(c, share, why)
			}
		}
	}
}

package scheduler

import (
	"context"
	"fmt"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// judgeHandWritten runs the gate on a hand-written Placement, and changes only its status.
func (d *decider) judgeHandWritten(ctx context.Context) Decision {
	p := *d.previous
	p.Status.Rejected, p.Status.Unplaced = nil, 0
	shares, state := d.gateHandWritten(ctx, &p)
	p.Status.Summary = summary(shares)

	decision := d.finish(&p, shares, d.demand(), state)
	decision.HandWritten, decision.Overrides, decision.rendered = true, d.previousOverrides, d.overrides()
	decision.entry.overrides = d.previousOverrides
	return decision
}

// gateHandWritten returns the shares that are due a copy, or that are held with one.
func (d *decider) gateHandWritten(ctx context.Context, p *v1alpha1.Placement) ([]v1alpha1.ClusterShare, scheduled) {
	written := slices.SortedFunc(slices.Values(p.Spec.Clusters), byName)
	if !d.federated(d.Key) {
		return written, scheduled{v1alpha1.ReasonInvalid, fmt.Sprintf("the kind %s is not federated", d.Key.Kind)}
	}
	object := d.lookUp(d.Key)
	if object == nil {
		return nil, scheduled{v1alpha1.ReasonWaiting, describe(p.Spec.Target) + " does not exist"}
	}
	if !d.Policies.Placeable(ctx, object) {
		return nil, scheduled{v1alpha1.ReasonInvalid, describe(p.Spec.Target) + " is an object that is never placed"}
	}
	if err := d.readSource(ctx, object); err != nil {
		return written, scheduled{v1alpha1.ReasonInvalid, err.Error()}
	}
	if d.overBudget {
		return written, scheduled{v1alpha1.ReasonOverBudget, d.overBudgetMessage()}
	}

	d.rejectAll(nil)
	states := d.copyStates()
	var shares []v1alpha1.ClusterShare
	var failures []string
	for _, share := range written {
		c := d.named(share.Name)
		if c == nil {
			failures = append(failures, share.Name+": there is no such member")
			continue
		}
		ruling := d.judge(ctx, gate.Request{Placement: p, Overrides: d.previousOverrides, Share: &share, Member: c.cluster})
		why := d.refusal(ruling)
		if c.copy = d.variantOf(ruling.Copy, ruling.Needs); why == nil {
			d.warnOfRulings(ruling)
			c.state, c.share, shares = chosen, c.previous, append(shares, share)
			continue
		}
		c.reject(why)
		failures = append(failures, share.Name+": "+why.hold())
		if state := states[c.name]; state != nil && state.State != v1alpha1.CopyRefused && state.State != v1alpha1.CopyPending && !why.evicts {
			share.Hold = why.hold()
			shares = append(shares, share)
		}
	}
	d.sortOut()
	p.Status.Rejected = d.rejections()
	d.findBackends()
	d.warnOfMissingBackends(shares)
	d.warnOfUnlistedNeeds(p.Spec.Dependencies)
	if len(failures) > 0 {
		return shares, scheduled{v1alpha1.ReasonRefused, failures[0] + andMore(len(failures)-1)}
	}
	return shares, scheduled{v1alpha1.ReasonHandWritten, ""}
}

// warnOfUnlistedNeeds reports the dependencies that nothing sends to the chosen members. A hand-written
// Placement brings only those that it lists, since its author was checked for no others.
func (d *decider) warnOfUnlistedNeeds(brought []v1alpha1.Dependency) {
	lacking := map[Key][]string{}
	for i := range d.candidates {
		c := &d.candidates[i]
		if c.state != chosen {
			continue
		}
		for _, s := range c.copy.needs {
			isListed := slices.ContainsFunc(brought, func(b v1alpha1.Dependency) bool { return policies.KeyIn(d.Key.Namespace, b.Target) == s.Key })
			if e := d.placementOf(s.Key); !isListed && (e == nil || shareOf(e.shares, c.name) == nil) {
				lacking[s.Key] = append(lacking[s.Key], c.name)
			}
		}
	}
	for key, clusters := range lacking {
		d.warnf("lacks %s %s on %s; list it in spec.dependencies to bring it along", key.Kind, key.Name, listed(clusters))
	}
}

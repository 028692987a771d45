package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// judgeHandWritten takes the place of the six steps for a hand-written Placement. It runs the gate, and changes only the status.
func judgeHandWritten(ctx context.Context, cy *cycle, unreadable error, pool *pool, guard *guard) Decision {
	p := *cy.previous.Placement
	shares := ledger.Sorted(p.Spec.Clusters)
	var state scheduled
	switch {
	case errors.Is(unreadable, errNotFederated):
		state = invalid(fmt.Errorf("the kind %s %w", cy.Key.Kind, unreadable))
	case errors.Is(unreadable, errGone):
		shares, state = nil, scheduled{v1alpha1.ReasonWaiting, describe(p.Spec.Target) + " " + unreadable.Error()}
	case errors.Is(unreadable, errNeverPlaced):
		shares, state = nil, invalid(fmt.Errorf("%s %w", describe(p.Spec.Target), unreadable))
	case unreadable != nil:
		state = invalid(unreadable)
	case cy.overBudget:
		state = overBudget(cy)
	default:
		shares, state = judgeWritten(ctx, cy, shares, pool, guard)
		guard.quota = openAccount(ctx, cy, pool, guard, p.Spec.Rollout != nil)
		shares, state = guard.quota.admitWritten(ctx, shares, state)
		warnOfMissingBackends(cy, findBackends(cy, false), shares)
	}
	switch {
	case guard.quota != nil || !cy.Policies.IsCharged(cy.Key):
		p.Status.Charges = guard.quota.close(ctx, shares)
	case isAbsent(unreadable):
		p.Status.Charges = cmp.Or(leftoverCharges(cy), &v1alpha1.Charges{})
	}
	placed, others := pool.sortOut()
	warnOfUnlistedNeeds(cy, placed)
	p.Status.Summary, p.Status.Unplaced, p.Status.Rejected = summary(shares), 0, others.list()

	decision := finish(cy, &p, shares, demandOf(cy, placed), state)
	decision.HandWritten, decision.Overrides, decision.rendered = true, cy.previous.overrides, overridesOf(placed, nil)
	decision.entry.Overrides, decision.entry.Members = cy.previous.overrides, guard.interest()
	guard.quota.watch(decision.entry)
	decision.Trace = trace(cy, nil, pool)
	return decision
}

// judgeWritten returns the shares that are due a copy, or that are held with one.
func judgeWritten(ctx context.Context, cy *cycle, written ledger.Shares, pool *pool, guard *guard) (shares ledger.Shares, state scheduled) {
	pool.rejectAll()
	was, states := cy.previous, cy.previous.copyStates()
	var failures []string
	for _, share := range written {
		c := pool.named(share.Name)
		if c == nil {
			failures = append(failures, share.Name+": there is no such member")
			continue
		}
		result := guard.judge(ctx, gate.Request{Placement: was.Placement, Overrides: was.overrides, Share: &share, Member: c.Cluster})
		why := refusal(result)
		if c.copy = guard.renderingOf(result.Copy, result.Needs); why == nil {
			warnOfFindings(cy, result)
			c.state, c.share, shares = chosen, c.previous, append(shares, share)
			continue
		}
		c.reject(why)
		failures = append(failures, share.Name+": "+why.hold())
		if state := states[c.Name]; state != nil && state.State != v1alpha1.CopyRefused && state.State != v1alpha1.CopyPending && !why.evicts {
			share.Hold = why.hold()
			shares = append(shares, share)
		}
	}
	if len(failures) > 0 {
		return shares, scheduled{v1alpha1.ReasonRefused, firstOf(failures)}
	}
	return shares, scheduled{v1alpha1.ReasonHandWritten, ""}
}

// warnOfUnlistedNeeds reports the dependencies that nothing sends to the chosen members. A hand-written
// Placement brings only those that it lists, since its author was checked for no others.
func warnOfUnlistedNeeds(cy *cycle, placed []*candidate) {
	lacking := map[policies.Key][]string{}
	for _, c := range placed {
		for _, need := range c.copy.needs {
			if e := cy.placementOf(need.Key); !hadDependency(cy, need.Key) && (e == nil || !e.Shares.Has(c.Name)) {
				lacking[need.Key] = append(lacking[need.Key], c.Name)
			}
		}
	}
	for key, clusters := range lacking {
		cy.warnf("lacks %s %s on %s; list it in spec.dependencies to bring it along", key.Kind, key.Name, listed(clusters))
	}
}

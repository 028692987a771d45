package scheduler

import (
	"context"
	"errors"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// What the CEL expressions of one decision may cost together.
const (
	baseBudget   = 5_000_000
	memberBudget = 20_000
	// A decision that spends more than one part in this many is costly.
	costlyParts = 20
)

// Budget returns what the CEL expressions of one decision may cost in a fleet of so many members.
func Budget(members int) int64 { return baseBudget + memberBudget*int64(members) }

// Decide makes the decision for one source. It has no effect, so admission can call it with
// [Objects] that hold an incoming object, and read the warnings.
func Decide(ctx context.Context, in Input) Decision {
	cy, budget := newCycle(in), Budget(len(in.Fleet.Members))
	meter := engine.NewMeter(ctx, budget)
	decision := decide(meter, cy)
	spent := meter.Spent()

	if meter.Exhausted() {
		decision.failure = overBudget(cy)
	}
	if failure := decision.failure; failure.message != "" && failure.reason != v1alpha1.ReasonWaiting && cy.source != nil && cy.source.IsPlatforms(ctx) {
		// Breaking one of the namespace's policies must not withhold the platform's object.
		cy, meter = cy.again(), engine.NewMeter(ctx, budget)
		cy.tenantsFault = "the namespace's policies are left out: " + failure.message
		decision = decide(meter, cy)
	}
	if meter.Exhausted() {
		// Nothing that was found can be believed. The next cycle keeps the previous decision and looks for
		// a Guardrail's evictions. It runs no tenant's expression, and so needs no budget.
		cy = cy.again()
		cy.overBudget = true
		decision = decide(ctx, cy)
	}
	if cy.unknown || ctx.Err() != nil {
		decision = skip(in.Stored, in.Now)
		decision.RetryAt = in.Now.Add(time.Second)
	}
	estimateCharges(in.Policies, in.Key, decision.entry)
	decision.Key, decision.Costly = in.Key, spent > budget/costlyParts
	if decision.Costly && decision.entry != nil {
		// Asking its expressions what they make of each change to a member would cost as much again.
		decision.entry.Members = &ledger.Interest{Description: true, ReadsAvailable: in.Policies.Reads().Any(engine.ReadsAvailable)}
	}
	return decision
}

// decide runs one cycle: it finds what is asked for, places it, and writes that down.
func decide(ctx context.Context, cy *cycle) Decision {
	unreadable := cy.readSource(ctx)
	cy.readPrevious(ctx, unreadable)
	pool := newPool(cy.Fleet, cy.previous)
	defer pool.release()
	guard := newGuard(cy, pool)

	switch {
	case cy.previous.exists() && cy.previous.IsHandWritten():
		return judgeHandWritten(ctx, cy, unreadable, pool, guard)
	case errors.Is(unreadable, errNotFederated):
		return skip(cy.Stored, cy.Now)
	case errors.Is(unreadable, errGone):
		return sourceGone(cy)
	case errors.Is(unreadable, errNeverPlaced):
		return excluded(ctx, cy)
	case unreadable != nil:
		return keepPrevious(ctx, cy, nil, pool, guard, invalid(unreadable))
	case cy.overBudget:
		return keepPrevious(ctx, cy, nil, pool, guard, overBudget(cy))
	}

	want, err := resolve(ctx, cy, guard)
	if err != nil {
		return keepPrevious(ctx, cy, want, pool, guard, invalid(err))
	}
	if why, waits := whyNotYet(cy, want); waits {
		return keepPrevious(ctx, cy, want, pool, guard, why)
	}
	if !want.isAskedFor() && !isNeeded(cy, want) {
		return unselected(cy)
	}

	guard.quota = openAccount(ctx, cy, pool, guard, want.selected.Rollout != nil)
	chosen, err := place(ctx, cy, want, pool, guard)
	if err != nil {
		return keepPrevious(ctx, cy, want, pool, guard, invalid(err))
	}
	chosen.left -= delayWithdrawals(ctx, cy, want, chosen, pool, guard)
	widen(ctx, cy, want, pool, guard)
	divideDisruptionBudget(ctx, cy, want, pool, guard)
	guard.quota.admitRest(ctx, want)
	decision := conclude(ctx, cy, want, chosen, pool, guard)
	decision.gainsData = !cy.previous.exists() && !want.hasData && overridesAddData(ctx, cy, want, guard, decision.Shares())
	return decision
}

// place takes the manual's six steps. Each rules candidates out of the pool, with a reason.
func place(ctx context.Context, cy *cycle, want *intent, pool *pool, guard *guard) (choice, error) {
	if !want.choosesClusters() {
		pool.rejectAll()
		return choice{}, nil
	}

	// 1. Filter: selectors, readiness and taints.
	switch anyLeft := filter(ctx, cy, want, pool); {
	case jobHasStarted(cy, want):
		return keepJobShares(ctx, cy, want, pool, guard)
	case want.followsWorkloads:
		keepOwnBudgets(ctx, cy, pool, guard)
		return choice{}, nil
	case !anyLeft && want.leader.isNowhere():
		pool.settle(nil, func(c *candidate) *reason { return c.barred })
		return choice{}, nil
	case !anyLeft:
		return holdEverything(ctx, cy, want, pool, guard), nil
	}
	if err := requireSpreadLabels(want, pool); err != nil {
		return choice{}, err
	}

	// 2. Render, with the overrides, and 3. Guard. Where each member has a copy of its own, most wait until they are picked.
	guard.screenFirst(ctx, want)
	guard.evictHeld(ctx)
	unhealthy := leaveUnhealthy(cy, want, pool)

	// 4. Rank: tier and score; and weight, min and max for the division.
	order, err := rank(ctx, cy, want, pool, guard)
	if err != nil {
		return choice{}, err
	}
	if err := weigh(ctx, cy, want, pool, guard); err != nil {
		return choice{}, err
	}
	guard.upholdRefusals(ctx, want)
	if !keepTogether(cy, want, pool, order) {
		return holdEverything(ctx, cy, want, pool, guard), nil
	}
	returnToData(cy, want, pool)
	limitToBlocks(cy, want, pool)
	chooser := &chooser{
		cy: cy, want: want, pool: pool, order: order, shortlist: guard.shortlist,
		stages: stageOf(ctx, cy, want), most: want.most, reclaimed: moveHeadroom(cy, want, pool),
	}

	// 5. Divide and 6. Guard again, until no member has to stay or drop out.
	for {
		chosen := chooser.chooseAroundCeilings(pool.open())
		if !guard.screenShortlist(ctx, chosen.takers) {
			continue
		}
		if stays, most := stayWithData(ctx, cy, want, chosen, pool, guard); stays {
			chooser.most = most
			continue
		}
		chosen.shares, chosen.unhealthy = assignShares(cy, want, chosen.takers, pool.held), unhealthy
		assignOrdinals(cy, want, chosen.takers)
		if narrowRanges(ctx, cy, want, chosen.takers, pool, guard) && guard.judgeShares(ctx, chosen.takers) && guard.quota.admit(ctx, want, chosen.takers) {
			return settle(cy, want, chosen, pool), nil
		}
	}
}

package scheduling

import (
	"context"
	"time"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// A decision that takes long is made aside: without c.mu, from a fork of the ledger. It is recorded if it still fits.

// mostAside leaves the other workers to the tenants whose decisions are quick.
const mostAside = workers / 2

// aside is the one such decision that a tenant may have under way.
type aside struct {
	began  time.Time
	cancel context.CancelFunc
	// disturbed says that one of the tenant's objects has changed, while the ledger could not yet tell who reads it.
	disturbed bool
}

func later(at time.Time) scheduler.Decision { return scheduler.Decision{Skip: true, RetryAt: at} }

func (c *controller) decideAside(ctx context.Context, key policies.Key, stored []scheduler.Stored) (scheduler.Decision, []policies.Key, error) {
	deciding, cancel := context.WithCancel(ctx)
	defer cancel()
	tenant, own := key.Tenant(), &aside{began: c.Clock.Now(), cancel: cancel}
	var in scheduler.Input
	var postponed *scheduler.Decision
	c.locked(func() {
		var due bool
		if in, due = c.queuedInput(key, stored); !due {
			postponed = &scheduler.Decision{Skip: true}
		} else if at, waits := c.nextTurn(tenant, own.began); waits {
			postponed = new(later(at))
		} else {
			c.asides[tenant], in.Ledger = own, c.ledger.Fork(key)
		}
	})
	if postponed != nil {
		return *postponed, nil, nil
	}
	defer c.locked(func() { delete(c.asides, tenant) })

	decision := decideWithoutWaiting(deciding, in)
	c.locked(func() {
		if deciding.Err() == nil {
			c.noteDecision(in, decision)
		}
	})
	return c.record(ctx, func() (scheduler.Decision, bool) {
		now := c.Clock.Now()
		if deciding.Err() != nil || !c.ledger.Admits(decision, in.Ledger, c.fleet) {
			return later(now), false
		}
		if own.disturbed || c.ledger.Outdates(ctx, decision, in.Ledger, in.Fleet, c.fleet) {
			decision.RetryAt = now
		}
		return c.unlessHeldBack(ctx, in, decision)
	})
}

// nextTurn says whether a tenant must wait to have a decision made aside, and when to ask again. It needs c.mu.
func (c *controller) nextTurn(tenant string, now time.Time) (at time.Time, waits bool) {
	if running := c.asides[tenant]; running != nil {
		return now.Add(max(now.Sub(running.began), patience)), true
	}
	if standing, _ := c.standings.of(tenant, now); standing.restsUntil.After(now) {
		return standing.restsUntil, true
	}
	return now.Add(patience), len(c.asides) >= mostAside
}

// pardon lets a change to a tenant's policies take effect at once, and reports whether anything of theirs may be waiting. It needs c.mu.
func (c *controller) pardon(tenant string) bool {
	running := c.asides[tenant]
	if running != nil {
		running.cancel()
	}
	return c.standings.pardon(tenant) || running != nil
}

package scheduling

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// A decision that takes long is made aside: without c.mu, from a fork of the ledger. It is recorded if it still fits.

// mostAside leaves the other workers to the tenants whose decisions are quick.
const mostAside = workers / 2

// aside is the one such decision that a tenant may have under way.
type aside struct {
	cancel context.CancelFunc
	// disturbed says that one of the tenant's objects has changed, while the ledger could not yet tell who reads it.
	disturbed bool
}

func later(at time.Time) scheduler.Decision { return scheduler.Decision{Skip: true, RetryAt: at} }

func (c *controller) decideAside(ctx context.Context, key policies.Key, stored []scheduler.Stored) (scheduler.Decision, []policies.Key, error) {
	deciding, cancel := context.WithCancel(ctx)
	defer cancel()
	tenant, own := key.Tenant(), &aside{cancel: cancel}
	var in scheduler.Input
	var restsUntil time.Time
	var begun bool
	c.locked(func() {
		var due bool
		in, due = c.queuedInput(key, stored)
		switch standing, _ := c.standings.of(tenant, in.Now); {
		case !due:
		case standing.restsUntil.After(in.Now):
			restsUntil = standing.restsUntil
		case c.hasTurn(tenant):
			c.asides[tenant], in.Ledger, begun = own, c.ledger.Fork(key), true
		case c.inLine[tenant] == nil:
			c.inLine[tenant] = sets.New(key)
		default:
			c.inLine[tenant].Insert(key)
		}
	})
	if !begun {
		return later(restsUntil), nil, nil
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

// hasTurn needs c.mu.
func (c *controller) hasTurn(tenant string) bool {
	return c.asides[tenant] == nil && len(c.asides) < mostAside
}

// nextInLine returns one waiting source of each tenant that has a turn. It is to be asked after every decision.
func (c *controller) nextInLine() (keys []policies.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for tenant, waiting := range c.inLine {
		if !c.hasTurn(tenant) {
			continue
		}
		key, _ := waiting.PopAny()
		if keys = append(keys, key); len(waiting) == 0 {
			delete(c.inLine, tenant)
		}
	}
	return keys
}

// pardon lets a change to a tenant's policies take effect at once, and reports whether it ended a wait. It needs c.mu.
func (c *controller) pardon(tenant string) bool {
	granted := c.standings.pardon(tenant)
	if running := c.asides[tenant]; granted && running != nil {
		running.cancel()
	}
	return granted
}

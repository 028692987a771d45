package scheduler

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
)

// A workload stays where its data is, although the policy no longer puts it there, and goes on getting edits.

// isStateful also looks at the copies, to which an override may have added a volume.
func isStateful(ctx context.Context, cy *cycle, want *intent, guard *guard) bool {
	return cy.source.Type.Stateful(ctx, cy.source.Object) || overridesAddData(ctx, cy, want, guard, cy.previous.ownShares())
}

func overridesAddData(ctx context.Context, cy *cycle, want *intent, guard *guard, shares []v1alpha1.ClusterShare) bool {
	typ := cy.source.Type
	if len(want.selected.Overrides) == 0 || !typ.IsWorkload() {
		return false
	}
	var last *rendering
	for _, share := range shares {
		if member, found := cy.Fleet.Index(share.Name); found {
			rendered := guard.screen(ctx, member).copy
			if rendered != nil && rendered != last && typ.Stateful(ctx, rendered.Object) {
				return true
			}
			last = rendered
		}
	}
	return false
}

// isLosing reports whether a member has a copy that the choice could take away, or replicas from.
func isLosing(cy *cycle, c *candidate) bool {
	return c.incumbent && (c.state == open || c.state == rejected && !c.isEvicted()) && !cy.previous.neverDeliveredTo(c.Name)
}

// stayWithData sets aside the members from which a choice would move a workload that has data there. They count
// as held ones do. If there are any, the rest must be chosen anew, and use at most so many clusters.
func stayWithData(ctx context.Context, cy *cycle, want *intent, outcome choice, pool *pool, guard *guard) (found bool, most int) {
	if !want.hasData || !cy.previous.exists() || cy.Draft {
		return false, outcome.most
	}
	chosenOrHeld := len(outcome.takers) + pool.fixed()
	found = holdDeparted(cy, want, outcome, pool)
	move, passedOver := newMove(want, outcome), whyPassedOver(want, outcome, pool)
	for c := range pool.each {
		if c.Abandoned || !isLosing(cy, c) {
			continue
		}
		keeps, stays := move.undoFor(c)
		if !stays {
			continue
		}
		why := "the division would move its replicas"
		if cause := cmp.Or(c.reason, c.barred); cause != nil {
			why = cause.message
		} else if _, taken := move.gets[c]; !taken {
			why = passedOver(c).message
		}
		share := shareAsBefore(want, c, keeps)
		share.Stays = capped("because its data is there (" + why + "); `failover: Always` lets it move")
		if guard.grant(ctx, c, share); c.state == chosen {
			pool.held = append(pool.held, c)
		}
		c.tier, found = lastResort, true
	}
	if found && !want.divided() {
		// A full copy that stays takes the place of the one that was to replace it.
		return true, min(cmp.Or(outcome.most, unlimited), max(chosenOrHeld, cy.previous.running()))
	}
	return found, outcome.most
}

// move is what a choice would take from some members: what others gain, or what is left over.
type move struct {
	want                *intent
	gets                map[*candidate]int64
	moving, toNewcomers int64
}

func newMove(want *intent, outcome choice) *move {
	m := &move{want, map[*candidate]int64{}, outcome.left, outcome.left}
	for _, c := range outcome.takers {
		m.gets[c], m.moving = c.n, m.moving+max(c.n-c.had, 0)
		if !c.incumbent {
			m.toNewcomers += c.n
		}
	}
	return m
}

// undoFor gives a member back what it would lose.
func (m *move) undoFor(c *candidate) (keeps int64, stays bool) {
	n, taken := m.gets[c]
	switch had := m.want.countOf(c.previous); {
	case !m.want.divided() || m.want.total == 0:
		return 0, !taken
	case m.want.whole:
		return m.want.total, !taken
	case had == 0 && !taken: // it is scaled up again
		keeps, m.toNewcomers = m.toNewcomers, 0
		return keeps, keeps > 0
	default:
		back := min(max(had-n, 0), m.moving)
		m.moving -= back
		return n + back, back > 0
	}
}

// holdDeparted keeps the shares of the members that have left the fleet with the workload's data, and that
// others would take over. It reports whether it found any.
func holdDeparted(cy *cycle, want *intent, outcome choice, pool *pool) bool {
	replaced := len(outcome.takers) == 0 || slices.ContainsFunc(outcome.takers, (*candidate).isNewcomer)
	if len(pool.departed) > 0 || !want.divided() && !replaced || want.divided() && want.total == 0 {
		return false
	}
	for _, share := range cy.previous.ownShares() {
		if pool.named(share.Name) == nil {
			pool.departed = append(pool.departed, heldShare(share, "left the fleet with its data; join it again, or set `failover: Always` to start anew"))
		}
	}
	return len(pool.departed) > 0
}

// returnToData keeps a workload that is scaled up from 0 to the members that have its volumes.
func returnToData(cy *cycle, want *intent, pool *pool) {
	if !want.hasData || !cy.previous.hasCopies || cy.Draft || !want.divided() || want.sumOf(cy.previous.ownShares()) > 0 {
		return
	}
	if slices.ContainsFunc(pool.open(), func(c *candidate) bool { return c.incumbent && c.max > 0 }) {
		for _, c := range those(pool.open(), (*candidate).isNewcomer) {
			c.limitTo(0)
		}
	}
}

// servesDataOn reports whether the source stays on a member with a workload that has data there, although no pod
// spec names it: as a Service of that workload does, and a NetworkPolicy under the same placement policy.
func servesDataOn(cy *cycle, want *intent, member string) bool {
	return dataServed(cy, want)[member] > 0 || !cy.Draft && want.rule != nil && slices.ContainsFunc(want.backends, func(w workload) bool {
		return w.Placement.Spec.HasData && w.Shares.Has(member)
	})
}

// dataServed returns the members on which the object's own policy has a workload with data.
func dataServed(cy *cycle, want *intent) map[string]int32 {
	if want.rule == nil || !cy.previous.exists() || cy.Draft || cy.source.Type.IsWorkload() || want.leader != nil || want.followsWorkloads {
		return nil
	}
	return cy.ledger.DataOf(want.application(cy.Key))
}

// shareAsBefore returns the share of a member that stays with a count, which a full copy ignores.
func shareAsBefore(want *intent, c *candidate, count int64) v1alpha1.ClusterShare {
	share, n := v1alpha1.ClusterShare{Name: c.Name, TaintedAt: c.taintedAt}, int32(count)
	switch {
	case !want.divided() && want.autoscaler != nil:
		share.MinReplicas, share.MaxReplicas = &want.autoscaler.MinReplicas, &want.autoscaler.MaxReplicas
	case !want.divided():
	case want.autoscaler != nil:
		least := min(ptr.Deref(c.previous.MinReplicas, 1), n)
		share.Replicas, share.MinReplicas, share.MaxReplicas = new(min(max(ptr.Deref(c.previous.Replicas, least), least), n)), &least, &n
	default:
		share.Replicas = &n
	}
	return share
}

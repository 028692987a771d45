package scheduler

import (
	"cmp"
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Two sorts of copy stay where the policy no longer puts them, and go on getting edits: one whose data is
// there, and for a while one that nothing replaces.

const defaultWithdrawAfter = 10 * time.Minute

// isStateful also looks at the copies, to which an override may have added a volume.
func (d *decider) isStateful(ctx context.Context) bool {
	typ := d.source.Type
	if stateful := typ.Stateful(ctx, d.source.Object); stateful || !d.hasCopies || len(d.intent.Overrides) == 0 || !typ.IsWorkload() {
		return stateful
	}
	var last *variant
	for _, share := range d.ownShares() {
		if c := d.named(share.Name); c != nil {
			rendered := d.screen(ctx, c).copy
			if rendered != nil && rendered != last && typ.Stateful(ctx, rendered.Object) {
				return true
			}
			last = rendered
		}
	}
	return false
}

// isLosing reports whether a member has a copy that the choice could take away, or replicas from.
func (d *decider) isLosing(c *candidate) bool {
	return c.incumbent && (c.state == open || c.state == rejected && (c.reason == nil || !c.reason.evicts)) && !d.wasNeverDelivered(c)
}

// stayWithData sets aside the members from which the choice would move a workload that has data there.
// They count as held ones do. It reports whether there are any, and the rest must then choose anew.
func (d *decider) stayWithData(ctx context.Context) (found bool) {
	if !d.hasData || d.previous == nil || d.Draft {
		return false
	}
	chosenOrHeld := len(d.outcome.takers) + len(d.held) + len(d.departed)
	found = d.holdDeparted()
	// What others gain, or what is left over, is what would move.
	gets, moving, toNewcomers := map[*candidate]int64{}, d.outcome.left, d.outcome.left
	for _, c := range d.outcome.takers {
		gets[c], moving = c.n, moving+max(c.n-c.had, 0)
		if !c.incumbent {
			toNewcomers += c.n
		}
	}
	passedOver := d.whyPassedOver()
	for i := range d.candidates {
		c := &d.candidates[i]
		if c.abandoned || !d.isLosing(c) {
			continue
		}
		n, taken := gets[c]
		keeps, stays := int64(0), !taken
		switch had := d.countOf(c.previous); {
		case d.preference == nil || d.total == 0:
		case d.indivisible:
			keeps = d.total
		case had == 0 && !taken: // it is scaled up again
			keeps, stays = toNewcomers, toNewcomers > 0
			toNewcomers = 0
		default:
			back := min(max(had-n, 0), moving)
			keeps, stays, moving = n+back, back > 0, moving-back
		}
		if !stays {
			continue
		}
		why := "the division would move its replicas"
		if cause := cmp.Or(c.reason, c.barred); cause != nil {
			why = cause.message
		} else if !taken {
			why = passedOver(c).message
		}
		share := d.shareAsBefore(c, keeps)
		share.Stays = capped("because its data is there (" + why + "); `failover: Always` lets it move")
		if d.grant(ctx, c, share); c.state == chosen {
			d.held = append(d.held, c)
		}
		c.tier, found = lastResort, true
	}
	if found && d.preference == nil {
		// A full copy that stays takes the place of the one that was to replace it.
		d.most = min(cmp.Or(d.most, unlimited), max(chosenOrHeld, len(d.ownShares())))
	}
	return found
}

// holdDeparted keeps the shares of the members that have left the fleet with the workload's data, and that
// others would take over. It reports whether it found any.
func (d *decider) holdDeparted() bool {
	replaced := len(d.outcome.takers) == 0 || slices.ContainsFunc(d.outcome.takers, func(c *candidate) bool { return !c.incumbent })
	if len(d.departed) > 0 || d.preference == nil && !replaced || d.preference != nil && d.total == 0 {
		return false
	}
	for _, share := range d.ownShares() {
		if d.named(share.Name) == nil {
			share.Hold, share.Stays, share.WithdrawAt = "left the fleet with its data; join it again, or set `failover: Always` to start anew", "", nil
			d.departed = append(d.departed, share)
		}
	}
	return len(d.departed) > 0
}

// returnToData keeps a workload that is scaled up from 0 to the members that have its volumes.
func (d *decider) returnToData() {
	if !d.hasData || !d.hasCopies || d.Draft || d.preference == nil || d.sumOf(d.ownShares()) > 0 {
		return
	}
	if slices.ContainsFunc(d.stillOpen(), func(c *candidate) bool { return c.incumbent && c.max > 0 }) {
		for _, c := range those(d.stillOpen(), func(c *candidate) bool { return !c.incumbent }) {
			c.limitTo(0)
		}
	}
}

// servesDataOn reports whether the source is a Service whose workload has data on a member, under whatever policy.
func (d *decider) servesDataOn(member string) bool {
	return !d.Draft && d.rule != nil && slices.ContainsFunc(d.backends, func(w workload) bool {
		return w.placement.Spec.HasData && shareOf(w.shares, member) != nil
	})
}

// dataServed returns the members on which the object's own policy has a workload with data. A Service
// or a NetworkPolicy stays there with it, although no pod spec names those.
func (d *decider) dataServed() map[string]int32 {
	if d.rule == nil || d.previous == nil || d.Draft || d.source.Type.IsWorkload() || d.leader != nil || d.followsWorkloads() {
		return nil
	}
	return d.Ledger.data[d.application()]
}

// delayWithdrawals keeps, for withdrawAfter, the copies that an edit to a label or a selector would take
// away with nothing in their place. Undoing the edit then loses nothing.
func (d *decider) delayWithdrawals(ctx context.Context) {
	if d.rule == nil || !d.hasCopies || !d.choosesClusters() || d.followsWorkloads() {
		return
	}
	deadline := d.timestamp().Add(defaultWithdrawAfter)
	if after := d.policy().WithdrawAfter; after != nil {
		deadline = d.timestamp().Add(after.Duration.Duration).Truncate(time.Second)
	}
	replacements := len(slices.DeleteFunc(slices.Clone(d.outcome.takers), func(c *candidate) bool { return c.incumbent }))
	for i := range d.candidates {
		c := &d.candidates[i]
		if c.state != rejected || c.reason == nil || !c.reason.byLabels || c.isEmptying() || !d.isLosing(c) || !d.isRightful(*c.previous) ||
			d.leader != nil && shareOf(d.leader.shares, c.name) == nil {
			continue
		}
		at, keeps := deadline, min(d.countOf(c.previous), d.outcome.left)
		if earlier := c.previous.WithdrawAt; earlier != nil && earlier.Time.Before(at) {
			at = earlier.UTC()
		}
		if replacements--; d.preference == nil && replacements >= 0 || d.preference != nil && keeps == 0 || d.reached(at) {
			continue
		}
		why := c.reason.message
		if d.grant(ctx, c, d.shareAsBefore(c, keeps)); c.state != rejected {
			c.share.Stays, c.share.WithdrawAt = capped("until "+at.Format(time.RFC3339)+", since nothing replaces it ("+why+")"), new(metav1.NewTime(at))
			d.outcome.left -= keeps
		}
	}
}

// shareAsBefore returns the share of a member that stays with a count, which a full copy ignores.
func (d *decider) shareAsBefore(c *candidate, count int64) v1alpha1.ClusterShare {
	share, n := v1alpha1.ClusterShare{Name: c.name, TaintedAt: d.taintedAt[c.name]}, int32(count)
	switch {
	case d.preference == nil && d.autoscaler != nil:
		share.MinReplicas, share.MaxReplicas = &d.autoscaler.MinReplicas, &d.autoscaler.MaxReplicas
	case d.preference == nil:
	case d.autoscaler != nil:
		least := min(*cmp.Or(c.previous.MinReplicas, new(int32(1))), n)
		share.Replicas, share.MinReplicas, share.MaxReplicas = new(min(max(*cmp.Or(c.previous.Replicas, &least), least), n)), &least, &n
	default:
		share.Replicas = &n
	}
	return share
}

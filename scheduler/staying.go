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

// isLosing reports whether a member has a copy that the choice could take away, or replicas from.
func (d *decider) isLosing(c *candidate) bool {
	return c.incumbent && (c.state == open || c.state == rejected && (c.reason == nil || !c.reason.evicts)) && !d.wasNeverDelivered(c)
}

// stayWithData sets aside the members from which the choice would move a workload that has data there.
// They count as held ones do. It reports whether there are any, and the rest must then choose anew.
func (d *decider) stayWithData(ctx context.Context) (found bool) {
	if !d.hasData || !d.hasCopies {
		return false
	}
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
	return found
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

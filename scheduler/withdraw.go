package scheduler

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

const defaultWithdrawAfter = 10 * time.Minute

// delayWithdrawals keeps, for withdrawAfter, the copies that an edit to a label or a selector would take away with
// nothing in their place. Undoing the edit then loses nothing. It returns how many of the left-over replicas they keep.
func delayWithdrawals(ctx context.Context, cy *cycle, want *intent, outcome choice, pool *pool, guard *guard) (kept int64) {
	if want.rule == nil || !cy.previous.hasCopies || !want.choosesClusters() || want.followsWorkloads || guard.quota.hasRefused() { // a quota holds those itself
		return 0
	}
	deadline := cy.timestamp().Add(defaultWithdrawAfter)
	if after := want.spec.WithdrawAfter; after != nil {
		deadline = cy.timestamp().Add(after.Duration.Duration).Truncate(time.Second)
	}
	replacements := len(those(outcome.takers, (*candidate).isNewcomer))
	for c := range pool.each {
		if !isLostToALabel(cy, want, c) {
			continue
		}
		at, keeps := deadline, min(want.countOf(c.previous), outcome.left-kept)
		if earlier := c.previous.WithdrawAt; earlier != nil && earlier.Time.Before(at) {
			at = earlier.UTC()
		}
		if replacements--; !want.divided() && replacements >= 0 || want.divided() && keeps == 0 || cy.reached(at) {
			continue
		}
		why := c.reason.message
		if guard.grant(ctx, c, shareAsBefore(want, c, keeps)); c.state != rejected {
			c.share.Stays, c.share.WithdrawAt = capped("until "+at.Format(time.RFC3339)+", since nothing replaces it ("+why+")"), new(metav1.NewTime(at))
			kept += keeps
		}
	}
	return kept
}

func isLostToALabel(cy *cycle, want *intent, c *candidate) bool {
	return c.state == rejected && isLosing(cy, c) && c.reason != nil && c.reason.byLabels && !c.IsEmptying() && isRightful(cy, want, *c.previous) &&
		(want.leader == nil || want.leader.shares.Has(c.Name))
}

// sourceGone keeps a Placement that has a word on removal until every member has heard it. A copy's own
// record can be older, if its member was paused or out of reach.
func sourceGone(cy *cycle) Decision {
	if cy.Draft || isWithdrawn(cy) {
		return Decision{}
	}
	word := OnRemoval(cy.Policies, cy.previous.Placement)
	if word == "" && len(cy.previous.Spec.Kept) == 0 && cy.previous.Status.Rollout == nil && leftoverCharges(cy) == nil { // a pause can hold the deletion
		return Decision{}
	}
	decision := withdraw(cy, scheduled{v1alpha1.ReasonUnselected, "the source has been deleted"})
	decision.Placement.Spec.OnRemoval = word
	return decision
}

// OnRemoval is the word on a deleted source's copies. Its policy may have been told to keep them
// too shortly before for the Placement to say so.
func OnRemoval(set *policies.Set, p *v1alpha1.Placement) v1alpha1.RemovalAction {
	if len(p.Spec.Policies) > 0 && !p.Spec.Unselected {
		if rule := set.PlacementRule(p.Spec.Policies[0], p.Namespace); rule != nil && rule.Spec.OnRemoval == v1alpha1.RemovalKeep {
			return v1alpha1.RemovalKeep
		}
	}
	return p.Spec.OnRemoval
}

// unselected withdraws the copies of a source that nothing asks for.
func unselected(cy *cycle) Decision {
	if isWithdrawn(cy) {
		return Decision{entry: &ledger.Entry{Reads: cy.reads}}
	}
	return withdraw(cy, scheduled{v1alpha1.ReasonUnselected, "no policy selects the source, and nothing needs it"})
}

// excluded decides on an object that can never be placed. One that a policy singles out gets a Placement that says why.
func excluded(ctx context.Context, cy *cycle) Decision {
	rule := cy.Policies.SingledOutBy(ctx, cy.object, func() *corev1.Namespace {
		namespace, _ := cy.namespace() // without it, a namespace selector does not match
		return namespace
	})
	if rule == nil {
		return unselected(cy)
	}
	return withdraw(cy, scheduled{v1alpha1.ReasonExcluded, fmt.Sprintf("%s selects it, but %s", rule, cy.Policies.WhyUnplaced(ctx, cy.object))})
}

// isWithdrawn reports whether no member has a copy left.
func isWithdrawn(cy *cycle) bool {
	was := cy.previous
	return !was.exists() || cy.settled || was.Spec.Unselected && len(was.Status.Clusters) == 0 && ledger.Holds(was.Placement, v1alpha1.ConditionDelivered)
}

func withdraw(cy *cycle, why scheduled) Decision {
	p := newPlacement(cy)
	p.Spec.Unselected, p.Status.Summary = true, summary(nil)
	if !isWithdrawn(cy) {
		// The recorded onRemoval governs, and the dependencies stay until the copies have gone.
		was := &cy.previous.Spec
		p.Spec.Delivery, p.Spec.Dependencies, p.Spec.Kept, p.Spec.Former = was.Delivery, was.Dependencies, was.Kept, slices.Clone(was.Former)
		p.Spec.Charges, p.Spec.OrdinalOffsets = leftoverCharges(cy), was.OrdinalOffsets
		for _, share := range was.Clusters {
			p.Spec.Former = append(p.Spec.Former, share.Name)
		}
	}
	decision := finish(cy, p, nil, nil, why)
	decision.entry.Members = &ledger.Interest{}
	return decision
}

// keptOutOfReach lists, for a Namespace, the objects in it that are to be kept on a member which cannot be told so.
func keptOutOfReach(cy *cycle) (kept []v1alpha1.Target) {
	if !cy.Key.IsNamespace() {
		return nil
	}
	outOfReach := func(name string) bool {
		m := cy.Fleet.Member(name)
		return m != nil && (!m.Ready || m.Cluster.Member().Spec.Paused)
	}
	untold := ledger.Keys{}
	for key := range cy.ledger.Dependants(cy.Key) {
		e := cy.ledger.Entry(key)
		untold.AddIf(key, e.Placement.Spec.OnRemoval == v1alpha1.RemovalKeep && (slices.ContainsFunc(e.Leaving, outOfReach) ||
			slices.ContainsFunc(e.Shares, func(s v1alpha1.ClusterShare) bool { return ledger.IsHeld(s) || outOfReach(s.Name) })))
	}
	for _, key := range untold.Sorted() {
		kept = append(kept, cy.ledger.Entry(key).Placement.Spec.Target)
	}
	return kept
}

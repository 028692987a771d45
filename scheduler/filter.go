package scheduler

import (
	"context"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// filter rejects or bars the members that the policy does not select, or that are in trouble.
// It reports whether any member is left that the object may stay on.
func filter(ctx context.Context, cy *cycle, want *intent, pool *pool) (anyLeft bool) {
	var rules []*policies.PlacementRule
	var selectors []*column[policies.Match]
	for _, rule := range want.selected.Placement {
		if rule.Propagates() {
			rules, selectors = append(rules, rule), append(selectors, matches(ctx, cy, rule.Clusters))
		}
	}
	var outside, unfollowed *reason
	if want.rule != nil {
		outside = byLabels(v1alpha1.StageFilter, want.rule.Name, "not among the policy's clusters")
	}
	if want.leader != nil {
		unfollowed = because(v1alpha1.StageFilter, "follow", "has no copy of "+describe(want.leader.target))
	}
	kind, isExport := cy.source.Object.GroupVersionKind(), cy.source.IsExport()
	var serving *snapshot.KindSet // the last one that had the kind

	for i := range pool.all {
		c := &pool.all[i]
		match, rule, err := bestMatch(c, rules, selectors)
		switch {
		case err != nil:
			pool.fail(c, because(v1alpha1.StageFilter, rule.Name, err.Error()))
			continue
		case match == policies.NoMatch:
			c.reject(outside)
			continue
		case match == policies.KeepOnly:
			c.bar(schedulable, outside)
		}
		c.matched = true
		switch {
		case want.retained:
			filterRetained(cy, want, c)
		case want.leader != nil:
			filterFollower(want, c, unfollowed)
		case c.Ordinary:
		case want.group.has(c):
			filterInGroup(cy, want, c, rule.Spec.Tolerations)
		default:
			filterTroubled(cy, want, c, rule.Spec.Tolerations)
		}
		if isExport { // rendering says more exactly what a member lacks
			anyLeft = anyLeft || c.state == open && c.eligibility <= cordoned
			continue
		}
		if c.Serves == serving || c.Serves.Has(kind) {
			serving = c.Serves
		} else {
			// Discovery can be incomplete for a moment, so this never withdraws a copy.
			c.bar(cordoned, because(v1alpha1.StageFilter, "apis", "does not serve "+kind.Kind+" at "+kind.GroupVersion().String()))
		}
		if !c.Ordinary && !cy.Key.IsWithin(c.Limits) {
			// The message names no namespace, since the others are other tenants'.
			c.bar(cordoned, because(v1alpha1.StageFilter, "limits", "celfed's role there is limited to other namespaces"))
		}
		anyLeft = anyLeft || c.state == open && c.eligibility <= cordoned
	}
	return anyLeft
}

// bestMatch joins the selectors of the policies that `combine: Add` brings together, and returns
// the policy that settles the matter. Without any policy, everything matches.
func bestMatch(c *candidate, rules []*policies.PlacementRule, selectors []*column[policies.Match]) (best policies.Match, by *policies.PlacementRule, err error) {
	switch len(rules) {
	case 0:
		return policies.Matched, nil, nil
	case 1:
		best, err = selectors[0].at(c)
		return best, rules[0], err
	}
	for i, selector := range selectors {
		match, failure := selector.at(c)
		switch {
		case failure != nil && err == nil:
			by, err = rules[i], failure
		case failure == nil && match == policies.Matched:
			return match, rules[i], nil
		case err == nil && match > best:
			best, by = match, rules[i]
		}
	}
	return best, by, err
}

// filterFollower leaves readiness and taints to the leader's decision, except that data moves off
// a silent member only if the follower's own policy says so.
func filterFollower(want *intent, c *candidate, unfollowed *reason) {
	switch {
	case want.leader.shares.Has(c.Name):
	case c.incumbent && !c.Ready && !want.failsOver:
		c.bar(cordoned, unfollowed)
	default:
		c.reject(unfollowed)
	}
}

// holdEverything keeps the copies of an object for which no member is left, so that a
// misspelt label cannot empty the fleet.
func holdEverything(ctx context.Context, cy *cycle, want *intent, pool *pool, guard *guard) choice {
	stayWithData(ctx, cy, want, choice{left: pool.unplaceable(want), most: want.most}, pool, guard)
	for c := range pool.each {
		if !c.incumbent || c.state == held || c.state == chosen {
			continue
		}
		why := c.reason
		if c.state == open {
			why = c.barred
		}
		if c.Leaving && cy.source.IsExport() { // it has nowhere to move to, and must not hold up the departure
			c.reject(why)
		} else if !why.evicts {
			pool.fail(c, because(v1alpha1.StageFilter, why.rule, why.message+", and no other cluster is left"))
		}
	}
	guard.evictHeld(ctx)
	return choice{left: pool.unplaceable(want), emptied: true}
}

package scheduler

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

const defaultUnreadyToleration = 300 * time.Second

// filter is step 1. It reports whether any member is left that the object may stay on.
func (d *decider) filter(ctx context.Context) (anyLeft bool) {
	var rules []*policies.PlacementRule
	var selectors []*reader[policies.Match]
	for _, rule := range d.intent.Placement {
		if rule.Propagates() {
			rules, selectors = append(rules, rule), append(selectors, d.matcher(ctx, rule.Clusters))
		}
	}
	var outside, unfollowed *reason
	if d.rule != nil {
		outside = d.reason(cause{stage: v1alpha1.StageFilter, rule: d.rule.Name, message: "not among the policy's clusters", byLabels: true})
	}
	if d.leader != nil {
		unfollowed = d.because(v1alpha1.StageFilter, "follow", "has no copy of "+describe(d.leader.target))
	}
	kind := d.source.Object.GroupVersionKind()
	var serving *kindSet // the last one that had the kind

	for i := range d.candidates {
		c := &d.candidates[i]
		match, rule, err := bestMatch(c, rules, selectors)
		switch {
		case err != nil:
			d.fail(c, d.because(v1alpha1.StageFilter, rule.Name, err.Error()))
			continue
		case match == policies.NoMatch:
			c.reject(outside)
			continue
		case match == policies.KeepOnly:
			c.bar(welcome, outside)
		}
		c.matched = true
		switch {
		case d.retained:
			d.filterRetained(c)
		case d.leader != nil:
			d.filterFollower(c, unfollowed)
		case c.ordinary:
		case d.group.has(c):
			d.filterInGroup(c, rule.Spec.Tolerations)
		default:
			d.filterTroubled(c, rule.Spec.Tolerations)
		}
		if c.serves == serving || c.serves.has(kind) {
			serving = c.serves
		} else {
			// Discovery can be incomplete for a moment, so this never withdraws a copy.
			c.bar(closed, d.because(v1alpha1.StageFilter, "apis", "does not serve "+kind.Kind+" at "+kind.GroupVersion().String()))
		}
		if !c.ordinary && !d.Key.IsWithin(c.limits) {
			// The message names no namespace, since the others are other tenants'.
			c.bar(closed, d.because(v1alpha1.StageFilter, "limits", "celfed's role there is limited to other namespaces"))
		}
		anyLeft = anyLeft || c.state == open && c.standing <= closed
	}
	return anyLeft
}

// bestMatch joins the selectors of the policies that `combine: Add` brings together, and returns
// the policy that settles the matter. Without any policy, everything matches.
func bestMatch(c *candidate, rules []*policies.PlacementRule, selectors []*reader[policies.Match]) (best policies.Match, by *policies.PlacementRule, err error) {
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

// bar rejects a member that has no copy, and lowers the standing of one that has.
func (c *candidate) bar(to standing, why *reason) {
	if c.state != open {
		return
	}
	if c.barred == nil {
		c.barred = why
	}
	c.standing = max(c.standing, to)
	if !c.incumbent {
		c.reject(why)
	}
}

// filterFollower leaves readiness and taints to the leader's decision, except that data moves off
// a silent member only if the follower's own policy says so.
func (d *decider) filterFollower(c *candidate, unfollowed *reason) {
	switch {
	case shareOf(d.leader.shares, c.name) != nil:
	case c.incumbent && !c.ready && !d.failsOver:
		c.bar(closed, unfollowed)
	default:
		c.reject(unfollowed)
	}
}

func (d *decider) filterTroubled(c *candidate, tolerations []corev1.Toleration) {
	if !c.ready {
		c.bar(d.unreadyStanding(c, tolerations), d.because(v1alpha1.StageFilter, v1alpha1.UnreadyTaintKey, "not ready"))
	}
	if c.leaving {
		c.bar(draining, d.because(v1alpha1.StageFilter, "leaving", "leaving the fleet"))
	}
	for i := range c.taints {
		if to, barred := d.taintStanding(c, &c.taints[i], tolerations); barred {
			c.bar(to, d.because(v1alpha1.StageFilter, c.taints[i].Key, "has the taint "+c.taints[i].ToString()))
		}
	}
}

func (d *decider) unreadyStanding(c *candidate, tolerations []corev1.Toleration) standing {
	outage := d.Fleet.outages[c.name]
	if !c.incumbent || !d.failsOver {
		return closed
	}
	if outage.suspect {
		d.warnf("most members fell silent at once, so nothing fails over")
		return closed
	}
	patience, tolerated := tolerance(tolerations, &corev1.Taint{Key: v1alpha1.UnreadyTaintKey, Effect: corev1.TaintEffectNoExecute})
	if !tolerated {
		patience = defaultUnreadyToleration
	}
	if patience != forever && d.reached(c.since.Add(patience)) && d.reached(outage.notBefore) {
		return lapsed
	}
	return closed
}

func (d *decider) taintStanding(c *candidate, taint *corev1.Taint, tolerations []corev1.Toleration) (to standing, barred bool) {
	patience, tolerated := tolerance(tolerations, taint)
	switch {
	case taint.Effect == corev1.TaintEffectPreferNoSchedule:
		c.avoided = c.avoided || !tolerated
		return welcome, false
	case taint.Effect != corev1.TaintEffectNoExecute:
		return closed, !tolerated
	case !tolerated:
		return draining, true
	case patience == forever:
		return welcome, false
	case taint.TimeAdded != nil:
		return draining, d.reached(taint.TimeAdded.Add(patience))
	case !c.incumbent:
		// The time is kept with the copy. One placed now would be evicted, and then placed again.
		return closed, true
	}
	seen := c.previous.TaintedAt
	if seen == nil {
		seen = d.timestamp()
	}
	if d.taintedAt == nil {
		d.taintedAt = map[string]*metav1.Time{}
	}
	d.taintedAt[c.name] = seen
	if d.reached(seen.Add(patience)) {
		return draining, true
	}
	return closed, true
}

const forever = time.Duration(1<<63 - 1)

// tolerance returns for how long a taint is tolerated. As for Pods, the first toleration that
// matches it decides.
func tolerance(tolerations []corev1.Toleration, taint *corev1.Taint) (patience time.Duration, tolerated bool) {
	for i := range tolerations {
		if t := &tolerations[i]; t.ToleratesTaint(logr.Discard(), taint, true) {
			if t.TolerationSeconds == nil || *t.TolerationSeconds >= int64(forever/time.Second) {
				return forever, true
			}
			return time.Duration(max(*t.TolerationSeconds, 0)) * time.Second, true
		}
	}
	return 0, false
}

// movesOnFailure applies `failover` to the source.
func (d *decider) movesOnFailure() bool {
	switch d.policy().Failover {
	case v1alpha1.FailoverNever:
		return false
	case v1alpha1.FailoverAlways:
		return true
	default:
		// A silent member may go on with a Job, or starting them.
		return !d.hasData && d.source.Type.OnRemoval != v1alpha1.RemovalKeep && !d.source.Type.IsBatch()
	}
}

// holdEverything keeps the copies of an object for which the filter left no member, so that a
// misspelt label cannot empty the fleet.
func (d *decider) holdEverything(ctx context.Context) {
	d.emptied, d.outcome = true, choice{left: d.unplaceable()}
	d.stayWithData(ctx)
	for i := range d.candidates {
		c := &d.candidates[i]
		if !c.incumbent || c.state == held || c.state == chosen {
			continue
		}
		why := c.reason
		if c.state == open {
			why = c.barred
		}
		if !why.evicts {
			d.fail(c, d.because(v1alpha1.StageFilter, why.rule, why.message+", and no other cluster is left"))
		}
	}
	d.evictHeld(ctx)
	d.outcome.left = d.unplaceable()
}

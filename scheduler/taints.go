package scheduler

import (
	"cmp"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

const defaultUnreadyToleration = 300 * time.Second

// filterTroubled bars a member that is not ready, is leaving, or has a taint that is not tolerated.
func filterTroubled(cy *cycle, want *intent, c *candidate, tolerations []corev1.Toleration) {
	if !c.Ready {
		c.bar(whileUnready(cy, want, c, tolerations), notReady())
	}
	if c.Leaving {
		c.bar(draining, leaving())
	}
	for i := range c.Taints {
		if to, barred := underTaint(cy, c, &c.Taints[i], tolerations); barred {
			c.bar(to, tainted(&c.Taints[i]))
		}
	}
}

func notReady() *reason { return because(v1alpha1.StageFilter, v1alpha1.UnreadyTaintKey, "not ready") }
func leaving() *reason  { return because(v1alpha1.StageFilter, "leaving", "leaving the fleet") }

func tainted(taint *corev1.Taint) *reason {
	return because(v1alpha1.StageFilter, taint.Key, "has the taint "+taint.ToString())
}

// failsOver applies `failover` to the source.
func failsOver(cy *cycle, want *intent) bool {
	switch want.spec.Failover {
	case v1alpha1.FailoverNever:
		return false
	case v1alpha1.FailoverAlways:
		return true
	default:
		// A silent member may go on with a Job, or starting them.
		return !want.hasData && cy.source.Type.OnRemoval != v1alpha1.RemovalKeep && !cy.source.Type.IsBatch()
	}
}

func whileUnready(cy *cycle, want *intent, c *candidate, tolerations []corev1.Toleration) eligibility {
	if !c.incumbent || !want.failsOver {
		return cordoned
	}
	outage := cy.Fleet.Outage(c.Name)
	if outage.Suspect {
		cy.warnf("most members fell silent at once, so nothing fails over")
		return cordoned
	}
	patience, tolerated := tolerance(tolerations, &corev1.Taint{Key: v1alpha1.UnreadyTaintKey, Effect: corev1.TaintEffectNoExecute})
	if !tolerated {
		patience = defaultUnreadyToleration
	}
	if patience != forever && cy.reached(c.Since.Add(patience)) && cy.reached(outage.NotBefore) {
		return failed
	}
	return cordoned
}

func underTaint(cy *cycle, c *candidate, taint *corev1.Taint, tolerations []corev1.Toleration) (to eligibility, barred bool) {
	patience, tolerated := tolerance(tolerations, taint)
	switch {
	case taint.Effect == corev1.TaintEffectPreferNoSchedule:
		c.avoided = c.avoided || !tolerated
		return schedulable, false
	case taint.Effect != corev1.TaintEffectNoExecute:
		return cordoned, !tolerated
	case !tolerated:
		return draining, true
	case patience == forever:
		return schedulable, false
	case taint.TimeAdded != nil:
		return draining, cy.reached(taint.TimeAdded.Add(patience))
	case !c.incumbent:
		// The time is kept with the copy. One placed now would be evicted, and then placed again.
		return cordoned, true
	}
	if c.taintedAt = cmp.Or(c.previous.TaintedAt, cy.timestamp()); cy.reached(c.taintedAt.Add(patience)) {
		return draining, true
	}
	return cordoned, true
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

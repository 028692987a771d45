package scheduler

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// manualRunDeadline is how late a manual run is still started. Nobody waits for one that is found later.
const manualRunDeadline = time.Hour

// cronJobLeader makes a CronJob the leader of its manual run, which has no policies of its own.
func cronJobLeader(cy *cycle, cronJob policies.Key) *leader {
	e := cy.placementOf(cronJob)
	if e == nil || e.Placement.Spec.Unselected {
		return nil
	}
	due := slices.DeleteFunc(slices.Clone(e.Shares), ledger.IsHeld)
	return &leader{target: e.Placement.Spec.Target, shares: due, handWritten: e.IsHandWritten(), decided: e.IsScheduled(), scheduled: e.IsScheduled()}
}

// isMissedRun reports whether the source is a manual run that is not started any more.
func isMissedRun(cy *cycle, want *intent) bool {
	if !want.job.manualRun || want.leader == nil {
		return false
	}
	if created := cy.source.Object.GetCreationTimestamp(); created.IsZero() || cy.Now.Sub(created.Time) <= manualRunDeadline {
		return false
	}
	if !cy.previous.exists() {
		return true
	}
	was := meta.FindStatusCondition(cy.previous.Status.Conditions, v1alpha1.ConditionScheduled)
	return len(cy.previous.Spec.Clusters) == 0 && (was == nil || was.Reason == v1alpha1.ReasonMissed)
}

package scheduler

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/celfed/celfed/api/v1alpha1"
)

// manualRunDeadline is how late a manual run is still started. Nobody waits for one that is found later.
const manualRunDeadline = time.Hour

// followCronJob makes a CronJob the leader of its manual run, which has no policies of its own.
func (d *decider) followCronJob(ctx context.Context) {
	cronJob, manual := d.source.ManualRunOf(ctx)
	if d.manualRun = manual; !manual {
		return
	}
	e := d.placementOf(cronJob)
	if e == nil || e.placement.Spec.Unselected {
		return
	}
	due := slices.DeleteFunc(slices.Clone(e.shares), isHeld)
	d.leader = &leader{target: e.placement.Spec.Target, shares: due, handWritten: e.handWritten(), decided: e.scheduled(), scheduled: e.scheduled()}
}

// whyMissed says why a manual run is not started any more, or is empty.
func (d *decider) whyMissed() string {
	created := d.source.Object.GetCreationTimestamp()
	if !d.manualRun || d.leader == nil || created.IsZero() || d.Now.Sub(created.Time) <= manualRunDeadline {
		return ""
	}
	if d.previous != nil {
		if was := meta.FindStatusCondition(d.previous.Status.Conditions, v1alpha1.ConditionScheduled); len(d.previous.Spec.Clusters) > 0 ||
			was != nil && was.Reason != v1alpha1.ReasonMissed {
			return ""
		}
	}
	return fmt.Sprintf("is not started, since it was over an hour old when celfed first came to it; create a new Job from %s", describe(d.leader.target))
}

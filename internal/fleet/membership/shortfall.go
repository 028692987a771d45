package membership

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/celfed/celfed/api/v1alpha1"
)

// shortfallOf reports a workload that has had too few ready replicas for longer than patience. Its
// copies say Progressing for ever: only a Deployment has a deadline, and only during a rollout.
func shortfallOf(p *v1alpha1.Placement, now time.Time, patience time.Duration) (trouble Trouble, overdue bool) {
	totals := p.Status.ReplicaTotals
	if totals.ShortSince == nil || now.Sub(totals.ShortSince.Time) < patience {
		return trouble, false
	}
	message := "too few Pods are ready"
	if totals.Replicas != nil && totals.ReadyReplicas != nil {
		message = fmt.Sprintf("%d of %d replicas are ready", *totals.ReadyReplicas, *totals.Replicas)
	}
	message += ", short for " + duration.HumanDuration(now.Sub(totals.ShortSince.Time))
	if healthy := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionHealthy); healthy != nil {
		message += "; " + healthy.Message
	}
	return Trouble{Object: nameTarget(p), Reason: "ReplicasShort", Message: message}, true
}

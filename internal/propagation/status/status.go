// Package status words what a round of propagation found: a Placement's entries, conditions and totals,
// the source's summed status, and Events. It has no client and no clock.
package status

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies/federated"
)

// Round is one object after its steps have been ordered.
type Round struct {
	Plan      *rollout.Plan
	Placement *v1alpha1.Placement
	Type      *federated.Type
	Source    *unstructured.Unstructured // nil if it is gone
	Rollout   *v1alpha1.RolloutStatus    // nil if it has none
	// Rendered returns the copy that a member is due, or nil.
	Rendered func(member string) *unstructured.Unstructured
}

// Report is what a Placement's status is to say.
type Report struct {
	Entries            []v1alpha1.CopyStatus
	Delivered, Healthy Condition
	Rollout            *v1alpha1.RolloutStatus

	totals *totals // nil if they are to stay as they are
}

// Report sums up the round.
func (r Round) Report() Report {
	made := Report{Entries: Entries(r.Plan), Rollout: r.Rollout}
	made.Delivered, made.Healthy = Conditions(r.Plan, made.Entries)
	if why := r.undone(); why != "" {
		made.Delivered = Condition{Reason: ReasonUndone, Message: why}
		made.Healthy = made.Delivered
	}
	made.totals = r.totals(made.Entries)
	return made
}

// undone says why the clusters do not get what the source has, or is empty.
func (r Round) undone() string {
	if r.Rollout == nil || r.Rollout.State != v1alpha1.RolloutUndone || r.Plan.Retired {
		return ""
	}
	return r.Rollout.Message
}

// Owned is propagation's part of a Placement's status.
type Owned struct {
	v1alpha1.ReplicaTotals `json:",inline"`

	ObservedGeneration int64                   `json:"observedGeneration"`
	Clusters           []v1alpha1.CopyStatus   `json:"clusters"`
	Rollout            *v1alpha1.RolloutStatus `json:"rollout,omitempty"`
	Conditions         []metav1.Condition      `json:"conditions"`
}

// Update returns what to apply to a Placement's status, and whether that changes it.
func (r Report) Update(placement *v1alpha1.Placement, now metav1.Time) (own Owned, changed bool) {
	stored := placement.Status
	own = Owned{
		ReplicaTotals:      r.totals.after(stored.ReplicaTotals, now),
		ObservedGeneration: placement.Generation,
		Rollout:            r.Rollout,
		Clusters:           append([]v1alpha1.CopyStatus{}, r.Entries...),
		Conditions: slices.DeleteFunc(slices.Clone(stored.Conditions), func(condition metav1.Condition) bool {
			return !slices.Contains([]string{v1alpha1.ConditionDelivered, v1alpha1.ConditionHealthy, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled}, condition.Type)
		}),
	}
	changed = !equality.Semantic.DeepEqual(own.Clusters, stored.Clusters) || own.ObservedGeneration != stored.ObservedGeneration ||
		!equality.Semantic.DeepEqual(own.ReplicaTotals, stored.ReplicaTotals) || !equality.Semantic.DeepEqual(own.Rollout, stored.Rollout)
	changed = meta.SetStatusCondition(&own.Conditions, r.Delivered.as(v1alpha1.ConditionDelivered, placement.Generation)) || changed
	changed = meta.SetStatusCondition(&own.Conditions, r.Healthy.as(v1alpha1.ConditionHealthy, placement.Generation)) || changed
	changed = setUnfinished(&own.Conditions, placement, r) || changed
	return own, changed
}

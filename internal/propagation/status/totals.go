package status

import (
	"cmp"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/rollout"
)

// totals are a workload's replicas across the fleet. Both counts are nil for a kind without replicas.
type totals struct {
	replicas, ready *int32
	short           bool
}

// totals reads the entries and not the observations, so that a restart changes nothing.
func (r Round) totals(entries []v1alpha1.CopyStatus) *totals {
	switch {
	case r.Type.Finishes():
		return &totals{} // a Job runs fewer Pods as it nears its end
	case r.Type.ReplicasPath() == nil:
		// A DaemonSet states no count, and is Progressing while a Node lacks its Pod.
		progressing := func(entry v1alpha1.CopyStatus) bool { return entry.State == v1alpha1.CopyProgressing }
		return &totals{short: r.Type.IsWorkload() && slices.ContainsFunc(entries, progressing)}
	}
	clusters := map[string]*rollout.Cluster{}
	for _, at := range r.Plan.Clusters {
		clusters[at.Name] = at
	}
	wanted, ready := int64(unplaced(r.Placement)), int64(0)
	for _, entry := range entries {
		var count *int32
		if want := clusters[entry.Name].Want; want != nil && want.Autoscaled {
			count = cmp.Or(entry.Replicas, want.Replicas)
		} else if want != nil {
			count = cmp.Or(want.Replicas, entry.Replicas)
		}
		running := ptr.Deref(entry.ReadyReplicas, 0)
		if rollout.IsWell(entry.State) {
			running = max(running, ptr.Deref(count, 0)) // not every kind counts its ready replicas
		}
		wanted, ready = wanted+int64(ptr.Deref(count, 0)), ready+int64(running)
	}
	return &totals{new(int32(min(wanted, math.MaxInt32))), new(int32(min(ready, math.MaxInt32))), ready < wanted}
}

// unplaced counts the replicas that are to run and have no cluster. An autoscaler's headroom is not among them.
func unplaced(placement *v1alpha1.Placement) int32 {
	if scaler := placement.Spec.Autoscaler; scaler != nil {
		return max(0, placement.Status.Unplaced-(scaler.MaxReplicas-scaler.MinReplicas))
	}
	return placement.Status.Unplaced
}

// after returns the totals to store in place of earlier ones. Those stay if the round made none.
func (t *totals) after(stored v1alpha1.ReplicaTotals, now metav1.Time) v1alpha1.ReplicaTotals {
	if t == nil {
		return stored
	}
	next := v1alpha1.ReplicaTotals{Replicas: t.replicas, ReadyReplicas: t.ready}
	if t.short {
		next.ShortSince = cmp.Or(stored.ShortSince, &now)
	}
	return next
}

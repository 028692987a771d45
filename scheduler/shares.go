package scheduler

import "github.com/celfed/celfed/api/v1alpha1"

// Shares returns the members that have or are due a copy, by name. Unlike the spec of a hand-written
// Placement, it leaves out those that the gate refuses. It must not be changed.
func (d Decision) Shares() []v1alpha1.ClusterShare {
	if d.entry == nil {
		return nil
	}
	return d.entry.shares
}

// Patches returns what turns the source into each member's copy. Unlike the Override of a hand-written
// Placement, it has the cluster-wide overrides in it.
func (d Decision) Patches() []v1alpha1.ClusterPatch {
	if d.HandWritten && !d.Skip {
		return d.rendered
	}
	return d.Overrides
}

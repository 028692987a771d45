package scheduler

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// governing returns the stored Placement that is in force.
func governing(all []Stored) (winner Stored) {
	for _, stored := range all {
		if winner.Placement == nil || Supersedes(stored.Placement, winner.Placement) {
			winner = stored
		}
	}
	return winner
}

// choosePlacement returns the stored Placement to go on from: the oldest hand-written one, unless the
// source is the platform's. It notes why the other hand-written ones do not govern.
func (d *decider) choosePlacement(ctx context.Context) Stored {
	var generated Stored
	var written []Stored
	for _, stored := range d.Stored {
		if stored.Placement.IsHandWritten() {
			written = append(written, stored)
		} else {
			generated = stored
		}
	}
	if len(written) == 0 {
		return generated
	}
	slices.SortFunc(written, func(a, b Stored) int { return strings.Compare(a.Placement.Name, b.Placement.Name) })
	winner := governing(written)
	why := "the older Placement " + winner.Placement.Name + " has the same target"
	if err := d.pinnable(ctx); errors.Is(err, policies.ErrOverruled) || err != nil && generated.Placement != nil && generated.Placement.Spec.Protected {
		why, d.overruled = err.Error(), "Placement "+winner.Placement.Name+" has no say: "+err.Error()
		if generated.Placement == nil {
			generated = d.inPlaceOf(winner)
		}
		winner = generated
	}
	for _, stored := range written {
		if lost := *stored.Placement; stored.Placement != winner.Placement {
			lost.Status = v1alpha1.PlacementStatus{Clusters: lost.Status.Clusters, Conditions: lost.Status.Conditions}
			d.setScheduled(&lost, scheduled{v1alpha1.ReasonSuperseded, why})
			d.superseded = append(d.superseded, &lost)
		}
	}
	return winner
}

func (d *decider) pinnable(ctx context.Context) error {
	if !d.federated(d.Key) {
		return nil
	}
	object := d.lookUp(d.Key)
	if object == nil || !d.Policies.Placeable(ctx, object) {
		return nil
	}
	if err := d.readSource(ctx, object); err != nil {
		return err
	}
	return d.source.Pinnable(ctx)
}

// inPlaceOf returns a generated Placement that holds the copies which an overruled one has made.
func (d *decider) inPlaceOf(written Stored) Stored {
	p := d.newPlacement()
	p.Spec.Target, p.Spec.Delivery = written.Placement.Spec.Target, written.Placement.Spec.Delivery
	for _, state := range written.Placement.Status.Clusters {
		at := slices.IndexFunc(written.Placement.Spec.Clusters, func(s v1alpha1.ClusterShare) bool { return s.Name == state.Name })
		if at >= 0 && state.Revision != "" {
			share := written.Placement.Spec.Clusters[at]
			share.Hold, share.ForDependants = d.overruled, false
			p.Spec.Clusters = append(p.Spec.Clusters, share)
		}
	}
	return Stored{p, written.Overrides}
}

// Supersedes reports whether a governs their common target rather than b: a hand-written Placement
// wins over a generated one that is not protected, and the older over the newer.
func Supersedes(a, b *v1alpha1.Placement) bool {
	switch {
	case a.IsHandWritten() && !b.IsHandWritten():
		return !b.Spec.Protected
	case b.IsHandWritten() && !a.IsHandWritten():
		return a.Spec.Protected
	}
	// One that has no time is about to be created, and so is the newest.
	if a.CreationTimestamp.IsZero() != b.CreationTimestamp.IsZero() {
		return b.CreationTimestamp.IsZero()
	}
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name)) < 0
}

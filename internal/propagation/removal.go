package propagation

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/scheduler"
)

// lastWordOnRemoval is the hub's, which a member that was paused or out of reach has not heard. A deleted
// Namespace takes its Placements along, so its own lists the objects to keep.
func (c *controller) lastWordOnRemoval(ctx context.Context, d *decision) (v1alpha1.RemovalAction, error) {
	switch {
	case d.placement != nil && d.standing == gone:
		return scheduler.OnRemoval(d.set, d.placement), nil
	case d.placement != nil:
		return d.placement.Spec.OnRemoval, nil
	case d.key.Namespace == "":
		return "", nil
	}
	outer, err := c.placementOf(ctx, applier.NamespaceKey(d.key.Namespace))
	if outer != nil && slices.ContainsFunc(outer.Spec.Kept, func(kept v1alpha1.Target) bool { return d.beside(kept) == d.key }) {
		return v1alpha1.RemovalKeep, nil
	}
	return "", err
}

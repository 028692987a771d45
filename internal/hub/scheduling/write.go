package scheduling

import (
	"context"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

const fieldOwner = client.FieldOwner("celfed-scheduler")

// operation is one of a JSON patch.
type operation struct {
	Op    v1alpha1.PatchOp `json:"op"`
	Path  string           `json:"path"`
	Value any              `json:"value"`
}

// write stores what differs between a decision and the Placements that it was made from.
func (c *controller) write(ctx context.Context, decision scheduler.Decision, current []*v1alpha1.Placement) error {
	// The Override goes first, since propagation starts when it sees the Placement.
	if err := c.writeOverride(ctx, decision); err != nil {
		return err
	}
	generated := generatedAmong(current, decision.Key)
	judged := slices.Clip(decision.Superseded)
	if decision.HandWritten {
		judged = append(judged, decision.Placement)
	}
	for _, written := range judged {
		if i := slices.IndexFunc(current, func(p *v1alpha1.Placement) bool { return p.Name == written.Name }); i >= 0 {
			if err := c.writeStatus(ctx, written.Status, current[i]); err != nil {
				return err
			}
		}
	}
	if decision.Placement == nil || decision.HandWritten {
		return c.deletePlacement(ctx, generated)
	}
	stored, err := c.writeSpec(ctx, decision.Placement, generated)
	if err != nil {
		return err
	}
	return c.writeStatus(ctx, decision.Placement.Status, stored)
}

// writeSpec returns the Placement as the API server has it afterwards.
func (c *controller) writeSpec(ctx context.Context, decided, stored *v1alpha1.Placement) (*v1alpha1.Placement, error) {
	written := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: decided.Namespace, Name: decided.Name}}
	var err error
	switch {
	case stored == nil || stored.UID == "":
		written.Labels, written.Spec = map[string]string{v1alpha1.ManagedByLabel: c.HubID}, *decided.Spec.DeepCopy()
		err = c.hub.Create(ctx, written, fieldOwner)
	case stored.Labels[v1alpha1.ManagedByLabel] == c.HubID && equality.Semantic.DeepEqual(decided.Spec, stored.Spec):
		return stored, nil
	default:
		err = c.replaceSpec(ctx, written, decided, stored)
	}
	if err != nil {
		return nil, err
	}
	c.placements.put(written)
	return written, nil
}

// replaceSpec is conditional on the spec that was decided from, not on the resource version, which
// each report of delivery changes.
func (c *controller) replaceSpec(ctx context.Context, written, decided, stored *v1alpha1.Placement) error {
	patch, err := json.Marshal([]operation{
		{v1alpha1.PatchTest, "/metadata/uid", stored.UID},
		{v1alpha1.PatchTest, "/metadata/generation", stored.Generation},
		{v1alpha1.PatchAdd, "/metadata/labels/celfed.io~1managed-by", c.HubID},
		{v1alpha1.PatchAdd, "/spec", decided.Spec},
	})
	if err != nil {
		return err
	}
	return c.hub.Patch(ctx, written, client.RawPatch(types.JSONPatchType, patch), fieldOwner)
}

func (c *controller) writeStatus(ctx context.Context, decided v1alpha1.PlacementStatus, stored *v1alpha1.Placement) error {
	status := ownPart(decided)
	for i := range status.Conditions {
		status.Conditions[i].ObservedGeneration = stored.Generation
	}
	was := ownPart(stored.Status)
	if was.Rejected = status.Rejected; equality.Semantic.DeepEqual(status, was) {
		if !c.isRecounted(stored.Status.Rejected, status.Rejected) || !c.recounts.begin(scheduler.TargetKey(stored)) {
			return nil
		}
		defer c.recounts.end()
	}
	written := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: stored.Namespace, Name: stored.Name}}
	patch, err := json.Marshal(struct {
		metav1.TypeMeta `json:",inline"`

		Status v1alpha1.PlacementStatus `json:"status"`
	}{metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Placement"}, status})
	if err != nil {
		return err
	}
	err = c.hub.Status().Patch(ctx, written, client.RawPatch(types.ApplyPatchType, patch), fieldOwner, client.ForceOwnership)
	if err == nil {
		c.placements.put(written)
	} else if apierrors.IsNotFound(err) {
		// The watch may have shown its whole life before the answer to its creation came.
		c.placements.remove(stored)
	}
	return err
}

// isRecounted reports whether a difference in the rejected members alone is worth a write.
func (c *controller) isRecounted(stored, decided []v1alpha1.Rejection) bool {
	if equality.Semantic.DeepEqual(stored, decided) {
		return false
	}
	var fleet *scheduler.Fleet
	c.locked(func() { fleet = c.fleet })
	return !scheduler.OnlyLostMembers(fleet, stored, decided)
}

// ownPart leaves out of a status what propagation writes.
func ownPart(status v1alpha1.PlacementStatus) v1alpha1.PlacementStatus {
	own := v1alpha1.PlacementStatus{Summary: status.Summary, Unplaced: status.Unplaced, Rejected: status.Rejected, Warnings: status.Warnings, Charges: status.Charges}
	if scheduled := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionScheduled); scheduled != nil {
		own.Conditions = []metav1.Condition{*scheduled}
	}
	return own
}

func (c *controller) deletePlacement(ctx context.Context, placement *v1alpha1.Placement) error {
	if placement == nil || placement.UID == "" {
		return nil
	}
	c.placements.willDelete(placement, true)
	err := c.hub.Delete(ctx, placement.DeepCopy(), client.Preconditions{UID: &placement.UID})
	if err != nil {
		c.placements.willDelete(placement, false)
	}
	return client.IgnoreNotFound(err)
}

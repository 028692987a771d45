package admission

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// warnOfQuota plans a workload beside all else that its namespace has placed, and says what a FleetQuota would refuse of it.
// That is no denial, since the rest of an apply may make room. written is what the request itself writes: the
// workload or its autoscaler, or else its Placement.
func (r *review) warnOfQuota(ctx context.Context, subject policies.Key, written *unstructured.Unstructured, placement *scheduler.Stored) error {
	if !r.Policies.IsCharged(subject) {
		return nil
	}
	hub := r.liveHub()
	stored := hub.storedIn(ctx, subject, placement)
	keys := append(hub.Referrers(ctx, subject), subject, policies.NamespaceKey(subject.Namespace))
	for _, s := range stored {
		if key := scheduler.TargetKey(s.Placement); key.Group == "" && key.Kind == "LimitRange" {
			keys = append(keys, key)
		}
	}
	var objects []*unstructured.Unstructured
	if written != nil {
		objects, keys = append(objects, written), slices.DeleteFunc(keys, func(key policies.Key) bool { return key == policies.KeyOf(written) })
	}
	for _, key := range keys {
		if object := hub.Object(ctx, key); object != nil {
			objects = append(objects, object)
		}
	}
	fleet, err := r.hub.currentFleet(ctx, r.Now)
	if err != nil || hub.err != nil {
		return errors.Join(err, hub.err)
	}
	plan, err := scheduler.Plan(ctx, scheduler.PlanInput{Policies: r.Policies, Fleet: fleet, Objects: objects, Stored: stored, Partial: true, Now: r.Now})
	if err != nil {
		return err
	}
	for _, decision := range plan.Decisions {
		c := meta.FindStatusCondition(decision.Placement.Status.Conditions, v1alpha1.ConditionScheduled)
		if decision.Key == subject && !decision.Skip && c != nil && c.Reason == v1alpha1.ReasonOverQuota {
			r.warnf("%s is over quota: %s", subject, c.Message)
		}
	}
	return nil
}

// storedIn returns the Placements of an object's namespace, with one that is being written in place of its earlier version.
func (h *liveHub) storedIn(ctx context.Context, subject policies.Key, written *scheduler.Stored) (all []scheduler.Stored) {
	var list v1alpha1.PlacementList
	h.found("Placements", h.live.List(ctx, &list, client.InNamespace(subject.Namespace)))
	for i := range list.Items {
		stored := scheduler.Stored{Placement: &list.Items[i]}
		if written != nil && written.Placement.Name == stored.Placement.Name {
			written.Placement.ObjectMeta, written.Placement.Status = stored.Placement.ObjectMeta, stored.Placement.Status
			continue
		}
		var override v1alpha1.Override
		if scheduler.TargetKey(stored.Placement) == subject && h.found("an Override", h.live.Get(ctx, client.ObjectKeyFromObject(stored.Placement), &override)) {
			stored.Overrides = override.Spec.Overrides
		}
		all = append(all, stored)
	}
	if written != nil {
		all = append(all, *written)
	}
	return all
}

const outlivesQuota cause = "since a workload that is kept on removal no longer counts in one; leave out onRemoval, or select only kinds without Pods"

// keepingNeeds stops a tenant from leaving Pods behind, where no FleetQuota counts them.
func (r *review) keepingNeeds(delivery v1alpha1.Delivery, kinds ...schema.GroupKind) []need {
	isWorkload := func(kind schema.GroupKind) bool { t := r.Policies.Type(kind); return t != nil && t.IsWorkload() }
	if delivery.OnRemoval != v1alpha1.RemovalKeep || len(r.Policies.Quotas(r.key.Namespace)) == 0 || !slices.ContainsFunc(kinds, isWorkload) {
		return nil
	}
	return []need{{verb: "update", resource: v1alpha1.GroupVersion.WithResource("fleetquotas").GroupResource(), namespace: r.key.Namespace, because: outlivesQuota}}
}

func (s scope) kindsIn(selection v1alpha1.Selection) (kinds []schema.GroupKind) {
	for _, selected := range s.selectedKinds(selection) {
		kinds = append(kinds, selected.typ.Kind.GroupKind())
	}
	return kinds
}

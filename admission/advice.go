package admission

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

// advise plans the object, with the few others that the scheduler's warnings are about, and passes
// those warnings on.
func (h *Handler) advise(ctx context.Context, r *review) error {
	obj := r.object()
	if obj == nil || !r.policies.Placeable(ctx, obj) {
		return nil
	}
	objects, subject, err := h.neighbourhood(ctx, r, obj)
	if err != nil {
		return err
	}
	fleet, err := h.currentFleet(ctx, r.now)
	if err != nil {
		return err
	}
	plan, err := scheduler.Plan(ctx, scheduler.PlanInput{Policies: r.policies, Fleet: fleet, Objects: objects, Partial: true, Now: r.now})
	if err != nil {
		return err
	}
	for _, decision := range plan.Decisions {
		if decision.Key != subject || len(decision.Warnings) == 0 {
			continue
		}
		if hub := h.surroundings(r); hub.oldestHandWritten(ctx, subject) != nil || hub.err != nil {
			return hub.err // policies have no say over it
		}
		for _, warning := range decision.Warnings {
			r.warnf("%s: %s", subject, warning)
		}
	}
	return nil
}

// neighbourhood returns the object with its Namespace and the workload it scales.
// The subject is the one among them that warnings are about.
func (h *Handler) neighbourhood(ctx context.Context, r *review, obj *unstructured.Unstructured) (objects []*unstructured.Unstructured, subject scheduler.Key, err error) {
	objects, subject = []*unstructured.Unstructured{obj}, scheduler.KeyOf(obj)
	related := []v1alpha1.Target{{APIVersion: "v1", Kind: "Namespace", Name: r.Namespace}}
	if typ := r.policies.Type(subject.GroupKind()); typ.IsAutoscaler() {
		target := typ.ScaleTarget(obj)
		subject.Group, subject.Kind, subject.Name = kindOf(target).Group, target.Kind, target.Name
		related = append(related, target)
	}
	for _, target := range related {
		typ := r.policies.Type(kindOf(target).GroupKind())
		if typ == nil || target.Name == "" {
			continue
		}
		other := &unstructured.Unstructured{}
		other.SetGroupVersionKind(typ.Kind)
		if err := h.options.Live.Get(ctx, client.ObjectKey{Namespace: r.Namespace, Name: target.Name}, other); err == nil {
			objects = append(objects, other)
		} else if client.IgnoreNotFound(err) != nil {
			return nil, subject, fmt.Errorf("reading %s %s: %w", target.Kind, target.Name, err)
		}
	}
	return objects, subject, nil
}

// listedFleet is kept for its members' CEL values, and to spare a burst of reviews a list each.
type listedFleet struct {
	*scheduler.Fleet
	goodUntil time.Time
}

// fleetAgePerMember is how much older a fleet may be for each member that makes it dearer to list.
const fleetAgePerMember = 250 * time.Microsecond

func (h *Handler) currentFleet(ctx context.Context, now time.Time) (*scheduler.Fleet, error) {
	last := h.fleet.Load()
	if now.Before(last.goodUntil) {
		return last.Fleet, nil
	}
	var list v1alpha1.MemberClusterList
	if err := h.options.Cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing MemberClusters: %w", err)
	}
	fleet := last.WithList(&list)
	h.fleet.Store(&listedFleet{fleet, now.Add(time.Duration(len(list.Items)) * fleetAgePerMember)})
	return fleet, nil
}

package admission

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// advise plans the object, with the few others that the scheduler's warnings are about, and passes
// those warnings on.
func (r *review) advise(ctx context.Context) (err error) {
	if r.SubResource == "scale" {
		if r.Object, r.OldObject, err = r.scaledParent(ctx); err != nil {
			return err
		}
	}
	obj := r.Object
	if obj == nil || !r.Policies.Placeable(ctx, obj) {
		return nil
	}
	objects, subject, err := r.relatedObjects(ctx, obj)
	if err != nil {
		return err
	}
	if err := r.warnOfQuota(ctx, subject, obj, nil); err != nil {
		return err
	}
	fleet, err := r.hub.currentFleet(ctx, r.Now)
	if err != nil {
		return err
	}
	plan, err := scheduler.Plan(ctx, scheduler.PlanInput{Policies: r.Policies, Fleet: fleet, Objects: objects, Partial: true, Now: r.Now})
	if err != nil {
		return err
	}
	for _, decision := range plan.Decisions {
		if decision.Key != subject || len(decision.Warnings) == 0 {
			continue
		}
		if hub := r.liveHub(); hub.oldestHandWritten(ctx, subject) != nil || hub.err != nil {
			return hub.err // policies have no say over it
		}
		for _, warning := range decision.Warnings {
			r.warnf("%s: %s", subject, warning)
		}
	}
	return nil
}

// relatedObjects returns the object with its Namespace and the workload it scales.
// The subject is the one among them that warnings are about.
func (r *review) relatedObjects(ctx context.Context, obj *unstructured.Unstructured) (objects []*unstructured.Unstructured, subject policies.Key, err error) {
	objects, subject = []*unstructured.Unstructured{obj}, policies.KeyOf(obj)
	related := []v1alpha1.Target{{APIVersion: "v1", Kind: "Namespace", Name: r.key.Namespace}}
	if typ := r.Policies.Type(subject.GroupKind()); typ.IsAutoscaler() {
		target := typ.ScaleTarget(obj)
		subject.Group, subject.Kind, subject.Name = kindOf(target).Group, target.Kind, target.Name
		related = append(related, target)
	}
	for _, target := range related {
		typ := r.Policies.Type(kindOf(target).GroupKind())
		if typ == nil || target.Name == "" {
			continue
		}
		other := &unstructured.Unstructured{}
		other.SetGroupVersionKind(typ.Kind)
		if err := r.hub.Live.Get(ctx, client.ObjectKey{Namespace: r.key.Namespace, Name: target.Name}, other); err == nil {
			objects = append(objects, other)
		} else if client.IgnoreNotFound(err) != nil {
			return nil, subject, fmt.Errorf("reading %s %s: %w", target.Kind, target.Name, err)
		}
	}
	return objects, subject, nil
}

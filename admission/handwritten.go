package admission

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

// checkHandWritten holds a Placement or an Override to the rules that need no other object.
func (r *review) checkHandWritten(target v1alpha1.Target) {
	if scheduler.IsGeneratedName(r.Object.GetName()) {
		r.deny(metav1.StatusReasonInvalid, "metadata.name", "a name that ends in a dash and eight hexadecimal digits is kept for what celfed generates")
	}
	r.checkNamespaceOf(target)
}

func (r *review) checkNamespaceOf(target v1alpha1.Target) {
	if _, namespaced := r.scope().resource(kindOf(target).GroupKind()); !namespaced && r.key.Namespace != v1alpha1.SystemNamespace {
		r.deny(metav1.StatusReasonInvalid, "spec.target", fmt.Sprintf("a %s is cluster-scoped, so its %s belongs in %s", target.Kind, r.key.Kind, v1alpha1.SystemNamespace))
	}
}

func (r *review) gatePlacement(ctx context.Context, placement *v1alpha1.PlacementSpec) error {
	var override v1alpha1.Override
	if err := r.hub.Live.Get(ctx, client.ObjectKeyFromObject(r.Object), &override); apierrors.IsNotFound(err) {
		override.Spec.Target = placement.Target
	} else if err != nil {
		return fmt.Errorf("reading the Override: %w", err)
	}
	if err := r.judgeCopies(ctx, placement, &override.Spec); err != nil || !r.Allowed() {
		return err
	}
	written := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: r.key.Namespace, Name: r.key.Name}, Spec: *placement}
	return r.warnOfQuota(ctx, scheduler.TargetKey(written), nil, &scheduler.Stored{Placement: written, Overrides: override.Spec.Overrides})
}

// gateOverride judges the clusters of the Placement, or those that the Override names until it has one.
func (r *review) gateOverride(ctx context.Context, override *v1alpha1.OverrideSpec) error {
	if override.SecretRef != nil && kindOf(override.Target).GroupKind() != (schema.GroupKind{Kind: "Secret"}) {
		// Or whoever may edit that Secret could edit the target's copies.
		r.deny(metav1.StatusReasonInvalid, "spec.secretRef", "only the overrides of a Secret are kept in a Secret")
		return nil
	}
	var placement v1alpha1.Placement
	if err := r.hub.Live.Get(ctx, client.ObjectKeyFromObject(r.Object), &placement); apierrors.IsNotFound(err) {
		placement.Spec.Target = override.Target
		var names []string
		for _, patch := range override.Overrides {
			names = append(names, patch.Clusters...)
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			placement.Spec.Clusters = append(placement.Spec.Clusters, v1alpha1.ClusterShare{Name: name})
		}
	} else if err != nil {
		return fmt.Errorf("reading the Placement: %w", err)
	}
	return r.judgeCopies(ctx, &placement.Spec, override)
}

// judgeCopies judges each copy that a Placement and its Override would make. What does not exist yet is only
// warned of, since files are applied in any order and propagation gates every write again.
func (r *review) judgeCopies(ctx context.Context, placement *v1alpha1.PlacementSpec, override *v1alpha1.OverrideSpec) error {
	target := placement.Target
	if other := override.Target; kindOf(other).GroupKind() != kindOf(target).GroupKind() || other.Name != target.Name {
		r.deny(metav1.StatusReasonInvalid, "spec.target", fmt.Sprintf("the Placement and the Override of this name must have one target, not %s %s and %s %s", target.Kind, target.Name, other.Kind, other.Name))
		return nil
	}
	source, err := r.source(ctx, target)
	if source == nil {
		return err
	}
	patches, err := r.patches(ctx, override)
	if err != nil {
		return err
	}
	if err := source.Pinnable(ctx); errors.Is(err, policies.ErrOverruled) {
		r.deny(metav1.StatusReasonForbidden, "spec.target", err.Error())
		return nil
	}
	hub := r.liveHub()
	g, meter := gate.New(source, hub), engine.NewMeter(ctx, scheduler.Budget(len(placement.Clusters)))
	for _, share := range placement.Clusters {
		var member v1alpha1.MemberCluster
		if err := r.hub.getCachedOrLive(ctx, share.Name, &member); apierrors.IsNotFound(err) {
			r.warnf("there is no MemberCluster %s", share.Name)
			continue
		} else if err != nil {
			return fmt.Errorf("reading MemberCluster %s: %w", share.Name, err)
		}
		if share.Hold != "" {
			continue
		}
		r.recordResult("cluster "+share.Name+": ", g.Judge(meter, gate.Request{
			Placement: &v1alpha1.Placement{Spec: *placement}, Overrides: patches, Share: &share, Member: engine.NewCluster(&member),
		}))
	}
	return hub.err
}

// recordResult refuses what the gate does, and an edit that it would leave out.
func (r *review) recordResult(prefix string, result gate.Result) {
	for _, f := range result.Findings {
		switch {
		case errors.Is(f.Err, gate.ErrNoTarget):
			r.warnf("%s%s", prefix, f)
		case f.Err != nil:
			r.deny(metav1.StatusReasonInvalid, "", prefix+f.String())
		default:
			f.Message = f.Reason()
			r.record(prefix, []policies.Violation{f.Violation})
		}
	}
	for i := 0; result.Copy != nil && i < len(result.Copy.Ignored); i++ {
		r.deny(metav1.StatusReasonForbidden, "", prefix+result.Copy.Ignored[i])
	}
}

// source reads a target. It returns nil, with a warning, if there is nothing to place yet.
func (r *review) source(ctx context.Context, target v1alpha1.Target) (*policies.Source, error) {
	typ := r.Policies.Type(kindOf(target).GroupKind())
	if typ == nil || !typ.Enabled {
		r.warnf("%s is not federated: nothing is placed until a FederatedType enables it", kindOf(target).GroupKind())
		return nil, nil
	}
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(typ.Kind)
	if err := r.hub.Live.Get(ctx, client.ObjectKey{Namespace: r.key.Namespace, Name: target.Name}, obj); apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		r.warnf("there is no %s %s yet", target.Kind, target.Name)
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", target.Kind, target.Name, err)
	}
	if !r.Policies.Placeable(ctx, obj) {
		r.warnf("%s %s is never placed: it belongs to a controller, to celfed or to this cluster alone", target.Kind, target.Name)
		return nil, nil
	}
	return r.sourceOf(ctx, obj)
}

func (r *review) sourceOf(ctx context.Context, obj *unstructured.Unstructured) (*policies.Source, error) {
	namespace, err := r.hub.namespace(ctx, obj.GetNamespace())
	if err != nil {
		return nil, err
	}
	return r.Policies.Source(ctx, obj, namespace, r.Now)
}

func (r *review) patches(ctx context.Context, override *v1alpha1.OverrideSpec) ([]v1alpha1.ClusterPatch, error) {
	if override.SecretRef == nil {
		return override.Overrides, nil
	}
	var secret corev1.Secret
	if err := r.hub.Live.Get(ctx, client.ObjectKey{Namespace: r.key.Namespace, Name: override.SecretRef.Name}, &secret); apierrors.IsNotFound(err) {
		r.warnf("there is no Secret %s yet", override.SecretRef.Name)
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", override.SecretRef.Name, err)
	}
	patches, err := scheduler.OverridesIn(&secret)
	if err != nil {
		r.deny(metav1.StatusReasonInvalid, "spec.secretRef", err.Error())
	}
	return patches, nil
}

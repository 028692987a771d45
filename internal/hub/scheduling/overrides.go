package scheduling

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler"
)

var secretKind = schema.GroupKind{Kind: "Secret"}

// storedOverride is an Override and the Secret with its patches. Either may be nil.
type storedOverride struct {
	override *v1alpha1.Override
	secret   *corev1.Secret
}

func (s storedOverride) patches() []v1alpha1.ClusterPatch {
	switch {
	case s.override == nil:
		return nil
	case s.override.Spec.SecretRef == nil:
		return s.override.Spec.Overrides
	case s.secret == nil:
		return nil
	}
	patches, _ := scheduler.OverridesIn(s.secret) // propagation reports one that is unreadable
	return patches
}

// overridesOf returns the patches that belong to a Placement.
func (c *controller) overridesOf(ctx context.Context, placement *v1alpha1.Placement) ([]v1alpha1.ClusterPatch, error) {
	name := client.ObjectKeyFromObject(placement)
	stored, err := c.cachedOverride(ctx, name)
	set, key := c.Policies.Current(), scheduler.TargetKey(placement)
	current := set.HashOverrides(key, stored.patches()) == set.Keyed(key, placement.Spec.OverrideHash)
	if placement.IsHandWritten() {
		_, current = c.Sources.Get(secretKind, name.Namespace, stored.secretName(name))
		current = current || !key.IsSecret()
	}
	if err != nil || current {
		return stored.patches(), err
	}
	// Held members keep their patches, and the gate reads those of pinned objects, so they must be the latest.
	stored, err = c.liveOverride(ctx, name)
	return stored.patches(), err
}

func (c *controller) cachedOverride(ctx context.Context, name types.NamespacedName) (stored storedOverride, err error) {
	if stored.override, err = getOrNil[v1alpha1.Override](ctx, c.cache, name, client.UnsafeDisableDeepCopy); err != nil {
		return stored, err
	}
	if cached, _ := c.Sources.Get(secretKind, name.Namespace, stored.secretName(name)); cached != nil {
		stored.secret = &corev1.Secret{}
		if runtime.DefaultUnstructuredConverter.FromUnstructured(cached.Object, stored.secret) != nil {
			return stored, fmt.Errorf("the Secret of Override %s cannot be decoded", name)
		}
	}
	return stored, nil
}

func (c *controller) liveOverride(ctx context.Context, name types.NamespacedName) (stored storedOverride, err error) {
	if stored.override, err = getOrNil[v1alpha1.Override](ctx, c.live, name); stored.override == nil || stored.override.Spec.SecretRef == nil {
		return stored, err
	}
	stored.secret, err = getOrNil[corev1.Secret](ctx, c.live, types.NamespacedName{Namespace: name.Namespace, Name: stored.secretName(name)})
	return stored, err
}

// secretName is the Override's own name where it has no reference, so that a leftover is found.
func (s storedOverride) secretName(override types.NamespacedName) string {
	if s.override != nil && s.override.Spec.SecretRef != nil {
		return s.override.Spec.SecretRef.Name
	}
	return override.Name
}

// writeOverride makes the generated Override, and its Secret, what the decision says.
func (c *controller) writeOverride(ctx context.Context, decision scheduler.Decision) error {
	override, secret, err := decision.Override()
	if err != nil {
		return err
	}
	stored, err := c.cachedOverride(ctx, decision.Key.PlacementName())
	if err != nil {
		return err
	}
	if override == nil {
		return c.deleteOverride(ctx, stored)
	}
	if stored.override != nil && stored.override.Labels[v1alpha1.ManagedByLabel] == c.HubID && stored.override.Spec.Target == override.Spec.Target &&
		c.Policies.Current().HashOverrides(decision.Key, stored.patches()) == c.Policies.Current().HashOverrides(decision.Key, decision.Overrides) &&
		(secret == nil || stored.secret != nil && bytes.Equal(stored.secret.Data[v1alpha1.OverrideHashKey], secret.Data[v1alpha1.OverrideHashKey])) {
		return nil
	}
	if secret != nil {
		if stored.secret != nil && stored.secret.Name == secret.Name && !isGenerated(stored.secret.ObjectMeta) {
			return fmt.Errorf("the overrides of %s need the name of Secret %s, which is not celfed's", decision.Key, secret.Name)
		}
		if err := c.apply(ctx, secret); err != nil {
			return err
		}
	}
	return c.apply(ctx, override)
}

func (c *controller) deleteOverride(ctx context.Context, stored storedOverride) error {
	if stored.override != nil && isGenerated(stored.override.ObjectMeta) {
		err := c.hub.Delete(ctx, stored.override.DeepCopy(), client.Preconditions{UID: &stored.override.UID})
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	if stored.secret != nil && isGenerated(stored.secret.ObjectMeta) && stored.secret.Data[v1alpha1.OverridesSecretKey] != nil {
		return client.IgnoreNotFound(c.hub.Delete(ctx, stored.secret, client.Preconditions{UID: &stored.secret.UID}))
	}
	return nil
}

func (c *controller) apply(ctx context.Context, object client.Object) error {
	patch, err := json.Marshal(object)
	if err != nil {
		return err
	}
	// The answer is decoded into a copy, since the object shares its patches with the decision.
	return c.hub.Patch(ctx, object.DeepCopyObject().(client.Object), client.RawPatch(types.ApplyPatchType, patch), fieldOwner, client.ForceOwnership)
}

func isGenerated(object metav1.ObjectMeta) bool {
	return metav1.HasLabel(object, v1alpha1.ManagedByLabel)
}

func getOrNil[T any, PT interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, name types.NamespacedName, options ...client.GetOption) (*T, error) {
	object := new(T)
	if err := reader.Get(ctx, name, PT(object), options...); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}

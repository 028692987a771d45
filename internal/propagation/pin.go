package propagation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// ErrAlreadyPinned says that a hand-written Placement governs the object.
var ErrAlreadyPinned = errors.New("already pinned")

// Pin returns the hand-written objects that ask for exactly what an object's generated Placement
// does, in the order to create them, which puts the Placement last. An empty name is made up.
func Pin(ctx context.Context, hub client.Reader, key policies.Key, name string) ([]client.Object, error) {
	generated, err := decisionToPin(ctx, hub, key)
	if err != nil {
		return nil, err
	}
	identity := metav1.ObjectMeta{Namespace: generated.Namespace, Name: cmp.Or(name, pinnedName(generated.Name))}
	if scheduler.IsGeneratedName(identity.Name) {
		return nil, fmt.Errorf("the name %s ends as generated names do; choose another", identity.Name)
	}
	objects, err := pinnedOverride(ctx, hub, generated, identity)
	if err != nil {
		return nil, err
	}
	return append(objects, &v1alpha1.Placement{TypeMeta: typeOf("Placement"), ObjectMeta: identity, Spec: pinnedSpec(generated.Spec)}), nil
}

func typeOf(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind}
}

func decisionToPin(ctx context.Context, hub client.Reader, key policies.Key) (*v1alpha1.Placement, error) {
	var all v1alpha1.PlacementList
	if err := hub.List(ctx, &all, client.InNamespace(key.PlacementName().Namespace)); err != nil {
		return nil, err
	}
	var winner *v1alpha1.Placement
	for i := range all.Items {
		if p := &all.Items[i]; scheduler.TargetKey(p) == key && (winner == nil || scheduler.Supersedes(p, winner)) {
			winner = p
		}
	}
	switch {
	case winner == nil || winner.Spec.Unselected:
		return nil, fmt.Errorf("%s has no decision to pin: it does not exist, or no policy selects it", key)
	case isHandWritten(winner):
		return nil, fmt.Errorf("%s is %w by Placement %s", key, ErrAlreadyPinned, winner.Name)
	}
	// The decision has no patch for a held cluster, so pinning would rewrite that copy without one.
	if i := slices.IndexFunc(winner.Spec.Clusters, func(share v1alpha1.ClusterShare) bool { return share.Hold != "" }); i >= 0 {
		held := winner.Spec.Clusters[i]
		return nil, fmt.Errorf("%s is held on %s, which must be resolved first: %s", key, held.Name, held.Hold)
	}
	return winner, nil
}

func pinnedName(generated string) string {
	const suffix = "-pinned"
	readable := generated[:max(0, strings.LastIndex(generated, "-"))]
	return readable[:min(len(readable), validation.DNS1123SubdomainMaxLength-len(suffix))] + suffix
}

// pinnedSpec leaves out what only the scheduler reads or keeps up to date.
func pinnedSpec(generated v1alpha1.PlacementSpec) v1alpha1.PlacementSpec {
	spec := v1alpha1.PlacementSpec{
		Delivery: generated.Delivery, Target: generated.Target, Rollout: generated.Rollout,
		Autoscaled: generated.Autoscaled, TotalReplicas: generated.TotalReplicas,
		Clusters:     []v1alpha1.ClusterShare{},
		Dependencies: slices.DeleteFunc(slices.Clone(generated.Dependencies), func(need v1alpha1.Dependency) bool { return need.Retiring }),
	}
	spec.OrdinalOffsets = generated.OrdinalOffsets // members that have no share now still have their volumes
	if spec.Rollout != nil && spec.Rollout.ClusterPolicy() != "" {
		spec.Rollout = nil // it goes on applying, and may change
	}
	for _, share := range generated.Clusters {
		spec.Clusters = append(spec.Clusters, v1alpha1.ClusterShare{
			Name: share.Name, Replicas: share.Replicas, Completions: share.Completions, MinReplicas: share.MinReplicas, MaxReplicas: share.MaxReplicas,
			FirstOrdinal: share.FirstOrdinal,
		})
	}
	return spec
}

// pinnedOverride returns nothing, an Override, or a Secret and the Override that refers to it.
func pinnedOverride(ctx context.Context, hub client.Reader, generated *v1alpha1.Placement, identity metav1.ObjectMeta) ([]client.Object, error) {
	if generated.Spec.OverrideHash == "" {
		return nil, nil
	}
	changing := fmt.Errorf("the decision for %s is changing; try again", scheduler.TargetKey(generated))
	stored, err := overrideOf(ctx, hub, generated)
	if stored == nil {
		return nil, cmp.Or(err, changing)
	}
	override := &v1alpha1.Override{TypeMeta: typeOf("Override"), ObjectMeta: identity, Spec: stored.Spec}
	patches, hash := stored.Spec.Overrides, policies.NewSet(policies.Inputs{}).HashOverrides(scheduler.TargetKey(generated), stored.Spec.Overrides)
	if ref := stored.Spec.SecretRef; ref != nil {
		var holder corev1.Secret
		if err := hub.Get(ctx, client.ObjectKey{Namespace: stored.Namespace, Name: ref.Name}, &holder); err != nil {
			return nil, err
		}
		if patches, err = scheduler.OverridesIn(&holder); err != nil {
			return nil, err
		}
		hash = string(holder.Data[v1alpha1.OverrideHashKey]) // only the hub can compute it
	}
	if hash != generated.Spec.OverrideHash {
		return nil, changing
	}
	if patches = tenantsPart(generated, patches); len(patches) == 0 {
		return nil, nil
	}
	if stored.Spec.SecretRef == nil {
		override.Spec.Overrides = patches
		return []client.Object{override}, nil
	}
	data, err := json.Marshal(patches)
	override.Spec.SecretRef = &v1alpha1.SecretReference{Name: identity.Name}
	holder := &corev1.Secret{ObjectMeta: identity, Type: v1alpha1.OverridesSecretType, Data: map[string][]byte{v1alpha1.OverridesSecretKey: data}}
	return []client.Object{holder, override}, err
}

// tenantsPart leaves out the cluster-wide overrides. They go on applying, and may change.
func tenantsPart(generated *v1alpha1.Placement, patches []v1alpha1.ClusterPatch) (own []v1alpha1.ClusterPatch) {
	if !slices.ContainsFunc(generated.Spec.Policies, func(p v1alpha1.PolicyReference) bool { return p.Kind == "ClusterOverridePolicy" }) {
		return patches
	}
	for _, group := range patches {
		if len(group.Own) > 0 {
			own = append(own, v1alpha1.ClusterPatch{Clusters: group.Clusters, Patch: group.Own})
		}
	}
	return own
}

package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

// liveHub is the hub as the gate sees it in one review, read from the API server.
type liveHub struct {
	live     client.Reader
	policies *policies.Set
	// placements is by namespace.
	placements map[string][]v1alpha1.Placement
	// err is the first read that failed. No result counts then.
	err error
}

func (r *review) liveHub() *liveHub {
	return &liveHub{live: r.hub.Live, policies: r.Policies, placements: map[string][]v1alpha1.Placement{}}
}

// found reports whether a read gave anything.
func (h *liveHub) found(what string, err error) bool {
	if err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
		h.err = cmp.Or(h.err, fmt.Errorf("reading %s: %w", what, err))
	}
	return err == nil
}

func (h *liveHub) Object(ctx context.Context, key policies.Key) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(h.policies.Type(key.GroupKind()).Kind)
	if !h.found(key.String(), h.live.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, object)) {
		return nil
	}
	return object
}

func (h *liveHub) Referrers(ctx context.Context, key policies.Key) (keys []policies.Key) {
	for _, t := range h.policies.Types() {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(t.Kind.GroupVersion().WithKind(t.Kind.Kind + "List"))
		if !gate.MayRefer(t, key) || !h.found(t.Resource.Resource, h.live.List(ctx, &list, client.InNamespace(key.Namespace))) {
			continue
		}
		for i := range list.Items {
			if slices.Contains(gate.References(ctx, h.policies, &list.Items[i]), key) {
				keys = append(keys, policies.KeyOf(&list.Items[i]))
			}
		}
	}
	return keys
}

func (h *liveHub) HandWritten(ctx context.Context, key policies.Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch) {
	placement := h.oldestHandWritten(ctx, key)
	if placement == nil {
		return nil, nil
	}
	var override v1alpha1.Override
	if !h.found("an Override", h.live.Get(ctx, client.ObjectKeyFromObject(placement), &override)) {
		return placement, nil
	}
	if override.Spec.SecretRef == nil {
		return placement, override.Spec.Overrides
	}
	var patches []v1alpha1.ClusterPatch
	if holder := h.Object(ctx, policies.Key{Kind: "Secret", Namespace: override.Namespace, Name: override.Spec.SecretRef.Name}); holder != nil {
		patches, _ = scheduler.OverridesInObject(holder) // its own Placement has the error
	}
	return placement, patches
}

func (h *liveHub) oldestHandWritten(ctx context.Context, key policies.Key) (winner *v1alpha1.Placement) {
	namespace := key.PlacementName().Namespace
	all, listed := h.placements[namespace]
	if !listed {
		var list v1alpha1.PlacementList
		h.found("Placements", h.live.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: handWrittenOnly}))
		all, h.placements[namespace] = list.Items, list.Items
	}
	for i := range all {
		if p := &all[i]; scheduler.TargetKey(p) == key && (winner == nil || scheduler.Supersedes(p, winner)) {
			winner = p
		}
	}
	return winner
}

var handWrittenOnly, _ = labels.Parse("!" + v1alpha1.ManagedByLabel) // a constant that parses

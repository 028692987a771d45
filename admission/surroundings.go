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

// surroundings is the hub as the gate sees it in one review, read from the API server.
type surroundings struct {
	live     client.Reader
	policies *policies.Set
	// placements is by namespace.
	placements map[string][]v1alpha1.Placement
	// err is the first read that failed. No ruling counts then.
	err error
}

func (h *Handler) surroundings(r *review) *surroundings {
	return &surroundings{live: h.options.Live, policies: r.policies, placements: map[string][]v1alpha1.Placement{}}
}

// found reports whether a read gave anything.
func (s *surroundings) found(what string, err error) bool {
	if err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
		s.err = cmp.Or(s.err, fmt.Errorf("reading %s: %w", what, err))
	}
	return err == nil
}

func (s *surroundings) Object(ctx context.Context, key policies.Key) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(s.policies.Type(key.GroupKind()).Kind)
	if !s.found(key.String(), s.live.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, object)) {
		return nil
	}
	return object
}

func (s *surroundings) Referrers(ctx context.Context, key policies.Key) (keys []policies.Key) {
	for _, t := range s.policies.Types() {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(t.Kind.GroupVersion().WithKind(t.Kind.Kind + "List"))
		if !gate.MayRefer(t, key) || !s.found(t.Resource.Resource, s.live.List(ctx, &list, client.InNamespace(key.Namespace))) {
			continue
		}
		for i := range list.Items {
			if slices.Contains(gate.References(ctx, s.policies, &list.Items[i]), key) {
				keys = append(keys, policies.KeyOf(&list.Items[i]))
			}
		}
	}
	return keys
}

func (s *surroundings) HandWritten(ctx context.Context, key policies.Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch) {
	placement := s.oldestHandWritten(ctx, key)
	if placement == nil {
		return nil, nil
	}
	var override v1alpha1.Override
	if !s.found("an Override", s.live.Get(ctx, client.ObjectKeyFromObject(placement), &override)) {
		return placement, nil
	}
	if override.Spec.SecretRef == nil {
		return placement, override.Spec.Overrides
	}
	var patches []v1alpha1.ClusterPatch
	if holder := s.Object(ctx, policies.Key{Kind: "Secret", Namespace: override.Namespace, Name: override.Spec.SecretRef.Name}); holder != nil {
		patches, _ = scheduler.OverridesInObject(holder) // its own Placement has the error
	}
	return placement, patches
}

func (s *surroundings) oldestHandWritten(ctx context.Context, key policies.Key) (winner *v1alpha1.Placement) {
	namespace := key.PlacementName().Namespace
	all, listed := s.placements[namespace]
	if !listed {
		var list v1alpha1.PlacementList
		s.found("Placements", s.live.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: handWrittenOnly}))
		all, s.placements[namespace] = list.Items, list.Items
	}
	for i := range all {
		if p := &all[i]; scheduler.TargetKey(p) == key && (winner == nil || scheduler.Supersedes(p, winner)) {
			winner = p
		}
	}
	return winner
}

var handWrittenOnly, _ = labels.Parse("!" + v1alpha1.ManagedByLabel) // a constant that parses

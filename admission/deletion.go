package admission

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/scheduler"
)

// warnOfDeletion says what becomes of the objects that run under a placement policy that is deleted.
func (r *review) warnOfDeletion(ctx context.Context) error {
	if !policies.KindOf(r.key.GroupKind()).Has(policies.Places) {
		return nil
	}
	orphans, inherited, err := r.governed(ctx)
	if len(orphans) > 0 {
		r.warnf("this leaves %s running with no policy, such as %s; deleting a source withdraws its copies", objects(len(orphans)), describe(orphans[0]))
	}
	if len(inherited) > 0 {
		r.warnf("this leaves %s to other placement policies, which may move or withdraw them", objects(len(inherited)))
	}
	return err
}

// governed finds the Placements with copies that came from the policy being deleted, split by whether
// another policy takes their source over.
func (r *review) governed(ctx context.Context) (orphans, inherited []v1alpha1.Placement, err error) {
	var list v1alpha1.PlacementList
	if err := r.hub.Live.List(ctx, &list, client.InNamespace(r.key.Namespace), client.HasLabels{v1alpha1.ManagedByLabel}); err != nil {
		return nil, nil, fmt.Errorf("listing Placements: %w", err)
	}
	deleted := v1alpha1.PolicyReference{Kind: r.key.Kind, Name: r.OldObject.GetName()}
	sources := sourceIndex{live: r.hub.Live, namespace: r.key.Namespace, policies: r.Policies}
	for _, placement := range list.Items {
		if len(placement.Spec.Clusters) == 0 || !slices.Contains(placement.Spec.Policies, deleted) {
			continue
		}
		taken, err := r.hasSuccessor(ctx, deleted, &placement, &sources)
		switch {
		case err != nil:
			return nil, nil, err
		case taken:
			inherited = append(inherited, placement)
		default:
			orphans = append(orphans, placement)
		}
	}
	return orphans, inherited, nil
}

func (r *review) hasSuccessor(ctx context.Context, deleted v1alpha1.PolicyReference, placement *v1alpha1.Placement, sources *sourceIndex) (bool, error) {
	obj, err := sources.find(ctx, placement)
	if obj == nil {
		return false, err
	}
	source, err := r.sourceOf(ctx, obj)
	return err == nil && source.HasSuccessor(ctx, deleted), err
}

// sourceIndex reads the sources of many Placements with one list for each kind.
type sourceIndex struct {
	live      client.Reader
	policies  *policies.Set
	namespace string
	listed    []*federated.Type
	objects   map[policies.Key]*unstructured.Unstructured
}

func (index *sourceIndex) find(ctx context.Context, placement *v1alpha1.Placement) (*unstructured.Unstructured, error) {
	typ := index.policies.Type(kindOf(placement.Spec.Target).GroupKind())
	if typ != nil && !slices.Contains(index.listed, typ) {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(typ.Kind.GroupVersion().WithKind(typ.Kind.Kind + "List"))
		if err := index.live.List(ctx, &list, client.InNamespace(index.namespace)); err != nil {
			return nil, fmt.Errorf("listing %s objects: %w", typ.Kind.Kind, err)
		}
		if index.listed = append(index.listed, typ); index.objects == nil {
			index.objects = map[policies.Key]*unstructured.Unstructured{}
		}
		for i := range list.Items {
			index.objects[policies.KeyOf(&list.Items[i])] = &list.Items[i]
		}
	}
	return index.objects[scheduler.TargetKey(placement)], nil
}

func objects(count int) string {
	if count == 1 {
		return "1 object"
	}
	return fmt.Sprintf("%d objects", count)
}

func describe(placement v1alpha1.Placement) string {
	return placement.Spec.Target.Kind + " " + placement.Spec.Target.Name
}

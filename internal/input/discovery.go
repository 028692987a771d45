package input

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies/federated"
)

// Discovers reports whether a resource is federated unless a FederatedType says otherwise.
func (in *Input) Discovers(resource schema.GroupResource) bool { return in.discovery.Covers(resource) }

// discover lists the input's kinds that need no FederatedType, each at the version that a hub would choose.
func (in *Input) discover(crds []*apiextensionsv1.CustomResourceDefinition) (kinds []schema.GroupVersionKind) {
	for _, crd := range crds {
		for _, v := range crd.Spec.Versions {
			if v.Served && in.Discovers(schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural}) {
				kinds = append(kinds, schema.GroupVersionKind{Group: crd.Spec.Group, Version: v.Name, Kind: crd.Spec.Names.Kind})
			}
		}
	}
	seen := map[schema.GroupVersionKind]bool{}
	for _, d := range in.Objects {
		if kind := d.Object.GroupVersionKind(); !seen[kind] {
			if seen[kind] = true; in.Discovers(d.Resource.GroupResource()) {
				kinds = append(kinds, kind)
			}
		}
	}
	// The first entry for a kind counts.
	slices.SortStableFunc(kinds, func(a, b schema.GroupVersionKind) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	})
	return append(kinds, in.discovered...)
}

// discoveryOf reads what a live hub's Hub object says, if that is among the documents.
func discoveryOf(documents []*manifest.Document) *federated.Discovery {
	for _, d := range documents {
		var hub v1alpha1.Hub
		if d.Object.GroupVersionKind() == v1alpha1.GroupVersion.WithKind("Hub") && d.Object.GetName() == v1alpha1.HubName &&
			apiruntime.DefaultUnstructuredConverter.FromUnstructured(d.Object.Object, &hub) == nil && hub.Status.AllTypes != nil {
			return &federated.Discovery{AllTypes: *hub.Status.AllTypes, Dedicated: hub.Status.Dedicated}
		}
	}
	return nil
}

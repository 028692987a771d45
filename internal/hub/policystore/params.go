package policystore

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/internal/paramref"
	"github.com/celfed/celfed/policies"
)

// policyResources lists the resources that hold policies.
func policyResources(kinds served.Kinds) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	for _, kind := range kinds {
		if policies.IsPolicy(kind.GroupKind) {
			resources = append(resources, kind.Resource())
		}
	}
	return resources
}

// paramReferences finds the resources that ValidatingAdmissionPolicies take their parameters from.
func paramReferences(objects []*unstructured.Unstructured, kinds served.Kinds) map[schema.GroupVersionResource][]paramref.Ref {
	references := map[schema.GroupVersionResource][]paramref.Ref{}
	for _, use := range paramref.Uses(objects) {
		if resource, ok := kinds.Resource(use.Kind); ok {
			references[resource] = append(references[resource], use.Ref)
		}
	}
	return references
}

func (stored storedObjects) paramScope(kind schema.GroupVersionKind) (meta.RESTScopeName, error) {
	switch resource, ok := stored.kinds.Resource(kind); {
	case !ok:
		return "", fmt.Errorf("the hub does not serve %s in %s", kind.Kind, kind.GroupVersion())
	case slices.Contains(stored.unreadable, resource):
		return "", fmt.Errorf("celfed cannot list %s", resource.GroupResource())
	case stored.kinds[kind.GroupKind()].Namespaced:
		return meta.RESTScopeNameNamespace, nil
	}
	return meta.RESTScopeNameRoot, nil
}

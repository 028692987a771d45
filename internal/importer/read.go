package importer

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/policies"
)

const pageSize = 500

// Scope says which of a member's objects to read.
type Scope struct {
	// Namespaces is empty for all of them.
	Namespaces []string
	Selector   labels.Selector
	Secrets    bool
}

// Read returns a member's objects of every federated kind that is namespaced, and their Namespaces.
// An autoscaler comes with its target, whatever its own labels.
func Read(ctx context.Context, member client.Client, set *policies.Set, scope Scope) ([]*unstructured.Unstructured, error) {
	namespaces := scope.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{""}
	}
	var objects []*unstructured.Unstructured
	for _, t := range set.Types() {
		mapping, err := member.RESTMapper().RESTMapping(t.Kind.GroupKind(), t.Kind.Version)
		switch {
		case meta.IsNoMatchError(err):
			continue
		case err != nil:
			return nil, err
		case mapping.Scope.Name() != meta.RESTScopeNameNamespace, t.Kind.GroupKind() == secretKind && !scope.Secrets:
			continue
		}
		for _, namespace := range namespaces {
			options := client.ListOptions{Namespace: namespace, Limit: pageSize}
			if t.Kind.GroupKind() != autoscalerKind {
				options.LabelSelector = scope.Selector
			}
			found, err := list(ctx, member, t.Kind, options)
			if err != nil {
				return nil, fmt.Errorf("listing %s: %w", mapping.Resource.GroupResource(), err)
			}
			objects = append(objects, found...)
		}
	}
	return withNamespaces(ctx, member, withoutStrayAutoscalers(objects))
}

func list(ctx context.Context, member client.Client, kind schema.GroupVersionKind, options client.ListOptions) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for {
		page, request := &unstructured.UnstructuredList{}, options
		page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := member.List(ctx, page, &request); err != nil {
			return nil, err
		}
		for i := range page.Items {
			objects = append(objects, &page.Items[i])
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return objects, nil
		}
	}
}

func withoutStrayAutoscalers(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	present := map[policies.Key]bool{}
	for _, object := range objects {
		present[policies.KeyOf(object)] = true
	}
	return slices.DeleteFunc(objects, func(object *unstructured.Unstructured) bool {
		target, scales := scaleTarget(object)
		return scales && !present[target]
	})
}

func withNamespaces(ctx context.Context, member client.Client, objects []*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	seen := map[string]bool{}
	for _, object := range objects {
		if name := object.GetNamespace(); !seen[name] {
			seen[name] = true
			namespace := &unstructured.Unstructured{}
			namespace.SetGroupVersionKind(namespaceKind.WithVersion("v1"))
			if err := member.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
				return nil, fmt.Errorf("reading Namespace %s: %w", name, err)
			}
			objects = append(objects, namespace)
		}
	}
	return objects, nil
}

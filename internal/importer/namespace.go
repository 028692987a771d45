package importer

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/policies"
)

// describeNamespace returns the hub's Namespace with the permission to take over some members' own, and
// whether that is news to the hub. It repeats what the hub has, which applying it could otherwise remove.
func describeNamespace(hub *input.Input, name string, found *running, members sets.Set[string]) (_ *unstructured.Unstructured, changed bool) {
	namespace := &unstructured.Unstructured{}
	namespace.SetGroupVersionKind(namespaceKind.WithVersion("v1"))
	namespace.SetName(name)
	var marks map[string]string
	if onHub := hub.Find(policies.NamespaceKey(name)); onHub != nil {
		marks = onHub.Object.GetLabels()
		namespace.SetAnnotations(onHub.Object.GetAnnotations())
		unstructured.RemoveNestedField(namespace.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	} else if found != nil {
		marks = found.commonLabels()
	}
	if delete(marks, corev1.LabelMetadataName); len(marks) > 0 {
		namespace.SetLabels(marks)
	}
	for member := range members {
		changed = changed || !v1alpha1.AllowsTakeOver(namespace, member)
		namespace.SetAnnotations(labels.Merge(namespace.GetAnnotations(), labels.Set{v1alpha1.TakeOverAnnotation(member): "true"}))
	}
	return namespace, changed
}

// commonLabels returns those that an object has on every member.
func (r *running) commonLabels() map[string]string {
	common := r.copies[r.members()[0]].GetLabels()
	for _, other := range r.copies {
		maps.DeleteFunc(common, func(key, value string) bool {
			theirs, has := other.GetLabels()[key]
			return !has || theirs != value
		})
	}
	return common
}

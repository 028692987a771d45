package policies

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// IsWorkload reports whether the kind has a pod spec.
func (t *Type) IsWorkload() bool { return t.podSpec != nil }

// WouldPlace reports whether a placement policy would send the object somewhere if its kind were federated.
func (s *Set) WouldPlace(ctx context.Context, object *unstructured.Unstructured, namespace *corev1.Namespace) bool {
	src := &Source{Object: object, set: s, namespace: namespace, subject: s.newSubject(object, nil, namespace)}
	rules, _ := src.placementRules(ctx, inScope(src, s.placements)...)
	return len(rules) > 0 && rules[0].Propagates()
}

package federated

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/internal/jsontree"
)

// uncreated counts the replicas for which a copy's controller fails to create a Pod. Its status must be current.
//
// Most controllers say so with the condition ReplicaFailure. A StatefulSet's says nothing, but once all of its Pods
// are available it has nothing else to wait for.
func (t *Type) uncreated(object *unstructured.Unstructured, counts Health) int32 {
	if counts.Replicas == nil || t.RunsToEnd() {
		return 0
	}
	created, counted := countAt(jsontree.Pointer{"status", "replicas"}, object)
	available, _ := countAt(jsontree.Pointer{"status", "availableReplicas"}, object)
	_, observed := countAt(jsontree.Pointer{"status", "observedGeneration"}, object)
	failing := slices.ContainsFunc(conditionsOf(object), func(condition map[string]any) bool {
		return condition["type"] == "ReplicaFailure" && condition["status"] == "True"
	})
	if failing || t.HasDistinctReplicas() && observed && counted && available == created {
		return max(*counts.Replicas-created, 0)
	}
	return 0
}

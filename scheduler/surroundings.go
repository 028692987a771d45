package scheduler

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
)

// surroundings is the hub as the gate sees it in one decision, which notes all that it reads.
type surroundings struct{ *decider }

func (s surroundings) Object(_ context.Context, key Key) *unstructured.Unstructured {
	switch {
	case key.IsNamespace():
		return s.namespaceObject()
	case s.overBudget: // rendering it could run a tenant's expression
		return nil
	default:
		return s.lookUp(key)
	}
}

// Referrers adds the workloads that name the object only in what an override made of them.
func (s surroundings) Referrers(_ context.Context, key Key) []Key {
	keys, known := s.Objects.Referrers(key)
	s.unknown = s.unknown || !known
	return slices.Concat(keys, s.Ledger.dependants[key].sorted())
}

func (s surroundings) HandWritten(_ context.Context, key Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch) {
	if !s.Ledger.entries[key].handWritten() {
		return nil, nil
	}
	e := s.placementOf(key)
	return e.placement, e.overrides
}

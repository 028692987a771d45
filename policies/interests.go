package policies

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/federated"
)

// Interest is a class of requests that some ValidationPolicy may judge.
type Interest struct {
	// APIGroups and Kinds are empty for any. Any group leaves out celfed's own.
	APIGroups, Kinds []string
	Operations       []v1alpha1.Operation
}

// Interests returns the requests that a webhook needs to see, in a fixed order.
func (s *Set) Interests() []Interest {
	kinds := slices.SortedFunc(maps.Keys(s.types), func(a, b schema.GroupKind) int { return strings.Compare(a.String(), b.String()) })
	var interests []Interest
	for _, v := range s.validators {
		for _, e := range v.selector.Entries {
			if !e.Workloads {
				interests = append(interests, Interest{e.APIGroups, e.Kinds, v.operations})
				continue
			}
			for _, kind := range kinds {
				if e.Covers(kind, s.types[kind].IsWorkload()) {
					interests = append(interests, Interest{[]string{kind.Group}, []string{kind.Kind}, v.operations})
				}
			}
		}
	}
	for _, kind := range kinds {
		if s.mayLock(s.types[kind]) {
			interests = append(interests, Interest{[]string{kind.Group}, []string{kind.Kind}, []v1alpha1.Operation{v1alpha1.OperationUpdate}})
		}
	}
	return interests
}

// mayLock reports whether the platform may place objects of a type and forbid their deletion, as which
// [Set.withholds] judges some updates.
func (s *Set) mayLock(t *federated.Type) bool {
	if !t.Enabled || !slices.ContainsFunc(s.placements[""], func(r *PlacementRule) bool { return r.MaySelect(t) }) {
		return false
	}
	return s.forKind(t.Kind.GroupKind()).operations[v1alpha1.OperationDelete] || s.native.JudgesDeletion(t.Resource)
}

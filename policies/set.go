package policies

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

// Inputs is everything that a set is built from. Order does not matter.
type Inputs struct {
	Policies []*Policy
	// CRDs give custom kinds their plurals, list keys and replica paths.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// Params are the objects that a ValidatingAdmissionPolicy's binding may refer to.
	Params []*unstructured.Unstructured
	// ParamScope tells the scope of a kind of parameter, and fails for one that is
	// not served. Where it is nil or gives "", the CRDs and the Params tell.
	ParamScope func(schema.GroupVersionKind) (meta.RESTScopeName, error)
	// Discovered lists further kinds to federate although they have no FederatedType. See [Discovery].
	Discovered []schema.GroupVersionKind
	// Manifests has objects as their files do, where no server has recorded what their authors wrote.
	Manifests map[Key]map[string]any
	// HashKey keys the hashes of Secrets. Without one, those are empty.
	HashKey []byte
}

// Set is the policies in force at one moment. Building one compiles nothing,
// so a change to one policy costs one [Compile] and one NewSet.
type Set struct {
	policies   []*Policy
	validators []*validator
	guardrails []*validator
	exceptions []*exception
	native     nativeSet
	// These three are by namespace, with the cluster-wide policies under "".
	placements  map[string][]*PlacementRule
	preferences map[string][]*Preference
	overrides   map[string][]*OverrideRules

	reads     engine.Reads
	hashKey   []byte
	manifests map[Key]map[string]any

	declaredTypes []*typeRules
	types         map[schema.GroupKind]*Type

	byKind sync.Map // schema.GroupKind to *kindIndex, filled on first use
}

// kindIndex is the security policies that can select objects of one kind.
type kindIndex struct {
	validators *index[*validator]
	operations map[v1alpha1.Operation]bool // that any of the validators judges
	guardrails []*validator
}

// NewSet indexes compiled policies.
func NewSet(inputs Inputs) *Set {
	s := &Set{
		placements:  map[string][]*PlacementRule{},
		preferences: map[string][]*Preference{},
		overrides:   map[string][]*OverrideRules{},
		hashKey:     inputs.HashKey,
		manifests:   inputs.Manifests,
	}
	s.policies = slices.SortedFunc(slices.Values(inputs.Policies), func(a, b *Policy) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
	})
	for _, policy := range s.policies {
		if policy.body != nil {
			policy.body.addTo(s)
		}
		for _, e := range policy.expressions {
			s.reads |= e.program.Reads()
		}
	}
	// The sorts are stable, so equal priorities stay in name order.
	for _, rules := range s.placements {
		slices.SortStableFunc(rules, func(a, b *PlacementRule) int { return cmp.Compare(b.priority, a.priority) })
	}
	for _, rules := range s.preferences {
		slices.SortStableFunc(rules, func(a, b *Preference) int { return cmp.Compare(b.priority, a.priority) })
	}
	for _, rules := range s.overrides {
		slices.SortStableFunc(rules, func(a, b *OverrideRules) int { return cmp.Compare(a.priority, b.priority) })
	}
	s.native.bind(inputs)
	s.types = resolveTypes(s.declaredTypes, inputs)
	return s
}

// Policies returns the set's policies by kind, namespace and name. The slice
// must not be changed.
func (s *Set) Policies() []*Policy { return s.policies }

// Reads returns what any expression of the set's policies reads.
func (s *Set) Reads() engine.Reads { return s.reads }

// HasGuardrails reports whether there is any Guardrail.
func (s *Set) HasGuardrails() bool { return len(s.guardrails) > 0 }

// HasGuardrail reports whether there is a Guardrail of that name.
func (s *Set) HasGuardrail(name string) bool {
	return slices.ContainsFunc(s.guardrails, func(v *validator) bool { return v.Name == name })
}

// Guards reports whether a Guardrail may select objects of a kind.
func (s *Set) Guards(kind schema.GroupKind) bool { return len(s.forKind(kind).guardrails) > 0 }

// Judges reports whether any policy may refuse a copy of a kind.
func (s *Set) Judges(kind schema.GroupKind) bool {
	return s.Guards(kind) || s.validates(kind, v1alpha1.OperationCreate)
}

func (s *Set) forKind(kind schema.GroupKind) *kindIndex {
	if known, ok := s.byKind.Load(kind); ok {
		return known.(*kindIndex)
	}
	workload := s.types[kind] != nil && s.types[kind].podSpec != nil
	covering := func(all []*validator) []*validator {
		return slices.DeleteFunc(slices.Clone(all), func(v *validator) bool { return !v.selector.covers(kind, workload) })
	}
	var validators []*validator
	// A policy must never be able to block its own repair.
	if kind != celfedKind(kindValidationPolicy) && kind != celfedKind(kindPolicyException) {
		validators = covering(s.validators)
	}
	found := &kindIndex{
		validators: newIndex(validators, func(v *validator) []prerequisites { return v.selector.prerequisites(kind, workload) }),
		operations: map[v1alpha1.Operation]bool{},
		guardrails: covering(s.guardrails),
	}
	for _, v := range validators {
		for _, operation := range v.operations {
			found.operations[operation] = true
		}
	}
	s.byKind.Store(kind, found)
	return found
}

// PlacementRule returns the placement policy that a Placement in a namespace refers to, or nil.
func (s *Set) PlacementRule(ref v1alpha1.PolicyReference, namespace string) *PlacementRule {
	for _, rule := range slices.Concat(s.placements[namespace], s.placements[""]) {
		if rule.Kind == ref.Kind && rule.Name == ref.Name {
			return rule
		}
	}
	return nil
}

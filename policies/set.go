package policies

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/policies/internal/match"
	"github.com/celfed/celfed/policies/internal/native"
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
	// Discovered lists further kinds to federate although they have no FederatedType. See [federated.Discovery].
	Discovered []schema.GroupVersionKind
	// Manifests has objects as their files do, where no server has recorded what their authors wrote.
	Manifests map[Key]map[string]any
	// HashKey keys the hashes of Secrets. Without one, those are empty.
	HashKey []byte
	// Objects is what `lookups` and `unique` find.
	Objects []*unstructured.Unstructured
	// Index, if set, is asked first for each lookup. An error makes that fail when it is read, and
	// nil leaves it to Objects.
	Index func(*Set, *Lookup) (*Index, error)
	// Images answers for registries. Without it, every image that an ImagePolicy covers fails.
	Images Images
}

// Set is the policies in force at one moment. Building one compiles nothing,
// so a change to one policy costs one [Compile] and one NewSet.
type Set struct {
	policies   []*Policy
	validators []*validator
	guardrails []*validator
	mutators   []*mutator
	generators []*Generator
	imageRules []*ImageRule
	exceptions []*exception

	nativePolicies []*nativePolicy
	nativeBindings []*native.Binding
	native         *native.Set
	mutating       mutatingIndex
	// These three are by namespace, with the cluster-wide policies under "".
	placements  map[string][]*PlacementRule
	preferences map[string][]*Preference
	overrides   map[string][]*OverrideRules

	quotas map[string][]*Quota // by namespace

	lookups   boundLookups
	reads     engine.Reads
	images    Images
	hashKey   []byte
	manifests map[Key]map[string]any

	declaredTypes []*federated.Definition
	types         map[schema.GroupKind]*federated.Type

	refusesNamespaces func() bool
	byKind            sync.Map // schema.GroupKind to *kindIndex, filled on first use
	// exportTypes has, by group, version and kind, the one type of each that all members share.
	exportTypes sync.Map
}

// kindIndex is the security policies that can select objects of one kind.
type kindIndex struct {
	validators *match.Index[*validator]
	// ofTemplates are the ValidationPolicies that judge the kind as the Pods that it would create.
	ofTemplates []*validator
	operations  map[v1alpha1.Operation]bool // that any of the validators judges
	guardrails  []*validator
}

// NewSet indexes compiled policies.
func NewSet(inputs Inputs) *Set {
	s := &Set{
		placements:  map[string][]*PlacementRule{},
		preferences: map[string][]*Preference{},
		overrides:   map[string][]*OverrideRules{},
		quotas:      map[string][]*Quota{},
		images:      inputs.Images,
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
		for _, e := range policy.unit.Expressions {
			s.reads |= e.Reads()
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
	s.native = s.bindNative(inputs)
	s.types = federated.Resolve(s.declaredTypes, inputs.Discovered, inputs.CRDs)
	s.refusesNamespaces = sync.OnceValue(s.findRefusalOfNamespaces)
	s.bindLookups(inputs)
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

// MayRefuseNamespaces reports whether a policy could judge or alter a Namespace's copy, or fail on one. If not, every member may have it.
func (s *Set) MayRefuseNamespaces() bool { return s.refusesNamespaces() }

func (s *Set) findRefusalOfNamespaces() bool {
	kind := NamespaceKey("").GroupKind()
	return s.Guards(kind) || slices.ContainsFunc(s.policies, func(p *Policy) bool {
		_, overrides := p.body.(*OverrideRules)
		switch {
		case p.Has(DescribesType):
			return true
		case p.Namespace != "" || !overrides && !p.Has(Places) || !p.selector.Covers(kind, false):
			return false
		}
		return overrides || p.unit.Err() != nil || slices.ContainsFunc(slices.Concat(p.selector.Entries, p.selector.Exclude), func(e match.Entry) bool { return e.Expression != "" })
	})
}

// Judges reports whether any policy may refuse a copy of a kind.
func (s *Set) Judges(kind schema.GroupKind) bool {
	return s.Guards(kind) || s.validates(kind, v1alpha1.OperationCreate)
}

func (s *Set) forKind(kind schema.GroupKind) *kindIndex {
	if known, ok := s.byKind.Load(kind); ok {
		return known.(*kindIndex)
	}
	t := s.describing(kind)
	workload := t != nil && t.IsWorkload()
	covers := func(v *validator) bool { return v.selector.Covers(kind, workload) }
	coversPods := func(v *validator) bool { return v.judgesTemplatesOf(kind, workload) }
	those := func(all []*validator, keep func(*validator) bool) []*validator {
		return slices.DeleteFunc(slices.Clone(all), func(v *validator) bool { return !keep(v) })
	}
	var validators []*validator
	if !KindOf(kind).Has(RepairsAdmission) {
		validators = those(s.validators, covers)
	}
	found := &kindIndex{
		validators: match.NewIndex(validators, func(v *validator) []match.Prerequisites { return v.selector.Prerequisites(kind, workload) }),
		operations: map[v1alpha1.Operation]bool{},
		guardrails: those(s.guardrails, func(v *validator) bool { return covers(v) || coversPods(v) }),
	}
	if found.ofTemplates = those(s.validators, coversPods); len(found.ofTemplates) > 0 {
		found.operations[v1alpha1.OperationCreate], found.operations[v1alpha1.OperationUpdate] = true, true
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

// maxTenantPolicies bounds the namespaced policies of one namespace, since every decision waits for them to compile.
const maxTenantPolicies = 500

// RoomFor returns an error if a namespace has as many policies as it may, and this is not one of them.
func (s *Set) RoomFor(key Key) error {
	if !KindOf(key.GroupKind()).Has(Namespaced) {
		return nil
	}
	others := 0
	for _, p := range s.policies {
		if p.Namespace == key.Namespace && p.Has(Delegated) && (p.Kind != key.Kind || p.Name != key.Name) {
			others++
		}
	}
	if others < maxTenantPolicies {
		return nil
	}
	return fmt.Errorf("the namespace %s has %d policies and preferences, and the limit is %d; delete some, or let one select several objects", key.Namespace, others, maxTenantPolicies)
}

// newSubject describes a request's objects, of which either may be nil.
func (s *Set) newSubject(object, old *unstructured.Unstructured, namespace *corev1.Namespace) *match.Subject {
	subj := match.NewSubject(object, old, namespace)
	if t := s.describing(subj.Kind); t != nil {
		t.LocatePods(&subj.Input)
	}
	s.lookUpFor(subj, true)
	return subj
}

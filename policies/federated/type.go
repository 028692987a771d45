// Package federated is what celfed knows about each kind of object, from its FederatedType and its CRD:
// where its replicas and Pods are, what is stripped from it, what it depends on, and when it is healthy.
// The built-in kinds are ordinary FederatedTypes, in builtin.yaml, and so are those of well-known projects, in shipped/.
package federated

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
)

// Type is what celfed knows about a kind, from its FederatedType and its CRD.
type Type struct {
	Kind     schema.GroupVersionKind
	Resource schema.GroupVersionResource
	Enabled  bool
	// OnRemoval is empty unless the FederatedType, or the built-in one, sets it.
	OnRemoval v1alpha1.RemovalAction

	replicas, completions, podSpec jsontree.Pointer
	templates                      *templateRules
	schema                         *apiextensionsv1.JSONSchemaProps
	custom                         bool

	// ships says that celfed ships a type for the kind, and shipped that this is it.
	ships, shipped  bool
	borrowsReplicas bool // see DividedAsUndescribed
	undescribed     *Type

	rules *Definition
	// layers is rules, after the built-in ones that it replaces. Their strip and
	// exclude rules stay, since no member could use what those keep back.
	layers []*Definition
	// explicitOnly is the layer whose condition of that name counts, or nil.
	explicitOnly *Definition
}

// Resolve lays the declared types, which are in name order, over the
// built-in and the shipped ones, and completes them from their CRDs.
func Resolve(declared []*Definition, discovered []schema.GroupVersionKind, definitions []*apiextensionsv1.CustomResourceDefinition) map[schema.GroupKind]*Type {
	types := map[schema.GroupKind]*Type{}
	for _, rules := range builtinTypes() {
		t := newType(rules, nil)
		types[rules.kind.GroupKind()], t.custom = t, false
	}
	seen := map[schema.GroupKind]bool{}
	for _, rules := range declared {
		if kind := rules.kind.GroupKind(); !seen[kind] && kind.Group != v1alpha1.Group {
			types[kind], seen[kind] = newType(rules, types[kind]), true
		}
	}
	crds := map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition{}
	for _, crd := range definitions {
		crds[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] = crd
	}
	for _, found := range discovered {
		if kind := found.GroupKind(); !seen[kind] && kind.Group != v1alpha1.Group {
			types[kind], seen[kind] = discoveredType(found, types[kind], crds[kind]), true
		}
	}
	for kind, crd := range crds {
		if t := types[kind]; t != nil {
			t.learn(crd)
		}
	}
	layShipped(types, crds)
	return types
}

func newType(rules *Definition, builtin *Type) *Type {
	plural, _, _ := strings.Cut(rules.unit.Name, ".")
	t := &Type{
		Kind:        rules.kind,
		Enabled:     rules.enabled,
		OnRemoval:   rules.onRemoval,
		replicas:    rules.replicas,
		completions: rules.completions,
		podSpec:     rules.podSpec,
		templates:   rules.templates,
		custom:      builtin == nil,
		rules:       rules,
		layers:      []*Definition{rules},
	}
	if rules.explicitOnly != nil {
		t.explicitOnly = rules
	} else if builtin != nil && builtin.Enabled { // whoever enables a kind has asked for it
		t.explicitOnly = builtin.explicitOnly
	}
	if builtin != nil {
		plural, t.layers = builtin.Resource.Resource, []*Definition{builtin.rules, rules}
		t.OnRemoval = cmp.Or(t.OnRemoval, builtin.OnRemoval) // data is deleted only where somebody says so
		if !t.IsWorkload() {
			// Or disabling a kind would hide it from every policy on workloads.
			t.podSpec = builtin.podSpec
		}
	}
	t.Resource = t.Kind.GroupVersion().WithResource(plural)
	return t
}

// stating returns the last of the type's layers that sets a field, so that a built-in value is the default.
func (t *Type) stating(isSet func(*Definition) bool) *Definition {
	if isSet(t.rules) {
		return t.rules
	}
	return t.layers[0]
}

func (t *Type) learn(crd *apiextensionsv1.CustomResourceDefinition) {
	t.Resource.Resource = crd.Spec.Names.Plural
	for _, version := range crd.Spec.Versions {
		if version.Name != t.Kind.Version {
			continue
		}
		if version.Schema != nil {
			t.schema = version.Schema.OpenAPIV3Schema
		}
		// The counts of podTemplates are for each replica, so only the type can say what one is.
		if t.replicas == nil && t.templates == nil && version.Subresources != nil && version.Subresources.Scale != nil {
			t.replicas = strings.Split(strings.TrimPrefix(version.Subresources.Scale.SpecReplicasPath, "."), ".")
		}
	}
}

// Err returns why the type's FederatedType did not compile.
func (t *Type) Err() error { return t.rules.unit.Err() }

// Schema returns the kind's schema in its CRD, or nil.
func (t *Type) Schema() *apiextensionsv1.JSONSchemaProps { return t.schema }

// CompletionsPath returns the field names that lead to the amount of work, if any.
func (t *Type) CompletionsPath() []string { return t.completions }

// ReplicasPath returns the field names that lead to the replica count, if any.
func (t *Type) ReplicasPath() []string { return t.replicas }

// Replicas returns an object's count, and whether its type has one to divide.
// An object that leaves it out has one replica, as everywhere in Kubernetes.
func (t *Type) Replicas(object *unstructured.Unstructured) (n int32, divisible bool) {
	if t.replicas == nil {
		return 0, false
	}
	if n, ok := countAt(t.replicas, object); ok {
		return n, true
	}
	return 1, true
}

// Completions returns the amount of work that an object states.
func (t *Type) Completions(object *unstructured.Unstructured) (int32, bool) {
	return countAt(t.completions, object)
}

// RunsToEnd reports whether the kind's objects finish, as Jobs do.
func (t *Type) RunsToEnd() bool { return t.completions != nil || t.rules.runsToEnd }

// IsBatch reports whether each copy of the kind's objects does the work again, as with Jobs and CronJobs.
func (t *Type) IsBatch() bool {
	return t.RunsToEnd() || slices.ContainsFunc(t.layers, func(rules *Definition) bool { return rules.startsJobs })
}

// HasDistinctReplicas reports whether each replica has its own identity, as in a StatefulSet.
func (t *Type) HasDistinctReplicas() bool {
	return slices.ContainsFunc(t.layers, func(rules *Definition) bool { return rules.distinctReplicas })
}

// Finishes reports whether the kind's objects can end, as Jobs and Pods do, and
// must then not be started again.
func (t *Type) Finishes() bool { return t.RunsToEnd() || t.rules.completed != nil }

func countAt(at jsontree.Pointer, object *unstructured.Unstructured) (int32, bool) {
	switch value, _ := at.Get(object.Object); n := value.(type) {
	case int64:
		return clampCount(n), true
	case float64:
		return int32(min(max(n, 0), math.MaxInt32)), true
	default:
		return 0, false
	}
}

func clampCount(n int64) int32 { return int32(min(max(n, 0), math.MaxInt32)) }

// Indivisible reports whether an object must go whole to one cluster. When that cannot be told, it must.
func (t *Type) Indivisible(ctx context.Context, object *unstructured.Unstructured) bool {
	if t.rules.indivisible == nil {
		return t.HasSeveralTemplates() && !t.borrowsReplicas
	}
	indivisible, err := t.rules.holds(ctx, t.rules.indivisible, object)
	return indivisible || err != nil
}

// ReadsCounts reports whether a program can see the counts that are divided among clusters.
func (t *Type) ReadsCounts(program *engine.Program) bool {
	return program.Reads().Any(engine.ReadsObject) &&
		(t.replicas != nil && program.Touches(t.replicas) || t.completions != nil && program.Touches(t.completions) ||
			t.HasOrdinals() && program.Touches(t.OrdinalsPath()))
}

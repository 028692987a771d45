package admission

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/federated"
)

// need is one permission that the author of a policy, Placement or Override must have.
type need struct {
	verb      string
	resource  schema.GroupResource
	namespace string // empty: all namespaces, or a cluster-scoped resource
	name      string // empty: any
	because   cause
	// unlessNone, if set, waives the need for a custom kind while the namespace holds none, since the
	// stock roles give no access to custom kinds.
	unlessNone schema.GroupVersionKind
}

// cause says why a permission is needed, and how to do without it.
type cause string

const (
	selected   cause = "which this selects; narrow spec.resources, or add to spec.exclude"
	targeted   cause = "which this refers to"
	dependency cause = "which workloads take along; set spec.dependencies to false"
)

// scope works out needs for an object in one namespace, or a cluster-scoped one. It asks nobody.
type scope struct {
	namespace string
	types     []*federated.Type
	mapper    meta.RESTMapper
}

func (r *review) scope() scope {
	return scope{namespace: r.key.Namespace, types: r.Policies.Types(), mapper: r.hub.Mapper}
}

// selectedKind is the objects of one kind that an entry of `resources` can select.
type selectedKind struct {
	typ        *federated.Type
	resource   schema.GroupResource
	namespaces []string
	names      []string
	// incidental is true where a namespace's policy takes the kind in without naming it.
	incidental bool
}

// selectedKinds overestimates a selection: label selectors and expressions may match anything one day.
func (s scope) selectedKinds(selection v1alpha1.Selection) []selectedKind {
	entries := selection.Resources
	if len(entries) == 0 {
		entries = []v1alpha1.ResourceSelector{{}}
	}
	var kinds []selectedKind
	for _, typ := range s.types {
		if slices.ContainsFunc(selection.Exclude, func(e v1alpha1.ResourceSelector) bool { return coversKind(e, typ) && onlyAboutKinds(e) }) {
			continue
		}
		resource, namespaced := s.resource(typ.Kind.GroupKind())
		if s.namespace != "" && !namespaced {
			continue
		}
		for _, entry := range entries {
			if !coversKind(entry, typ) {
				continue
			}
			r := selectedKind{typ: typ, resource: resource, namespaces: []string{s.namespace}, names: orAny(entry.Names)}
			switch {
			case s.namespace != "":
				r.incidental = len(entry.Kinds) == 0
			case namespaced:
				r.namespaces = orAny(entry.Namespaces)
			case resource == corev1.Resource("namespaces") && len(entry.Namespaces) > 0:
				r.names = entry.Namespaces
			case resource != corev1.Resource("namespaces") && (len(entry.Namespaces) > 0 || entry.NamespaceSelector != nil):
				continue
			}
			kinds = append(kinds, r)
		}
	}
	return kinds
}

func coversKind(entry v1alpha1.ResourceSelector, typ *federated.Type) bool {
	among := func(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }
	return among(entry.APIGroups, typ.Kind.Group) && among(entry.Kinds, typ.Kind.Kind) && (!entry.Workloads || typ.IsWorkload())
}

func onlyAboutKinds(entry v1alpha1.ResourceSelector) bool {
	entry.APIGroups, entry.Kinds, entry.Workloads = nil, nil, false
	return reflect.ValueOf(entry).IsZero()
}

func orAny(names []string) []string {
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

// resource maps a kind. One that the hub does not serve yet could get any plural, so it takes them all.
func (s scope) resource(kind schema.GroupKind) (resource schema.GroupResource, namespaced bool) {
	mapping, err := s.mapper.RESTMapping(kind)
	if err != nil {
		return schema.GroupResource{Group: kind.Group, Resource: rbacv1.ResourceAll}, true
	}
	return mapping.Resource.GroupResource(), mapping.Scope.Name() == meta.RESTScopeNameNamespace
}

// needs asks for the verbs on all that may be selected. If the policy is harmless to the kind, taking it
// in incidentally does not keep a tenant with the stock roles from writing it.
func (r selectedKind) needs(harmless bool, verbs ...string) []need {
	var unlessNone schema.GroupVersionKind
	if r.incidental && harmless {
		if r.typ.IsReserved() {
			return nil
		}
		if r.typ.IsCustom() {
			unlessNone = r.typ.Kind
		}
	}
	var needs []need
	for _, namespace := range r.namespaces {
		for _, name := range r.names {
			for _, verb := range verbs {
				if len(needs) > maxNeeds {
					return needs // already refused
				}
				needs = append(needs, need{verb, r.resource, namespace, name, selected, unlessNone})
			}
		}
	}
	return needs
}

func (s scope) placementPolicyNeeds(spec *v1alpha1.PlacementPolicySpec) []need {
	off := func(flag *bool) bool { return flag != nil && !*flag }
	var needs []need
	for _, r := range s.selectedKinds(spec.Selection) {
		needs = append(needs, r.needs(true, "get")...)
		if s.namespace != "" && !r.incidental && beyondEdit(r.typ) {
			needs = append(needs, r.needs(false, "delete")...)
		}
		if off(spec.Dependencies) || off(spec.Propagate) {
			continue
		}
		for _, namespace := range r.namespaces {
			for _, resource := range dependenciesOf(r.typ) {
				needs = append(needs, need{verb: "get", resource: corev1.Resource(resource), namespace: namespace, because: dependency})
			}
		}
	}
	if follow := spec.Follow; follow != nil {
		group := schema.FromAPIVersionAndKind(follow.APIVersion, follow.Kind).Group
		for _, typ := range s.types {
			if typ.Kind.Kind == follow.Kind && (follow.APIVersion == "" || typ.Kind.Group == group) {
				needs = append(needs, s.targetNeeds(v1alpha1.Target{APIVersion: typ.Kind.GroupVersion().String(), Kind: follow.Kind, Name: follow.Name}, "get")...)
			}
		}
	}
	return needs
}

// beyondEdit is true of the kinds whose objects are the platform's unless a policy names the kind. One that
// does can withhold them, which is a deletion.
func beyondEdit(typ *federated.Type) bool { return typ.IsReserved() || typ.IsCustom() }

// dependenciesOf lists the resources that a kind's objects can take along. What a FederatedType computes
// cannot be known beforehand, so that is taken to be Secrets.
func dependenciesOf(typ *federated.Type) []string {
	switch {
	case typ.IsWorkload():
		return []string{"configmaps", "secrets", "serviceaccounts", "persistentvolumeclaims"}
	case typ.DeclaresDependencies():
		return []string{"secrets"}
	}
	return nil
}

// preferenceNeeds treats totalReplicas as the edit that it is.
func (s scope) preferenceNeeds(spec *v1alpha1.ReplicaSchedulingPreferenceSpec) []need {
	verbs := []string{"get"}
	if spec.TotalReplicas != nil {
		verbs = append(verbs, "update")
	}
	if spec.TargetRef != nil {
		return s.targetNeeds(*spec.TargetRef, verbs...)
	}
	var needs []need
	for _, r := range s.selectedKinds(spec.Selection) {
		if len(r.typ.ReplicasPath()) > 0 {
			needs = append(needs, r.needs(spec.TotalReplicas == nil, verbs...)...)
		}
	}
	return needs
}

func (s scope) overridePolicyNeeds(spec *v1alpha1.OverridePolicySpec) []need {
	marksOnly := !slices.ContainsFunc(spec.Rules, editsBeyondMetadata)
	movesImages := slices.ContainsFunc(spec.Rules, func(rule v1alpha1.OverrideRule) bool { return rule.ImageRegistry != "" })
	var needs []need
	for _, r := range s.selectedKinds(spec.Selection) {
		harmless := marksOnly && (!movesImages || !r.typ.IsWorkload())
		needs = append(needs, r.needs(harmless, "get", "update")...)
		if !marksOnly {
			for _, namespace := range r.namespaces {
				needs = append(needs, grantNeeds(r.resource, namespace, selected)...)
			}
		}
	}
	return needs
}

// editsBeyondMetadata is true of a rule whose patch or merge touches more than labels and annotations.
func editsBeyondMetadata(rule v1alpha1.OverrideRule) bool {
	beyond := func(pointer string) bool {
		return !strings.HasPrefix(pointer+"/", "/metadata/labels/") && !strings.HasPrefix(pointer+"/", "/metadata/annotations/")
	}
	for _, operation := range rule.Patch {
		if beyond(operation.Path) || operation.From != "" && beyond(operation.From) {
			return true
		}
	}
	if rule.Merge == nil {
		return false
	}
	var merge map[string]map[string]any
	if json.Unmarshal(rule.Merge.Raw, &merge) != nil {
		return true
	}
	for field, content := range merge {
		if field != "metadata" || content == nil || slices.ContainsFunc(slices.Collect(maps.Keys(content)), func(key string) bool { return beyond("/metadata/" + key) }) {
			return true
		}
	}
	return false
}

// grantNeeds is what RBAC itself asks, beyond update, of someone who may put anything in a role or binding.
func grantNeeds(resource schema.GroupResource, namespace string, because cause) []need {
	switch resource {
	case rbacv1.Resource("roles"), rbacv1.Resource("clusterroles"):
		return []need{{verb: "escalate", resource: resource, namespace: namespace, because: because}}
	case rbacv1.Resource("rolebindings"), rbacv1.Resource("clusterrolebindings"):
		return []need{{verb: "bind", resource: rbacv1.Resource("clusterroles"), namespace: namespace, because: because}}
	}
	return nil
}

func (s scope) placementNeeds(spec *v1alpha1.PlacementSpec) []need {
	verbs := []string{"get"}
	if spec.Autoscaled || spec.TotalReplicas != nil || slices.ContainsFunc(spec.Clusters, func(share v1alpha1.ClusterShare) bool {
		return cmp.Or(share.Replicas, share.Completions, share.FirstOrdinal, share.MinReplicas, share.MaxReplicas) != nil
	}) {
		verbs = append(verbs, "update")
	}
	// A kind that is not federated yet may be one of those later.
	if i := slices.IndexFunc(s.types, func(t *federated.Type) bool { return t.Kind.GroupKind() == kindOf(spec.Target).GroupKind() }); i < 0 || beyondEdit(s.types[i]) {
		verbs = append(verbs, "delete")
	}
	needs := s.targetNeeds(spec.Target, verbs...)
	for _, listed := range spec.Dependencies {
		needs = append(needs, s.targetNeeds(listed.Target, "get")...)
	}
	return needs
}

func (s scope) overrideNeeds(spec *v1alpha1.OverrideSpec) []need {
	needs := s.targetNeeds(spec.Target, "get", "update")
	needs = append(needs, grantNeeds(needs[0].resource, needs[0].namespace, targeted)...)
	if spec.SecretRef != nil {
		needs = append(needs, s.targetNeeds(v1alpha1.Target{APIVersion: "v1", Kind: "Secret", Name: spec.SecretRef.Name}, "get")...)
	}
	return needs
}

// targetNeeds asks at the cluster's level for a cluster-scoped target, so that a role in celfed-system
// does not reach it.
func (s scope) targetNeeds(target v1alpha1.Target, verbs ...string) []need {
	resource, namespaced := s.resource(kindOf(target).GroupKind())
	namespace := s.namespace
	if !namespaced || resource.Resource == rbacv1.ResourceAll && namespace == v1alpha1.SystemNamespace {
		namespace = ""
	}
	needs := make([]need, len(verbs))
	for i, verb := range verbs {
		needs[i] = need{verb: verb, resource: resource, namespace: namespace, name: target.Name, because: targeted}
	}
	return needs
}

func kindOf(target v1alpha1.Target) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(target.APIVersion, target.Kind)
}

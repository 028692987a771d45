package input

import (
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/paramref"
	"github.com/celfed/celfed/policies"
)

// Kubernetes' own policies come in three parts, and do nothing unless the parts find each other.

func nativeKey(kind, name string) policies.Key {
	return policies.Key{Group: admissionregistrationv1.GroupName, Kind: kind, Name: name}
}

// matchNative finds the bindings' parameters, and warns of added policies and bindings that lack a part.
func (in *Input) matchNative(added []*entry) {
	var objects []*unstructured.Unstructured
	bound := map[policies.Key]bool{}
	for _, e := range in.entries {
		if e.policy == nil || !e.policy.Has(policies.Native) {
			continue
		}
		objects = append(objects, e.document.Object)
		name, binds, _ := unstructured.NestedString(e.document.Object.Object, "spec", "policyName")
		if !binds {
			continue
		}
		key := nativeKey(strings.TrimSuffix(e.policy.Kind, "Binding"), name)
		// One that was added and is not among the entries has an error of its own.
		exists := in.byKey[key] != nil || slices.ContainsFunc(added, func(e *entry) bool { return e.document.Key() == key })
		if bound[key] = true; !exists && slices.Contains(added, e) {
			e.problems = append(e.problems, e.document.Warnf("spec.policyName", "the input has no %s %q", key.Kind, name))
		}
	}
	for _, e := range added {
		if e.policy != nil && e.policy.Has(policies.Native) && e.policy.Has(policies.JudgesWrites) && e.problems.Err() == nil && !bound[e.document.Key()] {
			e.problems = append(e.problems, e.document.Warnf("", "is unbound, so it does nothing; add a %sBinding", e.policy.Kind))
		}
	}

	in.parameters, in.parameterKinds = map[*manifest.Document]bool{}, map[schema.GroupKind]bool{}
	for _, use := range paramref.Uses(objects) {
		in.parameterKinds[use.Kind.GroupKind()] = true
		binding := in.byKey[nativeKey(use.BindingKind, use.Binding)]
		if !in.markParameters(use, added) && slices.Contains(added, binding) {
			binding.problems = append(binding.problems, binding.document.Warnf("spec.paramRef", "the input has no such %s", use.Kind.Kind))
		}
	}
}

func (in *Input) markParameters(use paramref.Use, added []*entry) (found bool) {
	for _, e := range in.entries {
		if d := e.document; d.Object.GroupVersionKind() == use.Kind && use.Matches(d.Object) {
			in.parameters[d], found = true, true
			// Without its CRD, a parameter that is written and referred to without a namespace has none.
			if d.Resource.Guessed && e.namespace == "" && use.Namespace == "" && slices.Contains(added, e) {
				in.makeClusterScoped(e)
			}
		}
	}
	return found
}

// paramScope leaves an unknown kind open: its CRD may well be installed although it is not in the input.
func (in *Input) paramScope(kind schema.GroupVersionKind) (meta.RESTScopeName, error) {
	switch resource, known := in.Catalog.Lookup(kind); {
	case !known:
		return "", nil
	case resource.Namespaced:
		return meta.RESTScopeNameNamespace, nil
	default:
		return meta.RESTScopeNameRoot, nil
	}
}

func (in *Input) makeClusterScoped(e *entry) {
	delete(in.byKey, e.document.Key())
	e.document.Object.SetNamespace("")
	e.document.Resource.Namespaced = false
	in.byKey[e.document.Key()] = e
	for i, problem := range e.problems {
		if problem.Field == "kind" {
			e.problems[i] = e.document.Warnf("kind", "has no CRD in the input, so it is taken as written, as a cluster-scoped parameter")
		}
	}
}

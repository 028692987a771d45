package native

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/paramref"
	"github.com/celfed/celfed/policies/internal/compile"
)

// These are worded as an API server words them.
var (
	errNoParams          = errors.New("no params found for policy binding with `Deny` parameterNotFoundAction")
	errParamsNeedHome    = errors.New("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources")
	errParamsHaveNoHome  = errors.New("paramRef.namespace must not be provided for a cluster-scoped `paramKind`")
	errNameAndSelector   = errors.New("paramRef.name and paramRef.selector are mutually exclusive")
	errNoNameNorSelector = errors.New("one of name or selector must be provided")
)

// paramRef is a binding's compiled reference to its parameters.
type paramRef struct {
	paramref.Ref
	optional bool
	invalid  error
}

func compileParamRef(c *compile.Compiler, spec *admissionregistrationv1.ParamRef) *paramRef {
	const field = "spec.paramRef"
	if spec == nil {
		return nil
	}
	ref, selector := &paramRef{Ref: paramref.New(spec)}, c.LabelSelector(field+".selector", spec.Selector)
	switch {
	case spec.Name != "" && spec.Selector != nil:
		ref.invalid = errNameAndSelector
	case spec.Name == "" && selector == nil:
		ref.invalid = errNoNameNorSelector
	}
	c.Report(field, ref.invalid)
	if action := spec.ParameterNotFoundAction; action != nil {
		compile.OneOf(c, field+".parameterNotFoundAction", *action, admissionregistrationv1.AllowAction, admissionregistrationv1.DenyAction)
		ref.optional = *action == admissionregistrationv1.AllowAction
	}
	return ref
}

// paramStore is the objects of one kind of parameter.
type paramStore struct {
	// scope is empty where nothing tells it.
	scope    meta.RESTScopeName
	unserved error
	// objects is in name order, and byName is a part of it.
	objects []*unstructured.Unstructured
	byName  map[string][]*unstructured.Unstructured
}

func newParamStore(kind schema.GroupVersionKind, inputs Inputs) *paramStore {
	store := &paramStore{byName: map[string][]*unstructured.Unstructured{}}
	if inputs.ParamScope != nil {
		var err error
		if store.scope, err = inputs.ParamScope(kind); err != nil {
			store.unserved = fmt.Errorf("failed to find resource referenced by paramKind: '%v'", kind)
		}
	}
	var versions []string
	for _, crd := range inputs.CRDs {
		if crd.Spec.Group == kind.Group && crd.Spec.Names.Kind == kind.Kind {
			store.scope, versions = cmp.Or(store.scope, scopeOf(crd.Spec.Scope == apiextensionsv1.NamespaceScoped)), servedVersions(crd)
		}
	}
	for _, object := range inputs.Params {
		if object.GetKind() != kind.Kind {
			continue
		}
		if written := object.GroupVersionKind(); written == kind {
			store.objects = append(store.objects, object)
		} else if written.Group == kind.Group && slices.Contains(versions, kind.Version) {
			store.objects = append(store.objects, &unstructured.Unstructured{Object: convert(object.Object, kind)})
		}
	}
	slices.SortStableFunc(store.objects, func(a, b *unstructured.Unstructured) int { return strings.Compare(a.GetName(), b.GetName()) })
	for _, object := range store.objects {
		store.scope = cmp.Or(store.scope, scopeOf(object.GetNamespace() != ""))
		store.byName[object.GetName()] = append(store.byName[object.GetName()], object)
	}
	return store
}

func scopeOf(namespaced bool) meta.RESTScopeName {
	if namespaced {
		return meta.RESTScopeNameNamespace
	}
	return meta.RESTScopeNameRoot
}

// boundParams is the objects that one reference can mean, by namespace.
type boundParams struct {
	*paramRef
	scope       meta.RESTScopeName
	byNamespace map[string][]*unstructured.Unstructured
}

func (store *paramStore) bind(ref *paramRef) *boundParams {
	bound := &boundParams{paramRef: ref, scope: store.scope, byNamespace: map[string][]*unstructured.Unstructured{}}
	objects := store.byName[ref.Name]
	if ref.Name == "" {
		objects = store.objects
	}
	for _, object := range objects {
		if ref.Matches(object) {
			bound.byNamespace[object.GetNamespace()] = append(bound.byNamespace[object.GetNamespace()], object)
		}
	}
	return bound
}

// collect returns the parameters for a request in a namespace. The policy must pass with each.
func (p *boundParams) collect(home string) ([]*unstructured.Unstructured, error) {
	namespace := ""
	if p.scope == meta.RESTScopeNameNamespace {
		if namespace = cmp.Or(p.Namespace, home); namespace == "" {
			return nil, errParamsNeedHome
		}
	}
	switch found := p.byNamespace[namespace]; {
	case p.scope == meta.RESTScopeNameRoot && p.Namespace != "":
		return nil, errParamsHaveNoHome
	case p.invalid != nil:
		return nil, p.invalid
	case len(found) == 0 && !p.optional:
		return nil, errNoParams
	default:
		return found, nil
	}
}

package input

import (
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Kubernetes' own policies come in three parts, and do nothing unless the parts find each other.
type (
	nativePolicy  = admissionregistrationv1.ValidatingAdmissionPolicy
	nativeBinding = admissionregistrationv1.ValidatingAdmissionPolicyBinding
)

func newNative(kind schema.GroupVersionKind) runtime.Object {
	switch {
	case kind.Group != admissionregistrationv1.GroupName:
		return nil
	case kind.Kind == "ValidatingAdmissionPolicy":
		return &nativePolicy{}
	case kind.Kind == "ValidatingAdmissionPolicyBinding":
		return &nativeBinding{}
	default:
		return nil
	}
}

// promoteNative reads the alpha and beta versions, which many published policies still use, as v1.
func promoteNative(d *manifest.Document) manifest.Problems {
	kind := d.Object.GroupVersionKind()
	if newNative(kind) == nil || (kind.Version != "v1alpha1" && kind.Version != "v1beta1") {
		return nil
	}
	d.Object = d.Object.DeepCopy()
	d.Object.SetAPIVersion(admissionregistrationv1.SchemeGroupVersion.String())
	return manifest.Problems{d.Warnf("apiVersion", "Kubernetes %s does not serve %s; it is read as v1", manifest.KubernetesVersion(), kind.Version)}
}

// matchNative finds the bindings' parameters, and warns of added policies and bindings that lack a part.
func (in *Input) matchNative(added []*entry) {
	in.parameters = map[*manifest.Document]bool{}
	bound := map[string]bool{}
	for _, e := range in.entries {
		binding, ok := e.typed.(*nativeBinding)
		if !ok {
			continue
		}
		bound[binding.Spec.PolicyName] = true
		if problems := in.matchBinding(e.document, binding, added); slices.Contains(added, e) {
			e.problems = append(e.problems, problems...)
		}
	}
	for _, e := range added {
		if policy, ok := e.typed.(*nativePolicy); ok && e.problems.Err() == nil && !bound[policy.Name] {
			e.problems = append(e.problems, e.document.Warnf("", "is unbound, so it does nothing; add a ValidatingAdmissionPolicyBinding"))
		}
	}
}

func (in *Input) matchBinding(d *manifest.Document, binding *nativeBinding, added []*entry) manifest.Problems {
	key := policies.Key{Group: admissionregistrationv1.GroupName, Kind: "ValidatingAdmissionPolicy", Name: binding.Spec.PolicyName}
	if in.byKey[key] == nil {
		if slices.ContainsFunc(added, func(e *entry) bool { return e.document.Key() == key }) {
			return nil // it has an error of its own
		}
		return manifest.Problems{d.Warnf("spec.policyName", "the input has no ValidatingAdmissionPolicy %q", key.Name)}
	}
	kind, reference := in.byKey[key].typed.(*nativePolicy).Spec.ParamKind, binding.Spec.ParamRef
	if kind == nil || reference == nil {
		return nil
	}
	found := false
	for _, e := range in.entries {
		if isParameter(e.document, kind, reference) {
			in.parameters[e.document], found = true, true
			// Without its CRD, a parameter that is written and referred to without a namespace has none.
			if e.document.Resource.Guessed && e.namespace == "" && reference.Namespace == "" && slices.Contains(added, e) {
				in.makeClusterScoped(e)
			}
		}
	}
	if !found {
		return manifest.Problems{d.Warnf("spec.paramRef", "the input has no such %s", kind.Kind)}
	}
	return nil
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

func isParameter(d *manifest.Document, kind *admissionregistrationv1.ParamKind, reference *admissionregistrationv1.ParamRef) bool {
	object := d.Object
	if object.GetAPIVersion() != kind.APIVersion || object.GetKind() != kind.Kind {
		return false
	}
	if reference.Namespace != "" && reference.Namespace != object.GetNamespace() {
		return false
	}
	if reference.Name != "" {
		return reference.Name == object.GetName()
	}
	selector, err := metav1.LabelSelectorAsSelector(reference.Selector)
	return err == nil && selector.Matches(labels.Set(object.GetLabels()))
}

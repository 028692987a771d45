package convert

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// knownType is what celfed knows of a kind by itself, or nil.
func knownType(kind schema.GroupKind) *federated.Type {
	if t := policies.NewSet(policies.Inputs{}).Type(kind); t != nil {
		return t
	}
	return federated.Shipped(kind)
}

func federatedByDefault(kind schema.GroupVersionKind) bool {
	t := knownType(kind.GroupKind())
	return t != nil && t.Enabled
}

// needType emits, once, the FederatedType without which some hubs would not place a kind. at is the field that names the kind.
func (c *conversion) needType(at field, kind schema.GroupVersionKind) {
	if kind.Kind == "" || federatedByDefault(kind) || c.typed[kind.GroupKind()] || c.declaresType(kind.GroupKind()) {
		return
	}
	resource, served := c.catalog.Lookup(kind)
	if t := knownType(kind.GroupKind()); !served && t != nil {
		resource.Resource = t.Resource.Resource
	} else if !served {
		resource.Resource = manifest.GuessPlural(kind).Resource
		at.note("the input has no CRD for a %s, so its FederatedType has the guessed plural %q and no podSpecPath: check both", kind.Kind, resource.Resource)
	}
	c.emitType(at.doc, metav1.ObjectMeta{Name: typeName(resource.Resource, kind.Group)}, v1alpha1.FederatedTypeSpec{Target: v1alpha1.TypeTarget(kind)})
}

func typeName(plural, group string) string { return strings.TrimSuffix(plural+"."+group, ".") }

// emitType adds the pod spec that a hub finds in the kind's CRD, and no longer looks for once the kind has a type.
func (c *conversion) emitType(d *document, meta metav1.ObjectMeta, spec v1alpha1.FederatedTypeSpec) {
	kind := schema.GroupVersionKind(spec.Target)
	if knownType(kind.GroupKind()) == nil {
		found := policies.NewSet(policies.Inputs{Discovered: []schema.GroupVersionKind{kind}, CRDs: c.definitions()}).Type(kind.GroupKind())
		if found != nil && found.IsWorkload() {
			spec.PodSpecPath = "/" + strings.Join(found.PodSpecPaths()[0], "/")
		}
	}
	c.typed[kind.GroupKind()] = true
	c.emit(d, "FederatedType", meta, spec)
}

func (c *conversion) declaresType(kind schema.GroupKind) bool {
	return slices.ContainsFunc(c.ofKind(v1alpha1.Group, "FederatedType"), func(d *document) bool {
		var declared v1alpha1.FederatedType
		return runtime.DefaultUnstructuredConverter.FromUnstructured(d.Object.Object, &declared) == nil &&
			schema.GroupVersionKind(declared.Spec.Target).GroupKind() == kind
	})
}

func (c *conversion) definitions() (crds []*apiextensionsv1.CustomResourceDefinition) {
	for _, d := range c.ofKind(apiextensionsv1.GroupName, "CustomResourceDefinition") {
		if crd := new(apiextensionsv1.CustomResourceDefinition); runtime.DefaultUnstructuredConverter.FromUnstructured(d.Object.Object, crd) == nil {
			crds = append(crds, crd)
		}
	}
	return crds
}

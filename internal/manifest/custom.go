package manifest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

func crdKind() schema.GroupVersionKind {
	return apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")
}

// IsCRD reports whether the document is a CustomResourceDefinition.
func (d *Document) IsCRD() bool { return d.Object.GroupVersionKind() == crdKind() }

// AddCRD makes known the kind that a prepared CustomResourceDefinition defines.
// It cannot replace a built-in kind or one of celfed's.
func (c *Catalog) AddCRD(d *Document) Problems {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(d.Object.Object, &crd); err != nil {
		return Problems{d.Errorf("", "%v", err)}
	}
	if crd.Spec.Group == "" || crd.Spec.Names.Kind == "" || crd.Spec.Names.Plural == "" {
		return Problems{d.Errorf("spec", "needs group, names.kind and names.plural")}
	}
	c.Define(&crd)
	return nil
}

// Define adds the kinds of a CRD that is known to be valid, and keeps references into it.
func (c *Catalog) Define(crd *apiextensionsv1.CustomResourceDefinition) {
	for _, version := range crd.Spec.Versions {
		gvk := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		if earlier := c.kinds[gvk]; !version.Served || gvk.Group == ownGroup || (earlier != nil && earlier.custom == nil) {
			continue
		}
		c.addCustomKind(gvk, resourceOf(crd, version.Name), func() (*customSchema, error) { return newCustomSchema(&version) })
	}
}

func resourceOf(crd *apiextensionsv1.CustomResourceDefinition, version string) Resource {
	return Resource{
		GroupVersionResource: schema.GroupVersionResource{Group: crd.Spec.Group, Version: version, Resource: crd.Spec.Names.Plural},
		Namespaced:           crd.Spec.Scope != apiextensionsv1.ClusterScoped,
	}
}

func (c *Catalog) addCustomKind(gvk schema.GroupVersionKind, resource Resource, load func() (*customSchema, error)) {
	kind := &servedKind{resource: resource, custom: sync.OnceValues(load)}
	kind.openAPI = sync.OnceValues(func() (*spec.Schema, error) {
		custom, err := kind.custom()
		if err != nil {
			return nil, err
		}
		metadata, err := c.definitions.expand(objectMetaDefinition)
		if err != nil {
			return nil, err
		}
		return custom.structural.ToKubeOpenAPI().
			SetProperty("apiVersion", *spec.StringProperty()).
			SetProperty("kind", *spec.StringProperty()).
			SetProperty("metadata", *metadata), nil
	})
	c.kinds[gvk] = kind
}

// customSchema is one version of a CRD, in the forms that the server's own code takes.
type customSchema struct {
	structural *structuralschema.Structural
	validator  validation.SchemaValidator
	// rules compiles x-kubernetes-validations; it gives nil if there are none.
	rules                func() *schemacel.Validator
	hasStatusSubresource bool
}

func newCustomSchema(version *apiextensionsv1.CustomResourceDefinitionVersion) (*customSchema, error) {
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		version.Schema = &apiextensionsv1.CustomResourceValidation{
			OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
		}
	}
	var properties apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &properties, nil); err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(&properties)
	if err != nil {
		return nil, err
	}
	// The server's pruning, defaulting and rules all rely on this.
	if errs := structuralschema.ValidateStructural(field.NewPath("openAPIV3Schema"), structural); len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	validator, _, err := validation.NewSchemaValidator(&properties)
	return &customSchema{
		structural:           structural,
		validator:            validator,
		rules:                sync.OnceValue(func() *schemacel.Validator { return schemacel.NewValidator(structural, true, celconfig.PerCallLimit) }),
		hasStatusSubresource: version.Subresources != nil && version.Subresources.Status != nil,
	}, errors.Join(err, defaulting.PruneDefaults(structural))
}

// prepareCustom prunes, defaults and validates with the code and in the order that the server does.
func prepareCustom(d *Document, kind *servedKind, options Options) Problems {
	custom, err := kind.custom()
	if err != nil {
		return Problems{d.Errorf("kind", "its CRD is invalid: %v", err)}
	}
	object, own := d.Object.Object, kind.resource.Group == ownGroup

	var problems Problems
	for _, path := range pruning.PruneWithOptions(object, custom.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		key, known := siblingFields(custom.structural, path)
		problems = append(problems, unknownField(d, path, key, known, own))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, custom.structural)
	_, hasStatus := object["status"]
	defaulting.Default(object, custom.structural)
	if custom.hasStatusSubresource && !options.Stored && (!own || !hasStatus) {
		delete(object, "status")
	}

	errs := essential(validation.ValidateCustomResource(nil, object, custom.validator))
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, custom.structural, object)...)
	// Rules are written for objects that fit the schema.
	if len(errs) == 0 {
		errs, _ = custom.rules().Validate(context.Background(), nil, custom.structural, object, nil, celconfig.RuntimeCELCostBudget)
	}
	return append(problems, fieldProblems(d, errs)...)
}

// essential keeps one error for each field: a value that fits no branch of an anyOf gets several, some without a path.
func essential(errs field.ErrorList) field.ErrorList {
	// A status is no part of a create. Offline it describes a member or a decision, and may leave out times and reasons.
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool {
		return err.Type == field.ErrorTypeRequired && strings.HasPrefix(err.Field, "status.")
	})
	seen := map[string]bool{noPath: true}
	kept := slices.DeleteFunc(slices.Clone(errs), func(err *field.Error) bool {
		repeated := seen[err.Field]
		seen[err.Field] = true
		return repeated
	})
	if len(kept) == 0 {
		return errs
	}
	return kept
}

// siblingFields splits the last key off a path, and lists the fields that the schema has in its place.
func siblingFields(s *structuralschema.Structural, path string) (key string, known []string) {
	steps := strings.Split(path, ".")
	for _, step := range steps[:len(steps)-1] {
		name, _, _ := strings.Cut(step, "[")
		if property, ok := s.Properties[name]; ok {
			s = &property
		} else if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
			s = s.AdditionalProperties.Structural
		}
		for s.Items != nil {
			s = s.Items
		}
	}
	return steps[len(steps)-1], slices.Collect(maps.Keys(s.Properties))
}

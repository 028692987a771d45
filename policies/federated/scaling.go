package federated

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// scaling is a compiled v1alpha1.Scales.
type scaling struct {
	spec                *v1alpha1.Scales
	target, least, most jsontree.Pointer
	others              []jsontree.Pointer
}

func compileScaling(c *compile.Compiler, spec *v1alpha1.Scales) *scaling {
	if spec == nil {
		return nil
	}
	field := func(name, text string) jsontree.Pointer {
		path := c.Pointer("spec.scales."+name, text)
		if text == "" || slices.Contains(path, jsontree.Wildcard) {
			c.Problem("spec.scales."+name, "must name one field")
		}
		return path
	}
	s := &scaling{
		spec: spec, target: field("targetPath", spec.TargetPath),
		least: field("min.path", spec.Min.Path), most: field("max.path", spec.Max.Path),
	}
	for i, text := range spec.OtherCountPaths {
		s.others = append(s.others, field(fmt.Sprintf("otherCountPaths[%d]", i), text))
	}
	return s
}

func (t *Type) scaling() *scaling {
	return t.stating(func(r *Definition) bool { return r.scales != nil }).scales
}

// IsAutoscaler reports whether the type's objects scale a target. The methods below are only for such a type.
func (t *Type) IsAutoscaler() bool { return t != nil && t.scaling() != nil }

// ScalesFromZero reports whether the type's autoscalers go on working while their target has no replicas.
func (t *Type) ScalesFromZero() bool { return t.scaling().spec.FromZero }

// ScaleTargetPath returns the field names that lead to an autoscaler's target.
func (t *Type) ScaleTargetPath() []string { return t.scaling().target }

// ScaleTarget returns what an autoscaler scales.
func (t *Type) ScaleTarget(autoscaler *unstructured.Unstructured) v1alpha1.Target {
	s := t.scaling()
	field := func(name string) string {
		value, _ := s.target.Child(name).Get(autoscaler.Object)
		text, _ := value.(string)
		return text
	}
	return v1alpha1.Target{
		APIVersion: cmp.Or(field("apiVersion"), s.spec.DefaultAPIVersion), Kind: cmp.Or(field("kind"), s.spec.DefaultKind), Name: field("name"),
	}
}

// ScaleRange returns the ends of an autoscaler's range, as it states them.
func (t *Type) ScaleRange(autoscaler *unstructured.Unstructured) (least, most int32) {
	s := t.scaling()
	end := func(at jsontree.Pointer, otherwise int32) int32 {
		if n, ok := countAt(at, autoscaler); ok {
			return n
		}
		return otherwise
	}
	return end(s.least, s.spec.Min.Default), end(s.most, s.spec.Max.Default)
}

// OtherScaleCounts returns the counts besides its range that an autoscaler may give its target.
func (t *Type) OtherScaleCounts(autoscaler *unstructured.Unstructured) (counts []int32) {
	for _, at := range t.scaling().others {
		value, _ := at.Get(autoscaler.Object)
		if text, annotated := value.(string); annotated {
			if n, err := strconv.ParseInt(text, 10, 64); err == nil {
				counts = append(counts, clampCount(n))
			}
		} else if n, ok := countAt(at, autoscaler); ok {
			counts = append(counts, n)
		}
	}
	return counts
}

// ScaleRangePaths returns where an autoscaler has the ends of its range, as JSON Pointers.
func (t *Type) ScaleRangePaths() (least, most string) {
	return t.scaling().spec.Min.Path, t.scaling().spec.Max.Path
}

// WithScaleRange returns an autoscaler with another range. It shares all else with the original.
func (t *Type) WithScaleRange(autoscaler *unstructured.Unstructured, least, most int32) (*unstructured.Unstructured, error) {
	doc, err := jsontree.Add(autoscaler.Object, t.scaling().least, int64(least))
	if err == nil {
		doc, err = jsontree.Add(doc, t.scaling().most, int64(most))
	}
	return &unstructured.Unstructured{Object: doc}, err
}

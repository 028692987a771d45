package policies

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/policies/federated"
)

// declaredType is a compiled FederatedType.
type declaredType struct{ *federated.Definition }

func compileType(c *compiler) body { return declaredType{federated.Compile(c.Compiler)} }

func (t declaredType) addTo(s *Set) { s.declaredTypes = append(s.declaredTypes, t.Definition) }

// Type returns a kind's type, which may be disabled, or nil if it has none.
func (s *Set) Type(kind schema.GroupKind) *federated.Type { return s.types[kind] }

// describing is Type, or else the shipped one: an object that is judged need not be of a kind that the set has met.
func (s *Set) describing(kind schema.GroupKind) *federated.Type {
	if t := s.types[kind]; t != nil {
		return t
	}
	return federated.Shipped(kind)
}

// Types returns the enabled types, by group and kind.
func (s *Set) Types() []*federated.Type {
	enabled := slices.DeleteFunc(slices.Collect(maps.Values(s.types)), func(t *federated.Type) bool { return !t.Enabled })
	slices.SortFunc(enabled, func(a, b *federated.Type) int {
		return cmp.Or(strings.Compare(a.Kind.Group, b.Kind.Group), strings.Compare(a.Kind.Kind, b.Kind.Kind))
	})
	return enabled
}

// IsAutoscaler reports whether the key is that of an object which scales a target.
func (s *Set) IsAutoscaler(key Key) bool { return s.Type(key.GroupKind()).IsAutoscaler() }

// Federates reports whether a kind has an enabled type.
func (s *Set) Federates(kind schema.GroupKind) bool {
	return s.types[kind] != nil && s.types[kind].Enabled
}

// CheckQuantities lists the quantities of a built-in kind, or in a custom kind's pod specs, that would keep
// celfed or a member's API server computing for minutes.
func (s *Set) CheckQuantities(object *unstructured.Unstructured) (problems Problems) {
	kind := object.GroupVersionKind()
	var found []decoding.Problem
	if typed, builtin := scheme.Scheme.AllKnownTypes()[kind]; builtin {
		found = decoding.OutOfRange("", object.Object, typed)
	} else if t := s.describing(kind.GroupKind()); t != nil && t.IsWorkload() {
		templates, _ := t.PodTemplates(object) // the policies that read them say so, and checkPods
		for _, template := range templates {
			found = append(found, decoding.OutOfRange(template.Field(), template.Spec, reflect.TypeFor[corev1.PodSpec]())...)
		}
	}
	for _, problem := range found {
		problems = append(problems, Problem{Field: problem.Field, Message: problem.Message})
	}
	return problems
}

// checkPods refuses an object as a copy if what it would run cannot be told.
func (s *Set) checkPods(t *federated.Type, object *unstructured.Unstructured) ([]federated.PodTemplate, error) {
	if problems := s.CheckQuantities(object); len(problems) > 0 {
		return nil, problems[0]
	}
	return t.PodTemplates(object)
}

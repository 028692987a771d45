package policies

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/celfed/celfed/internal/decoding"
)

// CheckQuantities lists the quantities of a built-in kind, or in a custom kind's pod spec, that would keep
// celfed or a member's API server computing for minutes.
func (s *Set) CheckQuantities(object *unstructured.Unstructured) (problems Problems) {
	kind := object.GroupVersionKind()
	var found []decoding.Problem
	if typed, builtin := scheme.Scheme.AllKnownTypes()[kind]; builtin {
		found = decoding.OutOfRange("", object.Object, typed)
	} else if t := s.types[kind.GroupKind()]; t != nil && t.podSpec != nil {
		podSpec, _ := t.podSpec.Get(object.Object)
		found = decoding.OutOfRange(strings.Join(t.podSpec, "."), podSpec, reflect.TypeFor[corev1.PodSpec]())
	}
	for _, problem := range found {
		problems = append(problems, Problem{Field: problem.Field, Message: problem.Message})
	}
	return problems
}

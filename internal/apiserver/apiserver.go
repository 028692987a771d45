// Package apiserver restates what an API server does to an object of a built-in kind: its defaults, and
// its most common refusals. Both are in the server's code, which cannot be imported, and not in its
// schemas. The tests of internal/manifest and policies compare them with a real server.
package apiserver

import (
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/celfed/celfed/internal/decoding"
)

// Create passes an object through its Go type as a server does, which drops unknown fields and zero
// values, applies the defaults and puts quantities in their canonical form. It does not change its
// argument, and returns that for a kind whose Go type is not linked in. The error names a field that cannot be decoded.
func Create(object map[string]any) (created map[string]any, refusals []Refusal, err error) {
	typed := New((&unstructured.Unstructured{Object: object}).GroupVersionKind())
	if typed == nil {
		return object, nil, nil
	}
	// The converter alone is quicker, but names no field and does not bound quantities.
	if len(decoding.OutOfRange("", object, reflect.TypeOf(typed))) > 0 || runtime.DefaultUnstructuredConverter.FromUnstructured(object, typed) != nil {
		if problems := decoding.Into(typed, "", object); len(problems) > 0 {
			return nil, nil, problems[0]
		}
	}
	applyDefaults(typed)
	created, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	return created, validate(typed), err
}

// New returns an empty object of a built-in kind, or nil.
func New(gvk schema.GroupVersionKind) runtime.Object {
	if gvk == apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition") {
		return &apiextensionsv1.CustomResourceDefinition{}
	}
	typed, _ := scheme.Scheme.New(gvk)
	return typed
}

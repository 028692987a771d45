package admission

import (
	"reflect"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/decoding"
)

// ownTypes has the Go type of each of celfed's kinds.
var ownTypes = sync.OnceValue(func() map[string]reflect.Type {
	scheme := runtime.NewScheme()
	_ = v1alpha1.AddToScheme(scheme) // an empty scheme has nothing to conflict with
	return scheme.KnownTypes(v1alpha1.GroupVersion)
})

// decodeSpec returns one of celfed's kinds with only its spec filled in, or nil. It denies the request
// for each field that passed the CRD's schema and still cannot be decoded: stored, such an object would
// fail every list of its kind.
func (r *review) decodeSpec() any {
	t, own := ownTypes()[r.key.Kind]
	if !own || r.key.Group != v1alpha1.Group {
		return nil
	}
	typed := reflect.New(t).Interface()
	problems := decoding.Into(typed, "", map[string]any{"spec": r.Object.Object["spec"]})
	for _, problem := range problems {
		r.deny(metav1.StatusReasonInvalid, problem.Field, problem.Message)
	}
	if len(problems) > 0 {
		return nil
	}
	return typed
}

// deniesQuantities refuses an object before any policy computes with a quantity that is out of range.
func (r *review) deniesQuantities() bool {
	if r.Object == nil {
		return false
	}
	problems := r.Policies.CheckQuantities(r.Object)
	for _, problem := range problems {
		r.deny(metav1.StatusReasonInvalid, problem.Field, problem.Message)
	}
	return len(problems) > 0
}

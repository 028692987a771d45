package engine

import (
	"errors"

	"github.com/google/cel-go/common/types"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// ErrAnyUser is the error of an expression whose result depends on who asks, under [Input.AnyUser].
// CEL's && and || absorb it wherever the other operand settles the result.
var ErrAnyUser = errors.New("depends on who makes the request")

func requestOfAnyUser(request *admissionv1.AdmissionRequest) any {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(request)
	if err != nil {
		return types.WrapErr(err)
	}
	fields["userInfo"] = types.WrapErr(ErrAnyUser)
	return types.NewStringInterfaceMap(types.DefaultTypeAdapter, fields)
}

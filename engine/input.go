package engine

import (
	"sync"

	"github.com/google/cel-go/common/types"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/celfed/celfed/engine/internal/direct"
)

// Input is an object and its circumstances. It remembers what it can for all
// the policies that judge the object, so it must not change once it is used.
type Input struct {
	// Object and OldObject are null in CEL when nil.
	Object, OldObject map[string]any
	// PodSpecPath locates `podSpec` in Object. A kind whose Pods take more than a path has FindPods instead.
	PodSpecPath []string
	FindPods    PodFinder
	// Attestation is `attestation`.
	Attestation map[string]any
	// Namespace is `namespaceObject`.
	Namespace *corev1.Namespace
	// Request is `request`, and says whom `authorizer` asks about.
	Request *admissionv1.AdmissionRequest
	// Authorizer answers the checks of `authorizer`.
	Authorizer authorizer.UnconditionalAuthorizer
	// AnyUser leaves open who makes the request: reading its user, or `authorizer`, gives [ErrAnyUser].
	AnyUser bool
	// Copies is `copies`.
	Copies []any
	// Lookups is `lookups`.
	Lookups Lookups

	pod    *PodTemplate // set by PerPod
	memory *inputMemory
}

// inputMemory is what the evaluations on an input have computed.
type inputMemory struct {
	// These are nil until they are read.
	namespace, request, containers, podTemplate any
	pods                                        *perPod
	lookups                                     []*lookedUp

	frame *direct.Frame
	// owner is the run whose variables are in the frame, and runs counts all that used it.
	owner, runs int
}

func (in *Input) remembered() *inputMemory {
	if in.memory == nil {
		in.memory = &inputMemory{}
	}
	return in.memory
}

var frames = sync.Pool{New: func() any {
	both := new(struct {
		frame direct.Frame
		roots [len(directRoots)]any
	})
	both.frame.Roots = both.roots[:]
	return &both.frame
}}

// Release gives the working memory of its evaluations to other inputs. Call it between runs, when few more are expected.
func (in *Input) Release() {
	if memory := in.memory; memory != nil && memory.frame != nil {
		memory.frame.Reset()
		frames.Put(memory.frame)
		memory.frame = nil
	}
}

func (in *Input) value(name string) (any, bool) {
	switch memory := in.remembered(); name {
	case nameObject, namePodSpec:
		return in.objectPart(name), true
	case nameAttestation:
		return objectOrNull(in.Attestation), true
	case nameOldObject:
		return objectOrNull(in.OldObject), true
	case nameCopies:
		return in.Copies, true
	case nameContainers:
		if memory.containers == nil {
			memory.containers = in.objectPart(name)
		}
		return memory.containers, true
	case namePodTemplate:
		if memory.podTemplate == nil {
			memory.podTemplate = in.objectPart(name)
		}
		return memory.podTemplate, true
	case nameNamespace:
		if memory.namespace == nil && in.Namespace != nil {
			memory.namespace = common.SchemalessTypedToVal(admissioncel.CreateNamespaceObject(in.Namespace))
		}
		return memory.namespace, true
	case nameRequest:
		if memory.request == nil && in.AnyUser {
			memory.request = requestOfAnyUser(in.Request)
		} else if memory.request == nil && in.Request != nil {
			memory.request = common.SchemalessTypedToVal(in.Request)
		}
		return memory.request, true
	}
	if in.AnyUser && (name == nameAuthorizer || name == nameRequestResource) {
		return types.WrapErr(ErrAnyUser), true
	}
	if in.Request == nil || in.Authorizer == nil {
		return nil, false
	}
	switch request := (requestResource{in.Request}); name {
	case nameAuthorizer:
		return library.NewAuthorizerVal(request.user(), in.Authorizer), true
	case nameRequestResource:
		return library.NewResourceAuthorizerVal(request.user(), in.Authorizer, request), true
	}
	return nil, false
}

// objectPart returns the JSON behind a name that comes from the object, and
// nil for any other name.
func (in *Input) objectPart(name string) any {
	switch name {
	case nameObject:
		if in.Object != nil {
			return in.Object
		}
	case namePodSpec:
		if spec := in.onePod().Spec; spec != nil {
			return spec
		}
	case nameContainers:
		return in.appendContainers([]any{})
	case namePodTemplate:
		if pod := in.onePod(); pod.Spec != nil {
			return pod.value()
		}
	}
	return nil
}

// requestResource shows a request to the authorizer library.
type requestResource struct{ *admissionv1.AdmissionRequest }

func (r requestResource) GetName() string        { return r.Name }
func (r requestResource) GetNamespace() string   { return r.Namespace }
func (r requestResource) GetSubresource() string { return r.SubResource }
func (r requestResource) GetResource() schema.GroupVersionResource {
	return schema.GroupVersionResource(r.Resource)
}

func (r requestResource) user() user.Info {
	extra := make(map[string][]string, len(r.UserInfo.Extra))
	for key, values := range r.UserInfo.Extra {
		extra[key] = values
	}
	return &user.DefaultInfo{Name: r.UserInfo.Username, UID: r.UserInfo.UID, Groups: r.UserInfo.Groups, Extra: extra}
}

package policies

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/internal/match"
	"github.com/celfed/celfed/policies/internal/native"
)

// Request is a write to be judged.
type Request struct {
	Operation v1alpha1.Operation
	// Resource, if empty, is derived from the object's kind.
	Resource schema.GroupVersionResource
	// SubResource is the one that was requested. Object is always the parent
	// that the request would produce.
	SubResource string
	// Object is nil on DELETE, and OldObject on CREATE. For a CONNECT, see [Request.Connect].
	Object, OldObject *unstructured.Unstructured
	// Namespace is the object's. If nil, it is taken to have only its name.
	Namespace *corev1.Namespace
	User      authenticationv1.UserInfo
	DryRun    bool
	Options   runtime.RawExtension
	// Authorizer answers `authorizer`. If nil, the user may do nothing.
	Authorizer authorizer.UnconditionalAuthorizer
	// Now decides which exceptions have lapsed.
	Now time.Time
	// Native also runs ValidatingAdmissionPolicies. A webhook leaves them to
	// the API server that calls it.
	Native bool
	// Once says that the verdict is not kept, so a change to what was looked up need not have it judged again.
	Once bool

	// anyUser denies what would be denied to some user.
	anyUser bool
}

// Validate returns every failure of every policy that selects a request, excused ones included.
// Package admission makes a verdict of them.
func (s *Set) Validate(ctx context.Context, request *Request) []Violation {
	if request.Object == nil && request.OldObject == nil {
		return nil
	}
	subj := s.requestSubject(request)
	defer subj.Input.Release()
	violations := s.validate(ctx, request, evaluation{subject: subj, observe: observerOf(ctx)})
	violations = slices.Insert(violations, 0, s.verifyRequest(ctx, request, subj)...)
	// An API server enforces its own policies, which come last, and knows no exceptions.
	own := len(violations)
	for own > 0 && violations[own-1].Policy.Has(Native) {
		own--
	}
	s.excuse(ctx, violations[:own], request.Now, subj)
	if request.SubResource == "scale" && request.OldObject != nil {
		s.tolerate(ctx, violations[:own], request, subj)
	}
	if s.withholds(ctx, request) {
		deletion := *request
		deletion.Operation, deletion.Object, deletion.Native = v1alpha1.OperationDelete, nil, true
		for _, v := range s.Validate(ctx, &deletion) {
			v.Message = "the change would keep it from the members, as a deletion does: " + v.Message
			violations = append(violations, v)
		}
	}
	return violations
}

// tolerate turns the denials of a scale request into warnings where the object has earned them already.
func (s *Set) tolerate(ctx context.Context, violations []Violation, request *Request, subj *match.Subject) {
	// The count must be no worse than the present one. And nobody may create the object as it is, or
	// the rule is one about the request, such as a freeze, which scaling must not get round.
	unscaled, creation := *request, *request
	unscaled.Object = request.OldObject
	creation.Object, creation.OldObject = request.OldObject, nil
	creation.Operation, creation.SubResource, creation.anyUser = v1alpha1.OperationCreate, "", true
	for i, v := range violations {
		// No count changes the Pod that a template makes.
		if v.Denies() && (v.pod != nil || v.noWorse(ctx, s.requestSubject(&unscaled), subj) && v.noWorse(ctx, s.requestSubject(&creation), subj)) {
			violations[i].Action = v1alpha1.ActionWarn
		}
	}
}

// validates reports whether any policy may judge such a request.
func (s *Set) validates(kind schema.GroupKind, operation v1alpha1.Operation) bool {
	return !s.native.IsEmpty() || s.forKind(kind).operations[operation]
}

// findings holds violations while they are found. Growing new lists for each
// request would be half of all that a request allocates.
type findings struct {
	own    []Violation
	native []native.Failure
}

var findingsPool = sync.Pool{New: func() any { return new(findings) }}

func (s *Set) validate(ctx context.Context, request *Request, e evaluation) []Violation {
	found := findingsPool.Get().(*findings)
	defer func() {
		clear(found.own)
		clear(found.native)
		found.own, found.native = found.own[:0], found.native[:0]
		findingsPool.Put(found)
	}()

	var buffer [match.CandidateBuffer]int32
	index := s.forKind(e.subject.Kind)
	validators := index.validators
	for _, i := range validators.Candidates(e.subject, buffer[:0]) {
		if v := validators.Items[i]; slices.Contains(v.operations, request.Operation) {
			chosen := v.selector.Match(ctx, e.subject, nil)
			if found.own = v.judge(ctx, e, chosen, found.own); len(v.unique) > 0 && chosen.Selected() {
				found.own = v.judgeUnique(ctx, e, found.own)
			}
		}
	}
	if len(index.ofTemplates) > 0 && request.Object != nil && !s.keepsControlledTemplates(request) {
		for _, v := range index.ofTemplates {
			found.own = s.judgeTemplates(ctx, v, e, found.own)
		}
	}
	if request.Native {
		found.native = s.native.Validate(ctx, e.subject, s.nativeObserver(e), found.native)
	}
	violations := append(slices.Grow([]Violation(nil), len(found.own)+len(found.native)), found.own...)
	for i := range found.native {
		violations = append(violations, s.nativeViolation(&found.native[i]))
	}
	return violations
}

func (s *Set) requestSubject(request *Request) *match.Subject {
	subj := s.newSubject(request.Object, request.OldObject, request.Namespace)
	if request.Once {
		s.lookUpFor(subj, false)
	}
	described := request.Object
	if described == nil {
		described = request.OldObject
	}
	kind, resource := metav1.GroupVersionKind(described.GroupVersionKind()), metav1.GroupVersionResource(request.Resource)
	if resource.Resource == "" {
		resource = metav1.GroupVersionResource(s.resourceOf(schema.GroupVersionKind(kind)))
	}
	subj.Input.Request = &admissionv1.AdmissionRequest{
		Kind:               kind,
		Resource:           resource,
		SubResource:        request.SubResource,
		RequestKind:        &kind,
		RequestResource:    &resource,
		RequestSubResource: request.SubResource,
		Name:               subj.Name,
		Namespace:          subj.Home,
		Operation:          admissionv1.Operation(request.Operation),
		UserInfo:           request.User,
		DryRun:             &request.DryRun,
		Options:            request.Options,
	}
	if request.Operation == v1alpha1.OperationConnect {
		// The metadata was there only to name the parent. Kubernetes' own policies see none.
		subj.Input.Object = maps.Clone(subj.Input.Object)
		delete(subj.Input.Object, "metadata")
	}
	subj.Input.AnyUser = request.anyUser
	if subj.Input.Authorizer = request.Authorizer; request.Authorizer == nil {
		subj.Input.Authorizer = noPermissions{}
	}
	return subj
}

func (s *Set) resourceOf(kind schema.GroupVersionKind) schema.GroupVersionResource {
	if t := s.types[kind.GroupKind()]; t != nil {
		return kind.GroupVersion().WithResource(t.Resource.Resource)
	}
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return plural
}

type noPermissions struct{}

func (noPermissions) Authorize(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
	return authorizer.DecisionNoOpinion, "", nil
}

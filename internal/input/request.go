package input

import (
	"cmp"
	"context"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Request is the admission request that creating a loaded document would make, by a user with no permissions.
func (in *Input) Request(d *manifest.Document, now time.Time) *policies.Request {
	return &policies.Request{
		Operation: v1alpha1.OperationCreate,
		Resource:  d.Resource.GroupVersionResource,
		Object:    in.sent(d),
		Namespace: in.Namespace(d.Object.GetNamespace()),
		User:      User("", nil),
		Options:   requestOptions("CreateOptions"),
		Now:       now,
		Native:    true,
	}
}

// UpdateRequest is the request that replacing old with d would make. Old must have been prepared as stored.
func (in *Input) UpdateRequest(d, old *manifest.Document, now time.Time) *policies.Request {
	request := in.Request(d, now)
	request.Operation, request.Options = v1alpha1.OperationUpdate, requestOptions("UpdateOptions")
	request.Object, request.OldObject = request.Object.DeepCopy(), old.Object
	// A server keeps these, whatever the new object says.
	for _, path := range [][]string{{"status"}, {"metadata", "uid"}, {"metadata", "creationTimestamp"}} {
		if value, found, _ := unstructured.NestedFieldNoCopy(old.Object.Object, path...); found {
			_ = unstructured.SetNestedField(request.Object.Object, value, path...) // metadata is a map by now
		}
	}
	return request
}

// DeleteRequest is the request that deleting d would make.
func (in *Input) DeleteRequest(d *manifest.Document, now time.Time) *policies.Request {
	request := in.Request(d, now)
	request.Operation, request.Options = v1alpha1.OperationDelete, requestOptions("DeleteOptions")
	request.Object, request.OldObject = nil, d.Object
	if e := in.byKey[d.Key()]; e != nil && e.document == d {
		request.OldObject = e.stored()
	}
	return request
}

// Admit gives the verdict of a hub that holds the input.
func (in *Input) Admit(ctx context.Context, request *policies.Request) admission.Verdict {
	verdict, _ := admission.Admit(ctx, admission.Request{Request: *request, Policies: in.Set}) // callers ask the context
	verdict.Violations = in.withGenerationFindings(verdict.Violations, request.Object)
	return verdict
}

func requestOptions(kind string) runtime.RawExtension {
	return runtime.RawExtension{Raw: []byte(`{"apiVersion":"meta.k8s.io/v1","kind":"` + kind + `"}`)}
}

// Stored prepares a document as an object that already exists.
func (in *Input) Stored(d *manifest.Document, options Options) (*manifest.Document, manifest.Problems) {
	stored := new(*d)
	return stored, in.Catalog.Prepare(stored, manifest.Options{Namespace: options.Namespace, Stored: true})
}

// User is who a server would see: it adds the groups that authentication gives. The default name is "offline".
func User(name string, groups []string) authenticationv1.UserInfo {
	implied := []string{user.AllAuthenticated}
	if namespace, _, err := serviceaccount.SplitUsername(name); err == nil {
		implied = append(serviceaccount.MakeGroupNames(namespace), implied...)
	} else if name == user.Anonymous {
		implied = []string{user.AllUnauthenticated}
	}
	groups = slices.Clone(groups)
	for _, group := range implied {
		if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return authenticationv1.UserInfo{Username: cmp.Or(name, "offline"), Groups: groups}
}

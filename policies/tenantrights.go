package policies

import (
	"context"
	"fmt"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

var (
	roleBindingKind = schema.GroupKind{Group: rbacv1.GroupName, Kind: "RoleBinding"}
	limitKinds      = []schema.GroupKind{{Kind: "ResourceQuota"}, {Kind: "LimitRange"}}

	reservedKinds = append([]schema.GroupKind{
		{Kind: "Endpoints"}, {Kind: "PodTemplate"}, {Group: "discovery.k8s.io", Kind: "EndpointSlice"},
		{Group: rbacv1.GroupName, Kind: "Role"}, roleBindingKind,
	}, limitKinds...)
)

// IsReserved reports whether the type is one of Kubernetes' own that the stock edit role may not write.
func (t *Type) IsReserved() bool { return slices.Contains(reservedKinds, t.Kind.GroupKind()) }

// IsLimit reports whether the type's objects bound what a namespace may run, and so go wherever it does.
func (t *Type) IsLimit() bool { return slices.Contains(limitKinds, t.Kind.GroupKind()) }

// IsCustom reports whether the type has no built-in FederatedType. The stock roles cover no such kind.
func (t *Type) IsCustom() bool { return t.custom }

// runsPods is true of the kinds that must not be started on a member which nobody chose for them.
func (t *Type) runsPods() bool { return t.podSpec != nil || t.replicas != nil }

// bindsOutsiders reports whether the source gives a role to anyone but its namespace's ServiceAccounts.
// On a member, that would let them write past the hub's policies.
func (src *Source) bindsOutsiders() bool {
	if src.subject.kind != roleBindingKind {
		return false
	}
	subjects, _ := src.Object.Object["subjects"].([]any)
	return slices.ContainsFunc(subjects, func(entry any) bool {
		subject, _ := entry.(map[string]any)
		namespace, _ := subject["namespace"].(string)
		return subject["kind"] != rbacv1.ServiceAccountKind || namespace != "" && namespace != src.subject.namespace
	})
}

// deletionDenial returns why the hub would not let a tenant delete the source.
func (src *Source) deletionDenial(ctx context.Context) (Violation, bool) {
	if !src.set.validates(src.subject.kind, v1alpha1.OperationDelete) {
		return Violation{}, false
	}
	return first(src.tenantDenials(ctx, v1alpha1.OperationDelete, nil, src.Object))
}

// updateDenial returns why the hub would not let a tenant make an edit, after which the source is doc. It leaves out what
// nobody may create either. The gate refuses such a copy, so a new policy changes nothing that runs.
func (src *Source) updateDenial(ctx context.Context, before, doc map[string]any) (Violation, bool) {
	if src.subject.namespace == "" || !src.set.validates(src.subject.kind, v1alpha1.OperationUpdate) || len(jsontree.Diff(before, doc)) == 0 {
		return Violation{}, false
	}
	after := src.asOnHub(doc)
	denials := src.tenantDenials(ctx, v1alpha1.OperationUpdate, after, src.asOnHub(src.plain.Object.Object))
	if len(denials) == 0 {
		return Violation{}, false
	}
	ofCreation := src.tenantDenials(ctx, v1alpha1.OperationCreate, after, nil)
	return first(slices.DeleteFunc(denials, func(denial Violation) bool {
		readsOld := denial.condition != nil && denial.condition.Reads().Any(engine.ReadsOldObject)
		return !denial.personal && !readsOld && slices.ContainsFunc(ofCreation, denial.samePlace)
	}))
}

// tenantDenials judges a request as any user's, since a stored policy does not say who wrote it.
func (src *Source) tenantDenials(ctx context.Context, operation v1alpha1.Operation, object, old *unstructured.Unstructured) []Violation {
	verdict := src.set.Validate(ctx, &Request{
		Operation: operation, Resource: src.Type.Resource, Object: object, OldObject: old,
		Namespace: src.namespace, Now: src.now, Native: true, anyUser: true,
	})
	return slices.DeleteFunc(verdict.Violations, func(v Violation) bool { return !v.Denies() })
}

// asOnHub gives a stripped document the source's metadata back, which a policy may select by.
func (src *Source) asOnHub(doc map[string]any) *unstructured.Unstructured {
	metadata, _ := src.Object.Object["metadata"].(map[string]any)
	doc, metadata = maps.Clone(doc), maps.Clone(metadata)
	for _, field := range []string{"labels", "annotations"} {
		onHub, _ := metadata[field].(map[string]any)
		value, _ := jsontree.Pointer{"metadata", field}.Get(doc)
		edited, _ := value.(map[string]any)
		entries := map[string]any{}
		maps.Copy(entries, onHub)
		maps.DeleteFunc(entries, func(key string, _ any) bool { return !isHubOnly(key) })
		maps.Copy(entries, edited)
		if delete(metadata, field); len(entries) > 0 {
			metadata[field] = entries
		}
	}
	doc["metadata"] = metadata
	return &unstructured.Unstructured{Object: doc}
}

// leftOut tells a tenant that an edit of theirs is not made.
func leftOut(edit string, denial Violation) string {
	return fmt.Sprintf("%s is left out: a tenant may not make that change on the hub (%s)", edit, denial)
}

func first(violations []Violation) (Violation, bool) {
	if len(violations) == 0 {
		return Violation{}, false
	}
	return violations[0], true
}

package federated

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	limitKinds = []schema.GroupKind{{Kind: "ResourceQuota"}, {Kind: "LimitRange"}}

	reservedKinds = append([]schema.GroupKind{
		{Kind: "Endpoints"}, {Kind: "PodTemplate"}, {Group: "discovery.k8s.io", Kind: "EndpointSlice"},
		{Group: rbacv1.GroupName, Kind: "Role"}, {Group: rbacv1.GroupName, Kind: "RoleBinding"},
	}, limitKinds...)
)

// IsReserved reports whether the type is one of Kubernetes' own that the stock edit role may not write.
func (t *Type) IsReserved() bool { return slices.Contains(reservedKinds, t.Kind.GroupKind()) }

// IsLimit reports whether the type's objects bound what a namespace may run, and so go wherever it does.
func (t *Type) IsLimit() bool { return IsLimit(t.Kind.GroupKind()) }

// IsLimit reports whether a kind is ResourceQuota or LimitRange.
func IsLimit(kind schema.GroupKind) bool { return slices.Contains(limitKinds, kind) }

// IsCustom reports whether the type has no built-in FederatedType. The stock roles cover no such kind.
func (t *Type) IsCustom() bool { return t.custom }

// RunsPods is true of the kinds that must not be started on a member which nobody chose for them.
func (t *Type) RunsPods() bool { return t.IsWorkload() || t.replicas != nil }

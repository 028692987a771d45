package hub

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"sync/atomic"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/audit"
	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// unaudited are the groups of what changes by the second, or is the audit's own.
var unaudited = []string{"coordination.k8s.io", "events.k8s.io", "openreports.io"}

func (h *hub) setupAudit(ctx context.Context) error {
	if err := h.installSharedCRDs(ctx, audit.Definitions); err != nil {
		return err
	}
	copies := h.options.runs(Scheduler) || h.options.runs(Propagation)
	var scope atomic.Pointer[audit.Scope]
	h.policies.Subscribe(func() { scope.Store(h.policies.published.Load().auditScope(copies)) })
	options := audit.Options{
		Scope:            scope.Load,
		Objects:          h.informers,
		HubID:            h.options.HubID,
		ObjectsPerSecond: h.options.Audit.ObjectsPerSecond,
		WritesPerSecond:  h.options.Audit.WritesPerSecond,
	}
	if copies {
		autoscalers := newObjectCache(h.policies, h.informers, (*federated.Type).IsAutoscaler)
		if err := h.manager.Add(autoscalers); err != nil {
			return err
		}
		options.Autoscalers = autoscalers
	}
	return audit.Setup(h.manager, h.live, options)
}

// auditScope finds the kinds that a policy may judge as a CREATE, or a Guardrail as a copy.
func (s *snapshot) auditScope(copies bool) *audit.Scope {
	interests, native := s.set.Interests(), s.set.NativeRules()
	scope := &audit.Scope{Policies: s.set, Resources: map[schema.GroupKind]schema.GroupVersionResource{}}
	for _, kind := range s.kinds {
		if !kind.Stored || kind.GroupKind == (schema.GroupKind{Kind: "Event"}) || slices.Contains(unaudited, kind.Group) {
			continue
		}
		resource, typ := kind.Resource(), s.set.Type(kind.GroupKind)
		placed := copies && typ != nil && typ.Enabled && slices.Contains(kind.Versions, typ.Kind.Version)
		if placed {
			resource.Version = typ.Kind.Version
		}
		if slices.ContainsFunc(interests, func(interest policies.Interest) bool { return validatesCreation(interest, kind) }) ||
			coversCreation(native, kind) ||
			placed && s.set.Guards(kind.GroupKind) {
			scope.Resources[kind.GroupKind] = resource
		}
	}
	scope.Revision = s.auditRevision(scope)
	return scope
}

func validatesCreation(interest policies.Interest, kind served.Kind) bool {
	return slices.Contains(interest.Operations, v1alpha1.OperationCreate) &&
		(slices.Contains(interest.APIGroups, kind.Group) || len(interest.APIGroups) == 0 && kind.Group != v1alpha1.Group) &&
		(slices.Contains(interest.Kinds, kind.Kind) || len(interest.Kinds) == 0)
}

func coversCreation(rules []registrationv1.NamedRuleWithOperations, kind served.Kind) bool {
	return slices.ContainsFunc(rules, func(rule registrationv1.NamedRuleWithOperations) bool {
		return namesOrAll(rule.Operations, registrationv1.Create) && namesOrAll(rule.APIGroups, kind.Group) &&
			(namesOrAll(rule.Resources, kind.Plural) || slices.Contains(rule.Resources, "*/*") || slices.Contains(rule.Resources, kind.Plural+"/*"))
	})
}

func namesOrAll[T ~string](list []T, name T) bool {
	return slices.Contains(list, name) || slices.Contains(list, "*")
}

// auditRevision digests all that a verdict depends on. Tenants' policies act through Placements and
// Overrides, and CRDs through the resources.
func (s *snapshot) auditRevision(scope *audit.Scope) string {
	inputs := maps.Clone(s.inputs)
	maps.DeleteFunc(inputs, func(key inputKey, _ string) bool {
		return key.kind == crdInput || policies.IsPolicy(key.kind) && !policies.KindOf(key.kind).Has(policies.Audited)
	})
	digest := fnv.New128a()
	fmt.Fprint(digest, inputs, scope.Resources, s.expiry.Unix()) // fmt prints maps in key order
	return string(digest.Sum(nil))
}

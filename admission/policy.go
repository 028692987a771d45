package admission

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/authorship"
	"github.com/celfed/celfed/policies"
)

func (h *Handler) checkPolicy(ctx context.Context, r *review) error {
	switch {
	case r.Operation == v1alpha1.OperationDelete:
		return h.warnOfDeletion(ctx, r)
	case r.keepsSpec():
	case policies.IsPolicy(r.groupKind()):
		h.compile(r)
	default:
		r.decodeSpec()
	}
	return nil
}

// compile denies a policy for each of its problems. Of one that has none, it warns of kinds and fields
// that the hub does not have, which may yet be installed.
func (h *Handler) compile(r *review) {
	policy, err := policies.Compile(r.object())
	if err == nil {
		for _, problem := range r.policies.Lint(policy, h.options.Catalog()) {
			r.warnf("%v", problem)
		}
	}
	problems, listed := errors.AsType[policies.Problems](err)
	if err != nil && !listed {
		r.deny(metav1.StatusReasonInvalid, "", err.Error())
	}
	for _, problem := range problems {
		field := problem.Field
		if problem.Line > 0 {
			field = fmt.Sprintf("%s:%d:%d", field, problem.Line, problem.Column)
		}
		r.deny(metav1.StatusReasonInvalid, field, problem.Message)
	}
}

func (h *Handler) checkIntent(ctx context.Context, r *review) error {
	if r.Operation == v1alpha1.OperationCreate {
		if err := r.policies.RoomFor(policies.Key{Group: r.Kind.Group, Kind: r.Kind.Kind, Namespace: r.Namespace, Name: r.Name}); err != nil {
			r.deny(metav1.StatusReasonForbidden, "", err.Error())
			return nil //nolint:nilerr // it is the verdict
		}
	}
	if r.Operation != v1alpha1.OperationDelete && policies.IsPolicy(r.groupKind()) {
		r.denyNulls()
	}
	if r.Operation != v1alpha1.OperationDelete && !r.keepsSpec() {
		if err := h.checkSpec(ctx, r); err != nil {
			return err
		}
	}
	return h.checkObject(ctx, r)
}

// denyNulls also looks at what kubectl apply was given, since it sends no nulls.
func (r *review) denyNulls() {
	var problems policies.Problems
	if !r.keepsSpec() {
		problems = NullsInMerges(r.Object)
	}
	if applied := authorship.LastApplied(r.object()); problems == nil && (r.OldObject == nil || !reflect.DeepEqual(applied, authorship.LastApplied(r.oldObject()))) {
		problems = NullsInMerges(applied)
	}
	for _, problem := range problems {
		r.deny(metav1.StatusReasonInvalid, problem.Field, problem.Message)
	}
}

// checkSpec asks for permissions before it runs Guardrails, whose messages can quote the target.
func (h *Handler) checkSpec(ctx context.Context, r *review) error {
	var (
		needs []need
		gate  func() error
	)
	switch typed := r.decodeSpec().(type) {
	case *v1alpha1.PlacementPolicy:
		needs = h.scope(r).placementPolicyNeeds(&typed.Spec)
	case *v1alpha1.ClusterPlacementPolicy:
		needs = h.scope(r).placementPolicyNeeds(&typed.Spec)
	case *v1alpha1.OverridePolicy:
		needs = h.scope(r).overridePolicyNeeds(&typed.Spec)
	case *v1alpha1.ClusterOverridePolicy:
		needs = h.scope(r).overridePolicyNeeds(&typed.Spec)
	case *v1alpha1.ReplicaSchedulingPreference:
		needs = h.scope(r).preferenceNeeds(&typed.Spec)
	case *v1alpha1.Placement:
		h.checkHandWritten(r, typed.Spec.Target)
		needs, gate = h.scope(r).placementNeeds(&typed.Spec), func() error { return h.gatePlacement(ctx, r, &typed.Spec) }
	case *v1alpha1.Override:
		h.checkHandWritten(r, typed.Spec.Target)
		needs, gate = h.scope(r).overrideNeeds(&typed.Spec), func() error { return h.gateOverride(ctx, r, &typed.Spec) }
	default:
		return nil
	}
	if policies.IsPolicy(r.groupKind()) {
		h.compile(r)
	}
	if err := h.authorize(ctx, r, needs); err != nil || gate == nil || len(r.denials) > 0 {
		return err
	}
	return gate()
}

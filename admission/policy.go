package admission

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func (h *Handler) checkPolicy(ctx context.Context, r *review) error {
	switch {
	case !policies.IsPolicy(r.groupKind()):
	case r.Operation == v1alpha1.OperationDelete:
		return h.warnOfDeletion(ctx, r)
	case !r.keepsSpec():
		h.compile(r)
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
		if err := r.policies.RoomFor(r.Kind.Kind, r.Namespace, r.Name); err != nil {
			r.deny(metav1.StatusReasonForbidden, "", err.Error())
			return nil //nolint:nilerr // it is the verdict
		}
	}
	if r.Operation != v1alpha1.OperationDelete && strings.HasSuffix(r.Kind.Kind, "OverridePolicy") {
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
		problems = policies.NullsInMerges(r.Object)
	}
	if applied := policies.LastApplied(r.object()); problems == nil && (r.OldObject == nil || !reflect.DeepEqual(applied, policies.LastApplied(r.oldObject()))) {
		problems = policies.NullsInMerges(applied)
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
	switch r.Kind.Kind {
	case "PlacementPolicy", "ClusterPlacementPolicy":
		spec, err := decodeSpec[v1alpha1.PlacementPolicySpec](r)
		if err != nil {
			return err
		}
		h.compile(r)
		needs = h.scope(r).placementPolicyNeeds(spec)
	case "OverridePolicy", "ClusterOverridePolicy":
		spec, err := decodeSpec[v1alpha1.OverridePolicySpec](r)
		if err != nil {
			return err
		}
		h.compile(r)
		needs = h.scope(r).overridePolicyNeeds(spec)
	case "ReplicaSchedulingPreference":
		spec, err := decodeSpec[v1alpha1.ReplicaSchedulingPreferenceSpec](r)
		if err != nil {
			return err
		}
		h.compile(r)
		needs = h.scope(r).preferenceNeeds(spec)
	case "Placement":
		spec, err := decodeSpec[v1alpha1.PlacementSpec](r)
		if err != nil {
			return err
		}
		h.checkHandWritten(r, spec.Target)
		needs, gate = h.scope(r).placementNeeds(spec), func() error { return h.gatePlacement(ctx, r, spec) }
	case "Override":
		spec, err := decodeSpec[v1alpha1.OverrideSpec](r)
		if err != nil {
			return err
		}
		h.checkHandWritten(r, spec.Target)
		needs, gate = h.scope(r).overrideNeeds(spec), func() error { return h.gateOverride(ctx, r, spec) }
	}
	if err := h.authorize(ctx, r, needs); err != nil || gate == nil || len(r.denials) > 0 {
		return err
	}
	return gate()
}

func decodeSpec[Spec any](r *review) (*Spec, error) {
	content, _ := r.Object["spec"].(map[string]any)
	spec := new(Spec)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, spec); err != nil {
		return nil, fmt.Errorf("decoding the %s: %w", r.Kind.Kind, err)
	}
	return spec, nil
}

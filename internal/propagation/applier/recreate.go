package applier

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// rejectsFields tells the member's validation from its admission policies, which name no field.
func rejectsFields(err error) bool {
	return apierrors.IsInvalid(err) && !outdated(err) &&
		slices.ContainsFunc(detailsOf(err).Causes, func(cause metav1.StatusCause) bool { return cause.Field != "" })
}

// isImmutableChange reports whether nothing but the copy's present state is in the way of an update, in
// whatever words the member says so.
func (t *task) isImmutableChange(ctx context.Context, u refusedUpdate) bool {
	_, err := t.client.Create(ctx, stamp(t.applier.opts.HubID, t.desired.Object, u.record), metav1.CreateOptions{DryRun: onlyTry, FieldManager: FieldManager})
	if !apierrors.IsAlreadyExists(err) {
		return false // it is no more welcome as a new object
	}
	if _, err = t.merge(ctx, u.live, t.recordPatch(u.record), onlyTry); err != nil {
		return false // the member takes no update at all
	}
	// A plain write drops what others have set, so it passes if the change only conflicts with that.
	u.record.Replaced = true
	return rejectsFields(t.try(ctx, u.obj, u.record, u.live))
}

// immutable deals with a copy that cannot be updated.
func (t *task) immutable(ctx context.Context, live *unstructured.Unstructured, refusal error) result {
	switch {
	case t.typ.Health(ctx, live).Finished:
		return result{Refused, "an immutable field changed, and the copy has finished, so it is not run again: " + Describe(t.key, refusal)}
	case !t.desired.Recreate || t.key.IsNamespace() || t.key.IsCRD() || t.applier.asCopy(live) == nil:
		return result{Refused, "an immutable field changed: " + Describe(t.key, refusal)}
	default:
		return t.recreate(ctx, live)
	}
}

// recreate deletes a copy, so that the order creates it anew.
func (t *task) recreate(ctx context.Context, live *unstructured.Unstructured) result {
	if err := t.delete(ctx, live); err != nil {
		return t.failed(err)
	}
	return lingering
}

// isRefusal tells a refusal of what was asked from a server's trouble with answering.
func isRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsAlreadyExists(err)
}

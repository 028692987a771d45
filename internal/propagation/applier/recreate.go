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

// wouldCreate reports whether the member would accept the desired object if its name were free. An
// object that is valid when new and invalid as an update changes an immutable field, in whatever
// words the member says so.
func (t *task) wouldCreate(ctx context.Context) bool {
	obj := stamp(t.applier.opts.HubID, t.desired.Object, t.desired.Record)
	_, err := t.client.Create(ctx, obj, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: FieldManager})
	return apierrors.IsAlreadyExists(err)
}

// immutable deals with a copy that cannot be updated.
func (t *task) immutable(ctx context.Context, live *unstructured.Unstructured, refusal error) result {
	switch {
	case t.typ.Health(ctx, live).Finished:
		return result{Refused, "an immutable field changed, and the copy has finished, so it is not run again: " + Describe(t.key, refusal)}
	case !t.desired.Recreate || t.key.IsNamespace() || t.key.IsCRD() || t.applier.sight(live) == nil:
		return result{Refused, "an immutable field changed: " + Describe(t.key, refusal)}
	default:
		return t.recreate(ctx, live)
	}
}

// recreate deletes a copy, so that the standing order creates it anew.
func (t *task) recreate(ctx context.Context, live *unstructured.Unstructured) result {
	if err := t.delete(ctx, live); err != nil {
		return t.failed(err)
	}
	return lingering
}

package applier

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/policies"
)

// Describe words the failure of a write of an object. A server's policies can quote any part of a
// Secret, so of an answer about one it gives only the reason and the fields.
func Describe(key policies.Key, err error) string {
	var answer apierrors.APIStatus
	if !key.IsSecret() || !errors.As(err, &answer) {
		return err.Error()
	}
	parts := []string{cmp.Or(string(answer.Status().Reason), fmt.Sprint("status ", answer.Status().Code))}
	for _, cause := range detailsOf(err).Causes {
		if cause.Field != "" {
			parts = append(parts, cause.Field+": "+string(cause.Type))
		}
	}
	return strings.Join(parts, ", ") + "; the server's words are left out, since they could quote the Secret (kubectl apply --dry-run=server there shows them)"
}

func answered(err error) bool {
	var status apierrors.APIStatus
	return errors.As(err, &status)
}

func detailsOf(err error) metav1.StatusDetails {
	var status apierrors.APIStatus
	if errors.As(err, &status) && status.Status().Details != nil {
		return *status.Status().Details
	}
	return metav1.StatusDetails{}
}

func lacksNamespace(err error) bool {
	details := detailsOf(err)
	return apierrors.IsNotFound(err) && details.Kind == "namespaces" || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

// outdated reports whether a precondition failed, because the object is no longer as it was seen.
func outdated(err error) bool {
	for _, cause := range detailsOf(err).Causes {
		if cause.Field == "metadata.uid" {
			return true
		}
	}
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// rejectsFields tells the member's validation from its admission policies, which name no field.
func rejectsFields(err error) bool {
	return apierrors.IsInvalid(err) && !outdated(err) &&
		slices.ContainsFunc(detailsOf(err).Causes, func(cause metav1.StatusCause) bool { return cause.Field != "" })
}

// isRefusal tells a refusal of what was asked from a server's trouble with answering.
func isRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsAlreadyExists(err)
}

func isUnexplained(err error) bool {
	return apierrors.IsInternalError(err) && apierrors.ReasonForError(err) == metav1.StatusReasonUnknown
}

// unknowable reports whether a failed request may yet have had its effect.
func unknowable(err error) bool {
	return !errors.Is(err, errNotPermitted) && (!answered(err) || apierrors.IsTimeout(err))
}

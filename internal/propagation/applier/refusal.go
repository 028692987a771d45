package applier

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Describe words the failure of a write of an object. A server's policies can quote any part of a
// Secret, so of an answer about one it gives only the reason and the fields.
func Describe(key Key, err error) string {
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

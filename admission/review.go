package admission

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// review is one request and the verdict that the checks build up for it.
type review struct {
	Request
	Verdict
}

// objectNamespace is empty for a Namespace, whose requests carry its own name there.
func (r *review) objectNamespace() string {
	if r.Resource.Group == "" && r.Resource.Resource == "namespaces" {
		return ""
	}
	return r.key.Namespace
}

// keepsSpec is true of an update that changes only metadata.
func (r *review) keepsSpec() bool {
	return r.Operation == v1alpha1.OperationUpdate && reflect.DeepEqual(r.Object.Object["spec"], r.OldObject.Object["spec"])
}

func (r *review) deny(reason metav1.StatusReason, field, message string) {
	r.Denials = append(r.Denials, Denial{reason, field, oneLine(message)})
}

func (r *review) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, oneLine(fmt.Sprintf(format, args...)))
}

// record acts on violations as their policies say. Each message starts with the prefix.
func (r *review) record(prefix string, violations []policies.Violation) {
	if r.Violations == nil {
		r.Violations, r.Denials = slices.Clip(violations), slices.Grow(r.Denials, len(violations))
	} else {
		r.Violations = append(r.Violations, violations...)
	}
	for _, v := range violations {
		switch {
		case v.Denies():
			r.deny(v.Reason, v.FieldPath, prefix+v.String())
		case v.Action == v1alpha1.ActionAudit:
		case v.Exception != "":
			r.warnf("%s%s: %s (excused by PolicyException %s)", prefix, v.Policy, v.Message, v.Exception)
		default:
			r.warnf("%s%s", prefix, v)
		}
	}
}

// oneLine replaces control characters. The API server drops a warning that has one, and a terminal
// would obey it.
func oneLine(text string) string {
	printable := true
	for _, c := range []byte(text) {
		printable = printable && ' ' <= c && c <= '~'
	}
	if printable {
		return text
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, text)
}

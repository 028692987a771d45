package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
)

// HowToAllowTakeOver ends a message with the command that gives the permission.
func HowToAllowTakeOver(namespace, member string) string {
	return fmt.Sprintf("an administrator allows it on the hub with: kubectl annotate --overwrite namespace %s %s=true", namespace, v1alpha1.TakeOverAnnotation(member))
}

// CopyID binds a copy's annotation to one hub and one name.
func CopyID(hubID string, kind schema.GroupKind, namespace, name string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{hubID, kind.Group, kind.Kind, namespace, name}, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// CopyMarks is the part of a copy's annotation that matters outside propagation.
type CopyMarks struct {
	ID   string `json:"id"`
	Tick string `json:"tick"`
}

// MarksOf is empty for an object whose annotation is missing or cannot be read.
func MarksOf(onMember metav1.Object) (marks CopyMarks) {
	if json.Unmarshal([]byte(onMember.GetAnnotations()[v1alpha1.CopyAnnotation]), &marks) != nil {
		return CopyMarks{}
	}
	return marks
}

// ManagesNamespace reports whether a hub created or took over a member's Namespace, and has not released it.
func ManagesNamespace(hubID string, onMember metav1.Object) bool {
	return onMember.GetLabels()[v1alpha1.ManagedByLabel] == hubID &&
		MarksOf(onMember).ID == CopyID(hubID, schema.GroupKind{Kind: "Namespace"}, "", onMember.GetName())
}

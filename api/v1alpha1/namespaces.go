package v1alpha1

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// IsReservedNamespace reports whether a namespace is Kubernetes' or celfed's own. Nothing is carried
// from one of those to another cluster.
func IsReservedNamespace(name string) bool {
	return strings.HasPrefix(name, "kube-") || name == SystemNamespace || strings.HasPrefix(name, MemberNamespacePrefix)
}

// TakeOverAnnotation returns the annotation of the hub's Namespace that lets celfed into one member's.
// Its value is "true". A name that is too long for a key ends in a hash.
func TakeOverAnnotation(member string) string {
	key := KeyPrefix + "take-over." + member
	if longest := len(KeyPrefix) + validation.LabelValueMaxLength; len(key) > longest {
		sum := sha256.Sum256([]byte(member))
		return key[:longest-2*8] + hex.EncodeToString(sum[:8])
	}
	return key
}

// AllowsTakeOver reports whether the hub's Namespace lets celfed into the member's own of that name.
func AllowsTakeOver(onHub metav1.Object, member string) bool {
	return onHub.GetAnnotations()[TakeOverAnnotation(member)] == "true"
}

package policies

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	k8svalidation "k8s.io/apimachinery/pkg/util/validation"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/internal/match"
)

// Key identifies an object. Namespace is empty for a cluster-scoped one. Copies store keys as JSON.
type Key struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// KeyOf returns an object's key.
func KeyOf(obj *unstructured.Unstructured) Key {
	return Key{obj.GroupVersionKind().Group, obj.GetKind(), obj.GetNamespace(), obj.GetName()}
}

// KeyIn returns the key of a target in a namespace.
func KeyIn(namespace string, target v1alpha1.Target) Key {
	return Key{schema.FromAPIVersionAndKind(target.APIVersion, target.Kind).Group, target.Kind, namespace, target.Name}
}

// NamespaceKey returns the key of the Namespace with that name.
func NamespaceKey(name string) Key { return Key{Kind: "Namespace", Name: name} }

// IsNamespace reports whether the key is a Namespace's.
func (k Key) IsNamespace() bool { return k.Group == "" && k.Kind == "Namespace" }

// IsSecret reports whether the key is a Secret's.
func (k Key) IsSecret() bool { return k.Group == "" && k.Kind == "Secret" }

// CRDKey returns the key of the CustomResourceDefinition that defines a resource.
func CRDKey(resource schema.GroupResource) Key {
	return Key{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: resource.String()}
}

// Tenant names whose turn in a queue the key takes: its namespace's, which for a Namespace is its own.
func (k Key) Tenant() string {
	if k.IsNamespace() {
		return k.Name
	}
	return k.Namespace
}

// IsData reports whether the key is of a kind that holds a workload's data, which is under the workload's Guardrails too.
func (k Key) IsData() bool {
	return k.IsConfiguration() || k.Group == "" && k.Kind == "PersistentVolumeClaim"
}

// IsCRD reports whether the key is a CustomResourceDefinition's.
func (k Key) IsCRD() bool { return k.GroupKind() == CRDKey(schema.GroupResource{}).GroupKind() }

// IsConfiguration reports whether the key is a ConfigMap's or a Secret's: data without a status.
func (k Key) IsConfiguration() bool { return k.IsSecret() || k.Group == "" && k.Kind == "ConfigMap" }

// IsWithin reports whether the object is, or is in, one of the namespaces that a member is limited to.
// It is true if there is no such limit.
func (k Key) IsWithin(limits v1alpha1.MemberLimits) bool {
	namespace := k.Namespace
	if k.IsNamespace() {
		namespace = k.Name
	}
	return len(limits.Namespaces) == 0 || slices.Contains(limits.Namespaces, namespace)
}

// GroupKind returns the source's type.
func (k Key) GroupKind() schema.GroupKind { return schema.GroupKind{Group: k.Group, Kind: k.Kind} }

// String returns the key as messages show it, such as "Deployment shop/web".
func (k Key) String() string {
	if k.Namespace == "" {
		return k.Kind + " " + k.Name
	}
	return k.Kind + " " + k.Namespace + "/" + k.Name
}

// Short is String for a message whose reader knows the namespace: "Deployment web".
func (k Key) Short() string { return k.Kind + " " + k.Name }

// Compare orders keys by namespace, kind, name and group.
func (k Key) Compare(other Key) int {
	return cmp.Or(
		strings.Compare(k.Namespace, other.Namespace),
		strings.Compare(k.Kind, other.Kind),
		strings.Compare(k.Name, other.Name),
		strings.Compare(k.Group, other.Group),
	)
}

// PlacementName returns the name of the source's generated Placement and Override: a readable
// prefix, and a hash that tells apart the sources whose prefixes are equal.
func (k Key) PlacementName() types.NamespacedName {
	sum := sha256.Sum256([]byte(k.Group + "/" + k.Kind + "/" + k.Name))
	suffix := "-" + hex.EncodeToString(sum[:4])

	prefix := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(k.Name+"-"+k.Kind))
	prefix = strings.Trim(prefix, "-")
	prefix = prefix[:min(len(prefix), k8svalidation.DNS1123SubdomainMaxLength-len(suffix))]

	return types.NamespacedName{Namespace: cmp.Or(k.Namespace, v1alpha1.SystemNamespace), Name: prefix + suffix}
}

func keyOf(subj *match.Subject) Key {
	return Key{subj.Kind.Group, subj.Kind.Kind, subj.Namespace, subj.Name}
}

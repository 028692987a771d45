package federated

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// OrdinalsPath returns the field names that lead to the ordinal of the first replica, if the kind has one.
func (t *Type) OrdinalsPath() []string {
	return t.stating(func(d *Definition) bool { return d.ordinals != nil }).ordinals
}

// HasOrdinals reports whether the kind numbers its replicas from an ordinal that can be set.
func (t *Type) HasOrdinals() bool { return t.OrdinalsPath() != nil }

// FirstOrdinal returns the ordinal of an object's first replica.
func (t *Type) FirstOrdinal(object *unstructured.Unstructured) int32 {
	first, _ := countAt(t.OrdinalsPath(), object)
	return first
}

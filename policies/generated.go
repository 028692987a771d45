package policies

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Generated returns, ready for the gate, an object that is made for a member rather than copied
// from a source. Nothing is stripped from it, and its kind needs no FederatedType.
func (s *Set) Generated(object *unstructured.Unstructured, namespace *corev1.Namespace, now time.Time) *Source {
	kind := object.GroupVersionKind()
	t := s.types[kind.GroupKind()]
	if t == nil {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		t = newType(&typeRules{Policy: &Policy{Name: plural.Resource}, kind: kind}, nil)
	}
	src := &Source{Object: object, Type: t, set: s, namespace: namespace, now: now, subject: s.newSubject(object, nil, namespace)}
	src.plain = &Copy{Object: object, source: src}
	src.intent, src.owned = &Intent{}, &ownership{} // no placement or override policy applies to it
	src.guardrails = s.forKind(src.subject.kind).guardrails
	src.counts = counts{undivided, undivided}
	return src
}

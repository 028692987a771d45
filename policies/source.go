package policies

import (
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/policies/internal/match"
	"github.com/celfed/celfed/policies/internal/render"
)

// Source is a hub object on its way to members, under one set at one moment.
type Source struct {
	// Object is the hub's object, which must not be changed.
	Object *unstructured.Unstructured
	Type   *federated.Type

	set        *Set
	namespace  *corev1.Namespace
	now        time.Time
	subject    *match.Subject
	plain      *Copy
	counts     counts
	guardrails []*validator

	withoutTenants bool
	// revised, if not nil, is the override policies of an earlier revision, which take the place of the set's.
	revised []*OverrideRules
	untyped bool    // see Recall
	export  *Export // set if it is a policy's native form

	hash   string
	owned  *ownership
	intent *Intent
	copies map[string]rendering
	// unedited is where every rendering starts, once there has been one.
	unedited render.Document
	// delivered is the patches of the previous decision, if that was for the source as it is.
	delivered []v1alpha1.ClusterPatch
}

// Source prepares an object for scheduling and delivery. The namespace is the
// object's on the hub, and now decides which exceptions have lapsed.
func (s *Set) Source(ctx context.Context, object *unstructured.Unstructured, namespace *corev1.Namespace, now time.Time) (*Source, error) {
	t := s.types[object.GroupVersionKind().GroupKind()]
	if t == nil {
		return nil, fmt.Errorf("%s has no FederatedType", object.GroupVersionKind().GroupKind())
	}
	src := &Source{Object: object, Type: t, set: s, namespace: namespace, now: now, subject: s.newSubject(withoutStatus(object), nil, namespace)}

	if err := t.Err(); err != nil {
		return nil, err
	}
	if _, err := t.Excludes(ctx, object); err != nil {
		return nil, err
	}
	stripped, err := t.Strip(ctx, object)
	if err != nil {
		return nil, err
	}
	templates, err := s.checkPods(t, stripped)
	if err != nil {
		return nil, err
	}
	src.plain = &Copy{Object: stripped, source: src, templates: templates}
	src.guardrails = s.forKind(src.subject.Kind).guardrails
	src.count()
	if src.Key().IsExport() {
		if err := src.asExport(); err != nil {
			return nil, err
		}
	}
	return src, nil
}

// withoutStatus is what decisions see of an object, since its status is itself a result of them.
func withoutStatus(object *unstructured.Unstructured) *unstructured.Unstructured {
	if _, has := object.Object["status"]; !has {
		return object
	}
	visible := maps.Clone(object.Object)
	delete(visible, "status")
	return &unstructured.Unstructured{Object: visible}
}

func (src *Source) count() {
	replicas, _ := src.Type.Replicas(src.Object)
	if src.Type.CountsAsOne() {
		replicas = 1
	}
	completions, _ := src.Type.Completions(src.Object)
	src.counts = countsOf(v1alpha1.ClusterShare{Replicas: &replicas, Completions: &completions})
}

// Plain returns the copy that no override has changed.
func (src *Source) Plain() *Copy { return src.plain }

// Stripped returns the object without what makes sense only on the hub. It must
// not be changed.
func (src *Source) Stripped() *unstructured.Unstructured { return src.plain.Object }

// Inputs returns what the source was prepared with, so that others can be prepared alike.
func (src *Source) Inputs() (*Set, *corev1.Namespace, time.Time) {
	return src.set, src.namespace, src.now
}

// Key identifies the source.
func (src *Source) Key() Key { return keyOf(src.subject) }

// Indivisible reports whether the object must go whole to one cluster. When
// that cannot be told, it must.
func (src *Source) Indivisible(ctx context.Context) bool {
	return src.Type.Indivisible(ctx, src.Object)
}

// Generated returns, ready for the gate, an object that is made for a member rather than copied
// from a source. Nothing is stripped from it, and its kind needs no FederatedType.
func (s *Set) Generated(object *unstructured.Unstructured, namespace *corev1.Namespace, now time.Time) *Source {
	kind := object.GroupVersionKind()
	t := s.types[kind.GroupKind()]
	if t == nil {
		t = federated.Undeclared(kind)
	}
	src := &Source{Object: object, Type: t, set: s, namespace: namespace, now: now, subject: s.newSubject(object, nil, namespace)}
	src.plain = &Copy{Object: object, source: src}
	src.intent, src.owned = &Intent{}, &ownership{} // no placement or override policy applies to it
	src.guardrails = s.forKind(src.subject.Kind).guardrails
	src.counts = noCounts
	return src
}

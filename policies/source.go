package policies

import (
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Source is a hub object on its way to members, under one set at one moment.
type Source struct {
	// Object is the hub's object, which must not be changed.
	Object *unstructured.Unstructured
	Type   *Type

	set        *Set
	namespace  *corev1.Namespace
	now        time.Time
	subject    *subject
	plain      *Copy
	counts     counts
	guardrails []*validator

	withoutTenants bool

	hash   string
	owned  *ownership
	intent *Intent
	copies map[string]rendering
	draft  draft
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
	// Decisions must not see the status, which is itself a result of them.
	visible := object
	if _, has := object.Object["status"]; has {
		visible = &unstructured.Unstructured{Object: maps.Clone(object.Object)}
		delete(visible.Object, "status")
	}
	src := &Source{Object: object, Type: t, set: s, namespace: namespace, now: now, subject: s.newSubject(visible, nil, namespace)}

	if err := t.rules.usable(); err != nil {
		return nil, err
	}
	if _, err := t.excludes(ctx, object); err != nil {
		return nil, err
	}
	stripped, err := t.strip(ctx, object)
	if err != nil {
		return nil, err
	}
	if problems := s.CheckQuantities(stripped); len(problems) > 0 {
		return nil, problems[0]
	}
	src.plain = &Copy{Object: stripped, source: src}
	src.guardrails = s.forKind(src.subject.kind).guardrails
	replicas, _ := t.Replicas(object)
	completions, _ := t.Completions(object)
	src.counts = countsOf(&replicas, &completions)
	return src, nil
}

// Plain returns the copy that no override has changed.
func (src *Source) Plain() *Copy { return src.plain }

// Stripped returns the object without what makes sense only on the hub. It must
// not be changed.
func (src *Source) Stripped() *unstructured.Unstructured { return src.plain.Object }

// Circumstances returns what the source was prepared with, so that others can be prepared alike.
func (src *Source) Circumstances() (*Set, *corev1.Namespace, time.Time) {
	return src.set, src.namespace, src.now
}

// Key identifies the source.
func (src *Source) Key() Key { return src.subject.key() }

// Indivisible reports whether the object must go whole to one cluster. When
// that cannot be told, it must.
func (src *Source) Indivisible(ctx context.Context) bool {
	indivisible, err := src.Type.rules.holds(ctx, src.Type.rules.indivisible, src.Object)
	return indivisible || err != nil
}

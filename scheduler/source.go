package scheduler

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// Why there is no source to decide on.
var (
	errNotFederated = errors.New("is not federated")
	errGone         = errors.New("does not exist")
	errNeverPlaced  = errors.New("is an object that is never placed")
)

func isAbsent(err error) bool {
	return errors.Is(err, errNotFederated) || errors.Is(err, errGone) || errors.Is(err, errNeverPlaced)
}

// readSource sets the cycle's object, source and replicas, as far as it can.
func (cy *cycle) readSource(ctx context.Context) error {
	if !cy.federated(cy.Key) {
		return errNotFederated
	}
	if cy.object = cy.lookUp(cy.Key); cy.object == nil {
		return errGone
	}
	if !cy.Policies.Placeable(ctx, cy.object) {
		return errNeverPlaced
	}
	return cy.prepareSource(ctx)
}

func (cy *cycle) prepareSource(ctx context.Context) error {
	namespace, err := cy.namespace()
	if err != nil {
		return err
	}
	source, err := cy.Policies.Source(ctx, cy.object, namespace, cy.Now)
	if err != nil {
		return err
	}
	source.Recall(cy.recalled())
	if cy.tenantsFault != "" {
		source = source.WithoutTenants()
	}
	if servesPlatform(cy) {
		source.NeededByPlatform(ctx)
	}
	cy.source, cy.replicas = source, 1
	if n, counted := source.Type.Replicas(cy.object); counted {
		cy.replicas = n
	}
	if expiry, ok := cy.Policies.NextExpiry(cy.Now); ok {
		cy.retryBy(expiry)
	}
	return nil
}

// recalled returns the Placement that is in force for the source, or nil.
func (cy *cycle) recalled() *v1alpha1.Placement {
	if e := cy.ledger.Entry(cy.Key); len(cy.Stored) == 0 && e != nil {
		return e.Placement
	}
	return governing(cy.Stored).Placement
}

// isUntyped reports whether another object still does without its kind's shipped type, and so bears on no other.
func (cy *cycle) isUntyped(ctx context.Context, key policies.Key) bool {
	t, e := cy.Policies.Type(key.GroupKind()), cy.ledger.Entry(key)
	if t == nil || t.Undescribed() == nil || t.Undescribed().IsWorkload() || !e.IsPlaced() || e.Placement.Spec.Typed {
		return false
	}
	object := cy.lookUp(key)
	if object == nil {
		return false
	}
	source, err := cy.Policies.Source(ctx, object, nil, cy.Now)
	if err == nil {
		source.Recall(e.Placement)
	}
	return err == nil && source.IsUntyped()
}

// scales reports whether the source is an autoscaler.
func (cy *cycle) scales() bool {
	if cy.source == nil {
		return cy.Policies.IsAutoscaler(cy.Key)
	}
	return cy.source.Type.IsAutoscaler()
}

// hasCount reports whether the source has replicas to divide.
func (cy *cycle) hasCount() bool {
	_, counted := cy.source.Type.Replicas(cy.source.Object)
	return counted
}

// namespace is nil for a cluster-scoped source. It decodes only what selectors read, unless an expression can read more.
func (cy *cycle) namespace() (_ *corev1.Namespace, err error) {
	if cy.Key.Namespace == "" {
		return nil, nil
	}
	object, namespace := cy.namespaceObject(), &corev1.Namespace{}
	if cy.Policies.Reads().Any(engine.ReadsNamespace) {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, namespace)
	} else {
		namespace.Name = object.GetName()
		namespace.Labels, _, err = unstructured.NestedNullCoercingStringMap(object.Object, "metadata", "labels")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", policies.NamespaceKey(cy.Key.Namespace), err)
	}
	return namespace, nil
}

// namespaceObject returns the source's Namespace. One that is missing has only its name.
func (cy *cycle) namespaceObject() *unstructured.Unstructured {
	if cy.home == nil {
		key := policies.NamespaceKey(cy.Key.Namespace)
		cy.lookUp(key)
		if cy.home, _ = cy.Objects.Get(key); cy.home == nil { // a terminating one still has its labels
			cy.home = bareNamespace(key.Name)
		}
	}
	return cy.home
}

func bareNamespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "Namespace",
		"metadata":   map[string]any{"name": name, "labels": map[string]any{corev1.LabelMetadataName: name}},
	}}
}

// surroundings is the hub as the gate sees it in one cycle.
type surroundings struct{ cy *cycle }

func (s surroundings) Object(_ context.Context, key policies.Key) *unstructured.Unstructured {
	switch {
	case key.IsNamespace():
		return s.cy.namespaceObject()
	case s.cy.overBudget: // rendering it could run a tenant's expression
		return nil
	default:
		return s.cy.lookUp(key)
	}
}

// Referrers adds the workloads that name the object only in what an override made of them.
func (s surroundings) Referrers(ctx context.Context, key policies.Key) []policies.Key {
	keys, known := s.cy.Objects.Referrers(key)
	s.cy.unknown = s.cy.unknown || !known
	keys = slices.Concat(keys, s.cy.ledger.Dependants(key).Sorted())
	return slices.DeleteFunc(keys, func(referrer policies.Key) bool { return s.cy.isUntyped(ctx, referrer) })
}

func (s surroundings) HandWritten(_ context.Context, key policies.Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch) {
	if !s.cy.ledger.Entry(key).IsHandWritten() {
		return nil, nil
	}
	e := s.cy.placementOf(key)
	return e.Placement, e.Overrides
}

package audit

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// Autoscalers is a cache of the hub's autoscalers.
type Autoscalers interface {
	Get(kind schema.GroupKind, namespace, name string) (obj *unstructured.Unstructured, known bool)
	Subscribe(func(kind schema.GroupKind, namespace, name string))
	Referrers(policies.Key) (keys []policies.Key, known bool)
	SubscribeReferrers(func(policies.Key))
}

var errNotListed = errors.New("the autoscalers are not listed yet")

// autoscalersOnly is the hub as the gate sees it in an audit. What is wrong with a Namespace or a
// dependency stands in the report on that, so only autoscalers bear on another object's.
type autoscalersOnly struct {
	*auditor
	policies *policies.Set
	// err is the first read that failed. No ruling counts then.
	err error
}

func (h *autoscalersOnly) Object(_ context.Context, key policies.Key) *unstructured.Unstructured {
	if !h.policies.IsAutoscaler(key) {
		return nil
	}
	object, _ := h.Autoscalers.Get(key.GroupKind(), key.Namespace, key.Name) // Referrers has found it listed
	return object
}

func (h *autoscalersOnly) Referrers(_ context.Context, key policies.Key) []policies.Key {
	keys, known := h.Autoscalers.Referrers(key)
	if !known {
		h.err = errNotListed
	}
	return keys
}

func (h *autoscalersOnly) HandWritten(ctx context.Context, key policies.Key) (*v1alpha1.Placement, []v1alpha1.ClusterPatch) {
	placement, patches, err := h.decisionOn(ctx, key)
	if h.err = errors.Join(h.err, err); placement == nil || !placement.IsHandWritten() {
		return nil, nil
	}
	return placement, patches
}

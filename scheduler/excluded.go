package scheduler

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
)

// excluded decides on an object that can never be placed. One that a policy singles out gets a Placement that says why.
func (d *decider) excluded(ctx context.Context, object *unstructured.Unstructured) Decision {
	rule := d.Policies.SingledOutBy(ctx, object, func() (namespace *corev1.Namespace) {
		if d.Key.Namespace != "" {
			namespace, _ = d.readNamespace() // without it, a namespace selector does not match
		}
		return namespace
	})
	if rule == nil {
		return d.unselected()
	}
	p := d.newPlacement()
	if d.previous != nil && !d.isWithdrawn() {
		p = d.withdraw("").Placement
	}
	p.Spec.Unselected, p.Status.Summary, d.Trace = true, summary(nil), false
	return d.finish(p, nil, nil, scheduled{v1alpha1.ReasonExcluded, fmt.Sprintf("%s selects it, but %s", rule, d.Policies.WhyUnplaced(ctx, object))})
}

package scheduler

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
)

// variant is one distinct rendering of the source, shared by the members that get it.
type variant struct {
	*policies.Copy
	needs []*gate.Object
	own   []v1alpha1.PatchOperation // see [policies.Copy.OwnPatch]

	size     *podSize // nil until it is asked for
	hasPods  bool
	requests corev1.ResourceList
}

func (d *decider) variantOf(rendered *policies.Copy, needs []*gate.Object) *variant {
	v, ok := d.variants[rendered]
	if !ok && rendered != nil {
		v = &variant{Copy: rendered, needs: needs, own: rendered.OwnPatch}
		d.variants[rendered] = v
	}
	return v
}

// measured returns v with its size, hasPods and requests set.
func (v *variant) measured() *variant {
	if v.size == nil {
		if spec := v.PodResources(); spec != nil {
			v.hasPods, v.requests = true, effectiveRequests(spec)
		}
		v.size = new(sizeOf(v.requests))
	}
	return v
}

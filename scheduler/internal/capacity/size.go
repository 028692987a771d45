package capacity

import (
	"hash/maphash"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/antiaffinity"
)

// Template is the Pods of one sort in each replica.
type Template struct {
	Spec   *corev1.PodSpec
	Labels labels.Set // needed only if the spec has an affinity
	Count  int32
}

// Size is what one replica takes: a Pod, or for some kinds several. It is immutable.
type Size struct{ parts []pods }

// pods is a number of Pods of one shape.
type pods struct {
	*pod
	count int64
}

// pod is a shape, ready for counting.
type pod struct {
	shape v1alpha1.PodShape
	id    string // equal for equal shapes
	// needs has its place among the member's `pods`, and no amount of 0.
	needs, limits amounts
	where         *constraints // nil: any Node without taints

	// The rest is not stored, and so is known only of the object that is being decided.
	key    key     // equal for Pods that fit alike
	stated amounts // needs, without a member's defaults
	apart  antiaffinity.Rules
	traits *traits
}

func newPod(shape v1alpha1.PodShape) *pod {
	p := &pod{shape: shape, needs: needsOf(shape.Requests), limits: amountsOf(shape.Limits), where: constraintsOf(&shape)}
	id := append(p.limits.appendTo(p.needs.appendTo(make([]byte, 0, 128))), shape.PriorityClassName...)
	if p.where != nil {
		id = append(id, p.where.key.id...)
	}
	p.id, p.stated = string(id), p.needs
	p.key = keyOf(p.id)
	return p
}

func needsOf(requests corev1.ResourceList) amounts {
	needs := slices.DeleteFunc(amountsOf(requests), func(a amount) bool { return a.units == 0 || a.name == corev1.ResourcePods })
	return append(needs, amount{corev1.ResourcePods, 1})
}

// SizeOf measures a replica as a member would create it in a namespace. The quota may be nil.
func SizeOf(namespace string, templates []Template, quota *Quota) *Size {
	size := &Size{}
	for _, template := range templates {
		if template.Count > 0 {
			size.parts = append(size.parts, pods{measure(namespace, template, quota), int64(template.Count)})
		}
	}
	return size
}

func measure(namespace string, template Template, quota *Quota) *pod {
	spec := quota.withDefaults(template.Spec)
	shape := v1alpha1.PodShape{
		Requests: Larger(nil, PodRequests(spec)), Limits: Larger(nil, podLimits(spec)), PriorityClassName: spec.PriorityClassName,
		NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations,
	}
	if a := spec.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		shape.NodeAffinity = a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	}
	p := newPod(shape)
	p.apart, p.traits = antiaffinity.Of(namespace, template.Labels, spec), traitsOf(spec, &shape, quota)
	if spec != template.Spec {
		p.stated = needsOf(PodRequests(template.Spec))
	}
	if spec != template.Spec || p.apart.OnePerNode != "" || len(p.apart.Topologies) > 0 {
		id := append(p.stated.appendTo([]byte(p.id)), p.apart.OnePerNode...)
		for _, topology := range p.apart.Topologies {
			id = append(append(id, ','), topology...)
		}
		p.key = keyOf(string(id))
	}
	return p
}

// StoredSize reads a Placement's demand.
func StoredSize(demand *v1alpha1.Demand) *Size {
	size := &Size{}
	for _, part := range demand.Pods() {
		size.parts = append(size.parts, pods{newPod(part.PodShape), int64(max(part.Count, 0))})
	}
	return size
}

// isOnePod is true of an ordinary workload's.
func (s *Size) isOnePod() bool { return len(s.parts) == 1 && s.parts[0].count == 1 }

// Equal is false if other is nil.
func (s *Size) Equal(other *Size) bool {
	return other != nil && slices.EqualFunc(s.parts, other.parts, func(a, b pods) bool { return a.id == b.id && a.count == b.count })
}

// needs is the sum over the parts.
func (s *Size) needs() (total amounts) {
	for _, part := range s.parts {
		total = total.plus(float64(part.count), part.needs)
	}
	return total
}

// key identifies a value in a memo.
type key struct {
	hash uint64
	id   string
}

var seed = maphash.MakeSeed()

func keyOf(id string) key { return key{maphash.String(seed, id), id} }

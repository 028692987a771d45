package capacity

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/celfed/celfed/api/v1alpha1"
)

// maxConstraintBytes keeps one workload from filling the reservations that all shards share.
const maxConstraintBytes = 2 << 10

// DemandOf returns what covers each of some sizes.
func DemandOf(replicas int32, sizes []*Size) *v1alpha1.Demand {
	var parts []v1alpha1.DemandPart
	for _, size := range sizes {
		for i, part := range size.parts {
			next := v1alpha1.DemandPart{PodShape: part.stored(), Count: int32(part.count)}
			if i == len(parts) {
				parts = append(parts, next)
			} else {
				parts[i] = v1alpha1.DemandPart{PodShape: cover(parts[i].PodShape, next.PodShape), Count: max(parts[i].Count, next.Count)}
			}
		}
	}
	if len(parts) == 1 && parts[0].Count == 1 {
		return &v1alpha1.Demand{Replicas: replicas, PodShape: parts[0].PodShape}
	}
	return &v1alpha1.Demand{Replicas: replicas, Parts: parts}
}

func (p *pod) stored() v1alpha1.PodShape {
	shape := p.shape
	if p.where != nil && len(p.where.key.id) > maxConstraintBytes {
		shape.NodeSelector, shape.NodeAffinity, shape.Tolerations = nil, nil, tolerateAll()
	}
	return shape
}

func tolerateAll() []corev1.Toleration {
	return []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
}

// cover returns a shape that takes as much as either, on any Node that either can.
func cover(a, b v1alpha1.PodShape) v1alpha1.PodShape {
	same := equality.Semantic.DeepEqual
	a.Requests, a.Limits = Larger(a.Requests, b.Requests), Larger(a.Limits, b.Limits)
	a.NodeSelector = maps.Clone(a.NodeSelector)
	maps.DeleteFunc(a.NodeSelector, func(key, value string) bool { return b.NodeSelector[key] != value })
	if !same(a.NodeAffinity, b.NodeAffinity) {
		a.NodeAffinity = nil
	}
	if !slices.EqualFunc(a.Tolerations, b.Tolerations, func(x, y corev1.Toleration) bool { return x.MatchToleration(&y) }) {
		a.Tolerations = tolerateAll()
	}
	return a
}

package capacity

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// amounts holds quantities of resources: millicores for CPU, else whole units.
// They are floats so that no request, however large, can overflow a sum.
type amounts []amount

type amount struct {
	name  corev1.ResourceName
	units float64
}

func amountsOf(list corev1.ResourceList) amounts {
	all := make(amounts, 0, len(list)+1)
	for name, quantity := range list {
		all = append(all, amount{name, unitsOf(name, quantity)})
	}
	slices.SortFunc(all, func(a, b amount) int { return cmp.Compare(a.name, b.name) })
	return all
}

func unitsOf(name corev1.ResourceName, quantity resource.Quantity) float64 {
	const exactBelow = 1 << 52
	switch rough := quantity.AsApproximateFloat64(); {
	case rough <= 0:
		return 0
	case rough >= exactBelow:
		return exactBelow * 1000
	case name == corev1.ResourceCPU:
		return float64(quantity.MilliValue())
	default:
		return float64(quantity.Value())
	}
}

func (a amounts) of(name corev1.ResourceName) float64 {
	for i := range a {
		if a[i].name == name {
			return a[i].units
		}
	}
	return 0
}

// PodSize is what one Pod takes, its place among the member's `pods` included. No amount is 0.
type PodSize struct {
	id    string // equal for equal sizes
	needs amounts
}

// SizeOf takes a result of [PodRequests].
func SizeOf(requests corev1.ResourceList) PodSize {
	needs := slices.DeleteFunc(amountsOf(requests), func(a amount) bool { return a.units == 0 || a.name == corev1.ResourcePods })
	needs = append(needs, amount{corev1.ResourcePods, 1})
	id := make([]byte, 0, 128)
	for _, need := range needs {
		id = binary.BigEndian.AppendUint64(append(append(id, need.name...), '='), math.Float64bits(need.units))
	}
	return PodSize{string(id), needs}
}

// within returns how many such Pods fit in room.
func (s PodSize) within(room amounts) float64 { return s.withinTotal(room.of) }

func (s PodSize) withinTotal(room func(corev1.ResourceName) float64) float64 {
	n := float64(Unlimited)
	for _, need := range s.needs {
		n = min(n, math.Floor(room(need.name)/need.units))
	}
	return n
}

// requests is the inverse of SizeOf.
func (s PodSize) requests() corev1.ResourceList {
	requests := corev1.ResourceList{}
	for _, need := range s.needs {
		switch need.name {
		case corev1.ResourcePods:
		case corev1.ResourceCPU:
			requests[need.name] = *resource.NewMilliQuantity(int64(need.units), resource.DecimalSI)
		default:
			requests[need.name] = *resource.NewQuantity(int64(need.units), resource.BinarySI)
		}
	}
	return requests
}

// Equal is false if other is nil.
func (s PodSize) Equal(other *PodSize) bool { return other != nil && s.id == other.id }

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

// within returns how many times the amounts fit in room. None of them may be 0.
func (a amounts) within(room amounts) float64 { return a.withinTotal(room.of) }

func (a amounts) withinTotal(room func(corev1.ResourceName) float64) float64 {
	n := float64(Unlimited)
	for _, need := range a {
		n = min(n, math.Floor(room(need.name)/need.units))
	}
	return n
}

// plus may change a.
func (a amounts) plus(times float64, more amounts) amounts {
	for _, next := range more {
		at := slices.IndexFunc(a, func(x amount) bool { return x.name == next.name })
		if at < 0 {
			at, a = len(a), append(a, amount{name: next.name})
		}
		a[at].units += times * next.units
	}
	return a
}

// appendTo appends what is equal for equal amounts.
func (a amounts) appendTo(id []byte) []byte {
	for _, next := range a {
		id = binary.BigEndian.AppendUint64(append(append(id, next.name...), '='), math.Float64bits(next.units))
	}
	return append(id, ';')
}

// list is the inverse of amountsOf, apart from `pods`.
func (a amounts) list() corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, next := range a {
		switch next.name {
		case corev1.ResourcePods:
		case corev1.ResourceCPU:
			list[next.name] = *resource.NewMilliQuantity(int64(next.units), resource.DecimalSI)
		default:
			list[next.name] = *resource.NewQuantity(int64(next.units), resource.BinarySI)
		}
	}
	return list
}

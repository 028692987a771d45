package capacity

import (
	"maps"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Load is the Pods that were decided for a member and that its report leaves out.
type Load struct{ pods []pods }

// add takes a negative count to remove Pods.
func (l *Load) add(shape *pod, count int64) {
	at := slices.IndexFunc(l.pods, func(p pods) bool { return p.id == shape.id })
	if at < 0 {
		at, l.pods = len(l.pods), append(l.pods, pods{pod: shape})
	}
	if l.pods[at].count += count; l.pods[at].count == 0 {
		l.pods = slices.Delete(l.pods, at, at+1)
	}
}

// Loads has a load for each member that has any.
type Loads map[string]*Load

// Add takes a negative number to remove replicas.
func (l Loads) Add(member string, size *Size, replicas int64) {
	if replicas == 0 {
		return
	}
	pending := l[member]
	if pending == nil {
		pending = &Load{}
		l[member] = pending
	}
	for _, part := range size.parts {
		pending.add(part.pod, replicas*part.count)
	}
	if len(pending.pods) == 0 {
		delete(l, member)
	}
}

// Clone returns loads that no change to these alters.
func (l Loads) Clone() Loads {
	clone := make(Loads, len(l))
	for member, load := range l {
		clone[member] = &Load{slices.Clone(load.pods)}
	}
	return clone
}

// Equal is also false of the same Pods in another order.
func (l Loads) Equal(other Loads) bool {
	return maps.EqualFunc(l, other, func(a, b *Load) bool {
		return slices.EqualFunc(a.pods, b.pods, func(p, q pods) bool { return p.id == q.id && p.count == q.count })
	})
}

// Reservation is Pods of one shape, in a form that can be stored.
type Reservation struct {
	v1alpha1.PodShape `json:",inline"`

	// Pods is their number, by member.
	Pods map[string]int64 `json:"pods"`
}

// Reservations returns the loads of some members by shape, in a fixed order.
func (l Loads) Reservations(include func(member string) bool) []Reservation {
	byShape := map[string]Reservation{}
	for member, pending := range l {
		if !include(member) {
			continue
		}
		for _, p := range pending.pods {
			if _, known := byShape[p.id]; !known {
				shape := p.shape
				shape.Requests, shape.Limits = p.needs.list(), p.limits.list() // however they were written
				byShape[p.id] = Reservation{PodShape: shape, Pods: map[string]int64{}}
			}
			byShape[p.id].Pods[member] = p.count
		}
	}
	var all []Reservation
	for _, id := range slices.Sorted(maps.Keys(byShape)) {
		all = append(all, byShape[id])
	}
	return all
}

// LoadsOf is the inverse of [Loads.Reservations].
func LoadsOf(reservations []Reservation) Loads {
	loads := Loads{}
	for _, reservation := range reservations {
		size := StoredSize(&v1alpha1.Demand{PodShape: reservation.PodShape})
		for member, count := range reservation.Pods {
			loads.Add(member, size, max(count, 0))
		}
	}
	return loads
}

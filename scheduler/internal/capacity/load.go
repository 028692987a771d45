package capacity

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Load is the Pods that were decided for a member and that its report leaves out.
type Load struct {
	total amounts
	pods  []pods
}

// pods is a number of Pods of one size.
type pods struct {
	size  *PodSize
	count int64
}

// add takes a negative count to remove Pods.
func (l *Load) add(size *PodSize, count int64) {
	at := slices.IndexFunc(l.pods, func(p pods) bool { return p.size.id == size.id })
	if at < 0 {
		at, l.pods = len(l.pods), append(l.pods, pods{size: size})
	}
	if l.pods[at].count += count; l.pods[at].count == 0 {
		l.pods = slices.Delete(l.pods, at, at+1)
	}
	for _, need := range size.needs {
		at := slices.IndexFunc(l.total, func(a amount) bool { return a.name == need.name })
		if at < 0 {
			at, l.total = len(l.total), append(l.total, amount{name: need.name})
		}
		l.total[at].units += float64(count) * need.units
	}
}

// Loads has a load for each member that has any.
type Loads map[string]*Load

func (l Loads) Add(member string, size *PodSize, count int64) {
	if count == 0 {
		return
	}
	pending := l[member]
	if pending == nil {
		pending = &Load{}
		l[member] = pending
	}
	if pending.add(size, count); len(pending.pods) == 0 {
		delete(l, member)
	}
}

// Reservation is Pods of one size, in a form that can be stored.
type Reservation struct {
	// Requests is what one Pod takes.
	Requests corev1.ResourceList `json:"requests,omitempty"`
	// Pods is their number, by member.
	Pods map[string]int64 `json:"pods"`
}

// Reservations returns the loads of some members by size, in a fixed order.
func (l Loads) Reservations(include func(member string) bool) []Reservation {
	bySize := map[string]Reservation{}
	for member, pending := range l {
		if !include(member) {
			continue
		}
		for _, p := range pending.pods {
			if _, known := bySize[p.size.id]; !known {
				bySize[p.size.id] = Reservation{Requests: p.size.requests(), Pods: map[string]int64{}}
			}
			bySize[p.size.id].Pods[member] = p.count
		}
	}
	var all []Reservation
	for _, id := range slices.Sorted(maps.Keys(bySize)) {
		all = append(all, bySize[id])
	}
	return all
}

// LoadsOf is the inverse of [Loads.Reservations].
func LoadsOf(reservations []Reservation) Loads {
	loads := Loads{}
	for _, reservation := range reservations {
		size := SizeOf(reservation.Requests)
		for member, count := range reservation.Pods {
			loads.Add(member, &size, max(count, 0))
		}
	}
	return loads
}

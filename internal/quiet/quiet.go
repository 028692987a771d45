// Package quiet tells when an apply seems to be over. kubectl, Helm, Argo CD and Flux each choose their own order, and
// none marks the last object, so a first delivery waits until nothing new has reached the hub for a moment.
package quiet

import (
	"sync"
	"time"
)

// DefaultPeriod outlasts the gaps within one apply.
const DefaultPeriod = 2 * time.Second

// mostPeriods bounds the wait on a hub that is never quiet.
const mostPeriods = 5

// Hub remembers when something new last arrived. It is safe to share, and its zero value makes nothing wait.
type Hub struct {
	Period time.Duration

	mu      sync.Mutex
	stirred time.Time
}

// Stir notes a new object, or a change to the policies.
func (h *Hub) Stir(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if now.After(h.stirred) {
		h.stirred = now
	}
}

// Longest is the most that anything waits.
func (h *Hub) Longest() time.Duration { return mostPeriods * h.Period }

// Until returns when a wait that began at a time ends, if the hub is not stirred again.
func (h *Hub) Until(began time.Time) time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return began.Add(min(max(h.stirred.Sub(began), 0), h.Longest()-h.Period) + h.Period)
}

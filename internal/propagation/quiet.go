package propagation

import (
	"slices"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
)

// awaitQuiet stalls a hand-written Placement's first delivery until the rest of its apply has arrived, such as
// its Override or a Guardrail. The scheduler does that for its own.
func (c *controller) awaitQuiet(d *decision, before []v1alpha1.CopyStatus) {
	c.board.with(d.key, func(n *note) {
		if d.standing != placed || !d.placement.IsHandWritten() || n.admitted == d.placement.UID ||
			slices.ContainsFunc(before, func(entry v1alpha1.CopyStatus) bool { return entry.Revision != "" }) {
			n.arrived = time.Time{}
			return
		}
		if n.arrived.IsZero() {
			n.arrived = d.now
			c.Quiet.Stir(d.now)
		}
		if wait := c.Quiet.Until(n.arrived).Sub(d.now); wait > 0 {
			d.stall(reasonAwaitingDecision, "waits for the rest of its apply")
			c.plans.AddAfter(d.key, wait)
		} else {
			n.admitted = d.placement.UID
		}
	})
}

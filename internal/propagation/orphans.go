package propagation

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/propagation/applier"
)

// orphanGrace is how long the scheduler gets to place what no policy selects, such as a dependency.
const orphanGrace = 30 * time.Second

// isOrphaned reports whether copies have outlasted their Placement, and no policy will bring another.
// That happens when a write lands after the withdrawal was done, or when a deleted source's name is
// used again. What a person placed by hand is not orphaned while its source is the same.
func (c *controller) isOrphaned(ctx context.Context, d *decision, members ...string) bool {
	if d.standing != unmanaged || d.object == nil {
		return false
	}
	found := false
	for _, name := range members {
		if has := c.members.get(name).Observe(ctx, d.key).Copy; has != nil {
			if found = has.PinnedFor != d.sourceID(); !found {
				return false
			}
		}
	}
	if !found || !d.set.Placeable(ctx, d.object) {
		return found
	}
	c.board.await(d.key, applier.NamespaceKey(d.key.Namespace)) // its labels decide what selects the source
	intent, err := c.intentOf(ctx, d, d.object)
	return err == nil && len(intent.Placement) == 0 && len(intent.Missing) == 0 && intent.Overruled == ""
}

// staysOrphaned reports whether an object has been orphaned for the whole grace period.
func (c *controller) staysOrphaned(key applier.Key, isNow bool) (overdue bool) {
	c.board.with(key, func(n *note) {
		if !isNow {
			n.orphaned = time.Time{}
			return
		}
		if n.orphaned.IsZero() {
			n.orphaned = c.Clock.Now()
		}
		remaining := n.orphaned.Add(c.Quiet.Longest() + min(orphanGrace, c.HandoverTimeout)).Sub(c.Clock.Now())
		if overdue = remaining <= 0; !overdue {
			c.plans.AddAfter(key, remaining)
		}
	})
	return overdue
}

// isSourceAsCached asks the hub's API server itself which source has the name.
func (c *controller) isSourceAsCached(ctx context.Context, d *decision) bool {
	source := &metav1.PartialObjectMetadata{}
	source.SetGroupVersionKind(d.typ.Kind)
	return c.live.Get(ctx, client.ObjectKeyFromObject(d.object), source) == nil && source.UID == d.object.GetUID()
}

package propagation

import (
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// allowsTakeOver reports whether an administrator lets a placed object into a member's own namespace.
// Nothing in a Placement has a say, since tenants write those.
func (d *decision) allowsTakeOver(member string) bool {
	if d.key.IsNamespace() {
		return v1alpha1.AllowsTakeOver(d.object, member)
	}
	return d.namespace != nil && v1alpha1.AllowsTakeOver(d.namespace, member)
}

// whyClosed is empty unless need is a Namespace that waits for that permission. Its own Placement says
// so too, but tenants cannot read that.
func (c *controller) whyClosed(waiter, need applier.Key, member string) string {
	if made := c.board.await(waiter, need); made != nil {
		return made.closed[member]
	}
	return ""
}

package scheduler

import (
	"cmp"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/capacity"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// unlimited is the fit of a member that reports no capacity, and the default max.
const unlimited = capacity.Unlimited

// fit returns how many of the object's replicas a member has room for, on its Nodes and in the namespace's quotas.
func fit(cy *cycle, c *candidate) int64 {
	cy.reads.Fit = true
	quota := quotaOn(cy, c)
	if c.Room == nil && quota == nil {
		return unlimited
	}
	cy.reads.Room = true
	size, n := c.copy.sizeUnder(cy, quota), int64(unlimited)
	own := usageOn(cy, c.Member, c.previous, size)
	if c.Room != nil {
		n = cy.ledger.Fit(c.Member, size, own)
	}
	if quota != nil {
		if cy.reserved == nil {
			cy.reserved = cy.ledger.ReservedIn(cy.Key.Namespace)
		}
		n = min(n, quota.Fit(size, own, cy.reserved[c.Name]))
	}
	return n
}

func fitFor(cy *cycle, e *policies.Expression, c *candidate) int64 {
	if !e.Reads().Any(engine.ReadsFit) {
		return 0
	}
	return fit(cy, c)
}

// quotaOn returns nil if the member sets the object's namespace no limits.
func quotaOn(cy *cycle, c *candidate) *capacity.Quota { return c.Quotas[cy.Key.Namespace] }

// usageOn returns what the object already has on a member. An imported Placement does not say how
// large its Pods are, so they are taken to have today's size, and to be among the member's requests.
func usageOn(cy *cycle, m *snapshot.Member, had *v1alpha1.ClusterShare, size *capacity.Size) capacity.Usage {
	if had == nil || cy.previous.Spec.Demand != nil {
		return cy.recorded.UsageOn(m.Name)
	}
	running := int64(*cmp.Or(had.Replicas, &cy.replicas))
	if m.Room != nil {
		running = min(running, m.Room.MayInclude(size))
	}
	return capacity.Usage{Size: size, Decided: running}
}

// measurement is the size of a copy's replica under some LimitRanges.
type measurement struct {
	sizing string
	size   *capacity.Size
}

// sizeUnder takes the quota, or nil, of a member that gets the copy.
func (r *rendering) sizeUnder(cy *cycle, quota *capacity.Quota) *capacity.Size {
	sizing := quota.Sizing()
	for i := range r.sizes {
		if r.sizes[i].sizing == sizing {
			return r.sizes[i].size
		}
	}
	var templates []capacity.Template
	for _, template := range r.PodTemplates() {
		next := capacity.Template{Spec: template.Scheduling(), Count: template.Count}
		if next.Spec.Affinity != nil {
			next.Labels = template.Labels()
		}
		templates = append(templates, next)
	}
	size := capacity.SizeOf(cy.Key.Namespace, templates, quota)
	r.sizes = append(r.sizes, measurement{sizing, size})
	return size
}

func (r *rendering) hasPods() bool { return len(r.PodTemplates()) > 0 }

// demandOf returns nil if no chosen member's copy has Pods.
func demandOf(cy *cycle, placed []*candidate) *v1alpha1.Demand {
	var sizes []*capacity.Size
	for _, c := range placed {
		if c.state != chosen || !c.copy.hasPods() {
			continue
		}
		if size := c.copy.sizeUnder(cy, quotaOn(cy, c)); !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	return capacity.DemandOf(cy.replicas, sizes)
}

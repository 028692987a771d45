package scheduler

import (
	"cmp"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/capacity"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// unlimited is the fit of a member that reports no capacity, and the default max.
const unlimited = capacity.Unlimited

// fit returns how many of the object's replicas a member has room for.
func fit(cy *cycle, c *candidate) int64 {
	cy.readFit = true
	if c.Room == nil {
		return unlimited
	}
	cy.reads.Room = true
	size := c.copy.measured().size
	return cy.ledger.Fit(c.Member, *size, usageOn(cy, c.Member, c.previous, size))
}

func fitFor(cy *cycle, e *policies.Expression, c *candidate) int64 {
	if !e.Reads().Any(engine.ReadsFit) {
		return 0
	}
	return fit(cy, c)
}

// usageOn returns what the object already has on a member. An imported Placement does not say how
// large its Pods are, so they are taken to have today's size, and to be among the member's requests.
func usageOn(cy *cycle, m *snapshot.Member, had *v1alpha1.ClusterShare, size *capacity.PodSize) capacity.Usage {
	if had == nil || m.Room == nil || cy.previous.Spec.Demand != nil {
		return cy.ledger.Entry(cy.Key).UsageOn(m.Name)
	}
	running := int64(*cmp.Or(had.Replicas, &cy.replicas))
	return capacity.Usage{Size: size, Decided: min(running, m.Room.MayInclude(*size))}
}

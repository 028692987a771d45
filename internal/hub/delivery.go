package hub

import (
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/internal/hub/scheduling"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/hub/sources"
	"github.com/celfed/celfed/internal/propagation"
	"github.com/celfed/celfed/internal/quiet"
	"github.com/celfed/celfed/policies/federated"
)

// delivery is what the scheduler and propagation of one shard run on.
type delivery struct {
	shard     shard.Shard
	manager   manager.Manager
	informers *informers.Pool
	policies  policystore.Scoped
	metrics   prometheus.Registerer
}

func (h *hub) setupDelivery(d delivery) error {
	cached := sources.New(h.policies, d.informers, func(*federated.Type) bool { return true })
	calm := &quiet.Hub{Period: h.options.QuietPeriod.Duration}
	if h.options.runs(Scheduler) {
		err := scheduling.Setup(d.manager, scheduling.Options{
			HubID:              h.options.HubID,
			Shard:              d.shard,
			Policies:           d.policies,
			Sources:            cached,
			Quiet:              calm,
			Probed:             h.options.runs(Membership),
			UnschedulableAfter: h.options.UnschedulablePeriod.Duration,
			Metrics:            d.metrics,
			Clock:              h.clock,
		})
		if err != nil {
			return fmt.Errorf("setting up %s: %w", Scheduler, err)
		}
	}
	if h.options.runs(Propagation) {
		err := propagation.Setup(d.manager, propagation.Options{
			HubID:           h.options.HubID,
			Dedicated:       h.options.Dedicated,
			Owns:            d.shard.Owns,
			Policies:        d.policies,
			Sources:         cached,
			Quiet:           calm,
			HandoverTimeout: h.options.HandoverTimeout.Duration,
			Metrics:         d.metrics,
			Clock:           h.clock,
		})
		if err != nil {
			return fmt.Errorf("setting up %s: %w", Propagation, err)
		}
	}
	return d.manager.Add(cached)
}

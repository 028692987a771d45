// Package scheduling runs the scheduler against a hub. It follows sources, policies, members and
// Placements (watch.go), has package scheduler decide on what they affect (reconcile.go), and writes
// the difference (write.go). First decisions wait for the rest of their apply (arrivals.go), and long ones
// keep no other waiting (aside.go). Shards tell each other of the room that they take (room.go). It holds
// no scheduling logic of its own.
package scheduling

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/hub/sources"
	"github.com/celfed/celfed/internal/quiet"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// workers is the number of writes in flight. Decisions themselves are made one at a time, unless they take long.
const workers = 8

// Options configure the controller.
type Options struct {
	// HubID marks the Placements and Overrides that this hub generates.
	HubID string
	// Shard is the part of the hub to decide on. The default is all of it.
	Shard    shard.Shard
	Policies policystore.Scoped
	Sources  *sources.Cache
	Quiet    *quiet.Hub
	// Probed says that something probes the members, so one without conditions is not ready yet.
	Probed bool
	// UnschedulableAfter is [scheduler.Input]'s.
	UnschedulableAfter time.Duration
	Metrics            prometheus.Registerer
	Clock              clock.PassiveClock
}

type controller struct {
	Options
	cache cache.Cache
	hub   client.Client
	live  client.Reader

	queue      *fairqueue.Queue[policies.Key]
	placements *placements
	recounts   *recounts
	edits      edits
	metrics    *metrics

	// mu makes a decision and its entry in the ledger one step, so that two never count on the same room.
	// It is never held during a request.
	mu        sync.Mutex
	ledger    *scheduler.Ledger
	fleet     *scheduler.Fleet
	standings standings
	asides    map[string]*aside                 // by tenant
	inLine    map[string]sets.Set[policies.Key] // for a turn aside, by tenant
	arrivals  arrivals
	// usageChanged is raised by whatever may change a FleetQuota's status.
	usageChanged worker.Signal

	room room
}

// Setup adds the controller to a manager.
func Setup(mgr manager.Manager, options Options) error {
	return mgr.Add(&controller{
		Options: options,
		cache:   mgr.GetCache(), hub: mgr.GetClient(), live: mgr.GetAPIReader(),
		fleet: scheduler.NewFleet(nil), standings: standings{}, asides: map[string]*aside{}, inLine: map[string]sets.Set[policies.Key]{},
		usageChanged: worker.NewSignal(), edits: edits{made: worker.NewSignal()},
		placements: newPlacements(), recounts: newRecounts(), arrivals: newArrivals(), room: room{turn: semaphore.NewWeighted(1)},
	})
}

// Start runs until ctx ends, and returns when the last write has.
func (c *controller) Start(ctx context.Context) error {
	log := logr.FromContextOrDiscard(ctx).WithName("scheduler")
	ctx, stop := context.WithCancel(logr.NewContext(ctx, log))
	c.queue = fairqueue.New(policies.Key.Tenant, workqueue.NewTypedItemExponentialFailureRateLimiter[policies.Key](20*time.Millisecond, 30*time.Second))
	defer c.queue.ShutDown()
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	c.metrics = newMetrics(c)
	if err := errors.Join(c.Metrics.Register(c.metrics), c.watch(ctx, &running)); err != nil && ctx.Err() == nil {
		return err
	}
	worker.Pool[policies.Key]{Queue: c.queue, Workers: workers, Do: c.reconcile, Expected: isRace}.Run(ctx)
	return nil
}

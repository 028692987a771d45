// Package propagation carries out Placements: it writes each source's copies to its members, behind
// the gate, withdraws the ones that are no longer wanted, and reports how they fare.
//
// Each object goes round one loop. Its decision is loaded from the hub's caches (decision.go) and
// put beside what is seen on the members (round.go), and beside its history if it has a rollout
// (release.go). Package rollout chooses a step for each member. The steps become orders for the members' appliers (reconcile.go), which work on their own and ask
// again before each write (permit.go). Package status words what came of them, and that is published
// in batches (publish.go).
package propagation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/internal/propagation/brake"
	"github.com/celfed/celfed/internal/propagation/history"
	"github.com/celfed/celfed/internal/propagation/pull"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/quiet"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

// DefaultMemberQPS is the default of Options.MemberQPS.
const DefaultMemberQPS = 500

const (
	planners   = 4
	publishers = 8
	connectors = 4
	recorders  = 4
)

// Options configure propagation.
type Options struct {
	// HubID marks this hub's Placements and copies.
	HubID string
	// Dedicated says that the hub runs no workloads, so the sum of the copies' statuses is written
	// to each source.
	Dedicated bool
	// Owns limits it to one shard's objects. The manager's cache must hold only their Placements and
	// Works. The default is all.
	Owns     func(policies.Key) bool
	Policies Policies
	Sources  Sources

	// HandoverTimeout is how long an old copy waits for its replacement, where the Placement does
	// not say. The default is no limit.
	HandoverTimeout time.Duration
	// Quiet holds back a hand-written Placement's first copies. The default is not to.
	Quiet *quiet.Hub
	// MemberQPS is the most requests a second to any one member. The default is DefaultMemberQPS.
	MemberQPS float32
	// Metrics receives the metrics. The default is to export none.
	Metrics prometheus.Registerer
	// Clock is the real one by default.
	Clock clock.PassiveClock
}

// Policies gives the policies in force.
type Policies interface {
	// Current is nil until the stored policies are compiled.
	Current() *policies.Set
	// AwaitCompiled returns when Current has the changes that the hub has told of so far.
	AwaitCompiled(context.Context)
	// Subscribe has a function called after each change.
	Subscribe(func())
	// LastEdit tells such a function what the change was.
	LastEdit() *policies.Edit
}

// Sources is a cache of the hub's objects of every enabled type.
type Sources interface {
	// Get returns a read-only object, or nil. known is false while the kind is not synced.
	Get(kind schema.GroupKind, namespace, name string) (obj *unstructured.Unstructured, known bool)
	// List returns a kind's objects, read-only.
	List(kind schema.GroupKind) []*unstructured.Unstructured
	// Subscribe has a function called after each change.
	Subscribe(func(kind schema.GroupKind, namespace, name string))
	// Referrers returns the objects that refer to one, as the gate counts them. known is false while that cannot be told.
	Referrers(policies.Key) (keys []policies.Key, known bool)
	// SubscribeReferrers has a function called for each object that gains or loses one.
	SubscribeReferrers(func(policies.Key))
}

// controller is safe for concurrent use. Its queues hand each key to one worker at a time.
type controller struct {
	Options
	log    logr.Logger
	cache  cache.Cache
	hub    client.Client
	live   client.Reader
	mapper meta.RESTMapper

	plans      *fairqueue.Queue[policies.Key]
	statuses   workqueue.TypedRateLimitingInterface[policies.Key]
	members    *members
	dispatcher *pull.Dispatcher
	tracker    *tracker
	brake      *brake.Brake
	metrics    *metrics

	history  *history.Store
	records  workqueue.TypedRateLimitingInterface[policies.Key]
	choresMu sync.Mutex
	chores   map[policies.Key][]chore
}

// Setup adds propagation to a manager.
func Setup(mgr ctrl.Manager, opts Options) error {
	if opts.HubID == "" || opts.Policies == nil || opts.Sources == nil {
		return errors.New("propagation needs a hub ID, policies and sources")
	}
	if opts.Owns == nil {
		opts.Owns = func(policies.Key) bool { return true }
	}
	opts.HandoverTimeout = cmp.Or(opts.HandoverTimeout, rollout.NoTimeout)
	opts.Clock = cmp.Or[clock.PassiveClock](opts.Clock, clock.RealClock{})
	opts.Quiet = cmp.Or(opts.Quiet, &quiet.Hub{})
	opts.MemberQPS = cmp.Or(opts.MemberQPS, DefaultMemberQPS)
	return mgr.Add(&controller{
		Options: opts,
		log:     mgr.GetLogger().WithName("propagation"),
		cache:   mgr.GetCache(), hub: mgr.GetClient(), live: mgr.GetAPIReader(), mapper: mgr.GetRESTMapper(),
	})
}

// Start runs until ctx ends, and returns when the last write has.
func (c *controller) Start(ctx context.Context) error {
	ctx, stop := context.WithCancel(logr.NewContext(ctx, c.log))
	defer stop()
	c.plans = fairqueue.New(policies.Key.Tenant, backoff[policies.Key](10*time.Second))
	c.statuses = fairqueue.New(policies.Key.Tenant, backoff[policies.Key](time.Minute))
	c.records, c.chores = fairqueue.New(policies.Key.Tenant, backoff[policies.Key](time.Minute)), map[policies.Key][]chore{}
	c.tracker = newTracker(c.plans)
	c.brake = brake.New(c.live, c.hub, c.Clock, c.tracker.sweep)
	c.members = newMembers(c)
	c.metrics = newMetrics(c)
	c.dispatcher = c.newDispatcher()
	defer c.plans.ShutDown()
	defer c.statuses.ShutDown()
	defer c.records.ShutDown()
	defer c.members.queue.ShutDown()
	if err := c.metrics.register(c.Metrics); err != nil {
		return fmt.Errorf("registering propagation's metrics: %w", err)
	}
	if err := c.openHistory(ctx); err != nil {
		return nil //nolint:nilerr // it fails only by being stopped
	}
	if err := c.watchHub(ctx); err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // being stopped is not a failure
		}
		return err
	}
	_ = worker.Contain(ctx, func() error { return c.brake.Refresh(ctx) }) // until it succeeds, no copy is withdrawn or overwritten
	var running sync.WaitGroup
	running.Go(func() { c.brake.Run(ctx) })
	running.Go(func() {
		worker.Pool[string]{Queue: c.members.queue, Workers: connectors, Do: c.members.connect}.Run(ctx)
	})
	running.Go(func() { worker.Pool[policies.Key]{Queue: c.plans, Workers: planners, Do: c.reconcile}.Run(ctx) })
	running.Go(func() { worker.Pool[policies.Key]{Queue: c.statuses, Workers: publishers, Do: c.publish}.Run(ctx) })
	running.Go(func() { worker.Pool[policies.Key]{Queue: c.records, Workers: recorders, Do: c.recordHistory}.Run(ctx) })
	running.Go(func() { c.followExpiries(ctx) })
	running.Wait()
	c.members.running.Wait()
	return nil
}

// openHistory tries until it succeeds, since a rollout without its history would take every revision for a first one.
func (c *controller) openHistory(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (done bool, err error) {
		if c.history, err = history.Open(ctx, c.live, c.hub, c.HubID, c.Owns); err != nil {
			c.log.Error(err, "Waiting for the history of rollouts")
			return false, nil
		}
		c.plans.AddWithPriority(-1, c.history.Keys()...)
		return true, nil
	})
}

func backoff[T comparable](slowest time.Duration) workqueue.TypedRateLimiter[T] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[T](50*time.Millisecond, slowest)
}

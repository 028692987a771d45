package shard

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	applycoordination "k8s.io/client-go/applyconfigurations/coordination/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/clock"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

// The first three are the leader's too.
const (
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	retryPeriod   = 2 * time.Second
	// requestTimeout keeps a request that hangs from taking a replica out of the running.
	requestTimeout = 5 * time.Second
)

// Options configure [Keep].
type Options struct {
	Leases coordination.LeasesGetter
	// Count is the number of shards.
	Count int
	// Run does a shard's work until ctx ends, and returns when its last write has.
	Run   func(ctx context.Context, shard Shard) error
	Clock clock.PassiveClock
}

type keeper struct {
	Options
	id       string
	identity string
	reader   *leaseReader

	mu     sync.Mutex
	due    int
	claims map[Shard]context.CancelFunc // the shards held or being taken, and how to give each up
}

// Keep runs this replica's part of the shards, and returns when ctx has ended and they are handed back.
func Keep(ctx context.Context, options Options) {
	host, _ := os.Hostname() // only for people to read
	id := rand.String(8)
	k := &keeper{
		Options: options, id: id, identity: host + "_" + id, claims: map[Shard]context.CancelFunc{},
		reader: &leaseReader{leases: options.Leases.Leases(v1alpha1.SystemNamespace), count: options.Count, clock: options.Clock},
	}
	var terms sync.WaitGroup
	for index := range k.Count {
		terms.Go(func() {
			worker.Repeat(ctx, nil, func(ctx context.Context) time.Duration {
				k.serveTerm(ctx, Shard{index, k.Count})
				return wait.Jitter(retryPeriod, 1)
			})
		})
	}
	worker.Repeat(ctx, nil, func(ctx context.Context) time.Duration {
		k.rebalance(ctx)
		return retryPeriod
	})
	terms.Wait()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), retryPeriod)
	defer cancel()
	_ = k.reader.leases.Delete(ctx, k.candidacy(), metav1.DeleteOptions{}) // or it expires
}

func (k *keeper) candidacy() string { return "celfed-candidate-" + k.id }

// rebalance announces this replica, and has it give up the shards that are now another's due.
func (k *keeper) rebalance(ctx context.Context) {
	log := logr.FromContextOrDiscard(ctx)
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := k.reader.leases.Apply(asking, applycoordination.Lease(k.candidacy(), v1alpha1.SystemNamespace).
		WithLabels(labelsOf(candidate, k.Count)).
		WithSpec(applycoordination.LeaseSpec().
			WithHolderIdentity(k.identity).WithLeaseDurationSeconds(int32(leaseDuration/time.Second)).WithRenewTime(metav1.NewMicroTime(k.Clock.Now()))),
		metav1.ApplyOptions{FieldManager: "celfed-replica", Force: true})
	r, readErr := k.reader.read(asking)
	if err = errors.Join(err, readErr); err != nil {
		if ctx.Err() == nil {
			log.Error(err, "Cannot balance the shards")
		}
		return
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	k.due = r.due(k.identity, k.Count)
	if r.rival != "" {
		log.Info("Takes no shard while a replica with another number of shards runs", "lease", r.rival)
		return // what it has was started first, and the rival will yield
	}
	held := slices.SortedFunc(maps.Keys(k.claims), func(a, b Shard) int { return a.Index - b.Index })
	for _, surplus := range held[min(k.due, len(held)):] {
		k.claims[surplus]()
	}
}

var errNotDue = errors.New("this replica has all the shards that it is due")

// claim counts a shard as this replica's, if it is already or one more is due.
func (k *keeper) claim(shard Shard, resign context.CancelFunc) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.claims[shard] == nil && len(k.claims) >= k.due {
		return errNotDue
	}
	k.claims[shard] = resign
	return nil
}

func (k *keeper) unclaim(shard Shard) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.claims, shard)
}

// AwaitWhole returns when no replica has a shard, for a leader that is about to take the whole hub.
// Its Lease, with [LeaderLabels], keeps them from taking one afterwards.
func AwaitWhole(ctx context.Context, leases coordination.LeasesGetter, clock clock.PassiveClock) error {
	log := logr.FromContextOrDiscard(ctx)
	c := &leaseReader{leases: leases.Leases(v1alpha1.SystemNamespace), count: 1, clock: clock}
	return wait.PollUntilContextCancel(ctx, retryPeriod, true, func(ctx context.Context) (bool, error) {
		r, err := c.read(ctx)
		if err != nil && ctx.Err() == nil {
			log.Error(err, "Cannot tell whether other replicas have shards")
		} else if r.rival != "" {
			log.Info("Schedules nothing while a replica with shards runs", "lease", r.rival)
		}
		return err == nil && r.rival == "", nil
	})
}

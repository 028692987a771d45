package shard

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

// serveTerm stands for a shard's Lease, runs the shard while that is held, and hands it back.
func (k *keeper) serveTerm(ctx context.Context, shard Shard) {
	log := logr.FromContextOrDiscard(ctx).WithValues("shard", shard.String())
	ctx, resign := context.WithCancel(logr.NewContext(ctx, log))
	defer resign()
	defer k.unclaim(shard)

	lease := &resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: "celfed-shard-" + shard.String()},
		Client:    k.Leases, LockConfig: resourcelock.ResourceLockConfig{Identity: k.identity}, Labels: labelsOf(owner, k.Count),
	}
	won := make(chan context.Context, 1)
	// ReleaseOnCancel is not used, since it releases before the work has stopped.
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock:          &dueLock{Interface: lease, keeper: k, shard: shard, resign: resign},
		LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod,
		Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: func(held context.Context) { won <- held }, OnStoppedLeading: func() {}},
	})
	if err != nil {
		log.Error(err, "Cannot stand for the shard")
		return
	}
	// Renewals go on until the work has stopped. The elector would log each shard that is not due as an error.
	electing, stopElecting := context.WithCancel(logr.NewContext(context.WithoutCancel(ctx), logr.Discard()))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		elector.Run(electing)
	}()

	select {
	case <-ctx.Done():
	case held := <-won:
		defer context.AfterFunc(held, resign)()
		// After a panic too, the Lease is handed back.
		if err := worker.Contain(ctx, func() error { return k.own(ctx, shard) }); err != nil && ctx.Err() == nil {
			log.Error(err, "Cannot run the shard")
		}
	}
	stopElecting()
	<-ended
	k.release(ctx, lease)
}

func (k *keeper) own(ctx context.Context, shard Shard) error {
	// Two replicas with different counts each write their Lease and then look, so one sees the other.
	if r, err := k.reader.read(ctx); err != nil {
		return err
	} else if r.rival != "" {
		return fmt.Errorf("the holder of Lease %s has another number of shards", r.rival)
	}
	log := logr.FromContextOrDiscard(ctx)
	log.Info("Took a shard")
	defer log.Info("Gave up a shard")
	return k.Run(ctx, shard)
}

// release spares the next owner the wait for the Lease to expire.
func (k *keeper) release(ctx context.Context, lease resourcelock.Interface) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), retryPeriod)
	defer cancel()
	if record, _, err := lease.Get(ctx); err == nil && record.HolderIdentity == k.identity {
		record.HolderIdentity = ""
		_ = lease.Update(ctx, *record) // or it expires
	}
}

// dueLock lets an elector watch a Lease all the time, so that it knows at once when that has
// expired, and take it only while this replica is due another shard.
type dueLock struct {
	resourcelock.Interface
	keeper *keeper
	shard  Shard
	resign context.CancelFunc
	held   bool
}

func (l *dueLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return l.Interface.Get(ctx)
}

func (l *dueLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Create)
}

func (l *dueLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Update)
}

func (l *dueLock) write(ctx context.Context, record resourcelock.LeaderElectionRecord, write func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	if err := l.keeper.claim(l.shard, l.resign); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := write(ctx, record)
	if l.held = l.held || err == nil; !l.held {
		l.keeper.unclaim(l.shard)
	}
	return err
}

// Package replica lets the leader know which policies each process judges by, through a Lease for each.
package replica

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	applycoordinationv1 "k8s.io/client-go/applyconfigurations/coordination/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	replicaLabel       = v1alpha1.KeyPrefix + "replica"
	progressAnnotation = v1alpha1.KeyPrefix + "policies"
	// failuresAnnotation counts the calls that got no answer. A replica without it has no webhook.Guard.
	failuresAnnotation = v1alpha1.KeyPrefix + "failed-calls"

	// leaseDuration is how long the leader waits for a silent replica.
	leaseDuration = 30 * time.Second
	// trustDuration is how long a silent replica goes on judging. The rest of the lease allows for clocks
	// that differ.
	trustDuration = 25 * time.Second
	renewPeriod   = 5 * time.Second
	retryPeriod   = 200 * time.Millisecond
)

// Replica announces, in a Lease, which policies this process judges by. The leader calls a policy Ready
// only when every unexpired Lease has it, so a replica must not judge without one.
type Replica struct {
	Name string

	store *policystore.Store
	live  client.Client
	clock clock.PassiveClock

	trustedUntil atomic.Pointer[time.Time]
	failures     atomic.Int64
}

// New returns a Replica that has no policies until it runs.
func New(store *policystore.Store, live client.Client, clock clock.PassiveClock) *Replica {
	return &Replica{Name: "celfed-replica-" + rand.String(8), store: store, live: live, clock: clock}
}

// CountFailure notes a call to the webhook that got no answer.
func (r *Replica) CountFailure() { r.failures.Add(1) }

// Policies returns the set to judge by, or nil if a Ready policy may be missing from it.
func (r *Replica) Policies() *policies.Set {
	if until := r.trustedUntil.Load(); until == nil || r.clock.Now().After(*until) {
		return nil
	}
	return r.store.Current()
}

// Run keeps the Lease until ctx ends.
func (r *Replica) Run(ctx context.Context) error {
	changed := worker.NewSignal()
	r.store.Subscribe(changed.Raise)
	worker.Repeat(ctx, changed, func(ctx context.Context) time.Duration {
		switch err := r.renew(ctx); {
		case err != nil && ctx.Err() == nil:
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot renew this replica's Lease")
			return time.Second
		case r.Policies() == nil:
			return retryPeriod
		default:
			return renewPeriod
		}
	})
	return nil
}

func (r *Replica) renew(ctx context.Context) error {
	current := r.store.Snapshot()
	if current == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, trustDuration/2)
	defer cancel()
	announced, _ := json.Marshal(current.Progress) // strings always encode
	host, _ := os.Hostname()                       // only for people to read
	now := r.clock.Now()
	lease := applycoordinationv1.Lease(r.Name, v1alpha1.SystemNamespace).
		WithLabels(map[string]string{replicaLabel: "true"}).
		WithAnnotations(map[string]string{progressAnnotation: string(announced), failuresAnnotation: fmt.Sprint(r.failures.Load())}).
		WithSpec(applycoordinationv1.LeaseSpec().
			WithHolderIdentity(host).
			WithLeaseDurationSeconds(int32(leaseDuration / time.Second)).
			WithRenewTime(metav1.NewMicroTime(now)))
	if err := r.live.Apply(ctx, lease, client.FieldOwner("celfed-replica"), client.ForceOwnership); err != nil {
		return err
	}
	if r.Policies() == nil {
		if complete, err := r.caughtUp(ctx); !complete {
			return err
		}
	}
	r.trustedUntil.Store(new(now.Add(trustDuration)))
	return nil
}

// caughtUp reports whether the store has what became Ready while nobody waited for this replica.
func (r *Replica) caughtUp(ctx context.Context) (bool, error) {
	for _, kind := range policies.Kinds() {
		if kind.Has(policies.Delegated | policies.Native) {
			continue
		}
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind.Kind))
		if err := r.live.List(ctx, &list); err != nil {
			return false, err
		}
		known := r.store.Snapshot().Policies
		for _, stored := range list.Items {
			if entry, ok := known[stored.UID]; !ok || entry.Object.GetGeneration() < stored.Generation {
				return false, nil
			}
		}
	}
	return true, nil
}

// Resign spares the leader the wait for this replica's Lease to expire.
func (r *Replica) Resign() {
	r.trustedUntil.Store(nil)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = r.live.Delete(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: r.Name}})
}

// Peer is what a replica's Lease says.
type Peer struct {
	policystore.Consumer
	Name string
	// Failures changes with each call that got no answer. Only a replica that is Guarded counts them.
	Failures string
	Guarded  bool
}

// List returns each replica that may be judging, and removes the Leases that have expired.
func List(ctx context.Context, live client.Client, now time.Time) (peers []Peer, _ error) {
	var leases coordinationv1.LeaseList
	if err := live.List(ctx, &leases, client.InNamespace(v1alpha1.SystemNamespace), client.HasLabels{replicaLabel}); err != nil {
		return nil, fmt.Errorf("listing the replicas: %w", err)
	}
	for _, lease := range leases.Items {
		expired := lease.Spec.RenewTime == nil || now.Sub(lease.Spec.RenewTime.Time) > leaseDuration
		// If the deletion fails, it was renewed after all, or is removed the next time.
		if expired && live.Delete(ctx, &lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion}) == nil {
			continue
		}
		peer := Peer{Name: lease.Name, Consumer: policystore.Consumer{Awaiting: "the replica that holds Lease " + lease.Name + " does not have it yet"}}
		peer.Failures, peer.Guarded = lease.Annotations[failuresAnnotation]
		_ = json.Unmarshal([]byte(lease.Annotations[progressAnnotation]), &peer.Progress) // unreadable is no progress
		peers = append(peers, peer)
	}
	return peers, nil
}

package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	applycoordinationv1 "k8s.io/client-go/applyconfigurations/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	replicaLabel       = v1alpha1.KeyPrefix + "replica"
	progressAnnotation = v1alpha1.KeyPrefix + "policies"
	// failuresAnnotation counts the calls that got no answer. A replica without it has no webhook.Guard.
	failuresAnnotation = v1alpha1.KeyPrefix + "failed-calls"

	// replicaLease is how long the leader waits for a silent replica.
	replicaLease = 30 * time.Second
	// replicaTrust is how long a silent replica goes on judging. The rest of the lease allows for clocks
	// that differ.
	replicaTrust = 25 * time.Second
	replicaRenew = 5 * time.Second
	replicaRetry = 200 * time.Millisecond
)

// replica announces, in a Lease, which policies this process judges by. The leader calls a policy Ready
// only when every unexpired Lease has it, so a replica must not judge without one.
type replica struct {
	name  string
	store *policyStore
	live  client.Client

	trustedUntil atomic.Pointer[time.Time]
	failures     atomic.Int64
}

func (h *hub) setupReplica() (*replica, error) {
	r := &replica{name: "celfed-replica-" + rand.String(8), store: h.policies, live: h.live}
	// After the manager has stopped, when the last review is answered.
	h.cleanups = append(h.cleanups, r.resign)
	return r, h.manager.Add(everyReplica(r.run))
}

// policies returns the set to judge by, or nil if a Ready policy may be missing from it.
func (r *replica) policies() *policies.Set {
	if until := r.trustedUntil.Load(); until == nil || time.Now().After(*until) {
		return nil
	}
	return r.store.Current()
}

func (r *replica) run(ctx context.Context) error {
	changed := worker.NewSignal()
	r.store.Subscribe(changed.Raise)
	worker.Repeat(ctx, changed, func(ctx context.Context) time.Duration {
		switch err := r.renew(ctx); {
		case err != nil && ctx.Err() == nil:
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot renew this replica's Lease")
			return time.Second
		case r.policies() == nil:
			return replicaRetry
		default:
			return replicaRenew
		}
	})
	return nil
}

func (r *replica) renew(ctx context.Context) error {
	current := r.store.published.Load()
	if current == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, replicaTrust/2)
	defer cancel()
	announced, _ := json.Marshal(current.progress) // strings always encode
	host, _ := os.Hostname()                       // only for people to read
	now := time.Now()
	lease := applycoordinationv1.Lease(r.name, v1alpha1.SystemNamespace).
		WithLabels(map[string]string{replicaLabel: "true"}).
		WithAnnotations(map[string]string{progressAnnotation: string(announced), failuresAnnotation: fmt.Sprint(r.failures.Load())}).
		WithSpec(applycoordinationv1.LeaseSpec().
			WithHolderIdentity(host).
			WithLeaseDurationSeconds(int32(replicaLease / time.Second)).
			WithRenewTime(metav1.NewMicroTime(now)))
	if err := r.live.Apply(ctx, lease, client.FieldOwner("celfed-replica"), client.ForceOwnership); err != nil {
		return err
	}
	if r.policies() == nil {
		if complete, err := r.caughtUp(ctx); !complete {
			return err
		}
	}
	r.trustedUntil.Store(new(now.Add(replicaTrust)))
	return nil
}

// caughtUp reports whether the store has what became Ready while nobody waited for this replica.
func (r *replica) caughtUp(ctx context.Context) (bool, error) {
	for _, kind := range policies.Kinds() {
		if kind.Has(policies.Delegated | policies.Native) {
			continue
		}
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind.Kind))
		if err := r.live.List(ctx, &list); err != nil {
			return false, err
		}
		known := r.store.published.Load().policies
		for _, stored := range list.Items {
			if entry, ok := known[stored.UID]; !ok || entry.object.GetGeneration() < stored.Generation {
				return false, nil
			}
		}
	}
	return true, nil
}

// resign spares the leader the wait for this replica's Lease to expire.
func (r *replica) resign() {
	r.trustedUntil.Store(nil)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = r.live.Delete(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: r.name}})
}

// liveReplicas returns the Lease of each replica that may be judging, and removes the expired ones.
func liveReplicas(ctx context.Context, live client.Client) ([]coordinationv1.Lease, error) {
	var leases coordinationv1.LeaseList
	if err := live.List(ctx, &leases, client.InNamespace(v1alpha1.SystemNamespace), client.HasLabels{replicaLabel}); err != nil {
		return nil, fmt.Errorf("listing the replicas: %w", err)
	}
	return slices.DeleteFunc(leases.Items, func(lease coordinationv1.Lease) bool {
		expired := lease.Spec.RenewTime == nil || time.Since(lease.Spec.RenewTime.Time) > replicaLease
		// If the deletion fails, it was renewed after all, or is removed the next time.
		return expired && live.Delete(ctx, &lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion}) == nil
	}), nil
}

// followerOf says how far a replica has come.
func followerOf(lease coordinationv1.Lease) follower {
	replica := follower{awaiting: "the replica that holds Lease " + lease.Name + " does not have it yet"}
	_ = json.Unmarshal([]byte(lease.Annotations[progressAnnotation]), &replica.progress) // unreadable is no progress
	return replica
}

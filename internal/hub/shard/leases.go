package shard

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	// countLabel is on every Lease that matters here, with the number of shards that its writer has.
	countLabel = v1alpha1.KeyPrefix + "shards"
	roleLabel  = v1alpha1.KeyPrefix + "role"

	// A candidate is a replica that takes shards, and an owner one that has one.
	candidate = "candidate"
	owner     = "owner"
	leader    = "leader"
)

func labelsOf(role string, count int) map[string]string {
	return map[string]string{roleLabel: role, countLabel: strconv.Itoa(count)}
}

// LeaderLabels go on the leader's Lease. Where there is one shard the leader has it, and these keep
// replicas with more from starting theirs.
func LeaderLabels(count int) map[string]string {
	if count <= 1 {
		return labelsOf(owner, 1)
	}
	return labelsOf(leader, count)
}

// leaseReader reads the Leases. It calls one expired when it has seen no change for the Lease's duration,
// so no two clocks need agree. It is safe to share.
type leaseReader struct {
	leases coordination.LeaseInterface
	count  int
	clock  clock.PassiveClock

	mu   sync.Mutex
	seen map[string]leaseVersion // by name
}

type leaseVersion struct {
	version string
	since   time.Time
}

// replicas is who the Leases say is running.
type replicas struct {
	candidates []string // the live ones with this count, sorted
	// rival names a live Lease on a shard of another count, which overlaps every shard of this one.
	rival string
}

func (c *leaseReader) read(ctx context.Context) (replicas, error) {
	list, err := c.leases.List(ctx, metav1.ListOptions{LabelSelector: countLabel})
	if err != nil {
		return replicas{}, fmt.Errorf("listing the shards' Leases: %w", err)
	}
	var r replicas
	expired := c.expired(list.Items, c.clock.Now())
	for _, lease := range list.Items {
		role, ours := lease.Labels[roleLabel], lease.Labels[countLabel] == strconv.Itoa(c.count)
		holder := ptr.Deref(lease.Spec.HolderIdentity, "")
		switch {
		case holder == "" || expired[lease.Name]:
			// The leader's Lease and this count's shards have electors that take them over.
			if role == candidate || role == owner && !ours && lease.Labels[countLabel] != "1" {
				_ = c.leases.Delete(ctx, lease.Name, *metav1.NewRVDeletionPrecondition(lease.ResourceVersion)) // else next time
			}
		case role == candidate && ours:
			r.candidates = append(r.candidates, holder)
		case role == owner && !ours:
			r.rival = lease.Name
		}
	}
	slices.Sort(r.candidates)
	return r, nil
}

func (c *leaseReader) expired(leases []coordinationv1.Lease, now time.Time) map[string]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	seen, expired := map[string]leaseVersion{}, map[string]bool{}
	for _, lease := range leases {
		last := c.seen[lease.Name]
		if last.version != lease.ResourceVersion {
			last = leaseVersion{lease.ResourceVersion, now}
		}
		seen[lease.Name] = last
		expired[lease.Name] = now.Sub(last.since) > time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0))*time.Second
	}
	c.seen = seen
	return expired
}

// due returns how many of count shards a replica should have. Those of all candidates add up to count.
func (r replicas) due(identity string, count int) int {
	rank, present := slices.BinarySearch(r.candidates, identity)
	if !present || r.rival != "" {
		return 0
	}
	if rank < count%len(r.candidates) {
		return count/len(r.candidates) + 1
	}
	return count / len(r.candidates)
}

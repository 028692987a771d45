package shard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/clock"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

var server *controlplane.Server

func TestMain(m *testing.M) {
	os.Exit(controlplane.Run(m, []string{"hub"}, func(ctx context.Context, plane *controlplane.Plane) error {
		server = plane.Server("hub")
		return server.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.SystemNamespace}})
	}))
}

// referee knows which replica runs which shard, and fails the test if two ever overlap.
type referee struct {
	t      *testing.T
	mu     sync.Mutex
	owners map[Shard]*replica
}

type replica struct {
	stop  func()
	isCut atomic.Bool
	next  http.RoundTripper
}

func (r *replica) RoundTrip(request *http.Request) (*http.Response, error) {
	if r.isCut.Load() {
		return nil, errors.New("cut off")
	}
	return r.next.RoundTrip(request)
}

func (ref *referee) start(count int) *replica {
	r := &replica{}
	config := server.Config()
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { r.next = next; return r })
	ctx, cancel := context.WithCancel(ref.t.Context())
	var running sync.WaitGroup
	r.stop = func() { cancel(); running.Wait() }
	ref.t.Cleanup(r.stop)
	running.Go(func() {
		Keep(ctx, Options{Leases: coordination.NewForConfigOrDie(config), Count: count, Clock: clock.RealClock{}, Run: func(ctx context.Context, shard Shard) error {
			ref.enter(r, shard)
			<-ctx.Done()
			if !r.isCut.Load() {
				time.Sleep(3 * retryPeriod) // last writes that outlast the others' next try
			}
			ref.mu.Lock()
			defer ref.mu.Unlock()
			delete(ref.owners, shard)
			return nil
		}})
	})
	return r
}

func (ref *referee) enter(r *replica, shard Shard) {
	ref.mu.Lock()
	defer ref.mu.Unlock()
	for running := range ref.owners {
		if running == shard || running.Count != shard.Count {
			ref.t.Errorf("shard %s started while %s runs", shard, running)
		}
	}
	ref.owners[shard] = r
}

// await waits until the replicas have these numbers of shards, in any order, and no other has any.
func (ref *referee) await(want string, replicas ...*replica) {
	ref.t.Helper()
	var got string
	err := wait.PollUntilContextTimeout(ref.t.Context(), 50*time.Millisecond, 2*time.Minute, true, func(context.Context) (bool, error) {
		ref.mu.Lock()
		defer ref.mu.Unlock()
		counts := make([]int, len(replicas))
		for _, owner := range ref.owners {
			if i := slices.Index(replicas, owner); i >= 0 {
				counts[i]++
			}
		}
		slices.Sort(counts)
		got = fmt.Sprint(counts)
		return got == want, nil
	})
	if err != nil {
		ref.t.Fatalf("the replicas have %s shards, want %s", got, want)
	}
}

func TestShardsAreSharedAndNeverHaveTwoOwners(t *testing.T) {
	ref := &referee{t: t, owners: map[Shard]*replica{}}
	a := ref.start(4)
	ref.await("[4]", a)
	b, c := ref.start(4), ref.start(4)
	ref.await("[1 1 2]", a, b, c)

	t.Log("a replica is cut off, and a rolling update to three shards begins")
	c.isCut.Store(true)
	d, e := ref.start(3), ref.start(3)
	ref.await("[2 2]", a, b)
	var stopping sync.WaitGroup
	stopping.Go(a.stop)
	stopping.Go(b.stop)
	stopping.Wait()
	ref.await("[1 2]", d, e)

	t.Log("a leader with one shard waits for the others")
	stopping.Go(d.stop)
	stopping.Go(e.stop)
	defer stopping.Wait()
	if err := AwaitWhole(t.Context(), server.Clientset.CoordinationV1(), clock.RealClock{}); err != nil {
		t.Fatal(err)
	}
	ref.enter(nil, Shard{0, 1})
}

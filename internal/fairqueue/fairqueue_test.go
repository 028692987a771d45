package fairqueue

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/util/workqueue"
)

type job struct {
	tenant string
	number int
}

func newJobs() *Queue[job] {
	return New(func(j job) string { return j.tenant }, workqueue.NewTypedItemExponentialFailureRateLimiter[job](time.Second, time.Minute))
}

// turnOf works through the queue, and counts the items up to and including one.
func turnOf(q *Queue[job], wanted job) int {
	for turn := 1; ; turn++ {
		j, _ := q.Get()
		if q.Done(j); j == wanted {
			return turn
		}
	}
}

func TestAFloodOfEditsDoesNotHoldBackAnotherTenantsFailover(t *testing.T) {
	q := newJobs()
	for i := range 10_000 {
		q.Add(job{"noisy", i})
	}
	q.AddWithPriority(-1, job{tenant: "quiet"})
	if turn := turnOf(q, job{tenant: "quiet"}); turn != 2 {
		t.Errorf("the failover had turn %d, want 2", turn)
	}
}

func TestAnEditDoesNotWaitForEveryTenantsReview(t *testing.T) {
	q := newJobs()
	for i := range 10_000 {
		q.AddWithPriority(-2, job{tenant: fmt.Sprint(i)})
	}
	turnOf(q, job{tenant: "10"})
	q.Add(job{"9999", 1})
	if turn := turnOf(q, job{"9999", 1}); turn != 1 {
		t.Errorf("the edit had turn %d, want 1", turn)
	}
}

// The model keeps each tenant's items in the order that is promised, and counts how long it has waited.
func TestOrderAndFairnessUnderRandomUse(t *testing.T) {
	const tenants, priorities = 5, 3
	for seed := range uint64(200) {
		random, q := rand.New(rand.NewPCG(seed, 0)), newJobs()
		queued, busy, again := map[string][]request[job]{}, []job{}, map[job]int{}
		waited := map[string]int{} // since its last turn, or since it changed lanes
		add := func(j job, priority int) {
			line := queued[j.tenant]
			if i := slices.IndexFunc(line, func(r request[job]) bool { return r.item == j }); i >= 0 {
				if line[i].priority >= priority {
					return
				}
				line = slices.Delete(line, i, i+1)
			}
			if len(line) == 0 || priority > line[0].priority {
				waited[j.tenant] = 0
			}
			line = append(line, request[job]{j, priority})
			slices.SortStableFunc(line, func(a, b request[job]) int { return b.priority - a.priority })
			queued[j.tenant] = line
		}
		for step := 0; step < 600 || q.Len() > 0 || len(busy) > 0; step++ {
			switch choice := random.IntN(10); {
			case choice < 5 && step < 600:
				// The first tenant is by far the busiest.
				j, priority := job{fmt.Sprint(random.IntN(tenants) * random.IntN(2)), random.IntN(30)}, -random.IntN(priorities)
				q.AddWithPriority(priority, j)
				if before, found := again[j]; !slices.Contains(busy, j) {
					add(j, priority)
				} else if !found || priority > before {
					again[j] = priority
				}
			case choice < 8 && q.Len() > 0:
				j, _ := q.Get()
				priority := q.PriorityOf(j)
				if line := queued[j.tenant]; len(line) == 0 || line[0] != (request[job]{j, priority}) {
					t.Fatalf("seed %d: got %v at %d, want the first of %v", seed, j, priority, line)
				}
				queued[j.tenant], busy, waited[j.tenant] = queued[j.tenant][1:], append(busy, j), -1
				for name, line := range queued {
					if waited[name]++; len(line) > 0 && waited[name] >= tenants*priorities {
						t.Fatalf("seed %d: tenant %s has waited %d turns", seed, name, waited[name])
					}
				}
			case len(busy) > 0:
				i := random.IntN(len(busy))
				j := busy[i]
				busy = slices.Delete(busy, i, i+1)
				q.Done(j)
				if priority, found := again[j]; found {
					delete(again, j)
					add(j, priority)
				}
			}
			length := 0
			for _, line := range queued {
				length += len(line)
			}
			if q.Len() != length {
				t.Fatalf("seed %d: Len = %d, want %d", seed, q.Len(), length)
			}
		}
		if o := q.order; len(o.asked)+len(o.taken)+len(o.tenants)+len(o.lanes) > 0 {
			t.Fatalf("seed %d: an empty queue remembers %v, %v, %v and %v", seed, o.asked, o.taken, o.tenants, o.lanes)
		}
	}
}

func TestDelaysAndRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, j := newJobs(), job{tenant: "shop"}
		expect := func(wait time.Duration, priority int) {
			t.Helper()
			start := time.Now()
			item, _ := q.Get()
			if got := q.PriorityOf(item); time.Since(start) != wait || got != priority {
				t.Errorf("came after %v at priority %d, want %v and %d", time.Since(start), got, wait, priority)
			}
		}
		for _, wait := range []time.Duration{time.Hour, time.Minute, 2 * time.Minute} {
			q.AddAfterWithPriority(-2, j, wait)
		}
		expect(time.Minute, -2)
		for _, backoff := range []time.Duration{time.Second, 2 * time.Second} {
			q.AddRateLimited(j)
			q.Done(j)
			expect(backoff, -2)
		}
		q.Forget(j)
		q.Done(j)
		q.AddRateLimited(j)
		expect(time.Second, 0)
		q.Done(j)

		q.AddAfter(j, 3*time.Hour)
		time.AfterFunc(2*time.Hour, q.ShutDown)
		if _, stopped := q.Get(); !stopped {
			t.Error("a delay that was replaced still queued its item")
		}
		if q.AddAfter(j, time.Second); len(q.delayed) > 0 {
			t.Errorf("delays after ShutDown: %v", q.delayed)
		}
	})
}

func TestNoChangeIsLostAndNoItemHasTwoWorkers(t *testing.T) {
	q := newJobs()
	var changes, seen, holders [20]atomic.Int64
	var workers, writers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			for j, stopped := q.Get(); !stopped; j, stopped = q.Get() {
				if holders[j.number].Add(1) > 1 {
					t.Errorf("%v has two workers", j)
				}
				seen[j.number].Store(changes[j.number].Load())
				holders[j.number].Add(-1)
				q.Done(j)
			}
		})
		writers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 5000 {
				n := random.IntN(len(changes))
				changes[n].Add(1)
				q.AddWithPriority(-random.IntN(3), job{fmt.Sprint(n % 3), n})
			}
		})
	}
	writers.Wait()
	q.ShutDown()
	workers.Wait()
	for n := range changes {
		if seen[n].Load() != changes[n].Load() {
			t.Errorf("item %d was last seen at change %d of %d", n, seen[n].Load(), changes[n].Load())
		}
	}
}

package propagation

import (
	"strconv"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/policies"
)

func TestAnObjectLeavesNothingInTheTracker(t *testing.T) {
	queue := fairqueue.New(policies.Key.Tenant, backoff[policies.Key](0))
	defer queue.ShutDown()
	b, job := newTracker(queue), policies.Key{Group: "batch", Kind: "Job", Namespace: "shop", Name: "once"}
	b.begin(job)
	b.await(job, policies.NamespaceKey("shop"))
	b.end(job, nil, nil, nil)
	if len(b.notes) > 0 || len(b.waiters) > 0 {
		t.Errorf("notes = %v, waiters = %v, want none", b.notes, b.waiters)
	}
}

func TestAProvisionalReportWaitsLongerInACrowdButNotForEver(t *testing.T) {
	b, start := newTracker(nil), time.Now()
	web := policies.Key{Kind: "Deployment", Name: "web"}
	if wait := b.release(web, start); wait != 0 {
		t.Errorf("a final report waits %v", wait)
	}
	b.withhold(web, false, start)
	if wait := b.withhold(web, false, start.Add(time.Second)); wait != provisionalDelay-time.Second {
		t.Errorf("after another round, it waits %v", wait)
	}
	for i := range 10_000 {
		b.withhold(policies.Key{Name: strconv.Itoa(i)}, true, start)
	}
	if wait := b.release(web, start.Add(provisionalDelay)); wait != longestProvisionalDelay-provisionalDelay {
		t.Errorf("in a crowd, it waits %v", wait)
	}
	wait := b.release(web, start.Add(longestProvisionalDelay))
	if _, kept := b.withheld[web]; wait != 0 || kept {
		t.Errorf("at the limit, it waits %v, and is kept: %t", wait, kept)
	}
	first := policies.Key{Name: "0"}
	if wait := b.release(first, start); wait != noNewsFactor*longestProvisionalDelay {
		t.Errorf("a report without news waits %v", wait)
	}
	if wait := b.withhold(first, false, start.Add(time.Minute)); wait != longestProvisionalDelay {
		t.Errorf("once it has news, it waits %v", wait)
	}
}

package scheduling

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/shard"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/scheduler"
)

func firstOfTwoShards() *controller {
	return &controller{
		Options: Options{Shard: shard.Shard{Count: 2}, Clock: clock.RealClock{}},
		ledger:  scheduler.NewLedger(), fleet: scheduler.NewFleet(nil), room: room{turn: semaphore.NewWeighted(1)},
	}
}

func isUnlocked(c *controller) bool {
	if !c.mu.TryLock() {
		return false
	}
	c.mu.Unlock()
	return true
}

func TestDecisionsGoOnWhileTheReservationsAreReadAndWritten(t *testing.T) {
	c, requests := firstOfTwoShards(), make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isUnlocked(c) {
			requests <- r.Method
		}
		http.NotFound(w, r)
	}))
	defer server.Close()
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	hub, err := client.New(&rest.Config{Host: server.URL}, client.Options{Mapper: mapper})
	if err != nil {
		t.Fatal(err)
	}
	c.hub, c.live = hub, hub
	if err := c.shareRoom(t.Context()); err != nil {
		t.Fatal(err)
	}
	var got []string
	for range len(requests) {
		got = append(got, <-requests)
	}
	if want := []string{http.MethodGet, http.MethodPost}; !slices.Equal(got, want) {
		t.Errorf("the ledger was free during %v, want %v", got, want)
	}
}

func TestADecisionThatPanicsLeavesNothingLocked(t *testing.T) {
	c := firstOfTwoShards()
	panicked := worker.Panicked(t.Context(), func() {
		_, _, _ = c.record(t.Context(), func() (scheduler.Decision, bool) { panic("a bug") })
	})
	if !panicked || !isUnlocked(c) {
		t.Errorf("panicked: %t, unlocked: %t", panicked, isUnlocked(c))
	}
}

func TestWhatAPendingDecisionGivesUpStaysReserved(t *testing.T) {
	small, large := corev1.ResourceList{"cpu": resource.MustParse("1")}, corev1.ResourceList{"cpu": resource.MustParse("8")}
	got := covering(
		[]scheduler.Reservation{{PodShape: v1alpha1.PodShape{Requests: small}, Pods: map[string]int64{"a": 4, "b": 1}}},
		[]scheduler.Reservation{{PodShape: v1alpha1.PodShape{Requests: large}, Pods: map[string]int64{"a": 1}}, {PodShape: v1alpha1.PodShape{Requests: small}, Pods: map[string]int64{"b": 3, "c": 2}}},
	)
	want := []scheduler.Reservation{{PodShape: v1alpha1.PodShape{Requests: small}, Pods: map[string]int64{"a": 4, "b": 3, "c": 2}}, {PodShape: v1alpha1.PodShape{Requests: large}, Pods: map[string]int64{"a": 1}}}
	if !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

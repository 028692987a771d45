package propagation_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/brake"
)

// Real restores are in test/e2e/restore. These tests disturb the whole fleet, so they do not run in parallel.

func (s *scene) brakeStatus() v1alpha1.BrakeStatus {
	var described v1alpha1.Hub
	s.must(hub.Client.Get(s.Context(), client.ObjectKey{Name: v1alpha1.HubName}, &described))
	return described.Status.Brake
}

func TestManyDeletionsWhileStoppedDoNotEngageTheBrake(t *testing.T) {
	s := newScene(t)
	var sources []*object
	for i := range 50 {
		sources = append(sources, s.create(hub, fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: many-%d}}`, i)))
		s.place(sources[i], onEast)
	}
	for _, source := range sources {
		s.await(east, source, managedBy, hubID)
	}
	s.must(running.stop())
	for _, source := range sources {
		s.must(hub.Client.Delete(t.Context(), s.placement(source)))
		s.remove(hub, source)
	}
	s.must(running.start())
	for _, source := range sources {
		s.awaitGone(east, source)
	}
	if engaged := s.brakeStatus().Engaged; len(engaged) > 0 {
		t.Errorf("engaged for %v", engaged)
	}
}

func TestAReleaseDoesOnlyWhatWasListed(t *testing.T) {
	s := newScene(t)
	config := s.deliver(settings, onEast)
	s.await(west, s.namespace, managedBy, hubID)
	s.must(running.stop())
	s.must(hub.Client.Delete(t.Context(), s.placement(config)))
	s.remove(hub, config)
	s.must(hub.Client.Delete(t.Context(), &v1alpha1.Hub{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.HubName}}))
	s.must(running.start())
	unlisted := func() string {
		var described v1alpha1.Hub
		s.must(client.IgnoreNotFound(hub.Client.Get(t.Context(), client.ObjectKey{Name: v1alpha1.HubName}, &described)))
		status := described.Status.Brake
		if len(status.Engaged) == 2 && slices.ContainsFunc(status.Held, func(held v1alpha1.HeldCopies) bool { return held.Namespace == s.ns }) {
			return ""
		}
		return fmt.Sprintf("the deletion is not listed: %+v", status)
	}
	s.eventually(unlisted)

	// No policy selects the source that is applied again, so its copy would still go.
	s.create(hub, settings)
	for range 3 {
		if s.flush(); unlisted() != "" {
			t.Error(unlisted())
		}
	}

	member := s.parse(`{apiVersion: celfed.io/v1alpha1, kind: MemberCluster, metadata: {name: east}}`)
	s.setStatus(hub, member, `conditions: [{type: Ready, status: "False", reason: Away, message: away, lastTransitionTime: "2030-01-01T00:00:00Z"}]`)
	unready, err := brake.Release(t.Context(), hub.Client, []string{"east", "west"})
	if engaged := s.brakeStatus().Engaged; err != nil || !slices.Equal(unready, []string{"east"}) || len(engaged) != 1 || engaged[0].Name != "east" {
		t.Errorf("with east away, a release leaves out %v, and the brake engaged for %v: %v", unready, engaged, err)
	}
	s.setStatus(hub, member, `conditions: null`)
	s.remove(hub, config)
	_, err = brake.Release(t.Context(), hub.Client, []string{"east"})
	s.must(err)
	s.awaitGone(east, config)
}

func TestControllersDoNotLoseEachOthersTicks(t *testing.T) {
	var ticks [6]string
	var writers sync.WaitGroup
	for i := range ticks {
		writers.Go(func() {
			var err error
			if ticks[i], err = brake.New(hub.Client, hub.Client, clock.RealClock{}, func(string) {}).Tick(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	reader := brake.New(hub.Client, hub.Client, clock.RealClock{}, func(string) {})
	if _, newer := reader.Judge("east", ticks[0]); !newer {
		t.Error("a brake that has read nothing remembers a tick")
	}
	if err := reader.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, tick := range ticks {
		if _, newer := reader.Judge("east", tick); newer {
			t.Errorf("%s is lost", tick)
		}
	}
}

func TestAMemberLosesNothingOnceANewerCopyIsSeen(t *testing.T) {
	b := brake.New(hub.Client, hub.Client, clock.RealClock{}, func(string) {})
	remembered, err := b.Tick(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	b.Judge("east", "lost.4000000000")
	east, _ := b.Judge("east", remembered)
	west, _ := b.Judge("west", remembered)
	if !east || west {
		t.Errorf("before the engagement is stored, east is engaged: %t, and west: %t", east, west)
	}
}

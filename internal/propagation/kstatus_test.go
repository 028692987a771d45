package propagation_test

import (
	"fmt"
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

// kstatus returns what Helm and Flux make of an object on the hub.
func (s *scene) kstatus(like *object) status.Status {
	s.Helper()
	result, err := status.Compute(s.get(hub, like))
	s.must(err)
	return result.Status
}

func (s *scene) expectKstatus(like *object, want status.Status) {
	s.Helper()
	if got := s.kstatus(like); got != want {
		s.Fatalf("%s is %s, want %s: %v", like.GetKind(), got, want, s.get(hub, like).Object["status"])
	}
}

func (s *scene) awaitKstatus(like *object, want status.Status) {
	s.Helper()
	s.eventually(func() string {
		if got := s.kstatus(like); got != want {
			return fmt.Sprintf("%s is %s, want %s: %v", like.GetKind(), got, want, s.get(hub, like).Object["status"])
		}
		return ""
	})
}

// placementLike names a source's Placement, for the methods that read any object.
func (s *scene) placementLike(source *object) *object {
	return s.parse(`{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: ` + placementKey(source).Name + `}}`)
}

// schedule plays the scheduler's part of a Placement's status.
func (s *scene) schedule(source *object, unplaced int) {
	s.Helper()
	placement := s.placementLike(source)
	placement.Object["status"] = s.parse(fmt.Sprintf(`{status: {unplaced: %d, conditions: [{type: Scheduled, status: %q, reason: Decided, message: "",
		observedGeneration: %d, lastTransitionTime: "2030-01-01T00:00:00Z"}]}}`,
		unplaced, map[bool]string{true: "True", false: "False"}[unplaced == 0], s.placement(source).Generation)).Object["status"]
	s.must(hub.Client.Status().Apply(s.Context(), client.ApplyConfigurationFromUnstructured(placement), client.FieldOwner("scheduler"), client.ForceOwnership))
}

func TestKstatusEndsWhenTheFleetIsReadyAndNotBefore(t *testing.T) {
	for name, shape := range map[string]struct{ spec, half, total string }{
		"full copies":     {onBoth, "2", "8"},
		"divided":         {`clusters: [{name: east, replicas: 3}, {name: west, replicas: 1}]`, "3", "4"},
		"a larger total":  {`totalReplicas: 41, clusters: [{name: east, replicas: 40}, {name: west, replicas: 1}]`, "3", "41"},
		"a smaller total": {`totalReplicas: 2, clusters: [{name: east, replicas: 1}, {name: west, replicas: 1}]`, "2", "2"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			web := s.deliver(deployment, shape.spec)
			placement := s.placementLike(web)
			s.schedule(web, 0)
			s.setStatus(west, web, `observedGeneration: 1, conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True"}]`)
			s.rollOut(east, web)
			s.await(hub, web, "status.availableReplicas", shape.half)
			s.expect(hub, web, "status.observedGeneration", unset)
			s.expectKstatus(web, status.InProgressStatus)
			s.expectKstatus(placement, status.InProgressStatus)
			if s.placement(web).Status.ShortSince == nil {
				t.Error("the Placement does not say since when it is short")
			}

			s.rollOut(west, web)
			s.awaitKstatus(web, status.CurrentStatus)
			s.expect(hub, web, "status.observedGeneration", "1")
			s.awaitKstatus(placement, status.CurrentStatus)
			s.expect(hub, placement, "status.replicas", shape.total)
			s.expect(hub, placement, "status.readyReplicas", shape.total)
			s.expect(hub, placement, "status.shortSince", unset)

			s.setStatus(west, web, `conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]`)
			s.awaitKstatus(web, status.FailedStatus)
			s.awaitKstatus(placement, status.FailedStatus)
		})
	}
}

func TestAnAutoscaledSourceCountsWhatTheAutoscalersAskFor(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, `autoscaled: true, clusters: [{name: east, replicas: 2}, {name: west, replicas: 2}]`)
	s.edit(east, web, `spec: {replicas: 9}`)
	s.rollOut(east, web)
	s.rollOut(west, web)
	s.await(hub, s.placementLike(web), "status.replicas", "11")
	s.awaitKstatus(web, status.CurrentStatus)
}

func TestReplicasThatFitNowhereAreWaitedFor(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, `totalReplicas: 8, clusters: [{name: east, replicas: 6}]`)
	s.schedule(web, 2)
	s.await(hub, s.placementLike(web), "status.replicas", "8")
	s.rollOut(east, web)
	s.await(hub, web, "status.availableReplicas", "3")
	s.expect(hub, web, "status.observedGeneration", unset)
	s.expectKstatus(web, status.InProgressStatus)
	s.expectKstatus(s.placementLike(web), status.InProgressStatus)
}

// The source's generation stays at 1, so only the counts can tell that the move is under way.
func TestTheCopyThatLeavesDoesNotAnswerForItsReplacement(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, onEast)
	s.rollOut(east, web)
	s.awaitKstatus(web, status.CurrentStatus)
	s.place(web, onWest)
	s.awaitState(web, "west", v1alpha1.CopyProgressing, "")
	s.await(hub, web, "status.updatedReplicas", unset)
	s.expect(hub, web, "status.readyReplicas", "4")
	s.rollOut(west, web)
	s.awaitKstatus(web, status.CurrentStatus)
}

func TestAPlacementIsInProgressFromItsCreation(t *testing.T) {
	s := parallelScene(t)
	// What the server answers is from before any controller has seen it.
	result, err := status.Compute(s.create(hub, `{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: new}, spec: {target: {apiVersion: v1, kind: Secret, name: a}}}`))
	if err != nil || result.Status != status.InProgressStatus {
		t.Errorf("got %+v, %v", result, err)
	}
}

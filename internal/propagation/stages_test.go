package propagation_test

import (
	"fmt"
	"testing"

	"github.com/celfed/celfed/api/v1alpha1"
)

const eastFirst = `rollout: {stages: [{name: canary, clusters: [east]}]}`

func TestAnUnhealthyRevisionStaysInTheFirstStage(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, onBoth)
	s.place(web, onBoth+", "+eastFirst)
	s.awaitRollout(web, v1alpha1.RolloutProgressing, "")
	s.setImage(hub, web, "web:bad")
	s.await(east, web, image, "web:bad")
	s.setStatus(east, web, fmt.Sprintf(`observedGeneration: %d, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]`,
		s.get(east, web).GetGeneration()))
	s.awaitState(web, "east", v1alpha1.CopyUnhealthy, "")
	s.awaitState(web, "west", v1alpha1.CopyPending, "waits for stage canary")
	s.awaitEvent(web, "Unhealthy east")

	s.edit(hub, web, `spec: {replicas: 6}`)
	s.await(west, web, "spec.replicas", "6")
	s.setImage(west, web, "web:edited")
	s.await(west, web, image, "web:1")
	s.remove(west, web)
	s.await(west, web, image, "web:1")
	s.expect(west, web, "spec.replicas", "6")

	s.setImage(hub, web, "web:1")
	s.await(east, web, image, "web:1")
	s.await(west, web, image, "web:1")
}

func TestStagesSoakPauseAndResume(t *testing.T) {
	s := parallelScene(t)
	thing := s.create(hub, widget)
	s.place(thing, onBoth+`, rollout: {stages: [{name: canary, clusters: [east], soak: 1h}]}`)
	s.await(east, thing, "kind", "Widget")
	s.setStatus(east, thing, "phase: Up")
	s.awaitState(thing, "west", v1alpha1.CopyPending, "soak for 1h")
	s.place(thing, onBoth+`, rollout: {paused: true, stages: [{name: canary, clusters: [east], soak: 1s}]}`)
	s.awaitState(thing, "west", v1alpha1.CopyPending, "paused")
	s.expect(west, thing, "kind", absent)
	s.place(thing, onBoth+`, rollout: {maxUnavailable: 1}`)
	s.await(west, thing, "kind", "Widget")

	s.setStatus(east, thing, "phase: Starting")
	s.awaitState(thing, "east", v1alpha1.CopyProgressing, "")
	s.edit(hub, thing, `spec: {colour: red}`)
	s.awaitState(thing, "west", v1alpha1.CopyPending, "maxUnavailable")
	s.await(east, thing, "spec.colour", "red")
	s.setStatus(east, thing, "phase: Up")
	s.await(west, thing, "spec.colour", "red")
}

func TestAConfigMapIsAsHealthyAsItsUsers(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onBoth)
	web := s.deliver(deployment, onBoth+", "+needsSettings)
	s.place(config, onBoth+", "+eastFirst)
	s.awaitCondition(config, v1alpha1.ConditionHealthy, "Progressing")
	s.edit(hub, config, `data: {colour: red}`)
	s.await(east, config, "data.colour", "red")
	s.awaitState(config, "east", v1alpha1.CopyProgressing, "Deployment web, which uses it")
	s.awaitState(config, "west", v1alpha1.CopyPending, "waits for stage canary")

	// A workload that changes with it must not start on the old data.
	s.setImage(hub, web, "web:2")
	s.awaitState(web, "west", v1alpha1.CopyPending, "waits for ConfigMap settings")
	s.await(east, web, image, "web:2")
	s.rollOut(east, web)
	s.await(west, web, image, "web:2")
	s.expect(west, config, "data.colour", "red")
}

func TestTheSourcesStatusIsTheSum(t *testing.T) {
	s := parallelScene(t)
	web := s.deliver(deployment, `clusters: [{name: east, replicas: 3}, {name: west, replicas: 1}]`)
	s.rollOut(east, web)
	s.await(hub, web, "status.readyReplicas", "3")
	s.expect(hub, web, "status.observedGeneration", unset)
	s.expect(hub, web, "status.conditions.0.status", "Unknown")
	s.rollOut(west, web)
	s.await(hub, web, "status.observedGeneration", "1")
	s.expect(hub, web, "status.availableReplicas", "4")
	s.expect(hub, web, "status.conditions.0.type", "Available")
	s.expect(hub, web, "status.conditions.0.status", "True")
	s.awaitCondition(web, v1alpha1.ConditionHealthy, "Healthy")

	thing := s.deliver(widget, onBoth)
	s.setStatus(east, thing, "workers: 4")
	s.setStatus(west, thing, "workers: 3")
	s.await(hub, thing, "status.workers", "7")
}

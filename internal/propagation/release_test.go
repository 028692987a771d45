package propagation_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

func (s *scene) awaitRollout(source *object, state v1alpha1.RolloutState, message string) (found *v1alpha1.RolloutStatus) {
	s.Helper()
	s.eventually(func() string {
		if found = s.placement(source).Status.Rollout; found == nil || found.State != state || !strings.Contains(found.Message, message) {
			return fmt.Sprintf("the rollout of %s is %+v, want %s with %q", source.GetName(), found, state, message)
		}
		return ""
	})
	return found
}

func (s *scene) awaitProven(source *object) (id string) {
	s.Helper()
	s.eventually(func() string {
		found := s.placement(source).Status.Rollout
		if found == nil || !found.History[0].Proven || !strings.Contains(found.History[0].Change, strings.TrimPrefix(field(s.get(hub, source), image), unset)) {
			return fmt.Sprintf("%s is not proven: %+v", source.GetName(), found)
		}
		id = found.Revision
		return ""
	})
	return id
}

func (s *scene) act(source *object, spec v1alpha1.RolloutActionSpec) *v1alpha1.RolloutAction {
	s.Helper()
	spec.Target, spec.By = s.placement(source).Spec.Target, "tester"
	action := &v1alpha1.RolloutAction{ObjectMeta: metav1.ObjectMeta{Namespace: source.GetNamespace(), GenerateName: "action-"}, Spec: spec}
	s.must(hub.Client.Create(s.Context(), action))
	return action
}

// proven delivers web:1 under a Placement, and has it become healthy.
func (s *scene) proven(spec string, members ...*server) (web *object) {
	s.Helper()
	web = s.create(hub, deployment)
	s.place(web, spec)
	s.release(web, "web:1", members...)
	s.awaitProven(web)
	return web
}

func (s *scene) release(web *object, want string, members ...*server) {
	s.Helper()
	s.setImage(hub, web, want)
	for _, member := range members {
		s.await(member, web, image, want)
		s.rollOut(member, web)
	}
}

func (s *scene) restart() {
	s.Helper()
	s.flush()
	s.must(running.stop())
	s.must(running.start())
}

func (s *scene) fail(on *server, web *object) {
	s.Helper()
	s.setStatus(on, web, fmt.Sprintf(`observedGeneration: %d, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]`, s.get(on, web).GetGeneration()))
}

// inForceFor puts a cluster-wide policy on the scene's namespace.
func (s *scene) inForceFor(source *object, kind, spec string) {
	s.Helper()
	s.must(inForce.put(fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {resources: [{namespaces: [%[2]s]}], %s}}`, kind, source.GetNamespace(), spec)))
}

const slowCanary = `rollout: {stages: [{name: canary, clusters: [east], soak: 1h}]}`

func TestGoingBackSkipsSoaksApprovalsAndWindows(t *testing.T) {
	s := parallelScene(t)
	web := s.proven(onBoth+", "+eastFirst, east, west)
	s.release(web, "web:2", east, west)
	s.awaitProven(web)
	s.place(web, onBoth+`, rollout: {windows: [{type: Deny, start: "2020-01-01"}], stages: [{name: canary, clusters: [east], soak: 1h, approval: true}]}`)
	s.awaitCondition(web, v1alpha1.ConditionDelivered, "Delivered") // or the edit could be seen first
	s.setImage(hub, web, "web:3")
	s.awaitRollout(web, v1alpha1.RolloutWaiting, "approval")
	s.setImage(hub, web, "web:1")
	s.await(east, web, image, "web:1")
	s.await(west, web, image, "web:1")
}

func TestANewClusterGetsTheProvenRevisionWithItsOverrides(t *testing.T) {
	s := parallelScene(t)
	web := s.create(hub, deployment)
	s.inForceFor(web, "ClusterOverridePolicy", `rules: [{patch: [{op: add, path: /metadata/labels, expression: "{'on': cluster.name + '-1'}"}]}]`)
	s.place(web, `clusters: [{name: east}], `+eastFirst)
	s.release(web, "web:1", east)
	s.awaitProven(web)
	s.place(web, `clusters: [{name: east}], `+slowCanary)
	s.inForceFor(web, "ClusterOverridePolicy", `rules: [{patch: [{op: add, path: /metadata/labels, expression: "{'on': cluster.name + '-2'}"}]}]`)
	s.release(web, "web:2", east)

	s.place(web, `clusters: [{name: east}, {name: west, replicas: 7}], `+slowCanary)
	s.await(west, web, image, "web:1")
	s.expect(west, web, "metadata.labels.on", "west-1")
	s.expect(west, web, "spec.replicas", "7")
	s.awaitState(web, "west", v1alpha1.CopyPending, "soak")
}

func TestThePlatformsRulesHoldForAHandWrittenPlacement(t *testing.T) {
	s := parallelScene(t)
	web := s.proven(onBoth+", rollout: {}", east, west)
	const stages = `stages: [{name: canary, clusters: {names: [east]}}, {name: production, approval: true}]`
	s.inForceFor(web, "ClusterPlacementPolicy", `rollout: {`+stages+`}`)
	s.release(web, "web:2", east)
	waiting := s.awaitRollout(web, v1alpha1.RolloutWaiting, "approval of stage production")
	approval := v1alpha1.RolloutActionSpec{Action: v1alpha1.ActionApprove, Revision: waiting.Revision, Stage: "production", ClusterPolicy: web.GetNamespace()}
	s.act(web, approval)
	s.await(west, web, image, "web:2")

	s.release(web, "web:3", east)
	if next := s.awaitRollout(web, v1alpha1.RolloutWaiting, "approval"); next.History[1].Approvals[0].By != "tester" || len(next.History[0].Approvals) > 0 {
		t.Errorf("the approvals are not of one revision: %+v", next.History)
	}
	s.inForceFor(web, "ClusterPlacementPolicy", `rollout: {paused: true, `+stages+`}`)
	s.awaitRollout(web, v1alpha1.RolloutPaused, "ClusterPlacementPolicy")
	s.edit(hub, web, `spec: {replicas: 9}`)
	s.await(west, web, "spec.replicas", "9")
	s.must(hub.Client.Delete(s.Context(), s.placement(web)))
	s.remove(hub, web)
	s.flush()
	s.expect(west, web, image, "web:2")
	s.inForceFor(web, "ClusterPlacementPolicy", `rollout: {}`)
	s.awaitGone(west, web)
	s.eventually(func() string { return strings.Join(s.storedRevisions(web), " ") })
}

// storedRevisions returns the kinds of the objects that hold the revisions of a namespace.
func (s *scene) storedRevisions(source *object) (kinds []string) {
	s.Helper()
	var plain appsv1.ControllerRevisionList
	var secret corev1.SecretList
	s.must(hub.Client.List(s.Context(), &plain, client.InNamespace(v1alpha1.SystemNamespace)))
	s.must(hub.Client.List(s.Context(), &secret, client.InNamespace(v1alpha1.SystemNamespace)))
	note := func(kind string, metadata metav1.ObjectMeta) {
		if strings.Contains(metadata.Annotations["celfed.io/revision"], `"namespace":"`+source.GetNamespace()+`"`) {
			kinds = append(kinds, kind)
		}
	}
	for _, item := range plain.Items {
		note("ControllerRevision", item.ObjectMeta)
	}
	for _, item := range secret.Items {
		note("Secret", item.ObjectMeta)
	}
	return kinds
}

func TestAFailureUndoesAllThatChangedWithIt(t *testing.T) {
	s := newScene(t)
	const rollout = `, rollout: {onFailure: Undo, policy: {kind: PlacementPolicy, name: shop}, stages: [{name: canary, clusters: [east]}]}`
	password := s.create(hub, `{apiVersion: v1, kind: Secret, metadata: {name: password}, data: {word: b2xk}}`)
	s.place(password, onBoth+rollout)
	s.awaitProven(password)
	web := s.proven(onBoth+rollout, east, west)
	if kinds := fmt.Sprint(s.storedRevisions(web)); kinds != "[ControllerRevision Secret]" {
		t.Errorf("the revisions are in %s", kinds)
	}

	s.setImage(hub, web, "web:bad")
	s.edit(hub, password, `data: {word: bmV3}`)
	s.await(east, web, image, "web:bad")
	s.await(east, password, "data.word", "bmV3")
	s.awaitState(password, "west", v1alpha1.CopyPending, "waits for Deployment web, which changed together with it")
	s.restart()
	s.fail(east, web)
	s.await(east, web, image, "web:1")
	s.await(east, password, "data.word", "b2xk")
	s.rollOut(east, web)
	s.awaitCondition(web, v1alpha1.ConditionHealthy, "Undone")
	s.awaitEvent(web, "stage canary failed")
	s.eventually(func() string {
		if conditions := field(s.get(hub, web), "status.conditions"); !strings.Contains(conditions, "Stalled") || !strings.Contains(conditions, "ProgressDeadlineExceeded") {
			return "the source's conditions are " + conditions
		}
		return ""
	})

	s.restart()
	s.edit(hub, web, `spec: {replicas: 5}`)
	s.await(east, web, "spec.replicas", "5")
	s.expect(east, web, image, "web:1")
	s.expect(west, password, "data.word", "b2xk")

	s.release(web, "web:fixed", east, west)
	s.await(west, password, "data.word", "bmV3")
}

func TestAnUndoIsJudgedByTodaysGuardrails(t *testing.T) {
	s := parallelScene(t)
	web := s.proven(onBoth+", rollout: {}", east, west)
	s.release(web, "web:2", east, west)
	latest := s.awaitProven(web)
	s.inForceFor(web, "Guardrail", `validations: [{expression: "cluster.name == 'east' || !has(object.spec.template) || containers.all(c, c.image != 'web:1')", message: is retired}]`)
	undo := s.act(web, v1alpha1.RolloutActionSpec{Action: v1alpha1.ActionUndo, Revision: latest})
	s.await(east, web, image, "web:1")
	s.awaitState(web, "west", v1alpha1.CopyHeld, "is retired")
	s.expect(west, web, image, "web:2")
	s.must(hub.Client.Delete(s.Context(), undo))
	s.await(east, web, image, "web:2")
}

func TestWhatTheProvenRevisionNeedsStaysUntilAnotherIsProven(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings-1}}`, onBoth)
	web := s.create(hub, deployment)
	s.edit(hub, web, `spec: {template: {spec: {volumes: [{name: config, configMap: {name: settings-1}}]}}}`)
	s.place(web, onBoth+", "+eastFirst)
	s.release(web, "web:1", east, west)
	s.awaitProven(web)
	s.edit(hub, web, `spec: {template: {spec: {volumes: null}}}`)
	s.await(east, web, "spec.template.spec.volumes", unset)
	s.remove(hub, config)
	s.awaitState(config, "east", v1alpha1.CopyWithdrawing, "still used by Deployment web")
	s.release(web, "web:1", east)
	s.await(west, web, "spec.template.spec.volumes", unset)
	s.rollOut(west, web)
	s.awaitGone(east, config)
}

func TestAConfigMapPassesThePlatformsRolloutOfItsWorkload(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onBoth)
	web := s.deliver(deployment, onBoth+", "+needsSettings)
	s.must(inForce.put(fmt.Sprintf(`{apiVersion: celfed.io/v1alpha1, kind: ClusterPlacementPolicy, metadata: {name: %s},
		spec: {resources: [{namespaces: [%[1]s], kinds: [Deployment]}], rollout: {paused: true}}}`, web.GetNamespace())))
	s.awaitRollout(config, v1alpha1.RolloutPaused, "ClusterPlacementPolicy")
	s.edit(hub, config, `data: {colour: red}`)
	s.awaitState(config, "east", v1alpha1.CopyPending, "paused")
	s.expect(east, config, "data.colour", "blue")
}

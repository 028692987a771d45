package rollouts

import (
	"testing"
	"time"
)

// steps is how people take each step of a release.
type steps struct {
	approve, pause, resume, undo, retry func()
	// The rest look at it just after an apply, while it waits for an approval, and when it has ended.
	applied, waiting, complete, failed func()
}

func TestAReleaseByTheCommands(t *testing.T) {
	s := newTeam(t)
	s.release(steps{
		approve: func() {
			s.celfed(s.tenant, "rollout approve "+web, 1, "may not approve")
			s.celfed(s.approver, "rollout approve "+web+" --revision 9", 1, "not 9")
			s.celfed(s.approver, "rollout approve "+web+" --stage moon", 1, `no stage "moon"; it has canary, production`)
			s.celfed(s.approver, "rollout approve clusterplacementpolicy/$NS --dry-run -o json", 0, `"by": "$NS-celfed-approver"`, "(dry run)")
			s.celfed(s.approver, "rollout approve "+web+" --revision "+s.revision(), 0, "may enter stage production")
		},
		pause: func() {
			s.celfed(s.approver, "rollout pause "+web, 1, "may not update")
			s.celfed(s.tenant, "rollout pause "+web+" --reason lunch", 0, "is paused")
		},
		undo: func() {
			s.celfed(s.tenant, "rollout undo "+web+" --reason slow", 0, "is undone to revision 1", "goes back only when it is resumed: it is paused by $NS-edit: lunch")
		},
		resume: func() {
			s.celfed(s.Scenario, "rollout pause clusterplacementpolicy/$NS", 0, "is paused")
			s.Eventually(s.Placement(web, "{.status.rollout.pausedIn[*].name}"), s.Namespace)
			s.celfed(s.tenant, "rollout resume "+web, 0, "no longer paused by $NS-edit", "still paused in ClusterPlacementPolicy $NS")
			s.celfed(s.Scenario, "rollout resume clusterplacementpolicy/$NS", 0, "is no longer paused")
		},
		retry: func() { s.celfed(s.tenant, "rollout undo "+web+" --cancel", 0, "revision 2", "is tried again") },
		applied: func() {
			s.celfed(s.tenant, "rollout status "+web+" --watch --timeout 4s", 1, "is not complete after 4s")
		},
		waiting: func() {
			s.celfed(s.approver, "rollout status "+web, 0, "canary $NS canary 2 Complete", "production $NS production 1 Waiting waits for an approval")
			s.celfed(s.Scenario, "explain "+web+" -n $NS", 0, "stage production: production; needs an approval", "production is Waiting: waits for an approval")
			output, _ := s.Celfed("status") // whose exit status is about the other tests' objects too
			s.expect(output, "$NS/web AwaitingApproval")
		},
		complete: func() {
			s.celfed(s.approver, "rollout status clusterplacementpolicy/$NS --watch", 0, "Deployment/web 2 Complete")
			s.celfed(s.tenant, "rollout history "+web, 0, "Current,Proven web:2 production approved by $NS-celfed-approver")
			s.celfed(s.approver, "rollout approve "+web, 1, "does not wait for an approval")
		},
		failed: func() {
			s.celfed(s.tenant, "rollout status "+web+" --watch", 1, "is Undone", "stage canary")
			s.celfed(s.tenant, "rollout history "+web+" -o json", 0, `"undone": "stage canary`)
			s.celfed(s.Scenario, "explain "+web+" -n $NS", 0, "Undone revision", "production approved by $NS-celfed-approver")
			s.celfed(s.Scenario, "status", 1, "$NS/web Undone")
		},
	})
}

func TestAReleaseByKubectlAlone(t *testing.T) {
	s := newTeam(t)
	s.release(steps{
		approve: func() {
			id := s.revision()
			approval := `action: Approve, stage: production, revision: "` + id + `"`
			s.refused(s.tenant, action("own", s.tenant, approval+", clusterPolicy: $NS"), "may not approve")
			s.refused(s.tenant, action("forged", s.approver, approval), "must be your user name")
			s.refused(s.tenant, action("forged", s.tenant, `action: Undo, automatic: true, revision: "`+id+`"`), "only celfed sets it")
			s.expect(s.tenant.Apply(action("own-"+id, s.tenant, approval)), `this will not count: for stage production of Deployment web, spec.clusterPolicy must be "$NS"`)
			s.expect(s.approver.Apply(action("typo-"+id, s.approver, "action: Approve, stage: prod, revision: x, clusterPolicy: $NS")),
				`has no revision with the ID "x"`, `has no stage "prod"`)
			s.Consistently(s.Placement(web, asks), "Approve", time.Second)
			s.approver.Apply(action("approve-"+id, s.approver, approval+", clusterPolicy: $NS"))
		},
		pause:  func() { s.tenant.Apply(action("pause", s.tenant, "action: Pause")) },
		undo:   func() { s.tenant.Apply(action("undo", s.tenant, `action: Undo, revision: "`+s.revision()+`"`)) },
		resume: func() { s.tenant.Kubectl("delete", "rolloutaction/pause") },
		retry:  func() { s.tenant.Kubectl("delete", "rolloutaction/undo") },

		applied:  func() {},
		waiting:  func() { s.expect(s.approver.Kubectl("get", "placements", "-o", "yaml"), "asks: Approve") },
		complete: func() { s.tenant.Kubectl("rollout", "status", web, "--timeout=2m") },
		failed: func() {
			output, _ := s.tenant.TryKubectl("rollout", "status", web, "--timeout=2m")
			s.expect(output, "exceeded its progress deadline")
		},
	})
}

func (s *team) release(by steps) {
	s.Apply(object("ClusterPlacementPolicy", "$NS", `resources: [{namespaces: [$NS], kinds: [Deployment]}],
  rollout: {onFailure: Undo, stages: [{name: canary, clusters: {names: [canary]}}, {name: production, approval: true}]}`))
	s.InForce("clusterplacementpolicy/$NS")
	s.tenant.Apply(deployment("web:1"))
	s.runs(canary, "web:1")
	s.Eventually(s.Placement(web, asks), "Approve")
	by.approve()
	s.runs(production, "web:1")
	s.awaitProven("web:1")

	// An approval is for one revision, and a member is repaired while it waits for the next.
	s.tenant.Apply(deployment("web:2"))
	by.applied()
	s.runs(canary, "web:2")
	s.Eventually(s.Placement(web, asks), "Approve")
	by.waiting()
	s.Kubectl("--context", production, "set", "image", web, "app=web:edited")
	s.runs(production, "web:1")
	by.approve()
	s.runs(production, "web:2")
	s.awaitProven("web:2")
	by.complete()

	by.pause()
	s.Eventually(s.Placement(web, state), "Paused")
	by.undo()
	s.Eventually(s.Placement(web, state), "Undone")
	s.Consistently(s.Copies(web, image), "canary=web:2 production=web:2", time.Second)
	by.resume()
	s.Eventually(s.Copies(web, image), "canary=web:1 production=web:1")
	by.retry()
	s.runs(canary, "web:2")
	s.runs(production, "web:2")
	s.awaitProven("web:2")

	s.tenant.Apply(deployment("web:bad"))
	s.fails(canary, "web:bad")
	s.runs(canary, "web:2")
	s.Eventually(s.Placement(web, state), "Undone")
	by.failed()
	s.tenant.Apply(deployment("web:bad"))
	s.Consistently(s.Copies(web, image), "canary=web:2 production=web:2", 2*time.Second)
}

func TestACanaryWithoutAShareIsNotSkipped(t *testing.T) {
	s := newTeam(t)
	s.tenant.Apply(
		object("ReplicaSchedulingPreference", "weighted", `weight: "cluster.name == 'canary' ? 1 : 9"`),
		object("PlacementPolicy", "staged", "rollout: {stages: [{name: canary, clusters: {names: [canary]}, soak: 30m}]}"))
	s.InForce("replicaschedulingpreference/weighted", "placementpolicy/staged")
	s.tenant.Apply(deployment("web:1"))
	s.runs(production, "web:1")
	s.awaitProven("web:1")
	s.celfed(s.tenant, "rollout undo "+web, 1, "it has no earlier revision")

	s.tenant.Apply(deployment("web:2"))
	s.Eventually(s.Placement(web, asks), "Skip")
	s.celfed(s.tenant, "rollout status "+web, 0, "cannot prove the change")
	s.Consistently(s.Copies(web, image), "production=web:1", time.Second)
	s.celfed(s.tenant, "rollout approve placementpolicy/staged", 0, "may skip stage canary")
	s.runs(production, "web:2")
	s.awaitProven("web:2")
	s.celfed(s.tenant, "rollout undo placementpolicy/staged", 0, "is undone to revision 1")
	s.Eventually(s.Copies(web, image), "production=web:1")
}

func TestOnlyThePlatformHoldsBackItsObjects(t *testing.T) {
	s := newTeam(t)
	s.Apply(object("ClusterPlacementPolicy", "$NS", "resources: [{namespaces: [$NS], kinds: [LimitRange]}], rollout: {}"),
		`{apiVersion: v1, kind: LimitRange, metadata: {name: limits}, spec: {limits: [{type: Container, max: {cpu: "1"}}]}}`)
	s.Eventually(s.Placement("limitrange/limits", "{.spec.protected} "+state), "true Complete")
	s.expect(s.Apply(object("RolloutAction", "nameless", "target: {apiVersion: v1, kind: LimitRange, name: limits}, by: admin, action: Pause")), "this will not count")
	s.Kubectl("delete", "rolloutaction/nameless")

	s.celfed(s.Scenario, "rollout pause limitrange/limits -n $NS", 0, "is paused")
	s.Eventually(s.Placement("limitrange/limits", state), "Paused")
	s.celfed(s.tenant, "rollout resume limitrange/limits", 1, "may not approve")
	s.celfed(s.Scenario, "rollout resume limitrange/limits -n $NS", 0, "no longer paused by admin")
	s.Eventually(s.Placement("limitrange/limits", state), "Complete")
}

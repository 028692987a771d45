package defaults

import "testing"

func TestDeletingPoliciesChangesNothingThatRuns(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	tenant.Apply(placement(""), preference(""), workload("Deployment", "web", 9, ""))
	counts := s.Copies("deployment/web", replicas)
	s.Eventually(counts, "member-1=3 member-2=3 member-3=3")
	copies := s.Now(s.Copies("deployment/web", uid))

	tenant.Kubectl("delete", "replicaschedulingpreference", "default")
	tenant.Kubectl("scale", "deployment/web", "--replicas=12")
	s.Eventually(counts, "member-1=4 member-2=4 member-3=4")

	tenant.Kubectl("delete", "placementpolicy", "default")
	s.Eventually(s.Placement("deployment/web", reason), "Unselected")
	tenant.Kubectl("scale", "deployment/web", "--replicas=6")
	s.Eventually(counts, "member-1=2 member-2=2 member-3=2")

	tenant.Apply(policy("PlacementPolicy", "renamed", ""), preference("strategy: Full"))
	s.Eventually(counts, "member-1=6 member-2=6 member-3=6")
	s.Eventually(s.Copies("deployment/web", uid), copies)

	tenant.Apply(policy("PlacementPolicy", "renamed", "propagate: false"))
	s.Eventually(counts, "")
}

func TestAMistypedLabelCanBeUndone(t *testing.T) {
	s := fleet.Scenario(t)
	for _, member := range fleet.Members {
		s.Label(member.Name, "env=prod")
	}
	const production = "clusters: {selector: {matchLabels: {env: prod}}}"
	s.As("edit").Apply(placement(production), workload("Deployment", "web", 2, ""))
	s.Eventually(s.Copies("deployment/web", ""), "member-1 member-2 member-3")
	uids := s.Copies("deployment/web", uid)
	copies := s.Now(uids)

	s.Label("member-3", "env=Prod")
	s.Eventually(s.Placement("deployment/web", reason), "Staying")
	s.Consistently(uids, copies, settled)
	celfed(t, s, "status", 0, "Deployment "+s.Namespace+"/web", "stays on member-3 until")
	s.Label("member-3", "env=prod")
	s.Eventually(s.Placement("deployment/web", reason), "Placed")
	s.Eventually(uids, copies)

	s.Apply(placement(production + ", withdrawAfter: 2s"))
	s.Label("member-3", "env=test")
	s.Eventually(s.Copies("deployment/web", ""), "member-1 member-2")
}

func TestAJobWaitsToBeToldHowOftenItRuns(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	tenant.Apply(placement("tier: \"cluster.name == 'member-1' ? 1 : 0\", score: \"cluster.name == 'member-3' ? 1 : 0\""), preference(""), job("billing"))
	s.Eventually(s.Placement("job/billing", reason), "Ambiguous")
	s.Eventually(s.Copies("job/billing", ""), "")

	tenant.Kubectl("patch", "placementpolicy/default", "--type=merge", "--patch", `{"spec": {"jobs": "Once"}}`)
	s.Eventually(s.Copies("job/billing", ""), "member-3")
}

func TestAQuorumStaysWholeAndABudgetIsDivided(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.As("edit").Apply(placement(`score: "cluster.name == 'member-2' ? 1 : 0"`), preference(""),
		workload("StatefulSet", "zk", 3, ""), workload("Deployment", "web", 6, ""),
		"{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 4, selector: {matchLabels: {app: web}}}}")
	s.Eventually(s.Copies("statefulset/zk", replicas), "member-2=3")
	s.Eventually(s.Copies("poddisruptionbudget/web", "{.spec.minAvailable}@{.metadata.generation}"), "member-1=1@1 member-2=1@1 member-3=1@1")
}

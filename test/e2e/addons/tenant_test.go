package addons

import (
	"testing"
)

func TestAManualRunGoesWhereItsCronJobIs(t *testing.T) {
	s := fleet.Scenario(t)
	tenant := s.As("edit")
	tenant.Apply(
		policy("PlacementPolicy", "all", `jobs: Once, score: "cluster.name == 'member-2' ? 1 : 0"`),
		policy("OverridePolicy", "mirror", "resources: [{kinds: [CronJob]}], rules: [{imageRegistry: mirror.example.com}]"))
	s.InForce("placementpolicy/all", "overridepolicy/mirror")
	tenant.Kubectl("create", "cronjob", "billing", "--schedule=@monthly", "--image=images.example.com/billing:1")
	s.Eventually(s.Copies("cronjob/billing", ""), "member-2")

	tenant.Kubectl("create", "job", "now", "--from=cronjob/billing")
	s.Eventually(s.Copies("job/now", "{.spec.template.spec.containers[0].image}"), "member-2=mirror.example.com/billing:1")
	finishOn(s, "member-2", "job/now")
	tenant.Kubectl("wait", "--for=condition=Complete", "job/now", "--timeout=150s")
}

func TestATokenSecretGoesWithoutTheHubsToken(t *testing.T) {
	s := fleet.Scenario(t)
	s.As("edit").Apply(policy("PlacementPolicy", "token", "resources: [{kinds: [Secret], names: [robot]}]"),
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}`,
		`{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, stringData: {token: hubs},
          metadata: {name: robot, annotations: {kubernetes.io/service-account.name: robot}}}`)
	s.Eventually(s.Copies("secret/robot", "{.data.token}"), "member-1= member-2=")
	s.Eventually(s.Copies("serviceaccount/robot", ""), both)

	for _, member := range fleet.Members {
		s.Kubectl("--context", member.Name, "patch", "secret/robot", "-p", `{"stringData": {"token": "own"}}`)
	}
	s.Kubectl("label", "secret/robot", "edited=true")
	s.Eventually(s.Copies("secret/robot", "{.metadata.labels.edited},{.data.token}"), "member-1=true,b3du member-2=true,b3du")
}

func TestAKindThatIsNotFederatedShowsInThePolicyAndTheStatus(t *testing.T) {
	s := fleet.Scenario(t)
	const federated = `{.status.conditions[?(@.type=="Federated")].reason}`
	s.As("edit").Apply(policy("PlacementPolicy", "all", ""))
	s.Apply(`{apiVersion: v1, kind: Endpoints, metadata: {name: database}}`, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lock}}`)
	s.Eventually(s.Hub("placementpolicy/all", federated), "KindNotFederated")
	s.Eventually(statusLacks(t, "PlacementPolicy "+s.Namespace+"/all", "Endpoints "+s.Namespace+"/database", "!Lease", "exit status 1"), "")

	s.Kubectl("delete", "endpoints/database")
	s.Eventually(s.Hub("placementpolicy/all", federated), "")
}

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

const (
	replicaCount    = "{.spec.replicas}"
	scheduledReason = `{.status.conditions[?(@.type=="Scheduled")].reason}`
)

// tenantPolicy is a namespaced policy of any kind, named after the kind.
func tenantPolicy(kind, spec string) string {
	return fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: %s", kind, strings.ToLower(kind), spec)
}

// securityPolicy is a cluster-scoped policy that is named after, and limited to, the test's namespace.
func securityPolicy(kind, fields string) string {
	return fmt.Sprintf("apiVersion: celfed.io/v1alpha1\nkind: %s\nmetadata: {name: $NS}\nspec: {resources: [{namespaces: [$NS], workloads: true}], %s}", kind, fields)
}

func webDeployment(replicas int) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "registry.example.com/web:1", envFrom: [{configMapRef: {name: settings, optional: true}}]}]`, replicas)
}

const settingsConfigMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {colour: green}"

func TestANamespaceThatRestsStillHasEveryObjectDecided(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	// The selector costs about 800,000 for each member, so every decision is followed by a rest.
	s.Apply(tenantPolicy("PlacementPolicy", `{resources: [{kinds: [ConfigMap]}],
	  variables: [{name: text, expression: "'aaaaaaaaa'.replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa')"}],
	  clusters: {expression: "variables.text.contains(variables.text) && cluster.name == 'member-1'"}}`))
	var objects []string
	for i := range 10 {
		objects = append(objects, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, data: {colour: green}}", i))
	}
	s.Apply(objects...)
	for i := range objects {
		s.Eventually(s.Copies(fmt.Sprint("configmap/c", i), "{.data.colour}"), "member-1=green")
	}
}

func TestACorrectedPolicyEndsTheDecisionsThatWereOverBudget(t *testing.T) {
	t.Parallel()
	tenant := fleet.Scenario(t).As("edit")
	const loop = "lists.range(240).all(a, lists.range(240).all(b, a + b >= -size(object.metadata.name + cluster.name)))"
	tenant.Apply(tenantPolicy("PlacementPolicy", `{limit: 1, tier: "`+loop+` ? 0 : 1", score: "`+loop+` ? 1 : 0"}`), settingsConfigMap)
	tenant.Eventually(tenant.Placement("configmap/settings", scheduledReason), "OverBudget")
	tenant.Apply(tenantPolicy("PlacementPolicy", `{clusters: {names: [member-2]}}`))
	tenant.Eventually(tenant.Copies("configmap/settings", "{.data.colour}"), "member-2=green")
}

func TestLivePlacementsEqualThePlan(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	manifests := []string{
		securityPolicy("Guardrail", `validations: [{expression: "object.kind != 'Job' || cluster.name != 'member-3'", message: no jobs here}]`),
		tenantPolicy("ReplicaSchedulingPreference", `{resources: [{kinds: [Deployment, Job]}], weight: "cluster.name == 'member-1' ? 3 : 1", perCluster: {member-3: {max: 1}}}`),
		tenantPolicy("OverridePolicy", `{rules: [{patch: [{op: add, path: /metadata/labels/cluster, expression: cluster.name}]},
		  {clusters: {names: [member-2]}, imageRegistry: mirror.example.com}]}`),
		tenantPolicy("PlacementPolicy", `{exclude: [{kinds: [ConfigMap]}]}`),
		webDeployment(9), settingsConfigMap,
		"apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: token}\nstringData: {value: not-a-real-one}",
		`apiVersion: batch/v1
kind: Job
metadata: {name: crunch}
spec: {parallelism: 4, completions: 8, template: {spec: {restartPolicy: Never, containers: [{name: c, image: "registry.example.com/c:1"}]}}}`,
	}
	// A Job's shares are fixed once, so its policies must be there first.
	s.Apply(manifests[:4]...)
	s.InForce("guardrail/$NS", "replicaschedulingpreference/replicaschedulingpreference", "overridepolicy/overridepolicy", "placementpolicy/placementpolicy")
	s.Apply(manifests[4:]...)

	s.Eventually(s.Copies("deployment/web", replicaCount), "member-1=6 member-2=2 member-3=1")
	s.Eventually(s.Copies("configmap/settings", "{.metadata.labels.cluster}"), "member-1=member-1 member-2=member-2 member-3=member-3")
	s.Eventually(s.Copies("secret/token", "{.metadata.labels.cluster}"), "member-1=member-1 member-2=member-2 member-3=member-3")
	s.Eventually(s.DiffFromPlan(append(manifests, s.Kubectl("get", "memberclusters", "-o", "yaml"))...), "")
}

func TestDecisionsFollowEdits(t *testing.T) {
	s := fleet.Scenario(t)
	s.Label("member-1", "stage=live")
	s.Label("member-2", "stage=live")
	web := s.Copies("deployment/web", replicaCount)

	s.Apply(tenantPolicy("PlacementPolicy", `{clusters: {selector: {matchLabels: {stage: live}}}}`), webDeployment(4))
	s.Eventually(web, "member-1=4 member-2=4")
	s.Apply(tenantPolicy("ReplicaSchedulingPreference", `{}`))
	s.Eventually(web, "member-1=2 member-2=2")
	s.Kubectl("scale", "deployment/web", "--replicas=6")
	s.Eventually(web, "member-1=3 member-2=3")

	s.Label("member-3", "stage=live")
	s.Label("member-1", "stage=retired")
	s.Eventually(web, "member-2=3 member-3=3")
	s.Eventually(s.Copies("namespace/$NS", ""), "member-2 member-3")

	s.Apply(tenantPolicy("OverridePolicy", `{rules: [{clusters: {names: [member-3]}, merge: {metadata: {labels: {tier: edge}}}}]}`))
	tiers := s.Copies("deployment/web", "{.metadata.labels.tier}")
	s.Eventually(tiers, "member-2= member-3=edge")
	s.Kubectl("delete", "overridepolicy", "--all")
	s.Eventually(tiers, "member-2= member-3=")
	s.Eventually(kubectlView(s, "get", "overrides", "-o", "name"), "")

	s.Kubectl("delete", "deployment/web")
	s.Eventually(web, "")
	s.Eventually(s.Placement("deployment/web", ""), harness.Absent)
	s.Eventually(s.Placement("namespace/$NS", ""), harness.Absent)
}

func kubectlView(s *harness.Scenario, args ...string) harness.View {
	return func() (string, error) { return s.TryKubectl(args...) }
}

func TestAPolicyThatFailsAtRunTimeRemovesNothing(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	const sound = `{clusters: {names: [member-1, member-2]}}`
	s.Apply(tenantPolicy("PlacementPolicy", sound), webDeployment(2))
	s.Eventually(s.Copies("deployment/web", ""), "member-1 member-2")

	for spec, reason := range map[string]string{
		`{clusters: {expression: "1 / (object.spec.replicas - 2) > 0"}}`:    "Held",
		`{clusters: {expression: "cluster.labels.misspelt == 'x'"}}`:        "Held",
		`{resources: [{expression: "1 / (object.spec.replicas - 2) > 0"}]}`: "Invalid",
	} {
		s.Apply(tenantPolicy("PlacementPolicy", spec))
		s.Eventually(s.Placement("deployment/web", scheduledReason), reason)
		s.Consistently(s.Copies("deployment/web", ""), "member-1 member-2", 1500*time.Millisecond)
		s.Apply(tenantPolicy("PlacementPolicy", sound))
		s.Eventually(s.Placement("deployment/web", scheduledReason), "Placed")
	}
	for _, member := range []string{"member-1", "member-2"} {
		if writes := strings.Join(s.Writes(member), ", "); strings.Contains(writes, "delete") {
			t.Errorf("%s saw: %s", member, writes)
		}
	}
}

func TestAGuardrailHoldsThenEvicts(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	const rule = `validations: [{expression: "cluster.name != 'member-2'", message: not there}]`
	s.Apply(tenantPolicy("ReplicaSchedulingPreference", `{}`), tenantPolicy("PlacementPolicy", `{clusters: {names: [member-1, member-2]}}`), webDeployment(4))
	web := s.Copies("deployment/web", replicaCount)
	s.Eventually(web, "member-1=2 member-2=2")

	s.Apply(securityPolicy("Guardrail", rule))
	s.Eventually(s.Placement("deployment/web", "{.spec.clusters[1].hold}"), "Guardrail "+s.Namespace+": not there")
	s.Apply(webDeployment(8))
	s.Eventually(web, "member-1=6 member-2=2")

	s.Apply(securityPolicy("Guardrail", "evict: true, "+rule))
	s.Eventually(web, "member-1=8")
}

func TestADeletedPlacementComesBackAsItWas(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(tenantPolicy("ReplicaSchedulingPreference", `{}`), tenantPolicy("PlacementPolicy", `{}`),
		securityPolicy("Guardrail", `validations: [{expression: "cluster.name != 'member-3'"}]`))
	s.InForce("guardrail/$NS")
	s.Apply(webDeployment(6))
	s.Eventually(s.Decision("deployment/web"), "member-1=3 member-2=3")
	// A cluster that becomes eligible moves nothing, unless the decision is forgotten.
	s.Kubectl("delete", "guardrail", s.Namespace)
	s.Eventually(s.Placement("deployment/web", `{.status.rejected[?(@.stage=="Guardrail")].rule}`), "")

	s.Kubectl("delete", "placements", "--all", "--as", sandbox.CelfedUser)
	s.Eventually(s.Decision("deployment/web"), "member-1=3 member-2=3")
	s.Eventually(s.Copies("deployment/web", replicaCount), "member-1=3 member-2=3")
}

func TestAHandWrittenPlacementTakesOverAndLetsGo(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(tenantPolicy("PlacementPolicy", `{clusters: {names: [member-1, member-2]}}`), webDeployment(2))
	web := s.Copies("deployment/web", replicaCount)
	s.Eventually(web, "member-1=2 member-2=2")
	uid := s.On("member-2", "deployment/web", "{.metadata.uid}")
	before := s.Now(uid)

	s.Apply(tenantPolicy("Placement", `{target: {apiVersion: apps/v1, kind: Deployment, name: web}, clusters: [{name: member-2, replicas: 1}, {name: member-3}]}`))
	s.Eventually(web, "member-2=1 member-3=2")
	s.Eventually(kubectlView(s, "get", "placements", "-o", "name"), "placement.celfed.io/placement")
	s.Eventually(uid, before)

	s.Kubectl("delete", "placementpolicy", "--all")
	s.Kubectl("delete", "placement/placement")
	s.Eventually(s.Placement("deployment/web", scheduledReason), "Unselected")
	s.Eventually(web, "member-2=1 member-3=2")
	s.Eventually(uid, before)
}

func TestDeletingASourceTakesItsDependenciesAlong(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	s.Apply(tenantPolicy("PlacementPolicy", `{resources: [{workloads: true}], clusters: {names: [member-3]}}`), webDeployment(1), settingsConfigMap)
	s.Eventually(s.Copies("deployment/web", ""), "member-3")
	s.Eventually(s.Copies("configmap/settings", ""), "member-3")

	s.Kubectl("delete", "deployment/web")
	s.Eventually(s.Copies("namespace/$NS", ""), "")
	s.Eventually(kubectlView(s, "get", "placements", "-o", "name"), "")
}

func TestACRDInstalledWhileRunningIsValidatedAndPlaced(t *testing.T) {
	t.Parallel()
	s := fleet.Scenario(t)
	const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.pottery.example.com}
spec:
  group: pottery.example.com
  scope: Namespaced
  names: {kind: Kiln, plural: kilns}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {scale: {specReplicasPath: .spec.burners, statusReplicasPath: .status.burners}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}`
	kiln := func(burners int) string {
		return fmt.Sprintf("apiVersion: pottery.example.com/v1\nkind: Kiln\nmetadata: {name: big}\nspec: {burners: %d}", burners)
	}
	for _, cluster := range []string{"hub", "member-1", "member-2"} {
		s.ApplyOn(cluster, crd)
	}
	s.Eventually(s.Hub("customresourcedefinition/kilns.pottery.example.com", harness.Condition("Established")), "True")
	s.Apply(tenantPolicy("PlacementPolicy", `{}`), tenantPolicy("ReplicaSchedulingPreference", `{rebalance: true}`), `
apiVersion: celfed.io/v1alpha1
kind: ValidationPolicy
metadata: {name: $NS}
spec: {resources: [{kinds: [Kiln]}], validations: [{expression: object.spec.burners <= 8, message: too hot}]}`)
	s.InForce("validationpolicy/$NS")
	if _, err := s.TryApply(kiln(9)); err == nil || !strings.Contains(err.Error(), "too hot") {
		t.Errorf("nine burners: %v", err)
	}

	s.Apply(kiln(8), `
apiVersion: celfed.io/v1alpha1
kind: FederatedType
metadata: {name: kilns.pottery.example.com}
spec: {target: {group: pottery.example.com, version: v1, kind: Kiln}}`)
	s.Eventually(s.Copies("kilns.pottery.example.com/big", "{.spec.burners}"), "member-1=4 member-2=4")
	s.Kubectl("delete", "kiln/big")
	s.Eventually(s.Copies("kilns.pottery.example.com/big", ""), "")
}

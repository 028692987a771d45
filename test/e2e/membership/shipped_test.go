package membership

import (
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/test/harness"
)

// install gives every cluster a CRD, and tenants its objects.
func (o *operator) install(group, version, kind, subresources, fields string) {
	o.t.Helper()
	plural := strings.ToLower(kind) + "s"
	for _, cluster := range []string{sandbox.HubName, spare, steady} {
		o.ApplyOn(cluster, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: `+plural+`.`+group+`}, spec: {
          group: `+group+`, scope: Namespaced, names: {kind: `+kind+`, plural: `+plural+`}, versions: [{name: `+version+`, served: true, storage: true,
            subresources: {status: {}, `+subresources+`}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {`+fields+`}}}}]}}`)
		o.Kubectl("--context", cluster, "wait", "customresourcedefinition/"+plural+"."+group, "--for=condition=Established")
	}
	o.Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: `+plural+`}, rules: [{apiGroups: [`+group+`], resources: [`+plural+`], verbs: ["*"]}]}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: `+plural+`}, roleRef: {kind: Role, name: `+plural+`},
          subjects: [{kind: Group, name: "system:authenticated"}]}`)
}

func TestShippedTypesNeedOnlyTheirCRDs(t *testing.T) {
	o := begin(t)
	o.join("push")
	o.install("ray.io", "v1", "RayCluster", "", "")
	o.install("argoproj.io", "v1alpha1", "Rollout", "", "status: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {observedGeneration: {type: string}}}")
	o.Apply(`{apiVersion: celfed.io/v1alpha1, kind: ValidationPolicy, metadata: {name: $NS}, spec: {
      resources: [{namespaces: [$NS], workloads: true}], validations: [{expression: "!has(podSpec.hostPID)", message: no hostPID}]}}`)
	o.InForce("validationpolicy/$NS")

	const ray = `{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: ray}, spec: {
      headGroupSpec: {template: {spec: {containers: [{name: head, image: ray}]}}},
      workerGroupSpecs: [{replicas: 2, template: {spec: {containers: [{name: worker, image: ray, envFrom: [{configMapRef: {name: tuning}}]}]}}}]}}`
	tenant := o.As("edit")
	tenant.Apply(configMap("tuning", "a"), divided,
		`{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: all}, spec: {resources: [{workloads: true}], score: "cluster.name == 'steady' ? 1 : 0"}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: OverridePolicy, metadata: {name: mirror}, spec: {resources: [{kinds: [RayCluster]}], rules: [{imageRegistry: m.example.com}]}}`)
	o.InForce("placementpolicy/all", "overridepolicy/mirror", "replicaschedulingpreference/evenly")
	refusal, _ := tenant.TryApply(strings.Replace(ray, "replicas: 2, template: {spec: {", "template: {spec: {hostPID: true, ", 1))
	o.expect(refusal, "spec.workerGroupSpecs[0].template.spec: no hostPID")

	const cluster, rollout = "rayclusters.ray.io/ray", "rollouts.argoproj.io/web"
	tenant.Apply(ray, strings.NewReplacer("apps/v1", "argoproj.io/v1alpha1", "Deployment", "Rollout").Replace(web))
	o.Eventually(o.Copies(cluster, "{.spec.workerGroupSpecs[0]..image}"), "steady=m.example.com/ray")
	o.Eventually(o.Copies("configmap/tuning", ""), steady)
	o.Eventually(o.state(cluster, steady), "Progressing")
	o.setStatus(steady, cluster, `{"state": "ready", "readyWorkerReplicas": 2}`)
	o.Eventually(o.Placement(cluster, harness.Condition("Healthy")), "True")
	o.Eventually(o.Hub(cluster, "{.status.state} {.status.readyWorkerReplicas}"), "ready 2")

	o.Eventually(o.Copies(rollout, replicas), "spare=2 steady=2")
	for _, member := range []string{spare, steady} {
		o.setStatus(member, rollout, `{"phase": "Healthy", "replicas": 2, "readyReplicas": 2, "observedGeneration": "`+o.Now(o.On(member, rollout, "{.metadata.generation}"))+`"}`)
	}
	o.Eventually(o.Hub(rollout, "{.status.phase} {.status.readyReplicas} {.status.observedGeneration}"), "Healthy 4 1")
}

func TestAShippedTypeLeavesWhatWasDividedWithoutIt(t *testing.T) {
	o := begin(t)
	o.join("push")
	o.install("flink.apache.org", "v1beta1", "FlinkDeployment", "scale: {specReplicasPath: .spec.taskManager.replicas, statusReplicasPath: .status.replicas}", "")
	const own, stream = "federatedtype/flinkdeployments.flink.apache.org", "flinkdeployments.flink.apache.org/stream"
	o.Apply(`{apiVersion: celfed.io/v1alpha1, kind: FederatedType, metadata: {name: flinkdeployments.flink.apache.org}, spec: {
      target: {group: flink.apache.org, version: v1beta1, kind: FlinkDeployment}, health: {}}}`)
	o.InForce(own)
	o.Apply(`{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: stream}, spec: {image: flink, taskManager: {replicas: 4}}}`,
		`{apiVersion: celfed.io/v1alpha1, kind: Placement, metadata: {name: stream}, spec: {
          target: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, name: stream}, clusters: [{name: spare, replicas: 2}, {name: steady, replicas: 2}]}}`)
	copies := o.Copies(stream, "{.spec.taskManager.replicas}@{.metadata.generation}")
	o.Eventually(copies, "spare=2@1 steady=2@1")

	// Only the shipped type sums a status.
	o.Kubectl("delete", own)
	for _, member := range []string{spare, steady} {
		o.setStatus(member, stream, `{"lifecycleState": "STABLE"}`)
	}
	o.Eventually(o.Hub(stream, "{.status.lifecycleState}"), "STABLE")
	o.Eventually(o.Placement(stream, harness.Condition("Delivered")+" "+harness.Condition("Healthy")), "True True")
	o.Consistently(copies, "spare=2@1 steady=2@1", time.Second)

	o.Apply(divided, `{apiVersion: celfed.io/v1alpha1, kind: PlacementPolicy, metadata: {name: all}, spec: {resources: [{kinds: [FlinkDeployment]}]}}`)
	o.InForce("placementpolicy/all", "replicaschedulingpreference/evenly")
	o.Kubectl("delete", "placement/stream")
	o.Kubectl("patch", stream, "--type=merge", "--patch", `{"spec": {"taskManager": {"replicas": 6}}}`)
	o.Eventually(copies, "spare=3@2 steady=3@2")
}

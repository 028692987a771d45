package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const (
	productionPolicy = `
kind: PlacementPolicy
spec: {clusters: {expression: "cluster.labels.env == 'prod'"}}`
	weightByLabel = `
kind: ReplicaSchedulingPreference
spec: {weight: int(cluster.labels.weight)}`
	weightByFit = `
kind: ReplicaSchedulingPreference
spec: {weight: fit}`
	regionGuardrail = `
kind: Guardrail
spec:
  resources: [{workloads: true}]
  validations: [{expression: "cluster.labels.region != 'region-0'", message: not in region 0}]`
	regionalOverrides = `
kind: OverridePolicy
spec:
  rules:
  - patch: [{op: add, path: /metadata/labels/region, expression: cluster.labels.region}]
  - clusters: {selector: {matchLabels: {region: region-1}}}
    imageRegistry: mirror.example.com`

	webDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, labels: {app: web}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: registry.example.com/shop/web:1.4
        resources: {requests: {cpu: 100m, memory: 128Mi}}`
)

// BenchmarkSchedule makes a full decision for a new 100-replica Deployment, with another name each
// time, on a fleet of which 80% pass a CEL selector and whose CEL weights are 1 to 4.
func BenchmarkSchedule(b *testing.B) {
	for _, clusters := range []int{100, 1000} {
		b.Run(fmt.Sprint(clusters), func(b *testing.B) { benchmarkDecision(b, clusters, 100, productionPolicy, weightByLabel) })
	}
}

// BenchmarkScheduleWith adds one thing at a time to BenchmarkSchedule.
func BenchmarkScheduleWith(b *testing.B) {
	for _, variant := range []struct {
		name     string
		replicas int64
		policies []string
	}{
		{"guardrail", 100, []string{productionPolicy, weightByLabel, regionGuardrail}},
		{"overrides", 100, []string{productionPolicy, weightByLabel, regionalOverrides}},
		{"fit", 100, []string{productionPolicy, weightByFit}},
		{"all-three", 100, []string{productionPolicy, weightByFit, regionGuardrail, regionalOverrides}},
		{"million-replicas", 1_000_000, []string{productionPolicy, weightByLabel}},
	} {
		for _, clusters := range []int{100, 1000} {
			b.Run(fmt.Sprint(variant.name, "/", clusters), func(b *testing.B) { benchmarkDecision(b, clusters, variant.replicas, variant.policies...) })
		}
	}
}

// BenchmarkFitOfANewShape is BenchmarkScheduleWith/fit for Pods of a size that no recent decision had.
func BenchmarkFitOfANewShape(b *testing.B) {
	for _, clusters := range []int{100, 1000} {
		b.Run(fmt.Sprint(clusters), func(b *testing.B) {
			benchmarkEdits(b, clusters, 100, []string{productionPolicy, weightByFit}, func(object *unstructured.Unstructured, i int) {
				containers, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template", "spec", "containers")
				containers.([]any)[0].(map[string]any)["resources"] = map[string]any{"requests": map[string]any{"cpu": "100m", "memory": fmt.Sprint(128<<20 + i)}}
			})
		})
	}
}

func benchmarkDecision(b *testing.B, clusters int, replicas int64, documents ...string) {
	benchmarkEdits(b, clusters, replicas, documents, func(*unstructured.Unstructured, int) {})
}

func benchmarkEdits(b *testing.B, clusters int, replicas int64, documents []string, edit func(object *unstructured.Unstructured, i int)) {
	hub := &oneObject{object: newDeployments(b, 1, replicas)[0]}
	in := scheduler.Input{
		Policies: newPolicySet(b, documents...), Fleet: scheduler.NewFleet(newMembers(clusters)), Ledger: scheduler.NewLedger(),
		Objects: hub, HubID: "hub", Now: time.Now(),
	}
	var decision scheduler.Decision
	for i := 0; b.Loop(); i++ {
		hub.object.SetName(fmt.Sprint("web-", i))
		edit(hub.object, i)
		in.Key = policies.KeyOf(hub.object)
		decision = scheduler.Decide(b.Context(), in)
	}
	requirePlaced(b, decision, replicas)
}

// BenchmarkPlan plans 100-replica Deployments, and so includes the Ledger's bookkeeping.
func BenchmarkPlan(b *testing.B) {
	for _, size := range []struct{ workloads, clusters int }{{1000, 1000}, {10_000, 100}, {10_000, 1000}} {
		b.Run(fmt.Sprintf("%d-workloads/%d", size.workloads, size.clusters), func(b *testing.B) {
			in := scheduler.PlanInput{Policies: newPolicySet(b, productionPolicy, weightByLabel), Objects: newDeployments(b, size.workloads, 100)}
			members := newMembers(size.clusters)
			for b.Loop() {
				in.Fleet = scheduler.NewFleet(members)
				result, err := scheduler.Plan(b.Context(), in)
				if err != nil {
					b.Fatal(err)
				}
				requirePlaced(b, result.Decisions[size.workloads], 100)
			}
		})
	}
}

// BenchmarkRelabel finds the decisions that one relabelled member affects, among 10,000 on 1,000 members.
func BenchmarkRelabel(b *testing.B) {
	members, hub := newMembers(1000), &oneObject{}
	in := scheduler.Input{Policies: newPolicySet(b, productionPolicy, weightByLabel), Fleet: scheduler.NewFleet(members), Ledger: scheduler.NewLedger(), Objects: hub}
	for _, hub.object = range newDeployments(b, 10_000, 100) {
		in.Key = policies.KeyOf(hub.object)
		in.Ledger.Record(scheduler.Decide(b.Context(), in))
	}
	members[1] = members[1].DeepCopy()
	members[1].Labels["owner"] = "platform"
	var affected []policies.Key
	for b.Loop() {
		affected = in.Ledger.Affected(b.Context(), in.Fleet, in.Fleet.With(members))
	}
	b.ReportMetric(float64(len(affected)), "affected")
}

type oneObject struct{ object *unstructured.Unstructured }

func (*oneObject) Referrers(policies.Key) ([]policies.Key, bool) { return nil, true }

func (o *oneObject) Get(key policies.Key) (*unstructured.Unstructured, bool) {
	if key.Kind == "Deployment" {
		return o.object, true
	}
	return nil, true
}

func requirePlaced(b *testing.B, decision scheduler.Decision, replicas int64) {
	for _, share := range decision.Placement.Spec.Clusters {
		replicas -= int64(*share.Replicas)
	}
	if status := decision.Placement.Status; replicas != 0 || !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionScheduled) {
		b.Fatalf("%s is not wholly placed: %+v", decision.Key, status)
	}
}

func newMembers(n int) []*v1alpha1.MemberCluster {
	members := make([]*v1alpha1.MemberCluster, n)
	for i := range members {
		labels := map[string]string{"env": "prod", "weight": fmt.Sprint(1 + i%4), "region": fmt.Sprint("region-", i%7)}
		if i%5 == 0 {
			labels["env"] = "test"
		}
		members[i] = &v1alpha1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("cluster-%04d", i), Labels: labels},
			Status: v1alpha1.MemberClusterStatus{Pools: newPools(i), Allocatable: corev1.ResourceList{
				corev1.ResourceCPU:    *resource.NewQuantity(int64(200+i), resource.DecimalSI),
				corev1.ResourceMemory: resource.MustParse("4Ti"),
			}},
		}
	}
	return members
}

// newPools describes 30 shapes of Node, in three zones of which each has a tainted pool too.
func newPools(member int) (pools []v1alpha1.NodePool) {
	for i := range 6 {
		pool := v1alpha1.NodePool{Labels: map[string]string{corev1.LabelTopologyZone: fmt.Sprint("zone-", i%3)}}
		if i >= 3 {
			pool.Taints = []corev1.Taint{{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule}}
		}
		for shape := range 5 {
			pool.Nodes = append(pool.Nodes, v1alpha1.NodeGroup{Count: int32(2 + member%7), Available: corev1.ResourceList{
				corev1.ResourceCPU:    *resource.NewMilliQuantity(int64(1000+700*shape+100*i+member), resource.DecimalSI),
				corev1.ResourceMemory: *resource.NewQuantity(int64(2+shape+i)<<30, resource.BinarySI),
				corev1.ResourcePods:   *resource.NewQuantity(int64(60+shape), resource.DecimalSI),
			}})
		}
		pools = append(pools, pool)
	}
	return pools
}

func newDeployments(b *testing.B, n int, replicas int64) []*unstructured.Unstructured {
	template := decodeYAML(b, webDeployment)
	template.Object["spec"].(map[string]any)["replicas"] = replicas
	all := make([]*unstructured.Unstructured, n)
	for i := range all {
		all[i] = template.DeepCopy()
		all[i].SetName(fmt.Sprint("web-", i))
	}
	return all
}

func newPolicySet(b *testing.B, documents ...string) *policies.Set {
	var inputs policies.Inputs
	for _, document := range documents {
		policy, err := policies.Compile(shopPolicy(b, document))
		if err != nil {
			b.Fatal(err)
		}
		inputs.Policies = append(inputs.Policies, policy)
	}
	return policies.NewSet(inputs)
}

// shopPolicy names a policy after its kind, and puts it in the Deployments' namespace if it can have one.
func shopPolicy(b *testing.B, document string) *unstructured.Unstructured {
	object := decodePolicy(b, document)
	object.SetName(strings.ToLower(object.GetKind()))
	if object.GetKind() != "Guardrail" {
		object.SetNamespace("shop")
	}
	return object
}

func decodePolicy(b *testing.B, document string) *unstructured.Unstructured {
	return decodeYAML(b, "apiVersion: "+v1alpha1.GroupVersion.String()+document)
}

func decodeYAML(b *testing.B, document string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(document), object); err != nil {
		b.Fatal(err)
	}
	return object
}

package fleet

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/antiaffinity"
)

func labelled(pairs ...string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Labels = map[string]string{corev1.LabelHostname: n.Name}
		for pair := range slices.Chunk(pairs, 2) {
			n.Labels[pair[0]] = pair[1]
		}
	}
}

func TestPoolsTellNodesApartByTaintsAndLabels(t *testing.T) {
	nodes := []*corev1.Node{
		node("gpu", "cpu=8 pods=9", labelled("os", "linux", "disk", "ssd"), tainted(corev1.TaintEffectNoSchedule)),
		node("cordoned", "cpu=4 pods=9", labelled("os", "windows"), cordoned),
	}
	for i := range 20 {
		nodes = append(nodes, node(fmt.Sprint("n", i), "cpu=4 pods=9", labelled("os", "linux", "disk", []string{"hdd", "ssd"}[i%2])))
	}
	common, pools := poolNodes(readyNodes(nodes, []*corev1.Pod{pod("p", "gpu", "cpu=1")}))
	lines := []string{fmt.Sprintln(common)}
	for _, pool := range pools {
		lines = append(lines, fmt.Sprintln(pool.Labels, pool.UnknownLabels, len(pool.Taints), formatCapacity(capacity{allocatable: pool.Allocatable, groups: pool.Nodes})))
	}
	got := strings.Join(lines, "")
	const want = `map[os:linux]
map[disk:hdd] [kubernetes.io/hostname] 0 cpu=40 memory=0 pods=90 |  | 10 x cpu=4 memory=0 pods=9
map[disk:ssd] [kubernetes.io/hostname] 0 cpu=40 memory=0 pods=90 |  | 10 x cpu=4 memory=0 pods=9
map[disk:ssd kubernetes.io/hostname:gpu] [] 1 cpu=8 memory=0 pods=9 |  | 1 x cpu=7 memory=0 pods=8
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// variedNodes differ in every way: each has its own room and a label of its own, and there are a hundred taints.
func variedNodes(count int) (nodes []*readyNode) {
	random := rand.New(rand.NewPCG(1, 2))
	for i, room := range randomRooms(random, count) {
		n := node(fmt.Sprint("n", i), "", labelled(fmt.Sprint("volume.example.com/", i), "attached", "zone", fmt.Sprint(i%3), "rack", fmt.Sprint(i%200)))
		for feature := range 30 {
			n.Labels[fmt.Sprint("feature.node.kubernetes.io/", strings.Repeat("x", feature))] = fmt.Sprint(random.IntN(1 + feature%2))
		}
		ready := &readyNode{Node: n, available: room}
		if n.Status.Allocatable = room; i%50 == 0 {
			ready.taints = []corev1.Taint{{Key: fmt.Sprint("team-", i), Effect: corev1.TaintEffectNoSchedule}}
		}
		nodes = append(nodes, ready)
	}
	return nodes
}

func TestPoolsOfALargeClusterAreBoundedAndNeverOverstate(t *testing.T) {
	nodes := variedNodes(5000)
	common, pools := poolNodes(nodes)
	encoded, err := json.Marshal([]any{common, pools})
	if must(t, err); len(pools) > v1alpha1.MaxNodePools || len(encoded) > 100<<10 {
		t.Errorf("%d pools in %d bytes", len(pools), len(encoded))
	}
	for _, requests := range []corev1.ResourceList{resources("cpu=100m"), resources("cpu=1 memory=2Gi"), resources("cpu=2 memory=8Gi")} {
		var exact, stated int64
		for _, node := range nodes {
			if len(node.taints) == 0 && node.Labels["zone"] == "1" {
				exact += podsThatFit(node.available, requests)
			}
		}
		for _, pool := range pools {
			for _, group := range pool.Nodes {
				if len(pool.Taints) == 0 && pool.Labels["zone"] == "1" {
					stated += int64(group.Count) * podsThatFit(group.Available, requests)
				}
			}
		}
		t.Logf("Pods of %s: %d of %d, in %d bytes", format(requests), stated, exact, len(encoded))
		if stated > exact || stated < exact*2/3 {
			t.Errorf("Pods of %s: the pools of one zone fit %d of %d", format(requests), stated, exact)
		}
	}
}

func BenchmarkPoolNodes(b *testing.B) {
	nodes := variedNodes(5000)
	for b.Loop() {
		poolNodes(nodes)
	}
}

func TestFullNodesAreCountedUnderTheNameThatATemplateHas(t *testing.T) {
	repelling := func(name, node string, added ...metav1.LabelSelectorRequirement) *corev1.Pod {
		p := pod(name, node, "cpu=3")
		p.Labels = map[string]string{"app": "db", "revision": "1"}
		p.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey: corev1.LabelHostname, MatchLabelKeys: []string{"revision"},
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "db"}, MatchExpressions: added},
		}}}}
		return p
	}
	byServer, template := metav1.LabelSelectorRequirement{Key: "revision", Operator: metav1.LabelSelectorOpIn, Values: []string{"1"}}, repelling("", "")
	got := fullNodes(readyNodes(
		[]*corev1.Node{node("small", "cpu=4 pods=9"), node("large", "cpu=8 pods=9"), node("other", "cpu=4 pods=9")},
		[]*corev1.Pod{trimPod(trimPod(repelling("a", "small", byServer))), trimPod(repelling("b", "large", byServer)), trimPod(pod("c", "other", "cpu=3"))}))
	want := []v1alpha1.FullNodes{{Workload: antiaffinity.Of(template.Namespace, template.Labels, &template.Spec).OnePerNode, Count: 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneNamespaceCannotCrowdOutOthersQuotas(t *testing.T) {
	quota := v1alpha1.PodQuota{Name: "team", Hard: resources("pods=1")}
	all := map[string]v1alpha1.MemberQuotaSpec{
		"greedy": {ResourceQuotas: slices.Repeat([]v1alpha1.PodQuota{quota}, 1000)}, "modest": {ResourceQuotas: []v1alpha1.PodQuota{quota}},
	}
	if removed := boundQuotas(all); removed != 1 || !slices.Equal(slices.Collect(maps.Keys(all)), []string{"modest"}) {
		t.Errorf("removed %d, and left %v", removed, slices.Collect(maps.Keys(all)))
	}
}

package fleet

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
)

// resources reads "cpu=1 memory=2Gi".
func resources(text string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for entry := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(entry, "=")
		list[corev1.ResourceName(name)] = resource.MustParse(value)
	}
	return list
}

func format(list corev1.ResourceList) string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(list)) {
		entries = append(entries, fmt.Sprintf("%s=%s", name, new(list[name])))
	}
	return strings.Join(entries, " ")
}

func formatCapacity(c capacity) string {
	parts := []string{format(c.allocatable), format(c.requested)}
	for _, group := range c.groups {
		parts = append(parts, fmt.Sprintf("%d x %s", group.Count, format(group.Available)))
	}
	return strings.Join(parts, " | ")
}

func node(name, allocatable string, edits ...func(*corev1.Node)) *corev1.Node {
	n := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Status: corev1.NodeStatus{
			Allocatable: resources(allocatable),
			Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
	for _, edit := range edits {
		edit(n)
	}
	return n
}

func cordoned(n *corev1.Node) { n.Spec.Unschedulable = true }
func silent(n *corev1.Node)   { n.Status.Conditions[0].Status = corev1.ConditionUnknown }

func tainted(effect corev1.TaintEffect) func(*corev1.Node) {
	return func(n *corev1.Node) { n.Spec.Taints = []corev1.Taint{{Key: "special", Effect: effect}} }
}

func located(provider, region, zone string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Spec.ProviderID = provider + ":///" + n.Name
		n.Labels = map[string]string{corev1.LabelTopologyRegion: region, corev1.LabelTopologyZone: zone}
	}
}

func container(name, requests string) corev1.Container {
	return corev1.Container{Name: name, Image: "app:1", Resources: corev1.ResourceRequirements{Requests: resources(requests)}}
}

func pod(name, node, requests string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name},
		Spec:       corev1.PodSpec{NodeName: node, Containers: []corev1.Container{container("app", requests)}},
	}
}

func TestMeasure(t *testing.T) {
	const small = "cpu=4 memory=8Gi pods=10"
	elaborate := pod("p", "a", "cpu=1 memory=1Gi")
	sidecar := container("sidecar", "cpu=500m")
	sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	elaborate.Spec.InitContainers = []corev1.Container{container("migrate", "memory=3Gi"), sidecar}
	elaborate.Spec.Overhead = resources("cpu=100m")

	for name, test := range map[string]struct {
		nodes []*corev1.Node
		pods  []*corev1.Pod
		want  string
	}{
		"no Nodes state no capacity": {pods: []*corev1.Pod{pod("p", "", "cpu=1")}, want: " | "},
		"unusable Nodes state zero": {
			nodes: []*corev1.Node{
				node("a", small, cordoned), node("b", small, silent),
				node("c", small, tainted(corev1.TaintEffectNoSchedule)), node("d", small, tainted(corev1.TaintEffectNoExecute)),
			},
			pods: []*corev1.Pod{pod("p", "a", "cpu=1")},
			want: "cpu=0 memory=0 pods=0 | cpu=0 memory=0 pods=0",
		},
		"like Nodes are one group": {
			nodes: []*corev1.Node{node("a", small+" hugepages-1Gi=0"), node("b", small, tainted(corev1.TaintEffectPreferNoSchedule))},
			pods:  []*corev1.Pod{pod("pending", "", "cpu=1")},
			want:  "cpu=8 memory=16Gi pods=20 | cpu=0 memory=0 pods=0 | 2 x cpu=4 memory=8Gi pods=10",
		},
		"init containers, sidecars and overhead count": {
			nodes: []*corev1.Node{node("a", small)},
			pods:  []*corev1.Pod{elaborate},
			want:  small + " | cpu=1600m memory=3Gi pods=1 | 1 x cpu=2400m memory=5Gi pods=9",
		},
		"an overcommitted Node has no room, and takes none from others": {
			nodes: []*corev1.Node{node("a", small), node("b", small)},
			pods:  []*corev1.Pod{pod("p", "a", "cpu=6")},
			want:  "cpu=8 memory=16Gi pods=20 | cpu=6 memory=0 pods=1 | 1 x " + small + " | 1 x cpu=0 memory=8Gi pods=9",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range test.nodes {
				test.nodes[i] = trimNode(trimNode(test.nodes[i]))
			}
			for i := range test.pods {
				test.pods[i] = trimPod(trimPod(test.pods[i]))
			}
			if got := formatCapacity(measure(len(test.nodes), readyNodes(test.nodes, test.pods))); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func randomRooms(random *rand.Rand, count int) []corev1.ResourceList {
	rooms := make([]corev1.ResourceList, count)
	for i := range rooms {
		rooms[i] = resources(fmt.Sprintf("cpu=%dm memory=%dMi pods=%d", random.IntN(16000), random.IntN(65536), 50+random.IntN(60)))
	}
	return rooms
}

func podsThatFit(room, requests corev1.ResourceList) int64 {
	fit := room.Pods().Value()
	for name, request := range requests {
		fit = min(fit, new(room[name]).MilliValue()/request.MilliValue())
	}
	return fit
}

func TestNodeGroupsNeverOverstateAndHideLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 7, maxNodeGroups - 1, 100, 2000} {
		rooms := append(randomRooms(random, count), resources("cpu=8 memory=32Gi pods=100 example.com/gpu=8"))
		groups := groupNodes(maxNodeGroups, rooms)[0]
		var nodes int
		for _, group := range groups {
			nodes += int(group.Count)
		}
		if len(groups) > maxNodeGroups || nodes != len(rooms) {
			t.Errorf("%d Nodes became %d groups of %d in all", len(rooms), len(groups), nodes)
		}
		for _, requests := range []string{"cpu=100m", "cpu=1 memory=2Gi", "cpu=2 memory=8Gi", "example.com/gpu=8"} {
			var exact, stated int64
			for _, room := range rooms {
				exact += podsThatFit(room, resources(requests))
			}
			for _, group := range groups {
				stated += int64(group.Count) * podsThatFit(group.Available, resources(requests))
			}
			least := (exact*2 + 2) / 3
			if len(rooms) <= maxNodeGroups {
				least = exact
			}
			if stated > exact || stated < least {
				t.Errorf("%d Nodes, Pods of %s: the groups fit %d, want %d to %d", len(rooms), requests, stated, least, exact)
			}
		}
	}
}

func BenchmarkGroupNodes(b *testing.B) {
	rooms := randomRooms(rand.New(rand.NewPCG(1, 2)), 5000)
	for b.Loop() {
		groupNodes(maxNodeGroups, rooms)
	}
}

func TestProperties(t *testing.T) {
	known := map[string]string{"owner": "platform", "region": "old", "zones": "old-a"}
	for name, test := range map[string]struct {
		nodes []*corev1.Node
		want  map[string]string
	}{
		"no Nodes":   {nil, known},
		"bare Nodes": {[]*corev1.Node{node("a", "")}, map[string]string{"owner": "platform"}},
		"a mixture": {
			[]*corev1.Node{node("a", "", located("gce", "us", "us-b")), node("b", "", located("aws", "us", "us-a")), node("c", "", located("aws", "eu", "us-a"))},
			map[string]string{"owner": "platform", "provider": "aws", "region": "us", "zones": "us-a,us-b"},
		},
	} {
		if diff := cmp.Diff(test.want, properties(known, test.nodes)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAPIMemory(t *testing.T) {
	pods := map[schema.GroupVersionKind]servedResource{{Version: "v1", Kind: "Pod"}: {plural: "pods"}}
	both := maps.Clone(pods)
	both[schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}] = servedResource{}
	memory := apiMemory{forgetAfter: 2 * time.Minute}
	var known []v1alpha1.ServedAPI
	for _, step := range []struct {
		minute int
		what   string
		found  discovered
		want   int
	}{
		{0, "served", discovered{resources: both}, 2},
		{1, "missing", discovered{resources: pods}, 2},
		{2, "back", discovered{resources: both}, 2},
		{4, "missing again, on a new clock", discovered{resources: pods}, 2},
		{60, "its group fails for long", discovered{resources: pods, failed: sets.New("example.com/v1")}, 2},
		{61, "missing", discovered{resources: pods}, 2},
		{63, "missing for long", discovered{resources: pods}, 1},
		{64, "back", discovered{resources: both}, 2},
		{64, "outside new limits, which needs no wait", discovered{resources: both}.within([]string{"pods"}), 1},
	} {
		known = memory.merge(known, step.found, time.Time{}.Add(time.Duration(step.minute)*time.Minute))
		if len(known) != step.want {
			t.Fatalf("minute %d, %s: %v, want %d API versions", step.minute, step.what, known, step.want)
		}
	}
}

func TestHysteresis(t *testing.T) {
	// + is a probe that succeeds, - one that fails, ? a missing Secret.
	results := map[rune]metav1.Condition{
		'+': readyCondition(nil), '-': unready(ReasonUnreachable, ""), '?': unready(ReasonInvalidCredentials, ""),
	}
	for probes, want := range map[string]string{
		"+--+--+":  "+++++++",
		"+---+-++": "+++----+",
		"-++":      "--+",
		"?+":       "?+",
		"+???":     "+++?",
	} {
		h := hysteresis{failureThreshold: 3, successThreshold: 2}
		var stored []metav1.Condition
		var state rune
		var got []rune
		for _, probe := range probes {
			if h.accepts(stored, results[probe]) {
				stored, state = []metav1.Condition{results[probe]}, probe
			}
			got = append(got, state)
		}
		if string(got) != want {
			t.Errorf("probes %s give %s, want %s", probes, string(got), want)
		}
	}
}

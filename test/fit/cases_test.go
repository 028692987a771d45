package fit

import (
	"fmt"
	"math/rand/v2"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

const gpu = "example.com/gpu"

// testCase is a cluster, a namespace and a Pod template, all drawn from one seed.
type testCase struct {
	random    *rand.Rand
	namespace string
	nodes     []*corev1.Node
	residents []*corev1.Pod
	quota     *corev1.ResourceQuota
	limits    *corev1.LimitRange
	template  corev1.PodTemplateSpec
	traits    []string
}

func newCase(seed int) *testCase {
	c := &testCase{random: rand.New(rand.NewPCG(uint64(seed), 0)), namespace: fmt.Sprint("seed-", seed)}
	count := 3 + c.random.IntN(22)
	switch {
	case seed%50 == 49:
		count = 400 // more than a report has groups for
	case seed%10 == 9:
		count = 40 + c.random.IntN(30)
	}
	for i := range count {
		c.addNode(i)
	}
	c.drawSize()
	c.drawConstraints()
	c.drawQuota()
	return c
}

func pick[T any](c *testCase, choices ...T) T { return choices[c.random.IntN(len(choices))] }

// has gives the case a trait one time in so many.
func (c *testCase) has(trait string, oneIn int) bool {
	if c.random.IntN(oneIn) > 0 {
		return false
	}
	c.traits = append(c.traits, trait)
	return true
}

// resources reads "cpu=1 memory=2Gi".
func resources(format string, args ...any) corev1.ResourceList {
	list := corev1.ResourceList{}
	for entry := range strings.FieldsSeq(fmt.Sprintf(format, args...)) {
		name, value, _ := strings.Cut(entry, "=")
		list[corev1.ResourceName(name)] = resource.MustParse(value)
	}
	return list
}

func container(name string, requests corev1.ResourceList) corev1.Container {
	return corev1.Container{Name: name, Image: "example.com/app:1", Resources: corev1.ResourceRequirements{Requests: requests}}
}

func newNode(name string, labels map[string]string, size corev1.ResourceList) *corev1.Node {
	labels[corev1.LabelHostname], labels[corev1.LabelOSStable] = name, "linux"
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Status: corev1.NodeStatus{Capacity: size, Allocatable: size}}
}

func (c *testCase) nodeName(index int) string { return fmt.Sprint(c.namespace, "-", index) }

func (c *testCase) addNode(index int) {
	pool, cores := pick(c, "general", "general", "general", "memory", "spot", "gpu"), pick(c, 4, 8)
	gibibytes := cores * 4
	if pool == "memory" {
		gibibytes *= 2
	}
	size := resources("cpu=%d memory=%dGi pods=%d", cores, gibibytes, pick(c, 4, 110, 110))
	node := newNode(c.nodeName(index), map[string]string{"pool": pool, "cores": fmt.Sprint(cores), corev1.LabelTopologyZone: pick(c, "a", "b", "c")}, size)
	switch pool {
	case "gpu":
		size[gpu] = resource.MustParse(pick(c, "2", "4"))
		node.Spec.Taints = []corev1.Taint{{Key: gpu, Effect: corev1.TaintEffectNoSchedule}}
	case "spot":
		node.Labels["preemptible"] = ""
		node.Spec.Taints = []corev1.Taint{{Key: "spot", Value: "true", Effect: pick(c, corev1.TaintEffectNoExecute, corev1.TaintEffectPreferNoSchedule)}}
	}
	node.Spec.Unschedulable = c.random.IntN(15) == 0
	c.nodes = append(c.nodes, node)
	if c.random.IntN(5) > 0 {
		used := resources("cpu=%dm memory=%dMi", c.random.IntN(cores*900), c.random.IntN(gibibytes*900))
		c.residents = append(c.residents, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: node.Name},
			Spec:       corev1.PodSpec{NodeName: node.Name, Containers: []corev1.Container{container("resident", used)}},
		})
	}
}

func (c *testCase) drawSize() {
	c.template.Labels = map[string]string{"app": "web"}
	spec := &c.template.Spec
	spec.Containers = []corev1.Container{container("main", resources("cpu=%dm memory=%dMi", 900+c.random.IntN(2000), 512+c.random.IntN(8000)))}
	main := &spec.Containers[0].Resources
	if c.has("limits alone", 6) {
		main.Requests, main.Limits = nil, main.Requests
	}
	if c.has("GPU", 7) {
		if main.Limits == nil {
			main.Limits = corev1.ResourceList{}
		}
		main.Limits[gpu] = resource.MustParse(pick(c, "1", "2"))
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: gpu, Operator: corev1.TolerationOpExists})
	}
	if c.has("bare container", 4) {
		spec.Containers = append(spec.Containers, container("bare", nil))
	}
	if c.has("init container", 5) {
		spec.InitContainers = append(spec.InitContainers, container("init", resources("cpu=2 memory=1Gi")))
	}
	if c.has("sidecar", 5) {
		sidecar := container("sidecar", resources("cpu=250m memory=256Mi"))
		sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		spec.InitContainers = append(spec.InitContainers, sidecar)
	}
}

func (c *testCase) drawConstraints() {
	spec := &c.template.Spec
	spec.Affinity = &corev1.Affinity{}
	if c.has("tolerations", 3) {
		spec.Tolerations = append(spec.Tolerations, pick(c,
			corev1.Toleration{Key: "spot", Value: "true"}, corev1.Toleration{Key: "spot", Value: "false"}, corev1.Toleration{Key: gpu, Operator: corev1.TolerationOpExists}))
	}
	if c.has("node selector", 4) {
		spec.NodeSelector = pick(c, map[string]string{"pool": "general"}, map[string]string{corev1.LabelTopologyZone: "a", corev1.LabelOSStable: "linux"}, map[string]string{"cores": "8"})
	}
	if c.has("node affinity", 3) {
		required := &corev1.NodeSelector{}
		for range 1 + c.random.IntN(2) {
			required.NodeSelectorTerms = append(required.NodeSelectorTerms, corev1.NodeSelectorTerm{MatchExpressions: c.drawRequirements()})
		}
		spec.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}
	}
	if c.has("anti-affinity", 4) {
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey:   pick(c, corev1.LabelHostname, corev1.LabelHostname, corev1.LabelHostname, corev1.LabelTopologyZone),
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": pick(c, "web", "web", "web", "other")}},
		}}}
	}
	if c.has("host port", 15) {
		spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8080}}
	}
}

func (c *testCase) drawRequirements() (all []corev1.NodeSelectorRequirement) {
	type is = corev1.NodeSelectorRequirement
	for range 1 + c.random.IntN(2) {
		all = append(all, pick(c,
			is{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{"a", "b"}},
			is{Key: "pool", Operator: corev1.NodeSelectorOpNotIn, Values: []string{"memory"}},
			is{Key: "preemptible", Operator: pick(c, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist)},
			is{Key: "cores", Operator: pick(c, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt), Values: []string{"6"}},
			is{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpNotIn, Values: []string{c.nodeName(0), c.nodeName(1)}},
		))
	}
	return all
}

func (c *testCase) drawQuota() {
	named := metav1.ObjectMeta{Namespace: c.namespace, Name: "team"}
	if c.has("LimitRange", 3) {
		item := corev1.LimitRangeItem{Type: corev1.LimitTypeContainer, Default: resources("cpu=3 memory=9Gi"), DefaultRequest: resources("cpu=500m memory=1Gi")}
		switch c.random.IntN(8) {
		case 0:
			item.Default = resources("cpu=2 memory=9Gi") // which is below some requests
		case 1:
			item.MaxLimitRequestRatio = resources("cpu=6")
		case 2:
			item.DefaultRequest = nil
		}
		c.limits = &corev1.LimitRange{ObjectMeta: named, Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{item}}}
	}
	if !c.has("quota", 3) {
		return
	}
	n := 2 + c.random.IntN(len(c.nodes))
	hard := pick(c, resources("pods=%d", n), resources("requests.cpu=%d", 2*n), resources("cpu=%d memory=%dGi", 3*n, 4*n),
		resources("limits.cpu=%d", 4*n), resources("requests.%s=%d count/pods=%d", gpu, n, 2*n))
	used := corev1.ResourceList{}
	for name, amount := range hard {
		used[name] = *resource.NewQuantity(amount.Value()*int64(c.random.IntN(3))/4, amount.Format)
	}
	c.quota = &corev1.ResourceQuota{ObjectMeta: named, Spec: corev1.ResourceQuotaSpec{Hard: hard}, Status: corev1.ResourceQuotaStatus{Hard: hard, Used: used}}
	if len(hard) == 1 && c.has("scope", 3) {
		c.quota.Spec.Scopes = []corev1.ResourceQuotaScope{pick(c, corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating, corev1.ResourceQuotaScopeNotBestEffort)}
	}
}

// sentinel returns a Node, and a Pod that fills it. They are made last, so whoever has seen them has seen the rest.
func (c *testCase) sentinel() (*corev1.Node, *corev1.Pod) {
	name := c.namespace + "-sentinel"
	node := newNode(name, map[string]string{}, resources("pods=1"))
	node.Spec.Taints = []corev1.Taint{{Key: name, Effect: corev1.TaintEffectNoSchedule}}
	return node, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec: corev1.PodSpec{
			NodeSelector: node.Labels, Tolerations: []corev1.Toleration{{Key: name, Operator: corev1.TolerationOpExists}},
			Containers: []corev1.Container{container("sentinel", nil)},
		},
	}
}

func (c *testCase) isShownBy(status v1alpha1.MemberClusterStatus, quota v1alpha1.MemberQuotaSpec) bool {
	missing, filled := 1, false
	for _, node := range c.nodes {
		if !node.Spec.Unschedulable {
			missing++
		}
	}
	for _, pool := range status.Pools {
		for _, group := range pool.Nodes {
			missing -= int(group.Count)
			filled = filled || len(pool.Taints) > 0 && pool.Taints[0].Key == c.namespace+"-sentinel" && group.Available.Pods().IsZero()
		}
	}
	if c.quota != nil {
		for name, used := range c.quota.Status.Used {
			if len(quota.ResourceQuotas) == 0 || !used.Equal(quota.ResourceQuotas[0].Used[name]) {
				return false
			}
		}
	}
	return missing == 0 && filled && (c.limits != nil) == (len(quota.Limits) > 0)
}

package capacity

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/antiaffinity"
)

func measured(spec *corev1.PodSpec, quota *Quota) *Size {
	return SizeOf("shop", []Template{{Spec: spec, Count: 1}}, quota)
}

func TestAOnePerNodeWorkloadGrowsBeyondTheNodesThatItHasFilled(t *testing.T) {
	spec := &corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: cpu("3")}, Ports: []corev1.ContainerPort{{HostPort: 80}}}}}
	size := measured(spec, nil)
	for full, want := range map[int32]int64{0: 2, 1: 3, 2: 4} {
		report := NewReport(&v1alpha1.MemberCluster{Status: v1alpha1.MemberClusterStatus{
			Pools:     []v1alpha1.NodePool{{Nodes: []v1alpha1.NodeGroup{{Count: 2, Available: cpu("9")}, {Count: 3, Available: cpu("1")}}}},
			FullNodes: []v1alpha1.FullNodes{{Workload: antiaffinity.Of("shop", nil, spec).OnePerNode, Count: full}},
		}})
		if got := report.Fit(size, Usage{Size: size, Decided: 2}, nil, nil); got != want {
			t.Errorf("with %d of its 2 Pods on full Nodes, %d fit, want %d", full, got, want)
		}
	}
}

func TestWhatRunsStillFits(t *testing.T) {
	report := NewReport(&v1alpha1.MemberCluster{Status: v1alpha1.MemberClusterStatus{
		Pools: []v1alpha1.NodePool{{Allocatable: cpu("4"), Nodes: []v1alpha1.NodeGroup{{Count: 1, Available: cpu("0")}}}},
	}})
	bare := []corev1.Container{{}}
	own := Usage{Size: sizeOf(nil), Decided: 5} // as a release that knew only requests stored it
	for name, test := range map[string]struct {
		spec  corev1.PodSpec
		quota v1alpha1.MemberQuotaSpec
	}{
		"on Nodes that have lost a label": {spec: corev1.PodSpec{Containers: bare, NodeSelector: map[string]string{"disk": "ssd"}}},
		"under a new default":             {corev1.PodSpec{Containers: bare}, v1alpha1.MemberQuotaSpec{Limits: []corev1.LimitRangeItem{{Type: corev1.LimitTypeContainer, Default: cpu("2")}}}},
		"under a quota that would refuse": {corev1.PodSpec{Containers: bare}, v1alpha1.MemberQuotaSpec{ResourceQuotas: []v1alpha1.PodQuota{{Hard: cpu("1")}}}},
	} {
		quota := (*Quota)(nil).Updated(&v1alpha1.MemberQuota{Spec: test.quota})
		size := measured(&test.spec, quota)
		if got := min(report.Fit(size, own, nil, nil), quota.Fit(size, own, nil)); got != 5 {
			t.Errorf("%s: %d of its 5 fit", name, got)
		}
	}
}

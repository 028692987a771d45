package capacity

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/celfed/celfed/api/v1alpha1"
)

func cpu(quantity string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(quantity)}
}

func sizeOf(requests corev1.ResourceList) *Size {
	return StoredSize(&v1alpha1.Demand{PodShape: v1alpha1.PodShape{Requests: requests}})
}

func TestFit(t *testing.T) {
	type status = v1alpha1.MemberClusterStatus
	half := status{Allocatable: cpu("10"), Requested: cpu("5")}
	one, two := sizeOf(cpu("1")), sizeOf(cpu("2"))
	for _, test := range []struct {
		name     string
		status   status
		size     *Size
		own      Usage
		reserved []Reservation
		want     int64
	}{
		{name: "what is free", status: half, size: two, want: 2},
		{name: "a resource that the member lacks", status: half, size: sizeOf(corev1.ResourceList{"example.com/gpu": resource.MustParse("1")})},
		{name: "one that every Node has, and the report leaves out", status: half, size: sizeOf(corev1.ResourceList{"memory": resource.MustParse("1Ti")}), want: Unlimited},
		{name: "a Pod is on one Node", status: status{Allocatable: cpu("9"), Nodes: []v1alpha1.NodeGroup{{Count: 3, Available: cpu("3")}}}, size: two, want: 3},
		{name: "its own Pods count as room", status: half, size: one, own: Usage{Size: one, Decided: 4}, want: 9},
		{name: "what others reserve does not", status: half, size: one, reserved: []Reservation{{PodShape: v1alpha1.PodShape{Requests: cpu("2")}, Pods: map[string]int64{"a": 2, "b": 9}}}, want: 1},
	} {
		if got := NewReport(&v1alpha1.MemberCluster{Status: test.status}).Fit(test.size, test.own, nil, LoadsOf(test.reserved)["a"]); got != test.want {
			t.Errorf("%s: %d fit, want %d", test.name, got, test.want)
		}
	}
}

func TestALimitStandsInForAMissingRequest(t *testing.T) {
	spec := &corev1.PodSpec{
		Containers:     []corev1.Container{{Resources: corev1.ResourceRequirements{Limits: cpu("2")}}, {Resources: corev1.ResourceRequirements{Requests: cpu("1"), Limits: cpu("8")}}},
		InitContainers: []corev1.Container{{Resources: corev1.ResourceRequirements{Limits: cpu("500m")}}},
	}
	if got := PodRequests(spec); got.Cpu().String() != "3" {
		t.Errorf("the Pod takes %v, want 3 CPUs", got)
	}
}

func TestLoadsForgetWhatIsTakenBack(t *testing.T) {
	loads, size := Loads{}, sizeOf(cpu("1"))
	loads.Add("a", size, 3)
	if loads.Add("a", size, -3); len(loads) != 0 {
		t.Errorf("left %v", loads["a"])
	}
}

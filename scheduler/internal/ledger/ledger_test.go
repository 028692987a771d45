package ledger

import (
	"reflect"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

func keyOf(kind, name string) policies.Key {
	return policies.Key{Kind: kind, Namespace: "shop", Name: name}
}

var (
	web, settings = keyOf("Workload", "web"), keyOf("ConfigMap", "settings")
	shop          = policies.NamespaceKey("shop")
)

// workload is an entry with two one-CPU Pods on each member, which need the settings.
func workload(members ...string) *Entry {
	p := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1alpha1.ManagedByLabel: "hub"}}}
	p.Spec.Dependencies = []v1alpha1.Dependency{{Target: v1alpha1.Target{APIVersion: "v1", Kind: settings.Kind, Name: settings.Name}}}
	for _, name := range members {
		p.Spec.Clusters = append(p.Spec.Clusters, v1alpha1.ClusterShare{Name: name})
	}
	return NewEntry(p, p.Spec.Clusters, &v1alpha1.Demand{Replicas: 2, PodShape: v1alpha1.PodShape{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}}})
}

func TestRecordNamesTheDecisionsThatItCanChange(t *testing.T) {
	follower, waiting, service := keyOf("Workload", "follower"), keyOf("Workload", "waiting"), keyOf("Service", "web")
	l := New()
	l.Record(follower, &Entry{Reads: Reads{Placements: []policies.Key{web}}})
	l.Record(waiting, &Entry{Reads: Reads{WantsRoom: true}})
	l.Record(service, &Entry{Reads: Reads{Pods: labels.Nothing()}})
	for _, step := range []struct {
		name  string
		entry *Entry
		want  []policies.Key
	}{
		{"placed", workload("a"), []policies.Key{shop, settings, follower, service}},
		{"decided the same again", workload("a"), nil},
		{"given a member", workload("a", "b"), []policies.Key{shop, settings, follower, service}},
		{"deleted, which frees room", nil, []policies.Key{shop, settings, follower, service, waiting}},
	} {
		slices.SortFunc(step.want, policies.Key.Compare)
		if got := l.Record(web, step.entry).Sorted(); !slices.Equal(got, step.want) {
			t.Errorf("%s: affects %v, want %v", step.name, got, step.want)
		}
	}
}

func TestRemovingEveryEntryLeavesNothing(t *testing.T) {
	l, e := New(), workload("a", "b")
	e.Placement.Spec.Policies, e.Placement.Spec.IntentHash, e.Placement.Spec.HasData = []v1alpha1.PolicyReference{{Name: "all"}}, "1", true
	e.Leaving, e.Reads = []string{"c"}, Reads{Objects: []policies.Key{settings}, Placements: []policies.Key{shop}, Neighbours: &Neighbourhood{}, WantsRoom: true, TracksRoom: true}
	if l.Record(web, e); l.NeededOn(settings)["b"] != 1 || !l.LingersOn(settings, "c") {
		t.Errorf("the settings are needed on %v, and linger on %v", l.needed, l.lingering)
	}
	if l.Record(web, nil); !reflect.DeepEqual(l, New()) {
		t.Errorf("left %+v", l)
	}
}

func TestPodsAreReservedUntilTheirMemberReportsThem(t *testing.T) {
	ready := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	e := workload("a")
	e.Placement.Spec.Demand = &v1alpha1.Demand{Replicas: 2}
	e.Placement.Status.Clusters = []v1alpha1.CopyStatus{{Name: "a", ReadyReplicas: new(int32(2)), Since: &metav1.Time{Time: ready}}}
	for after, want := range map[time.Duration]int64{ReportDelay - time.Second: 2, ReportDelay: 0} {
		if got := Restored(e.Placement, nil, ready.Add(after)).UsageOn("a").Unreported; got != want {
			t.Errorf("%s after they are ready, %d Pods are reserved, want %d", after, got, want)
		}
	}
}

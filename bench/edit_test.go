//go:build linux

package bench

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

const (
	edits = 300

	// Each loop costs most of what one expression may, and no answer can be kept for another object or member.
	costlyPolicy = `
kind: PlacementPolicy
metadata: {name: costly, namespace: greedy}
spec:
  limit: 1
  tier: "lists.range(240).all(a, lists.range(240).all(b, a + b >= -size(object.metadata.name + cluster.name))) ? 0 : 1"
  score: "lists.range(240).all(a, lists.range(240).all(b, a + b >= -size(object.metadata.name + cluster.name))) ? 1 : 0"`
)

// BenchmarkEdit edits 300 ConfigMaps on a sandbox's hub, each when the last has been reported as
// delivered. An edit is timed from before its request to the hub, through admission, the scheduler and
// propagation, until a watch on the slowest of three members has shown it. Then it does so again, while
// another tenant makes ten edits a second to objects whose decisions each use their whole budget. Last, that tenant corrects its policy.
func BenchmarkEdit(b *testing.B) {
	if b.N > 1 {
		b.Fatal("one run takes a fleet of its own: repeat it with -count, not -benchtime")
	}
	e := newEditor(b)
	quiet := e.timeEdits(b, "")
	correct := e.startCostlyTenant(b)
	b.ReportMetric(e.timeEdits(b, "beside-costly-")/quiet, "p99-ratio")
	started := time.Now()
	correct()
	b.ReportMetric(time.Since(started).Seconds()*1e3, "correction-ms")
}

// editor is a tenant whose edits are followed to the members.
type editor struct {
	*liveFleet
	source  *unstructured.Unstructured
	arrived chan string
}

func newEditor(b *testing.B) *editor {
	b.Helper()
	e := &editor{startLiveFleet(b), decodeYAML(b, settings), make(chan string, liveMembers)}
	e.deliver(b, e.source, "web", edits)
	for _, member := range e.Members {
		mirror(b, member.Client, &corev1.ConfigMap{}, &corev1.ConfigMapList{}, func(copied *corev1.ConfigMap) {
			if edit := copied.Data["edit"]; edit != "" && copied.Namespace == e.source.GetNamespace() {
				select {
				case e.arrived <- edit:
				case <-b.Context().Done():
				}
			}
		})
	}
	return e
}

func (e *editor) edit(ctx context.Context, configMap *unstructured.Unstructured, text string) error {
	return e.Hub.Client.Patch(ctx, configMap, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"data":{"edit":%q}}`, text)))
}

func (e *editor) timeEdits(b *testing.B, prefix string) (p99 float64) {
	b.Helper()
	var lags []float64
	for i := range edits {
		edited, edit := named(e.source, "web", i), fmt.Sprint(prefix, i)
		generation := e.placement(edited).Generation
		started := time.Now()
		must(b, e.edit(b.Context(), edited, edit))
		for range liveMembers {
			select {
			case got := <-e.arrived:
				if got != edit {
					b.Fatalf("edit %s arrived in place of %s", got, edit)
				}
			case <-time.After(time.Minute):
				b.Fatalf("edit %s has not arrived", edit)
			}
		}
		lags = append(lags, time.Since(started).Seconds()*1e3)
		await(b, func() error { return e.isDelivered(edited, generation+1) })
	}
	slices.Sort(lags)
	b.ReportMetric(lags[edits/2], prefix+"p50-ms")
	b.ReportMetric(lags[edits*99/100], prefix+"p99-ms")
	b.ReportMetric(lags[edits-1], prefix+"max-ms")
	return lags[edits*99/100]
}

// startCostlyTenant returns a function that corrects the tenant's policy, and waits until all its objects are placed.
func (e *editor) startCostlyTenant(b *testing.B) (correct func()) {
	b.Helper()
	const objects = 2
	policy, source := decodePolicy(b, costlyPolicy), e.source.DeepCopy()
	source.SetNamespace(policy.GetNamespace())
	must(b, e.Hub.Client.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: policy.GetNamespace()}}))
	must(b, e.Hub.Client.Create(b.Context(), policy))
	for i := range objects {
		must(b, e.Hub.Client.Create(b.Context(), named(source, "own", i)))
	}
	awaitReason := func(reason string) {
		for i := range objects {
			await(b, func() error {
				var scheduled *metav1.Condition
				if p := e.placement(named(source, "own", i)); p != nil {
					scheduled = meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionScheduled)
				}
				if scheduled == nil || scheduled.Reason != reason {
					return fmt.Errorf("want %s, got %v", reason, scheduled)
				}
				return nil
			})
		}
	}
	awaitReason(v1alpha1.ReasonOverBudget)
	editing, stop := context.WithCancel(b.Context())
	inBackground(b, func(context.Context) {
		var i int
		wait.UntilWithContext(editing, func(ctx context.Context) {
			if err := e.edit(ctx, named(source, "own", i%objects), fmt.Sprint(i)); err != nil && ctx.Err() == nil {
				b.Error(err)
			}
			i++
		}, time.Second/10)
	})
	return func() {
		stop()
		must(b, e.Hub.Client.Patch(b.Context(), policy, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"tier":null,"score":null}}`))))
		awaitReason(v1alpha1.ReasonPlaced)
	}
}

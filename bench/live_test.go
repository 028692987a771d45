//go:build linux

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/policies"
)

const (
	liveMembers = 3

	everywhere = `
kind: PlacementPolicy
metadata: {name: everywhere, namespace: shop}
spec: {}`
	settings = `
apiVersion: v1
kind: ConfigMap
metadata: {namespace: shop, labels: {app: web}}
data: {colour: blue, motto: "every decision has a reason"}`
)

// BenchmarkDeliver creates 2,000 objects on a sandbox's hub, and times them until each Placement says
// that all three members have the copy. Then it stops the controllers, removes the webhook, and times
// the fewest writes that give the same result in another namespace: the source, its Placement, the two
// parts of that one's status, and the three copies. As many of those are in flight as in all of celfed's
// steps together. The ratio is celfed's rate over the direct one.
func BenchmarkDeliver(b *testing.B) {
	const objects = 2000
	for _, document := range []string{settings, webDeployment} {
		source := decodeYAML(b, document)
		b.Run(source.GetKind(), func(b *testing.B) {
			if b.N > 1 {
				b.Fatal("one run takes a fleet of its own: repeat it with -count, not -benchtime")
			}
			f := startLiveFleet(b)
			f.deliver(b, source, "first", 1)
			writes := writeLog{hub: f.Hub}
			writes.next(b)

			rate := f.measure(b, "", objects, func() { f.deliver(b, source, "web", objects) })
			must(b, f.StopControllers())
			written := writes.next(b)
			b.Log(byResource(written))

			write := f.directWrites(b, named(source, "web", 0))
			direct := f.measure(b, "direct-", objects, func() {
				inParallel(b, writers*(3+liveMembers), objects, func(ctx context.Context, i int) error { return write(ctx, named(source, "web", i)) })
			})
			b.ReportMetric(float64(len(written))/objects, "hub-writes/object")
			b.ReportMetric(rate/direct, "ratio")
		})
	}
}

// liveFleet is a sandbox in which all of the namespace shop goes to three push-mode members.
type liveFleet struct {
	*sandbox.Sandbox
	placements cache.Store
}

func startLiveFleet(b *testing.B) *liveFleet {
	b.Helper()
	log.SetLogger(logr.Discard())
	opts := sandbox.Options{Dir: b.TempDir(), Members: sandbox.MemberNames(liveMembers)}
	opts.Hub.Probe.Interval.Duration = 10 * time.Second // a hub's default, which a sandbox would shorten
	box, err := sandbox.Start(b.Context(), opts)
	must(b, err)
	b.Cleanup(func() { must(b, box.Stop()) })
	must(b, box.Hub.Client.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}))
	must(b, box.Hub.Client.Create(b.Context(), decodePolicy(b, everywhere)))
	return &liveFleet{box, mirror(b, box.Hub.Client, &v1alpha1.Placement{}, &v1alpha1.PlacementList{}, func(*v1alpha1.Placement) {})}
}

// measure reports the rate of some work, and the processor time that it takes in the API servers and in
// this process, where the controllers and the authors run.
func (f *liveFleet) measure(b *testing.B, prefix string, objects float64, work func()) (rate float64) {
	b.Helper()
	servers := func() (used float64) {
		for _, server := range append(slices.Clone(f.Members), f.Hub) {
			used += serverMetric(b, server, "process_cpu_seconds_total")
		}
		return used
	}
	theirs, own, started := servers(), processorTime(b), time.Now()
	work()
	rate = objects / time.Since(started).Seconds()
	b.ReportMetric(rate, prefix+"objects/s")
	b.ReportMetric((processorTime(b)-own).Seconds()*1e3/objects, prefix+"cpu-ms/object")
	b.ReportMetric((servers()-theirs)*1e3/objects, prefix+"apiserver-cpu-ms/object")
	return rate
}

func named(template *unstructured.Unstructured, prefix string, i int) *unstructured.Unstructured {
	object := template.DeepCopy()
	object.SetName(fmt.Sprintf("%s-%04d", prefix, i))
	return object
}

func (f *liveFleet) deliver(b *testing.B, template *unstructured.Unstructured, prefix string, count int) {
	b.Helper()
	inParallel(b, writers, count, func(ctx context.Context, i int) error { return f.Hub.Client.Create(ctx, named(template, prefix, i)) })
	for i := range count {
		source := named(template, prefix, i)
		await(b, func() error { return f.isDelivered(source, 1) })
	}
}

func (f *liveFleet) placement(source *unstructured.Unstructured) *v1alpha1.Placement {
	item, _, _ := f.placements.GetByKey(policies.KeyOf(source).PlacementName().String())
	placement, _ := item.(*v1alpha1.Placement)
	return placement
}

func (f *liveFleet) isDelivered(source *unstructured.Unstructured, generation int64) error {
	p := f.placement(source)
	if p == nil || p.Generation < generation || len(p.Spec.Clusters) != liveMembers || !holds(p, v1alpha1.ConditionScheduled, v1alpha1.ConditionDelivered) {
		return fmt.Errorf("%s is not delivered", source.GetName())
	}
	return nil
}

// directWrites returns a function that writes for a source, in a new namespace, what celfed has for a sample.
func (f *liveFleet) directWrites(b *testing.B, sample *unstructured.Unstructured) func(context.Context, *unstructured.Unstructured) error {
	b.Helper()
	const namespace = "direct"
	hub, placed := f.Hub.Client, f.placement(sample)
	must(b, hub.Delete(b.Context(), &registrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: webhook.ConfigurationName}}))
	for _, server := range append(slices.Clone(f.Members), f.Hub) {
		must(b, server.Client.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	}
	stored := sample.DeepCopy()
	must(b, f.Members[0].Client.Get(b.Context(), client.ObjectKeyFromObject(sample), stored))
	copied := &unstructured.Unstructured{Object: stored.DeepCopy().Object}
	delete(copied.Object, "metadata")
	delete(copied.Object, "status")
	copied.SetLabels(stored.GetLabels())
	copied.SetAnnotations(stored.GetAnnotations())
	copied.SetNamespace(namespace)

	decided, reported := placed.Status, v1alpha1.PlacementStatus{Clusters: placed.Status.Clusters}
	decided.Clusters, decided.Conditions = nil, nil
	for _, condition := range placed.Status.Conditions {
		part := &reported
		if condition.Type == v1alpha1.ConditionScheduled {
			part = &decided
		}
		part.Conditions = append(part.Conditions, condition)
	}
	applyStatus := func(ctx context.Context, p *v1alpha1.Placement, owner client.FieldOwner, status v1alpha1.PlacementStatus) error {
		body, err := json.Marshal(map[string]any{"apiVersion": v1alpha1.GroupVersion.String(), "kind": "Placement", "status": status})
		return errors.Join(err, hub.Status().Patch(ctx, p, client.RawPatch(types.ApplyPatchType, body), owner, client.ForceOwnership))
	}
	return func(ctx context.Context, source *unstructured.Unstructured) error {
		source.SetNamespace(namespace)
		p := &v1alpha1.Placement{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: strings.Replace(placed.Name, sample.GetName(), source.GetName(), 1), Labels: placed.Labels},
			Spec:       *placed.Spec.DeepCopy(),
		}
		p.Spec.Target.Name = source.GetName()
		err := errors.Join(hub.Create(ctx, source), hub.Create(ctx, p), applyStatus(ctx, p, "scheduler", decided))
		for _, member := range f.Members {
			own := copied.DeepCopy()
			own.SetName(source.GetName())
			err = errors.Join(err, member.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(own), client.FieldOwner("direct"), client.ForceOwnership))
		}
		return errors.Join(err, applyStatus(ctx, p, "propagation", reported))
	}
}

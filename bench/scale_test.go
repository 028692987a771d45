//go:build linux

package bench

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/policies"
)

var (
	scaleMembers = flag.Int("members", 100, "simulated members in BenchmarkScale, a multiple of 100")
	scaleShards  = flag.Int("shards", 1, "shards in BenchmarkScale, each in a process of its own")
)

const (
	regions         = 10
	tenantWorkloads = 9 // and the Namespace makes ten Placements
	clustersEach    = 3
	// calm is longer than the delay before a status write, once the crowd has gone.
	calm       = 3 * time.Second
	idleWindow = 20 * time.Second

	regionPolicy = `
kind: ClusterPlacementPolicy
metadata: {name: %[1]s}
spec:
  resources: [{kinds: [Deployment], namespaceSelector: {matchLabels: {region: %[1]s}}}]
  clusters: {expression: "cluster.labels.region == '%[1]s' && cluster.labels.env == 'prod'"}
  limit: %[2]d
  tolerations: [{key: celfed.io/unready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]`
	evenShares = `
kind: ReplicaSchedulingPreference
metadata: {name: even}
spec: {weight: 1}`
	certifiedOnly = `
kind: Guardrail
metadata: {name: certified}
spec:
  resources: [{workloads: true}]
  validations: [{expression: "cluster.labels.certified == 'yes'", message: only on certified clusters}]`
	fewReplicas = `
kind: Guardrail
metadata: {name: few-replicas}
spec:
  resources: [{kinds: [Deployment], namespaces: [%s]}]
  validations: [{expression: "object.spec.replicas <= 10"}]`
	pinnedImages = `
kind: ValidationPolicy
metadata: {name: pinned-images}
spec:
  resources: [{kinds: [Deployment]}]
  validations: [{expression: "containers.all(c, !c.image.endsWith(':latest'))", message: pin the image}]`
)

// BenchmarkScale runs `celfed hub`, with every controller and its default intervals, beside a real API
// server. The members are standIns in ten regions. For each member there is a tenant: a Namespace, a
// ReplicaSchedulingPreference, and nine Deployments whose six replicas are divided over three members
// of the tenant's region, under a Guardrail and a ValidationPolicy. So 1,000 members make 10,000
// Placements and 30,000 Works. The phases are the methods below, in order. Each also reports the
// controllers' processor time and their write requests to the hub, and the API server's processor
// time, until the hub is calm again.
func BenchmarkScale(b *testing.B) {
	if *scaleMembers <= 0 || *scaleMembers%100 != 0 {
		b.Fatalf("-members: %d is not a multiple of 100", *scaleMembers)
	}
	if *scaleShards <= 0 {
		b.Fatalf("-shards: %d is less than 1", *scaleShards)
	}
	log.SetLogger(logr.Discard())
	program := buildCelfed(b)
	b.Run(fmt.Sprint(*scaleMembers), func(b *testing.B) {
		if b.N > 1 {
			b.Fatal("one run takes minutes: repeat it with -count, not -benchtime")
		}
		r := newScaleRun(b, *scaleMembers)
		r.join(program)
		r.settle()
		r.loseATenth()
		r.restart()
		r.idle()
		r.relabel()
		r.addPolicy()
		r.reportServer()
	})
}

type scaleRun struct {
	b          *testing.B
	server     *controlplane.Server
	hub        hubReplicas
	members    []*v1alpha1.MemberCluster
	agents     *standIns
	deployment []byte // as JSON

	clusters, placements cache.Store
	lastChange           atomic.Int64     // of a Placement or a member, in Unix nanoseconds
	shunned              sets.Set[string] // members that should have no share
	writes               writeLog
	used                 time.Duration // by the replicas, before this phase
	serverUsed           float64       // by the API server, in seconds
}

func regionOf(i int) string { return fmt.Sprint("region-", i%regions) }
func tenant(i int) string   { return fmt.Sprintf("tenant-%04d", i) }

func newScaleRun(b *testing.B, members int) *scaleRun {
	plane, err := controlplane.Start(b.Context(), controlplane.Options{Flags: []string{"--audit-log-maxsize=100000"}}, "hub")
	must(b, err)
	b.Cleanup(func() { must(b, plane.Stop()) })
	server := plane.Server("hub")
	must(b, server.InstallCRDs(b.Context()))
	r := &scaleRun{b: b, server: server, shunned: sets.New[string](), writes: writeLog{hub: server}}
	r.deployment, err = newDeployments(b, 1, 2*clustersEach)[0].MarshalJSON()
	must(b, err)

	documents := []string{certifiedOnly, pinnedImages}
	for i := range regions {
		documents = append(documents, fmt.Sprintf(regionPolicy, regionOf(i), clustersEach))
	}
	for _, document := range documents {
		must(b, server.Client.Create(b.Context(), decodePolicy(b, document)))
	}
	preference := decodePolicy(b, evenShares)
	inParallel(b, writers, members, func(ctx context.Context, i int) error {
		own := preference.DeepCopy()
		own.SetNamespace(tenant(i))
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant(i), Labels: map[string]string{"region": regionOf(i)}}}
		return errors.Join(server.Client.Create(ctx, namespace), server.Client.Create(ctx, own))
	})
	for i := range members {
		r.members = append(r.members, &v1alpha1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("cluster-%04d", i), Labels: map[string]string{"region": regionOf(i), "env": "prod", "certified": "yes"}},
			Spec:       v1alpha1.MemberClusterSpec{Mode: v1alpha1.ModePull},
		})
	}
	r.agents = startStandIns(b, server, r.members)
	r.clusters = mirror(b, server.Client, &v1alpha1.MemberCluster{}, &v1alpha1.MemberClusterList{}, func(*v1alpha1.MemberCluster) { r.noteChange() })
	r.placements = mirror(b, server.Client, &v1alpha1.Placement{}, &v1alpha1.PlacementList{}, func(*v1alpha1.Placement) { r.noteChange() })
	return r
}

func (r *scaleRun) noteChange() { r.lastChange.Store(time.Now().UnixNano()) }

// join is from the first start of the controllers until every member is Ready.
func (r *scaleRun) join(program string) {
	started := time.Now()
	r.hub = startHub(r.b, program, r.server, *scaleShards)
	r.hub.await(r.b, r.readinessIsKnown)
	r.reportSince(started, "join-s")
	r.conclude("join")
}

// settle is from the first Deployment's creation until every Placement is Healthy.
func (r *scaleRun) settle() {
	started := time.Now()
	inParallel(r.b, writers, len(r.members)*tenantWorkloads, func(ctx context.Context, i int) error {
		return r.server.Client.Create(ctx, r.workload(i))
	})
	r.hub.await(r.b, r.allIsHealthy)
	r.reportSince(started, "settle-s")
	r.conclude("settle")
}

// workload has labels, a container and an image of its own, so that no two are equal in memory.
func (r *scaleRun) workload(i int) *unstructured.Unstructured {
	name, workload := fmt.Sprintf("web-%05d", i), &unstructured.Unstructured{}
	_ = workload.UnmarshalJSON(bytes.ReplaceAll(r.deployment, []byte("web"), []byte(name))) // it was encoded here
	workload.SetNamespace(tenant(i / tenantWorkloads))
	workload.SetName(name)
	return workload
}

// loseATenth silences a tenth of each region. Recovery is from then until every replica is healthy on
// another member. It includes detection, which the Lease and the probes' threshold set: the policies tolerate nothing.
// The bystanders are the Placements that had no copy on a silent member.
func (r *scaleRun) loseATenth() {
	started := time.Now()
	for _, member := range r.members[len(r.members)*9/10:] {
		r.agents.silence(member.Name)
		r.shunned.Insert(member.Name)
	}
	r.b.ReportMetric(float64(len(r.placedOn(r.shunned))), "recover-placements")
	bystanders := r.withoutCopyOn(r.shunned)
	r.hub.await(r.b, r.readinessIsKnown)
	r.reportSince(started, "recover-detect-s")
	r.hub.await(r.b, r.allIsHealthy)
	r.reportSince(started, "recover-s")
	r.awaitCalm()
	writes, disturbed := r.writes.next(r.b), sets.New[types.NamespacedName]()
	for _, w := range writes {
		if name := (types.NamespacedName{Namespace: w.Namespace, Name: w.Name}); strings.HasPrefix(w.Resource, "placements") && bystanders.Has(name) {
			disturbed.Insert(name)
		}
	}
	r.b.ReportMetric(float64(len(disturbed)), "recover-bystanders-written")
	r.report("recover", writes)
}

// restart is from SIGKILL until new processes have decided everything again, emptied their queues, and then
// brought an edit to health on the members. The writes for that edit are not counted. Shards wait for their Leases first.
func (r *scaleRun) restart() {
	r.b.ReportMetric(r.hub.peakMB(r.b), "peak-MB")
	started := time.Now()
	r.hub.restart(r.b)
	r.used = 0
	caughtUp := func() error {
		decisions, err := r.hub.progress()
		if err == nil && int(decisions) < len(r.placements.ListKeys()) {
			return fmt.Errorf("%v decisions are made", decisions)
		}
		return err
	}
	r.hub.await(r.b, caughtUp)

	edited := r.workload(0)
	before := r.placement(edited)
	r.hub.await(r.b, func() error { // the webhook may be the last to be ready
		return r.server.Client.Patch(r.b.Context(), edited, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"minReadySeconds":1}}`)))
	})
	r.hub.await(r.b, func() error {
		if now := r.placement(edited); now.Generation == before.Generation || !holds(now, v1alpha1.ConditionDelivered, v1alpha1.ConditionHealthy) {
			return errors.New("the edit is not delivered")
		}
		return caughtUp()
	})
	r.reportSince(started, "restart-s")
	r.awaitCalm()
	r.report("restart", slices.DeleteFunc(r.writes.next(r.b), func(w controlplane.Write) bool { return strings.HasPrefix(w.Name, edited.GetName()) }))
	r.b.ReportMetric(r.hub.peakMB(r.b), "restart-peak-MB")
}

// idle is twenty seconds of nothing but heartbeats.
func (r *scaleRun) idle() {
	time.Sleep(idleWindow)
	r.conclude("idle")
}

// relabel first gives a member a label that nothing reads, which must cause no decision. Then it takes
// the member out of its region's policy, which concerns a tenth of the Placements and moves a few. The
// others' status changes too, as it counts the rejected members. No further Placement may be written.
func (r *scaleRun) relabel() {
	member := r.placement(r.workload(0)).Spec.Clusters[0].Name
	label := func(key, value string) (decisions float64) {
		before := r.awaitCalm()
		r.noteChange()
		patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%q}}}`, key, value)
		must(r.b, r.server.Client.Patch(r.b.Context(), &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: member}}, client.RawPatch(types.MergePatchType, patch)))
		r.hub.await(r.b, r.allIsHealthy)
		return r.awaitCalm() - before
	}
	before := r.placements.List()
	r.b.ReportMetric(label("owner", "platform"), "relabel-unread-decisions")
	r.b.ReportMetric(float64(len(r.placedOn(sets.New(member)))), "relabel-moved")
	r.shunned.Insert(member)
	r.b.ReportMetric(label("env", "test"), "relabel-decisions")

	changed := sets.New[types.NamespacedName]()
	for _, item := range before {
		was := item.(*v1alpha1.Placement)
		item, _, _ = r.placements.Get(was)
		if now := item.(*v1alpha1.Placement); now.Generation != was.Generation || !equality.Semantic.DeepEqual(was.Status, now.Status) {
			changed.Insert(client.ObjectKeyFromObject(was))
		}
	}
	r.b.ReportMetric(float64(len(changed)), "relabel-changed")
	writes := r.writes.next(r.b)
	for _, w := range writes {
		if name := (types.NamespacedName{Namespace: w.Namespace, Name: w.Name}); strings.HasPrefix(w.Resource, "placements") && !changed.Has(name) {
			r.b.Errorf("Placement %s was written, and has not changed", name)
		}
	}
	r.report("relabel", writes)
}

// addPolicy adds a Guardrail for one tenant, whose ten objects are all that should be decided again.
func (r *scaleRun) addPolicy() {
	before := r.awaitCalm()
	r.noteChange()
	must(r.b, r.server.Client.Create(r.b.Context(), decodePolicy(r.b, fmt.Sprintf(fewReplicas, tenant(0)))))
	r.b.ReportMetric(r.awaitCalm()-before, "policy-decisions")
	r.conclude("policy")
}

// reportServer gives the API server's use over the whole run, since it shares the processors.
func (r *scaleRun) reportServer() {
	r.b.ReportMetric(serverMetric(r.b, r.server, "process_cpu_seconds_total"), "apiserver-cpu-s")
	r.b.ReportMetric(serverMetric(r.b, r.server, "process_resident_memory_bytes")/1e6, "apiserver-MB")
}

func (r *scaleRun) placement(source *unstructured.Unstructured) *v1alpha1.Placement {
	item, _, _ := r.placements.GetByKey(policies.KeyOf(source).PlacementName().String())
	return item.(*v1alpha1.Placement)
}

// placedOn returns the Deployments' Placements that have a share on any of some members.
func (r *scaleRun) placedOn(members sets.Set[string]) (found []*v1alpha1.Placement) {
	for _, item := range r.placements.List() {
		if p := item.(*v1alpha1.Placement); p.Spec.Target.Kind == "Deployment" &&
			slices.ContainsFunc(p.Spec.Clusters, func(share v1alpha1.ClusterShare) bool { return members.Has(share.Name) }) {
			found = append(found, p)
		}
	}
	return found
}

// withoutCopyOn names the Placements of any kind that have a copy on none of some members.
func (r *scaleRun) withoutCopyOn(members sets.Set[string]) sets.Set[types.NamespacedName] {
	found := sets.New[types.NamespacedName]()
	for _, item := range r.placements.List() {
		if p := item.(*v1alpha1.Placement); !slices.ContainsFunc(p.Status.Clusters, func(entry v1alpha1.CopyStatus) bool { return members.Has(entry.Name) }) {
			found.Insert(client.ObjectKeyFromObject(p))
		}
	}
	return found
}

func (r *scaleRun) readinessIsKnown() error {
	for _, item := range r.clusters.List() {
		member := item.(*v1alpha1.MemberCluster)
		if meta.IsStatusConditionTrue(member.Status.Conditions, v1alpha1.ConditionReady) == r.shunned.Has(member.Name) {
			return fmt.Errorf("%s has the conditions %v", member.Name, member.Status.Conditions)
		}
	}
	return nil
}

// allIsHealthy asks less of a Namespace, which stays due on a silent member for the copies that are left there.
func (r *scaleRun) allIsHealthy() error {
	all := r.placements.List()
	if want := len(r.members) * (tenantWorkloads + 1); len(all) != want {
		return fmt.Errorf("there are %d Placements of %d", len(all), want)
	}
	for _, item := range all {
		p := item.(*v1alpha1.Placement)
		if p.Spec.Target.Kind == "Namespace" && len(r.shunned) > 0 {
			continue
		}
		if len(p.Spec.Clusters) != clustersEach || !holds(p, v1alpha1.ConditionScheduled, v1alpha1.ConditionDelivered, v1alpha1.ConditionHealthy) {
			return fmt.Errorf("the Placement %s has the clusters %v and the conditions %v", p.Name, p.Spec.Clusters, p.Status.Conditions)
		}
	}
	if left := r.placedOn(r.shunned); len(left) > 0 {
		return fmt.Errorf("%d Placements have yet to move", len(left))
	}
	return nil
}

// awaitCalm returns the count of decisions, once the queues are empty and nothing has changed for a while.
func (r *scaleRun) awaitCalm() (decisions float64) {
	r.hub.await(r.b, func() (err error) {
		if time.Since(time.Unix(0, r.lastChange.Load())) < calm {
			return errors.New("the hub is not calm")
		}
		decisions, err = r.hub.progress()
		return err
	})
	return decisions
}

func (r *scaleRun) reportSince(started time.Time, unit string) {
	r.b.ReportMetric(time.Since(started).Seconds(), unit)
}

func (r *scaleRun) conclude(phase string) {
	r.awaitCalm()
	r.report(phase, r.writes.next(r.b))
}

func (r *scaleRun) report(phase string, writes []controlplane.Write) {
	used, serverUsed := r.hub.processorTime(r.b), serverMetric(r.b, r.server, "process_cpu_seconds_total")
	r.b.ReportMetric(serverUsed-r.serverUsed, phase+"-apiserver-cpu-s")
	r.b.ReportMetric((used - r.used).Seconds(), phase+"-cpu-s")
	r.b.ReportMetric(float64(len(writes)), phase+"-writes")
	r.b.Logf("%s ends after %.0f s: %s", phase, r.b.Elapsed().Seconds(), byResource(writes))
	r.used, r.serverUsed = used, serverUsed
}

package propagation_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

const claim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`

func TestOnRemoval(t *testing.T) {
	const volume = `{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}}`
	for name, test := range map[string]struct {
		source, policy           string
		keptOnMove, keptOnDelete bool
	}{
		"default":                 {source: widget},
		"Keep":                    {source: widget, policy: "onRemoval: Keep", keptOnDelete: true},
		"a claim":                 {source: claim, keptOnMove: true, keptOnDelete: true},
		"a volume":                {source: volume, keptOnMove: true, keptOnDelete: true},
		"a claim, told to delete": {source: claim, policy: "onRemoval: Delete"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			await := map[bool]func(*server, *object){true: s.awaitReleased, false: s.awaitGone}
			source := s.deliver(test.source, onBoth+", "+test.policy)
			s.place(source, onEast+", "+test.policy)
			await[test.keptOnMove](west, source)

			// What was recorded on the copy governs, with no Placement left to ask.
			s.must(hub.Client.Delete(t.Context(), s.placement(source)))
			s.flush()
			s.expect(east, source, managedBy, hubID)
			s.remove(hub, source)
			await[test.keptOnDelete](east, source)
		})
	}
}

func TestAKeptCopyIsTakenBack(t *testing.T) {
	s := parallelScene(t)
	data := s.deliver(claim, onEast)
	first := string(s.get(east, data).GetUID())
	s.place(data, nowhere)
	s.awaitReleased(east, data)
	s.place(data, onEast)
	s.await(east, data, managedBy, hubID)
	s.expect(east, data, "metadata.uid", first)
}

func TestAnEvictionNeitherWaitsNorKeeps(t *testing.T) {
	s := parallelScene(t)
	data := s.deliver(claim, onEast)
	s.place(data, onWest+", evicted: [east]")
	s.awaitGone(east, data)
}

func TestOnlyAnUncachedReadMakesAnOrphan(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onEast)
	hidden.Store(s.ns, true)
	s.edit(hub, config, `data: {colour: red}`)
	s.awaitCondition(config, v1alpha1.ConditionDelivered, "SourceMissing")
	s.flush()
	s.expect(east, config, "data.colour", "blue")
	s.remove(hub, config)
	s.awaitGone(east, config)
}

func TestACloneOfACopyIsNotAnOrphan(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onEast)
	clone := s.get(east, config)
	clone.SetName("backup")
	clone.SetResourceVersion("")
	s.must(east.Client.Create(t.Context(), clone))
	s.remove(hub, config)
	s.awaitGone(east, config)
	s.flush()
	s.expect(east, clone, "data.colour", "blue")
}

func TestMakeBeforeBreak(t *testing.T) {
	s := parallelScene(t)
	thing := s.deliver(widget, `clusters: [{name: east, replicas: 4}]`)
	s.place(thing, `clusters: [{name: east, replicas: 1}, {name: west, replicas: 3}]`)
	s.awaitState(thing, "east", v1alpha1.CopyPending, "waits for its replacement on west")
	s.await(west, thing, "spec.workers", "3")
	s.expect(east, thing, "spec.workers", "4")
	s.setStatus(west, thing, "phase: Up")
	s.await(east, thing, "spec.workers", "1")
	s.awaitCondition(thing, v1alpha1.ConditionDelivered, "Delivered")

	s.place(thing, `clusters: [{name: east, replicas: 4}]`)
	s.awaitState(thing, "west", v1alpha1.CopyWithdrawing, "waits for its replacement on east")
	s.place(thing, `clusters: [{name: east, replicas: 4}], handoverTimeout: 2s`)
	s.awaitGone(west, thing)
}

// finishTerminating plays a member's namespace controller.
func (s *scene) finishTerminating(on *server) {
	s.Helper()
	namespace := &corev1.Namespace{}
	s.must(on.Client.Get(s.Context(), client.ObjectKey{Name: s.ns}, namespace))
	namespace.Spec.Finalizers = nil
	_, err := on.Clientset.CoreV1().Namespaces().Finalize(s.Context(), namespace, metav1.UpdateOptions{})
	s.must(err)
}

func TestAClusterComesBackWhileItsNamespaceTerminates(t *testing.T) {
	s := parallelScene(t)
	config := s.deliver(settings, onBoth)
	s.create(west, `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`)
	s.create(west, `{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt}}`)
	s.create(west, `{apiVersion: v1, kind: Secret, metadata: {name: garbage, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: gone, uid: gone}]}}`)

	s.place(s.namespace, onEast)
	s.awaitState(s.namespace, "west", v1alpha1.CopyWithdrawing, "waits for the copies in it")
	s.place(config, onEast)
	s.await(west, s.namespace, "status.phase", "Terminating")

	s.place(s.namespace, onBoth)
	s.place(config, onBoth)
	s.awaitState(s.namespace, "west", v1alpha1.CopyPending, "terminating")
	s.awaitState(config, "west", v1alpha1.CopyPending, "waits for Namespace")
	s.finishTerminating(west)
	s.await(west, config, "data.colour", "blue")
}

func TestANamespaceThatHoldsAnythingIsKept(t *testing.T) {
	s := parallelScene(t)
	data := s.deliver(claim, onWest)
	s.await(east, s.namespace, "kind", "Namespace")
	s.create(east, `{apiVersion: one.example.com/v1, kind: Widget, metadata: {name: theirs}}`)
	s.place(data, nowhere)
	s.place(s.namespace, nowhere+", onRemoval: Delete")
	s.awaitReleased(east, s.namespace)
	s.awaitReleased(west, s.namespace)
}

const finished = `startTime: "2030-01-01T00:00:00Z", completionTime: "2030-01-01T00:01:00Z", succeeded: 1,
	conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]`

func TestAFinishedJobIsNotRunAgain(t *testing.T) {
	s := parallelScene(t)
	report := s.deliver(job, onBoth)
	s.awaitState(report, "east", v1alpha1.CopyProgressing, "")
	first := string(s.get(west, report).GetUID())
	s.remove(west, report) // unfinished, so this is drift
	s.eventually(func() string {
		if uid := field(s.get(west, report), "metadata.uid"); uid == first || uid == absent {
			return "the interrupted Job was not started again"
		}
		return ""
	})

	s.setStatus(east, report, finished)
	s.remove(east, report) // as after its time to live
	s.awaitState(report, "east", v1alpha1.CopyCompleted, "")
	s.await(hub, report, "status.succeeded", "1")
	s.expect(hub, report, "status.completionTime", unset)
	s.edit(hub, report, `metadata: {labels: {edited: "yes"}}`)
	s.await(west, report, "metadata.labels.edited", "yes")
	s.setStatus(west, report, finished)
	s.awaitCondition(report, v1alpha1.ConditionHealthy, "Healthy")
	s.await(hub, report, "status.succeeded", "2")
	s.await(hub, report, "status.completionTime", "2030-01-01T00:01:00Z")
	s.expect(east, report, "kind", absent)

	s.must(hub.Client.Delete(t.Context(), s.placement(report)))
	s.flush()
	s.place(report, onBoth)
	s.awaitState(report, "east", v1alpha1.CopyCompleted, "")
	s.flush()
	s.expect(east, report, "kind", absent)

	// A new Job of the same name is new work.
	s.remove(hub, report)
	s.create(hub, job)
	s.await(east, report, "kind", "Job")
	s.await(west, report, "status.succeeded", unset)
}

func TestAServiceStaysForAWorkloadThatMovesWithIt(t *testing.T) {
	s := parallelScene(t)
	const by = `, policies: [{kind: PlacementPolicy, name: production}]`
	web := s.deliver(deployment, onEast+by)
	service := s.deliver(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}`, onEast+by)
	unrelated := s.deliver(widget, onEast)
	s.place(web, onWest+by)
	s.place(service, onWest+by)
	s.place(unrelated, nowhere)
	s.awaitState(service, "east", v1alpha1.CopyWithdrawing, "stays until Deployment web has gone")
	s.awaitGone(east, unrelated)
	s.await(west, web, "kind", "Deployment")
	s.rollOut(west, web)
	s.awaitGone(east, service)
	s.expect(east, web, "kind", absent)
}

func TestATerminatingNamespaceChangesNoCopyAndThenWithdrawsIt(t *testing.T) {
	s := parallelScene(t)
	thing := s.deliver(widget, `clusters: [{name: east, replicas: 1}]`)
	s.remove(hub, s.namespace)
	s.awaitCondition(thing, v1alpha1.ConditionDelivered, "NamespaceTerminating")

	s.place(thing, onBoth) // as when its preference is the first to go
	s.awaitCondition(thing, v1alpha1.ConditionDelivered, "NamespaceTerminating")
	s.expect(east, thing, "spec.workers", "1")
	s.expect(west, thing, "kind", absent)

	s.must(hub.Client.Delete(s.Context(), s.placement(thing)))
	s.remove(hub, thing)
	s.awaitGone(east, thing)
	s.await(east, s.namespace, "status.phase", "Terminating")
}

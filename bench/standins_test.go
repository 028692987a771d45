//go:build linux

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/pull"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
)

// standIns take the place of pull-mode members' agents. Each renews its Lease at an agent's interval,
// reports its capacity when its Pods change, and answers each order in a Work as a member would whose
// copy is healthy at once. Unlike agents they share one watch, and do not read a Work again before they act.
type standIns struct {
	hub    client.Client
	report v1alpha1.MemberClusterStatus // of an empty member
	works  cache.Store
	queue  workqueue.TypedRateLimitingInterface[string]

	byNamespace map[string]*standIn
}

type standIn struct {
	name string

	mu     sync.Mutex
	silent bool
	pods   map[string]int32 // by Work
}

// startStandIns writes to the hub what `celfed join` would, apart from the credentials.
func startStandIns(b *testing.B, hub *controlplane.Server, members []*v1alpha1.MemberCluster) *standIns {
	b.Helper()
	s := &standIns{
		hub: hub.Client, report: emptyMemberReport(b, hub), byNamespace: map[string]*standIn{},
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedItemBasedRateLimiter[string]()),
	}
	var system corev1.Namespace
	must(b, hub.Client.Get(b.Context(), client.ObjectKey{Name: metav1.NamespaceSystem}, &system))
	inParallel(b, writers, len(members), func(ctx context.Context, i int) error {
		place := agentOf(members[i].Name)
		return errors.Join(
			s.hub.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: place.Namespace}}),
			s.hub.Create(ctx, &coordinationv1.Lease{ObjectMeta: place}),
			s.hub.Create(ctx, &v1alpha1.Agent{ObjectMeta: place, Spec: v1alpha1.AgentSpec{HubID: string(system.UID)}}),
			s.hub.Create(ctx, members[i].DeepCopy()),
		)
	})
	for i, member := range members {
		agent := &standIn{name: member.Name, pods: map[string]int32{}}
		s.byNamespace[fleet.Namespace(member.Name)] = agent
		inBackground(b, func(ctx context.Context) {
			select {
			case <-ctx.Done():
			case <-time.After(pull.DefaultInterval * time.Duration(i) / time.Duration(len(members))):
				s.keepInTouch(ctx, b, agent)
			}
		})
	}
	s.works = mirror(b, hub.Client, &v1alpha1.Work{}, &v1alpha1.WorkList{}, func(work *v1alpha1.Work) {
		s.queue.Add(cache.MetaObjectToName(work).String())
	})
	context.AfterFunc(b.Context(), s.queue.ShutDown)
	for range 4 * writers {
		inBackground(b, s.answerWorks)
	}
	return s
}

func agentOf(member string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: fleet.Namespace(member), Name: v1alpha1.AgentName}
}

// emptyMemberReport is what an agent says of a real API server, with twenty Nodes added.
func emptyMemberReport(b *testing.B, server *controlplane.Server) v1alpha1.MemberClusterStatus {
	b.Helper()
	observer, err := fleet.NewObserver(server.Config(), fleet.ObserverOptions{})
	must(b, err)
	defer observer.Rest()
	var report v1alpha1.MemberClusterStatus
	meta.SetStatusCondition(&report.Conditions, observer.Probe(b.Context()))
	report = observer.Report(b.Context(), report)
	report.Allocatable, report.Nodes = roomFor(2000), []v1alpha1.NodeGroup{{Count: 20, Available: roomFor(100)}}
	return report
}

func roomFor(pods int64) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(100*pods, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(128<<20*pods, resource.BinarySI),
		corev1.ResourcePods:   *resource.NewQuantity(pods, resource.DecimalSI),
	}
}

// silence has a member say nothing more.
func (s *standIns) silence(member string) {
	agent := s.byNamespace[fleet.Namespace(member)]
	agent.mu.Lock()
	defer agent.mu.Unlock()
	agent.silent = true
}

func (a *standIn) state() (pods int64, silent bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, count := range a.pods {
		pods += int64(count)
	}
	return pods, a.silent
}

func (s *standIns) keepInTouch(ctx context.Context, b *testing.B, agent *standIn) {
	reported := int64(-1)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		pods, silent := agent.state()
		if silent {
			return
		}
		var err error
		if pods != reported {
			status := v1alpha1.AgentStatus{Report: s.report}
			status.Report.Requested, reported = roomFor(pods), pods
			err = s.hub.Status().Patch(ctx, &v1alpha1.Agent{ObjectMeta: agentOf(agent.name)}, replacing("status", status))
		}
		err = errors.Join(err, s.hub.Patch(ctx, &coordinationv1.Lease{ObjectMeta: agentOf(agent.name)}, replacing("spec", coordinationv1.LeaseSpec{
			HolderIdentity: &agent.name, LeaseDurationSeconds: new(int32(2 * pull.DefaultInterval / time.Second)), RenewTime: new(metav1.NowMicro()),
		})))
		if err != nil && ctx.Err() == nil {
			b.Errorf("%s: %v", agent.name, err)
		}
	}, pull.DefaultInterval)
}

func replacing(field string, value any) client.Patch {
	body, _ := json.Marshal([]map[string]any{{"op": "add", "path": "/" + field, "value": value}}) // API types always encode
	return client.RawPatch(types.JSONPatchType, body)
}

func (s *standIns) answerWorks(ctx context.Context) {
	for key, stopped := s.queue.Get(); !stopped && ctx.Err() == nil; key, stopped = s.queue.Get() {
		if item, found, _ := s.works.GetByKey(key); found && client.IgnoreNotFound(s.answer(ctx, item.(*v1alpha1.Work))) != nil {
			s.queue.AddRateLimited(key)
		}
		s.queue.Done(key)
	}
}

func (s *standIns) answer(ctx context.Context, work *v1alpha1.Work) (err error) {
	agent := s.byNamespace[work.Namespace]
	status := v1alpha1.WorkStatus{Contact: string(applier.Watching), Order: pull.OrderID(work.Spec), Outcome: string(applier.Done), Checked: true}
	if _, silent := agent.state(); silent || status.Order == work.Status.Order {
		return nil
	}
	switch applier.Action(work.Spec.Action) {
	case applier.Leave:
		status.Outcome, status.Copy = "", work.Status.Copy
	case applier.Apply:
		status.Copy, err = healthyCopy(work, work.Spec.Object.Raw)
	case applier.Amend:
		status.Copy, err = healthyCopy(work, work.Status.Copy.Object.Raw)
	case applier.Delete, applier.Release:
	}
	if err != nil {
		return err
	}
	agent.mu.Lock()
	delete(agent.pods, work.Name)
	if status.Copy != nil && status.Copy.Replicas != nil {
		agent.pods[work.Name] = *status.Copy.Replicas
	}
	agent.mu.Unlock()
	return s.hub.Status().Patch(ctx, &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: work.Namespace, Name: work.Name}}, replacing("status", status))
}

// healthyCopy adds to a Namespace or a Deployment what the applier and the member would.
func healthyCopy(work *v1alpha1.Work, ordered []byte) (*v1alpha1.ObservedCopy, error) {
	record, obj := work.Spec.Record, &unstructured.Unstructured{}
	if err := obj.UnmarshalJSON(ordered); err != nil {
		return nil, err
	}
	obj.SetUID(uuid.NewUUID())
	obj.SetCreationTimestamp(work.CreationTimestamp)
	obj.SetLabels(labels.Merge(obj.GetLabels(), work.Labels))
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{
		v1alpha1.CopyAnnotation: fmt.Sprintf(`{"id":%q,"revision":%q}`, applier.Digest(work.Name), record.Revision),
	}))
	obj.Object["status"] = corev1.NamespaceStatus{Phase: corev1.NamespaceActive}
	if n := record.Replicas; n != nil {
		now := metav1.Now()
		obj.SetGeneration(work.Generation)
		obj.Object["status"] = appsv1.DeploymentStatus{
			ObservedGeneration: work.Generation, Replicas: *n, UpdatedReplicas: *n, ReadyReplicas: *n, AvailableReplicas: *n,
			Conditions: []appsv1.DeploymentCondition{{
				Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, LastUpdateTime: now, LastTransitionTime: now,
				Reason: "MinimumReplicasAvailable", Message: "Deployment has minimum availability.",
			}, {
				Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, LastUpdateTime: now, LastTransitionTime: now,
				Reason: "NewReplicaSetAvailable", Message: fmt.Sprintf(`ReplicaSet "%s-%s" has successfully progressed.`, obj.GetName(), record.Revision),
			}},
		}
	}
	has := &v1alpha1.ObservedCopy{
		CopyHealth: v1alpha1.CopyHealth{State: v1alpha1.CopyHealthy}, Record: record, Replicas: record.Replicas, ReadyReplicas: record.Replicas,
	}
	var err error
	has.Object.Raw, err = json.Marshal(obj.Object)
	return has, err
}

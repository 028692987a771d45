package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/celfed/celfed/internal/worker"
)

// syncPatience is how long reports wait for the first list of Nodes and Pods. Without it a new
// member would be reported without capacity, which means that it fits everything.
const syncPatience = time.Minute

// inventory follows some kinds of a member's objects, until it is stopped or a list fails.
type inventory struct {
	informers []cache.SharedInformer
	syncBy    time.Time
	alive     context.Context // its cause says why it ended
	end       context.CancelCauseFunc
	running   sync.WaitGroup
}

// watched is a core resource, or the part of it that a selector picks.
type watched struct {
	resource string
	example  runtime.Object
	selector fields.Selector
}

func nodesAndPods() []watched {
	unfinished := fields.AndSelectors(
		fields.OneTermNotEqualSelector("status.phase", string(corev1.PodSucceeded)),
		fields.OneTermNotEqualSelector("status.phase", string(corev1.PodFailed)))
	return []watched{{"nodes", &corev1.Node{}, fields.Everything()}, {"pods", &corev1.Pod{}, unfinished}}
}

func quotasAndLimits() []watched {
	return []watched{{"resourcequotas", &corev1.ResourceQuota{}, fields.Everything()}, {"limitranges", &corev1.LimitRange{}, fields.Everything()}}
}

// ensure starts the inventory unless it runs, and waits for its first lists.
func (inv *inventory) ensure(ctx context.Context, core rest.Interface, now time.Time, kinds []watched) error {
	if inv.alive == nil || inv.alive.Err() != nil {
		if err := inv.start(ctx, core, now, kinds); err != nil {
			inv.stop()
			return err
		}
	}
	return inv.awaitSync(now)
}

func (inv *inventory) start(ctx context.Context, core rest.Interface, now time.Time, kinds []watched) error {
	inv.stop()
	alive, end := context.WithCancelCause(ctx)
	inv.alive, inv.end, inv.syncBy = alive, end, now.Add(syncPatience)
	for _, kind := range kinds {
		informer := cache.NewSharedInformer(cache.NewListWatchFromClient(core, kind.resource, "", kind.selector), kind.example, 0)
		if err := informer.SetTransform(worker.Transform(ctx, trim)); err != nil {
			return err
		}
		// An informer that cannot list would go on serving what it last saw.
		if err := informer.SetWatchErrorHandler(func(_ *cache.Reflector, err error) { end(err) }); err != nil {
			return err
		}
		inv.informers = append(inv.informers, informer)
		inv.running.Go(func() { informer.RunWithContext(alive) })
	}
	return nil
}

func (inv *inventory) stop() {
	if inv.end != nil {
		inv.end(nil)
		inv.running.Wait()
		inv.informers = nil
	}
}

func (inv *inventory) awaitSync(now time.Time) error {
	waiting, cancel := context.WithTimeout(context.Background(), inv.syncBy.Sub(now))
	defer cancel()
	for _, informer := range inv.informers {
		if informer.HasSynced() {
			continue
		}
		select {
		case <-informer.HasSyncedChecker().Done():
		case <-inv.alive.Done():
			return context.Cause(inv.alive)
		case <-waiting.Done():
			return fmt.Errorf("the first list: %w", context.DeadlineExceeded)
		}
	}
	return nil
}

// contents returns the objects of one kind, which must not be changed.
func contents[T metav1.Object](inv *inventory) (typed []T) {
	for _, informer := range inv.informers {
		for _, item := range informer.GetStore().List() {
			object, ok := item.(T)
			if !ok {
				break
			}
			typed = append(typed, object)
		}
	}
	return typed
}

// byName makes the same objects give the same report, in whatever order the store lists them.
func byName[T metav1.Object](objects []T) []T {
	slices.SortFunc(objects, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return objects
}

// trim keeps only what reports read, since the hub holds every Pod of the fleet. Trimming twice changes nothing.
func trim(object any) (any, error) {
	switch object := object.(type) {
	case *corev1.Node:
		return trimNode(object), nil
	case *corev1.Pod:
		return trimPod(object), nil
	case *corev1.ResourceQuota:
		return &corev1.ResourceQuota{ObjectMeta: identity(object.ObjectMeta), Spec: object.Spec, Status: object.Status}, nil
	case *corev1.LimitRange:
		return &corev1.LimitRange{ObjectMeta: identity(object.ObjectMeta), Spec: object.Spec}, nil
	default:
		return object, nil
	}
}

func trimNode(node *corev1.Node) *corev1.Node {
	trimmed := &corev1.Node{
		ObjectMeta: identity(node.ObjectMeta),
		Spec:       corev1.NodeSpec{ProviderID: node.Spec.ProviderID, Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status:     corev1.NodeStatus{Allocatable: node.Status.Allocatable},
	}
	trimmed.Labels = node.Labels
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			trimmed.Status.Conditions = []corev1.NodeCondition{{Type: condition.Type, Status: condition.Status}}
		}
	}
	return trimmed
}

// trimPod leaves one container, whose requests are the whole Pod's as kube-scheduler counts them.
func trimPod(pod *corev1.Pod) *corev1.Pod {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{UseStatusResources: true})
	trimmed := &corev1.Pod{
		ObjectMeta: identity(pod.ObjectMeta),
		Spec: corev1.PodSpec{
			NodeName:   pod.Spec.NodeName,
			Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: requests}}},
		},
	}
	if workload := onePerNode(pod); workload != "" {
		trimmed.Annotations = map[string]string{onePerNodeKey: workload}
	}
	if since, waiting := unschedulableSince(pod); waiting {
		trimmed.Labels, trimmed.OwnerReferences = pod.Labels, pod.OwnerReferences
		trimmed.Status.Conditions = []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, LastTransitionTime: since,
		}}
	}
	return trimmed
}

func trimmedRequests(pod *corev1.Pod) corev1.ResourceList {
	return pod.Spec.Containers[0].Resources.Requests
}

func identity(object metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name, ResourceVersion: object.ResourceVersion}
}

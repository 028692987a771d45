package fleet

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/celfed/celfed/internal/worker"
)

// syncPatience is how long reports wait for the first list of Nodes and Pods. Without it a new
// member would be reported without capacity, which means that it fits everything.
const syncPatience = time.Minute

// inventory follows a member's Nodes and unfinished Pods, until it is stopped or a list fails.
type inventory struct {
	nodes, pods cache.SharedInformer
	syncBy      time.Time
	alive       context.Context // its cause says why it ended
	end         context.CancelCauseFunc
	running     sync.WaitGroup
}

func startInventory(ctx context.Context, core rest.Interface, now time.Time) (*inventory, error) {
	inv := &inventory{syncBy: now.Add(syncPatience)}
	inv.alive, inv.end = context.WithCancelCause(ctx)
	unfinished := fields.AndSelectors(
		fields.OneTermNotEqualSelector("status.phase", string(corev1.PodSucceeded)),
		fields.OneTermNotEqualSelector("status.phase", string(corev1.PodFailed)))
	inv.nodes = cache.NewSharedInformer(cache.NewListWatchFromClient(core, "nodes", "", fields.Everything()), &corev1.Node{}, 0)
	inv.pods = cache.NewSharedInformer(cache.NewListWatchFromClient(core, "pods", "", unfinished), &corev1.Pod{}, 0)
	for _, informer := range []cache.SharedInformer{inv.nodes, inv.pods} {
		if err := informer.SetTransform(worker.Transform(ctx, trim)); err != nil {
			inv.stop()
			return nil, err
		}
		// An informer that cannot list would go on serving what it last saw.
		if err := informer.SetWatchErrorHandler(func(_ *cache.Reflector, err error) { inv.end(err) }); err != nil {
			inv.stop()
			return nil, err
		}
		inv.running.Go(func() { informer.RunWithContext(inv.alive) })
	}
	return inv, nil
}

func (inv *inventory) stop() {
	inv.end(nil)
	inv.running.Wait()
}

func (inv *inventory) ended() bool { return inv.alive.Err() != nil }

// snapshot returns the Nodes and Pods, which must not be changed.
func (inv *inventory) snapshot(now time.Time) ([]*corev1.Node, []*corev1.Pod, error) {
	waiting, cancel := context.WithTimeout(context.Background(), inv.syncBy.Sub(now))
	defer cancel()
	for _, informer := range []cache.SharedInformer{inv.nodes, inv.pods} {
		if informer.HasSynced() {
			continue
		}
		select {
		case <-informer.HasSyncedChecker().Done():
		case <-inv.alive.Done():
			return nil, nil, context.Cause(inv.alive)
		case <-waiting.Done():
			return nil, nil, fmt.Errorf("the first list: %w", context.DeadlineExceeded)
		}
	}
	return contents[*corev1.Node](inv.nodes), contents[*corev1.Pod](inv.pods), nil
}

func contents[T any](informer cache.SharedInformer) []T {
	items := informer.GetStore().List()
	typed := make([]T, 0, len(items))
	for _, item := range items {
		if object, ok := item.(T); ok {
			typed = append(typed, object)
		}
	}
	return typed
}

// trim keeps only what reports read, since the hub holds every Pod of the fleet. Trimming twice changes nothing.
func trim(object any) (any, error) {
	switch object := object.(type) {
	case *corev1.Node:
		return trimNode(object), nil
	case *corev1.Pod:
		return trimPod(object), nil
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
	trimmed.Labels = map[string]string{
		corev1.LabelTopologyRegion: node.Labels[corev1.LabelTopologyRegion],
		corev1.LabelTopologyZone:   node.Labels[corev1.LabelTopologyZone],
	}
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

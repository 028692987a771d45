package policystatus

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	reasonKindNotFederated = "KindNotFederated"

	// unfederatedRest is the least pause between two searches. Some of these kinds change by the second.
	unfederatedRest = 200 * time.Millisecond
	// unfederatedNamed is how many objects of one kind a message names.
	unfederatedNamed = 3
)

var namespaceResource = corev1.SchemeGroupVersion.WithResource("namespaces")

// unfederated finds the objects that placement policies select and that get no Placement, because their kind is not federated.
type unfederated struct {
	Options
	// found is nil until the first search has ended.
	found atomic.Pointer[map[*policies.Policy]string]
}

// Start is that of a source, which yields the empty request when the findings change.
func (u *unfederated) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	if !u.Scheduling {
		return nil
	}
	stale := worker.NewSignal()
	u.Policies.OnSnapshot(ctx, stale.Raise)
	watched := u.Informers.NewSet(func(schema.GroupVersionResource, toolscache.ObjectName) { stale.Raise() })
	go worker.Repeat(ctx, stale, func(ctx context.Context) time.Duration {
		started := u.Clock.Now()
		if found, complete := u.search(ctx, watched); !complete {
			stale.Raise()
		} else if before := u.found.Swap(&found); before == nil || !maps.Equal(*before, found) {
			queue.Add(reconcile.Request{})
		}
		worker.Sleep(ctx, max(unfederatedRest, 20*u.Clock.Since(started)))
		return worker.UntilRaised
	})
	return nil
}

// search returns a message for each placement policy, which is empty where nothing is amiss.
func (u *unfederated) search(ctx context.Context, watched *informers.Set) (_ map[*policies.Policy]string, complete bool) {
	current := u.Policies.Snapshot()
	if current == nil {
		return nil, false
	}
	var resources []schema.GroupVersionResource
	for _, kind := range current.Kinds.Sorted() {
		if kind.Stored && current.Set.MaySelectUnfederated(kind.GroupKind, kind.Resource().GroupResource()) {
			resources = append(resources, kind.Resource())
		}
	}
	needed := append(slices.Clip(resources), namespaceResource)
	if watched.Watch(ctx, needed); slices.ContainsFunc(needed, func(r schema.GroupVersionResource) bool { return watched.State(r) == informers.Listing }) {
		return nil, false
	}
	namespaces := map[string]*corev1.Namespace{}
	namespace := func(name string) *corev1.Namespace {
		if object := watched.Get(namespaceResource, toolscache.NewObjectName("", name)); object != nil && namespaces[name] == nil {
			namespaces[name] = &corev1.Namespace{}
			_ = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, namespaces[name]) // the API server has validated it
		}
		return namespaces[name]
	}
	selected := map[*policies.Policy][]policies.Key{}
	for _, resource := range resources {
		for _, object := range watched.List(resource) {
			if rule := current.Set.SelectsUnfederated(ctx, object, resource.GroupResource(), namespace(object.GetNamespace())); rule != nil {
				selected[rule.Policy] = append(selected[rule.Policy], policies.KeyOf(object))
			}
		}
	}
	found := map[*policies.Policy]string{}
	for _, policy := range current.Set.Policies() {
		if policy.Has(policies.Places) {
			found[policy] = describeUnfederated(selected[policy])
		}
	}
	return found, true
}

func describeUnfederated(keys []policies.Key) string {
	if len(keys) == 0 {
		return ""
	}
	byKind := map[string][]string{}
	for _, key := range slices.SortedFunc(slices.Values(keys), policies.Key.Compare) {
		kind := key.GroupKind().String()
		byKind[kind] = append(byKind[kind], strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		names := byKind[kind]
		part := kind + " " + strings.Join(names[:min(len(names), unfederatedNamed)], ", ")
		if more := len(names) - unfederatedNamed; more > 0 {
			part += fmt.Sprintf(" and %d more", more)
		}
		parts = append(parts, part)
	}
	return "these stay on the hub until a FederatedType enables their kind, or spec.exclude leaves them out: " + strings.Join(parts, "; ")
}

// setCondition leaves the condition as it is while the policy has not been looked at.
func (u *unfederated) setCondition(conditions *[]metav1.Condition, policy *policies.Policy) {
	found := u.found.Load()
	if found == nil {
		return
	}
	switch message, known := (*found)[policy]; {
	case message != "":
		meta.SetStatusCondition(conditions, metav1.Condition{
			Type: v1alpha1.ConditionFederated, Status: metav1.ConditionFalse, Reason: reasonKindNotFederated,
			Message: truncate.Message(message, maxConditionMessage), ObservedGeneration: policy.Generation,
		})
	case known:
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionFederated)
	}
}

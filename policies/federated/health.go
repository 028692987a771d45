package federated

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
)

// Health is the state of a member's copy.
type Health struct {
	// State is Progressing, Healthy, Unhealthy or Completed.
	State v1alpha1.CopyState
	// Finished says that the copy ran to its end, well or not.
	Finished bool
	Message  string
	// Replicas and ReadyReplicas are nil for a type without replicas.
	Replicas, ReadyReplicas *int32
	// Uncreated is how many of the replicas have no Pod, because the member lets none be created.
	Uncreated int32
}

// Health judges a member's copy by the type's expressions, and where it has
// none, by the conventions for conditions and observedGeneration.
func (t *Type) Health(ctx context.Context, object *unstructured.Unstructured) Health {
	health := Health{State: v1alpha1.CopyProgressing}
	if replicas, ok := t.Replicas(object); ok {
		ready := t.readyReplicas(ctx, object)
		health.Replicas, health.ReadyReplicas = &replicas, &ready
	}
	rules := t.rules
	healthy, healthyErr := rules.holds(ctx, rules.healthy, object)
	failed, failedErr := rules.holds(ctx, rules.failed, object)
	finished, finishedErr := rules.holds(ctx, rules.completed, object)
	if err := errors.Join(healthyErr, failedErr, finishedErr); err != nil {
		health.Message = err.Error()
		return health
	}
	if !finished && isStale(object) {
		health.Message = "its controller has not yet seen the latest change"
		return health
	}
	health.Uncreated = t.uncreated(object, health)
	if rules.healthy == nil {
		var stalled bool
		healthy, stalled, health.Message = t.byConvention(object, health)
		failed = failed || stalled
	}
	if health.Message == "" && (failed || !healthy && !finished) {
		health.Message = t.complaint(ctx, object)
	}
	switch health.Finished = finished; {
	case failed:
		health.State = v1alpha1.CopyUnhealthy
	case finished:
		health.State = v1alpha1.CopyCompleted
	case healthy:
		health.State = v1alpha1.CopyHealthy
	}
	return health
}

// isStale reports whether the status is about an earlier generation. It would
// otherwise vouch for a change that nothing has run yet.
func isStale(object *unstructured.Unstructured) bool {
	behind := func(fields map[string]any) bool {
		observed, ok := fields["observedGeneration"].(int64)
		return ok && observed < object.GetGeneration()
	}
	reported, _ := object.Object["status"].(map[string]any)
	return behind(reported) || slices.ContainsFunc(conditionsOf(object), func(condition map[string]any) bool {
		return condition["type"] == "Ready" && behind(condition)
	})
}

// byConvention is kstatus, except that it does not take a workload of an
// unknown kind to be healthy before its controller has said anything.
func (t *Type) byConvention(object *unstructured.Unstructured, counts Health) (healthy, failed bool, message string) {
	result, err := status.Compute(object)
	switch {
	case err != nil:
		return false, false, err.Error()
	case result.Status != status.CurrentStatus:
		return false, result.Status == status.FailedStatus, result.Message
	case counts.Replicas == nil || *counts.Replicas == 0 || t.RunsToEnd():
		return true, false, ""
	}
	reported, _ := object.Object["status"].(map[string]any)
	if len(reported) == 0 {
		return false, false, "it has no status yet"
	}
	if _, counted := reported["readyReplicas"]; (counted || t.rules.readyReplicas != nil) && *counts.ReadyReplicas < *counts.Replicas {
		return false, false, fmt.Sprintf("%d of %d replicas are ready", *counts.ReadyReplicas, *counts.Replicas)
	}
	return true, false, ""
}

// complaint returns the type's message, or else that of the first condition that is bad news.
func (t *Type) complaint(ctx context.Context, object *unstructured.Unstructured) string {
	if t.rules.message != nil {
		if message, _ := t.rules.run(ctx, object).Text(t.rules.message.Program); message != "" { // it is empty after an error
			return message
		}
	}
	for _, condition := range conditionsOf(object) {
		if message, _ := condition["message"].(string); message != "" && isBadNews(condition) {
			return message
		}
	}
	return ""
}

func (t *Type) readyReplicas(ctx context.Context, object *unstructured.Unstructured) int32 {
	if t.rules.readyReplicas == nil {
		ready, _ := countAt(jsontree.Pointer{"status", "readyReplicas"}, object)
		return ready
	}
	ready, _ := t.rules.run(ctx, object).Int(t.rules.readyReplicas.Program) // none, if it cannot be told
	return clampCount(ready)
}

// Backends names the Services that a copy sends its traffic to. It names none if they cannot be told.
func (t *Type) Backends(ctx context.Context, object *unstructured.Unstructured) (services []string) {
	if t.rules.backends == nil {
		return nil
	}
	value, _ := t.rules.run(ctx, object).JSON(t.rules.backends.Program)
	names, _ := value.([]any)
	for _, name := range names {
		if name, ok := name.(string); ok && name != "" {
			services = append(services, name)
		}
	}
	return services
}

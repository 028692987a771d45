package federated

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
)

// Status sums the members' copies into a status for their source, and reports
// whether the type says how. Unless the type's expression gives conditions, the
// copies' are merged. It leaves observedGeneration to the caller, who alone
// knows whether every copy is current.
func (t *Type) Status(ctx context.Context, source *unstructured.Unstructured, copies []*unstructured.Unstructured, demand Demand) (map[string]any, bool, error) {
	sum := t.rules.status
	if sum == nil {
		return nil, false, nil
	}
	input := &engine.Input{Object: source.Object, Copies: make([]any, len(copies))}
	t.LocatePods(input)
	if t.ScalesCounts() {
		// The expression works in the fleet's terms throughout.
		if counted, err := jsontree.Add(source.Object, t.replicas, int64(demand.Replicas)); err == nil {
			input.Object = counted
		}
	}
	for i, object := range copies {
		input.Copies[i] = object.Object
	}
	value, err := t.rules.unit.Scope.Run(ctx, input).JSON(sum.Program)
	fields, ok := value.(map[string]any)
	if err == nil && !ok {
		err = fmt.Errorf("must give a map, but gives %T", value)
	}
	if err != nil {
		return nil, true, sum.Failure(err)
	}
	if own, _ := t.Replicas(source); t.ScalesCounts() {
		fields = t.scaleCounts(fields, own, demand)
	}
	if _, given := fields["conditions"]; !given {
		if merged := mergeConditions(copies); len(merged) > 0 {
			fields = maps.Clone(fields) // it may be a part of the source
			fields["conditions"] = merged
		}
	}
	return fields, true, nil
}

// abnormal lists the conditions that are bad news when true.
var abnormal = []any{"Failed", "FailureTarget", "ReplicaFailure", "Stalled", "Reconciling", "Degraded", "ScalingLimited", "DisruptionTarget"}

func isBadNews(condition map[string]any) bool {
	return slices.Contains(abnormal, condition["type"]) == (condition["status"] == "True")
}

func conditionsOf(object *unstructured.Unstructured) (conditions []map[string]any) {
	jsontree.Pointer{"status", "conditions", jsontree.Wildcard}.Find(object.Object, func(_ jsontree.Pointer, value any) {
		condition, _ := value.(map[string]any)
		if _, named := condition["type"].(string); named {
			conditions = append(conditions, condition)
		}
	})
	return conditions
}

// mergeConditions gives good news only where every copy does.
func mergeConditions(copies []*unstructured.Unstructured) (merged []any) {
	byType := map[string][]map[string]any{}
	for _, object := range copies {
		for _, condition := range conditionsOf(object) {
			name, _ := condition["type"].(string)
			byType[name] = append(byType[name], condition)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		reported := byType[name]
		bad := slices.IndexFunc(reported, isBadNews)
		condition := maps.Clone(reported[max(bad, 0)])
		if missing := len(copies) - len(reported); bad < 0 && missing > 0 && condition["status"] == "True" {
			condition["status"], condition["reason"] = "Unknown", "NotReported"
			condition["message"] = fmt.Sprintf("%d of %d copies do not report this condition", missing, len(copies))
		}
		merged = append(merged, condition)
	}
	return merged
}

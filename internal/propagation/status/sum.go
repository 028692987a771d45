package status

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies/federated"
)

const observedGeneration = "observedGeneration"

// addends is what a source's status is made from, on a dedicated hub.
type addends struct {
	typ    *federated.Type
	source *unstructured.Unstructured
	// copies has one without a status for each that is missing or out of sight, so that what must
	// hold of all copies does not hold yet.
	copies    []*unstructured.Unstructured
	delivered bool
	demand    federated.Demand
	failed    bool   // a copy of the current revision has failed, which is the end of waiting
	undone    string // why the copies have an earlier one
}

// addends returns nil while too little is known to improve on the source's present status.
func (r Round) addends(made Report) *addends {
	total := &addends{typ: r.Type, source: r.Source, delivered: made.Delivered.Holds, demand: r.demandOf(made), undone: r.undone()}
	someBackendIsUp := slices.ContainsFunc(r.Plan.Clusters, func(at *rollout.Cluster) bool {
		return at.Seen.Copy != nil && at.Seen.Copy.Backends == applier.BackendsUp
	})
	for _, at := range r.Plan.Clusters {
		has := at.Seen.Copy
		if has == nil && at.Seen.Last != nil && at.Seen.Outcome == applier.Gone && at.Seen.Last.Health.Finished {
			has = at.Seen.Last
		}
		switch {
		case at.Seen.Contact == applier.Connecting, has != nil && has.Backends == applier.BackendsListing,
			has == nil && at.Step.Action == applier.Apply && at.Seen.Outcome == applier.Untried && at.HadRevision():
			return nil
		case has != nil && has.Backends == applier.BackendsDown && someBackendIsUp:
			// Where they are down everywhere, taking every address away would help nobody.
		case at.Want == nil && total.demand.Met && r.Type.ScalesCounts():
			// It is replaced already, and nothing should wait for a member that is slow to let it go.
		case has != nil && (at.Want == nil || at.Want.Run == has.Run):
			total.copies = append(total.copies, asSummed(at, has))
			total.failed = total.failed || at.Want != nil && at.HasRevision() && has.Health.State == v1alpha1.CopyUnhealthy
		case at.Want != nil && r.Rendered(at.Name) != nil:
			missing := r.Rendered(at.Name)
			if at.HasEnded() && at.Before.Reason != v1alpha1.CopyOutcomeUnseen {
				missing = marked(missing, v1alpha1.EndedAnnotation, string(at.Before.State))
			}
			total.copies = append(total.copies, missing)
		}
	}
	return total
}

func (r Round) demandOf(made Report) federated.Demand {
	// A decision's spec is written before its status, which alone says what fits nowhere.
	decided := r.Placement.IsHandWritten() || Scheduled(r.Placement) != nil
	demand := federated.Demand{
		Replicas: ptr.Deref(made.totals.replicas, 0),
		Met:      decided && made.Delivered.Holds && made.Healthy.Holds && unplaced(r.Placement) == 0,
	}
	if made.Delivered.Reason == ReasonNoClusters {
		// What is sent nowhere lacks all its replicas.
		own, _ := r.Type.Replicas(r.Source)
		demand.Replicas = max(demand.Replicas, ptr.Deref(r.Placement.Spec.TotalReplicas, own))
	}
	return demand
}

// asSummed adds to a copy what the type's expression could not read from it.
func asSummed(at *rollout.Cluster, has *applier.Copy) *unstructured.Unstructured {
	obj := has.Object
	if has.Health.Finished {
		obj = marked(obj, v1alpha1.EndedAnnotation, string(has.Health.State))
	}
	if generation, found := observedIn(obj); at.Want == nil || has.Revision != at.Want.Revision && at.Seen.Copy != nil || found && generation < obj.GetGeneration() {
		obj = marked(obj, v1alpha1.OutdatedAnnotation, "true")
	}
	return obj
}

// marked returns obj with one more annotation, and shares the rest.
func marked(obj *unstructured.Unstructured, key, value string) *unstructured.Unstructured {
	metadata, _ := obj.Object["metadata"].(map[string]any)
	changed := &unstructured.Unstructured{Object: maps.Clone(obj.Object)}
	changed.Object["metadata"] = maps.Clone(metadata)
	changed.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{key: value}))
	return changed
}

// status returns nil for a type that has no way to sum its copies.
func (s *addends) status(ctx context.Context) (map[string]any, error) {
	status, ok, err := s.typ.Status(ctx, s.source, s.copies, s.demand)
	if !ok || err != nil {
		return nil, err
	}
	// The members count generations of their own, so theirs are replaced wherever they appear.
	generation, reported := s.observed(status[observedGeneration] != nil)
	_, asText := status[observedGeneration].(string) // as Argo Rollouts has it
	status = maps.Clone(status)
	delete(status, observedGeneration)
	if asText {
		status[observedGeneration] = strconv.FormatInt(generation, 10)
	} else if reported {
		status[observedGeneration] = generation
	}
	if conditions, ok := status["conditions"].([]any); ok {
		restamped := make([]any, len(conditions))
		for i, item := range conditions {
			restamped[i] = item
			if condition, _ := item.(map[string]any); condition[observedGeneration] != nil {
				condition = maps.Clone(condition)
				condition[observedGeneration], restamped[i] = generation, condition
			}
		}
		status["conditions"] = restamped
	}
	if s.undone != "" {
		status["conditions"] = withFailure(status["conditions"], s.undone)
	}
	return status, nil
}

// withFailure has conditions tell of an undo, although the copies are healthy. kstatus reads Stalled, and
// kubectl and Argo CD take only one reason of Progressing for the end of a Deployment's rollout.
func withFailure(conditions any, why string) (all []any) {
	listed, _ := conditions.([]any)
	for _, item := range listed {
		condition, _ := item.(map[string]any)
		switch condition["type"] {
		case v1alpha1.ConditionStalled:
			continue
		case string(appsv1.DeploymentProgressing):
			condition = maps.Clone(condition)
			condition["status"], condition["reason"], condition["message"] = "False", "ProgressDeadlineExceeded", why
			item = condition
		}
		all = append(all, item)
	}
	return append(all, map[string]any{"type": v1alpha1.ConditionStalled, "status": "True", "reason": ReasonUndone, "message": why})
}

// observed returns the generation of the source that the sum speaks for, and whether the type
// reports one, which its expression may have declared. Tools believe nothing in a status whose
// generation is behind, so it catches up only when waiting is over: counts alone can add up too early.
func (s *addends) observed(declared bool) (generation int64, reported bool) {
	generation, reported = observedIn(s.source)
	reported = reported || declared
	unobserved := false
	for _, obj := range s.copies {
		_, found := observedIn(obj)
		reported, unobserved = reported || found, unobserved || !found
	}
	current := s.source.GetGeneration()
	switch {
	case s.failed, s.undone != "", s.demand.Met && (!reported || !unobserved):
		return current, reported
	case s.delivered:
		return generation, reported
	default:
		return max(0, min(generation, current-1)), reported
	}
}

func observedIn(obj *unstructured.Unstructured) (int64, bool) {
	if text, found, _ := unstructured.NestedString(obj.Object, "status", observedGeneration); found {
		generation, err := strconv.ParseInt(text, 10, 64)
		return generation, err == nil
	}
	generation, found, _ := unstructured.NestedInt64(obj.Object, "status", observedGeneration)
	return generation, found
}

// Sum is a status that its source is to get, or why there is none. Unlike its addends it holds no copy,
// which matters while thousands wait to be written.
type Sum struct {
	Source *unstructured.Unstructured
	Status map[string]any
	Err    error
}

// Sum returns the source's status on a dedicated hub, or nil if there is nothing to write or to report.
func (r Round) Sum(ctx context.Context, made Report) *Sum {
	s := r.addends(made)
	if s == nil {
		return nil
	}
	status, err := s.status(ctx)
	if err == nil && (status == nil || reflect.DeepEqual(pruned(status), pruned(s.source.Object["status"]))) {
		return nil
	}
	return &Sum{s.source, status, err}
}

// pruned drops the zero values, which an API server may or may not store.
func pruned(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			if kept := pruned(field); kept != nil {
				fields[name] = kept
			}
		}
		if len(fields) > 0 {
			return fields
		}
	case []any:
		var items []any
		for _, item := range value {
			items = append(items, pruned(item))
		}
		if len(items) > 0 {
			return items
		}
	default:
		if value != nil && !reflect.ValueOf(value).IsZero() {
			return value
		}
	}
	return nil
}

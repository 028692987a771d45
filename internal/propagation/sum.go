package propagation

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies/federated"
)

const observedGeneration = "observedGeneration"

// sum is what a source's status is made from, on a dedicated hub.
type sum struct {
	typ    *federated.Type
	source *unstructured.Unstructured
	// copies has one without a status for each that is missing or out of sight, so that what must
	// hold of all copies does not hold yet.
	copies    []*unstructured.Unstructured
	delivered bool
	demand    federated.Demand
	failed    bool // a copy of the current revision has failed, which is the end of waiting
}

// sum returns nil while too little is known to improve on the source's present status.
func (r *round) sum(made *report) *sum {
	total := &sum{typ: r.typ, source: r.object, delivered: made.delivered.holds, demand: r.demandOf(made)}
	someBackendIsUp := slices.ContainsFunc(r.situation.sites, func(at *site) bool {
		return at.seen.Copy != nil && at.seen.Copy.Backends == applier.BackendsUp
	})
	for _, at := range r.situation.sites {
		has := at.seen.Copy
		if has == nil && at.seen.Last != nil && at.seen.Outcome == applier.Gone && at.seen.Last.Health.Finished {
			has = at.seen.Last
		}
		switch {
		case at.seen.Contact == applier.Connecting, has != nil && has.Backends == applier.BackendsListing,
			has == nil && at.step.action == applier.Apply && at.seen.Outcome == applier.Untried && at.hadRevision():
			return nil
		case has != nil && has.Backends == applier.BackendsDown && someBackendIsUp:
			// Where they are down everywhere, taking every address away would help nobody.
		case at.want == nil && total.demand.Met && r.typ.ScalesCounts():
			// It is replaced already, and nothing should wait for a member that is slow to let it go.
		case has != nil && (at.want == nil || at.want.Run == has.Run):
			total.copies = append(total.copies, at.asSummed(has))
			total.failed = total.failed || at.want != nil && at.hasRevision() && has.Health.State == v1alpha1.CopyUnhealthy
		case at.want != nil && r.stops[at.name].copy != nil:
			missing := r.stops[at.name].copy
			if at.hasEnded() && at.before.Message != outcomeUnseen {
				missing = marked(missing, v1alpha1.EndedAnnotation, string(at.before.State))
			}
			total.copies = append(total.copies, missing)
		}
	}
	return total
}

func (r *round) demandOf(made *report) federated.Demand {
	// A decision's spec is written before its status, which alone says what fits nowhere.
	decided := r.placement.IsHandWritten() || scheduledOf(r.placement) != nil
	demand := federated.Demand{
		Replicas: ptr.Deref(made.totals.replicas, 0),
		Met:      decided && made.delivered.holds && made.healthy.holds && unplaced(r.placement) == 0,
	}
	if made.delivered.reason == reasonNoClusters {
		// What is sent nowhere lacks all its replicas.
		own, _ := r.typ.Replicas(r.object)
		demand.Replicas = max(demand.Replicas, ptr.Deref(r.placement.Spec.TotalReplicas, own))
	}
	return demand
}

// asSummed adds to a copy what the type's expression could not read from it.
func (at *site) asSummed(has *applier.Copy) *unstructured.Unstructured {
	obj := has.Object
	if has.Health.Finished {
		obj = marked(obj, v1alpha1.EndedAnnotation, string(has.Health.State))
	}
	if generation, found := observedIn(obj); at.want == nil || has.Revision != at.want.Revision && at.seen.Copy != nil || found && generation < obj.GetGeneration() {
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
func (s *sum) status(ctx context.Context) (map[string]any, error) {
	status, ok, err := s.typ.Status(ctx, s.source, s.copies, s.demand)
	if !ok || err != nil {
		return nil, err
	}
	// The members count generations of their own, so theirs are replaced wherever they appear.
	generation, reported := s.observed(status[observedGeneration] != nil)
	status = maps.Clone(status)
	delete(status, observedGeneration)
	if reported {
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
	return status, nil
}

// observed returns the generation of the source that the sum speaks for, and whether the type
// reports one, which its expression may have declared. Tools believe nothing in a status whose
// generation is behind, so it catches up only when waiting is over: counts alone can add up too early.
func (s *sum) observed(declared bool) (generation int64, reported bool) {
	generation, reported = observedIn(s.source)
	reported = reported || declared
	unobserved := false
	for _, obj := range s.copies {
		_, found := observedIn(obj)
		reported, unobserved = reported || found, unobserved || !found
	}
	current := s.source.GetGeneration()
	switch {
	case s.failed, s.demand.Met && (!reported || !unobserved):
		return current, reported
	case s.delivered:
		return generation, reported
	default:
		return max(0, min(generation, current-1)), reported
	}
}

func observedIn(obj *unstructured.Unstructured) (int64, bool) {
	generation, found, _ := unstructured.NestedInt64(obj.Object, "status", observedGeneration)
	return generation, found
}

// summed is a status that its source is to get, or why there is none. Unlike a sum it holds no copy,
// which matters while thousands wait to be written.
type summed struct {
	source *unstructured.Unstructured
	status map[string]any
	err    error
}

// result returns nil if there is nothing to write or to report.
func (s *sum) result(ctx context.Context) *summed {
	if s == nil {
		return nil
	}
	status, err := s.status(ctx)
	if err == nil && (status == nil || reflect.DeepEqual(pruned(status), pruned(s.source.Object["status"]))) {
		return nil
	}
	return &summed{s.source, status, err}
}

func (c *controller) publishSum(ctx context.Context, key applier.Key, r *report) error {
	if r.sum == nil {
		return nil
	}
	if r.sum.err != nil {
		c.record(ctx, key, []event{{"StatusNotSummed", r.sum.err.Error()}})
		return nil //nolint:nilerr // trying again would not help
	}
	source, status := r.sum.source, r.sum.status
	metadata, _ := source.Object["metadata"].(map[string]any)
	updated := &unstructured.Unstructured{Object: maps.Clone(source.Object)}
	// The API server would decode the managed fields only to use its own.
	updated.Object["metadata"], updated.Object["status"] = without(metadata, []string{"managedFields"}), status
	// The resource version makes this fail if the source has changed, and then another round follows.
	err := c.hub.Status().Update(ctx, updated.DeepCopy(), client.FieldOwner(fieldManager))
	switch {
	case err == nil:
		c.board.with(key, func(n *note) { n.publishedAt = c.Clock.Now() })
	case apierrors.IsInvalid(err):
		c.record(ctx, key, []event{{"StatusNotSummed", err.Error()}})
	case !apierrors.IsConflict(err) && !apierrors.IsNotFound(err):
		return fmt.Errorf("writing the status of %s: %w", key, err)
	}
	return nil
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

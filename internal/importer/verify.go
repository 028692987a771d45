package importer

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// verify plans the output as the hub would, and refuses each object whose copies are not what runs now.
func verify(ctx context.Context, hub *input.Input, output []any, objects []*running, now time.Time) error {
	in, problems := hub.With(documentsOf(slices.Concat(output, missingMembers(hub, objects))), input.Options{})
	if problems.Err() != nil {
		return blame(problems, objects)
	}
	plan, err := in.Plan(ctx, now, input.Focus{})
	if err != nil {
		return err
	}
	decisions, denials := map[policies.Key]scheduler.Decision{}, map[policies.Key]string{}
	for _, decision := range plan.Decisions {
		decisions[decision.Key] = decision
	}
	for _, admission := range plan.Admissions {
		for _, violation := range admission.Verdict.Violations {
			if violation.Denies() {
				denials[policies.KeyOf(admission.Document.Object)] = violation.String()
			}
		}
	}
	for _, r := range objects {
		decision, decided := decisions[r.key]
		if denial, denied := denials[r.key]; denied {
			r.refuse("the hub would deny it: %s", denial)
		} else if !decided {
			r.refuse("the hub would not place it")
		} else if copies, err := plan.Copies(ctx, decision); err != nil {
			r.refuse("%v", err)
		} else {
			r.compare(in.Catalog, decision.Placement, copies)
		}
	}
	return nil
}

// missingMembers stands in for the MemberClusters that the hub's input lacks.
func missingMembers(hub *input.Input, objects []*running) (members []any) {
	names := sets.New[string]()
	for _, r := range objects {
		names.Insert(r.members()...)
	}
	for _, member := range hub.Clusters {
		names.Delete(member.Name)
	}
	for name := range names {
		members = append(members, &v1alpha1.MemberCluster{TypeMeta: typeMeta("MemberCluster"), ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	return members
}

func documentsOf(objects []any) []*manifest.Document {
	documents := make([]*manifest.Document, len(objects))
	for i, object := range objects {
		documents[i] = &manifest.Document{Object: &unstructured.Unstructured{}}
		_ = documents[i].Object.UnmarshalJSON(encode(object)) // each has a kind
	}
	return documents
}

// blame refuses the objects whose source or override policy a hub would not take.
func blame(problems manifest.Problems, objects []*running) error {
	for _, problem := range problems {
		for _, r := range objects {
			if !problem.Warning && (problem.Subject == r.key.String() || problem.Subject == "OverridePolicy "+r.key.PlacementName().String()) {
				r.refuse("the hub would refuse %v", problem)
			}
		}
	}
	if !slices.ContainsFunc(objects, (*running).refused) {
		return problems.Err()
	}
	return nil
}

func (r *running) compare(catalog *manifest.Catalog, placement *v1alpha1.Placement, copies map[string]*unstructured.Unstructured) {
	for _, member := range r.members() {
		if copies[member] == nil {
			r.refuse("the hub would not place it on %s%s", member, whyNot(placement, member))
		}
	}
	for _, member := range slices.Sorted(maps.Keys(copies)) {
		if r.copies[member] == nil {
			r.refuse("the hub would place it on %s too", member)
		} else if copies[member] != nil {
			switch field := difference("", defaulted(catalog, r.copies[member]), defaulted(catalog, copies[member])); {
			case field == "."+strings.Join(minAvailable, ".") && r.path != nil && !r.pinned:
				r.pinned, r.source = true, nil
				return
			case field != "":
				r.refuse("the hub would change %s on %s", field[1:], member)
			}
		}
	}
}

func whyNot(placement *v1alpha1.Placement, member string) string {
	for _, rejection := range placement.Status.Rejected {
		if slices.Contains(rejection.Clusters, member) {
			return fmt.Sprintf(": %s %s: %s", rejection.Stage, rejection.Rule, rejection.Message)
		}
	}
	for _, condition := range placement.Status.Conditions {
		if condition.Status == metav1.ConditionFalse {
			return ": " + condition.Message
		}
	}
	return ""
}

// defaulted returns an object with its defaults and without celfed's label.
func defaulted(catalog *manifest.Catalog, object *unstructured.Unstructured) map[string]any {
	d := &manifest.Document{Object: object.DeepCopy()}
	unstructured.RemoveNestedField(d.Object.Object, "metadata", "labels", v1alpha1.ManagedByLabel)
	catalog.Prepare(d, manifest.Options{}) // its problems are the source's, which has been loaded
	return d.Object.Object
}

// difference names the first field in which two values differ, and never their contents.
func difference(path string, a, b any) string {
	left, leftIsMap := a.(map[string]any)
	right, rightIsMap := b.(map[string]any)
	if !leftIsMap && a != nil || !rightIsMap && b != nil {
		if reflect.DeepEqual(a, b) {
			return ""
		}
		return path
	}
	for _, key := range sets.List(sets.KeySet(left).Union(sets.KeySet(right))) {
		if field := difference(path+"."+key, left[key], right[key]); field != "" {
			return field
		}
	}
	return ""
}

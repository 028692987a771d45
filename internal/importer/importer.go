// Package importer describes what already runs on members as sources and policies, such that a hub which
// is given them adopts each object as it is. It proves that by planning its own output.
package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

var (
	namespaceKind  = schema.GroupKind{Kind: "Namespace"}
	podKind        = schema.GroupKind{Kind: "Pod"}
	secretKind     = schema.GroupKind{Kind: "Secret"}
	autoscalerKind = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
)

// Result is the outcome of an import.
type Result struct {
	// Objects are for the hub, in an order in which they can be applied.
	Objects []any
	// Placements say where each source runs now. They are the previous state for offline commands.
	Placements []*v1alpha1.Placement
	// Refused lists the objects that a hub would change, and Passed those that there is no point in importing.
	Refused, Passed []Omission
}

// Omission is an object that is left out, and why.
type Omission struct {
	Key    policies.Key
	Reason string
}

func (o Omission) String() string { return o.Key.String() + ": " + o.Reason }

// running is one object on all the members that have it.
type running struct {
	key policies.Key
	typ *federated.Type
	// copies holds it by member, without what is that member's alone.
	copies map[string]*unstructured.Unstructured
	// partner links an autoscaler and its target, which are imported together or not at all.
	partner *running
	refusal string

	adoption
}

func (r *running) members() []string { return slices.Sorted(maps.Keys(r.copies)) }

// Import describes the members' objects. The hub's input gives the types, and the policies and
// MemberClusters that the result is planned against.
func Import(ctx context.Context, hub *input.Input, members map[string][]*unstructured.Unstructured, now time.Time) (*Result, error) {
	result := &Result{}
	all, err := gather(ctx, hub.Set, members, now)
	if err != nil {
		return nil, err
	}
	var objects []*running
	for _, key := range slices.SortedFunc(maps.Keys(all), policies.Key.Compare) {
		switch r := all[key]; {
		case key.GroupKind() == namespaceKind:
		case r.typ.RunsToEnd() || key.GroupKind() == podKind:
			result.Passed = append(result.Passed, Omission{key, "it runs once, and is left to finish where it is"})
		default:
			objects = append(objects, r)
			pair(r, all)
		}
	}
	refuseContested(ctx, hub.Set, members, all)
	for _, r := range objects {
		r.divide()
	}
	for _, r := range objects {
		r.sumBudget(objects)
	}
	// Leaving one object out can change the plan for another.
	for settled := false; !settled; {
		for _, r := range objects {
			if r.source != nil {
				continue
			}
			if err := r.describe(ctx, hub.Set, now); err != nil {
				r.refuse("%v", err)
			}
		}
		accepted := slices.DeleteFunc(slices.Clone(objects), (*running).refused)
		result.Objects = manifests(hub, all, accepted)
		if err := verify(ctx, hub, result.Objects, accepted, now); err != nil {
			return nil, err
		}
		settled = !slices.ContainsFunc(accepted, func(r *running) bool { return r.refused() || r.source == nil })
	}
	for _, r := range objects {
		if r.refused() {
			result.Refused = append(result.Refused, Omission{r.key, r.refusal})
		} else {
			result.Placements = append(result.Placements, r.placement())
		}
	}
	return result, nil
}

func (r *running) refused() bool { return r.refusal != "" }

// refuse keeps the first reason.
func (r *running) refuse(format string, args ...any) {
	if r.refused() {
		return
	}
	r.refusal = fmt.Sprintf(format, args...)
	if r.partner != nil {
		r.partner.refuse("%s is left out", r.key)
	}
}

// gather groups the members' objects by identity. It passes over what a hub never places, its own copies included.
func gather(ctx context.Context, set *policies.Set, members map[string][]*unstructured.Unstructured, now time.Time) (map[policies.Key]*running, error) {
	all := map[policies.Key]*running{}
	for member, objects := range members {
		madeByStatefulSet := templatedClaims(objects)
		for _, object := range objects {
			if object.GroupVersionKind().GroupKind() == namespaceKind {
				// An earlier import has had it taken over, and a later one must still repeat its labels.
				object = object.DeepCopy()
				unstructured.RemoveNestedField(object.Object, "metadata", "labels", v1alpha1.ManagedByLabel)
			}
			if !set.Placeable(ctx, object) || object.GetDeletionTimestamp() != nil || madeByStatefulSet(object) {
				continue
			}
			key := policies.KeyOf(object)
			source, err := set.Source(ctx, object, nil, now)
			if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", key, member, err)
			}
			if all[key] == nil {
				all[key] = &running{key: key, typ: source.Type, copies: map[string]*unstructured.Unstructured{}}
			}
			all[key].copies[member] = withoutOtherHubs(source.Stripped().DeepCopy())
		}
	}
	return all, nil
}

// templatedClaims recognises the claims that a member makes for its StatefulSets, which have no owner.
func templatedClaims(objects []*unstructured.Unstructured) func(*unstructured.Unstructured) bool {
	prefixes := map[policies.Key]bool{}
	for _, object := range objects {
		templates, _, _ := unstructured.NestedSlice(object.Object, "spec", "volumeClaimTemplates")
		for _, template := range templates {
			fields, _ := template.(map[string]any)
			name, _, _ := unstructured.NestedString(fields, "metadata", "name")
			prefixes[policies.Key{Kind: "PersistentVolumeClaim", Namespace: object.GetNamespace(), Name: name + "-" + object.GetName() + "-"}] = true
		}
	}
	return func(object *unstructured.Unstructured) bool {
		key := policies.KeyOf(object)
		key.Name = strings.TrimRight(key.Name, "0123456789")
		return prefixes[key]
	}
}

// refuseContested leaves out the objects that something else has a say in, and would go on having.
func refuseContested(ctx context.Context, set *policies.Set, members map[string][]*unstructured.Unstructured, all map[policies.Key]*running) {
	for _, member := range slices.Sorted(maps.Keys(members)) {
		for _, object := range members[member] {
			key := policies.KeyOf(object)
			if _, managed := object.GetLabels()[v1alpha1.ManagedByLabel]; managed && all[key] != nil {
				all[key].refuse("a hub manages it on %s already: widen its placement policy, with onConflict: Adopt", member)
			}
			if target, scales := scaleTarget(object); scales && all[target] != nil && !set.Placeable(ctx, object) {
				all[target].refuse("on %s it is scaled by %s, which cannot be imported, and the hub would undo its work", member, key)
			}
		}
	}
}

// withoutOtherHubs removes the marks by which Karmada and KubeFed know their copies.
func withoutOtherHubs(object *unstructured.Unstructured) *unstructured.Unstructured {
	metadata, _ := object.Object["metadata"].(map[string]any)
	for _, field := range []string{"labels", "annotations"} {
		entries, _ := metadata[field].(map[string]any)
		maps.DeleteFunc(entries, func(key string, _ any) bool {
			return strings.Contains("."+key, ".karmada.io/") || strings.Contains("."+key, ".kubefed.io/")
		})
		if len(entries) == 0 {
			delete(metadata, field)
		}
	}
	return object
}

// pair links an autoscaler to its target. A hub sends it wherever that goes, so they must already agree.
func pair(autoscaler *running, all map[policies.Key]*running) {
	key, scales := scaleTarget(autoscaler.copies[autoscaler.members()[0]])
	switch target := all[key]; {
	case !scales:
	case target == nil:
		autoscaler.refuse("its target, %s, cannot be imported", key)
	default:
		if autoscaler.partner, target.partner = target, autoscaler; !slices.Equal(autoscaler.members(), target.members()) {
			autoscaler.refuse("it is on %s, and its target on %s", strings.Join(autoscaler.members(), ", "), strings.Join(target.members(), ", "))
		}
	}
}

func scaleTarget(object *unstructured.Unstructured) (target policies.Key, scales bool) {
	reference, _, _ := unstructured.NestedStringMap(object.Object, "spec", "scaleTargetRef")
	group := schema.FromAPIVersionAndKind(reference["apiVersion"], reference["kind"]).Group
	return policies.Key{Group: group, Kind: reference["kind"], Namespace: object.GetNamespace(), Name: reference["name"]},
		object.GroupVersionKind().GroupKind() == autoscalerKind
}

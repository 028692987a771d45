package federated

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// EveryElement is the part of a [SharedList]'s path that stands for each element of a list.
const EveryElement = jsontree.Wildcard

// SharedList is a list that server-side apply replaces whole, and that members may add to.
type SharedList struct {
	// Path leads to the list.
	Path []string
	// Keys are the fields that identify an element. Without any, all of it does.
	Keys []string

	rules    *Definition
	when     *compile.Expression
	whenText string
}

// Keeps reports whether an element that was added to a member's copy may stay. In doubt it may not.
func (l SharedList) Keeps(ctx context.Context, live *unstructured.Unstructured, element any) bool {
	if l.when == nil {
		return true
	}
	run := l.rules.run(ctx, live)
	run.Field = element
	keeps, _ := l.when.Holds(run)
	return keeps
}

// SharedLists returns the type's own, or else the built-in type's, or else those of the Pod within it.
// The slice must not be changed.
func (t *Type) SharedLists() []SharedList {
	lists := t.stating(func(r *Definition) bool { return r.sharedLists != nil }).sharedLists
	if lists != nil || !t.IsWorkload() {
		return lists
	}
	builtin := builtinTypes()
	pod := builtin[slices.IndexFunc(builtin, func(r *Definition) bool { return r.kind.GroupKind() == schema.GroupKind{Kind: "Pod"} })]
	for _, podSpec := range t.PodSpecPaths() {
		// Templates in a list or a map have no names by which a member's could be told from the hub's.
		if podSpec == nil || slices.Contains(podSpec, EveryElement) {
			continue
		}
		for _, list := range pod.sharedLists {
			list.Path = slices.Concat(podSpec, list.Path[len(pod.podSpec):])
			lists = append(lists, list)
		}
	}
	return lists
}

// sharedListsSpec is nil where an agent arrives at the same lists by itself.
func (t *Type) sharedListsSpec() []v1alpha1.SharedList {
	if t.rules.sharedLists == nil {
		return nil
	}
	specs := make([]v1alpha1.SharedList, len(t.rules.sharedLists))
	for i, list := range t.rules.sharedLists {
		specs[i] = v1alpha1.SharedList{Path: jsontree.Pointer(list.Path).String(), Keys: list.Keys, When: list.whenText}
	}
	return specs
}

// compileSharedLists tells an empty list, which shares none, from an absent one.
func compileSharedLists(c *compile.Compiler, rules *Definition, specs []v1alpha1.SharedList) []SharedList {
	if specs == nil {
		return nil
	}
	lists := []SharedList{}
	for i, spec := range specs {
		field := fmt.Sprintf("spec.sharedLists[%d]", i)
		path := c.Pointer(field+".path", spec.Path)
		when := c.Expression(field+".when", spec.When, engine.ReadsObject|engine.ReadsValue|engine.ReadsVariables, engine.BoolResult)
		switch {
		case len(path) == 0:
		case path[0] == "metadata" || compile.CheckEditable(path) != nil:
			c.Problem(field+".path", "%s is not part of what a copy is given", path)
		case path[len(path)-1] == EveryElement:
			c.Problem(field+".path", "%s must end at the list, not at its elements", path)
		default:
			lists = append(lists, SharedList{Path: path, Keys: spec.Keys, rules: rules, when: when, whenText: spec.When})
		}
	}
	return lists
}

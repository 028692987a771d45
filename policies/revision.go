package policies

import (
	"context"
	"fmt"
	"maps"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
)

// Revision is all that a source's copies are rendered from, in a form that can be stored. The counts in it
// play no part, since scaling is not a change to roll out. It must not be changed.
type Revision struct {
	Source *unstructured.Unstructured `json:"source"`
	// Own and Platform are the override policies that select it, in their order.
	Own      []*unstructured.Unstructured `json:"own,omitempty"`
	Platform []*unstructured.Unstructured `json:"platform,omitempty"`
	// Pinned says that it has a hand-written Placement, whose Patches take the place of Own.
	Pinned  bool                    `json:"pinned,omitempty"`
	Patches []v1alpha1.ClusterPatch `json:"patches,omitempty"`
}

// RevisionHashes identifies a revision, and its parts. Those of a Secret are keyed.
type RevisionHashes struct {
	Source string `json:"source"`
	// Own adds what the tenant overrides, and All what the platform does.
	Own string `json:"own"`
	All string `json:"all"`
}

// Revision returns the source's. patches is those of a hand-written Placement's Override.
func (src *Source) Revision(ctx context.Context, pinned bool, patches []v1alpha1.ClusterPatch) (*Revision, RevisionHashes, error) {
	r := &Revision{Source: &unstructured.Unstructured{Object: maps.Clone(src.Object.Object)}, Pinned: pinned}
	delete(r.Source.Object, "status")
	overrides, err := src.ClusterOverrides(ctx)
	if pinned {
		r.Patches = patches
	} else if intent, failure := src.Intent(ctx); failure == nil {
		overrides = intent.Overrides
	} else if !src.IsPlatforms(ctx) { // which does without the tenant's
		err = failure
	}
	var own, platform []string
	for _, rules := range overrides {
		if rules.Namespace == "" {
			r.Platform, platform = append(r.Platform, rules.object), append(platform, rules.hash)
		} else {
			r.Own, own = append(r.Own, rules.object), append(own, rules.hash)
		}
	}
	content := src.WithCountsOf(src.plain.Object, nil).Object
	if src.Type.Finishes() { // another of the same name is other work
		content = map[string]any{"content": content, "uid": string(src.Object.GetUID())}
	}
	key, source := src.Key(), hashOf(content)
	tenants := hashOf([]any{source, own, src.set.HashOverrides(key, r.Patches)})
	return r, RevisionHashes{src.set.Keyed(key, source), src.set.Keyed(key, tenants), src.set.Keyed(key, hashOf([]any{tenants, platform}))}, err
}

// At returns the source as it was at a revision. It is rendered by that one's overrides, and judged by today's policies.
func (src *Source) At(ctx context.Context, r *Revision) (*Source, error) {
	old, err := src.set.Source(ctx, r.Source, src.namespace, src.now)
	if err != nil {
		return nil, err
	}
	old.TypeAs(src)
	old.revised = []*OverrideRules{}
	for _, object := range slices.Concat(r.Own, r.Platform) {
		rules, err := src.set.overridesIn(object)
		if err != nil {
			return nil, err
		}
		old.revised = append(old.revised, rules)
	}
	return old, nil
}

// overridesIn compiles a stored override policy, unless the set has it as it was.
func (s *Set) overridesIn(object *unstructured.Unstructured) (*OverrideRules, error) {
	hash := hashOf(object.Object)
	for _, rules := range s.overrides[object.GetNamespace()] {
		if rules.hash == hash {
			return rules, nil
		}
	}
	policy, err := Compile(object)
	rules, isOverride := policy.body.(*OverrideRules)
	if !isOverride {
		return nil, fmt.Errorf("%s is not an override policy", policy)
	}
	return rules, err
}

// WithPlatformOf returns an old revision with a later one's cluster-wide overrides, which no undo takes away.
// Those of its own that did not select the later one stay, if they still exist.
func (s *Set) WithPlatformOf(old, later *Revision) *Revision {
	mixed := *old
	mixed.Platform = slices.DeleteFunc(slices.Clone(old.Platform), func(object *unstructured.Unstructured) bool {
		return slices.ContainsFunc(later.Platform, func(other *unstructured.Unstructured) bool { return other.GetName() == object.GetName() }) ||
			!slices.ContainsFunc(s.overrides[""], func(rules *OverrideRules) bool { return rules.Name == object.GetName() })
	})
	mixed.Platform = append(mixed.Platform, later.Platform...)
	return &mixed
}

// countPaths lists the fields of the source's kind that follow the division of replicas.
func (src *Source) countPaths() (paths []jsontree.Pointer) {
	switch t := src.Type; {
	case t.IsAutoscaler():
		least, most := t.ScaleRangePaths()
		for _, text := range []string{least, most} {
			path, _ := jsontree.Parse(text) // the type has been compiled
			paths = append(paths, path)
		}
	case t.Kind.Group == policyv1.GroupName && t.Kind.Kind == "PodDisruptionBudget":
		paths = append(paths, jsontree.Pointer{"spec", "minAvailable"}, jsontree.Pointer{"spec", "maxUnavailable"})
	}
	return paths
}

// HasCountsInItsCopy reports whether scaling another object changes the source's copies, as for an autoscaler.
func (src *Source) HasCountsInItsCopy() bool { return len(src.countPaths()) > 0 }

// WithCountsOf returns one of the source's copies with another's counts, or with none for nil. It shares all else.
func (src *Source) WithCountsOf(object, other *unstructured.Unstructured) *unstructured.Unstructured {
	doc := object.Object
	for _, path := range append(src.countPaths(), src.Type.ReplicasPath()) {
		step := jsontree.Operation{Op: v1alpha1.PatchRemove, Path: path}
		if other != nil {
			if value, found := path.Get(other.Object); found {
				step.Op, step.Value = v1alpha1.PatchAdd, value
			}
		}
		if len(path) == 0 {
			continue
		}
		if changed, err := step.Apply(doc); err == nil { // else there is no such count
			doc = changed
		}
	}
	return &unstructured.Unstructured{Object: doc}
}

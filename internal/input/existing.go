package input

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apiruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// Existing loads what a live hub holds. The documents have their Resource, and are taken exactly as
// they are. A policy that does not compile is a warning, and is in force as it is on the hub.
func Existing(documents []*manifest.Document) (*Input, manifest.Problems) {
	in := &Input{Catalog: manifest.NewCatalog(), discovery: discoveryOf(documents)}
	var problems manifest.Problems
	var entries []*entry
	for _, d := range documents {
		e := &entry{document: d, namespace: d.Object.GetNamespace(), typed: newTyped(d)}
		if d.IsCRD() {
			problems = append(problems, in.Catalog.AddCRD(d)...)
		}
		if policies.IsPolicy(d.Key().GroupKind()) {
			var err error
			if e.policy, err = policies.Compile(d.Object); err != nil {
				problems = append(problems, d.Warnf("", "does not compile: %v", err))
			}
		}
		if e.typed != nil {
			if err := apiruntime.DefaultUnstructuredConverter.FromUnstructured(d.Object.Object, e.typed); err != nil {
				problems = append(problems, d.Errorf("", "%v", err))
			}
		}
		entries = append(entries, e)
	}
	in = in.having(entries)
	// For one who may not read the Hub object: a kind that has a decision is federated.
	for _, p := range in.Placements {
		kind := schema.FromAPIVersionAndKind(p.Spec.Target.APIVersion, p.Spec.Target.Kind)
		if !p.IsHandWritten() && in.Set.Type(kind.GroupKind()) == nil && !slices.Contains(in.discovered, kind) {
			in.discovered = append(in.discovered, kind)
		}
	}
	if len(in.discovered) > 0 {
		in = in.having(entries)
	}
	return in, problems
}

// having returns an input of other entries, with the same catalog.
func (in *Input) having(entries []*entry) *Input {
	next := &Input{Catalog: in.Catalog, entries: entries, byKey: map[policies.Key]*entry{}, discovery: in.discovery, discovered: in.discovered, unread: in.unread, images: in.images}
	for _, e := range entries {
		if key := e.document.Key(); !e.document.Rendered || next.byKey[key] == nil || next.byKey[key].document.Rendered {
			next.byKey[key] = e
		}
	}
	next.generated = in.generated
	next.matchNative(nil)
	next.sort()
	return next
}

// Without returns the input less some documents.
func (in *Input) Without(drop func(*manifest.Document) bool) *Input {
	return in.having(slices.DeleteFunc(slices.Clone(in.entries), func(e *entry) bool { return drop(e.document) }))
}

// Schedule is Plan for objects that exist, which admission no longer judges. It starts from the
// decisions of an earlier plan, or without one from the input's own Placements.
func (in *Input) Schedule(ctx context.Context, earlier *Plan, now time.Time, focus Focus) (*Plan, error) {
	stored, err := in.stored()
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		stored = slices.DeleteFunc(stored, func(s scheduler.Stored) bool { return !s.Placement.IsHandWritten() })
		for _, decision := range earlier.Decisions {
			if !decision.HandWritten {
				stored = append(stored, scheduler.Stored{Placement: decision.Placement, Overrides: decision.Overrides})
			}
		}
	}
	return in.schedule(ctx, scheduler.PlanInput{Stored: stored, Now: now}, focus)
}

// Decision returns the plan's decision for a source, if it has one.
func (p *Plan) Decision(key policies.Key) (scheduler.Decision, bool) {
	at, found := slices.BinarySearchFunc(p.Decisions, key, func(d scheduler.Decision, key policies.Key) int { return d.Key.Compare(key) })
	if !found {
		return scheduler.Decision{}, false
	}
	return p.Decisions[at], true
}

// Lookup is Find, except that a Namespace which is only named by its contents is found too.
func (in *Input) Lookup(key policies.Key) *manifest.Document {
	if key.IsExport() {
		return in.exported(key, time.Time{})
	}
	d := in.Find(key)
	if d != nil || !key.IsNamespace() {
		return d
	}
	content, err := apiruntime.DefaultUnstructuredConverter.ToUnstructured(in.Namespace(key.Name))
	if err != nil {
		return nil
	}
	d = &manifest.Document{Object: &unstructured.Unstructured{Object: content}}
	d.Resource, _ = in.Catalog.Lookup(d.Object.GroupVersionKind())
	return d
}

// Source prepares an object as a decision would, or returns nil if it cannot be placed.
func (in *Input) Source(ctx context.Context, d *manifest.Document, now time.Time) *policies.Source {
	if d != nil && d.Key().IsExport() {
		d = in.exported(d.Key(), now)
	}
	if d == nil || !in.Set.Placeable(ctx, d.Object) {
		return nil
	}
	source, _ := in.Set.Source(ctx, d.Object, in.Namespace(d.Object.GetNamespace()), now) // the decision has the error
	return source
}

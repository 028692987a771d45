package input

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apiruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Mutated returns the input with its objects as a hub would store them. Requests are still made of what was written.
func (in *Input) Mutated(ctx context.Context, now time.Time) *Input {
	return in.MutatedFor(ctx, now, func(*manifest.Document) bool { return true })
}

// MutatedFor is Mutated for a caller that looks at only some documents. The others keep their objects as written, unless
// a policy can read them, and are mutated when a plan or a generation comes to need them. Verdicts and decisions are the same.
func (in *Input) MutatedFor(ctx context.Context, now time.Time, wanted func(*manifest.Document) bool) *Input {
	if !in.Set.Mutates() && !in.Set.HasImagePolicies() {
		return in
	}
	// Namespaces come first, since policies select by their labels.
	for _, namespaces := range []bool{true, false} {
		before, isRead := in, in.readByPolicies()
		objects, entries := map[*manifest.Document]*unstructured.Unstructured{}, slices.Clone(in.entries)
		for i, e := range entries {
			d := e.document
			if in.byKey[d.Key()] != e || !isOrdinary(d) || e.problems.Err() != nil || isNamespace(d) != namespaces || IsWrittenByHub(d) || d.Rendered {
				continue
			}
			mutate := func() *unstructured.Unstructured { return before.Admit(ctx, before.Request(d, now)).Mutated }
			if !wanted(d) && !isRead(d) {
				entries[i] = new(*e)
				entries[i].mutate = sync.OnceValue(mutate)
			} else if object := mutate(); object != nil {
				objects[d] = object
			}
		}
		if len(objects) > 0 || !slices.Equal(entries, in.entries) {
			in = in.replacingIn(entries, objects)
		}
	}
	return in
}

// stored returns the object as a hub would store it.
func (e *entry) stored() *unstructured.Unstructured {
	if e.mutate != nil && e.mutate() != nil {
		return e.mutate()
	}
	return e.document.Object
}

// readByPolicies returns a test of whether a document can bear on the verdict on another.
func (in *Input) readByPolicies() func(*manifest.Document) bool {
	byKind := map[schema.GroupKind]bool{}
	return func(d *manifest.Document) bool {
		kind := d.Object.GroupVersionKind().GroupKind()
		read, known := byKind[kind]
		if !known {
			read = in.parameterKinds[kind] || in.Set.LooksUp(kind) || in.Set.MayTrigger(kind)
			byKind[kind] = read
		}
		return read || d.IsCRD() || isNamespace(d) || policies.IsGenerated(d.Object)
	}
}

// sent returns a document's object as it was before any mutation.
func (in *Input) sent(d *manifest.Document) *unstructured.Unstructured {
	if e := in.byKey[d.Key()]; e != nil && e.document == d && e.sent != nil {
		return e.sent
	}
	return d.Object
}

// storing returns the input with what admission made of some edits, and those of them that then change anything.
func (in *Input) storing(ctx context.Context, edits []Edit) (*Input, []Edit) {
	objects := map[*manifest.Document]*unstructured.Unstructured{}
	for _, edit := range edits {
		if edit.Verdict.Allowed() && edit.Verdict.Mutated != nil {
			objects[edit.New] = edit.Verdict.Mutated
		}
	}
	next := in.replacing(objects)
	var changing []Edit
	for _, edit := range edits {
		if objects[edit.New] != nil {
			if edit.New = next.Find(edit.New.Key()); next.same(ctx, edit.Old, edit.New) {
				next.byKey[edit.New.Key()].sent = nil // it is what was stored already
				continue
			}
		}
		changing = append(changing, edit)
	}
	return next, changing
}

// replacing returns the input with other objects in some of its documents.
func (in *Input) replacing(objects map[*manifest.Document]*unstructured.Unstructured) *Input {
	if len(objects) == 0 {
		return in
	}
	return in.replacingIn(slices.Clone(in.entries), objects)
}

func (in *Input) replacingIn(entries []*entry, objects map[*manifest.Document]*unstructured.Unstructured) *Input {
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return isOrdinary(e.document) && e.problems.Err() != nil })
	for i, e := range entries {
		if object := objects[e.document]; object != nil {
			sent := in.sent(e.document)
			e = new(*e)
			e.document, e.sent, e.mutate = new(*e.document), sent, nil
			e.document.Object = object
			if typed := newTyped(e.document); typed != nil && apiruntime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed) == nil {
				e.typed = typed
			}
			entries[i] = e
		}
	}
	next := in.having(entries)
	next.Refused = in.Refused
	return next
}

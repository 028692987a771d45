package policies

import (
	"slices"
	"sync"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/apiserver"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

// draft is a copy between two policies' edits.
//
// Edits are made to the object as the hub stores it, so that a patch can replace or test a default. They are
// made again to the object without its dependent defaults, which shows the ones that no edit has set.
type draft struct {
	start    map[string]any
	unedited func() *unedited
	edits    []edit
	// edited is start with the edits, and doc is that with its dependent defaults worked out anew.
	edited, doc map[string]any
	// refusal is why a server would not take doc, although it would take start.
	refusal error
}

func (src *Source) newDraft(doc map[string]any) draft {
	return draft{start: doc, edited: doc, doc: doc, unedited: sync.OnceValue(func() *unedited { return src.withoutDefaults(doc) })}
}

// plainDraft is shared by all the renderings of a source, which then examine its defaults once.
func (src *Source) plainDraft() draft {
	if src.draft.start == nil {
		src.draft = src.newDraft(src.plain.Object.Object)
	}
	return src.draft
}

// edit returns the draft after more edits. divided says that the counts are not theirs to change.
func (src *Source) edit(d draft, edits []edit, divided bool) (draft, error) {
	edited, err := src.applyEdits(d.edited, edits, divided)
	if err != nil || len(edits) == 0 {
		return d, err
	}
	d.edits, d.edited = slices.Concat(d.edits, edits), edited
	switch {
	case !src.Type.defaultsReadMetadata() && !slices.ContainsFunc(edits, edit.reachesPastMetadata):
		d.doc = withField(d.doc, jsontree.Pointer{"metadata"}, edited["metadata"])
	case d.unedited() == nil:
		d.doc = edited
	default:
		return d.redefaulted(src.Type)
	}
	return d, nil
}

func (d draft) redefaulted(t *Type) (draft, error) {
	doc, written := d.start, d.unedited().written
	for _, e := range d.edits {
		var err error
		if doc, written, err = e.apply(doc, written, t); err != nil {
			return d, err
		}
	}
	doc, refusals, err := d.unedited().redefault(d.edited, written)
	switch d.doc, d.refusal = doc, nil; {
	case err != nil:
		d.doc, d.refusal = d.edited, err
	case len(refusals) > 0:
		d.refusal = refusals[0]
	}
	return d, nil
}

// needsNewDefaults reports whether a server would refuse the edits with the defaults that the hub gave.
func (d draft) needsNewDefaults() bool {
	if len(jsontree.Diff(d.edited, d.doc)) == 0 {
		return false
	}
	_, refusals, _ := apiserver.Create(d.edited)
	return len(d.unedited().newAmong(refusals)) > 0
}

// reachesPastMetadata is true also of an edit that changes nothing, as when it sets a field to its default.
func (e edit) reachesPastMetadata() bool {
	_, merges := e.rule.merge["metadata"]
	return e.rule.registry != "" || len(e.rule.merge) > 1 || len(e.rule.merge) == 1 && !merges ||
		slices.ContainsFunc(e.rule.patch, func(step patchStep) bool {
			return step.Path[0] != "metadata" || step.Op == v1alpha1.PatchMove && step.From[0] != "metadata"
		})
}

// follow makes an operation on doc in written too, if there is one. A default that it reaches into counts as written.
func follow(op jsontree.Operation, doc, written map[string]any) (map[string]any, error) {
	if written == nil || op.Op == v1alpha1.PatchTest {
		return written, nil
	}
	for _, path := range []jsontree.Pointer{op.From, op.Path} {
		for n := range path {
			if at := path[:n+1]; valueAt(written, at) == nil {
				written = withField(written, at, valueAt(doc, at))
				break
			}
		}
	}
	return op.Apply(written)
}

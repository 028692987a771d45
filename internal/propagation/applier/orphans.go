package applier

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// disownOrphans makes an apply remove what others have set under a parent that it removes. The server would
// keep the parent for their sake, and seldom in a valid state. It is their ownership that is taken away here,
// since without the rest of the apply the object may not be valid either.
func (t *task) disownOrphans(ctx context.Context, obj, live *unstructured.Unstructured) error {
	parents := removedParents(obj, live)
	if parents.Empty() {
		return nil
	}
	entries := live.GetManagedFields()
	for i, entry := range entries {
		if entry.Manager != FieldManager && entry.FieldsV1 != nil {
			rest, err := fieldsOf(entry).RecursiveDifference(parents).ToJSON()
			if err != nil {
				return err
			}
			entries[i].FieldsV1.SetRawBytes(rest)
		}
	}
	patched, err := t.merge(ctx, live, map[string]any{"metadata": map[string]any{"managedFields": entries}}, nil)
	if err == nil {
		obj.SetResourceVersion(patched.GetResourceVersion())
	}
	return err
}

// removedParents returns the maps and list elements that celfed has written and obj
// lacks, where others own a part. A top-level field such as a ConfigMap's data is no parent, nor are labels
// and annotations: those vanish with the hub's last key, and the member's keys stand by themselves.
func removedParents(obj, live *unstructured.Unstructured) *fieldpath.Set {
	parents := fieldpath.NewSet()
	var search func(o owners, path fieldpath.Path, want any)
	search = func(o owners, path fieldpath.Path, want any) {
		fields, _ := want.(map[string]any)
		items, _ := want.([]any)
		for _, part := range (owners{celfed: o.celfed}).parts() {
			child, at, name := o.child(part), append(slices.Clip(path), part), ptr.Deref(part.FieldName, "")
			if len(child.others) == 0 || name == "metadata" || name == "labels" || name == "annotations" {
				continue
			}
			wanted := withKey(items, keyOf(part))
			if isField(part) {
				wanted = fields[name]
			}
			if wanted == nil && len(path) > 0 && (owners{others: child.others}).has(isField) {
				parents.Insert(at)
			} else {
				search(child, at, wanted)
			}
		}
	}
	search(ownersOf(live), nil, obj.Object)
	return parents
}

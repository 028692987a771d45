package applier

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// disownOrphans makes an apply remove what others have set under a parent that it removes. The server would
// keep the parent for their sake, and seldom in a valid state. It is their ownership that is taken away here,
// since without the rest of the apply the object may not be valid either.
func (t *task) disownOrphans(ctx context.Context, obj, live *unstructured.Unstructured) error {
	parents := removedParents(obj, live)
	if len(parents) == 0 {
		return nil
	}
	entries, _, _ := unstructured.NestedSlice(live.Object, "metadata", "managedFields")
	for _, item := range entries {
		entry, _ := item.(map[string]any)
		if fields, ok := entry["fieldsV1"].(fieldSet); ok && entry["manager"] != FieldManager {
			for _, parent := range parents {
				disown(fields, parent)
			}
		}
	}
	patched, err := t.merge(ctx, live, map[string]any{"metadata": map[string]any{"managedFields": entries}}, nil)
	if err == nil {
		obj.SetResourceVersion(patched.GetResourceVersion())
	}
	return err
}

// removedParents returns, as paths in a field set, the maps and list elements that celfed has written and obj
// lacks, where others own a part. A top-level field such as a ConfigMap's data is no parent, nor are labels
// and annotations: those vanish with the hub's last key, and the member's keys stand by themselves.
func removedParents(obj, live *unstructured.Unstructured) (parents [][]string) {
	var search func(o owners, path []string, want any)
	search = func(o owners, path []string, want any) {
		fields, _ := want.(map[string]any)
		items, _ := want.([]any)
		for name := range o.celfed {
			below, at := o.child(name), append(slices.Clip(path), name)
			if len(below.others) == 0 || name == "f:metadata" || name == "f:labels" || name == "f:annotations" {
				continue
			}
			var wanted any
			if field, ok := strings.CutPrefix(name, "f:"); ok {
				wanted = fields[field]
			} else if encoded, ok := strings.CutPrefix(name, "k:"); ok {
				wanted = withKey(items, decodeKey(encoded))
			}
			if wanted == nil && len(path) > 0 && len(owners{others: below.others}.children("f:")) > 0 {
				parents = append(parents, at)
			} else {
				search(below, at, wanted)
			}
		}
	}
	search(ownersOf(live), nil, obj.Object)
	return parents
}

// disown also removes the nodes that it empties, since an empty one means that the field is owned whole.
func disown(fields fieldSet, path []string) {
	below, ok := fields[path[0]].(fieldSet)
	if len(path) > 1 {
		if !ok || len(below) == 0 {
			return
		}
		if disown(below, path[1:]); len(below) > 0 {
			return
		}
	}
	delete(fields, path[0])
}

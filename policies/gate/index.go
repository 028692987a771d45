package gate

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// References returns the objects that this one bears on although they do not name it: an autoscaler's
// target, a workload's data, and the Namespace that a quota bounds.
func References(ctx context.Context, set *policies.Set, object *unstructured.Unstructured) (keys []policies.Key) {
	key := policies.KeyOf(object)
	t := set.Type(key.GroupKind())
	switch {
	case t == nil || !Refers(t) || !set.Placeable(ctx, object):
		return nil
	case t.IsAutoscaler():
		keys = []policies.Key{policies.KeyIn(key.Namespace, t.ScaleTarget(object))}
	case t.IsLimit():
		return []policies.Key{policies.NamespaceKey(key.Namespace)}
	}
	targets, _ := t.Dependencies(ctx, object) // its Placement has the error
	for _, target := range targets {
		if named := policies.KeyIn(key.Namespace, target); named.IsData() {
			keys = append(keys, named)
		}
	}
	return keys
}

// Refers reports whether a type's objects can have [References].
func Refers(t *federated.Type) bool {
	return t.Enabled && (t.IsAutoscaler() || t.IsLimit() || t.UsesData())
}

// MayRefer reports whether a type's objects can have a key among their [References].
func MayRefer(t *federated.Type, key policies.Key) bool {
	switch {
	case key.IsNamespace():
		return t.IsLimit()
	case key.IsData():
		return t.UsesData()
	default:
		return t.IsAutoscaler()
	}
}

// Index answers [Hub.Referrers]. The zero value is empty. It is not safe for concurrent use.
type Index struct {
	references map[policies.Key][]policies.Key
	referrers  map[policies.Key]map[policies.Key]struct{}
}

// Set replaces an object's [References], and returns those that it has gained or lost.
func (x *Index) Set(key policies.Key, references []policies.Key) (changed []policies.Key) {
	if x.references == nil {
		x.references, x.referrers = map[policies.Key][]policies.Key{}, map[policies.Key]map[policies.Key]struct{}{}
	}
	for _, old := range x.references[key] {
		if !slices.Contains(references, old) {
			if delete(x.referrers[old], key); len(x.referrers[old]) == 0 {
				delete(x.referrers, old)
			}
			changed = append(changed, old)
		}
	}
	for _, named := range references {
		if _, known := x.referrers[named][key]; !known {
			if x.referrers[named] == nil {
				x.referrers[named] = map[policies.Key]struct{}{}
			}
			x.referrers[named][key], changed = struct{}{}, append(changed, named)
		}
	}
	if x.references[key] = references; len(references) == 0 {
		delete(x.references, key)
	}
	return changed
}

// Referrers returns the objects that refer to one, sorted.
func (x *Index) Referrers(key policies.Key) []policies.Key {
	if len(x.referrers[key]) == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Keys(x.referrers[key]), policies.Key.Compare)
}

package policies

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/celfed/celfed/policies/internal/jsontree"
)

// controlPlaneManagers write on the hub's behalf, not an author's.
var controlPlaneManagers = []any{"kube-controller-manager", "kube-scheduler"}

// authored tells a field that a client wrote from one that the API server
// filled in, which no field manager owns.
func authored(object *unstructured.Unstructured, field jsontree.Pointer) bool {
	value, _ := jsontree.Pointer{"metadata", "managedFields"}.Get(object.Object)
	if entries, _ := value.([]any); len(entries) > 0 {
		return slices.ContainsFunc(entries, func(entry any) bool {
			manager, _ := entry.(map[string]any)
			owned, _ := manager["fieldsV1"].(map[string]any)
			return !slices.Contains(controlPlaneManagers, manager["manager"]) && owns(owned, object.Object, field) != notOwned
		})
	}
	if isManifest(object) {
		return true
	}
	// `kubectl get` leaves out managedFields; what was last applied is the next best.
	_, ok := field.Get(LastApplied(object))
	return ok
}

// isManifest is true of an object that no server has seen.
func isManifest(object *unstructured.Unstructured) bool {
	return object.GetUID() == "" && object.GetResourceVersion() == ""
}

// LastApplied returns the manifest that kubectl apply has recorded on an object, or nil.
func LastApplied(object *unstructured.Unstructured) map[string]any {
	text, _, _ := unstructured.NestedString(object.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	var applied map[string]any
	if json.Unmarshal([]byte(text), &applied) != nil {
		return nil
	}
	return applied
}

// authorship returns a test of whether the author is known to have written a field of doc that has a
// default. Only an apply tells: the manager of a create or an update owns the server's defaults too.
func (src *Source) authorship(doc map[string]any) func(jsontree.Pointer) bool {
	manifest := src.set.manifests[src.Key()]
	if manifest == nil || !isManifest(src.Object) {
		manifest = LastApplied(src.Object)
	}
	managers, _ := valueAt(src.Object.Object, jsontree.Pointer{"metadata", "managedFields"}).([]any)
	return func(field jsontree.Pointer) bool {
		return states(manifest, doc, field) || slices.ContainsFunc(managers, func(entry any) bool {
			manager, _ := entry.(map[string]any)
			owned, _ := manager["fieldsV1"].(map[string]any)
			return manager["operation"] == string(metav1.ManagedFieldsOperationApply) && owns(owned, doc, field) == ownedItself
		})
	}
}

// states reports whether a manifest gives a field of doc a value. Admission may have added list elements,
// so those that have a name are found by it.
func states(manifest, doc any, field jsontree.Pointer) bool {
	name := jsontree.Pointer{"name"}
	for _, token := range field {
		doc, _ = jsontree.Pointer{token}.Get(doc)
		if list, inList := manifest.([]any); inList {
			if wanted, named := name.Get(doc); named {
				token = strconv.Itoa(slices.IndexFunc(list, func(element any) bool {
					has, _ := name.Get(element)
					return reflect.DeepEqual(has, wanted)
				}))
			}
		}
		manifest, _ = jsontree.Pointer{token}.Get(manifest)
	}
	switch value := manifest.(type) {
	case map[string]any:
		return len(value) > 0
	case []any:
		return len(value) > 0
	default:
		return value != nil && value != "" && value != int64(0)
	}
}

// fieldOwnership is how a field manager owns a field.
type fieldOwnership uint8

const (
	notOwned fieldOwnership = iota
	ownedItself
	ownedInAtomicList
)

// owns walks a FieldsV1 tree beside the value that it describes.
func owns(owned map[string]any, value any, field jsontree.Pointer) fieldOwnership {
	for i, token := range field {
		_, inList := value.([]any)
		value, _ = jsontree.Pointer{token}.Get(value)
		key := "f:" + token
		if inList {
			key = elementKey(owned, value)
		}
		var ok bool
		if owned, ok = owned[key].(map[string]any); !ok {
			return notOwned
		}
		if _, isList := value.([]any); isList && len(owned) == 0 && i < len(field)-1 {
			return ownedInAtomicList
		}
	}
	return ownedItself
}

// elementKey finds a list element's entry: k:{"port":80}, or v:"x" in a set.
func elementKey(owned map[string]any, element any) string {
	fields, _ := element.(map[string]any)
	for key := range owned {
		var wanted any
		if len(key) < 2 || json.Unmarshal([]byte(key[2:]), &wanted) != nil {
			continue
		}
		keys, _ := wanted.(map[string]any)
		if strings.HasPrefix(key, "v:") && reflect.DeepEqual(wanted, element) || strings.HasPrefix(key, "k:") && contains(fields, keys) {
			return key
		}
	}
	return ""
}

func contains(fields, subset map[string]any) bool {
	for name, value := range subset {
		if !reflect.DeepEqual(fields[name], value) {
			return false
		}
	}
	return true
}

package policies

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/engine"
)

var namespaceKind = schema.GroupKind{Kind: "Namespace"}

// subject is an object as selectors and expressions see it.
type subject struct {
	kind            schema.GroupKind
	namespace, name string
	workload        bool
	labels          objectLabels
	// oldLabels is set on an update, which is selected by either set of labels.
	oldLabels *objectLabels
	// home is the Namespace that `namespaces` and `namespaceSelector` look at:
	// the object's, or the object itself. Other cluster-scoped objects have none.
	home       string
	homeLabels labels.Labels

	input engine.Input
	// selections remembers the answers that do not depend on a cluster.
	selections map[*selector]selection
}

// newSubject describes a request's objects, of which either may be nil.
func (s *Set) newSubject(object, old *unstructured.Unstructured, namespace *corev1.Namespace) *subject {
	subj := &subject{}
	described := object
	if object != nil {
		subj.input.Object = object.Object
	}
	if old != nil {
		subj.input.OldObject = old.Object
		if object == nil {
			described = old
		} else {
			oldLabels := labelsOf(old)
			subj.oldLabels = &oldLabels
		}
	}
	subj.kind = described.GroupVersionKind().GroupKind()
	subj.namespace, subj.name, subj.labels = described.GetNamespace(), described.GetName(), labelsOf(described)

	if t := s.types[subj.kind]; t != nil {
		subj.workload, subj.input.PodSpecPath = t.podSpec != nil, t.podSpec
	}
	switch {
	case subj.kind == namespaceKind:
		subj.namespace, subj.home, subj.homeLabels = "", subj.name, subj.labels
	case subj.namespace != "":
		if namespace == nil {
			namespace = bareNamespace(subj.namespace)
		}
		subj.home, subj.homeLabels, subj.input.Namespace = subj.namespace, labels.Set(namespace.Labels), namespace
	}
	return subj
}

func (subj *subject) key() Key {
	return Key{subj.kind.Group, subj.kind.Kind, subj.namespace, subj.name}
}

// labelled reports whether the object, before or after an update, has matching labels.
func (subj *subject) labelled(selector labels.Selector) bool {
	return selector.Matches(subj.labels) || subj.oldLabels != nil && selector.Matches(*subj.oldLabels)
}

func bareNamespace(name string) *corev1.Namespace {
	namespace := &corev1.Namespace{}
	namespace.Name, namespace.Labels = name, map[string]string{corev1.LabelMetadataName: name}
	return namespace
}

// objectLabels reads an object's labels in place, without the copy that
// Unstructured.GetLabels makes.
type objectLabels map[string]any

func labelsOf(object *unstructured.Unstructured) objectLabels {
	metadata, _ := object.Object["metadata"].(map[string]any)
	found, _ := metadata["labels"].(map[string]any)
	return found
}

func (l objectLabels) Has(key string) bool {
	_, ok := l[key]
	return ok
}

func (l objectLabels) Get(key string) string {
	value, _ := l[key].(string)
	return value
}

func (l objectLabels) Lookup(key string) (string, bool) { return l.Get(key), l.Has(key) }

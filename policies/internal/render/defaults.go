package render

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/apiserver"
	"github.com/celfed/celfed/internal/authorship"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/federated"
)

// A dependent default is one that a server works out from other fields, such as imagePullPolicy from the
// image. These tables say only where they are; package apiserver knows their values. A field comes after
// those that it depends on, and * is each element of a list or entry of a map.
var (
	podSpecDefaults = []string{
		"/initContainers/*/imagePullPolicy", "/containers/*/imagePullPolicy", "/volumes/*/image/pullPolicy", "/volumes/*/emptyDir",
		"/serviceAccountName", "/serviceAccount",
	}
	kindDefaults = map[string][]string{
		"Pod": {
			"/spec/initContainers/*/resources/requests", "/spec/initContainers/*/resources/requests/*",
			"/spec/containers/*/resources/requests", "/spec/containers/*/resources/requests/*",
			"/spec/resources/requests", "/spec/resources/requests/*",
			"/spec/initContainers/*/ports/*/hostPort", "/spec/containers/*/ports/*/hostPort",
			"/spec/initContainers/*/securityContext", "/spec/initContainers/*/securityContext/appArmorProfile",
			"/spec/containers/*/securityContext", "/spec/containers/*/securityContext/appArmorProfile",
		},
		"Deployment.apps":       {"/spec/strategy/rollingUpdate"},
		"DaemonSet.apps":        {"/spec/updateStrategy/rollingUpdate"},
		"StatefulSet.apps":      {"/spec/updateStrategy/type", "/spec/updateStrategy/rollingUpdate"},
		"ReplicationController": {"/metadata/labels", "/spec/selector"},
		"Job.batch":             {"/metadata/labels", "/spec/parallelism", "/spec/completions", "/spec/backoffLimit", "/spec/podReplacementPolicy"},
		"Service": {
			"/spec/ports/*/targetPort", "/spec/sessionAffinityConfig",
			"/spec/externalTrafficPolicy", "/spec/internalTrafficPolicy", "/spec/allocateLoadBalancerNodePorts",
		},
		"PersistentVolumeClaim":                         {"/spec/dataSource", "/spec/dataSourceRef"},
		"LimitRange":                                    {"/spec/limits/*/default/*", "/spec/limits/*/defaultRequest/*"},
		"NetworkPolicy.networking.k8s.io":               {"/spec/policyTypes"},
		"RoleBinding.rbac.authorization.k8s.io":         {"/subjects/*/apiGroup"},
		"ClusterRoleBinding.rbac.authorization.k8s.io":  {"/subjects/*/apiGroup"},
		"CustomResourceDefinition.apiextensions.k8s.io": {"/spec/names/singular", "/spec/names/listKind"},
	}
)

func dependentDefaults(t *federated.Type) (patterns []jsontree.Pointer) {
	for _, text := range kindDefaults[t.Kind.GroupKind().String()] {
		patterns = append(patterns, strings.Split(text[1:], "/"))
	}
	for _, podSpec := range t.PodSpecPaths() {
		for _, text := range podSpecDefaults {
			patterns = append(patterns, jsontree.Pointer(podSpec).Child(strings.Split(text[1:], "/")...))
		}
	}
	return patterns
}

// defaultsReadMetadata reports whether an edit of labels or annotations can bear on a dependent default.
func defaultsReadMetadata(t *federated.Type) bool {
	kind := t.Kind.GroupKind()
	return kind == schema.GroupKind{Kind: "Pod"} || slices.Contains(kindDefaults[kind.String()], "/metadata/labels")
}

// unedited is an object of a built-in kind, with its dependent defaults told from what its author wrote.
type unedited struct {
	patterns []jsontree.Pointer
	// written is the object without those defaults, and created is what a server makes of that.
	written, created map[string]any
	refusals         []apiserver.Refusal
}

// withoutDefaults takes out each field that its author is not known to have written, and that a server
// would put back as it is. It returns nil for an object that is not of a built-in kind, or does not fit it.
func (src Source) withoutDefaults(doc map[string]any) *unedited {
	if apiserver.New(src.Object.GroupVersionKind()) == nil {
		return nil
	}
	u := &unedited{patterns: dependentDefaults(src.Type)}
	wrote := authorship.Stated(src.Object, src.Manifest, doc)
	suspects := make([][]jsontree.Pointer, len(u.patterns))
	for i, pattern := range u.patterns {
		suspects[i] = slices.DeleteFunc(expand(pattern, doc), wrote)
	}
	for settled := false; !settled; {
		u.written = doc
		for _, at := range slices.Concat(suspects...) {
			u.written = jsontree.With(u.written, at, nil)
		}
		var err error
		if u.created, u.refusals, err = apiserver.Create(u.written); err != nil {
			return nil
		}
		// One pattern at a time, since a later one may differ only for lack of it.
		settled = true
		for i := 0; i < len(suspects) && settled; i++ {
			n := len(suspects[i])
			suspects[i] = slices.DeleteFunc(suspects[i], func(at jsontree.Pointer) bool {
				return !reflect.DeepEqual(jsontree.At(doc, at), jsontree.At(u.created, at))
			})
			settled = len(suspects[i]) == n
		}
	}
	return u
}

// redefault gives an edited object the dependent defaults that a server would give to written, which has
// had the same edits without them. It also returns the refusals that the edits bring about.
func (u *unedited) redefault(edited, written map[string]any) (map[string]any, []apiserver.Refusal, error) {
	// Whatever an edit has touched stays as it is in edited.
	var open []jsontree.Pointer
	bare := edited
	for _, pattern := range u.patterns {
		var found []jsontree.Pointer
		if slices.Contains(pattern, jsontree.Wildcard) {
			found = expand(pattern, edited)
		} else if reflect.DeepEqual(jsontree.At(edited, pattern), jsontree.At(u.created, pattern)) {
			// Also if both lack it. A default that only now applies is sent, since a member's own would outlast the override.
			found = append(found, pattern)
		}
		for _, at := range found {
			if jsontree.At(written, at) == nil {
				open, bare = append(open, at), jsontree.With(bare, at, nil)
			}
		}
	}
	created, refusals, err := apiserver.Create(bare)
	if err != nil {
		return nil, nil, err
	}
	for _, at := range open {
		edited = jsontree.With(edited, at, jsontree.At(created, at))
	}
	return edited, u.newAmong(refusals), nil
}

// newAmong leaves out the refusals that are no edit's fault.
func (u *unedited) newAmong(refusals []apiserver.Refusal) []apiserver.Refusal {
	return slices.DeleteFunc(refusals, func(r apiserver.Refusal) bool { return slices.Contains(u.refusals, r) })
}

// expand returns the fields of doc that a pattern matches.
func expand(pattern jsontree.Pointer, doc map[string]any) (found []jsontree.Pointer) {
	last := len(pattern) - 1
	if pattern[last] != jsontree.Wildcard {
		pattern.Find(doc, func(at jsontree.Pointer, _ any) { found = append(found, at) })
		return found
	}
	pattern[:last].Find(doc, func(at jsontree.Pointer, value any) {
		entries, _ := value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			found = append(found, at.Child(key))
		}
	})
	return found
}

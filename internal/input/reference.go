package input

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/spelling"
	"github.com/celfed/celfed/policies"
)

// Reference is KIND/NAME as kubectl takes it: the kind may be a plural or a short name, with a group.
type Reference struct{ Kind, Group, Name string }

// shortNames are those of the built-in kinds that are placed most.
var shortNames = map[string]string{
	"cj": "cronjob", "cm": "configmap", "crd": "customresourcedefinition", "deploy": "deployment", "ds": "daemonset",
	"hpa": "horizontalpodautoscaler", "ing": "ingress", "netpol": "networkpolicy", "ns": "namespace", "pdb": "poddisruptionbudget",
	"po": "pod", "pv": "persistentvolume", "pvc": "persistentvolumeclaim", "quota": "resourcequota", "rs": "replicaset",
	"sa": "serviceaccount", "sts": "statefulset", "svc": "service",
}

// ParseReference reads KIND/NAME or KIND.GROUP/NAME.
func ParseReference(text string) (Reference, error) {
	kind, name, _ := strings.Cut(text, "/")
	if kind == "" || name == "" || strings.Contains(name, "/") {
		return Reference{}, fmt.Errorf("%q is not KIND/NAME, such as deployment/web", text)
	}
	kind, group, _ := strings.Cut(strings.ToLower(kind), ".")
	if long := shortNames[kind]; long != "" {
		kind = long
	}
	return Reference{Kind: kind, Group: group, Name: name}, nil
}

// Means reports whether the reference is to objects of a kind, whose resource is given.
func (r Reference) Means(kind schema.GroupKind, plural string) bool {
	return (r.Kind == strings.ToLower(kind.Kind) || r.Kind == plural) && (r.Group == "" || r.Group == kind.Group)
}

// Resolve finds the document that a reference means. Unless the namespace is insisted on, an object
// that only one other namespace has is found there.
func Resolve(documents []*manifest.Document, r Reference, namespace string, insist bool) (*manifest.Document, error) {
	near, elsewhere := map[policies.Key]*manifest.Document{}, map[policies.Key]*manifest.Document{}
	var names []string
	for _, d := range documents {
		switch key := d.Key(); {
		case !r.Means(key.GroupKind(), d.Resource.Resource):
		case key.Name != r.Name:
			names = append(names, key.Name)
		case key.Namespace == "" || key.Namespace == namespace:
			near[key] = d
		default:
			elsewhere[key] = d
		}
	}
	found := near
	if len(near) == 0 {
		found = elsewhere
	}
	var choices []string
	for key, d := range found {
		if len(found) == 1 && (len(near) == 1 || !insist) {
			return d, nil
		}
		choices = append(choices, strings.TrimSuffix(fmt.Sprintf("%s/%s -n %s", strings.ToLower(key.GroupKind().String()), key.Name, key.Namespace), " -n "))
	}
	slices.Sort(choices)
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("there is no %s %q%s", r.Kind, r.Name, spelling.DidYouMean(r.Name, names))
	case len(near) == 0:
		return nil, fmt.Errorf("there is no %s %q in the namespace %s; try %s", r.Kind, r.Name, namespace, strings.Join(choices[:min(len(choices), 5)], " or "))
	default:
		return nil, fmt.Errorf("several groups have that kind; say %s", strings.Join(choices, " or "))
	}
}

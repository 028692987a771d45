package manifest

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/internal/spelling"
)

// guess gives an unknown kind a resource and a scope, and warns of what it assumed. A slip in the name of
// a known kind is an error instead, since no policy would select the object and it would pass.
func (c *Catalog) guess(d *Document) (Resource, Problem) {
	gvk := d.Object.GroupVersionKind()
	resource := Resource{
		GroupVersionResource: GuessPlural(gvk),
		Namespaced:           d.Object.GetNamespace() != "" || !strings.HasPrefix(gvk.Kind, "Cluster"),
		Guessed:              true,
	}
	var siblings []string
	groupIsClosed := false
	for _, known := range c.Kinds() {
		kind := c.kinds[known]
		builtin, sameGroup := kind.custom == nil, known.Group == gvk.Group
		switch {
		case known.Kind != gvk.Kind:
			if sameGroup {
				siblings, groupIsClosed = append(siblings, known.Kind), builtin
			}
		case builtin && (sameGroup || gvk.Group == "extensions"):
			resource.Resource, resource.Namespaced = kind.resource.Resource, kind.resource.Namespaced
			return resource, d.Warnf("apiVersion", "Kubernetes %s does not serve this kind as %s, so it has no defaults here; use %s",
				KubernetesVersion(), gvk.GroupVersion(), known.GroupVersion())
		// A CRD's group has a dot.
		case sameGroup, !strings.Contains(gvk.Group, "."), known.Group == ownGroup && spelling.DidYouMean(gvk.Group, []string{ownGroup}) != "":
			return resource, d.Errorf("apiVersion", "%s is not served; use %s", gvk.GroupVersion(), known.GroupVersion())
		}
	}
	suggestion := spelling.DidYouMean(gvk.Kind, siblings)
	if gvk.Group == ownGroup || (groupIsClosed && suggestion != "") {
		return resource, d.Errorf("kind", "%s has no kind %q%s", gvk.GroupVersion(), gvk.Kind, suggestion)
	}
	scope := "cluster-scoped"
	if resource.Namespaced {
		scope = "namespaced"
	}
	return resource, d.Warnf("kind", "%s %s%s has no CRD in the input, so it is taken as written, as the %s resource %q",
		gvk.GroupVersion(), gvk.Kind, suggestion, scope, resource.Resource)
}

// GuessPlural returns the likely resource of a kind that no CRD defines.
func GuessPlural(gvk schema.GroupVersionKind) schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	if stem, ok := strings.CutSuffix(strings.ToLower(gvk.Kind), "y"); ok && stem != "" && strings.ContainsAny(stem[len(stem)-1:], "aeiou") {
		plural.Resource = stem + "ys" // gateways, not gatewaies
	}
	return plural
}

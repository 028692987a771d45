package hub

import (
	"fmt"
	"slices"
	"sync"
	"weak"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/policies"
)

// maxStatusWarnings keeps a status readable.
const maxStatusWarnings = 20

// schemas is what policies are type-checked against.
type schemas struct {
	kinds served.Kinds
	crds  []*apiextensionsv1.CustomResourceDefinition

	mu sync.Mutex
	// Parsed schemas are megabytes, and are needed only when a policy or a type changes.
	parsed weak.Pointer[manifest.Catalog]
}

// catalog takes built-in kinds' schemas from where the offline commands do, so that both warn alike.
func (s *schemas) catalog() policies.Catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.parsed.Value()
	if known == nil {
		known = manifest.NewCatalog()
		for _, crd := range s.crds {
			known.Define(crd)
		}
		s.parsed = weak.Make(known)
	}
	catalog := policies.Catalog{Schemas: known}
	for _, kind := range s.kinds.Sorted() {
		for _, version := range kind.Versions {
			catalog.Kinds = append(catalog.Kinds, policies.ServedKind{GroupVersionKind: kind.WithVersion(version), Resource: kind.Plural})
		}
	}
	return catalog
}

// typeChecks remembers what type checking found, for as long as the schemas and the policy last.
type typeChecks struct {
	schemas *schemas
	found   map[*policies.Policy]policies.Problems
}

func (c *typeChecks) follow(current *snapshot) {
	found := make(map[*policies.Policy]policies.Problems, len(current.policies))
	catalog := sync.OnceValue(current.schemas.catalog)
	for _, entry := range current.policies {
		problems, known := c.found[entry.policy]
		if (!known || c.schemas != current.schemas) && entry.object.GroupVersionKind().Group == v1alpha1.Group {
			problems = current.set.Lint(entry.policy, catalog())
		}
		found[entry.policy] = problems
	}
	c.schemas, c.found = current.schemas, found
}

// warnings lists what is legal in a policy and probably a mistake.
func (w *statusWriter) warnings(current *snapshot, entry storedPolicy) []string {
	var warnings []string
	for _, problem := range w.checks.found[entry.policy] {
		warnings = append(warnings, problem.Error())
	}
	for i, selector := range entry.policy.Selection().Resources {
		if entry.policy.Has(policies.NeedsWebhook) {
			for _, name := range sets.List(sets.New(w.options.Webhook.unjudgedNamespaces()...).Intersection(sets.New(selector.Namespaces...))) {
				warnings = append(warnings, fmt.Sprintf("spec.resources[%d].namespaces: writes to %s never reach the webhook", i, name))
			}
		}
	}
	excused, _, _ := unstructured.NestedStringSlice(entry.object.Object, "spec", "policies")
	for _, reference := range excused {
		if !slices.ContainsFunc(current.set.Policies(), func(p *policies.Policy) bool {
			return len(p.Validations()) > 0 && (reference == p.Name || reference == p.Kind+"/"+p.Name)
		}) {
			warnings = append(warnings, fmt.Sprintf("spec.policies: there is no policy %q to be excused from", reference))
		}
	}
	warnings = warnings[:min(len(warnings), maxStatusWarnings)]
	for i := range warnings {
		warnings[i] = truncate.Message(warnings[i], maxConditionMessage)
	}
	return warnings
}

package policystore

import (
	"sync"
	"weak"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/celfed/celfed/internal/hub/served"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Schemas is what policies are type-checked against.
type Schemas struct {
	kinds served.Kinds
	crds  []*apiextensionsv1.CustomResourceDefinition

	mu sync.Mutex
	// Parsed schemas are megabytes, and are needed only when a policy or a type changes.
	parsed weak.Pointer[manifest.Catalog]
}

// Catalog takes built-in kinds' schemas from where the offline commands do, so that both warn alike.
func (s *Schemas) Catalog() policies.Catalog {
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

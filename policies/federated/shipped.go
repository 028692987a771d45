package federated

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
)

// shippedFiles has the FederatedTypes of well-known projects, in a List for each API group.
//
//go:embed shipped/*.yaml
var shippedFiles embed.FS

// shippedKinds compiles each of a group's types when it is first asked for.
type shippedKinds map[string]func() *Definition

// shippedGroups reads each group's file when it is first asked for.
var shippedGroups = sync.OnceValue(func() map[string]func() shippedKinds {
	groups := map[string]func() shippedKinds{}
	files, _ := fs.Glob(shippedFiles, "shipped/*.yaml") // the pattern is valid
	for _, file := range files {
		groups[strings.TrimSuffix(path.Base(file), ".yaml")] = sync.OnceValue(func() shippedKinds { return readShipped(file) })
	}
	return groups
})

func readShipped(file string) shippedKinds {
	text, _ := shippedFiles.ReadFile(file) // it is embedded
	var list v1alpha1.FederatedTypeList
	if err := yaml.UnmarshalStrict(text, &list); err != nil {
		panic(fmt.Sprintf("federated: %s: %v", file, err))
	}
	kinds := shippedKinds{}
	for _, object := range list.Items {
		kinds[object.Spec.Target.Kind] = sync.OnceValue(func() *Definition { return mustCompile(file, &object) })
	}
	return kinds
}

// shippedRules returns nil for a kind that has no shipped type.
func shippedRules(kind schema.GroupKind) func() *Definition {
	if group := shippedGroups()[kind.Group]; group != nil {
		return group()[kind.Kind]
	}
	return nil
}

// Shipped returns the disabled type that celfed ships for a kind, or nil.
func Shipped(kind schema.GroupKind) *Type {
	rules := shippedRules(kind)
	if rules == nil {
		return nil
	}
	t := newType(rules(), nil)
	t.Enabled, t.ships, t.shipped = false, true, true
	return t
}

// layShipped describes the kinds that are served, and that no FederatedType says more of than whether they
// are federated. A shipped type never decides that, nor the version.
func layShipped(types map[schema.GroupKind]*Type, crds map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition) {
	for kind, crd := range crds {
		if types[kind] == nil && shippedRules(kind) != nil {
			t := Undeclared(kind.WithVersion(storageVersion(crd)))
			t.learn(crd)
			types[kind] = t
		}
	}
	for kind, plain := range types {
		if plain.ships = shippedRules(kind) != nil; !plain.ships || plain.rules.describes {
			continue
		}
		t := Shipped(kind)
		t.Kind, t.Enabled, t.OnRemoval, t.undescribed = plain.Kind, plain.Enabled, plain.OnRemoval, plain
		t.Resource.Version = t.Kind.Version
		if crd := crds[kind]; crd != nil {
			t.learn(crd)
		}
		types[kind] = t
	}
}

func storageVersion(crd *apiextensionsv1.CustomResourceDefinition) (name string) {
	for _, version := range crd.Spec.Versions {
		if version.Served && (version.Storage || name == "") {
			name = version.Name
		}
	}
	return name
}

// Ships reports whether celfed ships a type for the kind, although this may be another.
func (t *Type) Ships() bool { return t.ships }

// Undescribed returns what a shipped type takes the place of, and nil for any other type.
func (t *Type) Undescribed() *Type { return t.undescribed }

// DividedAsUndescribed returns a shipped type with the replicas of the one that it takes the place of.
// Each replica then counts as the Pods of the whole object, which is never too few.
func (t *Type) DividedAsUndescribed() *Type {
	divided := *t
	divided.replicas, divided.borrowsReplicas = t.undescribed.replicas, true
	return &divided
}

// RunsWithoutReplicas reports whether a share of 0 still has Pods, as the replicas are only some of them.
func (t *Type) RunsWithoutReplicas() bool { return t.borrowsReplicas }

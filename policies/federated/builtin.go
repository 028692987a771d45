package federated

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/internal/compile"
)

//go:embed builtin.yaml
var builtinYAML string

// builtinTypes compiles the default FederatedTypes, which are ordinary ones.
var builtinTypes = sync.OnceValue(func() []*Definition {
	var all []*Definition
	for document := range strings.SplitSeq(builtinYAML, "\n---\n") {
		var object v1alpha1.FederatedType
		if err := yaml.UnmarshalStrict([]byte(document), &object); err != nil {
			panic(fmt.Sprintf("federated: builtin.yaml: %v", err))
		}
		all = append(all, mustCompile("builtin.yaml", &object))
	}
	return all
})

func mustCompile(file string, object *v1alpha1.FederatedType) *Definition {
	c := &compile.Compiler{Unit: &compile.Unit{Kind: "FederatedType", Name: object.Name}}
	rules := compileSpec(c, &object.Spec)
	if err := c.Err(); err != nil {
		panic(fmt.Sprintf("federated: %s: %v", file, err))
	}
	return rules
}

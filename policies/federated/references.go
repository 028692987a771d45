package federated

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// referenceRule is a compiled v1alpha1.ReferenceRule.
type referenceRule struct {
	v1alpha1.ReferenceRule
	path jsontree.Pointer
	when *compile.Expression
}

func compileReferences(c *compile.Compiler, specs []v1alpha1.ReferenceRule) (rules []referenceRule) {
	for i, spec := range specs {
		field := fmt.Sprintf("spec.references[%d]", i)
		if spec.Path == "" || len(spec.Kinds) == 0 {
			c.Problem(field, "needs path and kinds")
			continue
		}
		rules = append(rules, referenceRule{
			ReferenceRule: spec,
			path:          c.Pointer(field+".path", spec.Path),
			when:          c.Expression(field+".when", spec.When, engine.ReadsObject|engine.ReadsValue|engine.ReadsVariables, engine.BoolResult),
		})
	}
	return rules
}

// namedInFields returns what the type's `references` find in an object.
func (d *Definition) namedInFields(ctx context.Context, object *unstructured.Unstructured) (found []reference, err error) {
	for _, rule := range d.references {
		rule.path.FindInMaps(object.Object, func(_ jsontree.Pointer, value any) {
			named, ok := rule.read(value, object.GetNamespace())
			if ok && rule.when != nil && err == nil {
				run := d.run(ctx, object)
				run.Field = value
				ok, err = rule.when.Holds(run)
			}
			if ok && err == nil {
				found = append(found, named)
			}
		})
	}
	return found, err
}

// read takes a name, or a map with one. It passes over an object of another kind or namespace.
func (r referenceRule) read(value any, namespace string) (named reference, ok bool) {
	fields, isMap := value.(map[string]any)
	if !isMap {
		fields = map[string]any{"name": value}
	}
	text := func(field string) string { s, _ := fields[field].(string); return s }
	named.Target = v1alpha1.Target{APIVersion: cmp.Or(r.APIVersion, "v1"), Kind: cmp.Or(text("kind"), r.Kinds[0]), Name: text("name")}
	named.optional = r.Optional || fields["optional"] == true
	return named, named.Name != "" && slices.Contains(r.Kinds, named.Kind) &&
		cmp.Or(text("namespace"), namespace) == namespace && !slices.Contains(everyClusterHas, named.Target)
}

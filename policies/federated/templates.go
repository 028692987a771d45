package federated

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// templateRule is a compiled v1alpha1.PodTemplateRule.
type templateRule struct {
	path jsontree.Pointer
	// spec leads on from path, and is nil if the template is computed.
	spec                      jsontree.Pointer
	computed, count, maxCount *compile.Expression
}

// templateRules is a FederatedType's podTemplates and imagePaths.
type templateRules struct {
	unit   *compile.Unit
	specs  []v1alpha1.PodTemplateRule
	rules  []templateRule
	images []jsontree.Pointer
}

func compileTemplates(c *compile.Compiler, spec *v1alpha1.FederatedTypeSpec) *templateRules {
	if len(spec.PodTemplates) == 0 {
		if len(spec.ImagePaths) > 0 {
			c.Problem("spec.imagePaths", "needs podTemplates")
		}
		return nil
	}
	if spec.PodSpecPath != "" {
		c.Problem("spec.podTemplates", "give either podSpecPath or podTemplates")
	}
	const sees = engine.ReadsObject | engine.ReadsValue | engine.ReadsVariables
	t := &templateRules{unit: c.Unit, specs: spec.PodTemplates}
	for i, given := range spec.PodTemplates {
		field := fmt.Sprintf("spec.podTemplates[%d]", i)
		rule := templateRule{
			path:     c.Pointer(field+".path", given.Path),
			spec:     c.Pointer(field+".specPath", given.SpecPath),
			computed: c.Expression(field+".expression", given.Expression, sees, engine.ListResult),
			count:    c.Expression(field+".count", given.Count, sees, engine.IntResult),
			maxCount: c.Expression(field+".maxCount", given.MaxCount, sees, engine.IntResult),
		}
		switch {
		case given.Path == "":
			c.Problem(field+".path", "must name a field, such as /spec/workers/*")
		case rule.computed != nil && rule.spec != nil:
			c.Problem(field, "give either specPath or expression")
		case slices.Contains(rule.spec, jsontree.Wildcard):
			c.Problem(field+".specPath", "must name one field; put the * in path")
		case rule.computed == nil && rule.spec == nil:
			rule.spec = jsontree.Pointer{"template", "spec"}
		}
		t.rules = append(t.rules, rule)
	}
	for i, text := range spec.ImagePaths {
		t.images = append(t.images, c.Pointer(fmt.Sprintf("spec.imagePaths[%d]", i), text))
	}
	return t
}

func (t *templateRules) reads() (reads engine.Reads) {
	for _, rule := range t.rules {
		reads |= rule.computed.Reads() | rule.count.Reads() | rule.maxCount.Reads()
	}
	return reads
}

// areSeveral reports whether an object can have more than one template.
func (t *templateRules) areSeveral() bool {
	return len(t.rules) > 1 || slices.Contains(t.rules[0].path, jsontree.Wildcard)
}

// finder is nil for a kind without podTemplates.
func (t *templateRules) finder() engine.PodFinder {
	if t == nil {
		return nil
	}
	return t.find
}

// find is an [engine.PodFinder]. All of an object's templates share one cost budget, which bounds the time.
func (t *templateRules) find(object map[string]any) (found []engine.PodTemplate, err error) {
	if err := t.unit.Err(); err != nil {
		return nil, err
	}
	input := &engine.Input{Object: object}
	run := t.unit.Scope.Run(context.Background(), input)
	for _, rule := range t.rules {
		rule.path.FindInMaps(object, func(at jsontree.Pointer, value any) {
			if err != nil || value == nil {
				return
			}
			run = run.On(input)
			run.Field = value
			var template engine.PodTemplate
			if template, err = rule.template(run, at); template.Spec != nil {
				found = append(found, template)
			}
		})
	}
	if err != nil {
		return nil, err
	}
	return found, nil
}

// template makes one of the run's `value`, which is at a path. Its Spec is nil if there is none.
func (r templateRule) template(run *engine.Run, at jsontree.Pointer) (template engine.PodTemplate, err error) {
	if r.computed == nil {
		template = templateAt(run.Field, r.spec)
		template.Path = at.Child(r.spec...)
	} else {
		fields, err := r.compute(run)
		if err != nil {
			return template, r.computed.Failure(err)
		}
		template = templateAt(fields, jsontree.Pointer{"spec"})
		template.Path, template.Computed = at, true
		template.Unread, _ = jsontree.At(fields, jsontree.Pointer{"unread"}).([]any)
	}
	if template.Spec == nil {
		return template, nil
	}
	if template.Count, err = countOr(run, r.count, 1); err != nil {
		return template, err
	}
	most, err := countOr(run, r.maxCount, 0)
	template.MaxCount = max(most, template.Count)
	return template, err
}

// templateAt returns one Pod with the spec at a path, and the metadata that stands beside it.
func templateAt(doc any, spec jsontree.Pointer) engine.PodTemplate {
	last := len(spec) - 1
	value, _ := spec[:last].Get(doc)
	fields, _ := value.(map[string]any)
	template := engine.PodTemplate{Path: spec, Count: 1, MaxCount: 1}
	template.Metadata, _ = fields["metadata"].(map[string]any)
	template.Spec, _ = fields[spec[last]].(map[string]any)
	return template
}

func countOr(run *engine.Run, count *compile.Expression, otherwise int32) (int32, error) {
	if count == nil {
		return otherwise, nil
	}
	n, err := run.Int(count.Program)
	if engine.IsMissing(err) {
		return otherwise, nil
	}
	return clampCount(n), count.Failure(err)
}

func (r templateRule) compute(run *engine.Run) (template map[string]any, err error) {
	value, err := run.JSON(r.computed.Program)
	if err != nil {
		return nil, err
	}
	parts, isList := value.([]any)
	if !isList || slices.ContainsFunc(parts, func(part any) bool { _, isMap := part.(map[string]any); return !isMap }) {
		return nil, errors.New("must give a list of maps with metadata and spec")
	}
	for _, part := range parts {
		template, _ = layOver(template, part, "").(map[string]any)
	}
	return template, nil
}

// mergedByName are the lists of a Pod template in which elements of one name are one.
var mergedByName = []string{"containers", "initContainers"}

// layOver merges two values of a field as operators merge Pod templates. Lists lose no element,
// so that a policy sees all that either has.
func layOver(under, over any, field string) any {
	switch over := over.(type) {
	case nil:
		return under
	case map[string]any:
		merged := map[string]any{}
		fields, _ := under.(map[string]any)
		maps.Copy(merged, fields)
		for name, value := range over {
			if value != nil {
				merged[name] = layOver(fields[name], value, name)
			}
		}
		return merged
	case []any:
		earlier, _ := under.([]any)
		merged, named := append([]any{}, earlier...), map[string]int{}
		if slices.Contains(mergedByName, field) {
			for i, element := range earlier {
				named[nameOf(element)] = i
			}
		}
		for _, element := range over {
			if i, found := named[nameOf(element)]; found && nameOf(element) != "" {
				merged[i] = layOver(merged[i], element, "")
				delete(named, nameOf(element))
			} else if element != nil {
				merged = append(merged, layOver(nil, element, ""))
			}
		}
		return merged
	default:
		return over
	}
}

func nameOf(element any) string {
	fields, _ := element.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

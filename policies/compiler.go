package policies

import (
	"errors"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

// What the expressions in each place may read.
const (
	seesObject  = engine.ReadsObject | engine.ReadsPod | engine.ReadsNamespace | engine.ReadsParams | engine.ReadsVariables
	seesRequest = seesObject | engine.ReadsOldObject | engine.ReadsRequest | engine.ReadsAuthorizer
	seesCluster = seesObject | engine.ReadsCluster
	seesFit     = seesCluster | engine.ReadsFit
)

// compiler fills in one Policy, and collects every problem on the way.
type compiler struct {
	*Policy
	object *unstructured.Unstructured
	length int  // of the expressions so far
	full   bool // no further expression is compiled
}

func (c *compiler) problem(field, format string, args ...any) {
	c.problems = append(c.problems, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
}

func (c *compiler) report(field string, err error) {
	var issues engine.Issues
	if errors.As(err, &issues) {
		for _, issue := range issues {
			c.problems = append(c.problems, Problem{Field: field, Line: issue.Line, Column: issue.Column, Message: issue.Message})
		}
	} else if err != nil {
		c.problem(field, "%v", err)
	}
}

// decodeSpec decodes the fields that it can, and reports each of the others.
func decodeSpec[Spec any](c *compiler) *Spec {
	fields, isMap := c.object.Object["spec"].(map[string]any)
	if !isMap && c.object.Object["spec"] != nil {
		c.problem("spec", "must be an object")
	}
	spec := new(Spec)
	for _, problem := range decoding.Into(spec, "spec", fields) {
		c.problem(problem.Field, "%s", problem.Message)
	}
	return spec
}

// define starts the policy's scope. A variable may read whatever any of the
// policy's expressions may; each expression is then checked on those it uses.
func (c *compiler) define(definitions v1alpha1.Definitions, widest engine.Reads) {
	c.scope = engine.NewScope(c.jsonObject("spec.params", definitions.Params))
	for i, variable := range definitions.Variables {
		c.variable(i, variable.Name, variable.Expression, widest)
	}
}

func (c *compiler) variable(i int, name, source string, allowed engine.Reads) {
	field := fmt.Sprintf("spec.variables[%d].expression", i)
	if c.withinLimits(field, source) {
		c.report(field, c.scope.Define(name, source, allowed))
	} else {
		_ = c.scope.Define(name, "", allowed) // a variable that fails when it is used
	}
	c.expressions = append(c.expressions, compiled{field, c.scope.Variable(name)})
}

// program compiles a field that may be empty, in which case it returns nil.
func (c *compiler) program(field, source string, allowed engine.Reads, want engine.Result) *engine.Program {
	if source == "" {
		return nil
	}
	return c.required(field, source, allowed, want)
}

// required compiles a field that must hold an expression.
func (c *compiler) required(field, source string, allowed engine.Reads, want engine.Result) *engine.Program {
	if !c.withinLimits(field, source) {
		broken, _ := c.scope.Compile("", allowed, want)
		return broken
	}
	program, err := c.scope.Compile(source, allowed, want)
	c.report(field, err)
	c.expressions = append(c.expressions, compiled{field, program})
	return program
}

func (c *compiler) jsonValue(field string, raw *apiextensionsv1.JSON) any {
	var value any
	if raw != nil && len(raw.Raw) > 0 {
		c.report(field, json.Unmarshal(raw.Raw, &value))
	}
	return value
}

func (c *compiler) jsonObject(field string, raw *apiextensionsv1.JSON) map[string]any {
	value := c.jsonValue(field, raw)
	fields, ok := value.(map[string]any)
	if !ok && value != nil {
		c.problem(field, "must be an object")
	}
	return fields
}

// pointer parses a field that may be empty, in which case it returns nil.
func (c *compiler) pointer(field, text string) jsontree.Pointer {
	if text == "" {
		return nil
	}
	pointer, err := jsontree.Parse(text)
	c.report(field, err)
	return pointer
}

// labelSelector returns nil for a selector that is absent or invalid.
func (c *compiler) labelSelector(field string, spec *metav1.LabelSelector) labels.Selector {
	if spec == nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(spec)
	c.report(field, err)
	return selector
}

func (c *compiler) notEmpty(field string, list []string) {
	if list != nil && len(list) == 0 {
		c.problem(field, "an empty list would match nothing; omit it to match everything")
	}
}

func oneOf[T ~string](c *compiler, field string, value T, allowed ...T) {
	if !slices.Contains(allowed, value) {
		c.problem(field, "%q is not one of %q", value, allowed)
	}
}

// Package compile is what every kind of policy is compiled with: it decodes a spec, compiles its
// expressions in one scope, and collects every problem with its field.
package compile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/internal/jsontree"
)

// What the expressions in each place may read.
const (
	SeesObject  = engine.ReadsObject | engine.ReadsPod | engine.ReadsNamespace | engine.ReadsParams | engine.ReadsVariables
	SeesRequest = SeesObject | engine.ReadsOldObject | engine.ReadsRequest | engine.ReadsAuthorizer
	SeesCluster = SeesObject | engine.ReadsCluster
	SeesFit     = SeesCluster | engine.ReadsFit
)

// Unit is what compiling leaves of one policy, whatever its kind. It is not changed afterwards.
type Unit struct {
	Kind, Namespace, Name string

	Scope    *engine.Scope
	Problems Problems
	// Expressions is all of them, in the order of their fields.
	Expressions []*Expression
}

// String names the policy as messages do: "PlacementPolicy shop/production".
func (u *Unit) String() string {
	if u.Namespace == "" {
		return u.Kind + " " + u.Name
	}
	return u.Kind + " " + u.Namespace + "/" + u.Name
}

// Failure says where in the policy an error arose.
func (u *Unit) Failure(field string, err error) error {
	return fmt.Errorf("%s: %s: %w", u, field, err)
}

// Err returns the first reason why the policy did not compile.
func (u *Unit) Err() error {
	if len(u.Problems) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", u, u.Problems[0])
}

// Compiler fills in one Unit. It goes on after a problem, so that all are found at once.
type Compiler struct {
	*Unit
	// Object is the policy as it was written.
	Object map[string]any
	// Limited applies the limits on what tenants write.
	Limited bool

	length int  // of the expressions so far
	full   bool // no further expression is compiled
}

// Problem records what is wrong with a field.
func (c *Compiler) Problem(field, format string, args ...any) {
	c.Problems = append(c.Problems, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Report records an error, if there is one, with its positions in the field.
func (c *Compiler) Report(field string, err error) {
	var issues engine.Issues
	if errors.As(err, &issues) {
		for _, issue := range issues {
			c.Problems = append(c.Problems, Problem{Field: field, Line: issue.Line, Column: issue.Column, Message: issue.Message})
		}
	} else if err != nil {
		c.Problem(field, "%v", err)
	}
}

// Spec decodes the fields that it can, and reports each of the others.
func Spec[T any](c *Compiler) *T {
	fields, isMap := c.Object["spec"].(map[string]any)
	if !isMap && c.Object["spec"] != nil {
		c.Problem("spec", "must be an object")
	}
	spec := new(T)
	for _, problem := range decoding.Into(spec, "spec", fields) {
		c.Problem(problem.Field, "%s", problem.Message)
	}
	return spec
}

// Define starts the policy's scope. A variable may read whatever any of the
// policy's expressions may; each expression is then checked on those it uses.
func (c *Compiler) Define(definitions v1alpha1.Definitions, widest engine.Reads) {
	c.Scope = engine.NewScope(c.JSONObject("spec.params", definitions.Params))
	for i, variable := range definitions.Variables {
		c.Variable(i, variable.Name, variable.Expression, widest)
	}
}

// Variable adds one of spec.variables to the scope.
func (c *Compiler) Variable(i int, name, source string, allowed engine.Reads) {
	field := fmt.Sprintf("spec.variables[%d].expression", i)
	if c.withinLimits(field, source) {
		c.Report(field, c.Scope.Define(name, source, allowed))
	} else {
		_ = c.Scope.Define(name, "", allowed) // a variable that fails when it is used
	}
	c.Expressions = append(c.Expressions, &Expression{c.Unit, field, c.Scope.Variable(name)})
}

// Program compiles a field that may be empty, in which case it returns nil.
func (c *Compiler) Program(field, source string, allowed engine.Reads, want engine.Result) *engine.Program {
	if source == "" {
		return nil
	}
	return c.Required(field, source, allowed, want)
}

// Required compiles a field that must hold an expression.
func (c *Compiler) Required(field, source string, allowed engine.Reads, want engine.Result) *engine.Program {
	if !c.withinLimits(field, source) {
		broken, _ := c.Scope.Compile("", allowed, want)
		return broken
	}
	program, err := c.Scope.Compile(source, allowed, want)
	c.Report(field, err)
	c.Expressions = append(c.Expressions, &Expression{c.Unit, field, program})
	return program
}

// JSONValue decodes a free-form field.
func (c *Compiler) JSONValue(field string, raw *apiextensionsv1.JSON) any {
	var value any
	if raw != nil && len(raw.Raw) > 0 {
		c.Report(field, json.Unmarshal(raw.Raw, &value))
	}
	return value
}

// JSONObject is JSONValue for a field that must hold an object.
func (c *Compiler) JSONObject(field string, raw *apiextensionsv1.JSON) map[string]any {
	value := c.JSONValue(field, raw)
	fields, ok := value.(map[string]any)
	if !ok && value != nil {
		c.Problem(field, "must be an object")
	}
	return fields
}

// Pointer parses a field that may be empty, in which case it returns nil.
func (c *Compiler) Pointer(field, text string) jsontree.Pointer {
	if text == "" {
		return nil
	}
	pointer, err := jsontree.Parse(text)
	c.Report(field, err)
	return pointer
}

// LabelSelector returns nil for a selector that is absent or invalid.
func (c *Compiler) LabelSelector(field string, spec *metav1.LabelSelector) labels.Selector {
	if spec == nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(spec)
	c.Report(field, err)
	return selector
}

// NotEmpty refuses a list that is there and has no elements.
func (c *Compiler) NotEmpty(field string, list []string) {
	if list != nil && len(list) == 0 {
		c.Problem(field, "an empty list would match nothing; omit it to match everything")
	}
}

// OneOf refuses a value that is not among the allowed ones.
func OneOf[T ~string](c *Compiler, field string, value T, allowed ...T) {
	if !slices.Contains(allowed, value) {
		c.Problem(field, "%q is not one of %q", value, allowed)
	}
}

// CheckEditable refuses a path that no override may write.
func CheckEditable(path jsontree.Pointer) error {
	editable := true
	switch {
	case len(path) == 0:
	case path[0] == "apiVersion" || path[0] == "kind" || path[0] == "status":
		editable = false
	case path[0] == "metadata" && len(path) > 1:
		editable = (path[1] == "labels" || path[1] == "annotations") && (len(path) == 2 || !strings.HasPrefix(path[2], v1alpha1.KeyPrefix))
	}
	if !editable {
		return fmt.Errorf("an override cannot change %s", path)
	}
	return nil
}

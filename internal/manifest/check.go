package manifest

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/internal/spelling"
)

// checker compares an object with a built-in schema. It follows references only where the object has a
// value, and names every mistake by its path, where decoding into the Go type would stop at the first.
// Messages quote no value that a Secret could hold.
type checker struct {
	document    *Document
	definitions definitions
	// strict makes an unknown field an error.
	strict   bool
	problems Problems
}

func (c *checker) reference(path, name string, value any) {
	if text, isText := value.(string); isText && name == quantityDefinition {
		if _, err := decoding.ParseQuantity(strings.TrimSpace(text)); errors.Is(err, decoding.ErrOutOfRange) {
			c.errorf(path, "%v", err)
		} else if err != nil {
			c.errorf(path, "%q is not a quantity such as 500m, 2 or 256Mi", text)
		}
		return
	}
	c.value(path, c.definitions[name](), value)
}

func (c *checker) value(path string, schema *spec.Schema, value any) {
	if value == nil {
		return
	}
	if name := schema.Ref.String(); name != "" {
		c.reference(path, name, value)
		return
	}
	types := slices.Clone(schema.Type)
	for _, alternative := range schema.OneOf {
		types = append(types, alternative.Type...)
	}
	if len(types) > 0 && !slices.ContainsFunc(types, func(name string) bool { return hasType(value, name) }) {
		c.errorf(path, "%s", wrongType(types, openAPIType(value)))
		return
	}
	switch value := value.(type) {
	case map[string]any:
		c.object(path, schema, value)
	case []any:
		for i, item := range value {
			if schema.Items != nil {
				c.value(itemPath(path, i), schema.Items.Schema, item)
			}
		}
	case string:
		c.text(path, schema, value)
	case int64:
		if schema.Format == "int32" && (value > math.MaxInt32 || value < math.MinInt32) {
			c.errorf(path, "%d does not fit in 32 bits", value)
		}
	}
}

func (c *checker) object(path string, schema *spec.Schema, object map[string]any) {
	for key, value := range object {
		if property, known := schema.Properties[key]; known {
			c.value(childPath(path, key), &property, value)
		} else if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
			c.value(childPath(path, key), schema.AdditionalProperties.Schema, value)
		} else if len(schema.Properties) > 0 {
			var known []string
			if len(object) <= maxDocumentProblems { // more is no slip of the pen
				known = slices.Collect(maps.Keys(schema.Properties))
			}
			c.problems = append(c.problems, unknownField(c.document, childPath(path, key), key, known, c.strict))
		}
	}
	// The server does not go by these lists but by its own code, which is at times more lenient.
	for _, key := range schema.Required {
		if _, present := object[key]; !present && !hasDefault(path, key) {
			c.problems = append(c.problems, c.document.Warnf(childPath(path, key), "is required"))
		}
	}
}

func (c *checker) text(path string, schema *spec.Schema, text string) {
	switch {
	case text == "":
	case len(schema.Enum) > 0 && !slices.Contains(schema.Enum, any(text)):
		allowed := make([]string, len(schema.Enum))
		for i, value := range schema.Enum {
			allowed[i] = fmt.Sprintf("%q", value)
		}
		c.errorf(path, "unsupported value: %q: supported values: %s", text, strings.Join(allowed, ", "))
	case schema.Format == "byte":
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			c.errorf(path, "must be base64")
		}
	case schema.Format == goDuration:
		if _, err := time.ParseDuration(text); err != nil {
			c.errorf(path, "must be a duration, such as 90s or 1h30m")
		}
	case schema.Format == "date-time":
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			c.errorf(path, "must be a time such as 2027-03-01T00:00:00Z")
		}
	}
}

func wrongType(types []string, actual string) string {
	wanted := make([]string, len(types))
	for i, name := range types {
		wanted[i] = inYAMLWords(name)
	}
	hint := ""
	if slices.Contains(types, "string") && slices.Contains([]string{"integer", "number", "boolean"}, actual) {
		hint = "; put it in quotes"
	}
	return fmt.Sprintf("must be %s, not %s%s", strings.Join(wanted, " or "), inYAMLWords(actual), hint)
}

func (c *checker) errorf(path, format string, args ...any) {
	c.problems = append(c.problems, c.document.Errorf(path, format, args...))
}

func unknownField(d *Document, path, key string, known []string, strict bool) Problem {
	problem := d.Errorf(path, "unknown field%s", spelling.DidYouMean(key, known))
	problem.Warning = !strict
	return problem
}

func hasType(value any, wanted string) bool {
	actual := openAPIType(value)
	return actual == wanted || (actual == "integer" && wanted == "number")
}

func openAPIType(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	default:
		return "string"
	}
}

func typeName(value any) string { return inYAMLWords(openAPIType(value)) }

func inYAMLWords(openAPIType string) string {
	switch openAPIType {
	case "object":
		return "a mapping"
	case "array":
		return "a list"
	case "integer":
		return "an integer"
	default:
		return "a " + openAPIType
	}
}

package manifest

import (
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

// hasDefault is true of the fields that a schema calls required although the server fills them in or does without.
func hasDefault(path, key string) bool {
	return (path == "roleRef" && key == "apiGroup") ||
		(path == "" && key == "endpoints") ||
		(strings.Contains(path, ".onPodConditions[") && key == "status") ||
		strings.HasPrefix(path, "status")
}

// dropRequiredNulls removes the nulls that a Go type gives for required fields which are missing, so that
// has() is false of them. Other nulls stay, since a server sends them too.
func (d definitions) dropRequiredNulls(path string, schema *spec.Schema, value any) {
	if name := schema.Ref.String(); name != "" {
		schema = d[name]()
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range schema.Required {
			if value[key] == nil && !hasDefault(path, key) {
				delete(value, key)
			}
		}
		for key, child := range value {
			if property, known := schema.Properties[key]; known {
				d.dropRequiredNulls(childPath(path, key), &property, child)
			}
		}
	case []any:
		for i, item := range value {
			if schema.Items != nil {
				d.dropRequiredNulls(itemPath(path, i), schema.Items.Schema, item)
			}
		}
	}
}

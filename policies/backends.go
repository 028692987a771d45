package policies

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Backends names the Services that a copy sends its traffic to. It names none if they cannot be told.
func (t *Type) Backends(ctx context.Context, object *unstructured.Unstructured) (services []string) {
	if t.rules.backends == nil {
		return nil
	}
	value, _ := t.rules.run(ctx, object).JSON(t.rules.backends.program)
	names, _ := value.([]any)
	for _, name := range names {
		if name, ok := name.(string); ok && name != "" {
			services = append(services, name)
		}
	}
	return services
}

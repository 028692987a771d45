package render

import (
	"github.com/celfed/celfed/internal/imageref"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/federated"
)

// withRegistry points every image of the pod spec, if there is one, at the registry.
func withRegistry(doc map[string]any, podSpec jsontree.Pointer, registry string) (_ map[string]any, err error) {
	if podSpec == nil {
		return doc, nil
	}
	fields := []jsontree.Pointer{podSpec.Child("volumes", jsontree.Wildcard, "image", "reference")}
	for _, list := range federated.ContainerLists {
		fields = append(fields, podSpec.Child(list, jsontree.Wildcard, "image"))
	}
	for _, field := range fields {
		field.Find(doc, func(at jsontree.Pointer, value any) {
			if image, ok := value.(string); ok && err == nil {
				doc, err = jsontree.Replace(doc, at, imageref.Move(image, registry))
			}
		})
	}
	return doc, err
}

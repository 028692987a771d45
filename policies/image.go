package policies

import (
	"github.com/celfed/celfed/internal/imageref"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

// imageFields is every place in which a pod spec names an image.
var imageFields = []jsontree.Pointer{
	{"initContainers", jsontree.Wildcard, "image"},
	{"containers", jsontree.Wildcard, "image"},
	{"ephemeralContainers", jsontree.Wildcard, "image"},
	{"volumes", jsontree.Wildcard, "image", "reference"},
}

// withRegistry points every image of the pod spec, if there is one, at the registry.
func withRegistry(doc map[string]any, podSpec jsontree.Pointer, registry string) (_ map[string]any, err error) {
	if podSpec == nil {
		return doc, nil
	}
	for _, field := range imageFields {
		podSpec.Child(field...).Find(doc, func(at jsontree.Pointer, value any) {
			if image, ok := value.(string); ok && err == nil {
				doc, err = jsontree.Replace(doc, at, imageref.Move(image, registry))
			}
		})
	}
	return doc, err
}

package render

import (
	"github.com/celfed/celfed/internal/imageref"
	"github.com/celfed/celfed/internal/jsontree"
)

// withRegistry points the images at these paths at the registry.
func withRegistry(doc map[string]any, images [][]string, registry string) (_ map[string]any, err error) {
	for _, field := range images {
		jsontree.Pointer(field).FindInMaps(doc, func(at jsontree.Pointer, value any) {
			if image, ok := value.(string); ok && err == nil {
				doc, err = jsontree.Replace(doc, at, imageref.Move(image, registry))
			}
		})
	}
	return doc, err
}

package native

import (
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
)

var autoscalerResource = schema.GroupResource{Group: "autoscaling", Resource: "horizontalpodautoscalers"}

// equivalentVersions lists the resources that are served in several versions,
// which `matchPolicy: Equivalent` treats as one.
func equivalentVersions(crds []*apiextensionsv1.CustomResourceDefinition) map[schema.GroupResource][]string {
	versions := map[schema.GroupResource][]string{autoscalerResource: {"v2", "v1"}}
	for _, crd := range crds {
		if len(crd.Spec.Versions) > 1 {
			versions[schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural}] = servedVersions(crd)
		}
	}
	return versions
}

func servedVersions(crd *apiextensionsv1.CustomResourceDefinition) []string {
	var versions []string
	for _, version := range crd.Spec.Versions {
		if version.Served {
			versions = append(versions, version.Name)
		}
	}
	return versions
}

// inVersion returns a request's input as a policy written for another version
// sees it, and as that policy's match conditions do.
func inVersion(in *engine.Input, version string) (validating, matching *engine.Input) {
	request := *in.Request
	request.Kind.Version = version
	kind, matchingRequest := schema.GroupVersionKind(request.Kind), request
	request.Resource.Version = version

	validating = &engine.Input{
		Object:     convert(in.Object, kind),
		OldObject:  convert(in.OldObject, kind),
		Namespace:  in.Namespace,
		Request:    &request,
		Authorizer: in.Authorizer,
	}
	matching = new(*validating)
	matching.Request = &matchingRequest
	return validating, matching
}

// convert relabels an object, as a server does for a custom resource without a
// conversion webhook. Of built-in kinds, only autoscalers need more.
func convert(object map[string]any, kind schema.GroupVersionKind) map[string]any {
	if object == nil {
		return nil
	}
	converted := maps.Clone(object)
	converted["apiVersion"] = kind.GroupVersion().String()
	if spec, ok := object["spec"].(map[string]any); ok && kind.Group == autoscalerResource.Group {
		converted["spec"] = convertAutoscaler(maps.Clone(spec), kind.Version)
	}
	return converted
}

// convertAutoscaler moves the CPU target, the only metric that both versions have a field for.
func convertAutoscaler(spec map[string]any, version string) map[string]any {
	const percentage = "targetCPUUtilizationPercentage"
	if version != "v1" {
		const defaultTarget = int64(80)
		target, ok := spec[percentage]
		if !ok {
			target = defaultTarget
		}
		delete(spec, percentage)
		spec["metrics"] = []any{map[string]any{
			"type":     "Resource",
			"resource": map[string]any{"name": "cpu", "target": map[string]any{"type": "Utilization", "averageUtilization": target}},
		}}
		return spec
	}
	metrics, _ := spec["metrics"].([]any)
	delete(spec, "metrics")
	delete(spec, "behavior")
	for _, metric := range metrics {
		name, _ := jsontree.Pointer{"resource", "name"}.Get(metric)
		if target, ok := (jsontree.Pointer{"resource", "target", "averageUtilization"}).Get(metric); ok && name == "cpu" {
			spec[percentage] = target
			break
		}
	}
	return spec
}

// Package extension knows the objects that have the API server which stores them call a Service:
// webhook configurations, APIServices and CRDs with a conversion webhook.
package extension

import (
	"context"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies"
)

var (
	apiServiceKind = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
	crdKind        = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}

	webhookServices = jsontree.Pointer{"webhooks", jsontree.Wildcard, "clientConfig", "service"}
	calledServices  = map[schema.GroupKind]jsontree.Pointer{
		{Group: admissionregistrationv1.GroupName, Kind: "MutatingWebhookConfiguration"}:   webhookServices,
		{Group: admissionregistrationv1.GroupName, Kind: "ValidatingWebhookConfiguration"}: webhookServices,
		apiServiceKind: {"spec", "service"},
	}
)

// CallsServices reports whether a kind is APIService or a webhook configuration.
func CallsServices(kind schema.GroupKind) bool { return calledServices[kind] != nil }

// CalledServices returns the Services of an APIService or a webhook configuration.
func CalledServices(object *unstructured.Unstructured) (services []policies.Key) {
	if at := calledServices[object.GroupVersionKind().GroupKind()]; at != nil {
		at.Find(object.Object, func(_ jsontree.Pointer, reference any) {
			if service, ok := ServiceAt(reference); ok && !slices.Contains(services, service) {
				services = append(services, service)
			}
		})
	}
	return services
}

// ServiceAt returns the Service that the reference under a path names.
func ServiceAt(value any, path ...string) (policies.Key, bool) {
	value, _ = jsontree.Pointer(path).Get(value)
	reference, _ := value.(map[string]any)
	namespace, _ := reference["namespace"].(string)
	name, _ := reference["name"].(string)
	return policies.Key{Kind: "Service", Namespace: namespace, Name: name}, name != ""
}

// Hazard is what an object does to an API server that cannot reach a Service.
type Hazard struct {
	Service policies.Key
	// Field names the Service, and Message says what would happen and how to deliver the object instead.
	Field, Message string
}

// HazardOf returns why a hub that runs no Pods cannot store an object, or nil. Unlike a webhook, neither
// an APIService nor a conversion can be switched off once it is stored.
func HazardOf(object *unstructured.Unstructured) *Hazard {
	const effect = "a dedicated hub runs no Pods behind %s, so %s and no Namespace could finish being deleted; "
	switch object.GroupVersionKind().GroupKind() {
	case apiServiceKind:
		if service, ok := ServiceAt(object.Object, "spec", "service"); ok {
			return &Hazard{service, "spec.service", fmt.Sprintf(effect, service, "its API discovery would fail") +
				"to deliver this, leave out service, caBundle and insecureSkipTLSVerify, and have a ClusterOverridePolicy add them"}
		}
	case crdKind:
		service, ok := ServiceAt(object.Object, "spec", "conversion", "webhook", "clientConfig", "service")
		if preferred, stored := versionsOf(object); ok && preferred != "" && slices.ContainsFunc(stored, func(v string) bool { return v != preferred }) {
			return &Hazard{service, "spec.conversion.webhook.clientConfig.service", fmt.Sprintf(effect, service, "these objects could not be listed as "+preferred) +
				fmt.Sprintf("to deliver this, have the hub store and serve only %s, and a ClusterOverridePolicy set `served` and `storage` for the members", stored[0])}
		}
	}
	return nil
}

// versionsOf returns the version in which Kubernetes' controllers read a CRD's objects, and those in which they are stored.
func versionsOf(crd *unstructured.Unstructured) (preferred string, stored []string) {
	stored, _, _ = unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
	jsontree.Pointer{"spec", "versions", jsontree.Wildcard}.Find(crd.Object, func(_ jsontree.Pointer, value any) {
		fields, _ := value.(map[string]any)
		name, _ := fields["name"].(string)
		if fields["storage"] == true {
			stored = append(stored, name)
		}
		if fields["served"] == true && (preferred == "" || version.CompareKubeAwareVersionStrings(name, preferred) > 0) {
			preferred = name
		}
	})
	return preferred, stored
}

// NeedsPods reports whether a Service leads only to Pods of its own cluster.
func NeedsPods(service *unstructured.Unstructured) bool {
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	kind, _, _ := unstructured.NestedString(service.Object, "spec", "type")
	return len(selector) > 0 && kind != string(corev1.ServiceTypeExternalName)
}

// CanRunPods reports whether a cluster has a Node. A dedicated hub may, for its own add-ons.
func CanRunPods(ctx context.Context, cluster client.Reader) (bool, error) {
	var nodes metav1.PartialObjectMetadataList
	nodes.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NodeList"))
	if err := cluster.List(ctx, &nodes, client.Limit(1)); err != nil {
		return false, fmt.Errorf("listing Nodes: %w", err)
	}
	return len(nodes.Items) > 0, nil
}

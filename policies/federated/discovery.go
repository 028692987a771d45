package federated

import (
	"path"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// patterns match PLURAL.GROUP.
type patterns []string

func (p patterns) match(resource schema.GroupResource) bool {
	name := resource.String()
	return slices.ContainsFunc(p, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // a hub refuses to start with a malformed one
		return ok
	})
}

var (
	// records are what a cluster writes down about itself. They mean nothing in another.
	records = patterns{
		"bindings", "componentstatuses", "events", "nodes", "controllerrevisions.apps",
		"ipaddresses.networking.k8s.io", "servicecidrs.networking.k8s.io",
		"csinodes.storage.k8s.io", "csistoragecapacities.storage.k8s.io", "volumeattachments.storage.k8s.io",
		"resourceslices.resource.k8s.io", "*reviews.authentication.k8s.io", "*reviews.authorization.k8s.io",
		"*.about.k8s.io", "*.certificates.k8s.io", "*.coordination.k8s.io", "*.events.k8s.io",
		"*.internal.apiserver.k8s.io", "*.metrics.k8s.io", "*.storagemigration.k8s.io", "*.openreports.io", "*.wgpolicyk8s.io",
		"clusterprofiles.multicluster.x-k8s.io", "placementdecisions.multicluster.x-k8s.io", "serviceimports.multicluster.x-k8s.io",
		"*." + v1alpha1.Group,
	}
	// addresses hold in one cluster's network, unless a person says otherwise.
	addresses = patterns{"endpoints", "endpointslices.discovery.k8s.io"}
	// serverSettings configure the API server that stores them.
	serverSettings = patterns{"*.admissionregistration.k8s.io", "*.apiregistration.k8s.io", "*.flowcontrol.apiserver.k8s.io"}
	// extensions are the settings that come with add-ons. On a hub that runs no add-on, they are meant for members.
	extensions = patterns{"*webhookconfigurations.admissionregistration.k8s.io", "apiservices.apiregistration.k8s.io"}
)

// IsRecord reports whether a resource is what a cluster writes down about itself.
func IsRecord(resource schema.GroupResource) bool { return records.match(resource) }

// IsServerSetting reports whether a resource configures the API server that stores it.
func IsServerSetting(resource schema.GroupResource) bool { return serverSettings.match(resource) }

// Discovery says which kinds are federated although they have no FederatedType. Nil is none.
type Discovery struct {
	v1alpha1.AllTypes
	// Dedicated says that the hub runs no workloads.
	Dedicated bool
}

// Covers reports whether a resource is one of them.
func (d *Discovery) Covers(resource schema.GroupResource) bool {
	switch {
	case d == nil, patterns(d.Exclude).match(resource), len(d.Include) > 0 && !patterns(d.Include).match(resource):
		return false
	case extensions.match(resource):
		return d.Dedicated
	default:
		return !records.match(resource) && !addresses.match(resource) && !serverSettings.match(resource)
	}
}

// discoveredType returns the type of a kind that no FederatedType declares. builtin and crd may be nil.
func discoveredType(kind schema.GroupVersionKind, builtin *Type, crd *apiextensionsv1.CustomResourceDefinition) *Type {
	if builtin != nil {
		builtin.Enabled = true
		return builtin
	}
	t := Undeclared(kind)
	t.Enabled, t.podSpec = true, podTemplateIn(crd, kind.Version)
	return t
}

// Undeclared returns the disabled type of a kind that nothing describes.
func Undeclared(kind schema.GroupVersionKind) *Type {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return newType(&Definition{unit: &compile.Unit{Name: plural.Resource}, kind: kind}, nil)
}

// podTemplateIn finds a pod spec where a Deployment has its own. Without it, a kind that nobody has
// described would run Pods that no policy on workloads has seen.
func podTemplateIn(crd *apiextensionsv1.CustomResourceDefinition, version string) jsontree.Pointer {
	if crd == nil {
		return nil
	}
	for _, v := range crd.Spec.Versions {
		if v.Name != version || v.Schema == nil || v.Schema.OpenAPIV3Schema == nil {
			continue
		}
		at, fields := jsontree.Pointer{"spec", "template", "spec"}, v.Schema.OpenAPIV3Schema.Properties
		for _, name := range at {
			fields = fields[name].Properties
		}
		if fields["containers"].Type == "array" {
			return at
		}
	}
	return nil
}

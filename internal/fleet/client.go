package fleet

import (
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

// NewClient returns an uncached client for the kinds that membership and agents deal in. It knows them
// without discovery, which no context can cut short and which a broken aggregated API can fail.
func NewClient(config *rest.Config) (client.WithWatch, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, rbacv1.AddToScheme, coordinationv1.AddToScheme,
		authenticationv1.AddToScheme, authorizationv1.AddToScheme, apiextensionsv1.AddToScheme, v1alpha1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}
	mapper := meta.NewDefaultRESTMapper(nil)
	for version, kinds := range map[schema.GroupVersion]struct{ cluster, namespaced []string }{
		corev1.SchemeGroupVersion:           {[]string{"Namespace"}, []string{"Secret", "ServiceAccount"}},
		rbacv1.SchemeGroupVersion:           {[]string{"ClusterRole", "ClusterRoleBinding"}, []string{"Role", "RoleBinding"}},
		coordinationv1.SchemeGroupVersion:   {namespaced: []string{"Lease"}},
		authenticationv1.SchemeGroupVersion: {cluster: []string{"TokenReview"}},
		authorizationv1.SchemeGroupVersion:  {cluster: []string{"SelfSubjectAccessReview"}},
		apiextensionsv1.SchemeGroupVersion:  {cluster: []string{"CustomResourceDefinition"}},
		v1alpha1.GroupVersion:               {[]string{"ClusterPlacementPolicy", "Hub", "MemberCluster"}, []string{"Agent", "MemberAudit", "Mirror", "Placement", "PlacementPolicy", "Work"}},
	} {
		for _, kind := range kinds.cluster {
			mapper.Add(version.WithKind(kind), meta.RESTScopeRoot)
		}
		for _, kind := range kinds.namespaced {
			mapper.Add(version.WithKind(kind), meta.RESTScopeNamespace)
		}
	}
	config = rest.CopyConfig(config)
	config.QPS = -1 // a command may ask every member at once, and the server has its own limits
	return client.NewWithWatch(config, client.Options{Scheme: scheme, Mapper: mapper})
}

package live

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/manifest"
)

// kind is one that the hub serves and can list.
type kind struct {
	schema.GroupVersionKind
	plural     string
	Namespaced bool
	watchable  bool
}

func (k kind) resource() schema.GroupVersionResource { return k.GroupVersion().WithResource(k.plural) }
func (k kind) name() string                          { return k.resource().GroupResource().String() }

// reader lists objects, across namespaces where it may.
type reader struct {
	client    dynamic.Interface
	kinds     []kind // at their preferred versions, by name
	namespace string
	// unanswered holds the groups whose discovery failed.
	unanswered map[string]bool

	mu sync.Mutex
	// confinedTo is the namespace, once some kind could be listed only there.
	confinedTo string
}

func newReader(ctx context.Context, config *rest.Config, namespace string) (*reader, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{} // the number of lists at once is limited instead
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	served, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	// A group that is down, such as the metrics API, matters only if a Placement speaks of it.
	lists, err := served.ServerPreferredResourcesWithContext(ctx)
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, fmt.Errorf("cannot reach the hub: %w", err)
	}
	r := &reader{client: client, namespace: namespace, unanswered: map[string]bool{}}
	failed, _ := discovery.GroupDiscoveryFailedErrorGroups(err)
	for version := range failed {
		r.unanswered[version.Group] = true
	}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if slices.Contains(resource.Verbs, "list") {
				r.kinds = append(r.kinds, kind{schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind), resource.Name, resource.Namespaced, slices.Contains(resource.Verbs, "watch")})
			}
		}
	}
	slices.SortFunc(r.kinds, func(a, b kind) int { return strings.Compare(a.name(), b.name()) })
	return r, nil
}

// list returns the objects of the wanted kinds, and the kinds that the user may not list.
func (r *reader) list(ctx context.Context, wanted func(kind) bool) (documents []*manifest.Document, refused []kind, err error) {
	kinds := slices.DeleteFunc(slices.Clone(r.kinds), func(k kind) bool { return !wanted(k) })
	found, forbidden := make([][]*manifest.Document, len(kinds)), make([]bool, len(kinds))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, k := range kinds {
		group.Go(func() (err error) {
			found[i], err = r.listWidely(ctx, k)
			if forbidden[i] = apierrors.IsForbidden(err); err != nil && !forbidden[i] {
				return fmt.Errorf("listing %s: %w", k.name(), err)
			}
			return nil
		})
	}
	err = group.Wait()
	for i, k := range kinds {
		if forbidden[i] {
			refused = append(refused, k)
		}
	}
	return slices.Concat(found...), refused, err
}

// listWidely falls back on the one namespace.
func (r *reader) listWidely(ctx context.Context, k kind) ([]*manifest.Document, error) {
	var options metav1.ListOptions
	if k.name() == "secrets" { // members' credentials play no part in a decision
		options.FieldSelector = "metadata.namespace!=" + v1alpha1.SystemNamespace
	}
	documents, err := r.listIn(ctx, k, metav1.NamespaceAll, options)
	switch {
	case apierrors.IsNotFound(err): // not served at its type's version, so the hub sees none either
		return nil, nil
	case !apierrors.IsForbidden(err):
		return documents, err
	case k.Namespaced:
		documents, err = r.listIn(ctx, k, r.namespace, options)
	case k.name() == "namespaces":
		var namespace *unstructured.Unstructured
		if namespace, err = r.client.Resource(k.resource()).Get(ctx, r.namespace, metav1.GetOptions{}); err == nil {
			documents = append(documents, k.document(namespace))
		}
	}
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.confinedTo = r.namespace
	}
	return documents, err
}

func (r *reader) listIn(ctx context.Context, k kind, namespace string, options metav1.ListOptions) ([]*manifest.Document, error) {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return r.client.Resource(k.resource()).Namespace(namespace).List(ctx, options)
	})
	var documents []*manifest.Document
	err := pages.EachListItemWithAlloc(ctx, options, func(item runtime.Object) error {
		documents = append(documents, k.document(item.(*unstructured.Unstructured)))
		return nil
	})
	return documents, err
}

func (k kind) document(object *unstructured.Unstructured) *manifest.Document {
	return &manifest.Document{Object: object, Resource: manifest.Resource{GroupVersionResource: k.resource(), Namespaced: k.Namespaced}}
}

// prefer lists a kind at the version that its type names, as the hub does.
func (r *reader) prefer(version schema.GroupVersionKind) {
	for i, k := range r.kinds {
		if k.GroupKind() == version.GroupKind() {
			r.kinds[i].Version = version.Version
		}
	}
}

// Peek quickly lists the members and one namespace's Placements, or what it can of them.
func Peek(ctx context.Context, config *rest.Config, namespace string) []*manifest.Document {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil
	}
	r := &reader{client: client}
	members, _ := r.listIn(ctx, kind{v1alpha1.GroupVersion.WithKind("MemberCluster"), "memberclusters", false, true}, "", metav1.ListOptions{})
	placements, _ := r.listIn(ctx, kind{v1alpha1.GroupVersion.WithKind("Placement"), "placements", true, true}, namespace, metav1.ListOptions{})
	return append(members, placements...)
}

package propagation

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/internal/extension"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
)

// awaitedBackend names the Service, or the workload behind it, that a webhook configuration or an APIService
// waits for. Were it first, the member would call what is not there, and might refuse those very objects.
// It does not wait for their health, since some get their certificate only once it exists.
func (c *controller) awaitedBackend(ctx context.Context, r *round, member string) (string, error) {
	rendered := r.stops[member].copy
	if rendered == nil {
		return "", nil
	}
	for _, service := range extension.CalledServices(rendered) {
		if coming, err := c.isOnItsWay(ctx, r, applier.Key(service), member); coming || err != nil {
			return "waits for " + service.String(), err
		}
		backends, awaited := c.backendsOf(r.set, service), 0
		for _, backend := range backends {
			coming, err := c.isOnItsWay(ctx, r, applier.Key(backend), member)
			if err != nil {
				return "", err
			}
			if coming {
				awaited++
			}
		}
		if awaited > 0 && awaited == len(backends) {
			return "waits for " + backends[0].String(), nil
		}
	}
	return "", nil
}

// backendsOf returns the hub's lasting workloads whose Pods a Service selects, in a fixed order.
func (c *controller) backendsOf(set *policies.Set, key policies.Key) (backends []policies.Key) {
	service, _ := c.Sources.Get(key.GroupKind(), key.Namespace, key.Name)
	if service == nil {
		return nil
	}
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	for _, t := range set.Types() {
		if len(selector) == 0 || !t.IsWorkload() || t.IsBatch() || t.Finishes() {
			continue
		}
		for _, workload := range c.Sources.List(t.Kind.GroupKind()) {
			if workload.GetNamespace() == key.Namespace && len(workload.GetOwnerReferences()) == 0 && labels.SelectorFromValidatedSet(selector).Matches(t.PodLabels(workload)) {
				backends = append(backends, policies.KeyOf(workload))
			}
		}
	}
	slices.SortFunc(backends, policies.Key.Compare)
	return backends
}

// Package membersonly keeps a dedicated hub from calling the webhooks of the add-ons that it only hands on.
// No admission webhook sees a webhook configuration, so they get a match condition that is false once they
// are stored. Copies lose it.
package membersonly

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/extension"
	"github.com/celfed/celfed/internal/hub/informers"
	"github.com/celfed/celfed/internal/hub/policystore"
	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const conditionName = v1alpha1.KeyPrefix + "members-only"

var (
	serviceResource  = corev1.SchemeGroupVersion.WithResource("services")
	webhookResources = map[string]schema.GroupVersionResource{
		"MutatingWebhookConfiguration":   registrationv1.SchemeGroupVersion.WithResource("mutatingwebhookconfigurations"),
		"ValidatingWebhookConfiguration": registrationv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"),
	}
)

// serviceLookup returns nil for a Service that does not exist. known is false if that cannot be told.
type serviceLookup func(policies.Key) (service *unstructured.Unstructured, known bool)

// withCondition returns a configuration with the condition on each webhook whose Service needs Pods, and
// off those whose Service does not. Where there is no Service, it is put on only if a policy places the
// configuration: one that guards the hub must not fail open because its Service was deleted.
func withCondition(configuration *unstructured.Unstructured, lookUp serviceLookup, placed bool) (_ *unstructured.Unstructured, added, removed bool) {
	isOurs := func(condition any) bool {
		fields, _ := condition.(map[string]any)
		return fields["name"] == conditionName
	}
	configuration = configuration.DeepCopy()
	webhooks, _ := configuration.Object["webhooks"].([]any)
	for _, entry := range webhooks {
		hook, _ := entry.(map[string]any)
		conditions, _ := hook["matchConditions"].([]any)
		has, wants := slices.ContainsFunc(conditions, isOurs), false
		if key, ok := extension.ServiceAt(hook, "clientConfig", "service"); ok {
			if service, known := lookUp(key); service != nil {
				wants = extension.NeedsPods(service)
			} else {
				wants = has || known && placed
			}
		}
		switch {
		case wants && !has:
			hook["matchConditions"], added = append(conditions, map[string]any{"name": conditionName, "expression": "false"}), true
		case has && !wants:
			hook["matchConditions"], removed = slices.DeleteFunc(conditions, isOurs), true
		}
	}
	return configuration, added, removed
}

// Marker puts the condition on, and takes it off.
type Marker struct{ Live client.Client }

// mark stores the difference. set may be nil.
func (m Marker) mark(ctx context.Context, configurations []*unstructured.Unstructured, lookUp serviceLookup, set *policies.Set) error {
	canRunPods := sync.OnceValues(func() (bool, error) { return extension.CanRunPods(ctx, m.Live) })
	var errs []error
	for _, stored := range configurations {
		if stored.GetName() == webhook.ConfigurationName {
			continue
		}
		marked, added, removed := withCondition(stored, lookUp, set != nil && set.WouldPlace(ctx, stored, nil) != nil)
		if added {
			runs, err := canRunPods()
			if errs = append(errs, err); runs || err != nil {
				continue
			}
		}
		if !added && !removed {
			continue
		}
		// An update, since what is applied would keep a webhook that its author removes.
		if err := m.Live.Update(ctx, marked, client.FieldOwner("celfed-members-only")); err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			errs = append(errs, fmt.Errorf("updating %s: %w", policies.KeyOf(stored), err))
		}
	}
	return errors.Join(errs...)
}

// MarkStored comes before celfed's first write, which a webhook that was stored in its absence could refuse.
func (m Marker) MarkStored(ctx context.Context) {

	lookUp := func(key policies.Key) (*unstructured.Unstructured, bool) {
		service := &unstructured.Unstructured{}
		service.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(key.Kind))
		if m.Live.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, service) != nil {
			return nil, false
		}
		return service, true
	}
	for kind := range webhookResources {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(registrationv1.SchemeGroupVersion.WithKind(kind + "List"))
		if m.Live.List(ctx, &list) != nil {
			continue
		}
		for i := range list.Items {
			_ = m.mark(ctx, []*unstructured.Unstructured{&list.Items[i]}, lookUp, nil) // Follow tries again, and logs
		}
	}
}

// Follow runs on every replica, since a webhook can keep the leader from renewing its Lease.
func (m Marker) Follow(ctx context.Context, store *policystore.Store, pool *informers.Pool) error {

	stale := worker.NewSignal()
	store.Subscribe(stale.Raise)
	watched := pool.NewSet(func(schema.GroupVersionResource, toolscache.ObjectName) { stale.Raise() })
	worker.Repeat(ctx, stale, func(ctx context.Context) time.Duration {
		var resources []schema.GroupVersionResource
		var configurations []*unstructured.Unstructured
		for _, resource := range webhookResources {
			resources, configurations = append(resources, resource), append(configurations, watched.List(resource)...)
		}
		if slices.ContainsFunc(configurations, func(c *unstructured.Unstructured) bool {
			return c.GetName() != webhook.ConfigurationName && len(extension.CalledServices(c)) > 0
		}) {
			resources = append(resources, serviceResource)
		}
		watched.Watch(ctx, resources)
		state := watched.State(serviceResource)
		err := m.mark(ctx, configurations, func(key policies.Key) (*unstructured.Unstructured, bool) {
			return watched.Get(serviceResource, toolscache.NewObjectName(key.Namespace, key.Name)), state == informers.Synced
		}, store.Current())
		switch {
		case state == informers.Listing:
			return informers.ListingPoll
		case err != nil && ctx.Err() == nil:
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot keep the hub from calling the members' webhooks")
			return time.Second
		default:
			return worker.UntilRaised
		}
	})
	return nil
}

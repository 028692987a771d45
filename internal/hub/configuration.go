package hub

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/celfed/celfed/internal/hub/webhook"
	"github.com/celfed/celfed/internal/worker"
)

// roundsPerOverlap makes a round every 10 s by default.
const roundsPerOverlap = 6

// configurationKeeper keeps the webhook configuration in step with the policies, on the leader.
type configurationKeeper struct {
	client       client.Client
	store        *policyStore
	settings     webhook.Settings
	certificates *webhook.Certificates
	rotation     pathRotation

	// nextRound is when the replicas are looked at, and the webhook probed, although nothing has changed.
	nextRound time.Time
	// confirmed is the revision that the API server was last seen to use.
	confirmed string
	// rules is how far the rules that the API server uses have come.
	rules atomic.Pointer[follower]
}

func (h *hub) setupConfiguration(settings webhook.Settings, certificates *webhook.Certificates) (*configurationKeeper, error) {
	k := &configurationKeeper{client: h.manager.GetClient(), store: h.policies, settings: settings, certificates: certificates}
	k.rotation.overlap = h.options.Webhook.PathOverlap.Duration
	k.rules.Store(&follower{awaiting: webhook.ErrNotLoaded.Error()})
	ours := func(_ context.Context, obj client.Object) []reconcile.Request {
		if obj.GetName() != webhook.ConfigurationName {
			return nil
		}
		return []reconcile.Request{{}}
	}
	return k, builder.ControllerManagedBy(h.manager).Named("webhook-configuration").
		WithOptions(controller.Options{RateLimiter: promptRetries()}).
		Watches(&registrationv1.ValidatingWebhookConfiguration{}, handler.EnqueueRequestsFromMapFunc(ours)).
		WatchesRawSource(h.policies.snapshots()).
		WatchesRawSource(certificates.Changes()).
		Complete(worker.Reconciler(k))
}

// promptRetries caps the backoff of controllers that policies wait for.
func promptRetries() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, 5*time.Second)
}

// Reconcile leaves the stored configuration alone until it has policies and a certificate to write, so a
// restart never empties the rules.
func (k *configurationKeeper) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	current := k.store.published.Load()
	if current == nil {
		return reconcile.Result{}, nil
	}
	switch err := k.keep(ctx, current); {
	case err == nil:
		k.rules.Store(&follower{progress: current.progress, awaiting: webhook.ErrNotLoaded.Error()})
		return reconcile.Result{RequeueAfter: max(time.Until(k.nextRound), time.Millisecond)}, nil
	case errors.Is(err, webhook.ErrNotLoaded), apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		return reconcile.Result{RequeueAfter: 50 * time.Millisecond}, nil
	default:
		k.rules.Store(&follower{progress: k.rules.Load().progress, awaiting: "the webhook is not in place: " + err.Error()})
		return reconcile.Result{}, err
	}
}

// keep returns nil when the API server calls the webhook by the configuration that these policies need.
func (k *configurationKeeper) keep(ctx context.Context, current *snapshot) error {
	if !time.Now().Before(k.nextRound) {
		replicas, err := liveReplicas(ctx, k.client)
		if err != nil {
			return err
		}
		k.rotation.observe(replicas)
		k.confirmed, k.nextRound = "", time.Now().Add(k.rotation.overlap/roundsPerOverlap)
	}
	revision, err := k.write(ctx, current)
	if err != nil || revision == k.confirmed {
		return err
	}
	switch err = webhook.Probe(ctx, k.client, revision); {
	case err == nil:
		if !k.rotation.reachable {
			k.nextRound = time.Time{} // the paths of the outage need not wait
		}
		k.confirmed, k.rotation.reachable = revision, true
	case !errors.Is(err, webhook.ErrNotLoaded):
		k.rotation.reachable, k.rotation.secret = false, ""
	}
	return err
}

func (k *configurationKeeper) write(ctx context.Context, current *snapshot) (revision string, err error) {
	stored := &registrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: webhook.ConfigurationName}}
	if err := k.client.Get(ctx, client.ObjectKeyFromObject(stored), stored); client.IgnoreNotFound(err) != nil {
		return "", err
	}
	bundle, err := k.certificates.TrustBundle(ctx, stored.Webhooks)
	if err != nil {
		return "", err
	}
	if len(bundle) == 0 {
		return "", webhook.ErrNotLoaded
	}
	before, settings := webhook.PathsOf(stored), k.settings
	paths := k.rotation.next(before, time.Now())
	settings.Key = paths.Key
	entries := settings.Entries(current.set, current.kinds, bundle)
	if equality.Semantic.DeepEqual(stored.Webhooks, entries) {
		return webhook.Revision(entries), nil
	}
	k.confirmed, stored.Webhooks = "", entries
	paths.Store(stored)
	if stored.ResourceVersion == "" {
		err = k.client.Create(ctx, stored)
	} else {
		err = k.client.Update(ctx, stored)
	}
	if err != nil {
		return "", fmt.Errorf("writing the webhook configuration: %w", err)
	}
	if paths.Key != before.Key {
		k.rotation.secret = paths.Key
	}
	return webhook.Revision(entries), nil
}

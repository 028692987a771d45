package applier

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/policies"
)

// Whoever can place a Pod in a namespace can read its Secrets and run as its ServiceAccounts. So a
// namespace that the member already has is entered only if there is nothing in it to gain, if it
// holds this hub's copies already, or if an administrator allows it.

// claimNamespace deals with a Namespace that has the copy's name and is not managed. If it is ours,
// it has been released and record is what it was left with.
func (t *task) claimNamespace(ctx context.Context, found *unstructured.Unstructured, record Record, ours bool) result {
	allowed, inUse := t.desired.TakeOver, t.applier.hasCopiesIn(t.key.Name)
	if hub := hubOf(found); hub != "" && hub != t.applier.opts.HubID {
		if allowed || inUse {
			return result{Shared, "the Namespace is shared with another hub, " + hub + ", whose labels it has"}
		}
		return t.needsPermission(Conflict, "belongs to another hub, "+hub)
	}
	if !allowed && !inUse {
		switch held, err := t.occupants(ctx, record, ours); {
		case discovery.IsGroupDiscoveryFailedError(err), held == unlisted:
			return t.needsPermission(Conflict, "may hold objects that celfed cannot list")
		case err != nil:
			return t.failed(err)
		case held == strangers:
			return t.needsPermission(Conflict, "holds objects that celfed did not create")
		}
	}
	record.Adopted, record.Permitted, record.Released = record.Adopted || !ours, record.Permitted || allowed, time.Time{}
	if !ours && !inUse || !t.keepsItsLabels(found, record) {
		return t.overwrite(ctx, found, record, true)
	}
	// The mark alone lets the copies come back after they have all moved away.
	bare := &unstructured.Unstructured{}
	bare.SetGroupVersionKind(found.GroupVersionKind())
	bare.SetName(found.GetName())
	bare.SetResourceVersion(found.GetResourceVersion())
	if err := t.send(ctx, change{obj: bare, record: Record{History: record.History}, live: found}); err != nil {
		return t.failed(err)
	}
	return t.lacksLabels(found)
}

// keepsItsLabels reports whether a Namespace that was entered without being taken over would be
// changed by that. A Pod Security label can stop what runs there, so that is for an administrator.
func (t *task) keepsItsLabels(live *unstructured.Unstructured, record Record) bool {
	return t.key.IsNamespace() && record.Revision == "" && !t.desired.TakeOver && len(driftOf(t.desired.Object, live)) > 0
}

func (t *task) lacksLabels(live *unstructured.Unstructured) result {
	return t.needsPermission(Drifted, "is in use and not taken over, so it differs in "+listFields(driftOf(t.desired.Object, live)))
}

func (t *task) needsPermission(outcome Outcome, why string) result {
	name := t.key.Tenant()
	return result{outcome, "the member's Namespace " + name + " " + why + "; " + fleet.HowToAllowTakeOver(name, t.applier.opts.Member)}
}

// occupants reads what a Namespace holds that celfed has had no part in.
func (t *task) occupants(ctx context.Context, record Record, ours bool) (content, error) {
	hubID := t.applier.opts.HubID
	// A role that is limited to some types could otherwise never return to a Namespace that it made.
	s := &search{applier: t.applier, namespace: t.key.Name, partial: ours && !record.Adopted}
	s.classify = func(obj *unstructured.Unstructured) content {
		_, kept := recordOn(hubID, obj)
		// What the copies left behind, such as a StatefulSet's claims, has no mark but its age.
		leftOver := ours && !record.Permitted && (obj.GetCreationTimestamp().Time.Before(record.Released) || s.ownedLocally(obj))
		if kept || leftOver || s.madeByCluster(obj) || obj.GetLabels()[v1alpha1.ImportedByLabel] == hubID {
			return nothing
		}
		return strangers
	}
	return s.throughNamespace(ctx)
}

// enter returns done if a copy that does not exist may be written into its namespace. The hub holds
// such orders back too, but only while it places the Namespace and knows what came of that.
func (t *task) enter(ctx context.Context) result {
	a, name := t.applier, t.key.Namespace
	// An administrator has named the namespaces that a role is limited to.
	if name == "" || t.desired.TakeOver || a.opts.Namespace != "" || a.managesNamespace(name) {
		return done
	}
	found, err := a.metadata.Resource(corev1.SchemeGroupVersion.WithResource("namespaces")).Get(ctx, name, metav1.GetOptions{})
	switch readable := err == nil; {
	case !readable && !apierrors.IsForbidden(err):
		return t.failed(err)
	case readable && found.DeletionTimestamp != nil:
		return t.awaitNamespace()
	case a.hasCopiesIn(name), readable && fleet.ManagesNamespace(a.opts.HubID, found):
		return done
	case readable && found.CreationTimestamp.Time.Before(t.created):
		return done // its only copy is being recreated
	default:
		return t.needsPermission(Conflict, "is not managed by celfed")
	}
}

func (a *Applier) managesNamespace(name string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := policies.NamespaceKey(name)
	e := a.find(key)
	return e != nil && e.live != nil && !e.live.terminating() && a.kinds[key.GroupKind()].contact == Watching
}

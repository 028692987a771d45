package propagation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/extension"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

// companionGrace is how long the scheduler gets to move a workload after it has moved what stands
// beside it.
const companionGrace = 5 * time.Second

// blocker names the other object that a site waits for, or is empty. Things arrive before what
// needs them, and leave after it.
func (c *controller) blocker(ctx context.Context, r *round, at *site) (string, error) {
	switch {
	case at.evicted || at.hold != "":
	case at.want == nil && at.seen.Copy != nil && c.isBackEarly(r, at):
		return awaitsScheduler, nil
	case at.want == nil && at.seen.Copy != nil:
		if user, err := c.lastingUser(ctx, r.decision, at); user != "" || err != nil {
			return user, err
		}
		return c.lingeringCompanion(ctx, r, at)
	case at.want != nil && !at.hasRevision():
		awaited, err := c.awaitedPrerequisite(ctx, r, at)
		if r.situation.unsure && at.isAnswered() {
			return "", err // a new leader does not take back an order just because it has yet to look at the rest
		}
		return awaited, err
	}
	return "", nil
}

func (c *controller) awaitedPrerequisite(ctx context.Context, r *round, at *site) (string, error) {
	for _, need := range c.prerequisites(r.decision, at.name) {
		if coming, err := c.isOnItsWay(ctx, r, need, at.name); coming || err != nil {
			at.closed = c.whyClosed(r.key, need, at.name)
			return "waits for " + need.String(), err
		}
	}
	if at.seen.Copy == nil && extension.CallsServices(r.key.GroupKind()) {
		return c.awaitedBackend(ctx, r, at.name)
	}
	return c.awaitedLimit(ctx, r, at.name)
}

func byName(a, b applier.Key) int { return strings.Compare(a.String(), b.String()) }

func (c *controller) lastingUser(ctx context.Context, d *decision, at *site) (string, error) {
	var users []applier.Key
	for _, user := range at.seen.Users {
		if user.Key != d.key && !slices.Contains(at.seen.Copy.Needs, user.Key) { // two that need each other must not both wait
			users = append(users, user.Key)
		}
	}
	slices.SortFunc(users, byName)
	for _, user := range users {
		if needed, err := c.isStillNeeded(ctx, d, user, at.name); needed || err != nil {
			return "still used by " + user.String(), err
		}
	}
	return "", nil
}

// lingeringCompanion keeps a Service, a NetworkPolicy or the like for as long as a workload that
// the same policy moves away is still running. No pod spec names those, yet it needs them.
func (c *controller) lingeringCompanion(ctx context.Context, r *round, at *site) (string, error) {
	if r.standing != placed || r.key.Namespace == "" || r.typ.IsWorkload() || len(r.placement.Spec.Policies) == 0 {
		return "", nil
	}
	since := r.situation.stamp()
	if at.before.State == v1alpha1.CopyWithdrawing && at.before.Since != nil {
		since = at.before.Since
	}
	grace := since.Add(min(companionGrace, r.situation.handoverTimeout)).Sub(r.now)
	for _, key := range slices.SortedFunc(slices.Values(r.stops[at.name].Workloads(r.key.Namespace)), byName) {
		n, err := c.neighbour(ctx, r.key, key)
		if err != nil {
			return "", err
		}
		if n.placement == nil || !slices.Contains(n.placement.Spec.Policies, r.placement.Spec.Policies[0]) {
			continue
		}
		if _, listed := shareOf(n.placement, at.name); !listed && (!n.caughtUp || n.progress.leaving.Has(at.name)) {
			return "stays until " + key.String() + " has gone", nil
		} else if listed && grace > 0 {
			c.plans.AddAfter(r.key, grace)
			return "stays while " + key.String() + " may be about to move too", nil
		}
	}
	return "", nil
}

func (c *controller) prerequisites(d *decision, member string) []applier.Key {
	var needs []applier.Key
	if d.key.Namespace != "" {
		needs = append(needs, applier.NamespaceKey(d.key.Namespace))
	}
	if strings.Contains(d.key.Group, ".") { // as the group of every CRD does
		if mapping, err := c.mapper.RESTMapping(d.key.GroupKind(), d.typ.Kind.Version); err == nil {
			needs = append(needs, applier.CRDKey(mapping.Resource.GroupResource()))
		}
	}
	return append(needs, d.dependenciesOn(member)...)
}

// awaitedLimit names a quota or a limit range that a workload waits for. Those bound only the Pods that come after them.
func (c *controller) awaitedLimit(ctx context.Context, r *round, member string) (string, error) {
	if r.key.Namespace == "" || !r.typ.IsWorkload() && !r.typ.IsCustom() && !r.holdsData() {
		return "", nil
	}
	limits, known := c.Sources.Referrers(policies.NamespaceKey(r.key.Namespace))
	if !known {
		return "", worker.ErrNotYet
	}
	for _, limit := range limits {
		if coming, err := c.isLimitOnItsWay(ctx, r, applier.Key(limit), member); coming || err != nil {
			return "waits for " + applier.Key(limit).String(), err
		}
	}
	return "", nil
}

// isLimitOnItsWay does not wait for one that a cluster-wide policy or a Guardrail keeps from the member.
func (c *controller) isLimitOnItsWay(ctx context.Context, r *round, limit applier.Key, member string) (bool, error) {
	n, err := c.neighbour(ctx, r.key, limit)
	if err != nil || n.object == nil {
		return false, err
	}
	if share, listed := shareOf(n.placement, member); listed {
		if share.Hold != "" {
			return false, nil
		}
		return c.isOnItsWay(ctx, r, limit, member)
	}
	source, err := r.set.Source(ctx, n.object, r.namespace, r.now)
	cluster := r.stops[member].cluster
	if err != nil || cluster == nil {
		return false, nil //nolint:nilerr // its Placement has the error
	}
	if intent, err := source.WithoutTenants().Intent(ctx); err != nil || intent.Escort == policies.NoEscort {
		return n.placement == nil, nil //nolint:nilerr // likewise
	}
	return gate.New(source, r.hub).Judge(r.metered(ctx), gate.Request{Member: cluster}).Refusal() == nil, nil
}

// followsNamespace reports whether an object is a limit that no cluster-wide policy has the last word on.
func (c *controller) followsNamespace(ctx context.Context, d *decision) (bool, error) {
	if !d.typ.IsLimit() || d.object == nil {
		return false, nil
	}
	namespace := &corev1.Namespace{}
	if err := c.cache.Get(ctx, client.ObjectKey{Name: d.key.Namespace}, namespace, client.UnsafeDisableDeepCopy); err != nil {
		return false, cmp.Or(client.IgnoreNotFound(err), worker.ErrNotYet)
	}
	source, err := d.set.Source(ctx, d.object, namespace, d.now)
	if err != nil {
		return false, nil //nolint:nilerr // its Placement has the error
	}
	intent, _ := source.WithoutTenants().Intent(ctx) // likewise
	return intent.Escort == policies.EscortsNamespace, nil
}

// neighbour is another object, as far as a waiting one needs to know it.
type neighbour struct {
	object    *unstructured.Unstructured
	placement *v1alpha1.Placement
	progress  *progress
	// caughtUp says that progress was made from this object and this Placement.
	caughtUp bool
}

func (c *controller) neighbour(ctx context.Context, waiter, key applier.Key) (n neighbour, err error) {
	n.progress = c.board.await(waiter, key)
	n.placement, err = c.placementOf(ctx, key)
	n.object, _ = c.Sources.Get(key.GroupKind(), key.Namespace, key.Name)
	n.caughtUp = n.progress != nil && n.progress.inputs == inputsOf(n.placement, n.object)
	return n, err
}

// isOnItsWay reports whether celfed is going to deliver need to a member, and has not yet. What it
// will never deliver is not waited for: the member may have its own, or the reference be optional.
func (c *controller) isOnItsWay(ctx context.Context, r *round, need applier.Key, member string) (bool, error) {
	d := r.decision
	if typ := d.set.Type(need.GroupKind()); typ == nil || !typ.Enabled {
		return false, nil
	}
	n, err := c.neighbour(ctx, d.key, need)
	if err != nil {
		return false, err
	}
	_, listed := shareOf(n.placement, member)
	if listed && (!n.caughtUp || n.progress.unsure) {
		r.situation.unsure = true
	}
	switch {
	case n.object == nil:
		// A Placement without a source is one whose kind is not cached yet, or is about to go.
		return listed && !n.caughtUp, nil
	case n.object.GetDeletionTimestamp() != nil || !d.set.Placeable(ctx, n.object):
		return false, nil
	case !listed:
		return !need.IsCRD() && c.followsDependants(ctx, d, n), nil
	case slices.Contains(dependenciesOf(n.placement, member), d.key):
		return false, nil // they need each other
	case !n.caughtUp:
		return true, nil
	case n.progress.undecided && !isUnscheduled(n.placement) && !isHandWritten(n.placement):
		return true, nil // an edit that came with this one is still with the scheduler
	default:
		return !n.progress.present.Has(member), nil
	}
}

// followsDependants reports whether the scheduler sends an object wherever it is needed.
func (c *controller) followsDependants(ctx context.Context, d *decision, n neighbour) bool {
	if n.placement != nil && isHandWritten(n.placement) {
		return false
	}
	intent, err := c.intentOf(ctx, d, n.object)
	return err != nil || intent.FollowsDependants()
}

func (c *controller) intentOf(ctx context.Context, d *decision, object *unstructured.Unstructured) (policies.Intent, error) {
	var namespace *corev1.Namespace
	if name := object.GetNamespace(); name != "" {
		namespace = &corev1.Namespace{}
		if err := c.cache.Get(ctx, client.ObjectKey{Name: name}, namespace, client.UnsafeDisableDeepCopy); err != nil {
			return policies.Intent{}, err
		}
	}
	source, err := d.set.Source(ctx, object, namespace, d.now)
	if err != nil {
		return policies.Intent{}, err
	}
	meter := engine.NewMeter(ctx, scheduler.Budget(c.members.count()))
	intent, err := source.Intent(meter)
	if meter.Exhausted() {
		return policies.Intent{}, engine.ErrMeterExhausted
	}
	return intent, err
}

// isStillNeeded reports whether a copy that is no longer wanted must stay for one of its users: one
// that is leaving, runs an old revision, or is about to get it back. A user that is as it should be
// does not keep alive what somebody has chosen to take away.
func (c *controller) isStillNeeded(ctx context.Context, d *decision, user applier.Key, member string) (bool, error) {
	n, err := c.neighbour(ctx, d.key, user)
	switch {
	case err != nil:
		return true, err
	case !n.caughtUp || !n.progress.upToDate.Has(member):
		return true, nil
	case d.object == nil || !slices.Contains(dependenciesOf(n.placement, member), d.key):
		return false, nil
	default:
		return c.followsDependants(ctx, d, neighbour{object: d.object, placement: d.placement}), nil
	}
}

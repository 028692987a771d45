package membership

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/policies"
)

// leavingFinalizer keeps a deleted MemberCluster, which the scheduler empties, until Leave is done with it.
const leavingFinalizer = v1alpha1.KeyPrefix + "leaving"

// LeaveOptions say how a member leaves.
type LeaveOptions struct {
	Name string
	// Keep leaves the copies on the member, where they go on running.
	Keep bool
	// Force removes the member from the hub without contacting it.
	Force bool
	// Wait is how long the copies get to move away.
	Wait time.Duration
	// Progress, if set, is told how many Placements are still on the member, whenever that changes.
	Progress func(remaining int)
}

// Leave takes a member out of the fleet, and returns what it deleted. member is not used with Force.
// If it stops half-way, or was forced, running it again does the rest.
func Leave(ctx context.Context, hubConfig, memberConfig *rest.Config, opts LeaveOptions) ([]Change, error) {
	l := &leaver{LeaveOptions: opts}
	if err := l.prepare(ctx, hubConfig, memberConfig); err != nil {
		return nil, refusal(err)
	}
	if l.existing != nil {
		if err := l.stopDelivery(ctx); err != nil {
			return nil, err
		}
	}
	if err := l.run(ctx); err != nil {
		return nil, fmt.Errorf("%w; run the command again to do the rest", err)
	}
	if l.existing == nil {
		return l.changes(), nil
	}
	return l.changes(), l.hub.editMember(ctx, l.Name, func(m *v1alpha1.MemberCluster) { controllerutil.RemoveFinalizer(m, leavingFinalizer) })
}

// leaver is one run of Leave.
type leaver struct {
	LeaveOptions
	plan
	hub      *cluster
	hubID    string
	existing *v1alpha1.MemberCluster // nil if only leftovers remain
}

func (l *leaver) prepare(ctx context.Context, hubConfig, memberConfig *rest.Config) error {
	hub, described, err := connectHub(ctx, hubConfig)
	if err != nil {
		return err
	}
	l.hub, l.hubID = hub, described.ID
	if l.existing, err = hub.member(ctx, l.Name); err != nil {
		return err
	}
	if !l.Force {
		if err := l.planMember(ctx, memberConfig); err != nil {
			return err
		}
	}
	n := names(l.Name)
	// The identity goes by name, since not every hub has a controller that empties namespaces.
	err = l.disown(ctx, hub, &corev1.Secret{ObjectMeta: pushSecret(l.Name)}, &rbacv1.RoleBinding{ObjectMeta: n.within(fleet.AccountName)},
		&corev1.ServiceAccount{ObjectMeta: n.within(fleet.AccountName)}, &corev1.Namespace{ObjectMeta: n.namespace()})
	switch {
	case err != nil:
		return err
	case l.existing != nil:
		l.steps = append(l.steps, &step{on: hub, before: l.existing})
	case len(l.steps) == 0:
		return fmt.Errorf("the hub has no member %q", l.Name)
	}
	if err := l.check(ctx, false); err != nil || l.existing == nil || l.Keep || l.Force {
		return err
	}
	return l.checkMovable(ctx)
}

func (l *leaver) planMember(ctx context.Context, config *rest.Config) error {
	member, err := connectMember(ctx, config)
	if err != nil {
		return fmt.Errorf("%w (--force removes a member that is gone)", err)
	}
	if l.existing != nil {
		if err := member.checkIs(l.existing); err != nil {
			return err
		}
	}
	if err := l.unbind(ctx, member, l.Name, nil); err != nil {
		return err
	}
	l.steps = slices.DeleteFunc(l.steps, l.isForeign)
	n := names(l.Name)
	return l.disown(ctx, member,
		&rbacv1.ClusterRoleBinding{ObjectMeta: n.namespace()}, &rbacv1.ClusterRole{ObjectMeta: n.namespace()},
		&rbacv1.ClusterRoleBinding{ObjectMeta: n.observer()}, &rbacv1.ClusterRole{ObjectMeta: n.observer()},
		&corev1.Secret{ObjectMeta: n.within(fleet.HubSecretName)}, &corev1.ServiceAccount{ObjectMeta: n.within(fleet.AccountName)},
		&corev1.Namespace{ObjectMeta: n.namespace()})
}

// disown plans to delete those of the objects that joining this hub made.
func (l *leaver) disown(ctx context.Context, on *cluster, named ...client.Object) error {
	if CheckName(l.Name) != nil {
		return nil // a hand-written member may have a name that no join could
	}
	for _, obj := range named {
		if err := l.unwant(ctx, on, obj); err != nil {
			return err
		}
	}
	l.steps = slices.DeleteFunc(l.steps, l.isForeign)
	return nil
}

func (l *leaver) isForeign(s *step) bool { return s.before.GetLabels()[hubLabel] != l.hubID }

// checkMovable refuses to begin a departure, which cannot be called off, that is known never to end.
func (l *leaver) checkMovable(ctx context.Context) error {
	residents, err := l.hub.residents(ctx, l.Name)
	if err != nil || len(residents) == 0 {
		return err
	}
	if l.existing.Spec.Paused {
		return fmt.Errorf("%s is paused, so nothing can be withdrawn from it: resume it, or leave with --keep", l.Name)
	}
	if meta.IsStatusConditionFalse(l.existing.Status.Conditions, v1alpha1.ConditionReady) {
		return fmt.Errorf("%s is not Ready, so nothing can be withdrawn from it: leave with --keep or --force", l.Name)
	}
	if i := slices.IndexFunc(residents, func(r resident) bool { return r.pinned }); i >= 0 {
		return fmt.Errorf("the hand-written Placement %s names %s: change it first, or leave with --keep", residents[i].placement, l.Name)
	}
	if i := slices.IndexFunc(residents, func(r resident) bool { return r.hasData && r.delivered }); i >= 0 && !l.abandonsData() {
		return fmt.Errorf("%s has its data on %s: run `celfed drain %[2]s --abandon-data` first, or leave with --keep", residents[i].target, l.Name)
	}
	if i := slices.IndexFunc(residents, func(r resident) bool { return r.delivered && !reaches(l.existing, r.target) }); i >= 0 {
		return fmt.Errorf("celfed's role on %s no longer reaches the copy of %s: join again with wider limits first, or leave with --keep", l.Name, residents[i].target)
	}
	return nil
}

func (l *leaver) abandonsData() bool {
	return slices.ContainsFunc(l.existing.Spec.Taints, func(t corev1.Taint) bool {
		return t.Key == v1alpha1.DrainedTaintKey && t.Value == v1alpha1.AbandonData
	})
}

// reaches goes by the member's status for types, which lists only those within its limits.
func reaches(member *v1alpha1.MemberCluster, key policies.Key) bool {
	lists := func(api v1alpha1.ServedAPI) bool {
		return schema.FromAPIVersionAndKind(api.APIVersion, "").Group == key.Group && slices.Contains(api.Kinds, key.Kind)
	}
	return key.IsWithin(member.Spec.Limits) && (len(member.Spec.Limits.Types) == 0 || slices.ContainsFunc(member.Status.APIs, lists))
}

// stopDelivery returns when the hub has nothing more to write to the member.
func (l *leaver) stopDelivery(ctx context.Context) error {
	if l.Keep || l.Force {
		return l.hub.editMember(ctx, l.Name, func(m *v1alpha1.MemberCluster) { m.Spec.Paused = true })
	}
	err := l.hub.editMember(ctx, l.Name, func(m *v1alpha1.MemberCluster) {
		if m.DeletionTimestamp == nil {
			controllerutil.AddFinalizer(m, leavingFinalizer)
		}
	})
	if err == nil {
		err = l.hub.failed("delete MemberCluster "+l.Name, turn(ctx, l.hub, l.existing, nil))
	}
	if err != nil {
		return err
	}
	if err = l.hub.awaitEmpty(ctx, l.Name, DrainOptions{AbandonData: l.abandonsData(), Wait: l.Wait, Progress: l.Progress}); err != nil && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w\nit is still leaving: run the command again to wait on, or with --keep to leave these behind", err)
	}
	return err
}

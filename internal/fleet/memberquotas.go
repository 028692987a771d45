package fleet

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/api/v1alpha1"
)

// byMember is the cache's index of MemberQuotas.
const byMember = "member"

// keepQuotas writes the member's MemberQuotas. Those that it could not read stay as they are.
func (p *memberProber) keepQuotas(ctx context.Context, member *v1alpha1.MemberCluster) {
	reported, known := p.agent.quotas, true
	if member.Spec.Mode != v1alpha1.ModePull {
		reported, known = p.observer.Quotas()
	}
	if !known {
		return
	}
	if err := p.writeQuotas(ctx, member, reported); err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot write the member's quotas")
	}
}

func (p *memberProber) writeQuotas(ctx context.Context, member *v1alpha1.MemberCluster, reported map[string]v1alpha1.MemberQuotaSpec) error {
	var stored v1alpha1.MemberQuotaList
	if err := p.members.List(ctx, &stored, client.MatchingFields{byMember: member.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	wanted := maps.Clone(reported)
	maps.DeleteFunc(wanted, func(namespace string, _ v1alpha1.MemberQuotaSpec) bool {
		only := member.Spec.Limits.Namespaces
		return len(only) > 0 && !slices.Contains(only, namespace)
	})
	var failures []error
	for i := range stored.Items {
		quota := &stored.Items[i]
		switch spec, stays := wanted[quota.Namespace]; {
		case !stays:
			failures = append(failures, p.hub.Delete(ctx, quota.DeepCopy()))
		case !equality.Semantic.DeepEqual(quota.Spec, spec):
			failures = append(failures, p.hub.Update(ctx, &v1alpha1.MemberQuota{ObjectMeta: *quota.ObjectMeta.DeepCopy(), Spec: *spec.DeepCopy()}))
		}
		delete(wanted, quota.Namespace)
	}
	for name, spec := range wanted {
		var namespace corev1.Namespace
		err := p.members.Get(ctx, client.ObjectKey{Name: name}, &namespace, client.UnsafeDisableDeepCopy)
		if err == nil && namespace.DeletionTimestamp == nil {
			err = p.hub.Create(ctx, &v1alpha1.MemberQuota{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: member.Name}, Spec: *spec.DeepCopy()})
		}
		failures = append(failures, err)
	}
	// A namespace that the hub lacks needs none, and the next probe makes up for a cache that was behind.
	return errors.Join(slices.DeleteFunc(failures, func(err error) bool {
		return apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) ||
			apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
	})...)
}

// forgetQuotas deletes the MemberQuotas of the members that have gone.
func (p *prober) forgetQuotas(ctx context.Context, members []v1alpha1.MemberCluster) error {
	var stored v1alpha1.MemberQuotaList
	if err := p.members.List(ctx, &stored, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	names := sets.New[string]()
	for i := range members {
		names.Insert(members[i].Name)
	}
	for i := range stored.Items {
		if quota := &stored.Items[i]; !names.Has(quota.Name) {
			if err := p.hub.Delete(ctx, quota.DeepCopy()); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

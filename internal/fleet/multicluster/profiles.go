package multicluster

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	inventory "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

// The limits of a ClusterProfile's properties.
const (
	longestPropertyName  = 253
	longestPropertyValue = 1024
)

// publisher keeps a ClusterProfile in celfed-system for each member that is not another manager's.
type publisher struct{ client.Client }

// byName has an object stand for the member of its name.
func byName() handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: obj.GetName()}}}
	})
}

// settled leaves a lost race to the event that the winner's write brings.
func settled(err error) (reconcile.Result, error) {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		err = nil
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

func setupPublisher(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).Named("cluster-profiles").
		For(&v1alpha1.MemberCluster{}).Watches(&inventory.ClusterProfile{}, byName()).
		Complete(worker.Reconciler(publisher{mgr.GetClient()}))
}

func (p publisher) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var member v1alpha1.MemberCluster
	if err := p.Get(ctx, request.NamespacedName, &member); client.IgnoreNotFound(err) != nil {
		return settled(err)
	}
	profile := &inventory.ClusterProfile{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: request.Name}}
	if err := p.Get(ctx, client.ObjectKeyFromObject(profile), profile); client.IgnoreNotFound(err) != nil {
		return settled(err)
	}
	exists, wanted := profile.UID != "", member.UID != "" && member.Spec.Mode != v1alpha1.ModeExternal
	switch {
	case exists && profile.Spec.ClusterManager.Name != managerName, !exists && !wanted:
		return settled(nil)
	case !wanted:
		return settled(p.Delete(ctx, profile))
	default:
		return settled(p.publish(ctx, &member, profile))
	}
}

func (p publisher) publish(ctx context.Context, member *v1alpha1.MemberCluster, profile *inventory.ClusterProfile) (err error) {
	stored := profile.DeepCopy()
	profile.Labels = labels.Merge(member.Labels, labels.Set{inventory.LabelClusterManagerKey: managerName})
	profile.Spec = inventory.ClusterProfileSpec{DisplayName: member.Name, ClusterManager: inventory.ClusterManager{Name: managerName}}
	if stored.UID == "" {
		err = p.Create(ctx, profile)
	} else if !equality.Semantic.DeepEqual(stored, profile) {
		err = p.Update(ctx, profile)
	}
	status := profileStatus(member, profile)
	if err != nil || equality.Semantic.DeepEqual(profile.Status, status) {
		return err
	}
	profile.Status = status
	return p.Status().Update(ctx, profile)
}

// profileStatus keeps what others have added to a profile: access providers, and conditions of their own.
func profileStatus(member *v1alpha1.MemberCluster, profile *inventory.ClusterProfile) inventory.ClusterProfileStatus {
	status := *profile.Status.DeepCopy()
	status.Version.Kubernetes, status.Properties = member.Status.KubernetesVersion, nil
	for _, name := range slices.Sorted(maps.Keys(member.Status.Properties)) {
		if value := member.Status.Properties[name]; fits(name, longestPropertyName) && fits(value, longestPropertyValue) {
			status.Properties = append(status.Properties, inventory.Property{Name: name, Value: value})
		}
	}
	if ready := meta.FindStatusCondition(member.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		healthy := *ready
		healthy.Type, healthy.ObservedGeneration = inventory.ClusterConditionControlPlaneHealthy, profile.Generation
		meta.SetStatusCondition(&status.Conditions, healthy)
	}
	return status
}

func fits(text string, longest int) bool {
	return text != "" && utf8.RuneCountInString(text) <= longest
}

package multicluster

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	inventory "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

const (
	// profileAnnotation is the namespace of the ClusterProfile that a member was made from.
	profileAnnotation = v1alpha1.KeyPrefix + "cluster-profile-namespace"
	// takenLabelsAnnotation lists the labels that came from it, as opposed to an administrator's.
	takenLabelsAnnotation = v1alpha1.KeyPrefix + "cluster-profile-labels"
)

// importer keeps an External member for each accepted ClusterProfile. A member that it did not make,
// or that has joined since, is never changed.
type importer struct {
	client.Client
	imports []Import
}

func setupImporter(mgr manager.Manager, imports []Import) error {
	return builder.ControllerManagedBy(mgr).Named("cluster-profile-import").
		For(&v1alpha1.MemberCluster{}).Watches(&inventory.ClusterProfile{}, byName()).
		Complete(worker.Reconciler(importer{mgr.GetClient(), imports}))
}

func isImported(member *v1alpha1.MemberCluster) bool {
	return member.Spec.Mode == v1alpha1.ModeExternal && member.Annotations[profileAnnotation] != ""
}

func (i importer) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	member := &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: request.Name}}
	if err := i.Get(ctx, request.NamespacedName, member); client.IgnoreNotFound(err) != nil || err == nil && !isImported(member) {
		return settled(err)
	}
	profile, from, err := i.accepted(ctx, request.Name)
	switch {
	case err != nil, profile == nil && member.UID == "":
		return settled(err)
	case profile == nil, member.UID != "" && member.Annotations[profileAnnotation] != profile.Namespace:
		// Another namespace's profile is another cluster, which must not inherit this one's labels.
		return settled(i.Delete(ctx, member, client.Preconditions{ResourceVersion: &member.ResourceVersion}))
	default:
		return settled(i.follow(ctx, member, profile, from))
	}
}

// accepted returns nil if no ClusterProfile of that name is to be a member.
func (i importer) accepted(ctx context.Context, name string) (*inventory.ClusterProfile, Import, error) {
	for _, from := range i.imports {
		profile := &inventory.ClusterProfile{}
		if err := i.Get(ctx, client.ObjectKey{Namespace: from.Namespace, Name: name}, profile); client.IgnoreNotFound(err) != nil {
			return nil, from, err
		} else if err == nil && profile.Spec.ClusterManager.Name != managerName {
			return profile, from, nil
		}
	}
	return nil, Import{}, nil
}

func (i importer) follow(ctx context.Context, member *v1alpha1.MemberCluster, profile *inventory.ClusterProfile, from Import) (err error) {
	stored := member.DeepCopy()
	takeLabels(member, profile, from)
	if stored.UID == "" {
		metav1.SetMetaDataAnnotation(&member.ObjectMeta, profileAnnotation, profile.Namespace)
		member.Spec.Mode = v1alpha1.ModeExternal
		member.Spec.Taints = []corev1.Taint{{Key: v1alpha1.ExternalTaintKey, Effect: corev1.TaintEffectNoSchedule}}
		err = i.Create(ctx, member)
	} else if !equality.Semantic.DeepEqual(stored, member) {
		err = i.Update(ctx, member)
	}
	status := memberStatus(profile, member)
	if err != nil || equality.Semantic.DeepEqual(member.Status, status) {
		return err
	}
	member.Status = status
	return i.Status().Update(ctx, member)
}

// takeLabels never overwrites a label that an administrator gave the member.
func takeLabels(member *v1alpha1.MemberCluster, profile *inventory.ClusterProfile, from Import) {
	for key := range strings.SplitSeq(member.Annotations[takenLabelsAnnotation], ",") {
		delete(member.Labels, key)
	}
	var taken []string
	for _, key := range slices.Sorted(maps.Keys(profile.Labels)) {
		if _, own := member.Labels[key]; from.trusts(key) && !own && !strings.HasPrefix(key, v1alpha1.KeyPrefix) {
			metav1.SetMetaDataLabel(&member.ObjectMeta, key, profile.Labels[key])
			taken = append(taken, key)
		}
	}
	metav1.SetMetaDataAnnotation(&member.ObjectMeta, takenLabelsAnnotation, strings.Join(taken, ","))
}

// memberStatus has no capacity and no list of types, so the member fits and serves everything.
func memberStatus(profile *inventory.ClusterProfile, member *v1alpha1.MemberCluster) v1alpha1.MemberClusterStatus {
	status := v1alpha1.MemberClusterStatus{
		Conditions: slices.Clone(member.Status.Conditions), KubernetesVersion: profile.Status.Version.Kubernetes, Properties: map[string]string{},
	}
	for _, property := range profile.Status.Properties {
		status.Properties[property.Name] = property.Value
	}
	ready := metav1.Condition{Status: metav1.ConditionFalse, Reason: "Unreported", Message: "its ClusterProfile has no ControlPlaneHealthy condition"}
	if healthy := meta.FindStatusCondition(profile.Status.Conditions, inventory.ClusterConditionControlPlaneHealthy); healthy != nil {
		ready = metav1.Condition{Status: healthy.Status, Reason: healthy.Reason, Message: healthy.Message}
	}
	ready.Type, ready.ObservedGeneration = v1alpha1.ConditionReady, member.Generation
	meta.SetStatusCondition(&status.Conditions, ready)
	return status
}

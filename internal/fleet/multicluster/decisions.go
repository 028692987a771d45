package multicluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	inventory "sigs.k8s.io/cluster-inventory-api/apis/v1alpha2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/worker"
)

const (
	// sliceSize is the most clusters that one PlacementDecision holds.
	sliceSize = 100
	// placementAnnotation names the Placement behind a PlacementDecision, which a label may be too short for.
	placementAnnotation = v1alpha1.KeyPrefix + "placement"
)

// announcer keeps the PlacementDecisions of each generated Placement that asks for them.
type announcer struct {
	client.Client
	hubID string
}

func setupDecisions(mgr manager.Manager, hubID string) error {
	a := announcer{mgr.GetClient(), hubID}
	published := predicate.NewPredicateFuncs(a.isPublished)
	published.UpdateFunc = func(e event.UpdateEvent) bool {
		return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() && (a.isPublished(e.ObjectOld) || a.isPublished(e.ObjectNew))
	}
	// A member that joins after it was imported gets a ClusterProfile of celfed's.
	moved := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		DeleteFunc: func(event.DeleteEvent) bool { return false },
		UpdateFunc: func(e event.UpdateEvent) bool { return profileNamespace(e.ObjectOld) != profileNamespace(e.ObjectNew) },
	}
	return builder.ControllerManagedBy(mgr).Named("placement-decisions").
		For(&v1alpha1.Placement{}, builder.WithPredicates(published)).
		Watches(&inventory.PlacementDecision{}, handler.EnqueueRequestsFromMapFunc(a.placementOf)).
		Watches(&v1alpha1.MemberCluster{}, handler.EnqueueRequestsFromMapFunc(a.allPlacements), builder.WithPredicates(moved)).
		Complete(worker.Reconciler(a))
}

func (a announcer) isPublished(obj client.Object) bool {
	placement, ok := obj.(*v1alpha1.Placement)
	return ok && placement.Spec.Publish != "" && placement.Labels[v1alpha1.ManagedByLabel] == a.hubID
}

func profileNamespace(obj client.Object) string {
	if member, ok := obj.(*v1alpha1.MemberCluster); ok && isImported(member) {
		return member.Annotations[profileAnnotation]
	}
	return v1alpha1.SystemNamespace
}

func (a announcer) placementOf(_ context.Context, decision client.Object) []reconcile.Request {
	name := decision.GetAnnotations()[placementAnnotation]
	if name == "" || decision.GetLabels()[v1alpha1.ManagedByLabel] != a.hubID {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: decision.GetNamespace(), Name: name}}}
}

func (a announcer) allPlacements(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
	var decisions inventory.PlacementDecisionList
	if err := a.List(ctx, &decisions, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list PlacementDecisions")
	}
	for i := range decisions.Items {
		requests = append(requests, a.placementOf(ctx, &decisions.Items[i])...)
	}
	return requests
}

func (a announcer) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var placement v1alpha1.Placement
	var stored inventory.PlacementDecisionList
	var members v1alpha1.MemberClusterList
	ours := client.MatchingLabels{v1alpha1.ManagedByLabel: a.hubID, inventory.DecisionKeyLabel: decisionKey(request.Name)}
	if err := errors.Join(
		client.IgnoreNotFound(a.Get(ctx, request.NamespacedName, &placement)),
		a.List(ctx, &stored, client.InNamespace(request.Namespace), ours),
		a.List(ctx, &members, client.UnsafeDisableDeepCopy),
	); err != nil {
		return reconcile.Result{}, err
	}
	var wanted []*inventory.PlacementDecision
	if a.isPublished(&placement) {
		wanted = decisionsOf(&placement, members.Items)
	}
	return settled(a.write(ctx, wanted, stored.Items))
}

// write deletes last, so that no cluster is missing from every slice in between.
func (a announcer) write(ctx context.Context, wanted []*inventory.PlacementDecision, stored []inventory.PlacementDecision) error {
	for _, want := range wanted {
		var err error
		if i := slices.IndexFunc(stored, func(d inventory.PlacementDecision) bool { return d.Name == want.Name }); i < 0 {
			err = a.Create(ctx, want)
		} else {
			has := stored[i]
			if stored = slices.Delete(stored, i, i+1); !equality.Semantic.DeepEqual(has.Decisions, want.Decisions) {
				has.Decisions = want.Decisions
				err = a.Update(ctx, &has)
			}
		}
		if err != nil {
			return err
		}
	}
	for i := range stored {
		if err := a.Delete(ctx, &stored[i]); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// decisionKey is the Placement's name, as far as a label can hold it.
func decisionKey(placement string) string {
	if len(placement) <= validation.LabelValueMaxLength {
		return placement
	}
	sum := sha256.Sum256([]byte(placement))
	suffix := hex.EncodeToString(sum[:8])
	return placement[:validation.LabelValueMaxLength-len(suffix)] + suffix
}

// decisionsOf returns at least one slice, since choosing no cluster is a decision too.
func decisionsOf(placement *v1alpha1.Placement, members []v1alpha1.MemberCluster) []*inventory.PlacementDecision {
	imported := map[string]string{}
	for i := range members {
		imported[members[i].Name] = profileNamespace(&members[i])
	}
	key, shares := decisionKey(placement.Name), placement.Spec.Clusters
	var all []*inventory.PlacementDecision
	for start := 0; start == 0 || start < len(shares); start += sliceSize {
		index := strconv.Itoa(start / sliceSize)
		decision := &inventory.PlacementDecision{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: placement.Namespace, Name: key + "-" + index,
				Labels: map[string]string{
					v1alpha1.ManagedByLabel:     placement.Labels[v1alpha1.ManagedByLabel],
					inventory.PlacementKeyLabel: key, inventory.DecisionKeyLabel: key, inventory.DecisionIndexLabel: index,
				},
				Annotations: map[string]string{placementAnnotation: placement.Name},
			},
			SchedulerName: managerName,
			Decisions:     []inventory.ClusterDecision{}, // null is refused
		}
		for _, share := range shares[start:min(start+sliceSize, len(shares))] {
			chosen := inventory.ClusterDecision{ClusterProfileRef: inventory.ClusterProfileReference{
				Name: share.Name, Namespace: cmp.Or(imported[share.Name], v1alpha1.SystemNamespace),
			}}
			if share.Hold != "" {
				chosen.Reason = "held: " + share.Hold
			}
			decision.Decisions = append(decision.Decisions, chosen)
		}
		all = append(all, decision)
	}
	return all
}

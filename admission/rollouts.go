package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/window"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// verbApprove on a ClusterPlacementPolicy lets a user act in its name. A RoleBinding gives that for one namespace.
const verbApprove = "approve"

const platformsStage cause = "which an action in that policy's name takes"

// checkAction holds a RolloutAction to its author, and returns the permissions that it takes.
func (r *review) checkAction(spec *v1alpha1.RolloutActionSpec) []need {
	if spec.By != r.User.Username {
		r.deny(metav1.StatusReasonInvalid, "spec.by", fmt.Sprintf("must be your user name, %q", r.User.Username))
	}
	if spec.Automatic {
		r.deny(metav1.StatusReasonInvalid, "spec.automatic", "only celfed sets it")
	}
	r.checkNamespaceOf(spec.Target)
	if spec.ClusterPolicy == "" {
		return r.scope().targetNeeds(spec.Target, "update")
	}
	needs := []need{r.approverNeed(spec.ClusterPolicy)}
	if spec.Stage == "" { // an approver need not be able to edit, and so may not pause or undo
		needs = append(needs, r.scope().targetNeeds(spec.Target, "update")...)
	}
	return needs
}

func (r *review) approverNeed(policy string) need {
	resource := v1alpha1.GroupVersion.WithResource("clusterplacementpolicies").GroupResource()
	return need{verb: verbApprove, resource: resource, namespace: r.key.Namespace, name: policy, because: platformsStage}
}

// checkActionRemoval keeps a tenant from ending a pause or an undo that is in the platform's name.
func (r *review) checkActionRemoval(ctx context.Context) error {
	policy, _, _ := unstructured.NestedString(r.OldObject.Object, "spec", "clusterPolicy")
	if stage, _, _ := unstructured.NestedString(r.OldObject.Object, "spec", "stage"); policy == "" || stage != "" {
		return nil // an approval is on record, and outlasts its action
	}
	// Read live, since the namespace controller may see the deletion before the cache does.
	var namespace corev1.Namespace
	if err := r.hub.Live.Get(ctx, client.ObjectKey{Name: r.key.Namespace}, &namespace); err != nil || namespace.DeletionTimestamp != nil {
		return client.IgnoreNotFound(err)
	}
	return r.authorize(ctx, []need{r.approverNeed(policy)})
}

// adviseOnAction warns of one that would do nothing. It does not refuse, since the status may lag behind an apply.
func (r *review) adviseOnAction(ctx context.Context, spec *v1alpha1.RolloutActionSpec) error {
	key := scheduler.ActionKey(&v1alpha1.RolloutAction{ObjectMeta: metav1.ObjectMeta{Namespace: r.key.Namespace}, Spec: *spec})
	p, err := r.placementOf(ctx, key)
	switch {
	case err != nil:
		return err
	case p == nil:
		r.warnf("%s has no Placement yet", key.Short())
	case !spec.CountsFor(p):
		r.warnf("this will not count: %s is the platform's, so an action on it needs spec.clusterPolicy", key.Short())
	case spec.Action == v1alpha1.ActionPause:
	case p.Status.Rollout == nil:
		r.warnf("%s has no rollout", key.Short())
	default:
		r.warnOfUnknownParts(key, spec, p.Status.Rollout)
	}
	return nil
}

func (r *review) warnOfUnknownParts(key policies.Key, spec *v1alpha1.RolloutActionSpec, status *v1alpha1.RolloutStatus) {
	for _, named := range [][2]string{{"revision", spec.Revision}, {"to", spec.To}} {
		if id := named[1]; id != "" && !slices.ContainsFunc(status.History, func(known v1alpha1.RevisionStatus) bool { return known.ID == id }) {
			r.warnf("spec.%s: %s has no revision with the ID %q; its latest is %s", named[0], key.Short(), id, status.Revision)
		}
	}
	named := slices.DeleteFunc(slices.Clone(status.Stages), func(stage v1alpha1.StageStatus) bool { return stage.Name != spec.Stage })
	switch {
	case spec.Stage == "":
	case len(named) == 0:
		r.warnf("spec.stage: %s has no stage %q; it has %s", key.Short(), spec.Stage, cmp.Or(strings.Join(status.StageNames(), ", "), "none"))
	case !slices.ContainsFunc(named, func(stage v1alpha1.StageStatus) bool { return stage.ClusterPolicy == spec.ClusterPolicy }):
		r.warnf("this will not count: for stage %s of %s, spec.clusterPolicy must be %q", spec.Stage, key.Short(), named[0].ClusterPolicy)
	}
}

// placementOf returns the Placement that governs an object, or nil. A generated one is there only if it does.
func (r *review) placementOf(ctx context.Context, key policies.Key) (*v1alpha1.Placement, error) {
	found := &v1alpha1.Placement{}
	if err := r.hub.Live.Get(ctx, key.PlacementName(), found); !apierrors.IsNotFound(err) {
		return found, err
	}
	var written v1alpha1.PlacementList
	byHand, _ := labels.Parse("!" + v1alpha1.ManagedByLabel) // a constant
	if err := r.hub.Live.List(ctx, &written, client.InNamespace(r.key.Namespace), client.MatchingLabelsSelector{Selector: byHand}); err != nil {
		return nil, fmt.Errorf("listing Placements: %w", err)
	}
	found = nil
	for i := range written.Items {
		if p := &written.Items[i]; scheduler.TargetKey(p) == key && (found == nil || scheduler.Supersedes(p, found)) {
			found = p
		}
	}
	return found, nil
}

func (r *review) checkWindows(rollout *v1alpha1.Rollout) {
	for _, problem := range window.Check(rollout) {
		r.deny(metav1.StatusReasonInvalid, problem.Field, problem.Message)
	}
}

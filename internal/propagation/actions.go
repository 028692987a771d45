package propagation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/history"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

const (
	// automaticAuthor is the `by` of an Undo that celfed makes.
	automaticAuthor = "celfed"
	// strayLife is how long an approval or an undo waits for a revision that the history does not have.
	strayLife = 24 * time.Hour
)

// actionsOn returns those that count for an object, the oldest first. They are read-only.
func (c *controller) actionsOn(ctx context.Context, d *decision) (actions []*v1alpha1.RolloutAction, err error) {
	var all v1alpha1.RolloutActionList
	if err := c.cache.List(ctx, &all, client.MatchingFields{targetIndex: indexValue(d.key)}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing RolloutActions: %w", err)
	}
	for i := range all.Items {
		if all.Items[i].Spec.CountsFor(d.placement) {
			actions = append(actions, &all.Items[i])
		}
	}
	slices.SortFunc(actions, func(a, b *v1alpha1.RolloutAction) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	return actions, nil
}

func pauseIn(rules []v1alpha1.Rollout) string {
	for _, rule := range rules {
		if rule.Paused && rule.Policy != nil {
			return "the rollout is paused in " + rule.Policy.Kind + " " + rule.Policy.Name
		} else if rule.Paused {
			return "the rollout is paused"
		}
	}
	return ""
}

func pauseAmong(actions []*v1alpha1.RolloutAction) string {
	if at := slices.IndexFunc(actions, func(a *v1alpha1.RolloutAction) bool { return a.Spec.Action == v1alpha1.ActionPause }); at >= 0 {
		return "the rollout is paused " + actions[at].Spec.Attribution()
	}
	return ""
}

// pauseOfRemoval says which policy holds the withdrawal of an object that is wanted nowhere, or is empty.
// A deleted source is selected as it last was.
func (c *controller) pauseOfRemoval(ctx context.Context, r *round, past history.History) string {
	if !r.set.HasPause(r.key.Namespace) {
		return ""
	}
	object := r.object
	if object == nil && len(past) > 0 {
		object = past[0].Content.Source
	}
	for _, at := range r.plan.Clusters {
		if has := at.Seen.Copy; object == nil && has != nil && has.Object != nil {
			object = has.Object.DeepCopy()
			object.SetGroupVersionKind(r.typ.Kind)
		}
	}
	if object == nil {
		return ""
	}
	var namespace *corev1.Namespace
	if r.key.Namespace != "" {
		namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.key.Namespace}}
		_ = c.cache.Get(ctx, client.ObjectKey{Name: r.key.Namespace}, namespace) // one that has gone has only its name
	}
	source, err := r.set.Source(ctx, object, namespace, r.now)
	if err != nil {
		return ""
	}
	meter := engine.NewMeter(ctx, scheduler.Budget(0))
	var own *v1alpha1.Rollout
	if intent, err := source.Intent(meter); err == nil && intent.Rollout != nil {
		own, _ = intent.Rollout.Resolve(meter, source, nil)
	}
	return pauseIn(source.Rollouts(meter, own, nil))
}

// approvalsOf adds to those that a revision has on record, which outlast their actions.
func approvalsOf(revision *history.Revision, actions []*v1alpha1.RolloutAction) []v1alpha1.Approval {
	all := slices.Clip(revision.Approvals)
	for _, action := range actions {
		spec := action.Spec
		known := slices.ContainsFunc(all, func(a v1alpha1.Approval) bool {
			return a.Action == spec.Action && a.Stage == spec.Stage && a.ClusterPolicy == spec.ClusterPolicy
		})
		if spec.Revision == revision.ID && spec.Stage != "" && !known && (len(all) < mostApprovals || spec.ClusterPolicy != "") {
			all = append(all, v1alpha1.Approval{Action: spec.Action, Stage: spec.Stage, ClusterPolicy: spec.ClusterPolicy, By: spec.By, At: action.CreationTimestamp})
		}
	}
	return all
}

// mostApprovals is two for each stage that a tenant's rollout can have.
const mostApprovals = 64

// findUndo sets the release's target, and notes in the history whether the source's revision is undone.
func (c *controller) findUndo(r *round) {
	rel := r.release
	head, was := rel.head(), rel.head().Undone
	head.Undone, rel.target = nil, head
	for _, action := range rel.actions {
		if to := rel.undoesTo(action); to != nil && !r.typ.Finishes() {
			head.Undone = &history.Undone{To: to.ID, Why: action.Spec.Attribution(), ByHand: !action.Spec.Automatic, Spreads: action.Spec.Automatic}
			if rel.target = to; action.Spec.Automatic {
				head.Undone.Why = action.Spec.Reason
			}
		} else if action.Spec.Action == v1alpha1.ActionUndo && rel.history.Find(action.Spec.Revision) != nil {
			c.leaveToRecorder(r.key, chore{remove: action}) // the source has changed since
		}
	}
	failed := slices.IndexFunc(rel.companions, func(other history.Companion) bool { return other.Undone != nil && other.Undone.Spreads })
	if to := rel.history.Before(); head.Undone == nil && failed >= 0 && to != nil && !r.typ.Finishes() {
		head.Undone, rel.target = &history.Undone{To: to.ID, Why: rel.companions[failed].Key.Short() + ", which changed together with it, failed"}, to
	}
	if !ptr.Equal(was, head.Undone) || head.Since.Equal(r.now) {
		c.history.Put(r.key, rel.history)
		for _, other := range rel.companions {
			c.plans.Add(other.Key)
		}
	}
}

// undoesTo returns the revision that an action sends the clusters back to, or nil if it is no Undo that holds. One
// holds while the source is unchanged, and an automatic one while the rest of its batch is too.
func (rel *release) undoesTo(action *v1alpha1.RolloutAction) *history.Revision {
	undone, to := rel.history.Find(action.Spec.Revision), rel.history.Before()
	if action.Spec.To != "" {
		to = rel.history.Find(action.Spec.To)
	}
	if action.Spec.Action != v1alpha1.ActionUndo || undone == nil || to == nil || to == rel.head() {
		return nil
	}
	// An edit to the platform's overrides is no fix, unless they were what failed.
	if undone != rel.head() && (undone.Hashes.Own != rel.head().Hashes.Own || undone.Hashes.Own == to.Hashes.Own) {
		return nil
	}
	changedSince := func(other history.Companion) bool {
		return other.Since.After(action.CreationTimestamp.Add(time.Second))
	}
	if action.Spec.Automatic && slices.ContainsFunc(rel.companions, changedSince) {
		return nil
	}
	return to
}

// undoFailure asks for an Undo of a revision that has failed, if a rule says so and there is one to go back to.
func (c *controller) undoFailure(r *round) {
	rel, to := r.release, r.release.history.Before()
	if to == nil || r.typ.Finishes() || !slices.ContainsFunc(rel.Rules, func(rule v1alpha1.Rollout) bool { return rule.OnFailure == v1alpha1.FailureUndo }) {
		return
	}
	name, clusterPolicy := r.key.PlacementName(), ""
	if r.placement.Spec.Protected {
		clusterPolicy = rel.Rules[0].ClusterPolicy() // so that no tenant can delete it
	}
	c.leaveToRecorder(r.key, chore{create: &v1alpha1.RolloutAction{
		// Nobody can take the name beforehand, and each round asks for the same.
		ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: "undo-" + applier.Digest(name.Name, rel.head().Since.UTC().Format(time.RFC3339Nano))},
		Spec: v1alpha1.RolloutActionSpec{
			Target: r.placement.Spec.Target, Action: v1alpha1.ActionUndo, Revision: rel.head().ID, To: to.ID,
			ClusterPolicy: clusterPolicy, By: automaticAuthor, Automatic: true, Reason: truncate.Message(r.plan.Outcome.Failure, status.LongestMessage),
		},
	}})
}

// chore is a RolloutAction to create or to delete.
type chore struct{ create, remove *v1alpha1.RolloutAction }

// store has a history written, and the actions deleted whose revisions it has dropped.
func (c *controller) store(key policies.Key, h history.History, actions []*v1alpha1.RolloutAction) {
	before := c.history.Get(key)
	for _, action := range actions {
		id := action.Spec.Revision
		if id != "" && h.Find(id) == nil && (before.Find(id) != nil || c.Clock.Since(action.CreationTimestamp.Time) > strayLife) {
			c.leaveToRecorder(key, chore{remove: action})
		}
	}
	if c.history.Put(key, h) {
		c.records.Add(key)
	}
}

func (c *controller) leaveToRecorder(key policies.Key, next chore) {
	c.choresMu.Lock()
	defer c.choresMu.Unlock()
	c.chores[key] = append(c.chores[key], next)
	c.records.Add(key)
}

// recordHistory writes an object's history, and then does its chores. A later round asks again for one that failed.
func (c *controller) recordHistory(ctx context.Context, key policies.Key) error {
	c.choresMu.Lock()
	chores := c.chores[key]
	delete(c.chores, key)
	c.choresMu.Unlock()
	var errs []error
	err := c.history.Flush(ctx, key)
	for _, next := range chores {
		if next.create != nil {
			errs = append(errs, client.IgnoreAlreadyExists(c.hub.Create(ctx, next.create)))
		} else if err := c.hub.Delete(ctx, next.remove.DeepCopy(), client.Preconditions{UID: &next.remove.UID}); !apierrors.IsConflict(err) {
			errs = append(errs, client.IgnoreNotFound(err))
		}
	}
	if errors.Join(errs...) != nil {
		c.plans.AddAfter(key, time.Second)
	}
	return errors.Join(append(errs, err)...)
}

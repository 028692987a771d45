package propagation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/worker"
)

const (
	fieldManager = "celfed-propagation"

	// statusDelay gathers the members' answers into one write.
	statusDelay = 100 * time.Millisecond
	// statusInterval is the least time between two writes for one object.
	statusInterval = 500 * time.Millisecond
	// provisionalDelay is how long a state that is about to change goes unreported.
	provisionalDelay = 2 * time.Second
	// Each other object in such a state lengthens that, up to a limit: in a crowd the change takes
	// longer, and writes about the wait would lengthen it further.
	provisionalDelayEach    = 20 * time.Millisecond
	longestProvisionalDelay = 20 * time.Second
)

// report is what one round has to say. It is never modified.
type report struct {
	inputs             inputs
	entries            []v1alpha1.CopyStatus
	delivered, healthy verdict
	totals             *totals // nil if they are to stay as they are
	silent             bool    // it is kept only for its entries
	sum                *summed // nil if the source's status is to be left alone
}

// report returns nil if there is no Placement to report on.
func (r *round) report(ctx context.Context, dedicated bool) *report {
	if r.placement == nil {
		return nil
	}
	made := &report{inputs: inputsOf(r.placement, r.object), entries: r.situation.entries()}
	made.delivered, made.healthy = r.situation.verdicts(made.entries)
	made.totals = r.totals(made.entries)
	switch {
	case r.standing == gone && !r.placement.Spec.Unselected:
		made.silent = !isHandWritten(r.placement) // the scheduler is about to delete or retire its own
		made.delivered = verdict{reason: reasonSourceMissing, message: r.key.String() + " does not exist"}
		made.healthy = made.delivered
	case r.standing == placed && made.delivered.reason == reasonNoClusters && isUnscheduled(r.placement):
		made.delivered.holds, made.healthy.holds = false, false
	}
	if dedicated && r.standing != gone {
		made.sum = r.sum(made).result(ctx)
	}
	return made
}

func (c *controller) schedulePublishing(key applier.Key, provisional bool) {
	c.board.with(key, func(n *note) {
		delay := max(statusDelay, n.publishedAt.Add(statusInterval).Sub(c.Clock.Now()))
		if provisional {
			delay = c.board.withhold(key, c.Clock.Now())
		} else {
			delete(c.board.withheld, key)
		}
		c.statuses.AddAfter(key, delay)
	})
}

// withhold returns how much longer an object's provisional report goes unpublished. The board must be locked.
func (b *board) withhold(key applier.Key, now time.Time) time.Duration {
	if _, begun := b.withheld[key]; !begun {
		b.withheld[key] = now
	}
	delay := min(max(provisionalDelay, time.Duration(len(b.withheld))*provisionalDelayEach), longestProvisionalDelay)
	return b.withheld[key].Add(delay).Sub(now)
}

// release returns how much longer an object's report is withheld. At zero, the next one waits anew.
func (b *board) release(key applier.Key, now time.Time) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, withheld := b.withheld[key]; withheld {
		if wait := b.withhold(key, now); wait > 0 {
			return wait
		}
		delete(b.withheld, key)
	}
	return 0
}

// publish writes an object's latest report to the hub, where it differs from what is there.
func (c *controller) publish(ctx context.Context, key applier.Key) error {
	if wait := c.board.release(key, c.Clock.Now()); wait > 0 {
		c.statuses.AddAfter(key, wait)
		return nil
	}
	var n note
	c.board.with(key, func(current *note) {
		if n = *current; n.report != nil {
			current.rejections = nil
		}
	})
	if n.report == nil {
		return nil
	}
	c.record(ctx, key, n.rejections)
	placement, err := c.placementOf(ctx, key)
	if err != nil || placement == nil || n.report.silent {
		return err
	}
	if placement.UID != n.report.inputs.placement || placement.Generation != n.report.inputs.generation {
		return nil // another round is coming
	}
	if n.written != nil && n.written.UID == placement.UID && applier.Newer(n.written.ResourceVersion, placement.ResourceVersion) {
		placement = n.written
	} else if n.written != nil {
		c.board.with(key, func(n *note) { n.written = nil })
	}
	if err = c.publishSum(ctx, key, n.report); err == nil {
		c.dropSum(key, n.report)
	}
	return errors.Join(err, c.publishStatus(ctx, key, placement, n.report))
}

// dropSum lets go of a sum that has been published. If the source's status is
// written over, a new round makes a new sum.
func (c *controller) dropSum(key applier.Key, published *report) {
	rest := *published
	rest.sum = nil
	c.board.with(key, func(n *note) {
		if n.report == published {
			n.report = &rest
		}
	})
}

// ownStatus is propagation's part of a Placement's status.
type ownStatus struct {
	v1alpha1.ReplicaTotals `json:",inline"`

	ObservedGeneration int64                 `json:"observedGeneration"`
	Clusters           []v1alpha1.CopyStatus `json:"clusters"`
	Conditions         []metav1.Condition    `json:"conditions"`
}

func (c *controller) publishStatus(ctx context.Context, key applier.Key, placement *v1alpha1.Placement, r *report) error {
	status := ownStatus{Clusters: append([]v1alpha1.CopyStatus{}, r.entries...)}
	status.ObservedGeneration, status.ReplicaTotals = placement.Generation, r.totals.after(placement.Status.ReplicaTotals, metav1.NewTime(c.Clock.Now()))
	status.Conditions = slices.DeleteFunc(slices.Clone(placement.Status.Conditions), func(condition metav1.Condition) bool {
		return !slices.Contains([]string{v1alpha1.ConditionDelivered, v1alpha1.ConditionHealthy, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled}, condition.Type)
	})
	changed := !equality.Semantic.DeepEqual(status.Clusters, placement.Status.Clusters) || status.ObservedGeneration != placement.Status.ObservedGeneration ||
		!equality.Semantic.DeepEqual(status.ReplicaTotals, placement.Status.ReplicaTotals)
	changed = meta.SetStatusCondition(&status.Conditions, r.delivered.condition(v1alpha1.ConditionDelivered, placement.Generation)) || changed
	changed = meta.SetStatusCondition(&status.Conditions, r.healthy.condition(v1alpha1.ConditionHealthy, placement.Generation)) || changed
	changed = setUnfinished(&status.Conditions, placement, r) || changed
	if !changed {
		return nil
	}
	body, err := json.Marshal(map[string]any{
		"apiVersion": v1alpha1.GroupVersion.String(), "kind": "Placement",
		"metadata": map[string]any{"namespace": placement.Namespace, "name": placement.Name, "uid": placement.UID},
		"status":   status,
	})
	if err != nil {
		return err
	}
	written := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: placement.Namespace, Name: placement.Name}}
	err = c.hub.Status().Patch(ctx, written, client.RawPatch(types.ApplyPatchType, body), client.FieldOwner(fieldManager), client.ForceOwnership)
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return worker.ErrNotYet // it has been deleted, and the cache will soon know
	}
	if err != nil {
		return fmt.Errorf("writing the status of Placement %s/%s: %w", placement.Namespace, placement.Name, err)
	}
	written.ManagedFields = nil
	c.board.with(key, func(n *note) { n.written, n.publishedAt = written, c.Clock.Now() })
	c.record(ctx, key, newTroubles(placement.Status.Clusters, r.entries))
	return nil
}

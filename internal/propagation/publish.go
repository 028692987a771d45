package propagation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	fieldManager = "celfed-propagation"
	mostEvents   = 8 // for one object at one time

	// statusDelay gathers the members' answers into one write.
	statusDelay = 100 * time.Millisecond
	// statusInterval is the least time between two writes for one object.
	statusInterval = 500 * time.Millisecond
)

// report is what one round has to say. It is never modified.
type report struct {
	status.Report
	inputs inputs
	silent bool        // it is kept only for its entries
	noNews bool        // it is the first, and says only that the copies are on their way
	sum    *status.Sum // nil if the source's status is to be left alone
}

// report returns nil if there is no Placement to report on.
func (r *round) report(ctx context.Context, released *v1alpha1.RolloutStatus, dedicated bool) *report {
	if r.placement == nil {
		return nil
	}
	found := status.Round{
		Plan: r.plan, Placement: r.placement, Type: r.typ, Source: r.object, Rollout: released,
		Rendered: func(member string) *unstructured.Unstructured { return r.destinations[member].copy },
	}
	made := &report{Report: found.Report(), inputs: inputsOf(r.placement, r.object)}
	switch {
	case r.phase == gone && !r.placement.Spec.Unselected:
		made.silent = !isHandWritten(r.placement) // the scheduler is about to delete or retire its own
		made.Delivered = status.Condition{Reason: status.ReasonSourceMissing, Message: r.key.Short() + " does not exist"}
		made.Healthy = made.Delivered
	case r.phase == placed && made.Delivered.Reason == status.ReasonNoClusters && status.IsUnscheduled(r.placement):
		made.Delivered.Holds, made.Healthy.Holds = false, false
	}
	// A run or a rollout that the status lacks would be forgotten by a restart.
	made.noNews = r.placement.Status.ObservedGeneration == 0 && r.phase == placed && !r.typ.Finishes() && released == nil &&
		made.Healthy.Reason == string(v1alpha1.CopyPending) && !slices.ContainsFunc(r.plan.Clusters, func(at *rollout.Cluster) bool { return at.Seen.Copy != nil })
	if dedicated && r.phase != gone && !r.key.IsExport() { // the hub stores no such source
		made.sum = found.Sum(ctx, made.Report)
	}
	return made
}

func (c *controller) schedulePublishing(key policies.Key, provisional bool) {
	c.tracker.with(key, func(n *note) {
		delay := max(statusDelay, n.publishedAt.Add(statusInterval).Sub(c.Clock.Now()))
		if provisional {
			delay = min(c.tracker.withhold(key, n.report != nil && n.report.noNews, c.Clock.Now()), provisionalDelay)
		} else {
			delete(c.tracker.withheld, key)
		}
		c.statuses.AddAfter(key, delay)
	})
}

// publish writes an object's latest report to the hub, where it differs from what is there.
func (c *controller) publish(ctx context.Context, key policies.Key) error {
	if wait := c.tracker.release(key, c.Clock.Now()); wait > 0 {
		c.statuses.AddAfter(key, min(wait, provisionalDelay)) // the crowd may go sooner
		return nil
	}
	var n note
	c.tracker.with(key, func(current *note) {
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
		c.tracker.with(key, func(n *note) { n.written = nil })
	}
	if err = c.publishSum(ctx, key, n.report); err == nil {
		c.dropSum(key, n.report)
	}
	return errors.Join(err, c.publishStatus(ctx, key, placement, n.report))
}

// dropSum lets go of a sum that has been published. If the source's status is
// written over, a new round makes a new sum.
func (c *controller) dropSum(key policies.Key, published *report) {
	rest := *published
	rest.sum = nil
	c.tracker.with(key, func(n *note) {
		if n.report == published {
			n.report = &rest
		}
	})
}

func (c *controller) publishStatus(ctx context.Context, key policies.Key, placement *v1alpha1.Placement, r *report) error {
	own, changed := r.Update(placement, metav1.NewTime(c.Clock.Now()))
	if !changed {
		return nil
	}
	body, err := json.Marshal(map[string]any{
		"apiVersion": v1alpha1.GroupVersion.String(), "kind": "Placement",
		"metadata": map[string]any{"namespace": placement.Namespace, "name": placement.Name, "uid": placement.UID},
		"status":   own,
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
	c.tracker.with(key, func(n *note) { n.written, n.publishedAt = written, c.Clock.Now() })
	c.record(ctx, key, append(status.NewUndo(placement.Status.Rollout, r.Rollout), status.NewTroubles(placement.Status.Clusters, r.Entries)...))
	return nil
}

// record puts events on a source. An Event is named after what it says of one generation, so a
// trouble that comes and goes is recorded once. Like any Event, it is dropped if it cannot be written.
func (c *controller) record(ctx context.Context, key policies.Key, events []status.Event) {
	if len(events) == 0 {
		return
	}
	source, _ := c.Sources.Get(key.GroupKind(), key.Namespace, key.Name)
	if source == nil {
		return
	}
	now := metav1.NewTime(c.Clock.Now())
	for _, e := range events[:min(len(events), mostEvents)] {
		id := applier.Digest(string(source.GetUID()), strconv.FormatInt(source.GetGeneration(), 10), e.Reason, e.Message)
		err := c.hub.Create(ctx, &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: cmp.Or(key.Namespace, metav1.NamespaceDefault), Name: "celfed." + id},
			InvolvedObject: corev1.ObjectReference{
				APIVersion: source.GetAPIVersion(), Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, UID: source.GetUID(),
			},
			Type: corev1.EventTypeWarning, Reason: e.Reason, Message: truncate.Message(e.Message, status.LongestMessage),
			Source: corev1.EventSource{Component: "celfed"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		})
		if client.IgnoreAlreadyExists(err) != nil {
			c.log.V(1).Info("Dropped an Event", "source", key, "reason", e.Reason, "error", err.Error())
		}
	}
}

func (c *controller) publishSum(ctx context.Context, key policies.Key, r *report) error {
	if r.sum == nil {
		return nil
	}
	if r.sum.Err != nil {
		c.record(ctx, key, []status.Event{{Reason: "StatusNotSummed", Message: r.sum.Err.Error()}})
		return nil //nolint:nilerr // trying again would not help
	}
	source := r.sum.Source
	metadata, _ := source.Object["metadata"].(map[string]any)
	updated := &unstructured.Unstructured{Object: maps.Clone(source.Object)}
	// The API server would decode the managed fields only to use its own.
	updated.Object["metadata"], updated.Object["status"] = without(metadata, []string{"managedFields"}), r.sum.Status
	// The resource version makes this fail if the source has changed, and then another round follows.
	err := c.hub.Status().Update(ctx, updated.DeepCopy(), client.FieldOwner(fieldManager))
	switch {
	case err == nil:
		c.tracker.with(key, func(n *note) { n.publishedAt = c.Clock.Now() })
	case apierrors.IsInvalid(err):
		c.record(ctx, key, []status.Event{{Reason: "StatusNotSummed", Message: err.Error()}})
	case !apierrors.IsConflict(err) && !apierrors.IsNotFound(err):
		return fmt.Errorf("writing the status of %s: %w", key, err)
	}
	return nil
}

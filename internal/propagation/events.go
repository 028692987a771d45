package propagation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/truncate"
)

const (
	mostEvents    = 8 // for one object at one time
	clustersNamed = 10
)

// event is a warning about a source.
type event struct{ reason, message string }

// newRejections returns what the scheduler has newly refused. Not matching a selector, or being
// outranked, is the ordinary working of a policy and no news. before may be nil.
func newRejections(before, now *v1alpha1.Placement) []event {
	known := rejectionsOf(before)
	return slices.DeleteFunc(rejectionsOf(now), func(e event) bool { return slices.Contains(known, e) })
}

func rejectionsOf(placement *v1alpha1.Placement) (events []event) {
	if placement == nil {
		return nil
	}
	for _, r := range placement.Status.Rejected {
		if r.Stage == v1alpha1.StageGuardrail || r.Stage == v1alpha1.StageValidation || r.Stage == v1alpha1.StageRender {
			rule := strings.TrimSpace(string(r.Stage) + " " + r.Rule)
			events = append(events, event{"Rejected", fmt.Sprintf("%s: %s: %s", nameSome(r.Clusters, int(r.Count)), rule, r.Message)})
		}
	}
	if isUnscheduled(placement) {
		events = append(events, event{"NotScheduled", meta.FindStatusCondition(placement.Status.Conditions, v1alpha1.ConditionScheduled).Message})
	}
	return events
}

// newTroubles returns the holds and failures that the stored status did not have, one for each
// cause. An unreachable member is left out: that is one event, not one for each of its objects.
func newTroubles(before, now []v1alpha1.CopyStatus) []event {
	known := map[string]v1alpha1.CopyStatus{}
	for _, entry := range before {
		known[entry.Name] = entry
	}
	var causes []event
	clusters := map[event][]string{}
	for _, entry := range now {
		was := known[entry.Name]
		reworded := was.Message != entry.Message && (entry.State == v1alpha1.CopyHeld || entry.State == v1alpha1.CopyRefused)
		if !isTrouble(entry.State) || was.State == entry.State && !reworded {
			continue
		}
		cause := event{string(entry.State), entry.Message}
		if clusters[cause] == nil {
			causes = append(causes, cause)
		}
		clusters[cause] = append(clusters[cause], entry.Name)
	}
	for i, cause := range causes {
		causes[i].message = nameSome(clusters[cause], len(clusters[cause])) + ": " + cmp.Or(cause.message, cause.reason)
	}
	return causes
}

func isTrouble(state v1alpha1.CopyState) bool {
	return slices.Contains([]v1alpha1.CopyState{
		v1alpha1.CopyHeld, v1alpha1.CopyRefused, v1alpha1.CopyConflict, v1alpha1.CopyDrifted, v1alpha1.CopyUnhealthy,
	}, state)
}

func nameSome(clusters []string, count int) string {
	clusters = clusters[:min(len(clusters), clustersNamed)]
	if count > len(clusters) {
		return fmt.Sprintf("%s and %d more", strings.Join(clusters, ", "), count-len(clusters))
	}
	return strings.Join(clusters, ", ")
}

func (b *board) noteRejections(key applier.Key, events []event) {
	if len(events) == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	n := b.note(key)
	n.rejections = slices.Concat(events, n.rejections[:min(len(n.rejections), mostEvents)])
}

// record puts events on a source. An Event is named after what it says of one generation, so a
// trouble that comes and goes is recorded once. Like any Event, it is dropped if it cannot be written.
func (c *controller) record(ctx context.Context, key applier.Key, events []event) {
	if len(events) == 0 {
		return
	}
	source, _ := c.Sources.Get(key.GroupKind(), key.Namespace, key.Name)
	if source == nil {
		return
	}
	now := metav1.NewTime(c.Clock.Now())
	for _, e := range events[:min(len(events), mostEvents)] {
		id := applier.Digest(string(source.GetUID()), strconv.FormatInt(source.GetGeneration(), 10), e.reason, e.message)
		err := c.hub.Create(ctx, &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: cmp.Or(key.Namespace, metav1.NamespaceDefault), Name: "celfed." + id},
			InvolvedObject: corev1.ObjectReference{
				APIVersion: source.GetAPIVersion(), Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, UID: source.GetUID(),
			},
			Type: corev1.EventTypeWarning, Reason: e.reason, Message: truncate.Message(e.message, longestMessage),
			Source: corev1.EventSource{Component: "celfed"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		})
		if client.IgnoreAlreadyExists(err) != nil {
			c.log.V(1).Info("Dropped an Event", "source", key, "reason", e.reason, "error", err.Error())
		}
	}
}

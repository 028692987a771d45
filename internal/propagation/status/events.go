package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/celfed/celfed/api/v1alpha1"
)

const clustersNamed = 10

// Event is a warning about a source.
type Event struct{ Reason, Message string }

// NewRejections returns what the scheduler has newly refused. Not matching a selector, or being
// outranked, is the ordinary working of a policy and no news. before may be nil.
func NewRejections(before, now *v1alpha1.Placement) []Event {
	known := rejectionsOf(before)
	return slices.DeleteFunc(rejectionsOf(now), func(e Event) bool { return slices.Contains(known, e) })
}

func rejectionsOf(placement *v1alpha1.Placement) (events []Event) {
	if placement == nil {
		return nil
	}
	for _, r := range placement.Status.Rejected {
		if r.Stage == v1alpha1.StageGuardrail || r.Stage == v1alpha1.StageValidation || r.Stage == v1alpha1.StageRender {
			rule := strings.TrimSpace(string(r.Stage) + " " + r.Rule)
			events = append(events, Event{"Rejected", fmt.Sprintf("%s: %s: %s", nameSome(r.Clusters, int(r.Count)), rule, r.Message)})
		}
	}
	if IsUnscheduled(placement) {
		events = append(events, Event{"NotScheduled", meta.FindStatusCondition(placement.Status.Conditions, v1alpha1.ConditionScheduled).Message})
	}
	return events
}

// NewTroubles returns the holds and failures that the stored status did not have, one for each
// cause. An unreachable member is left out: that is one event, not one for each of its objects.
func NewTroubles(before, now []v1alpha1.CopyStatus) []Event {
	known := map[string]v1alpha1.CopyStatus{}
	for _, entry := range before {
		known[entry.Name] = entry
	}
	var causes []Event
	clusters := map[Event][]string{}
	for _, entry := range now {
		was := known[entry.Name]
		reworded := was.Message != entry.Message && (entry.State == v1alpha1.CopyHeld || entry.State == v1alpha1.CopyRefused)
		if !isTrouble(entry.State) || was.State == entry.State && !reworded {
			continue
		}
		cause := Event{string(entry.State), entry.Message}
		if clusters[cause] == nil {
			causes = append(causes, cause)
		}
		clusters[cause] = append(clusters[cause], entry.Name)
	}
	for i, cause := range causes {
		causes[i].Message = nameSome(clusters[cause], len(clusters[cause])) + ": " + cmp.Or(cause.Message, cause.Reason)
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

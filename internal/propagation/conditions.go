package propagation

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/truncate"
)

// Reasons of the Delivered and Healthy conditions, besides the states of copies.
const (
	reasonDelivered            = "Delivered"
	reasonNoClusters           = "NoClusters"
	reasonAwaitingDecision     = "AwaitingDecision"
	reasonSourceMissing        = "SourceMissing"
	reasonNotPlaceable         = "NotPlaceable"
	reasonNamespaceTerminating = "NamespaceTerminating"
	reasonInvalidSource        = "InvalidSource"
)

// verdict is a condition without its type and stamps.
type verdict struct {
	holds           bool
	reason, message string
}

func (v verdict) condition(kind string, generation int64) metav1.Condition {
	status := metav1.ConditionFalse
	if v.holds {
		status = metav1.ConditionTrue
	}
	return metav1.Condition{Type: kind, Status: status, Reason: v.reason, Message: truncate.Message(v.message, longestMessage), ObservedGeneration: generation}
}

// byUrgency orders the states, so that a condition names the one that most needs a person.
var byUrgency = []v1alpha1.CopyState{
	v1alpha1.CopyUnhealthy, v1alpha1.CopyRefused, v1alpha1.CopyConflict, v1alpha1.CopyHeld, v1alpha1.CopyDrifted,
	v1alpha1.CopyUnreachable, v1alpha1.CopyProgressing, v1alpha1.CopyPending,
}

// verdicts sums up the entries of the sites that are due a copy.
func (s *situation) verdicts(entries []v1alpha1.CopyStatus) (delivered, healthy verdict) {
	sites := map[string]*site{}
	for _, at := range s.sites {
		sites[at.name] = at
	}
	var undelivered, unwell []v1alpha1.CopyStatus
	due := 0
	for _, entry := range entries {
		at := sites[entry.Name]
		if at.want == nil && at.hold == "" {
			continue
		}
		due++
		arrived := at.hasReceived(entry)
		if !arrived && (isWritten(entry.State) || entry.State == v1alpha1.CopyWithdrawing) {
			entry.State, entry.Message = v1alpha1.CopyPending, at.hold
		}
		if !arrived {
			undelivered = append(undelivered, entry)
		}
		if !isWell(entry.State) {
			unwell = append(unwell, entry)
		}
	}
	if due == 0 {
		nowhere := verdict{holds: true, reason: reasonNoClusters, message: "no cluster is due a copy"}
		return nowhere, nowhere
	}
	return sumUp(undelivered, due, reasonDelivered, "have the current copy"), sumUp(unwell, due, string(v1alpha1.CopyHealthy), "are healthy")
}

func isWritten(state v1alpha1.CopyState) bool {
	return isWell(state) || state == v1alpha1.CopyProgressing || state == v1alpha1.CopyUnhealthy
}

// hasReceived reads the entry and not the observation, since the entry is all there is until the
// member has been heard from.
func (at *site) hasReceived(entry v1alpha1.CopyStatus) bool {
	if at.want == nil || !isWritten(entry.State) {
		return false
	}
	if entry.Revision == "" {
		return true // the member's own Namespace
	}
	return entry.Revision == at.want.Revision && entry.Run == at.want.Run &&
		(at.want.Autoscaled || ptr.Equal(entry.Replicas, at.want.Replicas))
}

func sumUp(lacking []v1alpha1.CopyStatus, due int, reason, what string) verdict {
	message := fmt.Sprintf("%d of %d clusters %s", due-len(lacking), due, what)
	if len(lacking) == 0 {
		return verdict{holds: true, reason: reason, message: message}
	}
	worst := slices.MinFunc(lacking, func(a, b v1alpha1.CopyStatus) int {
		return slices.Index(byUrgency, a.State) - slices.Index(byUrgency, b.State)
	})
	message += fmt.Sprintf("; %s is %s", worst.Name, worst.State)
	if worst.Message != "" {
		message += ": " + worst.Message
	}
	return verdict{reason: string(worst.State), message: message}
}

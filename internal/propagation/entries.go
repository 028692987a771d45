package propagation

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/truncate"
)

const (
	longestMessage = 1024
	// messageBudget is shared by the entries of one Placement, so that its status stays small.
	messageBudget   = 128 << 10
	shortestMessage = 96
)

// entries returns status.clusters, once the steps have been ordered.
func (s *situation) entries() []v1alpha1.CopyStatus {
	var entries []v1alpha1.CopyStatus
	limit := min(longestMessage, max(shortestMessage, messageBudget/max(1, len(s.sites))))
	for _, at := range s.sites {
		if entry := s.entry(at); entry.State != "" {
			entry.Message = truncate.Message(entry.Message, limit)
			entries = append(entries, entry)
		}
	}
	return entries
}

// entry has no State if the site has nothing to report.
func (s *situation) entry(at *site) v1alpha1.CopyStatus {
	entry := at.before
	entry.Name, entry.Awaits, entry.HandoverSince = at.name, at.step.awaits, at.step.handoverSince
	if at.want == nil {
		entry.State, entry.Message = at.leaving()
	} else {
		entry.State, entry.Message = s.arriving(at)
	}
	// Why a site waits can differ for a moment after a restart, which is not worth two writes.
	if s.unsure && at.before.State == entry.State && at.before.Message != "" {
		if entry.State == v1alpha1.CopyPending {
			entry.Message = at.before.Message
		}
		if at.before.Awaits == nil || s.awaitedBy(at) != nil {
			entry.Awaits = at.before.Awaits
		}
	}
	switch has := at.seen.Copy; {
	case has != nil:
		entry.Revision, entry.Run = has.Revision, has.Run
		entry.Replicas, entry.ReadyReplicas = has.Replicas, has.Health.ReadyReplicas
		if has.Autoscaled {
			entry.Replicas = has.Health.Replicas
		}
	case at.seen.Outcome == applier.Gone:
		entry.Revision, entry.Run, entry.Replicas, entry.ReadyReplicas = at.want.Revision, at.want.Run, at.want.Replicas, nil
	case at.seen.Outcome == applier.Shared, at.seen.Contact == applier.Watching && at.before.State == v1alpha1.CopyWithdrawing:
		entry.Revision, entry.Replicas, entry.ReadyReplicas = "", nil, nil
	case at.seen.Contact != applier.Connecting:
		entry.ReadyReplicas = nil
	}
	if entry.State != at.before.State || entry.Revision != at.before.Revision {
		entry.Since = s.stamp()
	}
	return entry
}

// leaving describes a site that is to have no copy.
func (at *site) leaving() (v1alpha1.CopyState, string) {
	hidden := at.seen.Contact != applier.Watching && at.seen.Contact != applier.Unserved
	switch {
	case at.seen.Copy != nil:
		return v1alpha1.CopyWithdrawing, cmp.Or(at.step.waits, at.seen.Message, at.hold)
	case at.seen.Contact == applier.Connecting && at.before.State == v1alpha1.CopyWithdrawing:
		return at.unchanged()
	case hidden && at.before.Revision != "", at.mayHideCopy():
		return v1alpha1.CopyWithdrawing, "waits for the member: " + cmp.Or(at.seen.Message, "connecting")
	case at.hold != "":
		return v1alpha1.CopyRefused, at.hold
	default:
		return "", ""
	}
}

// mayHideCopy reports whether a write may have reached a silent member without its entry saying so, as
// when the answer was lost or celfed was killed. Dropping that entry could leave the copy without a Placement.
func (at *site) mayHideCopy() bool {
	silent := at.seen.Contact == applier.Connecting || at.seen.Contact == applier.Unreachable
	return silent && at.hold == "" && (at.former || at.before.State != "")
}

// arriving describes a site that is due a copy.
func (s *situation) arriving(at *site) (v1alpha1.CopyState, string) {
	absent := at.seen.Copy == nil
	switch contact := at.seen.Contact; {
	case absent && at.hasEnded():
		return at.unchanged()
	case at.hold != "" && contact == applier.Connecting && at.before.Message == truncate.Message(at.hold, longestMessage):
		return at.unchanged()
	case at.hold != "" && absent && (contact == applier.Watching || at.before.Revision == ""):
		return v1alpha1.CopyRefused, at.hold
	case at.hold != "":
		return v1alpha1.CopyHeld, at.hold
	case contact == applier.Connecting:
		return at.unchanged()
	case contact == applier.Unreachable:
		return v1alpha1.CopyUnreachable, at.seen.Message
	case contact == applier.Unserved && at.blocked != "":
		return v1alpha1.CopyPending, at.blocked
	case contact != applier.Watching:
		return v1alpha1.CopyRefused, at.seen.Message
	case at.closed != "" && absent:
		return v1alpha1.CopyConflict, at.closed
	case at.step.action == applier.Leave:
		return s.resting(at)
	default:
		return s.underOrder(at)
	}
}

// resting describes a site that is due a copy and gets no write now.
func (s *situation) resting(at *site) (v1alpha1.CopyState, string) {
	switch {
	case at.isTroubled() && (!at.step.staged || s.unsure):
		return at.unchanged() // nothing has been tried that could have ended the trouble
	case at.isCurrent():
		return s.asHealth(at)
	case s.key.IsNamespace() && at.seen.Copy == nil && at.before.Revision == "" && at.before.State == v1alpha1.CopyHealthy:
		return at.unchanged() // the member's own
	default:
		return v1alpha1.CopyPending, at.step.waits
	}
}

// underOrder describes a site by what has come of its order.
func (s *situation) underOrder(at *site) (v1alpha1.CopyState, string) {
	switch at.seen.Outcome {
	case applier.Shared:
		return v1alpha1.CopyHealthy, at.seen.Message
	case applier.Conflict:
		return v1alpha1.CopyConflict, at.seen.Message
	case applier.Drifted:
		return v1alpha1.CopyDrifted, at.seen.Message
	case applier.Refused:
		return v1alpha1.CopyRefused, at.seen.Message
	case applier.Unanswered:
		return v1alpha1.CopyUnreachable, at.seen.Message
	case applier.Waiting:
		return v1alpha1.CopyPending, at.seen.Message
	case applier.Gone:
		return at.ending()
	case applier.Untried:
		if at.isTroubled() || at.seen.Copy == nil && at.before.State != v1alpha1.CopyWithdrawing {
			return at.unchanged()
		}
	case applier.Done:
	}
	if at.isCurrent() {
		return s.asHealth(at)
	}
	return v1alpha1.CopyPending, at.step.waits
}

func (s *situation) asHealth(at *site) (v1alpha1.CopyState, string) {
	health := s.health(at)
	if health.State == v1alpha1.CopyHealthy {
		return health.State, ""
	}
	return health.State, health.Message
}

// unchanged keeps what was last said of a site until more is known, so that a restart writes nothing.
func (at *site) unchanged() (v1alpha1.CopyState, string) {
	return cmp.Or(at.before.State, v1alpha1.CopyPending), at.before.Message
}

func (at *site) isTroubled() bool {
	troubled := []v1alpha1.CopyState{v1alpha1.CopyConflict, v1alpha1.CopyDrifted, v1alpha1.CopyRefused}
	return slices.Contains(troubled, at.before.State)
}

func (at *site) isCurrent() bool {
	return at.hasRevision() && !at.seen.Copy.Terminating && ptr.Equal(at.seen.Copy.Replicas, at.want.Replicas)
}

// hasEnded reports whether the status already has the outcome of the site's run.
func (at *site) hasEnded() bool {
	interrupted := at.seen.Last != nil && !at.seen.Last.Health.Finished && at.seen.Outcome != applier.Gone
	return at.want.Run != "" && at.before.Run == at.want.Run && !interrupted &&
		(at.before.State == v1alpha1.CopyCompleted || at.before.State == v1alpha1.CopyUnhealthy)
}

const outcomeUnseen = "removed from the member before its outcome was seen; it is not run again"

// ending describes a run whose copy the member has removed.
func (at *site) ending() (v1alpha1.CopyState, string) {
	switch last := at.seen.Last; {
	case last != nil && last.Health.Finished:
		return last.Health.State, last.Health.Message
	case at.hasEnded():
		return at.unchanged()
	default:
		return v1alpha1.CopyCompleted, outcomeUnseen
	}
}

// isProvisional reports whether more will be known in a moment.
func (s *situation) isProvisional() bool {
	return slices.ContainsFunc(s.sites, func(at *site) bool {
		untried := at.step.action != applier.Leave && at.seen.Outcome == applier.Untried
		return untried || at.seen.Contact == applier.Connecting || at.blocked != ""
	})
}

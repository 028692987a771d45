package ledger

import (
	"cmp"
	"maps"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/capacity"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// ReportDelay is how long a member may take to count ready Pods in the capacity that it reports.
const ReportDelay = 20 * time.Second

// podCount is what is known of one copy's Pods.
type podCount struct {
	decided  *int32 // nil: the share's count
	reported int32  // the Pods that the member counts among its requests
}

// CountPods takes from the Placement's status which Pods a member has counted: the ready ones, but
// no more than mostReported gives.
func (e *Entry) CountPods(mostReported func(*v1alpha1.CopyStatus) int32) {
	for i := range e.Placement.Status.Clusters {
		state := &e.Placement.Status.Clusters[i]
		if e.Size == nil || !e.Shares.Has(state.Name) {
			continue
		}
		var count podCount
		switch {
		case state.State == v1alpha1.CopyCompleted:
			count.decided = new(int32(0))
		case state.ReadyReplicas != nil:
			count.reported = min(*state.ReadyReplicas, mostReported(state))
		case state.State == v1alpha1.CopyHealthy:
			count.reported = mostReported(state)
		}
		if e.Placement.Spec.Autoscaled {
			count.decided = state.Replicas
		}
		e.setCount(state.Name, count)
	}
}

// AssumeReported counts a member's Pods as reported, unless the status has told of them.
func (e *Entry) AssumeReported(member string, pods int64) {
	if _, known := e.counts[member]; !known && pods > 0 {
		e.setCount(member, podCount{reported: int32(pods)})
	}
}

func (e *Entry) setCount(member string, count podCount) {
	if e.counts == nil {
		e.counts = map[string]podCount{}
	}
	e.counts[member] = count
}

// UsageOn returns what the decision takes of a member. The entry may be nil.
func (e *Entry) UsageOn(member string) capacity.Usage {
	if e != nil && e.Size != nil {
		if share := e.Shares.On(member); share != nil {
			return e.usageOf(share)
		}
	}
	return capacity.Usage{}
}

func (e *Entry) usageOf(share *v1alpha1.ClusterShare) capacity.Usage {
	count := e.counts[share.Name]
	decided := int64(*cmp.Or(count.decided, share.Replicas, &e.replicas))
	return capacity.Usage{Size: e.Size, Decided: decided, Unreported: max(0, decided-int64(count.reported))}
}

// TakesMoreThan reports whether the entry takes unreported room on some member that another does not. Both may be nil.
func (e *Entry) TakesMoreThan(other *Entry) bool {
	if e == nil || e.Size == nil {
		return false
	}
	resized := other == nil || !e.Size.Equal(other.Size)
	for i := range e.Shares {
		taken := e.usageOf(&e.Shares[i]).Unreported
		if taken > 0 && (resized || other.UsageOn(e.Shares[i].Name).Unreported < taken) {
			return true
		}
	}
	return false
}

// Fit returns how many replicas a member's Nodes have room for, beside all that is reserved on it.
func (l *Ledger) Fit(member *snapshot.Member, size *capacity.Size, own capacity.Usage) int64 {
	return member.Room.Fit(size, own, l.unreported[member.Name], l.foreign[member.Name])
}

// ReservedIn returns what the entries of one namespace reserve. No other scheduler has any of them.
func (l *Ledger) ReservedIn(namespace string) capacity.Loads {
	l.survey()
	loads := capacity.Loads{}
	for key := range l.dependants[policies.NamespaceKey(namespace)] {
		l.entries[key].reserveIn(loads, +1)
	}
	return loads
}

// Reservations returns what the entries reserve on the members that report capacity.
func (l *Ledger) Reservations(fleet *snapshot.Fleet) []capacity.Reservation {
	return l.unreported.Reservations(func(name string) bool {
		m := fleet.Member(name)
		return m != nil && m.Room != nil
	})
}

// ReservationsWith returns what they would reserve once one more was recorded.
func (l *Ledger) ReservationsWith(fleet *snapshot.Fleet, key policies.Key, pending *Entry) []capacity.Reservation {
	l.reserve(pending, +1)
	l.reserve(l.entries[key], -1)
	defer l.reserve(pending, -1)
	defer l.reserve(l.entries[key], +1)
	return l.Reservations(fleet)
}

// Respect replaces what other schedulers reserve, and returns the sources whose decisions that can change.
func (l *Ledger) Respect(others []capacity.Reservation) Keys {
	l.foreign = capacity.LoadsOf(others)
	affected := maps.Clone(l.wantRoom)
	affected.addAll(l.trackRoom)
	return affected
}

// reserve adds an entry's unreported Pods to the members' loads (sign +1), or takes them away (sign -1).
func (l *Ledger) reserve(e *Entry, sign int64) { e.reserveIn(l.unreported, sign) }

func (e *Entry) reserveIn(loads capacity.Loads, sign int64) {
	if !e.IsPlaced() || e.Size == nil {
		return
	}
	for i := range e.Shares {
		loads.Add(e.Shares[i].Name, e.Size, sign*e.usageOf(&e.Shares[i]).Unreported)
	}
}

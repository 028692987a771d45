package scheduler

import (
	"context"
	"slices"
	"time"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/capacity"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// Ledger carries what decisions know of each other: who needs or follows whom, and which room is taken though
// no member reports it yet. It can be rebuilt from the stored Placements. It is not safe for concurrent use.
// The keys that its methods return are sorted.
type Ledger struct{ entries *ledger.Ledger }

// Reservation is Pods of one size that were decided for members, and that their reports of capacity
// leave out so far. Schedulers that share a fleet, each with a Ledger, tell each other of theirs.
type Reservation = capacity.Reservation

// NewLedger returns an empty Ledger.
func NewLedger() *Ledger { return &Ledger{ledger.New()} }

// Restore enters a stored Placement whose source has not been decided yet. Restore them all before
// the first decision, or a dependency would seem to be needed by no one.
func (l *Ledger) Restore(stored Stored, now time.Time) {
	key := TargetKey(stored.Placement)
	if old := l.entries.Entry(key); !old.IsPlaced() || Supersedes(stored.Placement, old.Placement) {
		l.entries.Record(key, ledger.Restored(stored.Placement, stored.Overrides, now))
	}
}

// Knows reports whether a source has been entered.
func (l *Ledger) Knows(key policies.Key) bool { return l.entries.Entry(key) != nil }

// Expect enters a source that is about to be decided, so that those which come first can find it.
func (l *Ledger) Expect(key policies.Key) {
	if !l.Knows(key) {
		l.entries.Record(key, &ledger.Entry{})
	}
}

// Record enters a decision, and returns the sources whose decisions that can change. They may include its own.
func (l *Ledger) Record(d Decision) []policies.Key { return l.entries.Record(d.Key, d.entry).Sorted() }

// Readers returns the other sources whose decisions read an object, whether or not it existed.
func (l *Ledger) Readers(key policies.Key) []policies.Key { return l.entries.Readers(key).Sorted() }

// Affected returns the sources whose decisions can differ between two snapshots.
func (l *Ledger) Affected(ctx context.Context, before, after *Fleet) []policies.Key {
	return l.entries.Affected(ctx, before, after, Budget(len(after.Members))/costlyParts).Sorted()
}

// Fork returns a Ledger from which a source can be decided while this one goes on recording.
func (l *Ledger) Fork(key policies.Key) *Ledger { return &Ledger{l.entries.Fork(key.Tenant())} }

// Admits reports whether a decision that was made from a fork may be recorded. If not, it must be made again.
func (l *Ledger) Admits(d Decision, fork *Ledger, fleet *Fleet) bool {
	return l.entries.Admits(fork.entries, d.Key, d.entry, fleet)
}

// Outdates reports whether such a decision has missed a change to other decisions or to the members.
func (l *Ledger) Outdates(ctx context.Context, d Decision, fork *Ledger, before, after *Fleet) bool {
	alone := NewLedger()
	alone.Record(d)
	return l.entries.Outdates(fork.entries, d.entry) || len(alone.Affected(ctx, before, after)) > 0
}

// TakesRoom reports whether a decision that is yet to be recorded counts on room which it did not
// have before. No other scheduler may count on the same.
func (l *Ledger) TakesRoom(d Decision) bool {
	return d.entry != nil && d.entry.Room && d.entry.TakesMoreThan(l.entries.Entry(d.Key))
}

// Reservations returns what the recorded decisions reserve on the members that report capacity, in
// a fixed order. With pending, it is what they would reserve once that was recorded too.
func (l *Ledger) Reservations(fleet *Fleet, pending *Decision) []Reservation {
	if pending == nil {
		return l.entries.Reservations(fleet)
	}
	return l.entries.ReservationsWith(fleet, pending.Key, pending.entry)
}

// Respect replaces what other schedulers reserve, and returns the sources whose decisions that can change.
func (l *Ledger) Respect(others []Reservation) []policies.Key {
	return l.entries.Respect(others).Sorted()
}

// InOrder puts workloads first, so that the objects around them join them and not the reverse.
// Imported ones lead, since the room that they take is not known until they are decided.
func (l *Ledger) InOrder(set *policies.Set, sorted []policies.Key) []policies.Key {
	var imported, workloads, others, namespaces []policies.Key
	for _, key := range sorted {
		switch t, e := set.Type(key.GroupKind()), l.entries.Entry(key); {
		case key.IsNamespace():
			namespaces = append(namespaces, key)
		case t == nil || !t.IsWorkload():
			others = append(others, key)
		case e != nil && e.Size == nil && len(e.Shares) > 0:
			imported = append(imported, key)
		default:
			workloads = append(workloads, key)
		}
	}
	return slices.Concat(imported, workloads, others, namespaces)
}

package ledger

import (
	"maps"
	"slices"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// Fork returns a Ledger that answers a tenant's decisions as this one does now, whatever this one records later.
func (l *Ledger) Fork(tenant string) *Ledger {
	fork := New()
	for key, e := range l.entries {
		if key.Tenant() == tenant || key.Tenant() == "" {
			fork.Record(key, e)
		}
	}
	fork.entries, fork.unreported, fork.foreign = maps.Clone(l.entries), l.unreported.Clone(), l.foreign
	return fork
}

// Admits reports whether an entry that was decided from a fork may be recorded: nothing else was decided for its tenant
// meanwhile, and nobody has taken the room that it counts on.
func (l *Ledger) Admits(fork *Ledger, key policies.Key, e *Entry, fleet *snapshot.Fleet) bool {
	for _, entries := range []map[policies.Key]*Entry{l.entries, fork.entries} {
		for other := range entries {
			if other.Tenant() == key.Tenant() && l.entries[other] != fork.entries[other] {
				return false
			}
		}
	}
	for i := 0; e != nil && e.Room && e.Size != nil && i < len(e.Shares); i++ {
		if m := fleet.Member(e.Shares[i].Name); m != nil && m.Room != nil {
			own := l.entries[key].UsageOn(m.Name)
			if l.Fit(m, e.Size, own) < min(fork.Fit(m, e.Size, own), e.usageOf(&e.Shares[i]).Decided) {
				return false
			}
		}
	}
	return true
}

// Outdates reports whether what was recorded since a fork would have affected an entry, had that been here.
func (l *Ledger) Outdates(fork *Ledger, e *Entry) bool {
	if e == nil {
		return false
	}
	return (e.WantsRoom || e.TracksRoom) && (!l.unreported.Equal(fork.unreported) || !l.foreign.Equal(fork.foreign)) ||
		slices.ContainsFunc(e.Placements, func(read policies.Key) bool { return !sameForReaders(fork.entries[read], l.entries[read]) })
}

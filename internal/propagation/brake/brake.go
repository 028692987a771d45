// Package brake notices that a hub has lost some of its past, as when it is restored from a snapshot
// or started empty, and keeps it from undoing that past on the members.
//
// Before propagation changes a copy, it stores a tick in the Hub object and then writes the same tick
// on the copy. A copy with a tick that the hub does not have is therefore proof of a loss, and no
// deliberate work, however large, can look like one. The brake then engages for that copy's member
// until a person releases it.
package brake

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/worker"
	"github.com/celfed/celfed/policies"
)

const (
	// shelfLife is how long a tick is given out, and a reading of the state is trusted for a withdrawal.
	shelfLife = time.Second
	// pollInterval is how late a release, or another controller's engagement, is noticed.
	pollInterval = 2 * time.Second
	// gathering lets the evidence and the holds of a burst go into one write.
	gathering = 200 * time.Millisecond
)

// Overwrite is the action of a Hold that keeps a copy from other content, or from fewer replicas.
const Overwrite = "Overwrite"

// Hold is an action that the brake keeps from one copy.
type Hold struct{ Member, Action string }

// Brake is one controller's view of the stored state. Any number may share a hub, as long as each
// object has one. It is safe for concurrent use.
type Brake struct {
	store   store
	clock   clock.PassiveClock
	changed func(member string)
	wake    worker.Signal

	// exchange is held for each visit to the Hub object, so that an older reading never replaces a newer.
	exchange sync.Mutex
	tick     tick
	ticked   attempt
	read     attempt

	mu       sync.RWMutex
	state    *state // never modified
	evidence map[string]sets.Set[tick]
	holds    map[policies.Key][]Hold // empty for an object whose entries are yet to be removed
	listed   sets.Set[policies.Key]
}

// attempt is shared by all who ask within its shelf life, also if it failed.
type attempt struct {
	at  time.Time
	err error
}

func (a attempt) isFresh(now time.Time) bool { return now.Sub(a.at) < shelfLife }

// New returns a Brake that remembers nothing until it has read the state. changed is told of each
// member whose copies need another look, and must not block.
func New(live client.Reader, hub client.Writer, clock clock.PassiveClock, changed func(member string)) *Brake {
	return &Brake{
		store: store{live, hub}, clock: clock, changed: changed, wake: worker.NewSignal(),
		state: &state{}, evidence: map[string]sets.Set[tick]{}, holds: map[policies.Key][]Hold{},
	}
}

// Tick returns what to record on a copy that is about to change.
func (b *Brake) Tick(ctx context.Context) (string, error) {
	b.exchange.Lock()
	defer b.exchange.Unlock()
	if !b.ticked.isFresh(b.clock.Now()) {
		var next tick
		// Not the caller's to cut short, since others share the outcome.
		err := b.visit(context.WithoutCancel(ctx), func(s *state) {
			next = s.advance(b.tick, strings.ToLower(rand.Text()[:8]), b.clock.Now())
		})
		if b.ticked = (attempt{b.clock.Now(), err}); err == nil {
			b.tick = next
		} else {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot record that copies are being changed")
		}
	}
	if b.tick.run == "" {
		return "", b.ticked.err
	}
	return b.tick.String(), nil // an old one if the hub is away, so that repairs go on
}

// Refresh makes sure that Judge goes by what the hub's API server has now.
func (b *Brake) Refresh(ctx context.Context) error {
	b.exchange.Lock()
	defer b.exchange.Unlock()
	if b.read.isFresh(b.clock.Now()) {
		return b.read.err
	}
	return b.visit(context.WithoutCancel(ctx), func(*state) {})
}

// Judge says whether a member is to lose nothing, and whether its copy with this tick is newer than
// the hub. It waits for no server: a tick that another controller has just stored counts as newer,
// and its member as engaged, until the next reading.
func (b *Brake) Judge(member, copyTick string) (engaged, newer bool) {
	t := parseTick(copyTick)
	b.mu.RLock()
	engaged, newer = b.state.isEngaged(member) || len(b.evidence[member]) > 0, !b.state.remembers(member, t)
	b.mu.RUnlock()
	if newer {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.evidence[member] == nil {
			b.evidence[member] = sets.New[tick]()
		}
		b.evidence[member].Insert(t)
		b.wake.Raise()
	}
	return engaged || newer, newer
}

// Note takes all that is held of one object, in the order of the members' names, and reports whether that is news.
func (b *Brake) Note(key policies.Key, holds []Hold) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	before, noted := b.holds[key]
	if slices.Equal(before, holds) && (noted || !b.listed.Has(key)) {
		return false
	}
	b.holds[key] = holds
	b.wake.Raise()
	return true
}

// Counts returns the number of members that the brake is engaged for, and of the copies that this controller holds.
func (b *Brake) Counts() (members, copies int) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, holds := range b.holds {
		copies += len(holds)
	}
	return len(b.state.Engaged), copies
}

// Run stores what Judge and Note have found, and follows other writers, until ctx ends.
func (b *Brake) Run(ctx context.Context) {
	worker.Repeat(ctx, b.wake, func(ctx context.Context) time.Duration {
		worker.Sleep(ctx, gathering)
		if err := b.report(ctx); err != nil && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot keep the brake's state; nothing is withdrawn meanwhile")
		}
		return pollInterval - gathering
	})
}

func (b *Brake) report(ctx context.Context) error {
	b.exchange.Lock()
	defer b.exchange.Unlock()
	// Taken before the reading, so that every tick that was stored at all is in it.
	b.mu.Lock()
	evidence, holds := map[string]sets.Set[tick]{}, maps.Clone(b.holds)
	for member, ticks := range b.evidence {
		evidence[member] = ticks.Clone()
	}
	b.mu.Unlock()

	err := b.visit(ctx, func(s *state) {
		for member, ticks := range evidence {
			for t := range ticks {
				s.weigh(member, t, b.clock.Now())
			}
		}
		s.list(holds)
	})
	if err != nil {
		return err
	}

	b.mu.Lock()
	after := b.state
	maps.DeleteFunc(b.holds, func(key policies.Key, now []Hold) bool { return len(now) == 0 && !b.listed.Has(key) })
	for member, ticks := range evidence {
		if b.evidence[member] = b.evidence[member].Difference(ticks); len(b.evidence[member]) == 0 {
			delete(b.evidence, member)
		}
	}
	b.mu.Unlock()
	for member, ticks := range evidence {
		if slices.ContainsFunc(ticks.UnsortedList(), func(t tick) bool { return after.remembers(member, t) }) {
			b.changed(member)
		}
	}
	return nil
}

// visit updates the stored state, and takes it in. The caller holds exchange.
func (b *Brake) visit(ctx context.Context, change func(*state)) error {
	after, err := b.store.update(ctx, func(s *state) error { change(s); return nil })
	if b.read = (attempt{b.clock.Now(), err}); err != nil {
		return err
	}
	b.mu.Lock()
	before := b.state
	b.state, b.listed = after, sets.New[policies.Key]()
	for _, held := range after.Held {
		b.listed.Insert(policies.Key(held.CopyReference))
	}
	b.mu.Unlock()

	log := logr.FromContextOrDiscard(ctx)
	for _, member := range after.Engaged {
		if !before.isEngaged(member.Name) {
			log.Info("The brake is engaged: the member has copies that this hub does not remember writing; see `celfed brake`", "member", member.Name)
			b.changed(member.Name)
		}
	}
	for _, member := range before.Engaged {
		if !after.isEngaged(member.Name) {
			log.Info("The brake is released", "member", member.Name)
			b.changed(member.Name)
		}
	}
	return nil
}

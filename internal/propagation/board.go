package propagation

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fairqueue"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// board is what the controller remembers of each object between two rounds, and through which
// objects wait for each other. All of it is rebuilt after a restart. It is safe for concurrent use.
type board struct {
	queue *fairqueue.Queue[applier.Key]

	mu       sync.Mutex
	notes    map[applier.Key]*note
	waiters  map[applier.Key]sets.Set[applier.Key] // by what they wait for
	withheld map[applier.Key]time.Time             // since when a provisional report has gone unpublished
}

// note is one object's place on the board. Its progress and report are never modified.
type note struct {
	members   []string              // where the last round had sites
	announced sets.Set[string]      // members that have had news since that round began
	awaited   sets.Set[applier.Key] // what it has waited for
	orphaned  time.Time             // since when; zero if it is not
	arrived   time.Time             // when a hand-written Placement began to wait for a quiet hub
	admitted  types.UID             // the one whose wait is over
	progress  *progress
	report    *report

	rejections  []event             // still to be recorded
	written     *v1alpha1.Placement // the last status write, until the cache has it
	publishedAt time.Time
}

// progress is what other objects may need to know of one.
type progress struct {
	inputs    inputs
	present   sets.Set[string]  // members where dependants can use it
	upToDate  sets.Set[string]  // members that are due a copy and have its current revision
	leaving   sets.Set[string]  // members that still have a copy and are due none
	closed    map[string]string // members whose own Namespace may not be entered, and why
	unsure    bool              // a member has yet to answer for the first time
	undecided bool              // the Placement is behind its source
}

func newBoard(queue *fairqueue.Queue[applier.Key]) *board {
	return &board{queue: queue, notes: map[applier.Key]*note{}, waiters: map[applier.Key]sets.Set[applier.Key]{}, withheld: map[applier.Key]time.Time{}}
}

func (b *board) note(key applier.Key) *note {
	if b.notes[key] == nil {
		b.notes[key] = &note{awaited: sets.New[applier.Key]()}
	}
	return b.notes[key]
}

// announce has an object planned again because of news from a member.
func (b *board) announce(member string, key applier.Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := b.note(key)
	if n.announced == nil {
		n.announced = sets.New[string]()
	}
	n.announced.Insert(member)
	b.queue.Add(key)
}

// begin starts a round, and returns the members to look at and the last round's report.
func (b *board) begin(key applier.Key) (sets.Set[string], *report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := b.note(key)
	members := sets.New(n.members...).Union(n.announced)
	n.members, n.announced = members.UnsortedList(), nil
	return members, n.report
}

// end finishes a round. An object with neither a report nor members leaves the board.
func (b *board) end(key applier.Key, members []string, made *progress, r *report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := b.note(key)
	if !reflect.DeepEqual(n.progress, made) {
		b.wakeLocked(key)
	}
	n.members, n.progress, n.report = members, made, r
	if r == nil && len(members) == 0 && len(n.announced) == 0 {
		delete(b.notes, key)
		for other := range n.awaited {
			if b.waiters[other].Delete(key).Len() == 0 {
				delete(b.waiters, other)
			}
		}
	}
}

// changed has an object planned again if it is on the board, and all that wait for it.
func (b *board) changed(key applier.Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.notes[key] != nil {
		b.queue.Add(key)
	}
	b.wakeLocked(key)
}

// replan is changed for an object that is itself as it was, so that nothing which waits for it is woken.
func (b *board) replan(key applier.Key) {
	b.with(key, func(*note) { b.queue.Add(key) })
}

func (b *board) wakeLocked(key applier.Key) {
	for waiter := range b.waiters[key] {
		b.queue.Add(waiter)
	}
	delete(b.waiters, key)
}

// await has waiter planned again at the next change to another object, and returns that one's
// progress, or nil. It must be called before anything else about that object is read.
func (b *board) await(waiter, other applier.Key) *progress {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiters[other] == nil {
		b.waiters[other] = sets.New[applier.Key]()
	}
	b.waiters[other].Insert(waiter)
	if n := b.notes[waiter]; n != nil {
		n.awaited.Insert(other)
	}
	if n := b.notes[other]; n != nil {
		return n.progress
	}
	return nil
}

// sweep has every object with a site on a member planned again, or every object if member is empty.
// They give way to single edits.
func (b *board) sweep(member string) {
	b.mu.Lock()
	var keys []applier.Key
	for key, n := range b.notes {
		if member == "" || slices.Contains(n.members, member) {
			keys = append(keys, key)
		}
	}
	b.mu.Unlock()
	b.queue.AddWithPriority(-1, keys...)
}

// involve notes that a round is about to look at further members, so that no sweep misses it.
func (b *board) involve(key applier.Key, members []string) {
	b.with(key, func(n *note) { n.members = members })
}

// with runs use on an object's note, if it has one.
func (b *board) with(key applier.Key, use func(*note)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n := b.notes[key]; n != nil {
		use(n)
	}
}

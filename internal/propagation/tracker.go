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
	"github.com/celfed/celfed/internal/propagation/status"
	"github.com/celfed/celfed/policies"
)

// tracker is what the controller remembers of each object between two rounds, and through which
// objects wait for each other. All of it is rebuilt after a restart. It is safe for concurrent use.
type tracker struct {
	queue *fairqueue.Queue[policies.Key]

	mu       sync.Mutex
	notes    map[policies.Key]*note
	waiters  map[policies.Key]sets.Set[policies.Key] // by what they wait for
	withheld map[policies.Key]withholding
}

// note is one object's place in the tracker. Its progress and report are never modified.
type note struct {
	members   []string               // where the last round had clusters
	announced sets.Set[string]       // members that have had news since that round began
	awaited   sets.Set[policies.Key] // what it has waited for
	orphaned  time.Time              // since when; zero if it is not
	arrived   time.Time              // when a hand-written Placement began to wait for a quiet hub
	admitted  types.UID              // the one whose wait is over
	progress  *progress
	report    *report

	rejections  []status.Event      // still to be recorded
	written     *v1alpha1.Placement // the last status write, until the cache has it
	publishedAt time.Time
}

// progress is what other objects may need to know of one.
type progress struct {
	inputs    inputs
	present   sets.Set[string]  // members where dependants can use it
	settled   sets.Set[string]  // those where their earlier revisions can
	upToDate  sets.Set[string]  // members that are due a copy and have its current revision
	leaving   sets.Set[string]  // members that still have a copy and are due none
	closed    map[string]string // members whose own Namespace may not be entered, and why
	behind    sets.Set[string]  // the stages that its companions may not enter yet
	reserved  []policies.Key    // what an undo would need
	unsure    bool              // a member has yet to answer for the first time
	undecided bool              // the Placement is behind its source
}

func newTracker(queue *fairqueue.Queue[policies.Key]) *tracker {
	return &tracker{queue: queue, notes: map[policies.Key]*note{}, waiters: map[policies.Key]sets.Set[policies.Key]{}, withheld: map[policies.Key]withholding{}}
}

func (t *tracker) note(key policies.Key) *note {
	if t.notes[key] == nil {
		t.notes[key] = &note{awaited: sets.New[policies.Key]()}
	}
	return t.notes[key]
}

// announce has an object planned again because of news from a member.
func (t *tracker) announce(member string, key policies.Key) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.note(key)
	if n.announced == nil {
		n.announced = sets.New[string]()
	}
	n.announced.Insert(member)
	t.queue.Add(key)
}

// begin starts a round, and returns the members to look at and the last round's report.
func (t *tracker) begin(key policies.Key) (sets.Set[string], *report) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.note(key)
	members := sets.New(n.members...).Union(n.announced)
	n.members, n.announced = members.UnsortedList(), nil
	return members, n.report
}

// end finishes a round. An object with neither a report nor members leaves the tracker.
func (t *tracker) end(key policies.Key, members []string, made *progress, r *report) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.note(key)
	if !reflect.DeepEqual(n.progress, made) {
		t.wakeLocked(key)
	}
	n.members, n.progress, n.report = members, made, r
	if r == nil && len(members) == 0 && len(n.announced) == 0 {
		delete(t.notes, key)
		for other := range n.awaited {
			if t.waiters[other].Delete(key).Len() == 0 {
				delete(t.waiters, other)
			}
		}
	}
}

// changed has an object planned again if it is in the tracker, and all that wait for it.
func (t *tracker) changed(key policies.Key) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.notes[key] != nil {
		t.queue.Add(key)
	}
	t.wakeLocked(key)
}

// replan is changed for an object that is itself as it was, so that nothing which waits for it is woken.
func (t *tracker) replan(key policies.Key) {
	t.with(key, func(*note) { t.queue.Add(key) })
}

func (t *tracker) wakeLocked(key policies.Key) {
	for waiter := range t.waiters[key] {
		t.queue.Add(waiter)
	}
	delete(t.waiters, key)
}

// await has waiter planned again at the next change to another object, and returns that one's
// progress, or nil. It must be called before anything else about that object is read.
func (t *tracker) await(waiter, other policies.Key) *progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiters[other] == nil {
		t.waiters[other] = sets.New[policies.Key]()
	}
	t.waiters[other].Insert(waiter)
	if n := t.notes[waiter]; n != nil {
		n.awaited.Insert(other)
	}
	if n := t.notes[other]; n != nil {
		return n.progress
	}
	return nil
}

// sweep has every object with a cluster on a member planned again, or every object if member is empty.
func (t *tracker) sweep(member string) {
	t.sweepIf(func(_ policies.Key, n *note) bool { return member == "" || slices.Contains(n.members, member) })
}

// sweepIf has some objects planned again. They give way to single edits.
func (t *tracker) sweepIf(due func(policies.Key, *note) bool) {
	t.mu.Lock()
	var keys []policies.Key
	for key, n := range t.notes {
		if due(key, n) {
			keys = append(keys, key)
		}
	}
	t.mu.Unlock()
	t.queue.AddWithPriority(-1, keys...)
}

// involve notes that a round is about to look at further members, so that no sweep misses it.
func (t *tracker) involve(key policies.Key, members []string) {
	t.with(key, func(n *note) { n.members = members })
}

// with runs use on an object's note, if it has one.
func (t *tracker) with(key policies.Key, use func(*note)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := t.notes[key]; n != nil {
		use(n)
	}
}

func (t *tracker) noteRejections(key policies.Key, events []status.Event) {
	if len(events) == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.note(key)
	n.rejections = slices.Concat(events, n.rejections[:min(len(n.rejections), mostEvents)])
}

package history

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/policies"
)

// Objects change together if each change follows the last within a gap, which no tool marks better.

// mostGaps closes a batch in a namespace that is never quiet.
const mostGaps = 6

type batch struct{ first, last time.Time }

// Join returns the batch of a change to one of a group's objects.
func (s *Store) Join(group string, now time.Time, gap time.Duration) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.latest, func(_ string, b batch) bool { return now.After(b.closes(gap)) })
	b, open := s.latest[group]
	if b.last = now; !open {
		b.first = now
	}
	s.latest[group] = b
	return b.name(group)
}

func (b batch) name(group string) string {
	return group + "@" + strconv.FormatInt(b.first.UnixMilli(), 36)
}

func (b batch) closes(gap time.Duration) time.Time {
	return b.first.Add(min(b.last.Sub(b.first), (mostGaps-1)*gap) + gap)
}

// Closes returns until when further objects can join one of some batches, which may be past.
func (s *Store) Closes(batches []string, gap time.Duration) (at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for group, b := range s.latest {
		if slices.Contains(batches, b.name(group)) && b.closes(gap).After(at) {
			at = b.closes(gap)
		}
	}
	return at
}

// Companion is another object, whose source has a revision that shares a batch.
type Companion struct {
	Key policies.Key
	Revision
}

// Companions returns those of an object in some batches, sorted.
func (s *Store) Companions(key policies.Key, batches []string) (all []Companion) {
	s.mu.Lock()
	defer s.mu.Unlock()
	keys := sets.New[policies.Key]()
	for _, name := range batches {
		keys = keys.Union(s.batches[name])
	}
	for _, other := range slices.SortedFunc(maps.Keys(keys.Delete(key)), policies.Key.Compare) {
		all = append(all, Companion{other, s.current[other][0]})
	}
	return all
}

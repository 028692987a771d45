package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/policies"
)

// Store has the histories in memory, and writes them through. Only one process has an object's. It is safe to share.
type Store struct {
	hub   client.Client
	hubID string

	mu      sync.Mutex
	current map[policies.Key]History
	written map[policies.Key]History
	batches map[string]sets.Set[policies.Key] // by the first revisions
	latest  map[string]batch                  // by group, while it is open
}

// Open reads what is stored of some objects.
func Open(ctx context.Context, live client.Reader, hub client.Client, hubID string, owns func(policies.Key) bool) (*Store, error) {
	s := &Store{
		hub: hub, hubID: hubID, current: map[policies.Key]History{}, written: map[policies.Key]History{},
		batches: map[string]sets.Set[policies.Key]{}, latest: map[string]batch{},
	}
	err := readAll(ctx, live, hubID, func(r Revision) {
		if key := policies.KeyIn(r.Namespace, r.Target); owns(key) {
			s.written[key] = append(s.written[key], r)
		}
	})
	for key, h := range s.written {
		slices.SortFunc(h, func(a, b Revision) int { return cmp.Compare(b.Number, a.Number) })
		s.Put(key, h)
	}
	return s, err
}

// Keys lists the objects that have a history.
func (s *Store) Keys() []policies.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.current))
}

// Get returns a history, whose revisions the caller may assign to, or nil.
func (s *Store) Get(key policies.Key) History {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.current[key])
}

// Put replaces a history, and reports whether it differs from what is written.
func (s *Store) Put(key policies.Key, h History) (unwritten bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.current[key]; len(old) > 0 {
		for _, name := range old[0].Batches {
			if s.batches[name].Delete(key).Len() == 0 {
				delete(s.batches, name)
			}
		}
	}
	if delete(s.current, key); len(h) > 0 {
		s.current[key] = slices.Clone(h)
		for _, name := range h[0].Batches {
			if s.batches[name] == nil {
				s.batches[name] = sets.New[policies.Key]()
			}
			s.batches[name].Insert(key)
		}
	}
	return !slices.EqualFunc(h, s.written[key], sameState)
}

func sameState(a, b Revision) bool {
	a.Content, b.Content = nil, nil
	return reflect.DeepEqual(a, b)
}

// Flush writes what has changed of one history. Only one call may run for a key at a time.
func (s *Store) Flush(ctx context.Context, key policies.Key) error {
	s.mu.Lock()
	h, written := s.current[key], s.written[key]
	s.mu.Unlock()
	var errs []error
	var stored History
	for _, r := range h {
		was := written.Find(r.ID)
		if was == nil || !sameState(*was, r) {
			if err := s.write(ctx, key, r, was != nil); err != nil {
				errs, r.Number = append(errs, err), 0 // it may be there, and is written again
			}
		}
		stored = append(stored, r)
	}
	for _, r := range written {
		if h.Find(r.ID) != nil {
			continue
		}
		if err := client.IgnoreNotFound(s.hub.Delete(ctx, s.holder(key, r))); err != nil {
			errs, stored = append(errs, err), append(stored, r)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.written[key] = stored; len(stored) == 0 {
		delete(s.written, key)
	}
	return errors.Join(errs...)
}

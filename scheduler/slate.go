package scheduler

import (
	"slices"
	"sync"

	"github.com/celfed/celfed/policies"
)

// slate holds the working lists of one decision. It is reused, since for a large fleet it would be
// most of what a decision allocates.
type slate struct {
	members    []*member
	candidates []candidate // of the members
	list       []*candidate
	takers     []*candidate
	parties    []party

	read     keySet // the objects that were looked up
	needed   keySet // the dependencies of any rendering
	variants map[*policies.Copy]*variant
	reasons  map[cause]*reason
}

// slates is not a Fleet's own, since a pool would keep each outdated Fleet alive for two collections.
var slates = sync.Pool{New: func() any {
	return &slate{read: keySet{}, needed: keySet{}, variants: map[*policies.Copy]*variant{}, reasons: map[cause]*reason{}}
}}

func takeSlate(members []*member) *slate {
	s := slates.Get().(*slate)
	clear(s.read)
	clear(s.needed)
	clear(s.variants)
	clear(s.reasons)
	if len(members) > 0 && len(members) == len(s.members) && &members[0] == &s.members[0] {
		for i := range s.candidates {
			s.candidates[i].findings = findings{}
		}
		return s
	}
	s.members, s.list = members, slices.Grow(s.list[:0], len(members))
	s.candidates = slices.Grow(s.candidates[:0], len(members))[:len(members)]
	for i, m := range members {
		s.candidates[i] = candidate{member: m, index: i}
	}
	return s
}

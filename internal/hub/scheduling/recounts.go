package scheduling

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/policies"
)

// recounts has one write in flight of the statuses that differ only in their rejected members. One
// member's label can change that in every Placement that could have had it, and those writes must not
// take the workers from the few Placements that have to move. It is safe to share.
type recounts struct {
	mu      sync.Mutex
	writing bool
	line    []policies.Key
	waiting sets.Set[policies.Key]
}

func newRecounts() *recounts { return &recounts{waiting: sets.New[policies.Key]()} }

// begin reports whether a source's status may be written now, and then end must follow. If not, next will return it.
func (r *recounts) begin(key policies.Key) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.writing {
		r.writing = true
		return true
	}
	if !r.waiting.Has(key) {
		r.waiting.Insert(key)
		r.line = append(r.line, key)
	}
	return false
}

func (r *recounts) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writing = false
}

// next returns the source that has waited longest, unless a write is in flight. It is to be asked after
// every decision, since that source may no longer need a write.
func (r *recounts) next() (due []policies.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.writing || len(r.line) == 0 {
		return nil
	}
	due, r.line = slices.Clone(r.line[:1]), r.line[1:]
	r.waiting.Delete(due...)
	return due
}

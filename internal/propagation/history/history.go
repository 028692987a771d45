// Package history keeps the last revisions of each object that has a rollout, and what became of them.
// They are stored in celfed's own namespace, where tenants can neither forge them nor read the platform's
// overrides: in ControllerRevisions, and a Secret's in Secrets.
package history

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// Kept is how many revisions an object keeps, beside those that are still in use.
const Kept = 10

// idLength is short enough to type. A revision whose ID is taken gets its whole hash.
const idLength = 10

// Revision is one version of an object, and what became of it.
type Revision struct {
	Content *policies.Revision `json:"-"`

	Target    v1alpha1.Target         `json:"target"`
	Namespace string                  `json:"namespace,omitempty"`
	ID        string                  `json:"id"`
	Hashes    policies.RevisionHashes `json:"hashes"`
	// Number and Since are from when the source last got it.
	Number int64     `json:"number"`
	Since  time.Time `json:"since"`
	// Batches names the changes that it is part of. The revisions of a batch pass each stage together.
	Batches []string `json:"batches,omitempty"`

	// Reached lists the stages in which a cluster has had it.
	Reached []string `json:"reached,omitempty"`
	// Delivered says that no cluster has been left waiting for it.
	Delivered bool `json:"delivered,omitempty"`
	// ProvenAs is its Number when it was last proven, or 0.
	ProvenAs  int64               `json:"provenAs,omitempty"`
	Approvals []v1alpha1.Approval `json:"approvals,omitempty"`
	Undone    *Undone             `json:"undone,omitempty"`
}

// Undone says that another revision was delivered in a revision's place.
type Undone struct {
	To  string `json:"to"`
	Why string `json:"why"`
	// ByHand says that a person asked for it, which has no bearing on other objects.
	ByHand bool `json:"byHand,omitempty"`
	// Spreads says that the rest of its batches is undone with it.
	Spreads bool `json:"spreads,omitempty"`
}

// IsProven is false of one that was undone.
func (r *Revision) IsProven() bool { return r.ProvenAs > 0 && r.Undone == nil }

// History is an object's revisions. The first is the one that its source has.
type History []Revision

// Find returns nil if no revision has the ID.
func (h History) Find(id string) *Revision {
	if at := slices.IndexFunc(h, func(r Revision) bool { return r.ID == id }); at >= 0 {
		return &h[at]
	}
	return nil
}

// With returns the history once its source has got a revision, which it may have had before.
func (h History) With(next Revision, now time.Time) History {
	rest := slices.Clone(h)
	if at := slices.IndexFunc(h, func(r Revision) bool { return r.Hashes == next.Hashes }); at >= 0 {
		next, rest = h[at], slices.Delete(rest, at, at+1)
	} else if next.ID = next.Hashes.All[max(len(next.Hashes.All)-idLength, 0):]; h.Find(next.ID) != nil {
		next.ID = next.Hashes.All // or one could be made to pass on another's approval
	}
	if next.Undone != nil { // it is tried anew
		next.Undone, next.ProvenAs, next.Reached = nil, 0, nil
	}
	next.Number, next.Since, next.Batches, next.Delivered = 1, now, nil, false
	if len(h) > 0 {
		next.Number = h[0].Number + 1
		// A fix takes the place of what it mends, for which others wait.
		if !h[0].Delivered || h[0].Undone != nil && !h[0].Undone.ByHand {
			next.Batches = h[0].Batches[max(len(h[0].Batches)-mostBatches, 0):]
		}
	}
	return slices.Insert(rest, 0, next)
}

const mostBatches = 16

// Stable returns the last proven revision, or the one that an undo has gone back to since. It is nil if there is none.
func (h History) Stable() *Revision {
	for i := range h {
		if h[i].IsProven() {
			return &h[i]
		}
		if undone := h[i].Undone; undone != nil {
			if to := h.Find(undone.To); to != nil && to.IsProven() {
				return to
			}
		}
	}
	return nil
}

// Before returns where an undo of the first revision goes by default, or nil.
func (h History) Before() *Revision {
	if len(h) == 0 {
		return nil
	}
	return h[1:].Stable()
}

// LastProven returns the latest revision that was ever proven, or nil.
func (h History) LastProven() *Revision {
	if at := slices.IndexFunc(h, func(r Revision) bool { return r.ProvenAs > 0 }); at >= 0 {
		return &h[at]
	}
	return nil
}

// Trimmed drops the oldest revisions beyond [Kept], but for those that are in use, or that an undo would need.
func (h History) Trimmed(inUse func(id string) bool) History {
	needed := map[string]bool{}
	for _, r := range []*Revision{h.Stable(), h.Before(), h.LastProven()} {
		if r != nil {
			needed[r.ID] = true
		}
	}
	kept := slices.Clone(h)
	for i := len(kept) - 1; i > 0 && len(kept) > Kept; i-- {
		if id := kept[i].ID; !needed[id] && !inUse(id) {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept
}

// Status returns the history as a Placement shows it.
func (h History) Status(change func(*policies.Revision) string) (all []v1alpha1.RevisionStatus) {
	for _, r := range h {
		shown := v1alpha1.RevisionStatus{
			ID: r.ID, Number: r.Number, Since: metav1.NewTime(r.Since.Truncate(time.Second)),
			Proven: r.IsProven(), Change: change(r.Content), Approvals: r.Approvals,
		}
		if r.Undone != nil {
			shown.Undone = r.Undone.Why
		}
		all = append(all, shown)
	}
	return all
}

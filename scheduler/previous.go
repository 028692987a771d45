package scheduler

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// previous is the decision that a cycle goes on from.
type previous struct {
	*v1alpha1.Placement // nil if there is none
	overrides           []v1alpha1.ClusterPatch
	hasCopies           bool // a member of the fleet has one by the object's own decision
	draft               bool // see [Input]

	superseded []*v1alpha1.Placement // the hand-written ones that do not govern, with their new status
	overruled  string                // why none of them does
}

func (p previous) exists() bool { return p.Placement != nil }

// ownShares returns the shares that the object's own decision gave.
func (p previous) ownShares() []v1alpha1.ClusterShare {
	if !p.exists() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Spec.Clusters), func(s v1alpha1.ClusterShare) bool { return s.ForDependants })
}

// running counts those, unless nothing runs by them.
func (p previous) running() int {
	if p.draft {
		return 0
	}
	return len(p.ownShares())
}

// copyStates indexes the status by member.
func (p previous) copyStates() map[string]*v1alpha1.CopyStatus {
	if !p.exists() || len(p.Status.Clusters) == 0 {
		return nil
	}
	states := make(map[string]*v1alpha1.CopyStatus, len(p.Status.Clusters))
	for i := range p.Status.Clusters {
		states[p.Status.Clusters[i].Name] = &p.Status.Clusters[i]
	}
	return states
}

// refusedByGate returns the members that the status names for that.
func (p previous) refusedByGate() (names []string) {
	if !p.exists() {
		return nil
	}
	for _, r := range p.Status.Rejected {
		if r.Stage == v1alpha1.StageRender || r.Stage == v1alpha1.StageGuardrail || r.Stage == v1alpha1.StageValidation {
			names = append(names, r.Clusters...)
		}
	}
	return names
}

// wasHandWritten is true of what a deleted hand-written Placement leaves, and of an imported one.
func (p previous) wasHandWritten() bool { return p.Spec.SourceHash == "" }

func (p previous) neverDeliveredTo(member string) bool {
	return p.draft || p.exists() && slices.ContainsFunc(p.Status.Clusters, func(state v1alpha1.CopyStatus) bool {
		return state.Name == member && (state.State == v1alpha1.CopyRefused || state.State == v1alpha1.CopyConflict) && state.Revision == ""
	})
}

// readPrevious finds the stored Placement to go on from: the oldest hand-written one, unless the source is the platform's.
func (cy *cycle) readPrevious(ctx context.Context, unreadable error) {
	var from Stored
	var written []Stored
	for _, stored := range cy.Stored {
		if stored.Placement.IsHandWritten() {
			written = append(written, stored)
		} else {
			from = stored
		}
	}
	p := previous{draft: cy.Draft}
	if len(written) > 0 {
		from, p.superseded, p.overruled = chooseAmong(cy, from, written, whyNotByHand(ctx, cy, unreadable))
	}
	p.Placement, p.overrides = from.Placement, from.Overrides
	p.hasCopies = p.exists() && slices.ContainsFunc(p.Spec.Clusters, func(s v1alpha1.ClusterShare) bool {
		return !s.ForDependants && cy.Fleet.Member(s.Name) != nil
	})
	if cy.previous = p; cy.source != nil {
		cy.source.Continue(p.Placement, p.overrides)
	}
}

func whyNotByHand(ctx context.Context, cy *cycle, unreadable error) error {
	switch {
	case isAbsent(unreadable):
		return nil
	case unreadable != nil:
		return unreadable
	}
	return cy.source.Pinnable(ctx)
}

func chooseAmong(cy *cycle, generated Stored, written []Stored, objection error) (winner Stored, superseded []*v1alpha1.Placement, overruled string) {
	slices.SortFunc(written, func(a, b Stored) int { return strings.Compare(a.Placement.Name, b.Placement.Name) })
	winner = governing(written)
	why := "the older Placement " + winner.Placement.Name + " has the same target"
	if errors.Is(objection, policies.ErrOverruled) || objection != nil && generated.Placement != nil && generated.Placement.Spec.Protected {
		why, overruled = objection.Error(), "Placement "+winner.Placement.Name+" has no say: "+objection.Error()
		if generated.Placement == nil {
			generated = inPlaceOf(cy, winner, overruled)
		}
		winner = generated
	}
	for _, stored := range written {
		if lost := *stored.Placement; stored.Placement != winner.Placement {
			lost.Status = v1alpha1.PlacementStatus{Clusters: lost.Status.Clusters, Conditions: lost.Status.Conditions}
			setScheduled(cy, &lost, scheduled{v1alpha1.ReasonSuperseded, why})
			superseded = append(superseded, &lost)
		}
	}
	return winner, superseded, overruled
}

// inPlaceOf returns a generated Placement that holds the copies which an overruled one has made.
func inPlaceOf(cy *cycle, written Stored, why string) Stored {
	p, spec := newPlacement(cy), &written.Placement.Spec
	p.Spec.Target, p.Spec.Delivery = spec.Target, spec.Delivery
	for _, state := range written.Placement.Status.Clusters {
		if at := slices.IndexFunc(spec.Clusters, func(s v1alpha1.ClusterShare) bool { return s.Name == state.Name }); at >= 0 && state.Revision != "" {
			share := spec.Clusters[at]
			share.Hold, share.ForDependants = why, false
			p.Spec.Clusters = append(p.Spec.Clusters, share)
		}
	}
	return Stored{p, written.Overrides}
}

// governing returns the stored Placement that is in force.
func governing(all []Stored) (winner Stored) {
	for _, stored := range all {
		if winner.Placement == nil || Supersedes(stored.Placement, winner.Placement) {
			winner = stored
		}
	}
	return winner
}

// Supersedes reports whether a governs their common target rather than b: a hand-written Placement
// wins over a generated one that is not protected, and the older over the newer.
func Supersedes(a, b *v1alpha1.Placement) bool {
	switch {
	case a.IsHandWritten() && !b.IsHandWritten():
		return !b.Spec.Protected
	case b.IsHandWritten() && !a.IsHandWritten():
		return a.Spec.Protected
	}
	// One that has no time is about to be created, and so is the newest.
	if a.CreationTimestamp.IsZero() != b.CreationTimestamp.IsZero() {
		return b.CreationTimestamp.IsZero()
	}
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name)) < 0
}

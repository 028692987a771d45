package impact

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/policies"
)

// findRollout says how the change would reach the object's clusters, and whether it changes how later ones do.
func (a *Assessment) findRollout(ctx context.Context, o *Object, was, is *side) {
	if slices.Contains(o.Effects, Withdrawn) {
		if !slices.Contains(o.Effects, Evicted) {
			o.Rollout = a.After.HoldOnRemoval(ctx, cmp.Or(is.document, was.document), was.decision.Placement)
		}
		return
	}
	after := a.After.Rollout(ctx, o.Key())
	// Stages list their clusters, so those of an object that moves differ without an edit.
	if len(is.shares) > 0 && slices.Equal(slices.Sorted(maps.Keys(was.shares)), slices.Sorted(maps.Keys(is.shares))) {
		if before := a.Before.Rollout(ctx, o.Key()); gist(before) != gist(after) {
			o.add(Restaged)
			o.RolloutBefore, o.Rollout = before, after
		}
	}
	switch {
	case after == nil, slices.Contains(o.Effects, Placed) && o.Key().IsNamespace(): // whose first copies are not staged
	case slices.Contains(o.Effects, Placed):
		after.AsFirstDelivery()
		o.Rollout = after
	case slices.Contains(o.Effects, Altered) && was.revision(ctx) != is.revision(ctx): // scaling is not staged
		o.Rollout = after
	}
}

func (s *side) revision(ctx context.Context) policies.RevisionHashes {
	var patches []v1alpha1.ClusterPatch
	if s.decision.HandWritten {
		patches = s.decision.Patches()
	}
	_, hashes, _ := s.source.Revision(ctx, s.decision.HandWritten, patches) // the decision tells of a broken policy
	return hashes
}

// gist is a rollout's settings, without where they are written or what the fleet makes of them.
func gist(r *explain.Rollout) string {
	var text strings.Builder
	for _, line := range (explain.Layout{All: true}).Rollout(r) {
		if line.Depth < 2 {
			fmt.Fprintln(&text, line.Label, line.Text)
		}
	}
	return text.String()
}

func (o *Object) rolloutLines(l explain.Layout) []explain.Line {
	under := func(heading string, r *explain.Rollout) []explain.Line {
		if r == nil {
			return []explain.Line{{Text: heading + " none"}}
		}
		return append([]explain.Line{{Text: heading}}, explain.Indented(1, l.Rollout(r))...)
	}
	switch {
	case slices.Contains(o.Effects, Restaged):
		return append(under("rollout before:", o.RolloutBefore), under("rollout after:", o.Rollout)...)
	case o.Rollout == nil:
		return nil
	case slices.Contains(o.Effects, Withdrawn):
		return under("its copies stay until it is resumed:", o.Rollout)
	default:
		return under("rollout:", o.Rollout)
	}
}

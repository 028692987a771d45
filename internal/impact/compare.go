package impact

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// side is one object before or after the change.
type side struct {
	document *manifest.Document // nil if it does not exist
	source   *policies.Source   // nil also if it cannot be placed
	decision scheduler.Decision
	// spec and status are empty without a Placement.
	spec   v1alpha1.PlacementSpec
	status v1alpha1.PlacementStatus
	shares map[string]v1alpha1.ClusterShare
	// leaving has why each copy that is about to be withdrawn stays for a while. Those count as gone.
	leaving map[string]string
	// departed has why each share stays on a member that has left the fleet.
	departed map[string]string
	// amounts has each member's replicas, or 1 for a copy of a kind that has none.
	amounts     map[string]int64
	hasReplicas bool
}

func sideOf(ctx context.Context, e *explain.Explainer, key policies.Key, now time.Time) *side {
	s := &side{document: e.Input.Lookup(key), shares: map[string]v1alpha1.ClusterShare{}, amounts: map[string]int64{}, leaving: map[string]string{}, departed: map[string]string{}}
	full := int32(1)
	if s.source = e.Input.Source(ctx, s.document, now); s.source != nil {
		if n, has := s.source.Type.Replicas(s.source.Object); has {
			full, s.hasReplicas = n, true
		}
	}
	var decided bool
	if s.decision, decided = e.Plan.Decision(key); decided {
		s.spec, s.status = s.decision.Placement.Spec, s.decision.Placement.Status
	}
	for _, share := range s.decision.Shares() {
		if share.WithdrawAt != nil {
			s.leaving[share.Name] = share.Stays
			continue
		}
		if s.shares[share.Name], s.amounts[share.Name] = share, int64(full); share.Replicas != nil {
			s.amounts[share.Name] = int64(*share.Replicas)
		}
	}
	return s
}

func (s *side) scheduled() *metav1.Condition {
	return meta.FindStatusCondition(s.status.Conditions, v1alpha1.ConditionScheduled)
}

// isUnselected is true of an object that keeps the clusters which a policy once gave it.
func (s *side) isUnselected() bool {
	return len(s.shares) > 0 && s.scheduled() != nil && s.scheduled().Reason == v1alpha1.ReasonUnselected
}

// failure returns the Scheduled condition if it is false for more than held copies.
func (s *side) failure() *metav1.Condition {
	condition := s.scheduled()
	if condition == nil || condition.Status == metav1.ConditionTrue || condition.Reason == v1alpha1.ReasonHeld && s.status.Unplaced == 0 {
		return nil
	}
	return condition
}

func (a *Assessment) compare(ctx context.Context, key policies.Key) {
	was, is := sideOf(ctx, a.Before, key, a.now), sideOf(ctx, a.After, key, a.now)
	d := is.document
	if d == nil {
		if d = was.document; d == nil {
			return // a hand-written Placement that waits for its target
		}
	}
	// A decision that was left as it was may still list a member that is gone.
	for name := range a.fleet.gone {
		if is.spec.HasData {
			is.departed[name] = is.shares[name].Hold
		}
	}
	maps.DeleteFunc(is.shares, func(name string, _ v1alpha1.ClusterShare) bool { return a.fleet.gone[name] })
	maps.DeleteFunc(is.amounts, func(name string, _ int64) bool { return a.fleet.gone[name] })
	a.count(was, func(l *Load) *Count { return &l.Before })
	a.count(is, func(l *Load) *Count { return &l.After })

	o := a.object(d)
	o.Before, o.After = was.sorted(), is.sorted()
	o.Moves = moves(was.amounts, is.amounts, was.hasReplicas || is.hasReplicas)
	if effect := o.movement(); effect != "" {
		o.add(effect)
	}
	if slices.Contains(o.Effects, Withdrawn) {
		o.Message = a.whyWithdrawn(ctx, was, is)
	}
	if is.isUnselected() && !was.isUnselected() {
		o.add(Unplaced)
		o.Message = is.scheduled().Message
	}
	o.Warnings = slices.DeleteFunc(slices.Clone(is.decision.Warnings), func(w string) bool { return slices.Contains(was.decision.Warnings, w) })
	if len(o.Warnings) > 0 {
		o.add(Warned)
	}
	if now, then := is.failure(), was.failure(); now != nil && (then == nil || then.Reason != now.Reason || is.status.Unplaced > was.status.Unplaced) {
		o.add(Unplaced)
		o.Message = now.Message
	}
	a.findReasons(ctx, o, was, is)
	if o.Diffs = diffs(was, is); len(o.Diffs) > 0 {
		o.add(Altered)
	}
	a.findRollout(ctx, o, was, is)
}

// movement names the difference between the shares before and after, if there is any.
func (o *Object) movement() Effect {
	undivided := !slices.ContainsFunc(slices.Concat(o.Before, o.After), func(s v1alpha1.ClusterShare) bool { return s.Replicas != nil })
	sameAmount := func(x, y v1alpha1.ClusterShare) bool {
		return x.Name == y.Name && explain.Amount(&x) == explain.Amount(&y)
	}
	switch {
	case len(o.Before) == 0 && len(o.After) > 0:
		return Placed
	case len(o.Before) > 0 && len(o.After) == 0:
		return Withdrawn
	case slices.ContainsFunc(o.Moves, func(m Move) bool { return m.From != "" && m.To != "" }):
		return Moved
	case undivided && len(o.After) < len(o.Before):
		return Narrowed
	case undivided && len(o.After) > len(o.Before):
		return Widened
	case len(o.Moves) > 0 || !slices.EqualFunc(o.Before, o.After, sameAmount):
		return Scaled
	default:
		return ""
	}
}

func (s *side) sorted() []v1alpha1.ClusterShare {
	shares := []v1alpha1.ClusterShare{}
	for _, name := range slices.Sorted(maps.Keys(s.shares)) {
		shares = append(shares, s.shares[name])
	}
	return shares
}

func (a *Assessment) count(s *side, of func(*Load) *Count) {
	for name, amount := range s.amounts {
		if a.loads[name] == nil {
			a.loads[name] = &Load{Name: name}
		}
		count := of(a.loads[name])
		if count.Copies++; s.hasReplicas {
			count.Replicas += amount
		}
	}
}

func (a *Assessment) whyWithdrawn(ctx context.Context, was, is *side) string {
	why := "it is deleted"
	if is.document != nil {
		why = a.After.Explain(ctx, is.document).Message
	}
	if is.decision.Placement == nil && was.spec.OnRemoval == v1alpha1.RemovalKeep {
		why += "; its copies are left behind, by onRemoval: Keep"
	}
	return why
}

// moves pairs what members lose with what others gain, in name order.
func moves(before, after map[string]int64, ofReplicas bool) []Move {
	surplus := func(of, over map[string]int64) (parts []Move) {
		for _, name := range slices.Sorted(maps.Keys(of)) {
			if n := of[name] - over[name]; n > 0 {
				parts = append(parts, Move{From: name, Replicas: n})
			}
		}
		return parts
	}
	losses, gains := surplus(before, after), surplus(after, before)
	var all []Move
	for len(losses) > 0 && len(gains) > 0 {
		n := min(losses[0].Replicas, gains[0].Replicas)
		all = append(all, Move{From: losses[0].From, To: gains[0].From, Replicas: n})
		if losses[0].Replicas -= n; losses[0].Replicas == 0 {
			losses = losses[1:]
		}
		if gains[0].Replicas -= n; gains[0].Replicas == 0 {
			gains = gains[1:]
		}
	}
	all = append(all, losses...)
	for _, gain := range gains {
		all = append(all, Move{To: gain.From, Replicas: gain.Replicas})
	}
	for i := 0; i < len(all) && !ofReplicas; i++ {
		all[i].Replicas = 0
	}
	return all
}

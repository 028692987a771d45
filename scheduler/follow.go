package scheduler

import (
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// leader is the object whose clusters another one uses.
type leader struct {
	target      v1alpha1.Target
	shares      ledger.Shares // empty if it has no Placement
	overrun     map[string]int32
	handWritten bool
	// decided says that having no members is no accident, so the follower need not be held.
	decided   bool
	scheduled bool
}

// isNowhere reports whether there is a leader, and it has no members on purpose.
func (l *leader) isNowhere() bool { return l != nil && l.decided && len(l.shares) == 0 }

// findLeader returns an autoscaler's target, or the object that the policy says to follow, or nil.
func findLeader(cy *cycle, rule *policies.PlacementRule) (*leader, error) {
	var target v1alpha1.Target
	scales := cy.scales()
	switch {
	case rule != nil && !rule.Propagates():
		return nil, nil
	case scales:
		target = cy.source.Type.ScaleTarget(cy.source.Object)
	case rule != nil && rule.Spec.Follow != nil:
		var err error
		if target, err = targetToFollow(cy, rule.Spec.Follow); err != nil {
			return nil, fmt.Errorf("%s: spec.follow: %w", rule, err)
		}
	default:
		return nil, nil
	}

	e := cy.placementOf(policies.KeyIn(cy.Key.Namespace, target))
	if e != nil && !e.Placement.Spec.Unselected {
		return &leader{
			target: target, shares: e.Shares, overrun: e.Overrun, handWritten: e.IsHandWritten(),
			decided: e.IsScheduled() || len(e.Placement.Spec.Evicted) > 0, scheduled: e.IsScheduled(),
		}, nil
	}
	if scales && rule == nil {
		return nil, nil
	}
	return &leader{target: target, decided: scales}, nil
}

func targetToFollow(cy *cycle, follow *v1alpha1.Follow) (v1alpha1.Target, error) {
	target := v1alpha1.Target{APIVersion: follow.APIVersion, Kind: follow.Kind, Name: follow.Name}
	if follow.APIVersion == "" {
		for _, t := range cy.Policies.Types() {
			if t.Kind.Kind != follow.Kind {
				continue
			}
			if target.APIVersion != "" {
				return target, fmt.Errorf("two API groups have the kind %s, so apiVersion is needed", follow.Kind)
			}
			target.APIVersion = t.Kind.GroupVersion().String()
		}
		if target.APIVersion == "" {
			return target, fmt.Errorf("the kind %s is not federated", follow.Kind)
		}
	}
	if policies.KeyIn(cy.Key.Namespace, target) == cy.Key {
		return target, fmt.Errorf("%s would follow itself: exclude it from the policy", describe(target))
	}
	return target, nil
}

package scheduler

import (
	"fmt"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// leader is the object whose clusters another one uses.
type leader struct {
	target      v1alpha1.Target
	shares      []v1alpha1.ClusterShare // empty if it has no Placement
	overrun     map[string]int32
	handWritten bool
	// decided says that having no members is no accident, so the follower need not be held.
	decided   bool
	scheduled bool
}

// findLeader returns an autoscaler's target, or the object that the policy says to follow, or nil.
func (d *decider) findLeader() (*leader, error) {
	var target v1alpha1.Target
	switch follow := d.policy().Follow; {
	case d.rule != nil && !d.rule.Propagates():
		return nil, nil
	case d.Policies.IsAutoscaler(d.Key):
		target = d.source.Type.ScaleTarget(d.source.Object)
	case follow != nil:
		var err error
		if target, err = d.resolve(follow); err != nil {
			return nil, fmt.Errorf("%s: spec.follow: %w", d.rule, err)
		}
	default:
		return nil, nil
	}

	e := d.placementOf(policies.KeyIn(d.Key.Namespace, target))
	if e != nil && !e.placement.Spec.Unselected {
		return &leader{
			target: target, shares: e.shares, overrun: e.overrun, handWritten: e.handWritten(),
			decided: e.scheduled() || len(e.placement.Spec.Evicted) > 0, scheduled: e.scheduled(),
		}, nil
	}
	if d.Policies.IsAutoscaler(d.Key) && d.rule == nil {
		return nil, nil
	}
	return &leader{target: target, decided: d.Policies.IsAutoscaler(d.Key)}, nil
}

// isNowhere reports whether there is a leader, and it has no members on purpose.
func (l *leader) isNowhere() bool { return l != nil && l.decided && len(l.shares) == 0 }

func (d *decider) resolve(follow *v1alpha1.Follow) (v1alpha1.Target, error) {
	target := v1alpha1.Target{APIVersion: follow.APIVersion, Kind: follow.Kind, Name: follow.Name}
	if follow.APIVersion == "" {
		for _, t := range d.Policies.Types() {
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
	if policies.KeyIn(d.Key.Namespace, target) == d.Key {
		return target, fmt.Errorf("%s would follow itself: exclude it from the policy", describe(target))
	}
	return target, nil
}

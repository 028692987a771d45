package scheduler

import (
	"regexp"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// TargetKey returns the key of a Placement's source.
func TargetKey(p *v1alpha1.Placement) policies.Key {
	if p.Namespace == v1alpha1.SystemNamespace {
		return policies.KeyIn("", p.Spec.Target)
	}
	return policies.KeyIn(p.Namespace, p.Spec.Target)
}

// ActionKey returns the key of the source that an action is on.
func ActionKey(action *v1alpha1.RolloutAction) policies.Key {
	placement := &v1alpha1.Placement{Spec: v1alpha1.PlacementSpec{Target: action.Spec.Target}}
	placement.Namespace = action.Namespace
	return TargetKey(placement)
}

var generatedSuffix = regexp.MustCompile(`-[0-9a-f]{8}$`)

// IsGeneratedName reports whether a name has the form of [policies.Key.PlacementName]'s, which a
// hand-written Placement may not use.
func IsGeneratedName(name string) bool { return generatedSuffix.MatchString(name) }

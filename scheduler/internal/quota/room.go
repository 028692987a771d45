package quota

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resources "k8s.io/apiserver/pkg/quota/v1"

	"github.com/celfed/celfed/policies"
)

// Bound is a quota, and the members that it counts.
type Bound struct {
	*policies.Quota
	Counts func(member string) bool
}

// Sum adds up the members that count.
func (b Bound) Sum(usage Usage) (sum corev1.ResourceList) {
	for _, member := range slices.Sorted(maps.Keys(usage)) { // the first amount gives the sum its format
		if b.Counts(member) {
			sum = resources.Add(sum, usage[member])
		}
	}
	return sum
}

// Room is what is left of each of a namespace's quotas.
type Room struct {
	bounds []Bound
	left   []corev1.ResourceList
}

// NewRoom starts from what is taken. A quota that is overdrawn has nothing left, and no debt: what an
// object gives back on one member it can take on another.
func NewRoom(bounds []Bound, taken Usage) *Room {
	room := &Room{bounds: bounds}
	for _, b := range bounds {
		left := resources.Mask(resources.SubtractWithNonNegativeResult(b.Hard, b.Sum(taken)), resources.ResourceNames(b.Hard))
		for _, name := range mustBeLimited {
			if _, has := b.Hard[policies.LimitsPrefix+name]; has {
				left[unlimitedPrefix+name] = resource.Quantity{}
			}
		}
		room.left = append(room.left, resources.Add(left, corev1.ResourceList{unseen: {}}))
	}
	return room
}

// Exhaust leaves nothing.
func (r *Room) Exhaust() {
	for i := range r.left {
		r.left[i] = Times(r.left[i], 0)
	}
}

// Take takes resources on a member, whether or not they are left.
func (r *Room) Take(member string, list corev1.ResourceList) { r.GiveBack(member, Times(list, -1)) }

// GiveBack undoes Take.
func (r *Room) GiveBack(member string, list corev1.ResourceList) {
	for i, b := range r.bounds {
		if len(list) > 0 && b.Counts(member) {
			r.left[i] = resources.Add(r.left[i], resources.Mask(list, resources.ResourceNames(r.left[i])))
		}
	}
}

// Shortage is a resource of which a quota has too little left.
type Shortage struct {
	Bound
	Resource corev1.ResourceName
}

// Lacks returns nil if there is room for all that is wanted.
func (r *Room) Lacks(wanted Usage) *Shortage {
	for i, b := range r.bounds {
		sum := b.Sum(wanted)
		for _, name := range slices.Sorted(maps.Keys(r.left[i])) {
			if amount := sum[name]; amount.Sign() > 0 && amount.Cmp(r.left[i][name]) > 0 {
				return &Shortage{b, name}
			}
		}
	}
	return nil
}

// Concerns reports whether what a member wants adds to the shortage.
func (s *Shortage) Concerns(member string, wanted corev1.ResourceList) bool {
	amount := wanted[s.Resource]
	return amount.Sign() > 0 && s.Counts(member)
}

// String leaves out how much is used, which changes with every other object.
func (s *Shortage) String() string {
	if name, unlimited := strings.CutPrefix(string(s.Resource), unlimitedPrefix); unlimited {
		return fmt.Sprintf("bounds limits.%s, so every container must have such a limit", name)
	}
	if s.Resource == unseen {
		return "cannot count Pods whose template is in another object; put it in this one"
	}
	if s.Broken {
		return "is invalid, and allows nothing more until it is corrected"
	}
	hard := s.Hard[s.Resource]
	return fmt.Sprintf("too little is left of %s=%s", s.Resource, &hard)
}

// Package quota is the arithmetic of FleetQuotas: what Pods take (pods.go), what an object is charged on
// each member (charges.go), and how much is left for it (room.go).
package quota

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	resources "k8s.io/apiserver/pkg/quota/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Usage has resources by member.
type Usage map[string]corev1.ResourceList

// Add adds resources to a member's.
func (u Usage) Add(member string, more corev1.ResourceList) {
	u.set(member, resources.Add(u[member], more))
}

// Remove takes away what was added.
func (u Usage) Remove(member string, less corev1.ResourceList) {
	u.set(member, resources.Subtract(u[member], less))
}

func (u Usage) set(member string, list corev1.ResourceList) {
	if u[member] = resources.RemoveZeros(list); len(u[member]) == 0 {
		delete(u, member)
	}
}

// Times returns n times the resources.
func Times(each corev1.ResourceList, n int64) corev1.ResourceList {
	all := make(corev1.ResourceList, len(each))
	for name, amount := range each {
		amount = amount.DeepCopy()
		amount.Mul(n) // it turns to a decimal where it would overflow
		all[name] = amount
	}
	return all
}

// Beyond returns what a has more of than b.
func Beyond(a, b corev1.ResourceList) corev1.ResourceList {
	return resources.RemoveZeros(resources.SubtractWithNonNegativeResult(a, b))
}

// Total returns what a charge comes to on one member.
func Total(charge v1alpha1.Charge) corev1.ResourceList {
	return Times(charge.PerReplica, int64(charge.Replicas))
}

// Charges has an object's by member. Their own lists of clusters mean nothing here.
type Charges map[string]v1alpha1.Charge

// ByMember reads charges as a Placement has them.
func ByMember(grouped []v1alpha1.Charge) Charges {
	charges := Charges{}
	for _, charge := range grouped {
		for _, member := range charge.Clusters {
			charges[member] = charge
		}
	}
	return charges
}

// Grouped is the inverse of ByMember.
func (c Charges) Grouped() (grouped []v1alpha1.Charge) {
	alike := map[string][]int{}
	for _, member := range slices.Sorted(maps.Keys(c)) {
		charge := c[member]
		id := charge.SizeHash + "/" + charge.Revision + "/" + strconv.Itoa(int(charge.Replicas))
		at := slices.IndexFunc(alike[id], func(i int) bool { return resources.Equals(grouped[i].PerReplica, charge.PerReplica) })
		if at < 0 {
			at, charge.Clusters = len(alike[id]), nil
			alike[id], grouped = append(alike[id], len(grouped)), append(grouped, charge)
		}
		group := &grouped[alike[id][at]]
		group.Clusters = append(group.Clusters, member)
	}
	return grouped
}

// Taken is what some objects take of the members.
type Taken struct {
	// Due is by their decisions, and Releasing what earlier ones may take beyond that.
	Due, Releasing Usage
}

// TakenBy sums up one object's charges, which may be nil.
func TakenBy(charges *v1alpha1.Charges) Taken {
	taken := Taken{Usage{}, Usage{}}
	if charges == nil {
		return taken
	}
	for _, charge := range charges.Due {
		total := Total(charge)
		for _, member := range charge.Clusters {
			taken.Due.set(member, total)
		}
	}
	for member, charge := range ByMember(charges.Earlier) {
		taken.Releasing.set(member, Beyond(Total(charge), taken.Due[member]))
	}
	return taken
}

// On returns all that is taken of a member.
func (t Taken) On(member string) corev1.ResourceList {
	return resources.Add(t.Due[member], t.Releasing[member])
}

// Members lists those of which anything is taken.
func (t Taken) Members() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(t.Due)), maps.Keys(t.Releasing)))))
}

// Replace counts one object with other charges, and reports whether that frees anything.
func (t Taken) Replace(old, next Taken) (freed bool) {
	for _, member := range old.Members() {
		t.Due.Remove(member, old.Due[member])
		t.Releasing.Remove(member, old.Releasing[member])
		freed = freed || len(Beyond(old.On(member), next.On(member))) > 0
	}
	for _, member := range next.Members() {
		t.Due.Add(member, next.Due[member])
		t.Releasing.Add(member, next.Releasing[member])
	}
	return freed
}

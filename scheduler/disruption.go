package scheduler

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/celfed/celfed/api/v1alpha1"
)

// followsWorkloads reports whether the source is a PodDisruptionBudget that goes where the workloads that it selects do.
func (d *decider) followsWorkloads() bool {
	return len(d.backends) > 0 && d.Key.GroupKind() == disruptionBudgetKind && d.leader == nil && !d.intent.Protected && d.intent.FollowsDependants()
}

// keepOwnBudgets leaves a budget the members that its policy gave it before it had workloads, and chooses no other.
func (d *decider) keepOwnBudgets(ctx context.Context) {
	why := d.because(v1alpha1.StageFilter, "follow", "has none of the workloads that it selects")
	for i := range d.candidates {
		switch c := &d.candidates[i]; {
		case c.state == open && c.incumbent && c.standing < lapsed && !d.Draft:
			d.grant(ctx, c, v1alpha1.ClusterShare{Name: c.name})
		case c.state == open:
			c.passOver(why)
		}
	}
}

// divideDisruptionBudget gives each member its part of minAvailable. If the hub's numbers allow a disruption, so
// do each member's, or no Node could be drained there.
func (d *decider) divideDisruptionBudget(ctx context.Context) {
	if !d.followsWorkloads() {
		return
	}
	asked, found := minAvailableOf(d.source.Object)
	total, divided, counted := d.countOnHub()
	if !found || !counted {
		return
	}
	var members []*candidate
	for i := range d.candidates {
		if c := &d.candidates[i]; c.state == chosen {
			// What an override says for a member is that member's own number.
			if own, _ := minAvailableOf(c.copy.Object); own == asked {
				c.n, members = d.countOn(ctx, c), append(members, c)
			}
		}
	}
	required := func(pods int64) int64 {
		n, _ := intstr.GetScaledValueFromIntOrPercent(&asked, int(pods), true) // as the disruption controller rounds
		return int64(n)
	}
	most := func(c *candidate) int64 {
		if required(total) >= total && c.n > 0 {
			return unlimited
		}
		return max(c.n-1, 0)
	}
	parts := subdivide(members, int64(asked.IntVal), func(c *candidate) (from, to int64) { return 0, most(c) })
	for i, c := range members {
		var patch []v1alpha1.PatchOperation
		switch blocks := c.n > 0 && required(c.n) > most(c); {
		case asked.Type == intstr.Int && divided && parts[i].n != int64(asked.IntVal):
			patch = append(patch, setCount("/spec/minAvailable", int32(parts[i].n)))
		case asked.Type == intstr.Int && !divided && blocks:
			patch = append(patch, setCount("/spec/minAvailable", int32(most(c))))
		case asked.Type == intstr.String && blocks:
			patch = append(patch, v1alpha1.PatchOperation{Op: v1alpha1.PatchRemove, Path: "/spec/minAvailable"}, setCount("/spec/maxUnavailable", 1))
		default:
			continue
		}
		if err := d.amend(ctx, c, patch...); err != nil {
			d.fail(c, d.because(v1alpha1.StageRender, "", err.Error()))
		} else if why := d.refusal(d.judgeShare(ctx, c, *c.share)); why != nil {
			d.fail(c, why)
		}
	}
}

func minAvailableOf(budget *unstructured.Unstructured) (intstr.IntOrString, bool) {
	switch value, _, _ := unstructured.NestedFieldNoCopy(budget.Object, "spec", "minAvailable"); value := value.(type) {
	case int64:
		return intstr.FromInt32(int32(min(max(value, 0), unlimited))), true
	case string:
		return intstr.FromString(value), true
	default:
		return intstr.IntOrString{}, false
	}
}

// countOnHub returns the fewest Pods that the budget's workloads ask for. counted is false if one has no count.
func (d *decider) countOnHub() (total int64, divided, counted bool) {
	for _, w := range d.backends {
		n, counted := w.typ.Replicas(w.object)
		if !counted {
			return 0, false, false
		}
		if n = *cmp.Or(w.placement.Spec.TotalReplicas, &n); w.placement.Spec.Autoscaler != nil {
			n = w.placement.Spec.Autoscaler.MinReplicas
		}
		total, divided = total+int64(n), divided || w.shares[0].Replicas != nil
	}
	return total, divided, true
}

// countOn returns the fewest of those Pods that a member runs.
func (d *decider) countOn(ctx context.Context, c *candidate) (total int64) {
	for _, w := range d.backends {
		share := shareOf(w.shares, c.name)
		if share == nil {
			continue
		}
		object := w.object
		if share.Replicas == nil && (w.placement.Spec.OverrideHash != "" || w.handWritten()) {
			if rendered := d.gate.CopyOf(ctx, w.key, c.cluster); rendered != nil {
				object = rendered.Object
			}
		}
		n, _ := w.typ.Replicas(object)
		total += int64(*cmp.Or(share.MinReplicas, share.Replicas, &n))
	}
	return total
}

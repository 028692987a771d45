package propagation

import (
	"context"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/propagation/brake"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/policies"
)

const braked = "held by the brake: the member has copies that this hub does not remember writing, as after a restore; `celfed brake` says how to go on"

// applyBrake takes back the steps that the brake forbids. It also lists those that wait for
// something else first, since a release lets them happen too.
func (c *controller) applyBrake(plan *rollout.Plan) {
	var holds []brake.Hold
	for _, at := range plan.Clusters {
		has := at.Seen.Copy
		if has == nil || has.Terminating {
			continue
		}
		engaged, newer := c.brake.Judge(at.Name, has.Tick)
		var action string
		switch {
		case !engaged, at.Hold != "" && !at.Evicted:
			continue
		case at.Evicted:
			action = string(applier.Delete)
		case at.Want == nil:
			action = string(plan.Removal(has.Record))
		case newer && undoes(*at.Want, has.Record):
			action = brake.Overwrite
		default:
			continue
		}
		at.Step.Action, at.Step.Waits, at.Step.Reason = applier.Leave, braked, ""
		holds = append(holds, brake.Hold{Member: at.Name, Action: action})
	}
	c.noteHolds(plan.Key, holds)
}

// brakeAtRest keeps the list whole for an object whose copies are left alone for now: a release also
// lets an orphan go when its grace is over, and what was held before a stall is held after it.
func (c *controller) brakeAtRest(ctx context.Context, d *decision, members sets.Set[string], isOrphan bool) {
	if d.phase == stalled {
		return
	}
	var holds []brake.Hold
	if isOrphan {
		plan := c.newPlan(d)
		for _, name := range sets.List(members) {
			has := c.members.get(name).Observe(ctx, d.key).Copy
			if has == nil || has.Terminating {
				continue
			}
			if engaged, _ := c.brake.Judge(name, has.Tick); engaged {
				holds = append(holds, brake.Hold{Member: name, Action: string(plan.Removal(has.Record))})
			}
		}
	}
	c.noteHolds(d.key, holds)
}

func (c *controller) noteHolds(key policies.Key, holds []brake.Hold) {
	if c.brake.Note(key, holds) && len(holds) > 0 {
		c.log.Info("Held by the brake", "namespace", key.Namespace, "object", key.Short(), "holds", holds)
	}
}

// undoes reports whether writing want would take from a copy its content, its run, replicas or its
// claim to be kept.
func undoes(want, has applier.Record) bool {
	return want.Revision != has.Revision || want.Run != has.Run ||
		ptr.Deref(want.Replicas, 0) < ptr.Deref(has.Replicas, 0) || has.Autoscaled && !want.Autoscaled ||
		has.OnRemoval != want.OnRemoval && (has.OnRemoval == v1alpha1.RemovalKeep || want.OnRemoval == v1alpha1.RemovalDelete)
}

// brakeAllows judges an order by the copy as it is now, which may be newer than the order.
func (c *controller) brakeAllows(ctx context.Context, to member, key policies.Key, order applier.Desired) bool {
	if order.Action.Withdraws() && c.brake.Refresh(ctx) != nil {
		return false
	}
	seen := to.Observe(ctx, key)
	if seen.Copy == nil {
		return seen.Contact == applier.Watching
	}
	engaged, newer := c.brake.Judge(to.cluster.Name(), seen.Copy.Tick)
	if order.Action.Withdraws() {
		return !engaged
	}
	return !newer || !undoes(order.Record, seen.Copy.Record)
}

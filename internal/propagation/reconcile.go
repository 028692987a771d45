package propagation

import (
	"context"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// reconcile gives every member its order for one object. It waits for no API server.
func (c *controller) reconcile(ctx context.Context, key applier.Key) error {
	members, last := c.board.begin(key)
	d, err := c.load(ctx, key)
	if err != nil {
		return err // the standing orders stay, and permit refuses their writes
	}
	var before []v1alpha1.CopyStatus
	switch {
	case d.placement == nil:
	case last != nil:
		before = last.entries // the stored status may lag
	default:
		before = d.keyedEntries(d.placement.Status.Clusters)
	}
	if len(before) == 0 && c.Dedicated && d.standing == placed {
		before = d.endedEntries(ctx)
	}
	c.awaitQuiet(d, before)
	isOrphan := c.isOrphaned(ctx, d, members.UnsortedList()...)
	if c.staysOrphaned(key, isOrphan) {
		d.standing = orphaned
	}
	if d.standing == unmanaged || d.standing == stalled {
		c.brakeAtRest(ctx, d, members, isOrphan)
		c.standStill(ctx, d, members, before)
		return d.unread()
	}

	r, err := c.survey(ctx, d, members, before)
	if err != nil {
		return err
	}
	wake := r.situation.plan()
	if r.evictStuck(ctx) {
		wake = r.situation.plan()
	}
	if err := d.unread(); err != nil {
		return err
	}
	if !wake.IsZero() {
		c.plans.AddAfter(key, wake.Sub(c.Clock.Now()))
	}
	c.applyBrake(r.situation)
	basis := d.basis()
	for _, at := range r.situation.sites {
		to := r.stops[at.name]
		order := r.order(ctx, at, to)
		order.Basis = basis
		to.Set(key, order)
		// What came of an earlier order says nothing about a new one.
		if again := r.observe(ctx, to); again.Contact == at.seen.Contact {
			at.seen = again
		}
	}
	c.conclude(ctx, r)
	return nil
}

// endedEntries stands in for the entries that went with an earlier Placement, if the source's own
// status says that its copies have finished.
func (d *decision) endedEntries(ctx context.Context) (entries []v1alpha1.CopyStatus) {
	if !d.typ.Finishes() {
		return nil
	}
	if health := d.typ.Health(ctx, d.object); health.Finished {
		for _, share := range d.placement.Spec.Clusters {
			entries = append(entries, v1alpha1.CopyStatus{Name: share.Name, State: health.State, Run: d.sourceID()})
		}
	}
	return entries
}

// standStill revokes an object's orders, and leaves its copies as they are unless a Guardrail evicts them.
func (c *controller) standStill(ctx context.Context, d *decision, members sets.Set[string], before []v1alpha1.CopyStatus) {
	made := &progress{inputs: inputsOf(d.placement, d.object), undecided: true, present: sets.New[string]()}
	for _, entry := range before {
		members.Insert(entry.Name)
	}
	c.board.involve(d.key, members.UnsortedList())
	for name := range members {
		to := c.members.get(name)
		seen := to.Observe(ctx, d.key)
		var order applier.Desired
		order, before = d.evictStalled(ctx, to, seen.Copy, before)
		to.Set(d.key, order)
		if seen.Copy != nil || d.key.IsNamespace() {
			made.present.Insert(name)
		}
		if seen.Copy == nil && d.standing == unmanaged {
			to.Forget(d.key)
			members.Delete(name)
		}
	}
	var r *report
	if d.placement != nil {
		r = &report{inputs: made.inputs, entries: before, silent: d.standing == unmanaged, delivered: d.why, healthy: d.why}
	}
	c.board.end(d.key, members.UnsortedList(), made, r)
	c.schedulePublishing(d.key, true)
}

// order turns a site's step into a standing order. A step that would write anything other than what
// the survey gated is gated now, and changed if it fails.
func (r *round) order(ctx context.Context, at *site, to *stop) applier.Desired {
	order := applier.Desired{Action: at.step.action}
	if order.Action != applier.Apply && order.Action != applier.Amend {
		return order
	}
	order.Record = *at.want
	order.Record.Replicas = at.step.replicas
	share := withReplicas(to.share, order.Record.Replicas)

	if order.Action == applier.Amend {
		order.Object, order.Record.Revision = at.seen.Copy.Object, to.revision
		if objection := r.judgeExisting(ctx, order.Object, to.cluster, share); objection.message != "" {
			at.step.action, at.step.waits = applier.Leave, at.step.waits+"; the old revision keeps its count: "+objection.message
			return applier.Desired{}
		}
		return order
	}

	order.Object = to.copy
	if !ptr.Equal(order.Record.Replicas, at.want.Replicas) {
		if patched, objection := r.judge(ctx, to.cluster, share); objection.message == "" {
			order.Object = patched.View(share)
		} else {
			order.Record.Replicas, at.step.waits = at.want.Replicas, "" // it may not keep its old count for the handover
		}
	}
	spec := r.placement.Spec
	order.ReportDrift = spec.OnDrift == v1alpha1.DriftReport
	if order.ReportDrift && at.hasRevision() {
		order.Record.Revision = to.revision // a write that only keyed it would undo the drift
	}
	order.Adopt = spec.OnConflict == v1alpha1.ConflictAdopt
	order.TakeOver = r.allowsTakeOver(at.name)
	order.Recreate = spec.OnImmutableChange == v1alpha1.ImmutableChangeRecreate && (!r.holdsData() || spec.OnRemoval == v1alpha1.RemovalDelete)
	order.Past = at.past()
	return order
}

func withReplicas(share v1alpha1.ClusterShare, replicas *int32) v1alpha1.ClusterShare {
	if replicas != nil {
		share.Replicas = replicas
	}
	return share
}

func (at *site) past() applier.Past {
	switch {
	case at.want.Run != "" && at.before.Run == at.want.Run, at.hadRevision():
		return applier.PastDelivered
	case at.before.State == v1alpha1.CopyConflict:
		return applier.PastOccupied
	default:
		return applier.PastNone
	}
}

// conclude puts what a round found on the board, and has it published.
func (c *controller) conclude(ctx context.Context, r *round) {
	s := r.situation
	made := &progress{inputs: inputsOf(r.placement, r.object), present: sets.New[string](), upToDate: sets.New[string](), leaving: sets.New[string](), unsure: s.unsure}
	if r.key.IsNamespace() {
		made.closed = map[string]string{}
	}
	var members []string
	for _, at := range s.sites {
		if at.want == nil && at.seen.Copy == nil && at.seen.Contact == applier.Watching && at.hold == "" || r.placement == nil && at.seen.Copy == nil {
			r.stops[at.name].Forget(r.key)
			continue
		}
		members = append(members, at.name)
		if at.want != nil && s.isUsable(at) {
			made.present.Insert(at.name)
		}
		if at.want != nil && r.key.IsNamespace() && at.seen.Outcome == applier.Conflict {
			made.closed[at.name] = at.seen.Message
		}
		if at.want != nil && at.hasRevision() {
			made.upToDate.Insert(at.name)
		}
		if at.want == nil && at.seen.Copy != nil {
			made.leaving.Insert(at.name)
		}
	}
	c.board.end(r.key, members, made, r.report(ctx, c.Dedicated))
	c.schedulePublishing(r.key, s.isProvisional())
}

// isUsable reports whether what needs this object can go ahead at a site.
func (s *situation) isUsable(at *site) bool {
	has, outcome := at.seen.Copy, at.seen.Outcome
	switch {
	case outcome == applier.Conflict && s.key.IsNamespace():
		return false
	case outcome == applier.Shared || outcome == applier.Conflict:
		return true // the member has its own
	case s.key.IsNamespace() && (outcome == applier.Refused || at.seen.Contact == applier.Forbidden):
		return true // it may have its own, which the applier enters only if it may
	case s.isLimit && (has != nil || at.seen.Contact == applier.Forbidden):
		return true // any revision bounds the namespace, and a limited role leaves that to the member
	case has == nil || has.Terminating:
		return false
	case s.key.IsCRD() && !s.serves(at), at.step.staged && !s.key.IsNamespace():
		return false
	default:
		return at.hasRevision() || at.step.action != applier.Apply || outcome != applier.Untried
	}
}

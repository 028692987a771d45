package scheduler

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	resources "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/apportion"
	"github.com/celfed/celfed/scheduler/internal/ledger"
	"github.com/celfed/celfed/scheduler/internal/quota"
)

// A FleetQuota only ever refuses growth. An object keeps what it is charged, and can take on one member what it gives
// back on another. Beyond that, room goes first to replicas that the fleet displaced (which get it even if there is
// none), then to an edit of the copies that exist, and then to new replicas and copies.

// request is what one taker asks of the quotas.
type request struct {
	*candidate
	each     corev1.ResourceList // for a replica
	exists   bool                // it has a charge already
	had      int64
	wanted   int64
	assured  int64               // the replicas that it is sure to get
	paid     corev1.ResourceList // what is set aside for it
	replaces bool                // it takes over from a member that the fleet lost
}

// costOf returns what it would take, beyond what is set aside, to run so many replicas.
func (r *request) costOf(replicas int64) corev1.ResourceList {
	return quota.Beyond(quota.Times(r.each, replicas), r.paid)
}

func (r *request) growth() int64 { return r.wanted - r.assured }

func (a *account) assure(r *request, replicas int64) {
	cost := r.costOf(replicas)
	a.room.Take(r.Name, cost)
	r.assured, r.paid = replicas, resources.Add(r.paid, cost)
}

// admit reports whether the quotas have room for the takers' shares. If not, it has narrowed the pool, and the choice is to be made again.
func (a *account) admit(ctx context.Context, want *intent, takers []*candidate) bool {
	if a == nil || want.job.undecided && want.most == 0 && len(takers) > 1 { // settle starts none of those
		return true
	}
	a.takers = sets.New(takers...)
	if a.cy.source.Type.IsAutoscaler() {
		return a.admitRanges(ctx, takers)
	}
	requests := a.requestsOf(ctx, takers)
	divisible := want.divided() && !want.whole && !want.job.runsToEnd && !slices.ContainsFunc(requests, func(r *request) bool { return r.wanted != r.n })
	a.admitReplacements(want, requests, divisible)
	if divisible {
		return a.admitEdit(requests, true) && a.admitReplicas(want, requests)
	}
	return a.admitEdit(requests, false) && a.admitCopies(want, requests)
}

// requestsOf also starts the room anew, with what the choice gives back.
func (a *account) requestsOf(ctx context.Context, takers []*candidate) (requests []*request) {
	cy, had := a.cy, quota.Usage{}
	for member, charge := range a.due {
		had[member] = quota.Total(charge)
	}
	for _, c := range takers {
		r := a.requestOf(ctx, c)
		requests, had[c.Name] = append(requests, r), r.paid
	}
	all, taken := cy.ledger.Taken(cy.Key.Namespace), quota.Usage{}
	var own quota.Taken
	if e := cy.ledger.Entry(cy.Key); e != nil {
		own = quota.TakenBy(e.Charges)
	}
	for _, member := range all.Members() {
		taken.Add(member, quota.Beyond(all.On(member), own.On(member)))
	}
	for member, list := range had {
		taken.Add(member, list)
	}
	if a.room = quota.NewRoom(a.bounds, taken); !cy.ledger.IsCounted(cy.Policies, cy.Key.Namespace, cy.Key) {
		a.room.Exhaust()
	}

	for _, r := range requests {
		unused := quota.Beyond(r.paid, quota.Times(r.each, r.wanted))
		a.room.GiveBack(r.Name, unused)
		r.paid = quota.Beyond(r.paid, unused)
		delete(had, r.Name)
	}
	for member, list := range had {
		if !a.keepsCopy(member) {
			a.room.GiveBack(member, list)
			delete(had, member)
		}
	}
	a.retained = had
	return requests
}

func (a *account) requestOf(ctx context.Context, c *candidate) *request {
	charge := a.measure(ctx, c, c.copy.Copy, *c.share)
	last, exists := a.due[c.Name]
	if last.SizeHash == charge.SizeHash {
		last.PerReplica = charge.PerReplica // a LimitRange or a new Node is no edit
	}
	if a.staged {
		older := a.mayStillRun(ctx, c.Name, charge).PerReplica
		charge.PerReplica, last.PerReplica = resources.Max(charge.PerReplica, older), resources.Max(last.PerReplica, older)
	}
	had, wanted := int64(last.Replicas), int64(charge.Replicas)
	return &request{candidate: c, each: charge.PerReplica, exists: exists, had: had, wanted: wanted, assured: min(had, wanted), paid: quota.Total(last)}
}

// keepsCopy reports whether a member that is no taker goes on running what it has.
func (a *account) keepsCopy(member string) bool {
	c := a.pool.named(member)
	return c != nil && (c.state == held || c.state == chosen) || a.frozen.Has(member)
}

// isDisplaced reports whether the object leaves a member for a reason that is not its author's doing. c is nil for one that has left the fleet.
func (a *account) isDisplaced(want *intent, c *candidate) bool {
	was := a.cy.previous
	switch {
	case was.isByHand():
		return false
	case c == nil || !c.Ready || c.Leaving:
		return true
	case c.IsEmptying() && (c.eligibility >= failed || want.leader != nil):
		return true
	case c.reason == nil || want.edited || want.leader != nil || was.Spec.SourceHash != a.cy.source.Hash():
		return false
	case c.previous == nil || c.previous.Hold != "" || c.previous.Stays != "": // an earlier edit may be why it is to go
		return false
	}
	return c.reason.byLabels && c.reason.stage == v1alpha1.StageFilter ||
		c.isEvicted() && c.copy != nil && textOf(c.copy.Patch) == textOf(policies.PatchFor(was.overrides, c.Name))
}

// admitReplacements lets as many replicas start as the fleet displaced, whatever they take.
func (a *account) admitReplacements(want *intent, requests []*request, divisible bool) {
	stays := map[string]int64{}
	for _, r := range requests {
		stays[r.Name] = r.wanted
	}
	var displaced int64
	for member, charge := range a.due {
		departed := slices.ContainsFunc(a.pool.departed, func(s v1alpha1.ClusterShare) bool { return s.Name == member })
		if lost := int64(charge.Replicas) - stays[member]; lost > 0 && !departed && !a.keepsCopy(member) && a.isDisplaced(want, a.pool.named(member)) {
			displaced += lost
		}
	}
	var parts []apportion.Claim
	if divisible {
		parts = shareOutGrowth(requests, displaced)
	}
	for i, r := range requests {
		var more int64
		if divisible {
			more = parts[i].N
		} else if displaced > 0 && (!r.exists || want.divided()) {
			more, displaced = r.growth(), displaced-r.growth()
		}
		if r.replaces = more > 0; r.replaces {
			a.assure(r, r.assured+more)
		}
	}
}

// shareOutGrowth divides further replicas so that the counts come nearest to the wanted proportions. Each N is a request's part.
func shareOutGrowth(requests []*request, replicas int64) []apportion.Claim {
	parts, total := make([]apportion.Claim, len(requests)), replicas
	for i, r := range requests {
		first := min(max(min(max(r.floor, r.min), r.wanted)-r.assured, 0), replicas) // for a stage, a spread or a min
		parts[i] = apportion.Claim{Weight: max(r.wanted, 1), Min: r.assured + first, Max: r.wanted, Tie: cmp.Or(r.tie, r.Hash)}
		total, replicas = total+r.assured, replicas-first
	}
	apportion.Proportionally(parts, total)
	for i, r := range requests {
		parts[i].N -= r.assured
	}
	return parts
}

// admitEdit holds the existing copies that would take more, unless there is room for them all.
func (a *account) admitEdit(requests []*request, divisible bool) bool {
	edited := slices.DeleteFunc(slices.Clone(requests), func(r *request) bool { return !r.exists || r.replaces })
	count := func(r *request) int64 {
		if divisible {
			return r.assured
		}
		return r.wanted
	}
	costs := quota.Usage{}
	for _, r := range edited {
		costs[r.Name] = r.costOf(count(r))
	}
	shortage := a.room.Lacks(costs)
	for _, r := range edited {
		if shortage == nil {
			a.assure(r, count(r))
		} else if shortage.Concerns(r.Name, costs[r.Name]) {
			a.pool.fail(r.candidate, a.refuse(shortage))
		}
	}
	return shortage == nil
}

// admitReplicas gives a divided object as many further replicas as there is room for, and bounds the members at that.
func (a *account) admitReplicas(want *intent, requests []*request) bool {
	var growth int64
	for _, r := range requests {
		growth += r.growth()
	}
	lacks := func(replicas int64) *quota.Shortage {
		costs := quota.Usage{}
		for i, part := range shareOutGrowth(requests, replicas) {
			costs[requests[i].Name] = requests[i].costOf(requests[i].assured + part.N)
		}
		return a.room.Lacks(costs)
	}
	most := mostThatFit(growth, lacks)
	for i, part := range shareOutGrowth(requests, most) {
		a.assure(requests[i], requests[i].assured+part.N)
	}
	var shortage *quota.Shortage
	for _, r := range requests { // some may be cheaper than the next in turn, or count in another quota
		lacks := func(replicas int64) *quota.Shortage {
			return a.room.Lacks(quota.Usage{r.Name: r.costOf(r.assured + replicas)})
		}
		a.assure(r, r.assured+mostThatFit(r.growth(), lacks))
		if shortage == nil && r.growth() > 0 {
			shortage = lacks(1)
		}
	}
	if shortage != nil {
		a.bound(want, requests, shortage)
	}
	return shortage == nil
}

func mostThatFit(wanted int64, lacks func(int64) *quota.Shortage) int64 {
	if wanted == 0 || lacks(wanted) == nil {
		return wanted
	}
	return int64(sort.Search(int(wanted), func(n int) bool { return lacks(int64(n)+1) != nil }))
}

// bound sets the members' maximums so that the next division is within a quota. Those that it does not count can take the rest.
func (a *account) bound(want *intent, requests []*request, shortage *quota.Shortage) {
	loses := a.wouldLoseReplicas(requests)
	if loses && a.holdLeaving(want, shortage) {
		return
	}
	byMember := map[*candidate]*request{}
	for _, r := range requests {
		byMember[r.candidate] = r
	}
	for _, c := range slices.Clone(a.pool.open()) {
		r := cmp.Or(byMember[c], &request{had: int64(a.due[c.Name].Replicas)})
		switch displaced := c.incumbent && r.wanted < r.had && a.isDisplaced(want, c); {
		case displaced:
			c.limitTo(r.assured) // or it would take back what has been replaced
		case r.growth() == 0 && !shortage.Counts(c.Name):
		case r.assured == 0 && (r.wanted > 0 || !c.incumbent):
			a.pool.fail(c, a.refuse(shortage))
		case loses:
			c.limitTo(max(r.assured, r.had))
		default:
			c.limitTo(r.assured)
		}
	}
	a.refuse(shortage)
}

// admitCopies takes new copies in turn. Work that runs to an end gets all of its members or none.
func (a *account) admitCopies(want *intent, requests []*request) bool {
	added := slices.DeleteFunc(slices.Clone(requests), func(r *request) bool { return r.exists || r.replaces })
	turn := 1
	if want.job.runsToEnd {
		turn = max(len(added), 1)
	}
	shortages := map[*candidate]*quota.Shortage{}
	var first *request
	for some := range slices.Chunk(added, turn) {
		costs := quota.Usage{}
		for _, r := range some {
			costs[r.Name] = r.costOf(r.wanted)
		}
		shortage := a.room.Lacks(costs)
		for _, r := range some {
			if shortage == nil {
				a.assure(r, r.wanted)
			} else if shortage.Concerns(r.Name, costs[r.Name]) {
				shortages[r.candidate], first = shortage, cmp.Or(first, r)
			}
		}
	}
	if first == nil {
		return true
	}
	shortage := shortages[first.candidate]
	if a.withdrawFailed(want, requests) || a.wouldLoseReplicas(requests) && a.holdLeaving(want, shortage) {
		return false
	}
	for _, c := range slices.Clone(a.pool.open()) {
		if own := shortages[c]; own != nil {
			a.pool.fail(c, a.refuse(own))
		} else if !a.takers.Has(c) && !c.incumbent && c.copy == first.copy && shortage.Counts(c.Name) {
			a.pool.fail(c, a.refuse(shortage)) // it would fare no better
		}
	}
	return false
}

// withdrawFailed makes way for a replacement, as a limit does, where a member that has failed would keep its full copy.
func (a *account) withdrawFailed(want *intent, requests []*request) bool {
	i := slices.IndexFunc(requests, func(r *request) bool { return r.exists && r.eligibility >= failed })
	if i < 0 || want.divided() || want.hasData || want.job.runsToEnd {
		return false
	}
	a.pool.rejectOpen(requests[i].candidate, requests[i].barred)
	return true
}

// wouldLoseReplicas reports whether fewer would run than do now, for want of quota alone.
func (a *account) wouldLoseReplicas(requests []*request) bool {
	var had, wanted, assured int64
	for member, charge := range a.due {
		if _, retained := a.retained[member]; !retained {
			had += int64(charge.Replicas)
		}
	}
	for _, r := range requests {
		wanted, assured = wanted+r.wanted, assured+r.assured
	}
	return assured < min(had, wanted)
}

// holdLeaving keeps the copies that an edit would move to where they take more than is left. It reports whether there are any.
func (a *account) holdLeaving(want *intent, shortage *quota.Shortage) (found bool) {
	for c := range a.pool.each {
		if c.state == rejected && c.incumbent && a.due[c.Name].Replicas > 0 && !a.keepsCopy(c.Name) && !c.isEvicted() && !a.isDisplaced(want, c) {
			why := a.refuse(shortage)
			why.message += " for the copy that is to replace this one"
			a.pool.fail(c, why)
			found = true
		}
	}
	return found
}

// admitRanges keeps an autoscaler from asking for more than its target has been admitted with.
func (a *account) admitRanges(ctx context.Context, takers []*candidate) (passed bool) {
	cy, passed := a.cy, true
	for _, c := range takers {
		charge, last := a.measure(ctx, c, c.copy.Copy, *c.share), a.due[c.Name]
		target := cy.source.Type.ScaleTarget(c.copy.Object)
		key := policies.KeyIn(cy.Key.Namespace, target)
		i := slices.IndexFunc(a.bounds, func(b quota.Bound) bool { return b.Counts(c.Name) })
		if i < 0 || !cy.Policies.IsCharged(key) || charge.SizeHash == last.SizeHash && charge.Replicas <= last.Replicas {
			continue
		}
		if e := cy.placementOf(key); e == nil || e.Charges.DueOn(c.Name).Replicas < charge.Replicas {
			a.pool.fail(c, a.refuseFor(a.bounds[i], describe(target)+" has not been admitted with as many replicas as this can ask for"))
			passed = false
		}
	}
	return passed
}

// admitRest judges the members that got their shares apart from the choice, such as those that stay with their data.
func (a *account) admitRest(ctx context.Context, want *intent) {
	if a == nil {
		return
	}
	if a.takers == nil {
		a.admit(ctx, want, nil)
	}
	for c := range a.pool.each {
		if c.state != chosen || a.takers.Has(c) {
			continue
		}
		a.pool.held = slices.DeleteFunc(a.pool.held, func(other *candidate) bool { return other == c })
		if a.cy.source.Type.IsAutoscaler() {
			a.admitRanges(ctx, []*candidate{c})
			continue
		}
		r := a.requestOf(ctx, c)
		if _, retained := a.retained[c.Name]; !retained {
			r.paid, c.incumbent = nil, false // others may have been given what it had
		}
		if shortage := a.room.Lacks(quota.Usage{c.Name: r.costOf(r.wanted)}); shortage != nil {
			a.pool.fail(c, a.refuse(shortage))
		} else {
			a.assure(r, r.wanted)
		}
	}
}

// admitWritten returns a hand-written Placement's shares without those that the quotas refuse, or with those held.
func (a *account) admitWritten(ctx context.Context, written ledger.Shares, state scheduled) (shares ledger.Shares, _ scheduled) {
	if a == nil {
		return written, state
	}
	a.frozen = sets.New[string]()
	for _, share := range written {
		if c := a.pool.named(share.Name); share.Hold != "" {
			a.frozen.Insert(c.Name)
		} else {
			_, c.incumbent = a.due[c.Name]
			a.pool.reopen(c)
		}
	}
	want := newIntent(a.cy, policies.Intent{})
	want.job.runsToEnd = a.cy.source.Type.RunsToEnd()
	a.pool.settle(a.admitFixed(ctx, want, slices.Clone(a.pool.open())), nil)
	for _, share := range written {
		if c := a.pool.named(share.Name); share.Hold != "" {
			shares = append(shares, share)
		} else if c.state != rejected {
			shares = append(shares, *c.share)
		}
	}
	return shares, a.explain(state, want, choice{}, shares)
}

// admitFixed is admit for shares that no other choice can replace. It returns the takers that are left.
func (a *account) admitFixed(ctx context.Context, want *intent, takers []*candidate) []*candidate {
	for !a.admit(ctx, want, takers) {
		takers = those(takers, (*candidate).isOpen)
	}
	return takers
}

func (a *account) hasRefused() bool { return a != nil && a.refusal != nil }

func (a *account) refuse(shortage *quota.Shortage) *reason {
	return a.refuseFor(shortage.Bound, shortage.String())
}

func (a *account) refuseFor(b quota.Bound, message string) *reason {
	why := because(v1alpha1.StageQuota, b.Name, message)
	why.kind = b.Kind
	a.refusal = cmp.Or(a.refusal, why)
	return why
}

// explain makes a refusal the reason of the condition, unless other members took what was refused.
func (a *account) explain(state scheduled, want *intent, outcome choice, shares ledger.Shares) scheduled {
	if !a.hasRefused() {
		return state
	}
	isRefused := func(c *candidate) bool { return c.reason != nil && c.reason.stage == v1alpha1.StageQuota }
	most := min(cmp.Or(outcome.most, unlimited), int(ptr.Deref(want.spec.Limit, unlimited)))
	switch isHeld := slices.ContainsFunc(a.pool.held, isRefused); {
	case !isHeld && outcome.left > 0:
		return scheduled{v1alpha1.ReasonOverQuota, fmt.Sprintf("%d of %d replicas are not placed: %s", outcome.left, want.total, a.refusal.hold())}
	case isHeld || !want.divided() && len(shares) < most:
		return scheduled{v1alpha1.ReasonOverQuota, a.pool.namesOf(isRefused) + ": " + a.refusal.hold()}
	}
	return state
}

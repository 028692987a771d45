package scheduler

import (
	"cmp"
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// Objects gives a decision the hub's objects: the source, and all that the gate reads beside it.
// They are only read.
type Objects interface {
	// Get returns nil for an object that does not exist. known is false while that cannot be told,
	// as before a cache has synced.
	Get(Key) (obj *unstructured.Unstructured, known bool)
	// Referrers is [gate.Index.Referrers] for all of the hub's objects.
	Referrers(Key) (keys []Key, known bool)
}

// Stored is a Placement that the hub has, and the patches of the Override of the same name.
type Stored struct {
	Placement *v1alpha1.Placement
	Overrides []v1alpha1.ClusterPatch
}

// Input is all that a decision depends on. [Decide] modifies none of it.
type Input struct {
	// Key names the source, which need not exist.
	Key      Key
	Policies *policies.Set
	Fleet    *Fleet
	// Ledger is what earlier decisions recorded. Nil means that there were none.
	Ledger  *Ledger
	Objects Objects
	// Stored holds every Placement whose [TargetKey] is Key, generated or hand-written, with its status.
	Stored []Stored
	// HubID is the value of a generated Placement's celfed.io/managed-by label.
	HubID string
	Now   time.Time

	// Draft says that the generated Placement in Stored was never written, so nothing runs by it.
	Draft bool
	// UnschedulableAfter is how long replicas stay unschedulable before they move. The default is 60 s.
	UnschedulableAfter time.Duration
	// Trace asks for [Decision.Trace].
	Trace bool

	// settled takes every decision to be delivered at once, as a plan does.
	settled bool
	// partial is [PlanInput.Partial].
	partial bool
}

// Decision is what should be stored for one source. Its values are shared with the [Ledger] and the
// [Input], so copy one before changing it.
//
// Unless Skip is set, a controller writes the Override (or deletes it, if Overrides is empty), then
// the Placement's spec, then its status. Of the status the scheduler owns summary, unplaced,
// rejected, warnings and the Scheduled condition, whose observedGeneration the controller sets.
// The generated Placement and Override are deleted when Placement is nil or HandWritten is set.
type Decision struct {
	Key Key
	// Skip says to write nothing: the type is not federated, or something cannot be read yet.
	Skip bool
	// Placement governs the source. It is nil if the source is gone, or was never selected.
	Placement *v1alpha1.Placement
	// HandWritten says that a person wrote Placement, so only its status may be written.
	HandWritten bool
	// Overrides belong to Placement. For a Secret they hold its data: see [Decision.Override].
	Overrides []v1alpha1.ClusterPatch
	// Superseded holds the hand-written Placements that do not govern, with the status to write.
	Superseded []*v1alpha1.Placement
	// Warnings is what is legal and rarely meant.
	Warnings []string
	// RetryAt is when to decide again even if nothing changes, or zero.
	RetryAt time.Time
	// Costly says that the expressions used more than a twentieth of the [Budget].
	Costly bool
	// Trace has an entry for each member, in name order, if it was asked for and members were judged.
	Trace []ClusterTrace

	entry    *entry
	rendered []v1alpha1.ClusterPatch // see Patches
}

// Decide makes the decision for one source. It has no effect, so admission can call it with
// [Objects] that hold an incoming object, and read the warnings.
func Decide(ctx context.Context, in Input) Decision {
	in.UnschedulableAfter = cmp.Or(in.UnschedulableAfter, time.Minute)
	if in.Ledger == nil {
		in.Ledger = NewLedger()
	}
	d := newDecider(in)
	defer slates.Put(d.slate)

	meter := engine.NewMeter(ctx, in.Fleet.budget())
	decision := d.decide(meter)
	spent := meter.Spent()
	if fault := d.faultOfTenants(ctx, meter); fault != "" {
		d, meter = d.again(), engine.NewMeter(ctx, in.Fleet.budget())
		defer slates.Put(d.slate)
		d.tenantsFault = fault
		decision = d.decide(meter)
	}
	if meter.Exhausted() {
		d = d.afterBudget()
		defer slates.Put(d.slate)
		decision = d.decide(ctx)
	}
	if d.unknown || ctx.Err() != nil {
		decision = d.skip()
		decision.RetryAt = in.Now.Add(time.Second)
	}
	decision.Key, decision.Costly = in.Key, spent > in.Fleet.budget()/costlyParts
	return decision
}

// faultOfTenants says why a decision on one of the platform's objects failed, which is then made without
// the namespace's policies: breaking one of those must not withhold the object. It is empty otherwise.
func (d *decider) faultOfTenants(ctx context.Context, meter *engine.Meter) string {
	fault := d.failure.message
	if meter.Exhausted() {
		fault = d.overBudgetMessage()
	}
	if fault == "" || d.failure.reason == v1alpha1.ReasonWaiting || d.source == nil || !d.source.IsPlatforms(ctx) {
		return ""
	}
	return "the namespace's policies are left out: " + fault
}

func (d *decider) decide(ctx context.Context) Decision {
	if d.startFrom(d.choosePlacement(ctx)); d.previous != nil && d.previous.IsHandWritten() {
		return d.judgeHandWritten(ctx)
	}
	if !d.federated(d.Key) {
		return d.skip()
	}
	object := d.lookUp(d.Key)
	if object == nil {
		return d.sourceGone()
	}
	d.target = targetOf(object)
	if !d.Policies.Placeable(ctx, object) {
		return d.excluded(ctx, object)
	}
	if err := d.readSource(ctx, object); err != nil {
		return d.keepPrevious(ctx, v1alpha1.ReasonInvalid, err.Error())
	}
	if d.overBudget {
		return d.keepPrevious(ctx, v1alpha1.ReasonOverBudget, d.overBudgetMessage())
	}
	if err := d.readIntent(ctx); err != nil {
		return d.keepPrevious(ctx, v1alpha1.ReasonInvalid, err.Error())
	}
	if why := d.whyMissed(); why != "" {
		return d.keepPrevious(ctx, v1alpha1.ReasonMissed, why)
	}
	if len(d.intent.Missing) > 0 {
		return d.keepPrevious(ctx, v1alpha1.ReasonWaiting, "waits until it is selected by "+strings.Join(d.intent.Missing, ", "))
	}
	if d.rule == nil && !d.choosesClusters() && d.overruled == "" && d.tenantsFault == "" && !d.isNeeded() {
		return d.unselected()
	}
	if err := d.place(ctx); err != nil {
		return d.keepPrevious(ctx, v1alpha1.ReasonInvalid, err.Error())
	}
	d.delayWithdrawals(ctx)
	d.widen(ctx)
	d.divideDisruptionBudget(ctx)
	return d.conclude(ctx)
}

// place makes the object's own decision, in the six steps.
func (d *decider) place(ctx context.Context) error {
	if !d.choosesClusters() {
		d.rejectAll(nil)
		return nil
	}
	anyLeft := d.filter(ctx)
	if d.jobHasStarted() {
		return d.keepJobShares(ctx)
	}
	if d.followsWorkloads() {
		d.keepOwnBudgets(ctx)
		return nil
	}
	if !anyLeft && !d.leader.isNowhere() {
		d.holdEverything(ctx)
		return nil
	}
	if !anyLeft {
		d.settle(nil, func(c *candidate) *reason { return c.barred })
		return nil
	}
	if err := d.requireSpreadLabels(); err != nil {
		return err
	}
	d.guard(ctx)
	d.evictHeld(ctx)
	if err := d.measureRanks(ctx); err != nil {
		return err
	}
	if err := d.measureClaims(ctx); err != nil {
		return err
	}
	d.upholdRefusals(ctx)
	if !d.keepTogether() {
		d.holdEverything(ctx)
		return nil
	}
	d.returnToData()
	d.moveHeadroom()

	for {
		if d.outcome = d.chooseAroundCeilings(d.stillOpen()); d.stayWithData(ctx) {
			continue
		}
		d.takers = append(d.takers[:0], d.outcome.takers...) // they may be the list that stillOpen reuses
		d.outcome.takers = d.takers
		d.assignShares()
		if d.guardAgain(ctx, d.outcome.takers) {
			break
		}
	}
	if d.outcome.unspread && !d.hasCopies {
		// What runs carries on with the groups that are left, but nothing starts that way.
		d.outcome = choice{unspread: len(d.outcome.takers) > 0}
		d.settle(nil, func(*candidate) *reason { return d.tooFewGroups() })
		return nil
	}
	if d.isAmbiguous() {
		d.refuseAmbiguous()
		return nil
	}
	d.settle(d.outcome.takers, d.whyPassedOver())
	return nil
}

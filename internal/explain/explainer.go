package explain

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// Explainer explains the objects of one plan. It belongs to one goroutine.
type Explainer struct {
	Input *input.Input
	Plan  *input.Plan

	now    time.Time
	fleet  *scheduler.Fleet
	denied map[policies.Key]bool
	// placed holds the objects that had a Placement before the plan.
	placed map[policies.Key]bool
	// stored has the one that governed.
	stored map[policies.Key]*v1alpha1.Placement
	// outside remembers why a policy leaves a member out, where that is the same for every object.
	outside map[ruleAndCluster][]Cause
}

type ruleAndCluster struct {
	rule    *policies.PlacementRule
	cluster string
}

// New takes a plan of the input, in which the objects that will be asked about were traced.
func New(in *input.Input, plan *input.Plan, now time.Time) *Explainer {
	e := &Explainer{Input: in, Plan: plan, now: now, denied: map[policies.Key]bool{}, outside: map[ruleAndCluster][]Cause{}}
	for _, admitted := range plan.Admissions {
		e.denied[policies.KeyOf(admitted.Document.Object)] = !admitted.Verdict.Allowed()
	}
	if len(e.denied) > 0 { // a denied policy took no part in the plan
		e.Input = in.Without(func(d *manifest.Document) bool {
			return e.denied[policies.KeyOf(d.Object)] && d.Resource.Group == v1alpha1.Group
		})
	}
	e.placed, e.stored = map[policies.Key]bool{}, map[policies.Key]*v1alpha1.Placement{}
	for _, p := range in.Placements {
		key := scheduler.TargetKey(p)
		if e.placed[key] = true; e.stored[key] == nil || scheduler.Supersedes(p, e.stored[key]) {
			e.stored[key] = p
		}
	}
	e.fleet = scheduler.NewFleet(e.Input.Clusters).WithQuotas(e.Input.Quotas)
	return e
}

// Denial explains a write that admission refuses.
func Denial(ctx context.Context, in *input.Input, d *manifest.Document, verdict admission.Verdict) *Report {
	return &Report{Object: ObjectOf(d), Outcome: OutcomeDenied, Failing: true, Violations: Violations(ctx, in, d, verdict.Violations)}
}

// Explain says what admission and scheduling made of a document.
func (e *Explainer) Explain(ctx context.Context, d *manifest.Document) *Report {
	key := policies.KeyOf(d.Object)
	request := e.Input.Request(d, e.now)
	verdict := e.Input.Admit(ctx, request)
	if e.denied[key] {
		report := Denial(ctx, e.Input, d, verdict)
		report.Mutated = MutatedBy(e.Input, request, verdict)
		return report
	}
	report := &Report{Object: ObjectOf(d), Failing: !verdict.Allowed(), Violations: Violations(ctx, e.Input, d, verdict.Violations)}
	report.Mutated = MutatedBy(e.Input, request, verdict)
	if !verdict.Allowed() {
		report.Warnings = append(report.Warnings, "it exists and is still scheduled, but would be denied if it were written now")
	}
	report.Generation = generationOf(e.Input, d)
	decision, decided := e.Plan.Decision(key)
	source := e.sourceOf(ctx, d, decision)
	if source != nil && !decision.HandWritten {
		report.Policies = e.contenders(ctx, d, source)
	}
	report.Rollout, report.Progress = e.Rollout(ctx, key), e.progressOf(key)
	condition := scheduledOf(decision)
	if !decided || decision.Skip || condition == nil {
		report.Outcome, report.Message = OutcomeNotPlaced, e.Input.Set.WhyUnplaced(ctx, d.Object)
		return report
	}
	report.Outcome, report.Message, report.Summary = condition.Reason, condition.Message, decision.Placement.Status.Summary
	report.Failing = report.Failing || condition.Status != metav1.ConditionTrue
	report.Warnings = append(report.Warnings, decision.Warnings...)
	if decision.HandWritten {
		p := decision.Placement
		origin := e.Input.Lookup(policies.Key{Group: v1alpha1.Group, Kind: "Placement", Namespace: p.Namespace, Name: p.Name})
		report.Policies = []Contender{{
			Policy: origin.Subject(), Source: origin.Position, Selects: true, Applies: true, Reason: "it is hand-written, and so wins over policies",
		}}
	}
	report.Clusters = e.subjectOf(ctx, d, source, decision).clusters(ctx)
	report.noteTriggers()
	return report
}

// sourceOf returns nil for an object that cannot be placed.
func (e *Explainer) sourceOf(ctx context.Context, d *manifest.Document, decision scheduler.Decision) *policies.Source {
	source := e.Input.Source(ctx, d, e.now)
	if source != nil && !decision.HandWritten {
		source.Recall(decision.Placement)
	}
	return source
}

func scheduledOf(decision scheduler.Decision) *metav1.Condition {
	if decision.Placement == nil {
		return nil
	}
	return meta.FindStatusCondition(decision.Placement.Status.Conditions, v1alpha1.ConditionScheduled)
}

func (e *Explainer) contenders(ctx context.Context, d *manifest.Document, source *policies.Source) []Contender {
	var all []Contender
	for _, c := range source.Contenders(ctx) {
		contender := Contender{Policy: c.Policy.String(), Selects: c.Selects, Applies: c.Applies, Reason: c.Reason, Causes: Located(c.Causes, d)}
		if origin := e.Input.Lookup(policies.Key{Group: v1alpha1.Group, Kind: c.Policy.Kind, Namespace: c.Policy.Namespace, Name: c.Policy.Name}); origin != nil {
			contender.Source = origin.Position
		}
		all = append(all, contender)
	}
	return all
}

// Narrow keeps only the named members, and the policies that select the object if any does.
func (r *Report) Narrow(names []string) {
	if len(r.Clusters) > 0 {
		r.Policies = slices.DeleteFunc(r.Policies, func(c Contender) bool { return !c.Selects })
	}
	r.Clusters = slices.DeleteFunc(r.Clusters, func(c Cluster) bool { return !slices.Contains(names, c.Name) })
}

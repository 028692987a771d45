package impact

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/celfed/celfed/admission"
	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Question is a hub before and after a change, as [input.Input.Apply] gives them.
type Question struct {
	Before, After *input.Input
	Edits         []input.Edit
	WhatIf        WhatIf
	Now           time.Time
	// Trace lets Assessment.After explain every member of every decision, which costs many plans.
	Trace bool
	// Ask has members answer trials of the policies that change for them. If it is nil, their planned copies stand for what is there.
	Ask func(context.Context, []*v1alpha1.MemberAudit)
}

// Assessment is a report, and the two plans that it compares.
type Assessment struct {
	Report        *Report
	Before, After *explain.Explainer

	now     time.Time
	fleet   *fleet
	objects map[policies.Key]*Object
	loads   map[string]*Load
}

// Assess answers a question. An error other than the context's is a fault in it.
func Assess(ctx context.Context, q Question) (*Assessment, error) {
	supposed, err := q.WhatIf.suppose(q.After.Clusters, q.Now)
	if err != nil {
		return nil, err
	}
	changed := *q.After
	changed.Clusters = supposed.members
	before, err := q.Before.Schedule(ctx, nil, q.Now, input.Focus{})
	if err != nil {
		return nil, err
	}
	// The report gives reasons only for the members that had a copy.
	after, err := changed.Schedule(ctx, before, q.Now, input.Focus{
		Trace: func(policies.Key) bool { return q.Trace },
		Reasons: func(key policies.Key) (members []string) {
			decision, _ := before.Decision(key)
			for _, share := range decision.Shares() {
				members = append(members, share.Name)
			}
			return members
		},
	})
	if err != nil {
		return nil, err
	}
	a := &Assessment{
		Report: &Report{Edits: []Edit{}, Objects: []*Object{}, Clusters: []Load{}, Summary: Summary{Effects: map[Effect]int{}}},
		Before: explain.New(q.Before, before, q.Now), After: explain.New(&changed, after, q.Now),
		now: q.Now, fleet: supposed, objects: map[policies.Key]*Object{}, loads: map[string]*Load{},
	}
	a.admit(ctx, q.Edits)
	placed := map[policies.Key]bool{}
	for _, decision := range slices.Concat(before.Decisions, after.Decisions) {
		if !placed[decision.Key] && ctx.Err() == nil {
			placed[decision.Key] = true
			a.compare(ctx, decision.Key)
		}
	}
	a.conclude(placed)
	a.tryMembers(ctx, q.Ask)
	if len(after.Unsettled) > 0 {
		a.Report.Notes = append(a.Report.Notes, "some objects keep displacing each other under `rebalance: true`, such as "+after.Unsettled[0].String())
	}
	return a, ctx.Err()
}

// Of returns what would become of an object, or nil if nothing would.
func (a *Assessment) Of(key policies.Key) *Object {
	if o := a.objects[key]; o != nil && len(o.Effects) > 0 {
		return o
	}
	return nil
}

func (a *Assessment) object(d *manifest.Document) *Object {
	key := policies.KeyOf(d.Object)
	if a.objects[key] == nil {
		a.objects[key] = &Object{Object: explain.ObjectOf(d), Before: []v1alpha1.ClusterShare{}, After: []v1alpha1.ClusterShare{}}
	}
	return a.objects[key]
}

// admit records the verdicts on the change's own writes, and judges again all that it leaves alone.
func (a *Assessment) admit(ctx context.Context, edits []input.Edit) {
	written := map[policies.Key]bool{}
	for _, edit := range edits {
		d, verb := edit.Document(), "change"
		if edit.Old == nil {
			verb = "add"
		} else if edit.New == nil {
			verb = "delete"
		}
		written[d.Key()] = true
		a.Report.Edits = append(a.Report.Edits, Edit{Verb: verb, Subject: d.Subject(), Refused: !edit.Verdict.Allowed()})
		a.record(ctx, d, edit.Verdict.Violations, Refused)
		if edit.Verdict.Allowed() {
			a.recordMutations(d, nil, edit.Verdict.Changes)
		}
	}
	a.Report.Edits = append(a.Report.Edits, a.fleet.edits...)

	before, after := a.Before.Input, a.After.Input
	if after.JudgesAlike(before, edits) {
		return
	}
	for _, d := range after.Documents {
		old := before.Find(d.Key())
		if old == nil || written[d.Key()] || after.Find(d.Key()) != d || input.IsWrittenByHub(d) || ctx.Err() != nil {
			continue
		}
		was, is := before.Admit(ctx, before.Request(old, a.now)), after.Admit(ctx, after.Request(d, a.now))
		a.record(ctx, d, newViolations(was, is), Denied)
		a.recordMutations(d, was.Changes, is.Changes)
		if is.Allowed() && !was.Allowed() {
			a.object(d).add(Cleared)
		}
	}
}

func newViolations(was, is admission.Verdict) []policies.Violation {
	return slices.DeleteFunc(slices.Clone(is.Violations), func(v policies.Violation) bool {
		return slices.ContainsFunc(was.Violations, v.Succeeds)
	})
}

func (a *Assessment) record(ctx context.Context, d *manifest.Document, violations []policies.Violation, denial Effect) {
	violations = slices.DeleteFunc(slices.Clone(violations), func(v policies.Violation) bool { return v.Exception != "" })
	for _, v := range violations {
		if v.Denies() {
			a.object(d).add(denial)
		} else {
			a.object(d).add(Warned)
		}
	}
	if len(violations) > 0 {
		a.object(d).Violations = explain.Violations(ctx, a.After.Input, d, violations)
	}
}

func (a *Assessment) recordMutations(d *manifest.Document, was, is []policies.Change) {
	for _, change := range is {
		policy := change.Policy.String()
		fields := slices.DeleteFunc(slices.Clone(change.Fields), func(field string) bool {
			return slices.ContainsFunc(was, func(old policies.Change) bool {
				return old.Policy.String() == policy && slices.Contains(old.Fields, field)
			})
		})
		if len(fields) > 0 {
			o := a.object(d)
			o.add(Mutated)
			o.Mutations = append(o.Mutations, Mutation{policy, fields})
		}
	}
}

func (a *Assessment) conclude(placed map[policies.Key]bool) {
	r := a.Report
	r.Summary.Unaffected = len(placed)
	for _, key := range slices.SortedFunc(maps.Keys(a.objects), policies.Key.Compare) {
		o := a.Of(key)
		if o == nil {
			continue
		}
		if r.Objects = append(r.Objects, o); placed[key] {
			r.Summary.Unaffected--
		}
		r.Summary.Failing = r.Summary.Failing || o.Effects[0].Fails()
		for _, effect := range o.Effects {
			r.Summary.Effects[effect]++
		}
		for _, move := range o.Moves {
			if move.From != "" && move.To != "" {
				r.Summary.ReplicasMoved += move.Replicas
			}
		}
	}
	slices.SortStableFunc(r.Objects, func(x, y *Object) int { return x.Effects[0].order() - y.Effects[0].order() })
	for _, name := range slices.Sorted(maps.Keys(a.loads)) {
		if load := a.loads[name]; load.Before != load.After {
			r.Clusters = append(r.Clusters, *load)
		}
	}
}

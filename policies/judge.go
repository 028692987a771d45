package policies

import (
	"context"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/match"
)

// sizedCopy is a copy with its counts: exactly what a member would receive.
type sizedCopy struct {
	object  *unstructured.Unstructured
	subject *match.Subject

	revalidated bool
	denials     []Violation
}

// Judge runs the policies on the copy alone, with a share's counts. It is one step of package gate, which
// everything else calls. resized says that admission has not seen the total that the counts are part of.
// Guardrails' failures come first, also those that only warn or are excused, and then other policies' denials.
func (c *Copy) Judge(ctx context.Context, cluster *engine.Cluster, share v1alpha1.ClusterShare, resized bool) []Violation {
	n := countsOf(share)
	return c.judge(ctx, cluster, n, c.Patch != nil || resized || c.source.exceededBy(n), nil)
}

// Screen is Judge before the replicas are divided: it puts off the validations
// that depend on the counts.
func (c *Copy) Screen(ctx context.Context, cluster *engine.Cluster) []Violation {
	return c.judge(ctx, cluster, noCounts, c.Patch != nil, c.source.Type.ReadsCounts)
}

// ScreenByGuardrails is Screen without the other policies.
func (c *Copy) ScreenByGuardrails(ctx context.Context, cluster *engine.Cluster) []Violation {
	return OnlyGuardrails(c.judge(ctx, cluster, noCounts, false, c.source.Type.ReadsCounts))
}

// GateReads returns what the Guardrails that may select the copy can read.
// Without [engine.ReadsCluster], the gate rules alike on every cluster.
func (c *Copy) GateReads(ctx context.Context) engine.Reads {
	src := c.source
	var reads engine.Reads
	for _, guardrail := range src.guardrails {
		s := guardrail.selector
		settled := !s.Reads.Any(engine.ReadsCluster|engine.ReadsObject) && !guardrail.podTemplates
		if settled && s.MatchOnce(ctx, src.subject, nil) == (match.Result{}) &&
			(c.Patch == nil && !src.untyped || s.MatchOnce(ctx, c.sized(noCounts).subject, nil) == (match.Result{})) {
			continue
		}
		reads |= s.Reads
		for _, rule := range guardrail.validations {
			reads |= rule.Condition.Reads()
			if rule.Explanation != nil {
				reads |= rule.Explanation.Reads()
			}
		}
	}
	return reads
}

func (c *Copy) judge(ctx context.Context, cluster *engine.Cluster, n counts, changed bool, putOff func(*engine.Program) bool) []Violation {
	src := c.source
	guardrails := src.guardrails
	if len(guardrails) == 0 && !changed || src.IsExport() {
		return nil
	}
	sized := c.sized(n)

	var violations []Violation
	e := evaluation{subject: sized.subject, source: src.subject, cluster: cluster, putOff: putOff, observe: observerOf(ctx)}
	for _, guardrail := range guardrails {
		// Either will do, or an override could shed the label that a Guardrail selects by.
		chosen := guardrail.selector.MatchOnce(ctx, src.subject, cluster)
		if !chosen.Selected() {
			if rendered := guardrail.selector.MatchOnce(ctx, sized.subject, cluster); rendered.Selected() || chosen.Err == nil {
				chosen = rendered
			}
		}
		before := len(violations)
		violations = guardrail.judge(ctx, e, chosen, violations)
		if guardrail.judgesTemplatesOf(src.subject.Kind, sized.subject.IsWorkload()) {
			violations = src.set.judgeTemplates(ctx, guardrail, e, violations)
		}
		src.spareUntyped(guardrail, violations[before:])
	}
	if changed {
		for _, denial := range src.revalidate(ctx, sized) {
			if putOff == nil || denial.condition == nil || !putOff(denial.condition) {
				violations = append(violations, denial)
			}
		}
	}
	violations = append(violations, c.verifyImages(ctx)...)
	// Both must be excused, or an override could borrow another object's exception.
	src.set.excuse(ctx, violations, src.now, src.subject, sized.subject)
	for i, v := range violations {
		violations[i].OfCluster = v.Denies() && src.isOfCluster(ctx, v, sized.subject)
	}
	return violations
}

// isOfCluster reports whether no override could lift a copy's denial, or change its message.
func (src *Source) isOfCluster(ctx context.Context, denial Violation, copied *match.Subject) bool {
	guardrail, _ := denial.Policy.body.(*validator)
	if guardrail == nil || !denial.IsGuardrail() || denial.condition == nil || denial.pod != nil || guardrail.selector.Reads.Any(engine.ReadsCluster) {
		return false
	}
	reads := denial.condition.Reads()
	if explanation := guardrail.validations[denial.Index].Explanation; explanation != nil {
		reads |= explanation.Reads()
	}
	if !src.Key().IsNamespace() {
		reads &^= engine.ReadsNamespace // the hub's, which no override of this object reaches
	}
	return !reads.Any(readsSource) && guardrail.selector.MatchOnce(ctx, src.subject, nil).Selected() && !src.shedsException(ctx, denial, copied)
}

func (c *Copy) sized(n counts) *sizedCopy {
	sized := c.sizes[n]
	if sized == nil {
		if c.sizes == nil {
			c.sizes = map[counts]*sizedCopy{}
		}
		object := c.with(n)
		sized = &sizedCopy{object: object, subject: c.source.set.newSubject(object, nil, c.source.namespace)}
		c.sizes[n] = sized
	}
	return sized
}

// exceededBy reports whether counts are beyond what admission saw, as a
// hand-written Placement's or an autoscaler's can be.
func (src *Source) exceededBy(n counts) bool {
	return n.replicas > src.counts.replicas || n.completions > src.counts.completions
}

// revalidate returns the denials that a changed copy earns and its source did not.
func (src *Source) revalidate(ctx context.Context, sized *sizedCopy) []Violation {
	if sized.revalidated {
		return sized.denials
	}
	sized.revalidated = true
	denials, changed := src.denialsOf(ctx, sized.object)
	if len(denials) == 0 {
		return nil
	}
	inherited, original := src.denialsOf(ctx, src.plain.Object)
	sized.denials = slices.DeleteFunc(denials, func(denial Violation) bool {
		// A failure that the source has too must not cover for new ones of its sort.
		return slices.ContainsFunc(inherited, func(old Violation) bool {
			return denial.repeats(old, &original.Input, &changed.Input)
		}) && !src.shedsException(ctx, denial, sized.subject)
	})
	return sized.denials
}

// shedsException reports whether the source is excused from a failure, and its copy is not.
func (src *Source) shedsException(ctx context.Context, failure Violation, copied *match.Subject) bool {
	alone, both := []Violation{failure}, []Violation{failure}
	src.set.excuse(ctx, alone, src.now, src.subject)
	src.set.excuse(ctx, both, src.now, src.subject, copied)
	return alone[0].Exception != "" && both[0].Exception == ""
}

// denialsOf judges an object as a CREATE by a user with no permissions.
func (src *Source) denialsOf(ctx context.Context, object *unstructured.Unstructured) ([]Violation, *match.Subject) {
	request := &Request{
		Operation: v1alpha1.OperationCreate,
		Resource:  src.Type.Resource,
		Object:    object,
		Namespace: src.namespace,
		User:      authenticationv1.UserInfo{Username: user.Anonymous, Groups: []string{user.AllUnauthenticated}},
		Native:    true,
	}
	subj := src.set.requestSubject(request)
	violations := src.set.validate(ctx, request, evaluation{subject: subj, observe: observerOf(ctx)})
	return slices.DeleteFunc(violations, func(v Violation) bool { return !v.Denies() }), subj
}

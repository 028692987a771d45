package policies

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/policies/federated"
	"github.com/celfed/celfed/policies/internal/match"
)

// Edit is how a set differs from an earlier one, where that is in its policies alone. A nil one concerns everything.
type Edit struct {
	set *Set
	// policies has both versions of each that was edited, and those that came or went, by namespace.
	policies map[string][]*Policy
	// widensGate says that the gate now reads the workloads behind data and autoscalers where it did not, or the reverse.
	widensGate bool
}

// EditSince compares the set with one that was built from the same inputs, apart from the policies.
func (s *Set) EditSince(before *Set) *Edit {
	e := &Edit{set: s, policies: map[string][]*Policy{}}
	for p := range sets.New(s.policies...).SymmetricDifference(sets.New(before.policies...)) {
		if p.Has(Native | DescribesType) {
			return nil
		}
		e.policies[p.Namespace] = append(e.policies[p.Namespace], p)
	}
	e.widensGate = len(e.policies[""]) > 0 && (s.HasGuardrails() != before.HasGuardrails() || s.HasPlatformRollouts() != before.HasPlatformRollouts() ||
		slices.ContainsFunc(s.Types(), func(t *federated.Type) bool {
			return s.Guards(t.Kind.GroupKind()) != before.Guards(t.Kind.GroupKind())
		}))
	return e
}

// Then returns the edit that consists of this one and the next. What was decided between them is concerned too.
func (e *Edit) Then(next *Edit) *Edit {
	if e == nil || next == nil {
		return nil
	}
	both := &Edit{next.set, maps.Clone(e.policies), e.widensGate || next.widensGate}
	for namespace, edited := range next.policies {
		both.policies[namespace] = slices.Concat(both.policies[namespace], edited)
	}
	return both
}

// Reaches reports whether the edit can concern anything in a namespace.
func (e *Edit) Reaches(namespace string) bool {
	return e == nil || len(e.policies[""])+len(e.policies[namespace]) > 0
}

// HasGuardrail reports whether a Guardrail of that name is among the edited policies.
func (e *Edit) HasGuardrail(name string) bool {
	return slices.ContainsFunc(e.policies[""], func(p *Policy) bool { return p.Has(JudgesCopies) && p.Name == name })
}

// Concerns reports whether an edited policy may select an object or one of its copies, or may have. patched says that
// its Placement has patches. A selector that fails counts, as all do once a [engine.Meter] is exhausted.
func (e *Edit) Concerns(ctx context.Context, object *unstructured.Unstructured, namespace *corev1.Namespace, patched bool) bool {
	key := KeyOf(object)
	t := e.set.types[key.GroupKind()]
	if _, manualRun := cronJobOf(object); t == nil || manualRun || e.widensGate && (key.IsData() || t.IsAutoscaler()) {
		return true
	}
	src := &Source{Object: object, Type: t, set: e.set, subject: e.set.newSubject(withoutStatus(object), nil, namespace)}
	selects := func(p *Policy) bool { return p.selection(ctx, src) != match.Result{} }
	relabelled := func() bool {
		stripped, err := t.Strip(ctx, object)
		return patched || err != nil || !maps.Equal(stripped.GetLabels(), object.GetLabels()) ||
			slices.ContainsFunc(slices.Concat(inScope(src, e.set.overrides)...), func(o *OverrideRules) bool { return selects(o.Policy) })
	}
	return slices.ContainsFunc(slices.Concat(inScope(src, e.policies)...), func(p *Policy) bool {
		switch body := p.body.(type) {
		case *PlacementRule:
			// Naming such a kind makes all of it the tenant's.
			return selects(p) || p.Namespace != "" && (t.IsReserved() || t.IsCustom()) && p.selector.NamesKind(key.GroupKind())
		case *Preference, *OverrideRules:
			return selects(p)
		case *Generator:
			return IsGenerated(object) || selects(p) // a trigger may require it
		case *validator:
			return p.mayJudge(src.subject, body.podTemplates, relabelled)
		case *mutator:
			return p.mayJudge(src.subject, body.podTemplates, relabelled)
		case *ImageRule:
			return p.mayJudge(src.subject, false, relabelled)
		case *exception:
			return p.mayJudge(src.subject, true, relabelled)
		default:
			return true
		}
	})
}

// mayJudge runs no expression, since those see each copy with its counts, its cluster and a request.
func (p *Policy) mayJudge(subj *match.Subject, podTemplates bool, relabelled func() bool) bool {
	return slices.ContainsFunc(p.selector.Entries, func(e match.Entry) bool {
		if !e.MatchesHome(subj) {
			return false
		}
		return podTemplates && subj.IsWorkload() && subj.Kind != podKind && e.Covers(podKind, true) ||
			e.Covers(subj.Kind, subj.IsWorkload()) && match.Listed(e.Names, subj.Name) && (e.MatchesLabels(subj) || relabelled())
	})
}

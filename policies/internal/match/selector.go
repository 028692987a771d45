package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Specificity orders the ways to select an object; the higher wins precedence.
type Specificity int8

// The ways to select, from none to the most specific.
const (
	unselected Specificity = iota
	ByDefault
	ByNamespace
	ByKind
	ByCondition
	ByName
)

// MissingKeys says what a selecting expression makes of a missing key or field.
type MissingKeys bool

// Policies that judge take a missing key for an error, and those that place or edit for no match.
const (
	MissingIsError   MissingKeys = false
	MissingIsNoMatch MissingKeys = true
)

// Selector is a compiled `resources` and `exclude`.
type Selector struct {
	Spec v1alpha1.Selection
	// Entries has the most specific first.
	Entries, Exclude []Entry
	// Reads is what their expressions may read.
	Reads engine.Reads
	// SparesOwnKinds has celfed's own kinds selected only by an entry that names their group.
	SparesOwnKinds bool

	scope     *engine.Scope
	namespace string
	missing   MissingKeys
}

// Entry is one compiled element of `resources` or `exclude`.
type Entry struct {
	v1alpha1.ResourceSelector
	Field       string
	Specificity Specificity

	labels, namespaceLabels labels.Selector
	expression              *engine.Program
	// invalid is a problem that leaves open what the entry was meant to match.
	invalid error
}

// Result is a selector's answer. The zero value is a plain no.
type Result struct {
	Specificity Specificity
	// Personal says that it took an expression on an unknown user to be against them.
	Personal bool
	Err      error
}

// Selected is false after an error.
func (s Result) Selected() bool { return s.Specificity != unselected }

// Compile compiles a policy's selection, in the scope that the compiler has by now.
func Compile(c *compile.Compiler, spec v1alpha1.Selection, allowed engine.Reads, missing MissingKeys) *Selector {
	s := &Selector{Spec: spec, scope: c.Scope, namespace: c.Namespace, missing: missing}
	s.Entries = s.compileEntries(c, "spec.resources", spec.Resources, allowed)
	s.Exclude = s.compileEntries(c, "spec.exclude", spec.Exclude, allowed)
	if len(spec.Resources) == 0 {
		s.Entries = []Entry{{Specificity: ByDefault}}
	}
	slices.SortStableFunc(s.Entries, func(a, b Entry) int { return cmp.Compare(b.Specificity, a.Specificity) })
	return s
}

func (s *Selector) compileEntries(c *compile.Compiler, field string, specs []v1alpha1.ResourceSelector, allowed engine.Reads) []Entry {
	entries := make([]Entry, len(specs))
	for i, spec := range specs {
		e := Entry{ResourceSelector: spec, Field: fmt.Sprintf("%s[%d]", field, i), Specificity: specificityOf(spec)}
		before := len(c.Problems)
		c.NotEmpty(e.Field+".apiGroups", spec.APIGroups)
		c.NotEmpty(e.Field+".kinds", spec.Kinds)
		c.NotEmpty(e.Field+".names", spec.Names)
		c.NotEmpty(e.Field+".namespaces", spec.Namespaces)
		e.labels = c.LabelSelector(e.Field+".selector", spec.Selector)
		e.namespaceLabels = c.LabelSelector(e.Field+".namespaceSelector", spec.NamespaceSelector)
		if c.Namespace != "" && spec.Namespaces != nil {
			c.Problem(e.Field+".namespaces", "only cluster-scoped policies select by namespace")
		}
		if c.Namespace != "" && spec.NamespaceSelector != nil {
			c.Problem(e.Field+".namespaceSelector", "only cluster-scoped policies select by namespace")
		}
		if len(c.Problems) > before {
			e.invalid = c.Problems[before]
		}
		if e.expression = c.Program(e.Field+".expression", spec.Expression, allowed, engine.BoolResult); e.expression != nil {
			s.Reads |= e.expression.Reads()
		}
		entries[i] = e
	}
	return entries
}

func specificityOf(spec v1alpha1.ResourceSelector) Specificity {
	switch {
	case spec.Names != nil:
		return ByName
	case spec.Selector != nil || spec.Expression != "":
		return ByCondition
	case spec.Kinds != nil || spec.APIGroups != nil || spec.Workloads:
		return ByKind
	case spec.Namespaces != nil || spec.NamespaceSelector != nil:
		return ByNamespace
	default:
		return ByDefault
	}
}

// Covers reports whether any object of the kind could be selected.
func (s *Selector) Covers(kind schema.GroupKind, workload bool) bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Covers(kind, workload) })
}

// Prerequisites lists what each entry that covers the kind needs of an object.
func (s *Selector) Prerequisites(kind schema.GroupKind, workload bool) []Prerequisites {
	var ways []Prerequisites
	for _, e := range s.Entries {
		if e.Covers(kind, workload) {
			var needs Prerequisites
			needs.oneOf(traitName, "", e.Names)
			needs.oneOf(traitHome, "", e.Namespaces)
			needs.matching(traitLabel, e.labels)
			needs.matching(traitHomeLabel, e.namespaceLabels)
			ways = append(ways, needs)
		}
	}
	return ways
}

// MatchOnce is Match for a subject that is asked about more than once.
func (s *Selector) MatchOnce(ctx context.Context, subj *Subject, cluster *engine.Cluster) Result {
	if s.Reads.Any(engine.ReadsCluster) {
		return s.Match(ctx, subj, cluster)
	}
	result, known := subj.selections[s]
	if !known {
		if subj.selections == nil {
			subj.selections = map[*Selector]Result{}
		}
		result = s.Match(ctx, subj, nil)
		subj.selections[s] = result
	}
	return result
}

// Match gives the specificity of the best entry that matches. An error stands
// unless the answer is the same whatever the failed entry would have said.
func (s *Selector) Match(ctx context.Context, subj *Subject, cluster *engine.Cluster) Result {
	if s.namespace != "" && s.namespace != subj.Namespace {
		return Result{}
	}
	if s.missing == MissingIsError && s.Reads.Any(engine.ReadsPod) {
		if pods, _ := subj.PerPod(); len(pods) > 0 { // after an error, the expressions give it
			return s.MatchAny(ctx, pods, cluster)
		}
	}
	var result Result
	for i := range s.Entries {
		e := &s.Entries[i]
		if subj.Kind.Group == v1alpha1.Group && s.SparesOwnKinds && e.APIGroups == nil {
			continue
		}
		matched, err := s.matchEntry(ctx, e, subj, cluster)
		if result.Personal = err != nil && errors.Is(err, engine.ErrAnyUser); matched || result.Personal {
			result.Specificity = e.Specificity
			if s.missing == MissingIsError {
				result.Err = nil // these kinds have no precedence, so any entry will do
			}
			break
		}
		result.Err = cmp.Or(result.Err, err)
	}
	if result == (Result{}) {
		return result
	}
	for i := range s.Exclude {
		excluded, err := s.matchEntry(ctx, &s.Exclude[i], subj, cluster)
		if excluded {
			return Result{}
		}
		if errors.Is(err, engine.ErrAnyUser) {
			result.Personal, err = true, nil
		}
		result.Err = cmp.Or(result.Err, err)
	}
	if result.Err != nil {
		return Result{Err: result.Err}
	}
	return result
}

// MatchAny selects an object for any one of its Pod templates, so that a policy which judges is not put off by excluding another.
func (s *Selector) MatchAny(ctx context.Context, pods []*Subject, cluster *engine.Cluster) (result Result) {
	for _, pod := range pods {
		one := s.MatchOnce(ctx, pod, cluster)
		if one.Selected() {
			return one
		}
		result.Err = cmp.Or(result.Err, one.Err)
	}
	return result
}

// MatchesBy reports whether one of the entries for which keep is true matches.
func (s *Selector) MatchesBy(ctx context.Context, subj *Subject, keep func(*Entry) bool) bool {
	for i := range s.Entries {
		if e := &s.Entries[i]; keep(e) {
			if matched, _ := s.matchEntry(ctx, e, subj, nil); matched {
				return true
			}
		}
	}
	return false
}

// ExcludesByKind reports whether an entry of `exclude` that has `kinds` matches.
func (s *Selector) ExcludesByKind(ctx context.Context, subj *Subject, cluster *engine.Cluster) bool {
	for i := range s.Exclude {
		if e := &s.Exclude[i]; e.Kinds != nil {
			if matched, _ := s.matchEntry(ctx, e, subj, cluster); matched {
				return true
			}
		}
	}
	return false
}

// NamesKind reports whether an entry has the kind in its `kinds`.
func (s *Selector) NamesKind(kind schema.GroupKind) bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Kinds != nil && e.Covers(kind, true) })
}

func (s *Selector) matchEntry(ctx context.Context, e *Entry, subj *Subject, cluster *engine.Cluster) (bool, error) {
	if !e.Covers(subj.Kind, subj.IsWorkload()) || !Listed(e.Names, subj.Name) || !e.MatchesHome(subj) || !e.MatchesLabels(subj) {
		return false, nil
	}
	if e.invalid != nil || e.expression == nil {
		return e.invalid == nil, e.invalid
	}
	run := s.scope.Run(ctx, &subj.Input)
	run.Cluster = cluster
	matched, err := run.ForAny(e.expression)
	if err == nil || s.missing == MissingIsNoMatch && engine.IsMissing(err) {
		return matched, nil
	}
	return false, fmt.Errorf("%s.expression: %w", e.Field, err)
}

// Covers reports whether any object of the kind could match.
func (e *Entry) Covers(kind schema.GroupKind, workload bool) bool {
	return (Listed(e.Kinds, kind.Kind) || e.namesParentOf(kind)) && Listed(e.APIGroups, kind.Group) && (workload || !e.Workloads)
}

// namesParentOf lets Pod stand for PodExecOptions and its like.
func (e *Entry) namesParentOf(kind schema.GroupKind) bool {
	connection := ConnectionOf(kind)
	return connection != nil && slices.Contains(e.Kinds, connection.Parent)
}

// MatchesHome applies `namespaces` and `namespaceSelector`.
func (e *Entry) MatchesHome(subj *Subject) bool {
	if subj.Home == "" {
		return e.Namespaces == nil && e.NamespaceSelector == nil
	}
	return Listed(e.Namespaces, subj.Home) && (e.namespaceLabels == nil || e.namespaceLabels.Matches(subj.HomeLabels))
}

// MatchesLabels applies `selector`.
func (e *Entry) MatchesLabels(subj *Subject) bool {
	// A CONNECT does not show its Pod's labels, so it meets no selector, not even one for an absent label.
	return e.labels == nil || subj.HasLabels(e.labels) && ConnectionOf(subj.Kind) == nil
}

// Listed reports whether a value is in a list, of which an empty one has all.
func Listed(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }

// AsksForLabels reports whether the entry lists labels, and these match it.
func (e *Entry) AsksForLabels(have labels.Labels) bool {
	return e.Selector != nil && len(e.Selector.MatchLabels) > 0 && e.labels != nil && e.labels.Matches(have)
}

// Tightens reports whether a change of counts takes an object further under one of the expressions.
// run is on the object after the change.
func (s *Selector) Tightens(ctx context.Context, run *engine.Run, before, after *Subject) bool {
	further := func(entries []Entry, spares bool) bool {
		return slices.ContainsFunc(entries, func(e Entry) bool {
			condition := e.expression
			e.expression = nil
			matched, _ := s.matchEntry(ctx, &e, after, nil)
			return matched && condition != nil && !run.NoWorse(condition, spares, &before.Input)
		})
	}
	return further(s.Entries, false) || further(s.Exclude, true)
}

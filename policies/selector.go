package policies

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
)

// specificity orders the ways to select an object; the higher wins precedence.
type specificity int8

const (
	unselected specificity = iota
	byDefault
	byNamespace
	byKind
	byCondition
	byName
)

// missingKeys says what a selecting expression makes of a missing key or field.
type missingKeys bool

const (
	missingIsError   missingKeys = false
	missingIsNoMatch missingKeys = true
)

// selector is a compiled `resources` and `exclude`.
type selector struct {
	policy           *Policy
	spec             v1alpha1.Selection
	entries, exclude []entry
	missing          missingKeys
	reads            engine.Reads
}

type entry struct {
	v1alpha1.ResourceSelector
	field                   string
	labels, namespaceLabels labels.Selector
	expression              *engine.Program
	specificity             specificity
	// invalid is a problem that leaves open what the entry was meant to match.
	invalid error
}

type selection struct {
	specificity specificity
	// personal says that it took an expression on an unknown user to be against them.
	personal bool
	err      error
}

func (s selection) selected() bool { return s.specificity != unselected }

func (c *compiler) compileSelector(spec v1alpha1.Selection, allowed engine.Reads, missing missingKeys) {
	c.selector = &selector{policy: c.Policy, spec: spec, missing: missing}
	c.selector.entries = c.entries("spec.resources", spec.Resources, allowed)
	c.selector.exclude = c.entries("spec.exclude", spec.Exclude, allowed)
	if len(spec.Resources) == 0 {
		c.selector.entries = []entry{{specificity: byDefault}}
	}
	slices.SortStableFunc(c.selector.entries, func(a, b entry) int { return cmp.Compare(b.specificity, a.specificity) })
}

func (c *compiler) entries(field string, specs []v1alpha1.ResourceSelector, allowed engine.Reads) []entry {
	entries := make([]entry, len(specs))
	for i, spec := range specs {
		e := entry{ResourceSelector: spec, field: fmt.Sprintf("%s[%d]", field, i), specificity: specificityOf(spec)}
		before := len(c.problems)
		c.notEmpty(e.field+".apiGroups", spec.APIGroups)
		c.notEmpty(e.field+".kinds", spec.Kinds)
		c.notEmpty(e.field+".names", spec.Names)
		c.notEmpty(e.field+".namespaces", spec.Namespaces)
		e.labels = c.labelSelector(e.field+".selector", spec.Selector)
		e.namespaceLabels = c.labelSelector(e.field+".namespaceSelector", spec.NamespaceSelector)
		if c.Namespace != "" && spec.Namespaces != nil {
			c.problem(e.field+".namespaces", "only cluster-scoped policies select by namespace")
		}
		if c.Namespace != "" && spec.NamespaceSelector != nil {
			c.problem(e.field+".namespaceSelector", "only cluster-scoped policies select by namespace")
		}
		if len(c.problems) > before {
			e.invalid = c.problems[before]
		}
		if e.expression = c.program(e.field+".expression", spec.Expression, allowed, engine.BoolResult); e.expression != nil {
			c.selector.reads |= e.expression.Reads()
		}
		entries[i] = e
	}
	return entries
}

func specificityOf(spec v1alpha1.ResourceSelector) specificity {
	switch {
	case spec.Names != nil:
		return byName
	case spec.Selector != nil || spec.Expression != "":
		return byCondition
	case spec.Kinds != nil || spec.APIGroups != nil || spec.Workloads:
		return byKind
	case spec.Namespaces != nil || spec.NamespaceSelector != nil:
		return byNamespace
	default:
		return byDefault
	}
}

// covers reports whether any object of the kind could be selected.
func (s *selector) covers(kind schema.GroupKind, workload bool) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.covers(kind, workload) })
}

// prerequisites lists what each entry that covers the kind needs of an object.
func (s *selector) prerequisites(kind schema.GroupKind, workload bool) []prerequisites {
	var ways []prerequisites
	for _, e := range s.entries {
		if e.covers(kind, workload) {
			var needs prerequisites
			needs.oneOf(traitName, "", e.Names)
			needs.oneOf(traitHome, "", e.Namespaces)
			needs.matching(traitLabel, e.labels)
			needs.matching(traitHomeLabel, e.namespaceLabels)
			ways = append(ways, needs)
		}
	}
	return ways
}

// selects is match for a subject that is asked about more than once.
func (s *selector) selects(ctx context.Context, subj *subject, cluster *engine.Cluster) selection {
	if s.reads.Any(engine.ReadsCluster) {
		return s.match(ctx, subj, cluster)
	}
	result, known := subj.selections[s]
	if !known {
		if subj.selections == nil {
			subj.selections = map[*selector]selection{}
		}
		result = s.match(ctx, subj, nil)
		subj.selections[s] = result
	}
	return result
}

// match gives the specificity of the best entry that matches. An error stands
// unless the answer is the same whatever the failed entry would have said.
func (s *selector) match(ctx context.Context, subj *subject, cluster *engine.Cluster) selection {
	if s.policy.Namespace != "" && s.policy.Namespace != subj.namespace {
		return selection{}
	}
	var result selection
	for i := range s.entries {
		e := &s.entries[i]
		if subj.kind.Group == v1alpha1.Group && s.policy.Kind == kindValidationPolicy && e.APIGroups == nil {
			continue // celfed's own kinds are selected only by naming their group
		}
		matched, err := s.matchEntry(ctx, e, subj, cluster)
		if result.personal = err != nil && errors.Is(err, engine.ErrAnyUser); matched || result.personal {
			result.specificity = e.specificity
			if s.missing == missingIsError {
				result.err = nil // these kinds have no precedence, so any entry will do
			}
			break
		}
		result.err = cmp.Or(result.err, err)
	}
	if result == (selection{}) {
		return result
	}
	for i := range s.exclude {
		excluded, err := s.matchEntry(ctx, &s.exclude[i], subj, cluster)
		if excluded {
			return selection{}
		}
		if errors.Is(err, engine.ErrAnyUser) {
			result.personal, err = true, nil
		}
		result.err = cmp.Or(result.err, err)
	}
	if result.err != nil {
		return selection{err: result.err}
	}
	return result
}

// matchesBy reports whether one of the entries for which keep is true matches.
func (s *selector) matchesBy(ctx context.Context, subj *subject, keep func(*entry) bool) bool {
	for i := range s.entries {
		if e := &s.entries[i]; keep(e) {
			if matched, _ := s.matchEntry(ctx, e, subj, nil); matched {
				return true
			}
		}
	}
	return false
}

// namesKind reports whether an entry has the kind in its `kinds`.
func (s *selector) namesKind(kind schema.GroupKind) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.Kinds != nil && e.covers(kind, true) })
}

func (s *selector) matchEntry(ctx context.Context, e *entry, subj *subject, cluster *engine.Cluster) (bool, error) {
	if !e.covers(subj.kind, subj.workload) || !listed(e.Names, subj.name) || !e.matchesHome(subj) || !e.matchesLabels(subj) {
		return false, nil
	}
	if e.invalid != nil || e.expression == nil {
		return e.invalid == nil, e.invalid
	}
	run := s.policy.scope.Run(ctx, &subj.input)
	run.Cluster = cluster
	matched, err := run.Bool(e.expression)
	if err == nil || s.missing == missingIsNoMatch && engine.IsMissing(err) {
		return matched, nil
	}
	return false, fmt.Errorf("%s.expression: %w", e.field, err)
}

func (e *entry) covers(kind schema.GroupKind, workload bool) bool {
	return listed(e.Kinds, kind.Kind) && listed(e.APIGroups, kind.Group) && (workload || !e.Workloads)
}

func (e *entry) matchesHome(subj *subject) bool {
	if subj.home == "" {
		return e.Namespaces == nil && e.NamespaceSelector == nil
	}
	return listed(e.Namespaces, subj.home) && (e.namespaceLabels == nil || e.namespaceLabels.Matches(subj.homeLabels))
}

func (e *entry) matchesLabels(subj *subject) bool {
	return e.labels == nil || subj.labelled(e.labels)
}

func listed(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }

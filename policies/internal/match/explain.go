package match

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/celfed/celfed/engine"
)

// Mismatch says why a selector does not select a subject.
func (s *Selector) Mismatch(ctx context.Context, subj *Subject) (string, []engine.Cause) {
	var reasons []string
	var causes []engine.Cause
	for i := range s.Entries {
		e := &s.Entries[i]
		if matched, _ := s.matchEntry(ctx, e, subj, nil); matched {
			return s.exclusion(ctx, subj), nil
		}
		reason := e.mismatch(subj)
		if reason == "" && e.expression != nil {
			reason = "its expression holds"
			causes = append(causes, s.scope.Run(ctx, &subj.Input).Explain(e.expression).Causes...)
		}
		reasons = append(reasons, reason)
	}
	return "it selects only where " + strings.Join(slices.Compact(reasons), ", or "), causes
}

func (s *Selector) exclusion(ctx context.Context, subj *Subject) string {
	for i := range s.Exclude {
		if excluded, _ := s.matchEntry(ctx, &s.Exclude[i], subj, nil); excluded {
			return s.Exclude[i].Field + " leaves the object out"
		}
	}
	return ""
}

// mismatch names the first demand of an entry, short of its expression, that the subject fails.
func (e *Entry) mismatch(subj *Subject) string {
	switch {
	case !Listed(e.Kinds, subj.Kind.Kind):
		return "the kind is in " + Briefly(e.Kinds)
	case !Listed(e.APIGroups, subj.Kind.Group):
		return "the API group is in " + Briefly(e.APIGroups)
	case !e.Covers(subj.Kind, subj.IsWorkload()):
		return "the kind has a pod spec"
	case !Listed(e.Names, subj.Name):
		return "the name is in " + Briefly(e.Names)
	case !Listed(e.Namespaces, subj.Home):
		return "the namespace is in " + Briefly(e.Namespaces)
	case !e.MatchesHome(subj):
		return fmt.Sprintf("the Namespace's labels have %v", e.namespaceLabels)
	case !e.MatchesLabels(subj):
		return "the labels have " + Unmet(e.labels, subj.Labels).String()
	default:
		return ""
	}
}

// Unmet returns the requirements that some labels fail.
func Unmet(selector labels.Selector, have labels.Labels) labels.Requirements {
	if selector == nil {
		return nil
	}
	requirements, _ := selector.Requirements()
	return slices.DeleteFunc(slices.Clone(requirements), func(r labels.Requirement) bool { return r.Matches(have) })
}

// Briefly lists the first few names.
func Briefly(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return "[" + strings.Join(names, ", ") + "]"
}

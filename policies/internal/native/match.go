package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/policies/internal/compile"
	"github.com/celfed/celfed/policies/internal/match"
)

// Rule selects requests by resource and operation.
type Rule = admissionregistrationv1.NamedRuleWithOperations

// resourceMatch is a policy's matchConstraints or a binding's matchResources,
// with the defaults that a server would give it.
type resourceMatch struct {
	rules, exclude []Rule
	exact          bool
	// The selectors are nil where they match everything, or are invalid.
	objects, namespaces labels.Selector
	// An invalid selector is an error for each request that it would have decided.
	objectsErr, namespacesErr error
}

func compileConstraints(c *compile.Compiler, spec *admissionregistrationv1.MatchResources) *resourceMatch {
	const field = "spec.matchConstraints"
	if spec == nil {
		c.Problem(field, "is required")
		return &resourceMatch{objectsErr: errors.New("policy contained no match constraints, a required field")}
	}
	if len(spec.ResourceRules) == 0 {
		c.Problem(field+".resourceRules", "is required")
	}
	return compileMatch(c, field, spec)
}

func compileMatch(c *compile.Compiler, field string, spec *admissionregistrationv1.MatchResources) *resourceMatch {
	m := &resourceMatch{rules: spec.ResourceRules, exclude: spec.ExcludeResourceRules}
	if spec.MatchPolicy != nil {
		compile.OneOf(c, field+".matchPolicy", *spec.MatchPolicy, admissionregistrationv1.Exact, admissionregistrationv1.Equivalent)
		m.exact = *spec.MatchPolicy == admissionregistrationv1.Exact
	}
	checkRules(c, field+".resourceRules", m.rules)
	checkRules(c, field+".excludeResourceRules", m.exclude)
	m.objects, m.objectsErr = compileSelector(c, field+".objectSelector", spec.ObjectSelector)
	m.namespaces, m.namespacesErr = compileSelector(c, field+".namespaceSelector", spec.NamespaceSelector)
	return m
}

func compileSelector(c *compile.Compiler, field string, spec *metav1.LabelSelector) (labels.Selector, error) {
	selector, err := metav1.LabelSelectorAsSelector(spec)
	if c.Report(field, err); err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	if spec == nil || selector.Empty() {
		selector = nil
	}
	return selector, nil
}

// checkRules reports what a server would refuse, and would silently match nothing here.
func checkRules(c *compile.Compiler, list string, rules []Rule) {
	for i, rule := range rules {
		field := fmt.Sprintf("%s[%d]", list, i)
		need := func(name string, n int) {
			if n == 0 {
				c.Problem(field+"."+name, `is required; ["*"] means all`)
			}
		}
		need("apiGroups", len(rule.APIGroups))
		need("apiVersions", len(rule.APIVersions))
		need("resources", len(rule.Resources))
		need("operations", len(rule.Operations))
		for j, operation := range rule.Operations {
			compile.OneOf(c, fmt.Sprintf("%s.operations[%d]", field, j), operation, "CREATE", "UPDATE", "DELETE", "CONNECT", "*")
		}
		if rule.Scope != nil {
			compile.OneOf(c, field+".scope", *rule.Scope, "Cluster", "Namespaced", "*")
		}
	}
}

// requestClass is all that resource rules look at, except the name.
type requestClass struct {
	resource    schema.GroupVersionResource
	subResource string
	operation   admissionregistrationv1.OperationType
	namespaced  bool
}

// hasHome reports whether namespace selectors apply.
func (class requestClass) hasHome() bool {
	return class.namespaced || class.resource.Resource == "namespaces"
}

func (class requestClass) matches(rule *Rule, version string) bool {
	if rule.Scope != nil && *rule.Scope != admissionregistrationv1.AllScopes &&
		class.namespaced != (*rule.Scope == admissionregistrationv1.NamespacedScope) {
		return false
	}
	return Covered(rule.Operations, class.operation) && Covered(rule.APIGroups, class.resource.Group) && Covered(rule.APIVersions, version) &&
		slices.ContainsFunc(rule.Resources, func(pattern string) bool {
			resource, sub, _ := strings.Cut(pattern, "/")
			return (resource == "*" || resource == class.resource.Resource) && (sub == "*" || sub == class.subResource)
		})
}

// Covered reports whether one part of a rule has a value, or the wildcard.
func Covered[T ~string](patterns []T, value T) bool {
	return slices.Contains(patterns, value) || slices.Contains(patterns, "*")
}

// classMatch is what is left of a resourceMatch once the class is known.
type classMatch struct {
	targets, excluded   []target
	objects, namespaces labels.Selector
	invalid             error
}

// target is a rule that covers the class at some version.
type target struct {
	version string
	names   []string
}

// narrow takes the versions in which the class's resource is served.
func (m *resourceMatch) narrow(class requestClass, versions []string) classMatch {
	if m.exact {
		versions = nil
	}
	narrowed := classMatch{targets: class.targets(m.rules, versions), excluded: class.targets(m.exclude, versions), objects: m.objects, invalid: m.objectsErr}
	if len(m.rules) == 0 {
		narrowed.targets = []target{{version: class.resource.Version}}
	}
	if class.hasHome() {
		narrowed.namespaces = m.namespaces
		if m.namespacesErr != nil {
			narrowed.invalid = m.namespacesErr
		}
	}
	return narrowed
}

// targets puts the rules that match the requested version before those that match an equivalent one.
func (class requestClass) targets(rules []Rule, versions []string) []target {
	var requested, equivalent []target
	for i := range rules {
		rule := &rules[i]
		if class.matches(rule, class.resource.Version) {
			requested = append(requested, target{class.resource.Version, rule.ResourceNames})
		} else if j := slices.IndexFunc(versions, func(version string) bool { return class.matches(rule, version) }); j >= 0 {
			equivalent = append(equivalent, target{versions[j], rule.ResourceNames})
		}
	}
	return append(requested, equivalent...)
}

// match gives the version in which the subject is to be judged.
func (m *classMatch) match(subj *match.Subject) (version string, ok bool) {
	if m.namespaces != nil && !m.namespaces.Matches(subj.HomeLabels) || m.objects != nil && !subj.HasLabels(m.objects) {
		return "", false
	}
	for _, t := range m.excluded {
		if match.Listed(t.names, subj.Name) {
			return "", false
		}
	}
	for _, t := range m.targets {
		if match.Listed(t.names, subj.Name) {
			return t.version, true
		}
	}
	return "", false
}

func (m *classMatch) prerequisites() match.Prerequisites {
	var names []string
	for _, t := range m.targets {
		if len(t.names) == 0 {
			return match.Require(nil, m.objects, m.namespaces)
		}
		names = append(names, t.names...)
	}
	return match.Require(names, m.objects, m.namespaces)
}

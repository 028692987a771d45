package convert

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/api/v1alpha1"
)

// logic is the CEL of a policy. Kubernetes, Kyverno and Gatekeeper write it alike.
type logic struct {
	conditions    []sourced[string]
	variables     []sourced[v1alpha1.Variable]
	validations   []sourced[v1alpha1.Validation]
	failurePolicy v1alpha1.FailurePolicy
}

// sourced is a value and the field that it came from.
type sourced[T any] struct {
	value T
	from  field
}

func readLogic(spec field) logic {
	l := logic{conditions: readConditions(spec.at("matchConditions"))}
	for _, item := range spec.at("variables").items() {
		variable := v1alpha1.Variable{Name: item.at("name").required(), Expression: item.at("expression").expression()}
		l.variables = append(l.variables, sourced[v1alpha1.Variable]{variable, item})
	}
	for _, item := range spec.at("validations").items() {
		l.validations = append(l.validations, sourced[v1alpha1.Validation]{v1alpha1.Validation{
			Expression:        item.at("expression").expression(),
			Message:           strings.TrimSpace(item.at("message").text()),
			MessageExpression: strings.TrimSpace(item.at("messageExpression").text()),
			Reason:            metav1.StatusReason(item.at("reason").text()),
		}, item})
	}
	if policy := spec.at("failurePolicy"); !policy.is("Fail") && policy.is("Ignore") {
		l.failurePolicy = v1alpha1.FailurePolicyIgnore
	}
	return l
}

func readConditions(list field) []sourced[string] {
	var conditions []sourced[string]
	for _, item := range list.items() {
		item.skip("name")
		conditions = append(conditions, sourced[string]{item.at("expression").expression(), item})
	}
	return conditions
}

func (f field) expression() string { return strings.TrimSpace(f.required()) }

// readAction gives the strongest of the actions. Every policy is audited, so Audit beside another adds nothing.
func readAction(list field) v1alpha1.Action {
	var listed []v1alpha1.Action
	for _, item := range list.items() {
		if item.is("Deny", "Warn", "Audit") {
			listed = append(listed, v1alpha1.Action(item.text()))
		}
	}
	return strongest(listed)
}

func strongest(listed []v1alpha1.Action) v1alpha1.Action {
	for _, action := range []v1alpha1.Action{v1alpha1.ActionDeny, v1alpha1.ActionWarn, v1alpha1.ActionAudit} {
		if slices.Contains(listed, action) {
			return action
		}
	}
	return ""
}

// rewritten returns the logic with each expression edited.
func (l logic) rewritten(edit func(string) string) logic {
	l.conditions, l.variables, l.validations = slices.Clone(l.conditions), slices.Clone(l.variables), slices.Clone(l.validations)
	for i := range l.conditions {
		l.conditions[i].value = edit(l.conditions[i].value)
	}
	for i := range l.variables {
		l.variables[i].value.Expression = edit(l.variables[i].value.Expression)
	}
	for i := range l.validations {
		v := &l.validations[i].value
		v.Expression, v.MessageExpression = edit(v.Expression), edit(v.MessageExpression)
	}
	return l
}

// mentions reports whether any expression may read a name such as params or variables.pod.
func (l logic) mentions(name string) (found bool) {
	pattern := regexp.MustCompile(`(^|[^.\w])` + regexp.QuoteMeta(name) + `\b`)
	l.rewritten(func(expression string) string {
		found = found || pattern.MatchString(expression)
		return expression
	})
	return found
}

// define puts a variable before the others, if any expression reads it.
func (l logic) define(name, expression string, from field) logic {
	if l.mentions("variables." + name) {
		l.variables = slices.Concat([]sourced[v1alpha1.Variable]{{v1alpha1.Variable{Name: name, Expression: expression}, from}}, l.variables)
	}
	return l
}

// emitValidation completes a spec with the logic. Expressions that need another tool's functions are
// gaps: a validation is left out alone, but without a condition the policy would deny too much.
func (c *conversion) emitValidation(d *document, meta metav1.ObjectMeta, spec v1alpha1.ValidationPolicySpec, l logic, also ...*document) {
	spec.FailurePolicy, spec.Action = l.failurePolicy, cmp.Or(spec.Action, v1alpha1.ActionDeny)
	spec.Variables, spec.Validations = l.compilable()
	for _, condition := range l.conditions {
		// An exclusion that holds wins over one that errs, as a false condition does.
		exclusion := v1alpha1.ResourceSelector{Expression: not(condition.value)}
		candidate := v1alpha1.Rules{Definitions: spec.Definitions, Selection: v1alpha1.Selection{Exclude: []v1alpha1.ResourceSelector{exclusion}}}
		if problems := compile("ValidationPolicy", candidate); len(problems) > 0 {
			condition.from.at("expression").lose("does not compile, so the whole policy is left out: %s", problems[0].Message)
			return
		}
		spec.Exclude = append(slices.Clip(spec.Exclude), exclusion)
	}
	if len(spec.Validations) == 0 {
		d.root().lose("is left out, since it has no validation that can be converted")
		return
	}
	if judgesPodsAlone(spec.Resources) {
		d.root().note("selects Pods and none of their controllers, and the Pods that members make never pass the hub: select workloads: true and read podSpec")
	}
	c.emit(d, "ValidationPolicy", meta, spec, also...)
}

func judgesPodsAlone(entries []v1alpha1.ResourceSelector) bool {
	selects := func(kinds ...string) bool {
		return slices.ContainsFunc(entries, func(entry v1alpha1.ResourceSelector) bool { return entry.Kinds != nil && meet(entry.Kinds, kinds) })
	}
	anyKind := slices.ContainsFunc(entries, func(entry v1alpha1.ResourceSelector) bool { return entry.Kinds == nil })
	return selects("Pod") && !anyKind && !selects("CronJob", "DaemonSet", "Deployment", "Job", "ReplicaSet", "StatefulSet")
}

// compilable returns the variables and validations that compile, and reports the others.
func (l logic) compilable() ([]v1alpha1.Variable, []v1alpha1.Validation) {
	l = l.rewritten(strings.TrimSpace) // a copy to delete from
	for {
		var rules v1alpha1.Rules
		for _, variable := range l.variables {
			rules.Variables = append(rules.Variables, variable.value)
		}
		for _, validation := range l.validations {
			rules.Validations = append(rules.Validations, validation.value)
		}
		problems := compile("ValidationPolicy", rules)
		if len(problems) == 0 || !l.drop(problems[0].Field, problems[0].Message) {
			return rules.Variables, rules.Validations
		}
	}
}

// drop removes the part that a compiler's problem is about, and reports whether there is one.
func (l *logic) drop(path, problem string) bool {
	var i int
	scan := func(format string) bool {
		_, err := fmt.Sscanf(path, format, &i)
		return err == nil
	}
	switch {
	case scan("spec.variables[%d].expression"):
		l.variables[i].from.at("expression").lose("does not compile: %s", problem)
		l.variables = slices.Delete(l.variables, i, i+1)
	case scan("spec.validations[%d].expression"):
		l.validations[i].from.at("expression").lose("does not compile, so this validation is left out: %s", problem)
		l.validations = slices.Delete(l.validations, i, i+1)
	case scan("spec.validations[%d].messageExpression"):
		l.validations[i].from.at("messageExpression").lose("does not compile: %s", problem)
		l.validations[i].value.MessageExpression = ""
	default:
		return false
	}
	return true
}

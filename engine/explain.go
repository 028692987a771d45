package engine

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Explanation says why an expression gave its result. It holds no value of a Secret.
type Explanation struct {
	// Result is the value as CEL would write it, or empty after an error.
	Result string `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// Causes holds the parts of the expression that settled the result.
	Causes []Cause `json:"causes,omitempty"`
}

// Cause is a part of an expression that cannot be taken apart further, and what it saw.
type Cause struct {
	Expression string `json:"expression"`
	// Result is empty after an error.
	Result string `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// Facts has the object's fields first.
	Facts []Fact `json:"facts,omitempty"`
}

// Fact is a value that an expression saw, or found missing.
type Fact struct {
	// Root is the name that the field belongs to, such as "object" or "cluster".
	// It is empty for a computed value, whose Field is the expression.
	Root string `json:"root,omitempty"`
	// Field is a path such as spec.containers[1].image or labels["a.b/c"].
	Field string `json:"field"`
	// Value is shortened, and is empty if the field is not set.
	Value string `json:"value,omitempty"`

	secret bool
}

// String gives `spec.replicas = 3` for the object, and `cluster.labels.region is not set` for the rest.
func (f Fact) String() string {
	name := f.Field
	if f.Root != "" && (f.Root != nameObject || name == "" || name[0] == '[') {
		name = strings.TrimSuffix(strings.Replace(f.Root+"."+name, f.Root+".[", f.Root+"[", 1), ".")
	}
	if f.Value == "" {
		return name + " is not set"
	}
	return name + " = " + f.Value
}

// Explain evaluates an expression again, part by part. Nothing is recorded during
// ordinary evaluation, so only those who ask pay for it. The run is not changed.
func (r *Run) Explain(p *Program) Explanation {
	if pods, err := r.podsFor(p); err != nil {
		return Explanation{Error: err.Error()}
	} else if len(pods) > 0 {
		return r.explainPods(p, pods)
	}
	t := &tracer{run: r.again(), budget: traceBudget, variables: map[string]*origin{}}
	root, err := t.frame(p)
	if err != nil {
		return Explanation{Error: err.Error()}
	}
	whole := root.syntax.tree.Expr()
	source := t.origin(whole, root)
	var explanation Explanation
	explanation.Result, explanation.Error = outcome(source, inFull)
	if causes := t.causes(whole, root); t.budget >= 0 {
		explanation.Causes = merged(causes)
	}
	return explanation
}

// traceBudget ends the tracing of an expression that was too costly to run in the first place.
const traceBudget = celconfig.RuntimeCELCostBudget

// again returns a run on the same input that has evaluated nothing yet.
func (r *Run) again() *Run {
	fresh := r.scope.Run(r.ctx, r.input)
	fresh.Cluster, fresh.Fit, fresh.Field, fresh.Params, fresh.Hidden = r.Cluster, r.Fit, r.Field, r.Params, r.Hidden
	return fresh
}

// outcome writes out a value or its error. Of what was computed from a Secret, it gives only a truth value.
func outcome(o *origin, d detail) (result, failure string) {
	_, truth := o.value.(types.Bool)
	secret := !truth && slices.ContainsFunc(o.facts(), func(f Fact) bool { return f.secret })
	switch err, failed := o.value.(*types.Err); {
	case failed && secret:
		return "", "failed on a Secret's value"
	case failed:
		return "", err.Error()
	case secret:
		return redacted, ""
	default:
		return d.write(o.value), ""
	}
}

// merged joins the causes that are one subexpression at different turns of a loop.
func merged(causes []Cause) []Cause {
	var all []Cause
	for _, cause := range causes {
		at := slices.IndexFunc(all, func(c Cause) bool {
			return c.Expression == cause.Expression && c.Result == cause.Result && c.Error == cause.Error
		})
		if at < 0 {
			all = append(all, cause)
			continue
		}
		// A computed value could not be told from that of another turn.
		all[at].Facts = append(all[at].Facts, cause.Facts...)
		all[at].Facts = slices.DeleteFunc(all[at].Facts, func(f Fact) bool { return f.Root == "" })
	}
	order := func(f Fact) int { return -slices.Index([]string{nameOldObject, nameObject}, f.Root) }
	for i := range all {
		for j := range all[i].Facts { // a Secret's key and its value read alike by now
			all[i].Facts[j].secret = false
		}
		all[i].Facts = distinct(all[i].Facts)
		slices.SortStableFunc(all[i].Facts, func(a, b Fact) int { return order(a) - order(b) })
	}
	return all
}

func distinct(facts []Fact) []Fact {
	seen := map[Fact]bool{}
	var all []Fact
	for _, fact := range facts {
		if !seen[fact] {
			seen[fact], all = true, append(all, fact)
		}
	}
	return all
}

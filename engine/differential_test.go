package engine

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/cel-go/common/types"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apiserver/pkg/admission"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/celfed/celfed/engine/internal/direct"
	"github.com/celfed/celfed/internal/reference"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the differential test")
	seeds     = flag.Uint64("seeds", 20, "how many seeds the differential test tries")
)

// twins is a scope and Kubernetes' compiler with the same variables.
type twins struct {
	scope    *Scope
	upstream *admissioncel.CompositedCompiler
}

func newTwins(variables []admissionregistrationv1.Variable) twins {
	scope := NewStrictScope()
	for _, v := range variables {
		_ = scope.Define(v.Name, v.Expression, ^Reads(0))
	}
	spec := &admissionregistrationv1.ValidatingAdmissionPolicySpec{Variables: variables, ParamKind: &admissionregistrationv1.ParamKind{}}
	return twins{scope, reference.Compiler(spec)}
}

// trial is some expressions on one object, within one budget.
type trial struct {
	programs []*Program
	upstream admissioncel.ConditionEvaluator
}

// compile returns false unless every expression compiles.
func (w twins) compile(t *testing.T, sources ...string) (trial, bool) {
	t.Helper()
	var (
		programs  []*Program
		accessors []admissioncel.ExpressionAccessor
		errs      []error
	)
	for _, source := range sources {
		program, err := w.scope.Compile(source, ^Reads(0), AnyResult)
		programs, accessors, errs = append(programs, program), append(accessors, &validating.Variable{Expression: source}), append(errs, err)
	}
	upstream := w.upstream.CompileCondition(accessors, admissioncel.OptionalVariableDeclarations{HasParams: true}, environment.StoredExpressions)
	got, want := errors.Join(errs...), errors.Join(upstream.CompilationErrors()...)
	if (got == nil) != (want == nil) {
		t.Errorf("%q compiles with %v, and upstream with %v", sources, got, want)
	}
	return trial{programs, upstream}, got == nil && want == nil
}

// compare checks values, errors and costs. It returns the exact cost, and how many answers were direct.
func (w twins) compare(t *testing.T, tr trial, spec, paramSpec map[string]any, budget int64) (cost int64, answered int) {
	t.Helper()
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": "web"}, "spec": spec}}
	params := &unstructured.Unstructured{Object: map[string]any{"spec": paramSpec}}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: map[string]string{"k": "a"}}}
	attributes := reference.Attributes(object, nil, corev1.SchemeGroupVersion.WithResource("pods"), "", "someone")
	request := admissioncel.CreateAdmissionRequest(attributes, metav1.GroupVersionResource(attributes.GetResource()), metav1.GroupVersionKind(attributes.GetKind()))
	versioned := &admission.VersionedAttributes{Attributes: attributes, VersionedObject: admission.NewLazyObject(object)}
	wanted, left, exhausted := tr.upstream.ForInput(t.Context(), versioned, request, admissioncel.OptionalVariableBindings{VersionedParams: params}, namespace, budget)

	run := w.scope.Run(t.Context(), &Input{Object: object.Object, Namespace: namespace, Request: request})
	run.Params, run.Budget = params.Object, budget
	fail := func(p *Program, format string, args ...any) {
		t.Helper()
		t.Errorf("%s: %s\nobject.spec: %.900s\nparams.spec: %.900s\nvariables: %s", p, fmt.Sprintf(format, args...), fmt.Sprint(spec), fmt.Sprint(paramSpec), w)
	}
	var err error
	for i, p := range tr.programs {
		var got any
		switch got, err = run.eval(p); {
		case exhausted != nil:
		case err != nil || wanted[i].Error != nil:
			if want := fmt.Sprint(wanted[i].Error); !sameError(fmt.Sprintf("expression '%s' resulted in error: %v", p, err), want) {
				fail(p, "got %v, %v; want %v, %v", got, err, wanted[i].EvalResult, want)
			}
		case types.Format(direct.ToCEL(got)) != types.Format(wanted[i].EvalResult) && direct.ToCEL(got).Equal(wanted[i].EvalResult) != types.True:
			fail(p, "got %v, want %v", got, wanted[i].EvalResult)
		}
	}
	if errors.Is(err, ErrOutOfBudget) != (exhausted != nil) {
		fail(tr.programs[0], "with a budget of %d, got %v, want %v", budget, err, exhausted)
	}
	answered, bound := run.debt.n, run.Left()
	if run.Settle(); exhausted == nil && (bound > left || run.Left() != left) {
		fail(tr.programs[0], "cost at most %d and exactly %d, want %d", budget-bound, budget-run.Left(), budget-left)
	}
	return budget - left, answered
}

// sameError forgives the few messages that name a Go type, which differs even between an API server's own kinds.
func sameError(got, want string) bool {
	for _, lead := range []string{"invalid qualifier type: ", "unsupported index type: ", "unsupported map key type: "} {
		if before, _, ok := strings.Cut(want, lead); ok {
			return strings.HasPrefix(got, before)
		}
	}
	return got == want
}

func (w twins) String() (text string) {
	for _, v := range w.scope.variables {
		text += fmt.Sprintf("\n  %s = %s", v.name, v.program)
	}
	return text
}

func TestGeneratedExpressionsMatchKubernetes(t *testing.T) {
	const budget = 10_000_000
	var evaluations, answered int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := reference.NewGenerator(seed)
		g.Roots = []string{"object", "object", "params"}
		var variables []admissionregistrationv1.Variable
		for len(variables) < 3 {
			v := admissionregistrationv1.Variable{Name: fmt.Sprint("v", len(variables)), Expression: g.Expression(reference.Pick(g, []byte("BSLMOD")...), 2)}
			if _, ok := newTwins(variables).compile(t, v.Expression); ok {
				variables, g.Variables = append(variables, v), append(g.Variables, "variables."+v.Name)
			}
		}
		w := newTwins(variables)
		for range 40 {
			tr, ok := w.compile(t, g.Expression(reference.Pick(g, []byte("BBBSILMOD")...), 1+g.IntN(3)), g.Expression('B', 1))
			for i := 0; ok && i < 6; i++ {
				spec, params := g.Spec(), g.Spec()
				cost, n := w.compare(t, tr, spec, params, budget)
				evaluations, answered = evaluations+len(tr.programs), answered+n
				w.compare(t, tr, spec, params, max(0, cost-int64(i%2)))
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
	t.Logf("%d of %d answers were direct", answered, evaluations)
	if answered < evaluations/2 {
		t.Error("the test hardly reaches the optimiser")
	}
}

// TestOdditiesMatchKubernetes pins the places where cel-go does not do the obvious thing.
func TestOdditiesMatchKubernetes(t *testing.T) {
	w := newTwins([]admissionregistrationv1.Variable{{Name: "maybe", Expression: "object.?spec"}, {Name: "failing", Expression: "object.nope"}})
	for _, source := range []string{
		"dyn(b'a') in {'k': 1}", "dyn(b'a') in ['a']", "object.spec in ['a']", "object.nope in []", "object.spec.big in [9007199254740992.0]",
		"true ? has(object.?spec.l) : false", "variables.maybe.l", "has(variables.failing)", "optional.of([]).optMap(l, l + [1] + l)",
		"dyn(object.nope).sort() == [] || true", "object.spec.big.matches('a')", "int('x')", "object.kind.find('(')", "object[null]",
	} {
		if tr, ok := w.compile(t, source); ok {
			w.compare(t, tr, map[string]any{"l": []any{}, "big": int64(1<<53 + 1)}, nil, 1000)
		}
	}
}

// TestSearchesMatchKubernetes has the loops that look for one value, which generated expressions seldom are.
func TestSearchesMatchKubernetes(t *testing.T) {
	w := newTwins(nil)
	for _, source := range []string{
		"object.spec.l.all(x, x != object.kind)", "object.spec.l.all(x, object.kind == x)", "object.spec.l.exists(x, object.kind == x)",
		"object.spec.l.exists(x, x != object.kind)", "object.spec.l.exists(x, x == object.nope)", "object.spec.l.all(x, x != x)",
		"object.spec.l.exists(x, x == x.kind)", "object.spec.l.exists(x, x.kind == object.kind)", "object.spec.l.exists(i, x, i == object.kind)",
		"object.spec.l.all(x, params.spec.l.all(y, y != x))", "object.spec.l.all(x, params.spec.l.exists(x, x == object.kind))",
	} {
		tr, _ := w.compile(t, source)
		for _, l := range []any{
			[]any{}, []any{"Job", "Pod", "Node"}, []any{"Job", strings.Repeat("Pod", 50)}, []any{"Job", int64(1), nil, map[string]any{"kind": "Pod"}, "Pod"},
			map[string]any{"Pod": "Job"}, "Pod",
		} {
			w.compare(t, tr, map[string]any{"l": l}, map[string]any{"l": []any{"Node", strings.Repeat("Pod", 50)}}, 1000)
		}
	}
}

func TestAReleasedInputLeavesNothingForTheNext(t *testing.T) {
	scope := NewScope(nil)
	err := scope.Define("name", "object.metadata.name", ReadsObject)
	program, compileErr := scope.Compile("object.kind + variables.name", ReadsObject|ReadsVariables, StringResult)
	if err := errors.Join(err, compileErr); err != nil {
		t.Fatal(err)
	}
	for i := range 50 {
		n := fmt.Sprint(i)
		input := &Input{Object: map[string]any{"kind": n, "metadata": map[string]any{"name": n}}}
		for range 2 {
			if got, err := scope.Run(t.Context(), input).Text(program); got != n+n {
				t.Fatalf("got %q, %v; want %q", got, err, n+n)
			}
			input.Release()
		}
	}
}

// TestLimitsMatchKubernetes grows the data until each expression passes the limit on its cost.
func TestLimitsMatchKubernetes(t *testing.T) {
	w := newTwins([]admissionregistrationv1.Variable{{Name: "costly", Expression: "object.spec.s.contains(object.spec.s)"}})
	for _, source := range []string{
		"object.spec.l.all(x, object.spec.s + x != string(object.spec.s) + '')",
		"object.spec.s.contains(object.spec.s)",
		"object.spec.s.matches(params.spec.s)",
		"object.spec.l.all(x, !(object.spec.nope in object.spec.l.map(y, y).slice(0, 1)) || sets.contains(object.spec.l, object.spec.l))",
		"object.spec.l.map(x, object.spec.s.split('x')).size()",
		"object.spec.l.all(x, object.spec.s.lowerAscii() != '')",
		"object.spec.l.distinct()",
		"variables.costly || true",
	} {
		tr, _ := w.compile(t, source)
		var cost int64
		for n := 10; cost <= 1_000_000 && n < 100_000; n *= 3 {
			spec := map[string]any{"s": strings.Repeat("a", 20*n), "l": slices.Repeat([]any{"a"}, n)}
			cost, _ = w.compare(t, tr, spec, spec, 1<<30)
		}
		if cost <= 1_000_000 {
			t.Errorf("%s never reached the limit", source)
		}
	}
}

package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
)

const everything = ^engine.Reads(0)

func podInput(t *testing.T, text string) *engine.Input {
	t.Helper()
	var object map[string]any
	if err := yaml.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return &engine.Input{Object: object, PodSpecPath: []string{"spec"}}
}

func euCluster() *engine.Cluster {
	member := &v1alpha1.MemberCluster{}
	member.Name, member.Labels = "eu-1", map[string]string{"region": "eu", "env": "prod"}
	member.Spec.Taints = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}
	member.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("1"), "memory": resource.MustParse("1Gi")}
	member.Status.Requested = corev1.ResourceList{"cpu": resource.MustParse("700m"), "memory": resource.MustParse("2Gi")}
	return engine.NewCluster(member)
}

// compile takes the variables as name=expression, then the expression.
func compile(t *testing.T, lines ...string) (*engine.Scope, *engine.Program) {
	t.Helper()
	scope := engine.NewScope(map[string]any{"limit": int64(3)})
	for _, line := range lines[:len(lines)-1] {
		name, source, _ := strings.Cut(line, "=")
		if err := scope.Define(name, source, everything); err != nil {
			t.Fatal(err)
		}
	}
	program, err := scope.Compile(lines[len(lines)-1], everything, engine.AnyResult)
	if err != nil {
		t.Fatal(err)
	}
	return scope, program
}

func TestValues(t *testing.T) {
	const pod = `{metadata: {labels: {c: x, a: x, b: x}}, spec: {containers: [{name: main}], initContainers: [{name: init}]}}`
	for _, tc := range []struct {
		lines []string
		want  any
	}{
		{[]string{"containers.map(c, c.name)"}, []any{"init", "main"}},
		{[]string{"object.metadata.labels.map(k, k)"}, []any{"a", "b", "c"}},
		{[]string{"oldObject == null && namespaceObject == null"}, true},
		{[]string{"params.limit + fit"}, int64(10)},
		{[]string{"cluster.name + cluster.labels.region + cluster.taints[0].key"}, "eu-1eugpu"},
		{[]string{"cluster.available"}, map[string]any{"cpu": 0.3, "memory": 0.0}},
		{[]string{"cluster.ready"}, true},
		{[]string{"quantity('1Gi').isGreaterThan(quantity('1G'))"}, true},
		{[]string{"i=image('docker.io/redis')", "[variables.i.registry(), variables.i.repository(), variables.i.tag(), variables.i.digest()]"}, []any{"docker.io", "library/redis", "latest", ""}},
		{[]string{"containers.map(c, string(image(c.name)))"}, []any{"docker.io/library/init:latest", "docker.io/library/main:latest"}},
		{[]string{"[image('redis') == image('docker.io/redis:latest'), image('redis') == image('redis:7'), isImage('redis'), isImage('IMAGE')]"}, []any{true, false, true, false}},
		{[]string{"isQuantity('1e-999') && !isQuantity('1e-99999999') && !isQuantity('lots')"}, true},
		{[]string{"broken=object.missing", "n=size(containers)", "twice=variables.n * 2", "variables.twice"}, int64(4)},
	} {
		t.Run(tc.lines[len(tc.lines)-1], func(t *testing.T) {
			scope, program := compile(t, tc.lines...)
			run := scope.Run(t.Context(), podInput(t, pod))
			run.Cluster, run.Fit = euCluster(), 7
			got, err := run.JSON(program)
			if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
				t.Errorf("error %v, -want +got:\n%s", err, diff)
			}
		})
	}
}

func TestCompileErrors(t *testing.T) {
	const noFit = everything &^ engine.ReadsFit
	for source, want := range map[string]string{
		"cluster.lables.size":   `1:9: cluster has no field "lables" (did you mean "labels"?)`,
		"1 +\n  objct.x":        `2:3: undeclared reference to "objct" (did you mean "object"?)`,
		"variables.rom":         `1:11: variables has no field "rom" (did you mean "room"?)`,
		"1 + fit":               `1:5: fit is not available here`,
		"variables.room":        `1:1: variables.room reads fit, which is not available here`,
		"cluster.available.cpu": `1:1: must give an integer, but gives double (round it down with int())`,
		"cluster.nme + cluster.redy": `1:9: cluster has no field "nme" (did you mean "name"?); ` +
			`1:23: cluster has no field "redy" (did you mean "ready"?)`,
	} {
		scope := engine.NewScope(nil)
		if err := scope.Define("room", "fit", everything); err != nil {
			t.Fatal(err)
		}
		program, err := scope.Compile(source, noFit, engine.IntResult)
		if fmt.Sprint(err) != want {
			t.Errorf("%q:\n got %v\nwant %s", source, err, want)
		}
		if _, err := scope.Run(t.Context(), &engine.Input{}).Int(program); err == nil || engine.IsMissing(err) {
			t.Errorf("%q: running the broken program gave %v", source, err)
		}
	}
}

func TestImageErrors(t *testing.T) {
	for source, want := range map[string]string{
		"image('a b').tag()":       `"a b" is not an image reference`,
		"image(object.spec).tag()": "no such overload",
		"dyn(containers).tag()":    "no such overload",
		"lists.range(2000).all(i, !isImage('" + strings.Repeat("a", 1000) + "'))": "cost limit exceeded",
	} {
		scope, program := compile(t, source)
		if _, err := scope.Run(t.Context(), podInput(t, "{spec: {}}")).JSON(program); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", source, err, want)
		}
	}
	_, err := engine.NewStrictScope().Compile("true && isImage('a')", everything, engine.BoolResult)
	if want := "1:16: isImage() is celfed's, and an API server does not have it"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLoopVariableMayHideAName(t *testing.T) {
	program, err := engine.NewScope(nil).Compile("[1].all(fit, fit > 0)", 0, engine.BoolResult)
	if err != nil || program.Reads() != 0 {
		t.Errorf("reads %b, error %v", program.Reads(), err)
	}
}

func TestRunErrors(t *testing.T) {
	for _, tc := range []struct {
		lines           []string
		missing, result bool
	}{
		{lines: []string{"object.nope"}, missing: true},
		{lines: []string{"cluster.labels.nope"}, missing: true},
		{lines: []string{"v=object.nope", "variables.v"}, missing: true},
		{lines: []string{"1 / 0"}},
		{lines: []string{"a=dyn(variables).b", "b=variables.a", "variables.b"}},
		{lines: []string{"dyn(1.5)"}, result: true},
		{lines: []string{"9223372036854775807 + fit + 1"}, result: true},
	} {
		scope, program := compile(t, tc.lines...)
		run := scope.Run(t.Context(), podInput(t, "{}"))
		run.Cluster = euCluster()
		_, err := run.Int(program)
		if err == nil || engine.IsMissing(err) != tc.missing || errors.Is(err, engine.ErrResult) != tc.result {
			t.Errorf("%v: got %v, want missing=%t result=%t", tc.lines, err, tc.missing, tc.result)
		}
	}
}

func TestCostLimits(t *testing.T) {
	input := &engine.Input{Object: map[string]any{"text": strings.Repeat("a", 9_000)}}
	scope, cheap := compile(t, "object.text.contains(object.text)") // 900 × 900
	runaway, err := scope.Compile("[1, 2].all(i, object.text.contains(object.text))", everything, engine.BoolResult)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := scope.Run(t.Context(), input).Bool(runaway); err == nil || !strings.Contains(err.Error(), "cost limit exceeded") {
		t.Errorf("runaway expression: %v", err)
	}

	run, passed := scope.Run(t.Context(), input), 0
	for ; passed < 100; passed++ {
		if _, err = run.Bool(cheap); err != nil {
			break
		}
	}
	if passed != 12 || !errors.Is(err, engine.ErrOutOfBudget) {
		t.Errorf("the budget lasted %d expressions and ended with %v, want 12", passed, err)
	}
}

func TestResultFollowsTheClustersState(t *testing.T) {
	scope, program := compile(t, "cluster.labels.region")
	for _, region := range []string{"eu", "us"} {
		member := &v1alpha1.MemberCluster{}
		member.Name, member.Labels = "same", map[string]string{"region": region}
		run := scope.Run(t.Context(), nil)
		run.Cluster = engine.NewCluster(member)
		if got, _ := run.Text(program); got != region {
			t.Errorf("got %q, want %q", got, region)
		}
	}
}

func TestTransient(t *testing.T) {
	for source, want := range map[string]bool{
		"!cluster.ready":                                               true,
		"cluster.available.cpu > 8.0":                                  true,
		"cluster.available['gpu'] > 0.0":                               true,
		"cluster.available.cpu > 8.0 && cluster.available.cpu < 16.0":  true,
		"cluster.labels.env == 'prod' && cluster.available.cpu > 8.0":  true,
		"cluster.labels.env == 'dev' && cluster.available.cpu > 8.0":   false,
		"cluster.available.cpu > 8.0 && cluster.labels.gone == 'prod'": false,
		"cluster.allocatable.cpu > 8.0":                                false,
	} {
		scope, program := compile(t, source)
		run := scope.Run(t.Context(), nil)
		run.Cluster = euCluster()
		if got := run.Transient(program); got != want {
			t.Errorf("%s: got %t", source, got)
		}
	}
}

func TestTouches(t *testing.T) {
	for source, want := range map[string]bool{
		"object.spec.replicas > 1":            true,
		"object.?spec.?replicas.orValue(1)":   true,
		"object['spec']['replicas']":          true,
		"object.spec[object.kind]":            true,
		"object.spec == oldObject.spec":       true,
		"s=object.spec\nvariables.s.replicas": true,
		"s=object.spec\nvariables.s.paused":   false,
		"has(object.spec) && object.kind":     false,
		"containers.all(c, c.replicas)":       false,
	} {
		_, program := compile(t, strings.Split(source, "\n")...)
		if got := program.Touches([]string{"spec", "replicas"}); got != want {
			t.Errorf("%q: got %t", source, got)
		}
	}
}

func TestIndifferent(t *testing.T) {
	const before = `{spec: {containers: [{name: a, image: bad}, {name: b, image: good}]}}`
	for after, want := range map[string]bool{
		`{spec: {containers: [{name: a, image: bad}, {name: b, image: good, env: []}]}, metadata: {}}`: true,
		// The loop stops at the first container, but might not have.
		`{spec: {containers: [{name: a, image: bad}, {name: b, image: bad}]}}`:                     false,
		`{spec: {containers: [{name: a, image: bad}, {name: b, image: good}, {name: c}]}}`:         false,
		`{spec: {containers: [{name: a, image: bad}, {name: b, image: good}], hostNetwork: true}}`: false,
	} {
		_, program := compile(t, "list=containers", "variables.list.all(c, c.image == 'good') && !has(podSpec.hostNetwork)")
		if got := program.Indifferent(podInput(t, before), podInput(t, after)); got != want {
			t.Errorf("%s: got %t", after, got)
		}
	}
}

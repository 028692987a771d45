package federated

import (
	"context"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/jsontree"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Definition is a compiled FederatedType. Its expressions are nil where unset.
type Definition struct {
	unit    *compile.Unit
	kind    schema.GroupVersionKind
	enabled bool
	// describes is false of one that says only whether the kind is federated, and what its removal does.
	describes bool
	onRemoval v1alpha1.RemovalAction
	health    *v1alpha1.Health
	variables []v1alpha1.Variable

	distinctReplicas, startsJobs, runsToEnd bool

	replicas, completions, podSpec jsontree.Pointer
	templates                      *templateRules
	strip                          []stripRule

	exclude, stateful, indivisible, dependencies *compile.Expression
	healthy, failed, completed, readyReplicas    *compile.Expression
	explicitOnly, status, backends               *compile.Expression
	replicaCounts                                []replicaCount

	claimTemplates jsontree.Pointer
	ordinals       jsontree.Pointer
	references     []referenceRule
	message        *compile.Expression
	sharedLists    []SharedList
	scales         *scaling
}

// Compile compiles a FederatedType.
func Compile(c *compile.Compiler) *Definition {
	return compileSpec(c, compile.Spec[v1alpha1.FederatedTypeSpec](c))
}

func compileSpec(c *compile.Compiler, spec *v1alpha1.FederatedTypeSpec) *Definition {
	const sees = engine.ReadsObject | engine.ReadsPod | engine.ReadsVariables
	c.Define(v1alpha1.Definitions{Variables: spec.Variables}, sees|engine.ReadsCopies|engine.ReadsValue)
	condition := func(field, source string) *compile.Expression {
		return c.Expression(field, source, sees, engine.BoolResult)
	}

	t := &Definition{
		unit:         c.Unit,
		kind:         schema.GroupVersionKind(spec.Target),
		enabled:      spec.Enabled == nil || *spec.Enabled,
		onRemoval:    spec.OnRemoval,
		health:       spec.Health,
		variables:    spec.Variables,
		replicas:     c.Pointer("spec.replicasPath", spec.ReplicasPath),
		completions:  c.Pointer("spec.completionsPath", spec.CompletionsPath),
		podSpec:      c.Pointer("spec.podSpecPath", spec.PodSpecPath),
		exclude:      condition("spec.exclude", spec.Exclude),
		explicitOnly: condition("spec.explicitOnly", spec.ExplicitOnly),
		stateful:     condition("spec.stateful", spec.Stateful),
		indivisible:  condition("spec.indivisible", spec.Indivisible),
		dependencies: c.Expression("spec.dependencies", spec.Dependencies, sees, engine.ListResult),
		status:       c.Expression("spec.status", spec.Status, sees|engine.ReadsCopies, engine.MapResult),
	}
	t.distinctReplicas, t.startsJobs, t.runsToEnd = spec.DistinctReplicas, spec.StartsJobs, spec.RunsToEnd
	t.templates, t.references = compileTemplates(c, spec), compileReferences(c, spec.References)
	t.ordinals = c.Pointer("spec.ordinalsPath", spec.OrdinalsPath)
	t.replicaCounts = compileReplicaCounts(c, spec.ReplicaCounts)
	if t.kind.Group == v1alpha1.Group {
		c.Problem("spec.target.group", "celfed's own kinds cannot be federated")
	}
	t.claimTemplates = c.Pointer("spec.claimTemplatesPath", spec.ClaimTemplatesPath)
	t.sharedLists, t.scales = compileSharedLists(c, t, spec.SharedLists), compileScaling(c, spec.Scales)
	if health := spec.Health; health != nil {
		t.healthy = condition("spec.health.healthy", health.Healthy)
		t.failed = condition("spec.health.failed", health.Failed)
		t.completed = condition("spec.health.completed", health.Completed)
		t.readyReplicas = c.Expression("spec.health.readyReplicas", health.ReadyReplicas, sees, engine.IntResult)
		t.message = c.Expression("spec.health.message", health.Message, sees, engine.StringResult)
		t.backends = c.Expression("spec.health.backends", health.Backends, sees, engine.ListResult)
	}
	for i, rule := range spec.Strip {
		field := fmt.Sprintf("spec.strip[%d]", i)
		path := c.Pointer(field+".path", rule.Path)
		if path != nil && compile.CheckEditable(path) != nil || len(path) == 1 && path[0] == "metadata" {
			c.Problem(field+".path", "%s identifies the object, or is always stripped", path)
		}
		when := c.Expression(field+".when", rule.When, sees|engine.ReadsValue, engine.BoolResult)
		t.strip = append(t.strip, stripRule{path, when, rule.KeepAuthored})
	}
	bare := v1alpha1.FederatedTypeSpec{Target: spec.Target, Enabled: spec.Enabled, OnRemoval: spec.OnRemoval}
	t.describes = c.Err() != nil || !reflect.DeepEqual(*spec, bare)
	return t
}

// Target returns the kind that is described, and its [Type.PodSpecPaths].
func (d *Definition) Target() (kind schema.GroupVersionKind, podSpecs [][]string) {
	return d.kind, podSpecPaths(d.podSpec, d.templates)
}

func (d *Definition) run(ctx context.Context, object *unstructured.Unstructured) *engine.Run {
	return d.unit.Scope.Run(ctx, &engine.Input{Object: object.Object, PodSpecPath: d.podSpec, FindPods: d.templates.finder()})
}

// holds evaluates a condition, which is false if it is unset or reads a missing field.
func (d *Definition) holds(ctx context.Context, condition *compile.Expression, object *unstructured.Unstructured) (bool, error) {
	if condition == nil {
		return false, nil
	}
	return condition.Holds(d.run(ctx, object))
}

// AgentSpec returns as much of a type as it takes to apply copies and judge their
// health, with what came from its CRD spelled out.
func (t *Type) AgentSpec() v1alpha1.FederatedTypeSpec {
	spec := v1alpha1.FederatedTypeSpec{
		Target:          v1alpha1.TypeTarget(t.Kind),
		Enabled:         new(t.Enabled),
		Variables:       t.rules.agentVariables(),
		ReplicasPath:    t.replicas.String(),
		CompletionsPath: t.completions.String(),
		RunsToEnd:       t.rules.runsToEnd,
		PodSpecPath:     t.podSpec.String(),
		Health:          t.rules.health,
		SharedLists:     t.sharedListsSpec(),
	}
	if t.ships && spec.Health == nil {
		spec.Health = &v1alpha1.Health{} // or an agent could take its own shipped type
	}
	if t.templates != nil {
		spec.PodTemplates = t.templates.specs
	}
	return spec
}

// agentVariables is nil unless an agent runs an expression that reads them.
func (d *Definition) agentVariables() []v1alpha1.Variable {
	reads := d.healthy.Reads() | d.failed.Reads() | d.completed.Reads() | d.readyReplicas.Reads() | d.backends.Reads() | d.message.Reads()
	for _, list := range d.sharedLists {
		reads |= list.when.Reads()
	}
	if d.templates != nil {
		reads |= d.templates.reads()
	}
	if !reads.Any(engine.ReadsVariables) {
		return nil
	}
	return d.variables
}

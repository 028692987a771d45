package policies

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/jsontree"
)

// typeRules is a compiled FederatedType. Its expressions are nil where unset.
type typeRules struct {
	*Policy
	kind      schema.GroupVersionKind
	enabled   bool
	onRemoval v1alpha1.RemovalAction
	health    *v1alpha1.Health

	distinctReplicas, startsJobs bool

	replicas, completions, podSpec jsontree.Pointer
	strip                          []stripRule

	exclude, stateful, indivisible, dependencies *Expression
	healthy, failed, completed, readyReplicas    *Expression
	explicitOnly, status, backends               *Expression
	replicaCounts                                []replicaCount

	claimTemplates jsontree.Pointer
	sharedLists    []SharedList
	scales         *scaling
}

func compileType(c *compiler) body {
	return c.typeRules(decodeSpec[v1alpha1.FederatedTypeSpec](c))
}

func (c *compiler) typeRules(spec *v1alpha1.FederatedTypeSpec) *typeRules {
	const sees = engine.ReadsObject | engine.ReadsPod
	c.scope = engine.NewScope(nil)
	condition := func(field, source string) *Expression { return c.expression(field, source, sees, engine.BoolResult) }

	t := &typeRules{
		Policy:       c.Policy,
		kind:         schema.GroupVersionKind(spec.Target),
		enabled:      spec.Enabled == nil || *spec.Enabled,
		onRemoval:    spec.OnRemoval,
		health:       spec.Health,
		replicas:     c.pointer("spec.replicasPath", spec.ReplicasPath),
		completions:  c.pointer("spec.completionsPath", spec.CompletionsPath),
		podSpec:      c.pointer("spec.podSpecPath", spec.PodSpecPath),
		exclude:      condition("spec.exclude", spec.Exclude),
		explicitOnly: condition("spec.explicitOnly", spec.ExplicitOnly),
		stateful:     condition("spec.stateful", spec.Stateful),
		indivisible:  condition("spec.indivisible", spec.Indivisible),
		dependencies: c.expression("spec.dependencies", spec.Dependencies, sees, engine.ListResult),
		status:       c.expression("spec.status", spec.Status, sees|engine.ReadsCopies, engine.MapResult),
	}
	t.distinctReplicas, t.startsJobs = spec.DistinctReplicas, spec.StartsJobs
	t.replicaCounts = c.replicaCounts(spec.ReplicaCounts)
	if t.kind.Group == v1alpha1.Group {
		c.problem("spec.target.group", "celfed's own kinds cannot be federated")
	}
	t.claimTemplates = c.pointer("spec.claimTemplatesPath", spec.ClaimTemplatesPath)
	t.sharedLists, t.scales = c.sharedLists(t, spec.SharedLists), c.scaling(spec.Scales)
	if health := spec.Health; health != nil {
		t.healthy = condition("spec.health.healthy", health.Healthy)
		t.failed = condition("spec.health.failed", health.Failed)
		t.completed = condition("spec.health.completed", health.Completed)
		t.readyReplicas = c.expression("spec.health.readyReplicas", health.ReadyReplicas, sees, engine.IntResult)
		t.backends = c.expression("spec.health.backends", health.Backends, sees, engine.ListResult)
	}
	for i, rule := range spec.Strip {
		field := fmt.Sprintf("spec.strip[%d]", i)
		path := c.pointer(field+".path", rule.Path)
		if path != nil && checkEditable(path) != nil || len(path) == 1 && path[0] == "metadata" {
			c.problem(field+".path", "%s identifies the object, or is always stripped", path)
		}
		when := c.expression(field+".when", rule.When, sees|engine.ReadsValue, engine.BoolResult)
		t.strip = append(t.strip, stripRule{path, when, rule.KeepAuthored})
	}
	return t
}

func (t *typeRules) addTo(s *Set) { s.declaredTypes = append(s.declaredTypes, t) }

func (t *typeRules) run(ctx context.Context, object *unstructured.Unstructured) *engine.Run {
	return t.scope.Run(ctx, &engine.Input{Object: object.Object, PodSpecPath: t.podSpec})
}

// holds evaluates a condition, which is false if it is unset or reads a missing field.
func (t *typeRules) holds(ctx context.Context, condition *Expression, object *unstructured.Unstructured) (bool, error) {
	if condition == nil {
		return false, nil
	}
	return condition.holds(t.run(ctx, object))
}

func (e *Expression) holds(run *engine.Run) (bool, error) {
	result, err := run.Bool(e.program)
	if err != nil && !engine.IsMissing(err) {
		return false, e.policy.failure(e.field, err)
	}
	return result, nil
}

package policies

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Preference is a compiled ReplicaSchedulingPreference or ClusterReplicaSchedulingPreference.
type Preference struct {
	*Policy
	// Spec must not be changed.
	Spec *v1alpha1.ReplicaSchedulingPreferenceSpec
	// Hash identifies the fields whose change starts division afresh.
	Hash string

	share      Share
	perCluster map[string]Share
}

// Even stands in for a preference that has gone. It gives equal shares.
var Even = &Preference{Policy: &Policy{Name: "division"}, Spec: &v1alpha1.ReplicaSchedulingPreferenceSpec{}}

// Divides is false of a preference that asks for full copies.
func (p *Preference) Divides() bool { return p.Spec.Strategy != v1alpha1.StrategyFull }

// Share is one cluster's weight and bounds. Each is nil if unset.
type Share struct {
	Weight, Min, Max *Expression
}

// Share returns what applies to a cluster: its own entry over the defaults.
func (p *Preference) Share(cluster string) Share {
	own := p.perCluster[cluster]
	return Share{cmp.Or(own.Weight, p.share.Weight), cmp.Or(own.Min, p.share.Min), cmp.Or(own.Max, p.share.Max)}
}

func compilePreference(c *compiler) body {
	spec := compile.Spec[v1alpha1.ReplicaSchedulingPreferenceSpec](c.Compiler)
	c.policy.priority = spec.Priority
	c.selects(c.targetSelection(spec), spec.Definitions, compile.SeesFit)

	p := &Preference{Policy: c.policy, Spec: spec, share: c.share("spec", spec.Share), perCluster: map[string]Share{}}
	if !p.Divides() && (spec.Share != v1alpha1.Share{} || len(spec.PerCluster) > 0 || spec.TotalReplicas != nil || spec.Rebalance) {
		c.Problem("spec.strategy", "Full divides nothing, so leave out weight, min, max, perCluster, totalReplicas and rebalance")
	}
	reads := p.share.reads()
	for _, name := range slices.Sorted(maps.Keys(spec.PerCluster)) {
		p.perCluster[name] = c.share("spec.perCluster["+name+"]", spec.PerCluster[name])
		reads |= p.perCluster[name].reads()
	}
	p.Hash = hashOf([]any{divisionOf(spec), definitionsRead(spec.Definitions, reads)})
	return p
}

// divisionOf returns the fields that a division depends on, in a form where writing out a default is no edit.
func divisionOf(spec *v1alpha1.ReplicaSchedulingPreferenceSpec) []any {
	over := func(own, defaults v1alpha1.Share) v1alpha1.Share {
		return v1alpha1.Share{Weight: cmp.Or(own.Weight, defaults.Weight), Min: cmp.Or(own.Min, defaults.Min), Max: cmp.Or(own.Max, defaults.Max)}
	}
	share := over(spec.Share, v1alpha1.Share{Weight: new(intstr.FromInt32(1)), Min: new(intstr.FromInt32(0))})
	perCluster := map[string]v1alpha1.Share{}
	for name, own := range spec.PerCluster {
		if own = over(own, share); !reflect.DeepEqual(own, share) {
			perCluster[name] = own
		}
	}
	return []any{cmp.Or(spec.Strategy, v1alpha1.StrategyWeighted), share, perCluster}
}

func (p *Preference) addTo(s *Set) {
	s.preferences[p.Namespace] = append(s.preferences[p.Namespace], p)
}

// targetSelection turns a targetRef into the entry that it stands for.
func (c *compiler) targetSelection(spec *v1alpha1.ReplicaSchedulingPreferenceSpec) v1alpha1.Selection {
	selection, target := spec.Selection, spec.TargetRef
	if target == nil {
		return selection
	}
	if len(selection.Resources) > 0 {
		c.Problem("spec.targetRef", "give either targetRef or resources")
	}
	version, err := schema.ParseGroupVersion(target.APIVersion)
	c.Report("spec.targetRef.apiVersion", err)
	selection.Resources = []v1alpha1.ResourceSelector{{
		APIGroups: []string{version.Group},
		Kinds:     []string{target.Kind},
		Names:     []string{target.Name},
	}}
	return selection
}

func (c *compiler) share(field string, spec v1alpha1.Share) Share {
	return Share{c.count(field+".weight", spec.Weight), c.count(field+".min", spec.Min), c.count(field+".max", spec.Max)}
}

func (c *compiler) count(field string, value *intstr.IntOrString) *Expression {
	switch {
	case value == nil:
		return nil
	case value.Type == intstr.String:
		return c.expression(field, value.StrVal, compile.SeesFit, engine.IntResult)
	case value.IntVal < 0:
		c.Problem(field, "must not be negative")
	}
	return &Expression{compiled: compile.Expression{Unit: c.Unit, Field: field}, constant: int64(value.IntVal)}
}

func (s Share) reads() engine.Reads { return s.Weight.Reads() | s.Min.Reads() | s.Max.Reads() }

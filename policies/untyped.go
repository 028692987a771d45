package policies

import (
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/federated"
)

// A type that celfed ships can make an object a workload, an autoscaler or indivisible. One that was placed
// without the type would then move, or be rendered anew, only because celfed was upgraded.

// Recall tells a new source of its Placement, which may be nil. If that was decided without the kind's shipped
// type, the source does without it until it is edited. Guardrails go by the type all the same.
func (src *Source) Recall(p *v1alpha1.Placement) {
	plain := src.Type.Undescribed()
	if plain == nil || p == nil || p.Spec.Typed {
		return
	}
	switch {
	case p.Spec.SourceHash == src.Hash() && !p.IsHandWritten() && !p.Spec.BorrowsReplicas:
		src.retype(plain, true)
	case src.Type.CountsAsOne() && plain.ReplicasPath() != nil && dividesReplicas(p):
		// Shares of a count that the type does not have would each become the whole. Anybody can
		// write such a Placement, so all else of the type applies.
		src.retype(src.Type.DividedAsUndescribed(), false)
	}
}

// TypeAs gives a new source what [Source.Recall] made of another revision of it, which may be nil.
func (src *Source) TypeAs(other *Source) {
	if other != nil && other.Type != src.Type {
		src.retype(other.Type, other.untyped)
	}
}

func (src *Source) retype(t *federated.Type, untyped bool) {
	src.Type, src.untyped, src.plain.templates = t, untyped, nil
	t.LocatePods(&src.subject.Input)
	src.count()
}

// dividesReplicas is false of the one share that an object which counts as one has.
func dividesReplicas(p *v1alpha1.Placement) bool {
	return slices.ContainsFunc(p.Spec.Clusters, func(share v1alpha1.ClusterShare) bool {
		return share.Replicas != nil && (len(p.Spec.Clusters) > 1 || p.IsHandWritten() && *share.Replicas != 1)
	})
}

// IsTyped reports whether celfed ships a type for the source's kind, and [Source.Recall] has left it as it is.
func (src *Source) IsTyped() bool {
	return src.Type == src.set.types[src.subject.Kind] && src.Type.Ships()
}

// IsUntyped reports whether [Source.Recall] has set the shipped type aside.
func (src *Source) IsUntyped() bool { return src.untyped }

// spareUntyped makes a Guardrail hold the copies that it would evict only because their kind now has a type.
func (src *Source) spareUntyped(guardrail *validator, violations []Violation) {
	if !src.untyped {
		return
	}
	covered := guardrail.selector.Covers(src.subject.Kind, src.Type.IsWorkload()) && !guardrail.selector.Reads.Any(engine.ReadsPod)
	for i, v := range violations {
		violations[i].evicts = v.evicts && covered && (src.Type.IsWorkload() || !v.condition.Reads().Any(engine.ReadsPod))
	}
}

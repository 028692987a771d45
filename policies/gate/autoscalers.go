package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// ErrNoTarget is the error of an autoscaler whose range Guardrails cannot judge yet.
var ErrNoTarget = errors.New("the hub does not have it to place, so its Guardrails cannot judge that")

// Range is the counts between which an autoscaler scales.
type Range struct{ Min, Max int32 }

// RangeOf returns an autoscaler's range.
func RangeOf(t *federated.Type, autoscaler *unstructured.Unstructured) Range {
	least, most := t.ScaleRange(autoscaler)
	most = max(most, 1)
	return Range{min(least, most), most}
}

// widen extends a range to every count that the autoscaler may give its target.
func (r Range) widen(t *federated.Type, autoscaler *unstructured.Unstructured) Range {
	for _, n := range t.OtherScaleCounts(autoscaler) {
		r = Range{min(r.Min, n), max(r.Max, n)}
	}
	return r
}

func fullRangeOf(t *federated.Type, autoscaler *unstructured.Unstructured) Range {
	return RangeOf(t, autoscaler).widen(t, autoscaler)
}

// On returns the part of the range that an autoscaler gets from its target's share. narrowed says that this
// replaces the one in its copy, whatever overrides did. It has no copy there unless ok is true.
func (r Range) On(share v1alpha1.ClusterShare) (part Range, narrowed, ok bool) {
	if share.MaxReplicas == nil || *share.MaxReplicas == 0 {
		return r, false, share.Replicas == nil
	}
	part = Range{min(*cmp.Or(share.MinReplicas, new(int32(1))), *share.MaxReplicas), *share.MaxReplicas}
	return part, share.Replicas != nil || part != r, true
}

// judgeCounts judges the copy at the count that it starts with, and at both ends of each range that it can run in.
func (g *Gate) judgeCounts(ctx context.Context, request Request, result *Result) {
	itself := Finding{Object: g.own.Key}
	if request.Share == nil {
		result.add(itself, result.Copy.Screen(ctx, request.Member))
		return
	}
	resized := g.resized(ctx, request)
	var ends []Finding
	if g.set.Judges(g.own.Key.GroupKind()) {
		ends = g.ends(ctx, request, result.Copy)
	}
	if len(ends) == 0 {
		result.add(itself, result.Copy.Judge(ctx, request.Member, *request.Share, resized))
	}
	judgeEnds(ctx, request, result.Copy, ends, resized, result)
}

// judgeEnds judges a copy at each finding's count. Admission has let the hub's own object be scaled
// down, so below the highest count only Guardrails have a say, unless the total was changed.
func judgeEnds(ctx context.Context, request Request, rendered *policies.Copy, ends []Finding, resized bool, result *Result) {
	slices.SortStableFunc(ends, func(a, b Finding) int { return cmp.Compare(b.Replicas, a.Replicas) })
	for i, end := range slices.CompactFunc(ends, func(a, b Finding) bool { return a.Replicas == b.Replicas }) {
		violations := rendered.Judge(ctx, request.Member, v1alpha1.ClusterShare{Replicas: &end.Replicas}, resized)
		if i > 0 && !resized {
			violations = policies.OnlyGuardrails(violations)
		}
		result.add(end, violations)
	}
}

// ends lists the counts that bound what an autoscaled copy runs, each as the finding that it would be.
// It is empty for a copy that keeps its count.
func (g *Gate) ends(ctx context.Context, request Request, rendered *policies.Copy) (ends []Finding) {
	share := *request.Share
	start, scalable := g.own.Source.Type.Replicas(rendered.Object)
	if !scalable || g.own.Source.Type.RunsToEnd() {
		return nil
	}
	at := func(n int32) Finding { return Finding{Object: g.own.Key, Replicas: n} }
	start = *cmp.Or(share.Replicas, &start)
	for _, key := range g.referringObjects(ctx) {
		if t := g.set.Type(key.GroupKind()); !t.IsAutoscaler() || start == 0 && !t.ScalesFromZero() {
			continue
		}
		if scaled, ok := g.rangeOf(ctx, key, request); ok {
			for _, n := range []int32{scaled.Min, scaled.Max} {
				if stated := share.MinReplicas != nil && n == *share.MinReplicas || share.MaxReplicas != nil && n == *share.MaxReplicas; stated {
					ends = append(ends, at(n))
				} else {
					ends = append(ends, Finding{Object: key, Relation: ScaledBy, Replicas: n})
				}
			}
		}
	}
	if len(ends) == 0 { // the share's own word is all there is
		for _, n := range []*int32{share.MinReplicas, share.MaxReplicas} {
			if n != nil {
				ends = append(ends, at(*n))
			}
		}
	}
	if len(ends) == 0 {
		return nil
	}
	return append([]Finding{at(start)}, ends...)
}

// rangeOf returns the range that one of the source's autoscalers would have on the member, if it goes there.
func (g *Gate) rangeOf(ctx context.Context, key policies.Key, request Request) (Range, bool) {
	o, _ := g.other(ctx, key)
	if o == nil || o.Source == nil || g.Heeds(ctx, key) != nil {
		return Range{}, false
	}
	rendered, err := g.copyOf(ctx, o, request.Member)
	if err != nil {
		rendered = o.Source.Plain()
	}
	t := o.Source.Type
	if o.handWritten != nil {
		_, listed := shareOf(o.handWritten, request.Member)
		return fullRangeOf(t, rendered.Object), listed
	}
	if intent, _ := o.Source.Intent(ctx); intent.GoesNowhere() {
		return Range{}, false
	}
	part, narrowed, ok := RangeOf(t, o.Source.Object).On(*request.Share)
	if narrowed {
		return part.widen(t, rendered.Object), true
	}
	return fullRangeOf(t, rendered.Object), ok
}

// judgeScaleTarget refuses an autoscaler that could give its target a count which the member may not run.
// Refusing the target is not enough: one that is held goes on running, and being scaled.
func (g *Gate) judgeScaleTarget(ctx context.Context, request Request, result *Result) {
	t := g.own.Source.Type
	if !t.IsAutoscaler() || request.Share == nil {
		return
	}
	key := policies.KeyIn(g.own.Key.Namespace, t.ScaleTarget(result.Copy.Object))
	scaled := fullRangeOf(t, result.Copy.Object)
	least, most := Finding{Object: key, Relation: Scales, Replicas: scaled.Min}, Finding{Object: key, Relation: Scales, Replicas: scaled.Max}
	var rendered *policies.Copy
	target, _ := g.other(ctx, key)
	if most.Err = ErrNoTarget; target != nil {
		rendered, most.Err = g.copyOf(ctx, target, request.Member)
	}
	if most.Err != nil && g.set.Guards(key.GroupKind()) {
		result.Findings = append(result.Findings, most)
	} else if rendered != nil {
		judgeEnds(ctx, request, rendered, []Finding{most, least}, false, result)
		result.fail(g.own, Itself, g.checkTenantScaling(ctx, target, scaled, request))
	}
}

// checkTenantScaling returns an error if a tenant's autoscaler resizes the platform's workload, or a tenant's
// Placement the platform's autoscaler.
func (g *Gate) checkTenantScaling(ctx context.Context, target *Object, scaled Range, request Request) error {
	own := g.own.Source
	if target.handWritten != nil {
		share, _ := shareOf(target.handWritten, request.Member)
		if part, narrowed, _ := RangeOf(own.Type, own.Object).On(share); narrowed {
			edited, err := own.Type.WithScaleRange(own.Stripped(), part.Min, part.Max)
			if err != nil {
				return err
			}
			return own.TenantMayEdit(ctx, edited)
		}
	}
	return cmp.Or(mayScale(ctx, own, target.Source, fullRangeOf(own.Type, own.Object)), mayScale(ctx, own, target.Source, scaled))
}

// Autoscalers returns the source's autoscalers that go wherever it does, by name.
func (g *Gate) Autoscalers(ctx context.Context) (found []*Object) {
	for _, key := range g.referringObjects(ctx) {
		if !g.set.IsAutoscaler(key) {
			continue
		}
		o, _ := g.other(ctx, key)
		if o == nil || o.Source == nil || o.handWritten != nil {
			continue
		}
		if policies.KeyIn(key.Namespace, o.Source.Type.ScaleTarget(o.Source.Object)) != g.own.Key {
			continue // it only needs the source
		}
		if intent, _ := o.Source.Intent(ctx); !intent.GoesNowhere() { // one whose policy is broken stays where it is
			found = append(found, o)
		}
	}
	return found
}

// Heeds returns an error if an autoscaler of the source has no say in how it is placed.
func (g *Gate) Heeds(ctx context.Context, autoscaler policies.Key) error {
	if !g.own.Source.IsPlatforms(ctx) {
		return nil
	}
	o, _ := g.other(ctx, autoscaler)
	if o == nil || o.Source == nil {
		return nil
	}
	return mayScale(ctx, o.Source, g.own.Source, fullRangeOf(o.Source.Type, o.Source.Object))
}

// mayScale judges a tenant's autoscaler of the platform's workload as their update of the count.
func mayScale(ctx context.Context, autoscaler, target *policies.Source, scaled Range) error {
	if !target.IsPlatforms(ctx) || autoscaler.Undeletable(ctx) {
		return nil
	}
	at := func(n int32) error {
		return target.TenantMayEdit(ctx, target.Plain().View(v1alpha1.ClusterShare{Replicas: &n}))
	}
	return cmp.Or(at(scaled.Min), at(scaled.Max))
}

package scheduler

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies/gate"
)

// narrowRanges gives an autoscaler's copies the ranges that its target has on their members. It
// reports false if a member had to be held or rejected.
func (d *decider) narrowRanges(ctx context.Context, takers []*candidate) bool {
	whole := gate.RangeOf(d.source.Type, d.source.Object)
	var narrowed []*candidate
	for _, c := range takers {
		part, narrows, known := d.rangeOn(c, whole)
		if !known {
			d.fail(c, d.because(v1alpha1.StageDivide, "follow", describe(d.leader.target)+" has no share of the range there"))
		} else if narrows {
			narrowed = append(narrowed, c)
		}
		c.share.MinReplicas, c.share.MaxReplicas = &part.Min, &part.Max
	}
	if !allOpen(takers) {
		return false
	}
	if !d.leader.handWritten && slices.ContainsFunc(d.leader.shares, func(s v1alpha1.ClusterShare) bool { return s.Replicas != nil }) {
		d.withholdHeadroom(takers, int64(whole.Max))
	}
	for _, c := range narrowed {
		if err := d.patchRange(ctx, c); err != nil {
			d.fail(c, d.because(v1alpha1.StageRender, "", err.Error()))
		}
	}
	return allOpen(takers)
}

func allOpen(list []*candidate) bool {
	return !slices.ContainsFunc(list, func(c *candidate) bool { return c.state != open })
}

// withholdHeadroom keeps the fleet within its maximum while some member can run more than its share,
// because its autoscaler is held or its replicas have yet to move. The others get that much less
// headroom, but never less than they run or start with, so that a move can finish.
func (d *decider) withholdHeadroom(takers []*candidate, budget int64) {
	taken := map[string]int32{}
	for name, running := range d.leader.overrun {
		if c := d.named(name); c != nil && c.ready { // a silent member's replicas are being replaced
			taken[name] = running
		}
	}
	for _, c := range d.held {
		taken[c.name] = max(taken[c.name], *cmp.Or(c.previous.MaxReplicas, new(int32)))
	}
	for _, c := range takers {
		taken[c.name] = max(taken[c.name]-*c.share.MaxReplicas, 0)
	}
	for _, n := range taken {
		budget -= int64(n)
	}
	parts := subdivide(takers, budget, func(c *candidate) (from, to int64) {
		needed := d.leader.overrun[c.name]
		if share := shareOf(d.leader.shares, c.name); needed == 0 && share != nil && share.Replicas != nil {
			needed = *share.Replicas
		}
		return int64(min(max(needed, *c.share.MinReplicas, 1), *c.share.MaxReplicas)), int64(*c.share.MaxReplicas)
	})
	for i, c := range takers {
		*c.share.MaxReplicas = int32(parts[i].n)
	}
}

// overrunOf returns what each member of an autoscaled object runs, if any runs more than its share
// of the maximum. Otherwise it returns nil, so that ordinary scaling decides nothing again.
func overrunOf(shares []v1alpha1.ClusterShare, states []v1alpha1.CopyStatus) map[string]int32 {
	running, over := map[string]int32{}, false
	for _, state := range states {
		if state.Replicas != nil {
			share := shareOf(shares, state.Name)
			running[state.Name] = *state.Replicas
			over = over || share == nil || share.MaxReplicas != nil && *state.Replicas > *share.MaxReplicas
		}
	}
	if !over {
		return nil
	}
	return running
}

func (d *decider) patchRange(ctx context.Context, c *candidate) error {
	least, most := d.source.Type.ScaleRangePaths()
	return d.amend(ctx, c, setCount(least, *c.share.MinReplicas), setCount(most, *c.share.MaxReplicas))
}

// amend writes a member's part of some counts into its copy, over what the overrides did.
func (d *decider) amend(ctx context.Context, c *candidate, counts ...v1alpha1.PatchOperation) error {
	rendered := d.screen(ctx, c).copy
	amended, err := d.source.Patched(slices.Concat(rendered.Patch, counts))
	if err != nil {
		return err
	}
	c.copy = d.variantOf(amended, rendered.needs)
	if overrides := d.intent.Overrides; len(overrides) > 0 && overrides[len(overrides)-1].Namespace == "" {
		c.copy.own = slices.Concat(rendered.own, counts)
	}
	d.warnOfRulings(gate.Result{Copy: rendered.Copy})
	return nil
}

func (d *decider) rangeOn(c *candidate, whole gate.Range) (part gate.Range, narrowed, known bool) {
	share := shareOf(d.leader.shares, c.name)
	if share != nil && (share.MaxReplicas != nil || d.leader.handWritten) {
		if part, narrowed, known = whole.On(*share); known {
			return part, narrowed, true
		}
	}
	if c.previous == nil || c.previous.MinReplicas == nil || c.previous.MaxReplicas == nil {
		return part, false, false
	}
	// The target is scaled to 0, which suspends it.
	part = gate.Range{Min: *c.previous.MinReplicas, Max: *c.previous.MaxReplicas}
	return part, part != whole || share != nil && share.Replicas != nil, true
}

func setCount(path string, n int32) v1alpha1.PatchOperation {
	return v1alpha1.PatchOperation{Op: v1alpha1.PatchAdd, Path: path, Value: &apiextensionsv1.JSON{Raw: strconv.AppendInt(nil, int64(n), 10)}}
}

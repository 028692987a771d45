package scheduler

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// delivery resolves how the copies are to be written.
func (d *decider) delivery(ctx context.Context, shares []v1alpha1.ClusterShare) (v1alpha1.Delivery, *v1alpha1.Rollout) {
	delivery := d.policy().Delivery
	var rollout *v1alpha1.Rollout
	switch {
	case d.retained:
		if delivery = d.previous.Spec.Delivery; d.previous.Spec.Rollout != nil {
			rollout = mergeRollouts([]*v1alpha1.Rollout{d.previous.Spec.Rollout}, shares)
		}
	case d.rule == nil && d.tenantsFault != "" && d.previous != nil:
		delivery = d.previous.Spec.Delivery
	case d.rule == nil:
		var rollouts []*v1alpha1.Rollout
		delivery, rollouts = d.inherit()
		rollout = mergeRollouts(rollouts, shares)
	}
	if delivery.Publish == v1alpha1.PublishOnly && len(d.Ledger.dependants[d.Key]) > 0 {
		delivery.Publish = v1alpha1.PublishAlso // something that celfed delivers needs it
	}
	if delivery.OnRemoval == "" && d.source.Type.OnRemoval == v1alpha1.RemovalKeep {
		delivery.OnRemoval = v1alpha1.RemovalKeep
	}
	if rule := d.intent.Rollout; rule != nil && rollout == nil {
		rollout = d.resolveStages(ctx, rule, shares)
	}
	return delivery, rollout
}

// resolveStages puts each member in the first stage that selects it. One for which a selector
// fails comes last, where a change can do the least harm.
func (d *decider) resolveStages(ctx context.Context, rule *policies.PlacementRule, shares []v1alpha1.ClusterShare) *v1alpha1.Rollout {
	policy := rule.Spec.Rollout
	rollout := &v1alpha1.Rollout{RolloutPace: policy.RolloutPace}
	var selectors []*reader[policies.Match]
	for i, stage := range policy.Stages {
		rollout.Stages = append(rollout.Stages, v1alpha1.Stage{Name: stage.Name, Soak: stage.Soak})
		selectors = append(selectors, d.matcher(ctx, rule.Stages[i]))
	}
	for _, share := range shares {
		c := d.named(share.Name)
		for i := 0; c != nil && i < len(selectors); i++ {
			match, err := selectors[i].at(c)
			if err != nil {
				d.warnf("%v", err)
				break
			}
			if match != policies.NoMatch {
				rollout.Stages[i].Clusters = append(rollout.Stages[i].Clusters, c.name)
				break
			}
		}
	}
	return rollout
}

// mergeRollouts joins the rollouts of a dependency's dependants: the first gives the pace and the
// order, and the others add their members to the stages of the same names.
func mergeRollouts(rollouts []*v1alpha1.Rollout, shares []v1alpha1.ClusterShare) *v1alpha1.Rollout {
	if len(rollouts) == 0 {
		return nil
	}
	stageOf := map[string]string{}
	for _, rollout := range slices.Backward(rollouts) {
		for _, stage := range rollout.Stages {
			for _, name := range stage.Clusters {
				stageOf[name] = stage.Name
			}
		}
	}
	merged := &v1alpha1.Rollout{RolloutPace: rollouts[0].RolloutPace}
	for _, stage := range rollouts[0].Stages {
		stage.Clusters = nil
		for _, share := range shares {
			if stageOf[share.Name] == stage.Name {
				stage.Clusters = append(stage.Clusters, share.Name)
			}
		}
		merged.Stages = append(merged.Stages, stage)
	}
	return merged
}

package scheduler

import (
	"cmp"
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// deliveryOf resolves how the copies are to be written.
func deliveryOf(ctx context.Context, cy *cycle, want *intent, shares ledger.Shares, pool *pool) (delivery v1alpha1.Delivery, rollout *v1alpha1.Rollout) {
	switch was := cy.previous; {
	case want.rule != nil:
		delivery = want.spec.Delivery
	case want.retained:
		if delivery = was.Spec.Delivery; was.Spec.Rollout != nil {
			rollout = mergeRollouts([]*v1alpha1.Rollout{was.Spec.Rollout}, shares)
		}
	case want.tenantsFault != "" && was.exists():
		delivery = was.Spec.Delivery
	default:
		delivery, rollout = inherit(cy, shares)
	}
	if delivery.Publish == v1alpha1.PublishOnly && len(cy.ledger.Dependants(cy.Key)) > 0 {
		delivery.Publish = v1alpha1.PublishAlso // something that celfed delivers needs it
	}
	if delivery.OnRemoval == "" && cy.source.Type.OnRemoval == v1alpha1.RemovalKeep {
		delivery.OnRemoval = v1alpha1.RemovalKeep
	}
	if rule := want.selected.Rollout; rule != nil && rollout == nil {
		rollout = resolveStages(ctx, cy, rule, shares, pool)
	}
	return delivery, rollout
}

// inherit gives an object that no policy selects the settings of the objects that need it. It is kept if any of them is.
func inherit(cy *cycle, shares ledger.Shares) (delivery v1alpha1.Delivery, rollout *v1alpha1.Rollout) {
	var rollouts []*v1alpha1.Rollout
	for i, key := range cy.ledger.Dependants(cy.Key).Sorted() {
		spec := &cy.ledger.Entry(key).Placement.Spec
		if i == 0 && !cy.Key.IsNamespace() {
			delivery = spec.Delivery
			delivery.OnRemoval, delivery.Publish = "", ""
		}
		delivery.OnConflict = cmp.Or(delivery.OnConflict, spec.OnConflict)
		if spec.OnRemoval == v1alpha1.RemovalKeep {
			delivery.OnRemoval = v1alpha1.RemovalKeep
		}
		if spec.Rollout != nil && !cy.Key.IsNamespace() {
			rollouts = append(rollouts, spec.Rollout)
		}
	}
	return delivery, mergeRollouts(rollouts, shares)
}

// resolveStages puts each member in the first stage that selects it. One for which a selector
// fails comes last, where a change can do the least harm.
func resolveStages(ctx context.Context, cy *cycle, rule *policies.PlacementRule, shares ledger.Shares, pool *pool) *v1alpha1.Rollout {
	policy := rule.Spec.Rollout
	rollout := &v1alpha1.Rollout{RolloutPace: policy.RolloutPace}
	var selectors []*column[policies.Match]
	for i, stage := range policy.Stages {
		rollout.Stages = append(rollout.Stages, v1alpha1.Stage{Name: stage.Name, Soak: stage.Soak})
		selectors = append(selectors, matches(ctx, cy, rule.Stages[i]))
	}
	for _, share := range shares {
		c := pool.named(share.Name)
		for i := 0; c != nil && i < len(selectors); i++ {
			match, err := selectors[i].at(c)
			if err != nil {
				cy.warnf("%v", err)
				break
			}
			if match != policies.NoMatch {
				rollout.Stages[i].Clusters = append(rollout.Stages[i].Clusters, c.Name)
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

package scheduler

import (
	"cmp"
	"context"
	"slices"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies"
)

// A stage proves a change only if it runs a replica, so the division gives each stage one where there are enough.

// stagedBy returns the policies whose stages count for that.
func stagedBy(ctx context.Context, cy *cycle, want *intent) []*policies.PlacementRule {
	if !want.divided() || want.whole {
		return nil
	}
	// What was divided before stages counted stays as it is until it is edited, since an upgrade moves no Pod.
	if was := cy.previous; was.hasCopies && !cy.Draft && !was.Spec.Staged && !want.edited && (was.wasHandWritten() || was.Spec.SourceHash == cy.source.Hash()) {
		return nil
	}
	rules := cy.source.PlatformRollouts(ctx)
	if own := want.selected.Rollout; own != nil && !slices.Contains(rules, own) {
		rules = append(rules, own)
	}
	return slices.DeleteFunc(rules, func(rule *policies.PlacementRule) bool { return len(rule.Stages) == 0 })
}

// stageOf has, for each of those policies, the stage of each member.
func stageOf(ctx context.Context, cy *cycle, want *intent) (all []*column[int]) {
	for _, rule := range want.staged {
		var reads engine.Reads
		for _, selector := range rule.Stages {
			reads |= selector.Reads()
		}
		all = append(all, newColumn(ctx, cy, rule, reads, func(c *candidate) (int, error) { return rule.StageOf(ctx, cy.source, c.Cluster) }))
	}
	return all
}

// representatives returns one member for each stage that has a usable one, or nil if they are more than most.
// It prefers a member that has replicas, so that none moves without need, and then the greatest weight.
func (ch *chooser) representatives(list []*candidate, most int64) (found []*candidate) {
	usable := slices.SortedStableFunc(ch.order.inOrder(those(list, func(c *candidate) bool { return c.max > 0 && c.eligibility < failed })), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.had, a.had), cmp.Compare(b.weight, a.weight))
	})
	for _, stages := range ch.stages {
		covered := map[int]bool{}
		for _, c := range slices.Concat(ch.pool.held, found) {
			stage, _ := stages.at(c) // the last, if a selector fails
			covered[stage] = true
		}
		for _, c := range usable {
			if stage, _ := stages.at(c); !covered[stage] && !c.isShunned() {
				covered[stage], found = true, append(found, c)
			}
		}
	}
	if ch.shortlist.add(found...); int64(len(found)) > most {
		return nil
	}
	return found
}

// withStages makes room among a limit's picks for each stage's member, and gives those a floor. It returns the sum of the floors.
func (ch *chooser) withStages(list, picks []*candidate, total int64) (_ []*candidate, floors int64) {
	if len(ch.stages) == 0 {
		return picks, 0
	}
	if len(ch.want.spec.Spread) > 0 { // which has the last word
		list = picks
	}
	wanted := ch.representatives(list, min(total, int64(len(picks))))
	if len(picks) < len(list) {
		for _, c := range picks {
			c.picked = false
		}
		picks = slices.Concat(wanted, those(picks, func(c *candidate) bool { return !slices.Contains(wanted, c) }))[:len(picks)]
		for _, c := range picks {
			c.picked = true
		}
	}
	for _, c := range wanted {
		c.floor = 1
	}
	return picks, int64(len(wanted))
}

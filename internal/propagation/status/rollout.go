package status

import (
	"cmp"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/rollout"
	"github.com/celfed/celfed/internal/truncate"
)

// Rollout sums up the stages of a plan that has a release.
func Rollout(plan *rollout.Plan) *v1alpha1.RolloutStatus {
	made := &v1alpha1.RolloutStatus{Revision: plan.Release.Revision, State: v1alpha1.RolloutComplete, Stages: plan.Outcome.Stages}
	for i := range made.Stages {
		made.Stages[i].Message = truncate.Message(made.Stages[i].Message, LongestMessage)
	}
	for _, rule := range plan.Release.Rules {
		if rule.Paused && rule.Policy != nil {
			made.PausedIn = append(made.PausedIn, *rule.Policy)
		}
	}
	first := func(is func(v1alpha1.StageStatus) bool) bool {
		at := slices.IndexFunc(made.Stages, is)
		if at >= 0 {
			stage := made.Stages[at]
			made.State, made.Message = stage.State, cmp.Or(stage.Name, "the last stage")+": "+stage.Message
		}
		return at >= 0
	}
	in := func(states ...v1alpha1.RolloutState) func(v1alpha1.StageStatus) bool {
		return func(stage v1alpha1.StageStatus) bool { return slices.Contains(states, stage.State) }
	}
	switch {
	case first(in(v1alpha1.RolloutFailed)):
	case plan.Release.Pause != "":
		made.State, made.Message = v1alpha1.RolloutPaused, plan.Release.Pause
	case first(func(stage v1alpha1.StageStatus) bool { return stage.Asks != "" }):
	default:
		first(in(v1alpha1.RolloutProgressing, v1alpha1.RolloutWaiting))
	}
	return made
}

// NewUndo returns an Event if a revision has just been undone.
func NewUndo(before, after *v1alpha1.RolloutStatus) []Event {
	if after == nil || after.State != v1alpha1.RolloutUndone || before != nil && before.State == after.State {
		return nil
	}
	return []Event{{Reason: ReasonUndone, Message: after.Message}}
}

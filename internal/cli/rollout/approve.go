package rollout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
)

func approveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve",
		Short: "Let a revision into a stage, or past one that cannot prove it",
		Long: `Gives the approvals that the stages ask for now, also to the objects that changed together with this one.
For a policy, it does so for all its objects, and for a ClusterPlacementPolicy only in that policy's stages.

An approval is for one revision. One for a ClusterPlacementPolicy's stage takes the verb "approve" on that policy.

The exit status is 1 if there is nothing to approve, or the hub refuses.`,
		Example: `  # Approve the revision that you have looked at, and no later one
  celfed rollout approve deployment/web -n shop --revision 4

  # Approve now, so that the change goes on by itself after its soak
  celfed rollout approve clusterplacementpolicy/release -n shop --stage production`,
	}
	stage := cmd.Flags().String("stage", "", "approve only this stage, even if it does not ask yet")
	revision := cmd.Flags().String("revision", "", "refuse unless this number or ID is the revision that rolls out")
	return editing(cmd, true, func(ctx context.Context, e *edit) error {
		if err := e.refuseRevision("revision"); err != nil {
			return err
		}
		v, err := e.read(ctx)
		if err != nil {
			return err
		}
		objects := v.objects
		if o := objects[0]; !e.isPolicy() {
			if err := cmp.Or(o.checkCurrent(), o.checkRevision(*revision), o.checkStage(*stage)); err != nil {
				return output.Failure(err)
			}
			objects = append(objects, v.companionsOf(o)...)
		}
		for _, o := range objects {
			if !e.fail(o.checkCurrent()) {
				e.approve(ctx, o, *stage)
			}
		}
		if len(e.result.Messages)+len(e.errs) == 0 {
			e.fail(e.nothingToApprove(v.objects[0]))
		}
		return nil
	})
}

func (o *object) checkRevision(name string) error {
	if r := o.revision(name); name != "" && (r == nil || r.ID != o.delivers()) {
		return fmt.Errorf("%s rolls out %s, not %s", o.Key, o.describe(o.delivers()), name)
	}
	return nil
}

func (o *object) checkStage(name string) error {
	if names := o.rollout.StageNames(); name != "" && !slices.Contains(names, name) {
		return fmt.Errorf("%s has no stage %q; it has %s", o.Key, name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return nil
}

func (e *edit) nothingToApprove(first *object) error {
	if e.isPolicy() {
		return fmt.Errorf("no object of %s %s waits for an approval %s", e.Kind, e.Name, e.where())
	}
	state, message := first.state()
	return fmt.Errorf("%s does not wait for an approval; it is %s", first.Key, strings.TrimSuffix(state+": "+message, ": "))
}

// verbFor returns the action that lets a revision through a stage, or "". A stage that is named need not ask yet.
func (o *object) verbFor(stage v1alpha1.StageStatus, named string) v1alpha1.RolloutVerb {
	switch {
	case named != "" && stage.Name != named:
		return ""
	case stage.Asks != "" || named == "" || o.rollout.State == v1alpha1.RolloutComplete:
		return stage.Asks
	case stage.State == v1alpha1.RolloutSkipped:
		return v1alpha1.ActionSkip
	default:
		return v1alpha1.ActionApprove
	}
}

func (e *edit) approve(ctx context.Context, o *object, named string) {
	for _, stage := range o.rollout.Stages {
		verb, revision := o.verbFor(stage, named), o.revision(o.delivers())
		if verb == "" || revision == nil || e.isPlatformsPolicy() && stage.ClusterPolicy != e.Name {
			continue
		}
		what := fmt.Sprintf("%s: %s may %s stage %s", o.Key, o.describe(revision.ID), map[v1alpha1.RolloutVerb]string{v1alpha1.ActionApprove: "enter", v1alpha1.ActionSkip: "skip"}[verb], stage.Name)
		if at := slices.IndexFunc(revision.Approvals, func(a v1alpha1.Approval) bool {
			return a.Action == verb && a.Stage == stage.Name && a.ClusterPolicy == stage.ClusterPolicy
		}); at >= 0 {
			e.sayf("%s already, by %s", what, revision.Approvals[at].By)
		} else if e.create(ctx, o, v1alpha1.RolloutActionSpec{Action: verb, Revision: revision.ID, Stage: stage.Name, ClusterPolicy: stage.ClusterPolicy}) {
			e.sayf("%s", what)
		}
	}
}

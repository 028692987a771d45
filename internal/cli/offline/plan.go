package offline

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/extension"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/page"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

// PlanCommand is `celfed plan`.
func PlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [PATH...]",
		Short: "Admit objects, then show where a hub would place them",
		Long: `Admit objects, then show where a hub would place them.

The input holds policies, MemberClusters and manifests, in any order. Placements and Overrides in it,
such as the output of an earlier run, are the previous state, so that only what must move does.

Every kind is federated, as on a dedicated hub. The objects that no policy places are listed on stderr.

For the objects with a rollout, it shows what a change would pass, and which windows are closed at --now.

The exit status is 1 when an object is denied, unplaced or held.`,
		Example: `  # Where does everything go?
  celfed plan -f fleet/ -f policies/ -f manifests/

  # Keep the decisions, and see later what an edit moves
  celfed plan -f fleet/ -f policies/ -f manifests/ -o yaml > placements.yaml
  celfed plan -f fleet/ -f policies/ -f manifests/ -f placements.yaml

  # A page to open in a browser, with the reason behind every cell
  celfed plan -f fleet/ -f policies/ -f manifests/ -o html > plan.html

  # Write each cluster's copies under out/CLUSTER/
  celfed plan -f fleet/ -f policies/ -f manifests/ --render out`,
	}
	files := addInputFlags(cmd)
	files.addImageFlag(cmd)
	format := output.AddFormatFlag(cmd, "table", "yaml", "json", "html")
	directory := cmd.Flags().String("render", "", "write each copy under `DIR`/CLUSTER/, and remove those that an earlier run left there")
	cobra.CheckErr(cmd.MarkFlagDirname("render"))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := files.load(cmd, args)
		if err != nil {
			return err
		}
		stop := output.ShowProgress(cmd, "planning "+output.Counted(len(in.Objects), "object"))
		plan, err := in.Plan(cmd.Context(), files.now(), input.Focus{Trace: func(policies.Key) bool { return *format == "html" }})
		stop()
		if err != nil {
			return err
		}
		if *directory != "" {
			stop := output.ShowProgress(cmd, "writing copies")
			err := renderCopies(cmd.Context(), *directory, plan)
			if stop(); err != nil {
				return fmt.Errorf("--render: %w", err)
			}
		}
		if *format == "html" {
			err = writePage(cmd, func() *page.Page { return page.OfPlan(cmd.Context(), explain.New(in, plan, files.now())) })
		} else {
			err = writePlan(cmd.OutOrStdout(), *format, plan, func() []plannedRollout { return plannedRollouts(cmd.Context(), in, plan, files.now()) })
		}
		if err != nil {
			return output.Failure(err)
		}
		noteAdmissions(cmd.ErrOrStderr(), plan, *format != "table")
		noteDecisions(cmd.ErrOrStderr(), plan, *format != "table")
		noteOmissions(cmd, in, plan)
		return output.Conclude(nil, !planSucceeds(plan))
	}
	return cmd
}

func writePlan(w io.Writer, format string, plan *input.Plan, rollouts func() []plannedRollout) error {
	buffered := bufio.NewWriter(w)
	var err error
	switch format {
	case "json":
		err = writePlanJSON(buffered, plan, rollouts())
	case "yaml":
		err = writePlanYAML(buffered, plan)
	default:
		err = writePlanTable(buffered, output.PaletteFor(w), plan)
		writeRollouts(buffered, output.PaletteFor(w), rollouts())
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func planSucceeds(plan *input.Plan) bool {
	return !slices.ContainsFunc(plan.Admissions, func(a input.Admission) bool { return !a.Verdict.Allowed() }) &&
		!slices.ContainsFunc(plan.Decisions, func(d scheduler.Decision) bool { return len(unscheduled(d)) > 0 })
}

// unscheduled returns a decision's Placements whose Scheduled condition is false.
func unscheduled(d scheduler.Decision) []*v1alpha1.Placement {
	if d.Skip {
		return nil
	}
	return slices.DeleteFunc(append([]*v1alpha1.Placement{d.Placement}, d.Superseded...), func(p *v1alpha1.Placement) bool {
		return meta.IsStatusConditionTrue(p.Status.Conditions, v1alpha1.ConditionScheduled)
	})
}

// noteAdmissions prints the warnings of admission, and its denials unless the table has them.
func noteAdmissions(stderr io.Writer, plan *input.Plan, withDenials bool) {
	for _, admission := range plan.Admissions {
		subject := fmt.Sprintf("%s: %s", admission.Document.Position, policies.KeyOf(admission.Document.Object))
		for _, violation := range admission.Verdict.Violations {
			switch {
			case violation.Denies() && withDenials:
				output.Complain(stderr, "denied", subject+": "+violation.String())
			case violation.Action == v1alpha1.ActionWarn && violation.Exception == "":
				output.Warnf(stderr, "%s: %s", subject, violation)
			}
		}
	}
}

func noteDecisions(stderr io.Writer, plan *input.Plan, withFailures bool) {
	for _, decision := range plan.Decisions {
		for _, warning := range decision.Warnings {
			output.Warnf(stderr, "%s: %s", decision.Key, warning)
		}
		if !withFailures {
			continue
		}
		for _, p := range unscheduled(decision) {
			condition := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionScheduled)
			output.Complain(stderr, "not scheduled", decision.Key.String()+": "+condition.Message)
		}
	}
	if len(plan.Unsettled) > 0 {
		output.Warnf(stderr, "%d objects, such as %s, keep displacing each other under `rebalance: true`", len(plan.Unsettled), plan.Unsettled[0])
	}
}

// noteOmissions explains the objects that a reader would expect in the plan and will not find.
func noteOmissions(cmd *cobra.Command, in *input.Input, plan *input.Plan) {
	if len(in.Objects) == 0 && len(in.Set.ExportKeys()) == 0 {
		output.Warnf(cmd.ErrOrStderr(), "nothing is placed: the input has no object")
	} else if len(plan.Decisions) == 0 && len(plan.Denied) == 0 {
		output.Warnf(cmd.ErrOrStderr(), "nothing is placed: no placement policy selects an object of a federated kind")
	}
	for _, d := range in.Objects {
		if hazard := extension.HazardOf(d.Object); hazard != nil {
			output.Warnf(cmd.ErrOrStderr(), "%s: %s: %s: the hub may refuse it: %s", d.At(hazard.Field), policies.KeyOf(d.Object), hazard.Field, hazard.Message)
		}
	}
	decided := func(key policies.Key) bool {
		_, placed := plan.Decision(key)
		_, denied := slices.BinarySearchFunc(plan.Denied, key, policies.Key.Compare)
		return placed || denied
	}
	for _, group := range output.GroupUnplaced(in.Unplaced(cmd.Context(), decided)) {
		fmt.Fprintln(cmd.ErrOrStderr(), "not placed:", group.Line(false))
	}
}

package offline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/impact"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/live"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/spelling"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler"
)

type explainOptions struct {
	*hubInputFlags
	format   *string
	clusters []string
	onHub    bool
	layout   explain.Layout
}

// ExplainCommand is `celfed explain`.
func ExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain KIND/NAME [PATH...]",
		Short: "Say why an object is denied, or placed as it is",
		Long: `Explain says why an object is denied, or placed as it is.

For a denial it shows the part of the expression that was false and the fields that it saw. For a
placement it shows the policy that won, what became of each cluster, and what overrides changed.

With files it needs no cluster. Without any it reads the hub, and writes nothing.

Exit status: 1 when the object is denied, unplaced or held.`,
		Example: `  # Why is web where it is?
  celfed explain deployment/web -n shop

  # Why is it not on us-1?
  celfed explain deployment/web -n shop --cluster us-1

  # Why does the hub refuse this file?
  celfed explain deployment/web -f web.yaml --hub

  # From files alone
  celfed explain deployment/web -f fleet/ -f policies/ -f manifests/`,
		Args: needsArgument("name an object, such as deployment/web"),
	}
	o := &explainOptions{hubInputFlags: addHubInputFlags(cmd), format: output.AddFormatFlag(cmd, "text", "json")}
	cmd.Flags().StringSliceVar(&o.clusters, "cluster", nil, "explain only this member (repeatable)")
	cmd.Flags().BoolVar(&o.onHub, "hub", false, "take the files as if they were applied to the hub")
	cmd.Flags().BoolVar(&o.layout.All, "all", false, "shorten no list")
	cmd.ValidArgsFunction = o.completeObjects
	completeFlags(cmd, func(args []string) []string {
		return membersOf(o.peek(cmd, slices.Concat(o.paths, args[min(len(args), 1):])))
	}, "cluster")
	cmd.RunE = o.run
	return cmd
}

func (o *explainOptions) run(cmd *cobra.Command, args []string) error {
	reference, err := input.ParseReference(args[0])
	if err != nil {
		return err
	}
	explainFrom := o.fromHub
	if len(o.paths)+len(args[1:]) > 0 && !o.onHub {
		explainFrom = o.fromFiles
	}
	report, err := explainFrom(cmd, reference, args[1:])
	if err = cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	if len(o.clusters) > 0 {
		report.Narrow(o.clusters)
	}
	if *o.format == "json" {
		err = output.WriteJSON(cmd.OutOrStdout(), report)
	} else {
		err = output.WriteLines(cmd.OutOrStdout(), o.layout.Report(report))
	}
	return output.Conclude(err, report.Failing)
}

func (o *explainOptions) fromFiles(cmd *cobra.Command, reference input.Reference, paths []string) (*explain.Report, error) {
	in, err := o.loadFor(cmd, paths, func(d *manifest.Document) bool { return d.Object.GetName() == reference.Name })
	if err != nil {
		return nil, err
	}
	d, err := o.resolve(cmd, in.Documents, reference)
	if err = cmp.Or(err, checkMembers(in, o.clusters)); err != nil {
		return nil, err
	}
	d = in.Delivered(d, o.now())
	defer output.ShowProgress(cmd, "planning")()
	plan, err := in.Plan(cmd.Context(), o.now(), only(d))
	if err != nil {
		return nil, err
	}
	return explain.New(in, plan, o.now()).Explain(cmd.Context(), d), nil
}

func (o *explainOptions) fromHub(cmd *cobra.Command, reference input.Reference, paths []string) (*explain.Report, error) {
	written, err := o.readChange(cmd, paths)
	if err != nil {
		return nil, err
	}
	hub, notes, err := o.readHub(cmd, live.Options{Change: written, Named: []input.Reference{reference}})
	if err != nil {
		return nil, err
	}
	in, edits, problems := hub.Apply(cmd.Context(), input.Change{Apply: written, Options: o.options, User: o.user(), Now: o.now()})
	if err := cmp.Or(o.report(cmd, problems), checkReach(hub, edits)); err != nil {
		return nil, err
	}
	documents := slices.Clone(in.Documents)
	for _, edit := range edits {
		documents = append(documents, edit.Document())
	}
	d, err := o.resolve(cmd, documents, reference)
	if err != nil && hub.Namespace != "" {
		err = fmt.Errorf("%w; you may read only the namespace %s", err, hub.Namespace)
	}
	if err = cmp.Or(err, checkMembers(in, o.clusters)); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(edits, func(e input.Edit) bool { return e.New == d }); at >= 0 && !edits[at].Verdict.Allowed() {
		return explain.Denial(cmd.Context(), in, d, edits[at].Verdict), nil
	}

	d = in.Delivered(d, o.now())
	defer output.ShowProgress(cmd, "planning")()
	plan, err := in.Schedule(cmd.Context(), nil, o.now(), only(d))
	if err != nil {
		return nil, err
	}
	report := explain.New(in, plan, o.now()).Explain(cmd.Context(), d)
	report.Warnings = slices.Concat(report.Warnings, notes, lagBehind(hub.Input, plan, policies.KeyOf(d.Object)))
	return report, nil
}

// readChange returns the files as they are written. There need be none.
func (f *inputFlags) readChange(cmd *cobra.Command, paths []string) ([]*manifest.Document, error) {
	if len(f.paths)+len(paths) == 0 {
		return nil, nil
	}
	documents, problems, err := f.read(cmd, paths)
	if err != nil {
		return nil, err
	}
	return documents, f.report(cmd, problems)
}

func only(d *manifest.Document) input.Focus {
	wanted := d.Key()
	return input.Focus{Only: &wanted, Trace: func(key policies.Key) bool { return key == wanted }}
}

func checkMembers(in *input.Input, names []string) error {
	for _, name := range names {
		if known := memberNames(in); !slices.Contains(known, name) {
			return fmt.Errorf("--cluster: there is no member %q%s", name, spelling.DidYouMean(name, known))
		}
	}
	return nil
}

func memberNames(in *input.Input) []string {
	names := make([]string, len(in.Clusters))
	for i, member := range in.Clusters {
		names[i] = member.Name
	}
	return names
}

// lagBehind says so if the decision that is explained is not the one that the hub has stored.
func lagBehind(hub *input.Input, plan *input.Plan, key policies.Key) []string {
	decision, _ := plan.Decision(key)
	var stored []v1alpha1.ClusterShare
	for _, p := range hub.Placements {
		if scheduler.TargetKey(p) == key && !p.IsHandWritten() {
			stored = p.Spec.Clusters
		}
	}
	if decision.HandWritten || slices.EqualFunc(stored, decision.Shares(), func(a, b v1alpha1.ClusterShare) bool { return a.String() == b.String() }) {
		return nil
	}
	return []string{"this is the hub's next decision; its Placement now says " + impact.Shares(explain.Layout{}, stored)}
}

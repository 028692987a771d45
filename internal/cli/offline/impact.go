package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/impact"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/live"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/internal/memberaudit"
	"github.com/celfed/celfed/internal/page"
)

type impactOptions struct {
	*hubInputFlags
	format        *string
	base, deleted []string
	prune         bool
	askMembers    bool
	patience      time.Duration
	whatIf        impact.WhatIf
	layout        explain.Layout
}

// ImpactCommand is `celfed impact`.
func ImpactCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impact [PATH...]",
		Short: "Show what a change would deny, move or alter, before it is applied",
		Long: `Impact shows what a change would do: which objects would be denied, held or evicted, which
replicas would move from where to where, and which copies would differ.

The change is files to apply, things to delete, and suppositions about the fleet. It is held against
the files of --base, or without that flag against the hub, on which nothing is applied.

For a policy with spec.members it also says what would be denied on members. It asks each through a
MemberAudit on the hub, which it deletes again. With --base, their planned copies stand for what is there.

Exit status: 1 when something would newly be denied, evicted, unplaced, stranded or held, or a member
that would deny cannot be asked.`,
		Example: `  # What would this Guardrail do to what runs now?
  celfed impact -f guardrail.yaml

  # Can we lose a region?
  celfed impact --outage region=eu

  # What moves if a cluster is retired, or relabelled?
  celfed impact --without-cluster eu-2
  celfed impact --relabel eu-2:stage=retired

  # Comment on a pull request
  celfed impact --base main/ -f branch/ --prune -o markdown`,
	}
	o := &impactOptions{hubInputFlags: addHubInputFlags(cmd), format: output.AddFormatFlag(cmd, "text", "json", "markdown", "html")}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.base, "base", nil, "file or directory tree with things as they are now, instead of the hub (repeatable)")
	flags.StringArrayVar(&o.deleted, "delete", nil, "delete `KIND/NAME`, or the objects of a file or directory tree (repeatable)")
	flags.BoolVar(&o.prune, "prune", false, "delete what --base has and the change does not")
	flags.StringArrayVar(&o.whatIf.Without, "without-cluster", nil, "take members out of the fleet, by `NAME` or label selector (repeatable)")
	flags.StringArrayVar(&o.whatIf.Down, "outage", nil, "suppose that members stop answering, by `NAME` or label selector (repeatable)")
	flags.StringArrayVar(&o.whatIf.Relabel, "relabel", nil, "change a member's labels, as `NAME:KEY=VALUE,KEY-` (repeatable)")
	flags.BoolVar(&o.askMembers, "ask-members", true, "have members judge what exists on them; if false, only their planned copies are judged, and nothing is written")
	flags.DurationVar(&o.patience, "ask-timeout", 2*time.Minute, "how long to wait for the members")
	flags.BoolVar(&o.layout.All, "all", false, "shorten no list")
	completeFlags(cmd, func([]string) []string { return membersOf(o.peek(cmd, o.base)) }, "without-cluster", "outage", "relabel")
	cmd.RunE = o.run
	return cmd
}

func (o *impactOptions) run(cmd *cobra.Command, paths []string) error {
	switch files := len(o.paths) + len(paths); {
	case files+len(o.deleted)+len(o.whatIf.Without)+len(o.whatIf.Down)+len(o.whatIf.Relabel) == 0:
		return output.SeeHelp(cmd, errors.New("no change: give -f, --delete, --without-cluster, --outage or --relabel"))
	case o.prune && (len(o.base) == 0 || files == 0):
		return errors.New("--prune compares two sets of files, so it needs --base and -f")
	}
	question, notes, err := o.question(cmd, paths)
	if err != nil {
		return err
	}
	if question.Ask, err = o.asker(cmd); err != nil {
		return err
	}
	question.Trace = *o.format == "html"
	stop := output.ShowProgress(cmd, "planning before and after")
	assessment, err := impact.Assess(cmd.Context(), question)
	stop()
	if err != nil {
		return err
	}
	report := assessment.Report
	report.Notes = append(notes, report.Notes...)

	switch out := cmd.OutOrStdout(); *o.format {
	case "json":
		err = output.WriteJSON(out, report)
	case "markdown":
		err = writeImpactMarkdown(out, o.layout, report)
	case "html":
		err = writePage(cmd, func() *page.Page { return page.OfImpact(cmd.Context(), assessment) })
	default:
		err = output.WriteLines(out, report.Lines(o.layout))
	}
	return output.Conclude(err, report.Summary.Failing)
}

// asker returns nil unless the members of a live hub are to be asked.
func (o *impactOptions) asker(cmd *cobra.Command) (func(context.Context, []*v1alpha1.MemberAudit), error) {
	if len(o.base) > 0 || !o.askMembers {
		return nil, nil
	}
	config, err := o.connect(cmd)
	if err != nil {
		return nil, err
	}
	hub, err := fleet.NewClient(config)
	return func(ctx context.Context, trials []*v1alpha1.MemberAudit) {
		memberaudit.Try(ctx, hub, trials, o.patience)
	}, err
}

func writePage(cmd *cobra.Command, build func() *page.Page) error {
	stop := output.ShowProgress(cmd, "explaining every cell")
	built := build()
	stop()
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	return built.Write(cmd.OutOrStdout())
}

func (o *impactOptions) question(cmd *cobra.Command, paths []string) (q impact.Question, notes []string, err error) {
	written, err := o.readChange(cmd, paths)
	if err != nil {
		return q, nil, err
	}
	deletedFiles, deletedNames, err := o.readDeleted(cmd)
	if err != nil {
		return q, nil, err
	}
	hub := &live.Hub{}
	if len(o.base) > 0 {
		hub.Input, notes, err = o.loadBase(cmd)
	} else {
		hub, notes, err = o.readHub(cmd, live.Options{Change: slices.Concat(written, deletedFiles), Named: deletedNames, Judged: true})
	}
	if err != nil {
		return q, nil, err
	}
	change := input.Change{Apply: written, Prune: o.prune, Options: o.options, User: o.user(), Now: o.now()}
	if change.Delete, err = o.findDeleted(hub.Input, deletedFiles, deletedNames); err != nil {
		return q, nil, err
	}
	stop := output.ShowProgress(cmd, "applying the change")
	after, edits, problems := hub.Apply(cmd.Context(), change)
	stop()
	q = impact.Question{Before: hub.Input, After: after, Edits: edits, WhatIf: o.whatIf, Now: o.now()}
	return q, notes, cmp.Or(o.report(cmd, problems), checkReach(hub, edits))
}

// loadBase takes the files for what a hub holds, whether or not admission would let them in today.
func (o *impactOptions) loadBase(cmd *cobra.Command) (*input.Input, []string, error) {
	base := *o.inputFlags
	base.paths = nil
	in, err := base.load(cmd, o.base)
	if err == nil {
		defer output.ShowProgress(cmd, "generating")()
		in = in.GeneratedForAll(cmd.Context(), o.now())
	}
	if err == nil && len(in.Clusters) == 0 {
		return in, []string{"--base has no MemberCluster, so nothing is placed before the change"}, nil
	}
	return in, nil, err
}

// readDeleted sorts the values of --delete into paths that exist, and references.
func (o *impactOptions) readDeleted(cmd *cobra.Command) (documents []*manifest.Document, references []input.Reference, err error) {
	for _, value := range o.deleted {
		if _, err := os.Stat(value); err == nil || value == "-" {
			found, problems := manifest.Read(cmd.Context(), []string{value}, cmd.InOrStdin())
			if err := o.report(cmd, problems); err != nil {
				return nil, nil, err
			}
			documents = append(documents, found...)
			continue
		}
		reference, err := input.ParseReference(value)
		if err != nil {
			return nil, nil, fmt.Errorf("--delete: %q is neither a file nor KIND/NAME", value)
		}
		references = append(references, reference)
	}
	return documents, references, nil
}

func (o *impactOptions) findDeleted(in *input.Input, written []*manifest.Document, references []input.Reference) ([]*manifest.Document, error) {
	var found []*manifest.Document
	var errs []error
	for _, d := range slices.DeleteFunc(slices.Clone(written), input.IsSuite) {
		prepared, _ := in.Stored(d, o.options) // only its identity matters
		if existing := in.Find(prepared.Key()); existing != nil {
			found = append(found, existing)
		} else {
			errs = append(errs, prepared.Errorf("", "cannot be deleted, since it is not there"))
		}
	}
	for _, reference := range references {
		// As for kubectl delete, the namespace is never guessed.
		if d, err := input.Resolve(in.Documents, reference, o.options.Namespace, true); err == nil {
			found = append(found, d)
		} else {
			errs = append(errs, fmt.Errorf("--delete: %w", err))
		}
	}
	return found, errors.Join(errs...)
}

package members

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/membership"
)

// SyncCRDsCommand is `celfed sync-crds`.
func SyncCRDsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync-crds NAME",
		Short: "Copy a member's CRDs to the hub",
		Long: `Copies the CRDs that a member has and the hub lacks, so that objects of their kinds can be applied
to the hub. One that the hub has is never overwritten. A synced CRD is never placed, so deleting it
on the hub deletes it on no member.

The member is read through its context or, without one, with the hub's credentials for it.`,
		Example: `  # See what the member's cert-manager would add, then add it
  celfed sync-crds eu-1 --groups cert-manager.io,'*.cert-manager.io' --dry-run
  celfed sync-crds eu-1 --groups cert-manager.io,'*.cert-manager.io'`,
		Args: oneMember,
	}
	var opts membership.SyncOptions
	cmd.Flags().StringSliceVar(&opts.Groups, "groups", []string{membership.Everything}, "API groups to copy, which may hold *")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "list what would become of each CRD, and create none")
	clusters := addHubAndMemberContexts(cmd)

	return clusters.onHub(func(hub *rest.Config, args []string) error {
		opts.Name = args[0]
		member, err := clusters.member(opts.Name, hub)
		if err != nil && !errors.Is(err, errNoMemberContext) {
			return err
		}
		results, err := membership.SyncCRDs(cmd.Context(), hub, member, opts)
		if err != nil {
			return membershipError(err)
		}
		err = printCRDResults(cmd.OutOrStdout(), results)
		if opts.DryRun {
			fmt.Fprintln(cmd.OutOrStdout(), "dry run: nothing was changed")
		}
		return err
	})
}

// printCRDResults returns output.ErrFindings if a CRD was refused.
func printCRDResults(w io.Writer, results []membership.CRDResult) error {
	counts := map[membership.CRDOutcome]int{}
	table := output.NewTable(w)
	for _, result := range results {
		counts[result.Outcome]++
		fmt.Fprintf(table, "%s\t%s", result.Outcome, output.Printable(result.Name))
		if result.Note != "" {
			fmt.Fprintf(table, ": %s", output.Printable(result.Note))
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintf(table, "CRDs: %d synced, %d skipped, %d refused\n", counts[membership.CRDSynced], counts[membership.CRDSkipped], counts[membership.CRDRefused])
	if err := table.Flush(); err != nil || counts[membership.CRDRefused] == 0 {
		return err
	}
	return output.ErrFindings
}

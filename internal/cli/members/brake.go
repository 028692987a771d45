package members

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/membership"
	"github.com/celfed/celfed/internal/propagation/brake"
)

// BrakeCommand is `celfed brake`.
func BrakeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "brake [release MEMBER...]",
		Short: "Show or release what is held back after a restore",
		Long: `A hub that was restored or started empty finds copies that it does not remember writing. It then withdraws
nothing from their member, and does not overwrite them. This lists what it would have done; with release, it may.

The exit status is 1 while the brake is engaged; with release, if a member that is not Ready had to be left out.`,
		Example: `  # What would the hub delete or overwrite?
  celfed brake --context hub

  # Let it, on one member and then on the rest
  celfed brake release eu-1
  celfed brake release --all`,
	}
	format := output.AddFormatFlag(cmd, "table", "json")
	all := cmd.Flags().Bool("all", false, "release every member that the brake is engaged for")
	clusters := addHubContext(cmd)

	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && !*all || len(args) > 0 && args[0] == "release" && *all == (len(args) == 1) {
			return nil
		}
		return errors.New("give no arguments, or release with either members' names or --all")
	}
	return clusters.onHub(func(config *rest.Config, args []string) error {
		described, err := membership.Describe(cmd.Context(), config)
		if err != nil {
			return membershipError(err)
		}
		if len(args) == 0 {
			return showBrake(cmd.OutOrStdout(), described.Brake, *format)
		}
		members := args[1:]
		if *all {
			members = brakedNames(described.Brake)
		}
		hub, err := fleet.NewClient(config)
		if err != nil {
			return err
		}
		return releaseBrake(cmd, hub, members)
	})
}

const brakeIsOff = "The brake is not engaged."

func releaseBrake(cmd *cobra.Command, hub client.Client, members []string) error {
	unready, err := brake.Release(cmd.Context(), hub, members)
	if err != nil {
		return err
	}
	if len(members) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), brakeIsOff)
	}
	for _, member := range members {
		if slices.Contains(unready, member) {
			fmt.Fprintln(cmd.OutOrStdout(), output.Printable(member), "is not released: it is not Ready, so what it would lose cannot be listed")
		} else {
			fmt.Fprintln(cmd.OutOrStdout(), output.Printable(member), "is released")
		}
	}
	return output.Conclude(nil, len(unready) > 0)
}

func showBrake(w io.Writer, status v1alpha1.BrakeStatus, format string) (err error) {
	if format == "json" {
		err = output.WriteJSON(w, status)
	} else {
		err = printBrake(w, status)
	}
	if err == nil && len(status.Engaged) > 0 {
		return output.ErrFindings
	}
	return err
}

func printBrake(w io.Writer, status v1alpha1.BrakeStatus) error {
	if len(status.Engaged) == 0 {
		_, err := fmt.Fprintln(w, brakeIsOff)
		return err
	}
	table := output.NewTable(w)
	fmt.Fprintln(table, "The brake is engaged: these members have copies that the hub does not remember writing.\n\nMEMBER\tSINCE")
	for _, member := range status.Engaged {
		output.Row(table, member.Name, member.Since.UTC().Format(time.RFC3339))
	}
	if len(status.Held) == 0 {
		fmt.Fprintln(table, "\nNothing is held back so far.")
	} else {
		fmt.Fprintln(table, "\nHELD BACK\tNAMESPACE\tOBJECT\tON")
	}
	for _, held := range status.Held {
		on := strings.Join(held.Members, ",")
		if more := int(held.Count) - len(held.Members); more > 0 {
			on += fmt.Sprintf(" and %d more", more)
		}
		output.Row(table, held.Action, cmp.Or(held.Namespace, "-"), held.Kind+" "+held.Name, on)
	}
	if len(status.Held) == brake.MostListed {
		fmt.Fprintln(table, "The list is full; the hub's log names every object that is held.")
	}
	fmt.Fprintln(table, "\nApply to the hub again whatever is to stay as it is on the members, and it leaves this list.\n"+
		"Then `celfed brake release --all` lets the hub do the rest.")
	return table.Flush()
}

func brakedNames(status v1alpha1.BrakeStatus) (names []string) {
	for _, member := range status.Engaged {
		names = append(names, member.Name)
	}
	return names
}

package members

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/membership"
)

// movePatience outlasts a Deployment's default progress deadline.
const movePatience = 11 * time.Minute

// LeaveCommand is `celfed leave`.
func LeaveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "leave NAME",
		Short: "Take a member out of the fleet",
		Long: `Moves the member's workloads to other members, then removes celfed's credentials and roles on both
sides, and the MemberCluster. If it stops half-way, run it again.

Once the move has begun it cannot be called off; "drain" can.`,
		Example: `  # Move everything away, then leave
  celfed leave eu-1 --context hub

  # Leave the copies running; joining again takes them back
  celfed leave eu-1 --context hub --keep

  # The cluster is gone
  celfed leave eu-1 --context hub --force`,
		Args: oneMember,
	}
	var opts membership.LeaveOptions
	cmd.Flags().BoolVar(&opts.Keep, "keep", false, "leave the copies on the member")
	cmd.Flags().BoolVar(&opts.Force, "force", false, "remove the member from the hub at once, without contacting it")
	cmd.Flags().DurationVar(&opts.Wait, "timeout", movePatience, "how long the workloads get to move away")
	clusters := addHubAndMemberContexts(cmd)

	return clusters.onHub(func(hub *rest.Config, args []string) error {
		opts.Name, opts.Progress = args[0], moveProgress(cmd.ErrOrStderr())
		var member *rest.Config
		var err error
		if !opts.Force {
			if member, err = clusters.member(opts.Name, hub); err != nil {
				return fmt.Errorf("%w (--force removes a member that is gone)", err)
			}
		}
		changes, err := membership.Leave(cmd.Context(), hub, member, opts)
		if err != nil {
			return membershipError(err)
		}
		if err := printChanges(cmd.OutOrStdout(), changes); err != nil {
			return err
		}
		if opts.Force {
			output.Warnf(cmd.ErrOrStderr(), "the cluster keeps its copies and celfed's role; if it comes back, `celfed leave %s` removes the role", opts.Name)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s left\n", output.Printable(opts.Name))
		return err
	})
}

func moveProgress(stderr io.Writer) func(int) {
	return func(remaining int) { fmt.Fprintf(stderr, "waiting for objects to move away: %d to go\n", remaining) }
}

package members

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/membership"
)

// CordonCommand is `celfed cordon`.
func CordonCommand() *cobra.Command {
	return withMemberEdit(func(ctx context.Context, hub *rest.Config, name string) (string, error) {
		return "cordoned", membership.Cordon(ctx, hub, name)
	}, &cobra.Command{
		Use:   "cordon NAME",
		Short: "Keep new copies from a member",
		Long:  `Taints the member celfed.io/cordoned:NoSchedule. What runs there stays, and is still updated.`,
		Example: `  # Before an upgrade
  celfed cordon eu-1`,
	})
}

// UncordonCommand is `celfed uncordon`.
func UncordonCommand() *cobra.Command {
	return withMemberEdit(func(ctx context.Context, hub *rest.Config, name string) (string, error) {
		return "uncordoned", membership.Uncordon(ctx, hub, name)
	}, &cobra.Command{
		Use:   "uncordon NAME",
		Short: "Let a cordoned or drained member have copies again",
		Long: `Removes the taints of cordon and drain. Full copies come back; divided replicas that moved away
do so only under rebalance: true.`,
		Example: `  # After the upgrade
  celfed uncordon eu-1`,
	})
}

// DrainCommand is `celfed drain`.
func DrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drain NAME",
		Short: "Move the copies off a member",
		Long: `Taints the member celfed.io/drained:NoExecute, and waits until its copies have moved away. Each goes
once its replacement is healthy. What cannot move is listed, with the reason.

A workload with volumes on the member stays, unless its policy says failover: Always. Finished Jobs stay too,
and are not waited for.`,
		Example: `  # Empty the member, and take it back into use later
  celfed drain eu-1
  celfed uncordon eu-1`,
	}
	var opts membership.DrainOptions
	cmd.Flags().DurationVar(&opts.Wait, "timeout", movePatience, "how long to wait for the copies to go; 0 does not wait")
	cmd.Flags().BoolVar(&opts.AbandonData, "abandon-data", false, "also move workloads away from their volumes; they start elsewhere on empty ones")
	return withMemberEdit(func(ctx context.Context, hub *rest.Config, name string) (string, error) {
		opts.Progress = moveProgress(cmd.ErrOrStderr())
		if err := membership.Drain(ctx, hub, name, opts); err != nil || opts.Wait > 0 {
			return "drained", err
		}
		return "is draining", nil
	}, cmd)
}

func withMemberEdit(edit func(context.Context, *rest.Config, string) (done string, err error), cmd *cobra.Command) *cobra.Command {
	clusters := addHubContext(cmd)
	cmd.Args = oneMember
	return clusters.onHub(func(hub *rest.Config, args []string) error {
		done, err := edit(cmd.Context(), hub, args[0])
		if err != nil {
			return membershipError(err)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), output.Printable(args[0]), done)
		return err
	})
}

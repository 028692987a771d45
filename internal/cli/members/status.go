package members

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/fleet/membership"
	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/live"
)

const troublesShown = 15

// StatusCommand is `celfed status`.
func StatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the members and the troubled Placements",
		Long: `Shows each member and, worst first, the Placements that are not scheduled, delivered or healthy.
Rollouts that have failed, are undone, are paused or wait for an approval are among them.
Last come those with copies that no policy puts where they are.
Then it lists what stays on the hub: the objects of kinds that are not federated, and those that no policy places.

The exit status is 1 if a member is not Ready, the brake is engaged, a policy selects an object of a kind that is not
federated, or a Placement has more wrong with it than being on its way. Replicas that have stayed short for
10 minutes are no longer on their way.`,
		Example: `  # The fleet on one screen
  celfed status --context hub`,
		Args: cobra.NoArgs,
	}
	format := output.AddFormatFlag(cmd, "table", "json")
	all := cmd.Flags().Bool("all", false, fmt.Sprintf("list every troubled Placement, not only the first %d, and every object that is not placed", troublesShown))
	patience := cmd.Flags().Duration("short-for", 10*time.Minute, "how long a workload may have too few ready replicas")
	clusters := addHubContext(cmd)

	return clusters.onHub(func(config *rest.Config, _ []string) error {
		overview, err := membership.ReadOverview(cmd.Context(), config, *patience)
		if err != nil {
			return membershipError(err)
		}
		unplaced := readUnplaced(cmd, config, overview.Hub)
		if *format == "json" {
			err = output.WriteJSON(cmd.OutOrStdout(), struct {
				membership.Overview
				Unplaced []output.UnplacedGroup `json:"unplaced"`
			}{overview, unplaced})
		} else if err = printOverview(cmd.OutOrStdout(), overview, *all); err == nil {
			err = printLeftOnHub(cmd.OutOrStdout(), overview.Policies, unplaced, *all)
		}
		unready := func(m membership.MemberOverview) bool {
			return !meta.IsStatusConditionTrue(m.Member.Status.Conditions, v1alpha1.ConditionReady)
		}
		if err == nil && (len(overview.Hub.Brake.Engaged) > 0 || len(overview.Policies) > 0 || slices.ContainsFunc(overview.Members, unready) || len(overview.Troubles) > 0 && !overview.Troubles[0].Passing) {
			return output.ErrFindings
		}
		return err
	})
}

func printOverview(w io.Writer, overview membership.Overview, all bool) error {
	described, table := overview.Hub, output.NewTable(w)
	fmt.Fprintln(table, output.Printable(fmt.Sprintf("Hub %s: celfed %s, Kubernetes %s", cmp.Or(described.PublicServer, described.Server), cmp.Or(described.Version, "devel"), described.KubernetesVersion)))
	braked := brakedNames(described.Brake)
	if len(braked) > 0 {
		fmt.Fprintln(table, "\nThe brake is engaged: members have copies that the hub does not remember writing. `celfed brake` says how to go on.")
	}
	if len(overview.Members) == 0 {
		fmt.Fprintln(table, "\nNo members; `celfed join` adds one.")
	} else {
		fmt.Fprintln(table, "\nMEMBER\tMODE\tSTATE\tVERSION\tREGION\tCPU\tMEMORY\tCOPIES")
	}
	var notes []string
	for _, m := range overview.Members {
		status := m.Member.Status
		state, note := memberState(m.Member)
		if slices.Contains(braked, m.Member.Name) {
			state += ",Braked"
		}
		if note != "" {
			notes = append(notes, output.Printable(m.Member.Name+": "+note))
		}
		output.Row(table, m.Member.Name, string(m.Member.Spec.Mode), state, cmp.Or(status.KubernetesVersion, "-"), cmp.Or(status.Properties[fleet.PropertyRegion], "-"),
			requestedShare(status, corev1.ResourceCPU), requestedShare(status, corev1.ResourceMemory), fmt.Sprint(m.Copies))
	}
	if len(notes) > 0 {
		fmt.Fprintf(table, "\n%s\n", strings.Join(notes, "\n"))
	}

	troubles := overview.Troubles
	fmt.Fprintf(table, "\nPlacements: %d, of which %d troubled\n", overview.Placements, len(troubles))
	if !all {
		troubles = troubles[:min(len(troubles), troublesShown)]
	}
	if len(troubles) > 0 {
		fmt.Fprintln(table, "\nOBJECT\tREASON\tMESSAGE")
	}
	for _, t := range troubles {
		output.Row(table, t.Object, t.Reason, t.Message)
	}
	if more := len(overview.Troubles) - len(troubles); more > 0 {
		fmt.Fprintf(table, "and %d more; --all lists them\n", more)
	}
	return table.Flush()
}

// memberState returns a few words, as kubectl has for a Node, and the message behind a bad one.
func memberState(member *v1alpha1.MemberCluster) (state, note string) {
	words := []string{"Ready"}
	ready := meta.FindStatusCondition(member.Status.Conditions, v1alpha1.ConditionReady)
	reported := meta.FindStatusCondition(member.Status.Conditions, fleet.ConditionReported)
	switch {
	case ready == nil:
		words[0] = "Unknown"
	case ready.Status != metav1.ConditionTrue:
		words[0], note = ready.Reason, ready.Message
	case reported != nil && reported.Status != metav1.ConditionTrue:
		note = "its report is incomplete: " + reported.Message
	}
	if member.DeletionTimestamp != nil {
		words = append(words, "Leaving")
	}
	if member.Spec.Paused {
		words = append(words, "Paused")
	}
	for _, taint := range member.Spec.Taints {
		word := cmp.Or(map[string]string{v1alpha1.CordonedTaintKey: "Cordoned", v1alpha1.DrainedTaintKey: "Drained"}[taint.Key], "Tainted")
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, ","), note
}

func requestedShare(status v1alpha1.MemberClusterStatus, name corev1.ResourceName) string {
	allocatable, requested := status.Allocatable[name], status.Requested[name]
	if allocatable.IsZero() {
		return "-"
	}
	total := fmt.Sprintf("%.0f", allocatable.AsApproximateFloat64())
	if name == corev1.ResourceMemory {
		total = fmt.Sprintf("%.0fGi", allocatable.AsApproximateFloat64()/(1<<30))
	}
	return fmt.Sprintf("%.0f%% of %s", 100*requested.AsApproximateFloat64()/allocatable.AsApproximateFloat64(), total)
}

// readUnplaced only warns if it fails, since the rest of the status needs far fewer permissions.
func readUnplaced(cmd *cobra.Command, config *rest.Config, described v1alpha1.HubStatus) []output.UnplacedGroup {
	if !slices.Contains(described.Controllers, hub.Scheduler) {
		return output.GroupUnplaced(nil)
	}
	read, err := live.Read(cmd.Context(), config, live.Options{Namespace: metav1.NamespaceDefault, Extensions: true})
	if err == nil && read.Namespace != "" {
		err = fmt.Errorf("%w the sources of every namespace", live.ErrForbidden)
	}
	if err != nil {
		output.Warnf(cmd.ErrOrStderr(), "the objects that no policy places are not listed: %v", err)
		return output.GroupUnplaced(nil)
	}
	return output.GroupUnplaced(read.Unplaced(cmd.Context(), described.Dedicated))
}

func printLeftOnHub(w io.Writer, policies []membership.Trouble, unplaced []output.UnplacedGroup, all bool) error {
	table := output.NewTable(w)
	if len(policies) > 0 {
		fmt.Fprintln(table, "\nPOLICY\tREASON\tMESSAGE")
	}
	for _, t := range policies {
		output.Row(table, t.Object, t.Reason, t.Message)
	}
	if len(unplaced) > 0 {
		fmt.Fprintln(table, "\nNot placed:")
	}
	for _, group := range unplaced {
		fmt.Fprintln(table, " ", group.Line(all))
	}
	return table.Flush()
}

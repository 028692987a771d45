package members

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/membership"
	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/live"
)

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

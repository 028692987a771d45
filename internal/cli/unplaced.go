package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet/membership"
	"github.com/celfed/celfed/internal/hub"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/live"
	"github.com/celfed/celfed/scheduler"
)

// unplacedGroup is the objects of one kind that stay on the hub for one reason.
type unplacedGroup struct {
	Kind    string   `json:"kind"`
	Names   []string `json:"names"`
	Message string   `json:"message"`
}

func groupUnplaced(unplaced []input.Unplaced) []unplacedGroup {
	groups := []unplacedGroup{}
	for _, u := range unplaced {
		key := scheduler.KeyOf(u.Document.Object)
		at := slices.IndexFunc(groups, func(g unplacedGroup) bool { return g.Kind == key.Kind && g.Message == u.Why })
		if at < 0 {
			at, groups = len(groups), append(groups, unplacedGroup{Kind: key.Kind, Message: u.Why})
		}
		groups[at].Names = append(groups[at].Names, strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
	}
	return groups
}

// objects names the first as messages do, and some or all of the others after it.
func (g unplacedGroup) objects(all bool) string {
	first, others := g.Kind+" "+g.Names[0], g.Names[1:]
	switch {
	case len(others) == 0:
		return first
	case all:
		return first + " (and " + strings.Join(others, ", ") + ")"
	default:
		return first + " (and " + someOf(others[:min(len(others), 3)], len(others), ", ") + ")"
	}
}

// readUnplaced only warns if it fails, since the rest of the status needs far fewer permissions.
func readUnplaced(cmd *cobra.Command, config *rest.Config, described v1alpha1.HubStatus) []unplacedGroup {
	if !slices.Contains(described.Controllers, hub.Scheduler) {
		return groupUnplaced(nil)
	}
	read, err := live.Read(cmd.Context(), config, live.Options{Namespace: metav1.NamespaceDefault, Extensions: true})
	if err == nil && read.Namespace != "" {
		err = fmt.Errorf("%w the sources of every namespace", live.ErrForbidden)
	}
	if err != nil {
		warnf(cmd.ErrOrStderr(), "the objects that no policy places are not listed: %v", err)
		return groupUnplaced(nil)
	}
	return groupUnplaced(read.Unplaced(cmd.Context(), described.Dedicated))
}

func printLeftOnHub(w io.Writer, policies []membership.Trouble, unplaced []unplacedGroup, all bool) error {
	table := newTable(w)
	if len(policies) > 0 {
		fmt.Fprintln(table, "\nPOLICY\tREASON\tMESSAGE")
	}
	for _, t := range policies {
		fmt.Fprintf(table, "%s\t%s\t%s\n", printable(t.Object), printable(t.Reason), printable(t.Message))
	}
	if len(unplaced) > 0 {
		fmt.Fprintln(table, "\nNot placed:")
	}
	for _, group := range unplaced {
		fmt.Fprintln(table, " ", printable(group.objects(all)+": "+group.Message))
	}
	return table.Flush()
}

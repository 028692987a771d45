package rollout

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
)

func historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List the revisions that are kept",
		Long: `Lists the revisions, the latest first: whether each was proven or undone, what it changed, and who approved it.
The change is the source's kubernetes.io/change-cause annotation, or else its images.`,
		Example: `  # What could web go back to?
  celfed rollout history deployment/web -n shop`,
	}
	return onSubject(cmd, func(ctx context.Context, s *subject) error {
		v, err := s.read(ctx)
		if err != nil {
			return err
		}
		if !s.json {
			return output.Failure(writeHistory(cmd.OutOrStdout(), v.objects, time.Now()))
		}
		type item struct {
			identity
			History []v1alpha1.RevisionStatus `json:"history"`
		}
		var items []item
		for _, o := range v.objects {
			items = append(items, item{o.identity(), append([]v1alpha1.RevisionStatus{}, o.rollout.History...)})
		}
		return output.Failure(writeItems(cmd.OutOrStdout(), items))
	})
}

func writeHistory(w io.Writer, objects []*object, now time.Time) error {
	table := output.NewTable(w)
	for i, o := range objects {
		if i > 0 {
			fmt.Fprintln(table)
		}
		fmt.Fprintf(table, "%s\nREVISION\tID\tAGE\tSTATE\tCHANGE\tAPPROVALS\n", output.Printable(o.String()))
		for _, r := range o.rollout.History {
			var approvals []string
			for _, approval := range r.Approvals {
				approvals = append(approvals, explain.Approval(approval))
			}
			output.Row(table, fmt.Sprint(r.Number), r.ID, duration.HumanDuration(now.Sub(r.Since.Time)), o.fateOf(r),
				cmp.Or(r.Change, "-"), cmp.Or(strings.Join(approvals, "; "), "-"))
		}
		for _, r := range o.rollout.History {
			if r.Undone != "" {
				fmt.Fprintln(table, output.Printable(fmt.Sprintf("Revision %d was undone: %s", r.Number, r.Undone)))
			}
		}
	}
	return table.Flush()
}

func (o *object) fateOf(r v1alpha1.RevisionStatus) string {
	words := []string{"Unproven"}
	if r.Undone != "" {
		words[0] = "Undone"
	} else if r.Proven {
		words[0] = "Proven"
	}
	if r.ID == o.delivers() {
		words = slices.Insert(words, 0, "Current")
	}
	return strings.Join(words, ",")
}

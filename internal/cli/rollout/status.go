package rollout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show how far a change has come, and what it waits for",
		Long: `Shows each stage with its clusters, the revision that they have, and what it waits for and until when.
Just after an apply, it waits until the hub has taken in the change.

The exit status is 1 if a rollout has failed or is undone, or if --watch runs out of time.`,
		Example: `  # What does web wait for?
  celfed rollout status deployment/web -n shop

  # In a pipeline: wait for all of a policy's objects
  celfed rollout status placementpolicy/staged -n shop --watch --timeout 2h`,
	}
	watches := cmd.Flags().BoolP("watch", "w", false, "print each change, until all is complete or something has failed or is undone")
	timeout := cmd.Flags().Duration("timeout", 0, "how long to watch; 0 is without limit")
	return onSubject(cmd, func(ctx context.Context, s *subject) error {
		if *watches {
			return s.watchStatus(ctx, *timeout)
		}
		v, err := s.read(ctx)
		if err != nil {
			return err
		}
		return output.Conclude(s.writeStatus(cmd.OutOrStdout(), v), slices.ContainsFunc(v.objects, (*object).hasFailed))
	})
}

func (o *object) hasFailed() bool {
	return !o.stale && (o.rollout.State == v1alpha1.RolloutFailed || o.rollout.State == v1alpha1.RolloutUndone)
}

func (o *object) isUnderway() bool { return o.stale || o.rollout.State != v1alpha1.RolloutComplete }

// settling is how long a watch reports no end. That covers the writes which leave no trace in a source's version,
// such as an edit to an override policy, and users who may not read the source.
func (s *subject) settling() time.Duration {
	if s.isPolicy() {
		return together // a new object can take as long to get its Placement
	}
	return 3 * time.Second
}

func (s *subject) watchStatus(ctx context.Context, timeout time.Duration) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	var shown []byte
	var result error
	began, settle := time.Now(), s.settling()
	changed := began
	err := s.follow(ctx, func(all view) bool {
		v, missing := s.withRollouts(all)
		if result = missing; missing != nil {
			return time.Since(changed) > catchUp || all.isCurrent() && time.Since(changed) > settle
		}
		if time.Since(began) < settle && !slices.ContainsFunc(v.objects, func(o *object) bool { return o.isUnderway() && !o.hasFailed() }) {
			return false // it may be the end of the change before
		}
		var text bytes.Buffer
		if result = s.writeStatus(&text, v); !bytes.Equal(text.Bytes(), shown) {
			if shown != nil && !s.json {
				fmt.Fprintln(s.cmd.OutOrStdout())
			}
			shown, changed = text.Bytes(), time.Now()
			_, result = s.cmd.OutOrStdout().Write(shown)
		}
		failed := slices.ContainsFunc(v.objects, (*object).hasFailed)
		ended := failed || all.isCurrent() && !slices.ContainsFunc(v.objects, (*object).isUnderway)
		if result != nil {
			return true
		}
		result = output.Conclude(nil, failed)
		return ended && time.Since(began) >= settle
	})
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the rollout of %s is not complete after %s", s.Key, timeout)
	}
	return cmp.Or(output.Failure(err), result)
}

// statusItem is one object in the JSON of status.
type statusItem struct {
	identity
	*v1alpha1.RolloutStatus
	// Stale says that all this is from before the latest write.
	Stale bool `json:"stale,omitempty"`
	// Revisions has the ID of each cluster's, where that is known.
	Revisions map[string]string `json:"revisions"`
}

type identity struct {
	v1alpha1.Target
	Namespace string `json:"namespace,omitempty"`
}

func (o *object) identity() identity { return identity{o.placement.Spec.Target, o.Namespace} }

func writeItems[T any](w io.Writer, items []T) error {
	return output.WriteJSON(w, map[string][]T{"items": append([]T{}, items...)})
}

func (s *subject) writeStatus(w io.Writer, v view) error {
	if s.json {
		var items []statusItem
		for _, o := range v.objects {
			items = append(items, statusItem{o.identity(), o.rollout, o.stale, o.revisionsByCluster()})
		}
		return writeItems(w, items)
	}
	table := output.NewTable(w)
	shown := v.objects
	if s.isPolicy() {
		fmt.Fprintln(table, "NAMESPACE\tOBJECT\tREVISION\tSTATE\tMESSAGE")
		for _, o := range v.objects {
			state, message := o.state()
			output.Row(table, cmp.Or(o.Namespace, "-"), o.Kind+"/"+o.Name, o.number(o.rollout.Revision), state, cmp.Or(message, "-"))
		}
		shown = slices.DeleteFunc(slices.Clone(shown), func(o *object) bool { return o.stale || !o.isUnderway() })
	}
	for _, o := range shown {
		if s.isPolicy() {
			fmt.Fprintln(table)
		}
		o.writeStages(table)
	}
	return table.Flush()
}

func (o *object) state() (state, message string) {
	if o.stale {
		return "Pending", o.whyStale()
	}
	return string(o.rollout.State), o.rollout.Message
}

func (o *object) revisionsByCluster() map[string]string {
	ids := map[string]string{}
	for _, entry := range o.placement.Status.Clusters {
		if entry.RevisionID != "" {
			ids[entry.Name] = entry.RevisionID
		}
	}
	return ids
}

// number is how a table shows a revision.
func (o *object) number(id string) string {
	if r := o.revision(id); r != nil {
		return fmt.Sprint(r.Number)
	}
	return "-"
}

func (o *object) writeStages(table io.Writer) {
	say := func(format string, args ...any) { fmt.Fprintln(table, output.Printable(fmt.Sprintf(format, args...))) }
	state, message := o.state()
	if o.stale || o.rollout.Revision == "" {
		say("%s is %s: %s", o.Key, state, message)
		return
	}
	say("%s", strings.TrimSuffix(fmt.Sprintf("%s, %s, is %s: %s", o.Key, o.describe(o.rollout.Revision), state, message), ": "))
	if len(o.rollout.Stages) > 0 {
		fmt.Fprintln(table, "\nSTAGE\tPOLICY\tCLUSTERS\tREVISION\tSTATE\tMESSAGE")
	}
	ids, asks := o.revisionsByCluster(), false
	for _, stage := range o.rollout.Stages {
		var numbers []string
		for _, cluster := range stage.Clusters {
			if number := o.number(ids[cluster]); !slices.Contains(numbers, number) {
				numbers = append(numbers, number)
			}
		}
		message := stage.Message
		if stage.Until != nil && !strings.Contains(message, "until") {
			message += ", until " + stage.Until.UTC().Format(time.RFC3339)
		}
		output.Row(table, cmp.Or(stage.Name, "(the rest)"), cmp.Or(stage.ClusterPolicy, "-"), cmp.Or(output.SomeOf(stage.Clusters, len(stage.Clusters), ","), "-"),
			cmp.Or(strings.Join(numbers, ","), "-"), string(stage.State), cmp.Or(message, "-"))
		asks = asks || stage.Asks != ""
	}
	if with := o.rollout.With; len(with) > 0 {
		var names []string
		for _, target := range with {
			names = append(names, target.Kind+"/"+target.Name)
		}
		fmt.Fprintln(table)
		say("It changed together with %s.", output.SomeOf(names, len(names), ", "))
	}
	if asks {
		fmt.Fprintln(table)
		say("To let it go on: celfed rollout approve %s --revision %s", o.argument(), o.delivers())
	}
}

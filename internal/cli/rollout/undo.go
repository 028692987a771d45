package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
)

func undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Deliver an earlier revision in place of the source's",
		Long: `Sends the clusters back to the last proven revision, without soaks, approvals or windows. The source stays as it is,
and the undo holds until the source changes, so applying the same manifest again does not bring the change back.

For a policy, it undoes the objects of the latest change: the one that changed last, and those that changed with it.`,
		Example: `  # Back to the last proven revision
  celfed rollout undo deployment/web -n shop --reason "checkout fails"

  # Which objects would go back?
  celfed rollout undo placementpolicy/staged -n shop --dry-run

  # Try the source's revision again
  celfed rollout undo deployment/web -n shop --cancel`,
	}
	to := cmd.Flags().String("to-revision", "", "the number or ID to go back to; one that was not proven passes the stages")
	cancels := cmd.Flags().Bool("cancel", false, "delete the undo, so that the source's revision is tried again")
	editing(cmd, true, func(ctx context.Context, e *edit) error {
		if err := e.refuseRevision("to-revision"); err != nil {
			return err
		}
		v, err := e.read(ctx)
		if err != nil {
			return err
		}
		undos, err := e.listActions(ctx, v1alpha1.ActionUndo)
		if err != nil {
			return err
		}
		if *cancels {
			e.cancelUndos(ctx, v, undos)
			return nil
		}
		return e.undoAll(ctx, v, undos, *to)
	})
	cmd.MarkFlagsMutuallyExclusive("cancel", "to-revision")
	cmd.MarkFlagsMutuallyExclusive("cancel", "reason")
	return cmd
}

// errNoWayBack is no failure for one of a policy's objects, since a change can add objects and run Jobs.
var errNoWayBack = errors.New("cannot be undone")

func (e *edit) undoAll(ctx context.Context, v view, undos actions, to string) error {
	pauses, err := e.listActions(ctx, v1alpha1.ActionPause)
	if err != nil {
		return err
	}
	objects, undone := v.objects, 0
	if e.isPolicy() {
		for _, o := range objects {
			if err := o.checkCurrent(); err != nil { // it could be the latest change
				return output.Failure(err)
			}
		}
		objects = latestChange(objects)
	}
	for _, o := range objects {
		target, err := o.undoTarget(to)
		if errors.Is(err, errNoWayBack) && e.isPolicy() {
			e.sayf("%v", err)
			continue
		}
		if e.fail(err) || !e.undo(ctx, o, target, to != "", undos[o.Key]) {
			continue
		}
		undone++
		if held := o.pauses(pauses, v1alpha1.PolicyReference{}); held != "" {
			e.sayf("%s goes back only when it is resumed: it is paused %s", o.Key, held)
		}
	}
	if undone == 0 && len(e.errs) == 0 {
		e.fail(fmt.Errorf("nothing in the latest change of %s %s has a revision to go back to", e.Kind, e.Name))
	}
	if undone > 0 && !e.isPolicy() {
		for _, other := range v.companionsOf(objects[0]) {
			if other.rollout.State != v1alpha1.RolloutUndone {
				e.sayf("%s changed together with it, and is not undone", other.Key)
			}
		}
	}
	return nil
}

// together is the most time between two edits of one change, with the hub's default quiet period. The status
// lists an object's companions only until it is complete.
const together = 10 * time.Second

// latestChange returns the object that changed last, and those that changed with it.
func latestChange(objects []*object) []*object {
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return len(o.rollout.History) == 0 })
	since := func(o *object) time.Time { return o.rollout.History[0].Since.Time }
	slices.SortStableFunc(objects, func(a, b *object) int { return since(b).Compare(since(a)) })
	n := min(1, len(objects))
	for n < len(objects) && since(objects[n-1]).Sub(since(objects[n])) <= together && since(objects[0]).Sub(since(objects[n])) <= 6*together {
		n++
	}
	change := slices.Clone(objects[:n])
	for _, o := range objects[n:] {
		if slices.ContainsFunc(objects[:n], func(later *object) bool { return later.changedWith(o) || o.changedWith(later) }) {
			change = append(change, o)
		}
	}
	slices.SortFunc(change, func(a, b *object) int { return a.Compare(b.Key) })
	return change
}

// undoTarget returns the revision that a name stands for, or by default the last proven one. That is nil if only
// the hub can tell, because an earlier undo may have gone further back.
func (o *object) undoTarget(name string) (*v1alpha1.RevisionStatus, error) {
	history := o.rollout.History
	runsToEnd := o.Group == "batch" && o.Kind == "Job" || slices.ContainsFunc(o.placement.Status.Clusters, func(c v1alpha1.CopyStatus) bool { return c.Run != "" })
	switch named := o.revision(name); {
	case o.stale:
		return nil, o.checkCurrent()
	case runsToEnd:
		return nil, fmt.Errorf("%s %w: a %s runs to an end, and going back would do its work again", o.Key, errNoWayBack, o.Kind)
	case len(history) < 2:
		return nil, fmt.Errorf("%s %w: it has no earlier revision", o.Key, errNoWayBack)
	case name == "":
	case named == nil:
		return nil, fmt.Errorf("%s has no revision %s; `celfed rollout history %s` lists them", o.Key, name, o.argument())
	case named.ID == o.rollout.Revision:
		return nil, fmt.Errorf("%s is the one that the source of %s has; --cancel ends an undo", o.describe(named.ID), o.Key)
	default:
		return named, nil
	}
	at := 1 + slices.IndexFunc(history[1:], func(r v1alpha1.RevisionStatus) bool { return r.Proven })
	if at == 0 {
		return nil, fmt.Errorf("%s %w: no earlier revision was proven; --to-revision can name one that was not", o.Key, errNoWayBack)
	}
	if slices.ContainsFunc(history[1:at], func(r v1alpha1.RevisionStatus) bool { return r.Undone != "" }) {
		return nil, nil
	}
	return &history[at], nil
}

// undo reports whether the object is undone now.
func (e *edit) undo(ctx context.Context, o *object, target *v1alpha1.RevisionStatus, named bool, earlier []*v1alpha1.RolloutAction) bool {
	from := o.describe(o.rollout.Revision)
	if has := o.rollout.UndoneTo; has != "" && (!named || has == target.ID) {
		e.sayf("%s: %s is undone to %s already", o.Key, from, o.describe(has))
		return true
	}
	spec := v1alpha1.RolloutActionSpec{Action: v1alpha1.ActionUndo, Revision: o.rollout.Revision}
	to := "the last proven revision"
	if target != nil {
		if spec.To, to = target.ID, o.describe(target.ID); !target.Proven {
			to += ", which is not proven, and so passes the stages"
		}
	}
	if !e.create(ctx, o, spec) {
		return false
	}
	e.sayf("%s: %s is undone to %s", o.Key, from, to)
	// The latest counts, but within a second that is chance. An automatic one also holds the object's companions.
	return e.remove(ctx, slices.DeleteFunc(earlier, func(a *v1alpha1.RolloutAction) bool { return a.Spec.Automatic }))
}

func (e *edit) cancelUndos(ctx context.Context, v view, undos actions) {
	for _, o := range v.objects {
		own := undos[o.Key]
		delete(undos, o.Key)
		if len(own) > 0 && e.remove(ctx, own) {
			e.sayf("%s: %s is tried again", o.Key, o.describe(o.rollout.Revision))
		}
		for _, other := range v.companionsOf(o) {
			spreading := slices.DeleteFunc(undos[other.Key], func(a *v1alpha1.RolloutAction) bool { return !a.Spec.Automatic })
			if delete(undos, other.Key); o.rollout.UndoneTo != "" && len(spreading) > 0 && e.remove(ctx, spreading) {
				e.sayf("%s, whose failure undid %s, is tried again with it", other.Key, o.Short())
			}
		}
	}
	if len(e.result.Deleted)+len(e.errs) == 0 {
		e.fail(fmt.Errorf("%s has no undo to cancel", e.Key))
	}
}

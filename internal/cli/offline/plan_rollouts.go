package offline

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/scheduler"
)

// plannedRollout is how a change to one object would go.
type plannedRollout struct {
	Object explain.Object `json:"object"`
	*explain.Rollout
}

func plannedRollouts(ctx context.Context, in *input.Input, plan *input.Plan, now time.Time) (all []plannedRollout) {
	if !slices.ContainsFunc(plan.Decisions, func(d scheduler.Decision) bool { return explain.MayRollOut(d, in.Actions) }) {
		return nil
	}
	explainer := explain.New(in, plan, now)
	for _, decision := range plan.Decisions {
		if rollout := explainer.Rollout(ctx, decision.Key); rollout != nil {
			all = append(all, plannedRollout{explain.ObjectOf(in.Lookup(decision.Key)), rollout})
		}
	}
	return all
}

// writeRollouts groups the objects of which the same would be said.
func writeRollouts(w io.Writer, colours output.Palette, rollouts []plannedRollout) {
	var texts []string
	names := map[string][]string{}
	for _, planned := range rollouts {
		var lines strings.Builder
		for _, line := range explain.Indented(1, explain.Layout{}.Rollout(planned.Rollout)) {
			fmt.Fprintln(&lines, colours.Line(line))
		}
		text := lines.String()
		if names[text] == nil {
			texts = append(texts, text)
		}
		names[text] = append(names[text], planned.Object.String())
	}
	for _, text := range texts {
		fmt.Fprintf(w, "\nRollout of %s\n%s", output.Printable(output.SomeOf(names[text], len(names[text]), ", ")), text)
	}
}

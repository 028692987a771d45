package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Rollout writes each rule with its stages, and then what would hold a change now.
func (l Layout) Rollout(r *Rollout) (lines []Line) {
	if r == nil {
		return nil
	}
	for _, rule := range r.Rules {
		lines = append(lines, Line{Text: strings.TrimSuffix(rule.From+": "+pace(rule.RolloutPace), ": "), Note: rule.Source.String()})
		for _, stage := range rule.Stages {
			lines = append(lines, Line{Depth: 1, Text: l.stage(stage, len(rule.Stages) == 1)})
			if stage.CannotProve != "" {
				lines = append(lines, Line{Depth: 2, Tone: Caution, Text: "cannot prove a change, since " + stage.CannotProve + ": later stages wait for an approval"})
			}
		}
		for _, w := range rule.Windows {
			lines = append(lines, Line{Depth: 1, Text: l.window(w)})
		}
	}
	for _, pause := range r.Pauses {
		lines = append(lines, Line{Tone: Caution, Label: "paused", Text: pause})
	}
	for _, closure := range r.Closed {
		until := "and no window is in sight"
		if !closure.Opens.IsZero() {
			until = "until " + closure.Opens.Format(time.RFC3339)
		}
		lines = append(lines, Line{Tone: Caution, Label: "closed", Text: "on " + l.Names(closure.Clusters) + ", " + until})
	}
	return lines
}

func pace(p v1alpha1.RolloutPace) string {
	var parts []string
	if p.MaxUnavailable != nil {
		parts = append(parts, fmt.Sprintf("%d at a time", *p.MaxUnavailable))
	}
	if p.Deadline != nil {
		parts = append(parts, "deadline "+brief(p.Deadline))
	}
	if p.OnFailure == v1alpha1.FailureUndo {
		parts = append(parts, "a failure is undone")
	}
	return strings.Join(parts, ", ")
}

func (l Layout) stage(stage Stage, isOnly bool) string {
	name := "stage " + stage.Name
	if stage.Name == "" && isOnly {
		name = "one stage"
	} else if stage.Name == "" {
		name = "the rest"
	}
	parts := []string{name + ": " + cmp.Or(l.Names(stage.Clusters), "no copy")}
	if stage.Approval {
		parts = append(parts, "needs an approval")
	}
	if stage.Soak != nil {
		parts = append(parts, "soaks "+brief(stage.Soak))
	}
	if stage.Deadline != nil {
		parts = append(parts, "deadline "+brief(stage.Deadline))
	}
	return strings.Join(parts, "; ")
}

func (l Layout) window(w v1alpha1.Window) string {
	parts := []string{"window:", string(w.Type)}
	if w.Duration != nil {
		parts = append(parts, fmt.Sprintf("%q for %s", w.Schedule, brief(w.Duration)))
	}
	for _, part := range [][2]string{{"from", w.Start}, {"to", w.End}, {"in", w.TimeZone}, {"on", l.Names(w.Clusters)}} {
		if part[1] != "" {
			parts = append(parts, part[:]...)
		}
	}
	return strings.Join(parts, " ")
}

// brief gives 30m for 30m0s.
func brief(d *v1alpha1.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Duration.Duration.String())
}

// Approval gives "production approved by ann".
func Approval(a v1alpha1.Approval) string {
	if a.Action == v1alpha1.ActionSkip {
		return a.Stage + " skipped by " + a.By
	}
	return a.Stage + " approved by " + a.By
}

// progress writes how far a rollout has come.
func (l Layout) progress(status *v1alpha1.RolloutStatus) []Line {
	if status == nil {
		return nil
	}
	tones := map[v1alpha1.RolloutState]Tone{v1alpha1.RolloutComplete: Good, v1alpha1.RolloutFailed: Bad, v1alpha1.RolloutUndone: Bad}
	head := Line{Tone: cmp.Or(tones[status.State], Caution), Label: string(status.State), Text: status.Message}
	if len(status.History) > 0 {
		head.Note = fmt.Sprintf("revision %d, %s", status.History[0].Number, status.Revision)
	}
	lines := []Line{head}
	for _, stage := range status.Stages {
		text := strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", cmp.Or(stage.Name, "the last stage"), stage.State, stage.Message), ": ")
		if stage.Until != nil && !strings.Contains(text, "until") {
			text += ", until " + stage.Until.UTC().Format(time.RFC3339)
		}
		lines = append(lines, Line{Depth: 1, Text: text, Note: stage.ClusterPolicy})
	}
	if at := slices.IndexFunc(status.History, func(r v1alpha1.RevisionStatus) bool { return r.ID == cmp.Or(status.UndoneTo, status.Revision) }); at >= 0 {
		for _, approval := range status.History[at].Approvals {
			lines = append(lines, Line{Depth: 1, Text: Approval(approval) + " at " + approval.At.UTC().Format(time.RFC3339)})
		}
	}
	n, more := l.Shown(len(status.With), 5, 1, "objects")
	for _, target := range status.With[:n] {
		lines = append(lines, Line{Depth: 1, Text: "changed together with " + target.Kind + " " + target.Name})
	}
	return append(lines, more...)
}

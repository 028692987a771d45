package explain

import (
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// Generation is an object's part in what GenerationPolicies do.
type Generation struct {
	// By names the policy that made the object, and For its triggers.
	By  string   `json:"by,omitempty"`
	For []string `json:"for,omitempty"`
	// Objects are generated for it.
	Objects []Generated `json:"objects,omitempty"`
}

// Generated is an object and the policy that made it.
type Generated struct {
	Object
	Policy string `json:"policy"`
}

// generationOf is nil for an object that has no such part.
func generationOf(in *input.Input, d *manifest.Document) *Generation {
	mark, generated := policies.MarkOf(d.Object)
	g := &Generation{By: mark.Policy}
	for _, trigger := range mark.Triggers {
		g.For = append(g.For, trigger.String())
	}
	for _, made := range in.GeneratedFor(d.Key()) {
		mark, _ := policies.MarkOf(made.Object)
		g.Objects = append(g.Objects, Generated{ObjectOf(made), mark.Policy})
	}
	if !generated && len(g.Objects) == 0 {
		return nil
	}
	return g
}

// noteTriggers words the members of a generated object, which no policy need have chosen.
func (r *Report) noteTriggers() {
	if r.Generation == nil || r.Generation.By == "" {
		return
	}
	for i := range r.Clusters {
		r.Clusters[i].noteTriggers()
	}
}

func (c *Cluster) noteTriggers() {
	if c.generated = true; c.Share == nil && c.Stage == "" && c.Message == "" {
		c.Message = "has none of its triggers"
	}
}

func (l Layout) generation(g *Generation) (lines []Line) {
	if g == nil {
		return nil
	}
	n, more := l.Shown(len(g.For), 4, 0, "triggers")
	for _, trigger := range g.For[:n] {
		lines = append(lines, Line{Tone: Good, Label: "made for", Text: trigger + " by GenerationPolicy " + g.By})
	}
	lines = append(lines, more...)
	n, more = l.Shown(len(g.Objects), 8, 0, "objects")
	for _, o := range g.Objects[:n] {
		lines = append(lines, Line{Tone: Good, Label: "gets    ", Text: o.String() + " from GenerationPolicy " + o.Policy, Note: o.Source.String()})
	}
	return append(lines, more...)
}

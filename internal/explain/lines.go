package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Line is one line of an explanation, for a terminal or a page to set. Its parts are users' text.
type Line struct {
	Depth int  `json:"depth,omitempty"`
	Tone  Tone `json:"tone,omitempty"`
	// Label takes the tone, or else Text does. Note is an aside, such as a file and line.
	Label string `json:"label,omitempty"`
	Text  string `json:"text,omitempty"`
	Note  string `json:"note,omitempty"`
	// Code says that Text is an expression, a value or a table's row.
	Code bool `json:"code,omitempty"`
}

// Tone is what a line means to its reader.
type Tone string

// The tones. A Heading starts a section.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Caution Tone = "caution"
	Faint   Tone = "faint"
	Heading Tone = "heading"
)

// Indented moves lines to the right.
func Indented(by int, lines []Line) []Line {
	for i := range lines {
		lines[i].Depth += by
	}
	return lines
}

// Layout says how much is written out. The zero value keeps every list short.
type Layout struct{ All bool }

// Shown returns how many of a list's n entries are written, and a line for the rest.
func (l Layout) Shown(n, most, depth int, noun string) (int, []Line) {
	if l.All || n <= most+1 {
		return n, nil
	}
	return most, []Line{{Depth: depth, Tone: Faint, Text: fmt.Sprintf("… and %d more %s", n-most, noun)}}
}

// Names lists the first few names, and counts them if there are more.
func (l Layout) Names(names []string) string {
	const most = 4
	if l.All || len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%d clusters (%s, …)", len(names), strings.Join(names[:most-1], ", "))
}

// Violations writes each violation with its causes.
func (l Layout) Violations(violations []Violation) []Line {
	var lines []Line
	for _, v := range violations {
		line := Line{Tone: Caution, Label: strings.ToUpper(string(v.Action)), Text: v.Policy + ": " + l.short(v.Message), Note: v.Source.String()}
		if v.Exception != "" {
			line.Tone, line.Label, line.Text = Good, "EXCUSED", line.Text+" (PolicyException "+v.Exception+")"
		} else if v.Action == v1alpha1.ActionDeny {
			line.Tone = Bad
		}
		if v.Needs != "" {
			line.Text = "needs " + v.Needs + ": " + line.Text
		}
		lines = append(append(lines, line), Indented(1, l.Causes(v.Causes))...)
	}
	return lines
}

// Causes writes each subexpression, and under it what it saw.
func (l Layout) Causes(causes []Cause) []Line {
	var lines []Line
	n, moreCauses := l.Shown(len(causes), 8, 0, "causes")
	for _, cause := range causes[:n] {
		outcome := "is " + cause.Result
		if cause.Error != "" {
			outcome = "fails: " + cause.Error
		}
		lines = append(lines, Line{Code: true, Text: l.short(cause.Expression) + "  " + outcome})
		n, more := l.Shown(len(cause.Facts), 6, 1, "values")
		for _, fact := range cause.Facts[:n] {
			lines = append(lines, Line{Depth: 1, Tone: Caution, Code: true, Text: l.short(fact.String()), Note: fact.Source.String()})
		}
		lines = append(lines, more...)
	}
	return append(lines, moreCauses...)
}

// Changes writes a diff.
func (l Layout) Changes(changes []Change) []Line {
	var lines []Line
	n, more := l.Shown(len(changes), 12, 0, "fields")
	for _, c := range changes[:n] {
		if c.From != "" {
			lines = append(lines, Line{Tone: Bad, Code: true, Text: "- " + c.Field + ": " + l.short(c.From)})
		}
		if c.To != "" {
			lines = append(lines, Line{Tone: Good, Code: true, Text: "+ " + c.Field + ": " + l.short(c.To)})
		}
	}
	return append(lines, more...)
}

// short takes the middle out of a long text.
func (l Layout) short(text string) string {
	const half = 130
	if runes := []rune(text); !l.All && len(runes) > 2*half+3 {
		return string(runes[:half]) + " … " + string(runes[len(runes)-half:])
	}
	return text
}

// Reason is the step that ruled a member out, and why: "Filter production: not among the policy's clusters".
func (c Cluster) Reason() string {
	if c.Stage == "" {
		return cmp.Or(c.Message, "not chosen, and no placed object there needs it")
	}
	return c.step() + ": " + c.Message
}

func (c Cluster) step() string { return strings.TrimSpace(string(c.Stage) + " " + c.Rule) }

// Evidence writes what is behind a member's rejection or hold.
func (l Layout) Evidence(c Cluster) []Line {
	if len(c.Violations) == 1 { // the reason has its policy and message
		return l.Causes(c.Violations[0].Causes)
	}
	return append(l.Causes(c.Causes), l.Violations(c.Violations)...)
}

// Amount is a share without its member's name: "6", "2-8", "2/40", or "" for a full copy.
func Amount(share *v1alpha1.ClusterShare) string {
	bare := *share
	bare.Name, bare.Hold, bare.Stays, bare.WithdrawAt = "", "", "", nil
	return strings.TrimPrefix(bare.String(), ":")
}

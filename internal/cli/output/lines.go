package output

import (
	"bufio"
	"io"
	"strings"

	"github.com/celfed/celfed/internal/explain"
)

// WriteLines sets an explanation for a terminal, or as plain text.
func WriteLines(w io.Writer, lines []explain.Line) error {
	buffered, colours := bufio.NewWriter(w), PaletteFor(w)
	for i, line := range lines {
		if line.Tone == explain.Heading && i > 0 {
			buffered.WriteByte('\n') //nolint:errcheck // Flush reports it
		}
		buffered.WriteString(colours.Line(line) + "\n") //nolint:errcheck // Flush reports it
	}
	return buffered.Flush()
}

// Line sets one line.
func (p Palette) Line(line explain.Line) string {
	var parts []string
	for _, part := range []string{line.Label, line.Text} {
		if part != "" {
			parts = append(parts, Printable(part))
		}
	}
	if code := toneCodes[line.Tone]; code != "" && len(parts) > 0 {
		parts[0] = p.paint(code, parts[0])
	}
	if line.Note != "" {
		parts = append(parts, " "+p.Faint("("+Printable(line.Note)+")"))
	}
	return strings.Repeat("  ", line.Depth) + strings.Join(parts, " ")
}

var toneCodes = map[explain.Tone]string{explain.Good: "32", explain.Caution: "33", explain.Bad: "31", explain.Faint: "02", explain.Heading: "01"}

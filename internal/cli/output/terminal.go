// Package output is how every command speaks: the -o flag, tables, colour, progress, diagnostics and exit statuses.
package output

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
)

// Printable makes users' text safe for one line or table cell of a terminal. Line breaks and tabs
// become spaces; escape sequences, direction overrides and other invisible characters are spelled out.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			safe.WriteByte(' ')
		case unicode.IsGraphic(r):
			safe.WriteRune(r)
		default:
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Palette colours text, or leaves it alone. The zero value leaves it alone.
// All its codes have one length, so a table column stays aligned if every cell of it is painted.
type Palette struct{ enabled bool }

// PaletteFor colours only a terminal, and not under NO_COLOR.
func PaletteFor(w io.Writer) Palette {
	return Palette{enabled: IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (p Palette) Good(text string) string    { return p.paint("32", text) }
func (p Palette) Caution(text string) string { return p.paint("33", text) }
func (p Palette) Bad(text string) string     { return p.paint("31", text) }
func (p Palette) Faint(text string) string   { return p.paint("02", text) }
func (p Palette) Plain(text string) string   { return p.paint("39", text) }

func (p Palette) paint(code, text string) string {
	if !p.enabled {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Row prints one row of a table, whose cells may be users' text.
func Row(table io.Writer, cells ...string) {
	for i := range cells {
		cells[i] = Printable(cells[i])
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
}

// NewTable aligns tab-separated cells as kubectl does. Pass users' text through Row or Printable, and Flush at the end.
func NewTable(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
}

// Counted gives "1 object" or "2 objects".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// MostListed keeps a row readable. The other formats list every cluster.
const MostListed = 8

// SomeOf joins the first few of total names, and counts the rest.
func SomeOf(names []string, total int, separator string) string {
	names = names[:min(len(names), MostListed)]
	if total > len(names) {
		return fmt.Sprintf("%s +%d more", strings.Join(names, separator), total-len(names))
	}
	return strings.Join(names, separator)
}

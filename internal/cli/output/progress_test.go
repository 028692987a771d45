package output

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/celfed/celfed/internal/explain"
)

func TestProgressShowsOnlyOnLongStepsAndLeavesNothing(t *testing.T) {
	for elapsed, want := range map[time.Duration]string{
		quietFor / 2:    "",
		3 * time.Second: "\r\x1b[K| planning (3s)\r\x1b[K",
	} {
		var terminal bytes.Buffer
		start, ticks := time.Now(), make(chan time.Time)
		stop := spin(&terminal, "planning", start, ticks)
		ticks <- start.Add(elapsed)
		if stop(); terminal.String() != want {
			t.Errorf("after %v: got %q, want %q", elapsed, &terminal, want)
		}
	}
}

func TestLinesKeepUsersTextInert(t *testing.T) {
	line := explain.Line{Depth: 1, Tone: explain.Bad, Label: "DENY", Text: "a\x1b[2J\nb", Note: "\r"}
	if got, want := (Palette{enabled: true}).Line(line), "  \x1b[31mDENY\x1b[0m a\\x1b[2J b  \x1b[02m(\\r)\x1b[0m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := (Palette{}).Line(line); strings.Contains(got, "\x1b") {
		t.Errorf("without colour: %q", got)
	}
}

package output

import (
	"os"
	"testing"
)

func TestColourNeedsATerminalAndNoObjection(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip(err)
	}
	defer terminal.Close()
	file, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, test := range []struct {
		stream         *os.File
		noColour, term string
		want           bool
	}{{terminal, "", "xterm", true}, {terminal, "1", "xterm", false}, {terminal, "", "dumb", false}, {file, "", "xterm", false}} {
		t.Setenv("NO_COLOR", test.noColour)
		t.Setenv("TERM", test.term)
		if got := PaletteFor(test.stream).enabled; got != test.want {
			t.Errorf("%s with NO_COLOR=%q and TERM=%s: colour is %t", test.stream.Name(), test.noColour, test.term, got)
		}
	}
}

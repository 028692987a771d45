package output

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"café 😀 'x' \\n":  "café 😀 'x' \\n",
		"a\tb\nc":         "a b c",
		"\x1b[2Jgone\r":   `\x1b[2Jgone\r`,
		"\u202etxt\u009b": `\u202etxt\u009b`,
		"\xff":            "\uFFFD",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestReport(t *testing.T) {
	a, b := errors.New("a"), errors.New("b\nmore")
	for _, test := range []struct {
		err    error
		status int
		stderr string
	}{
		{nil, 0, ""},
		{ErrFindings, 1, ""},
		{Failure(a), 1, "error: a\n"},
		{errors.Join(a, errors.Join(b)), 2, "error: a\nerror: b\n  more\n"},
		{fmt.Errorf("%w and %w", a, a), 2, "error: a and a\n"},
	} {
		var stderr bytes.Buffer
		if status := Report(&stderr, test.err); status != test.status || stderr.String() != test.stderr {
			t.Errorf("%v gave %d and %q, want %d and %q", test.err, status, &stderr, test.status, test.stderr)
		}
	}
}

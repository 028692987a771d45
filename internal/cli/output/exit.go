package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/engine"
)

// The exit statuses.
const (
	ExitOK          = 0
	ExitFailing     = 1   // the input was understood, and something is denied, unplaced, held or failing
	ExitBadInput    = 2   // bad input or usage; any plain error
	ExitInterrupted = 130 // as shells report SIGINT
)

// ErrFindings ends a run with status 1 and no message, for a verb that has printed what it found.
var ErrFindings = errors.New("something is denied, unplaced, held or failing")

// failureError marks an error that is not the fault of the input, such as a server that stopped.
type failureError struct{ error }

func (e failureError) Unwrap() error { return e.error }

// Failure makes err end the run with status 1 instead of 2. It passes nil through.
func Failure(err error) error {
	if err == nil {
		return nil
	}
	return failureError{err}
}

// Conclude ends a verb that has printed its result: an error in printing it comes before what it found.
func Conclude(err error, failing bool) error {
	if err == nil && failing {
		return ErrFindings
	}
	return Failure(err)
}

// Report prints err, a line for each error joined in it, and returns the exit status it stands for.
func Report(stderr io.Writer, err error) int {
	switch {
	case err == nil:
		return ExitOK
	case errors.Is(err, ErrFindings):
		return ExitFailing
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "interrupted")
		return ExitInterrupted
	}
	label := PaletteFor(stderr).Bad("error:")
	for _, cause := range causes(err) {
		lines := strings.Split(strings.TrimSpace(cause.Error()), "\n")
		fmt.Fprintln(stderr, label, Printable(lines[0]))
		for _, line := range lines[1:] {
			fmt.Fprintln(stderr, " ", Printable(line))
		}
	}
	if errors.As(err, &failureError{}) {
		return ExitFailing
	}
	return ExitBadInput
}

// causes undoes errors.Join. An error that adds text of its own stays whole.
func causes(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || err.Error() != errors.Join(joined.Unwrap()...).Error() {
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, causes(part)...)
	}
	return all
}

// Warnf prints a diagnostic that does not change the exit status.
func Warnf(stderr io.Writer, format string, args ...any) {
	fmt.Fprintln(stderr, PaletteFor(stderr).Caution("warning:"), Printable(fmt.Sprintf(format, args...)))
}

// PointAt shows under each of an expression's problems where it is.
func PointAt(expression string, err error) error {
	issues, ok := errors.AsType[engine.Issues](err)
	if !ok {
		return err
	}
	lines := strings.Split(expression, "\n")
	var errs []error
	for _, issue := range issues {
		message := issue.Message
		if issue.Line >= 1 && issue.Line <= len(lines) {
			message += "\n" + lines[issue.Line-1] + "\n" + strings.Repeat(" ", max(issue.Column-1, 0)) + "^"
		}
		errs = append(errs, errors.New(message))
	}
	return errors.Join(errs...)
}

// Complain prints a finding under a label of its own, such as "denied".
func Complain(stderr io.Writer, label, text string) {
	fmt.Fprintln(stderr, PaletteFor(stderr).Bad(label+":"), Printable(text))
}

// SeeHelp points an error of usage to the command's help.
func SeeHelp(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
}

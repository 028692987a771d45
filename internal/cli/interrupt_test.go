package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/celfed/celfed/internal/cli/output"
)

// stuckInput is a pipe that stays open: reading it interrupts the command, and never returns.
type stuckInput struct {
	interrupt func()
	released  <-chan struct{}
}

func (s stuckInput) Read([]byte) (int, error) {
	s.interrupt()
	<-s.released
	return 0, io.EOF
}

func TestOfflineCommandsStopAtTheFirstSignal(t *testing.T) {
	for _, line := range []string{"check -f -", "plan -f -", "eval true -f -", "explain deployment/web -f -", "convert -f -"} {
		ctx, interrupt := context.WithCancel(t.Context())
		streams := Streams{In: stuckInput{interrupt, t.Context().Done()}, Out: io.Discard, Err: io.Discard}
		if status := Run(ctx, strings.Fields("celfed "+line), streams); status != output.ExitInterrupted {
			t.Errorf("%s: exit status %d, want %d", line, status, output.ExitInterrupted)
		}
		interrupt()
	}
}

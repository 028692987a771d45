package output

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
)

// ShowProgress says on a terminal's stderr what a long step is doing, until stop is called.
// Nothing else may be printed meanwhile. A short step, or one whose stderr is no terminal, shows nothing.
func ShowProgress(cmd *cobra.Command, doing string) (stop func()) {
	if !IsTerminal(cmd.ErrOrStderr()) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	ticker := time.NewTicker(time.Second / 8)
	stopSpinning := spin(cmd.ErrOrStderr(), doing, time.Now(), ticker.C)
	return func() {
		ticker.Stop()
		stopSpinning()
	}
}

// quietFor is how long a step may take before it is worth a word.
const quietFor = time.Second / 2

func spin(w io.Writer, doing string, start time.Time, ticks <-chan time.Time) (stop func()) {
	const clearLine = "\r\x1b[K"
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for frame := 0; ; {
			select {
			case now := <-ticks:
				if elapsed := now.Sub(start); elapsed >= quietFor {
					fmt.Fprintf(w, "%s%c %s (%ds)", clearLine, `|/-\`[frame%4], doing, int(elapsed.Seconds()))
					frame++
				}
			case <-stopping:
				if frame > 0 {
					fmt.Fprint(w, clearLine)
				}
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

package upgrade

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/celfed/celfed/internal/cli"
)

const (
	recordings = "../../testdata/upgrade"

	// patience is spent only by tests that fail, so it allows for a very busy machine.
	patience     = 2 * time.Minute
	pollInterval = 100 * time.Millisecond
)

// TestMain is celfed itself when given a command, so that this build runs as a released one does.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(cli.Run(context.Background(), os.Args, cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
	}
	log.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

func thisBuild(t *testing.T) string {
	path, err := os.Executable()
	must(t, err)
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

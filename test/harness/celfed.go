package harness

import (
	"slices"
	"strings"

	"github.com/celfed/celfed/internal/cli"
)

// Celfed runs a command against the hub as its administrator, and returns all that it printed and its exit status.
func (s *Scenario) Celfed(args ...string) (output string, status int) {
	var printed strings.Builder
	argv := slices.Concat([]string{"celfed", args[0], "--kubeconfig", s.fleet.Kubeconfig(), "--request-timeout", "1m"}, args[1:])
	status = cli.Run(s.ctx, argv, cli.Streams{Out: &printed, Err: &printed})
	return printed.String(), status
}

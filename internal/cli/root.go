// Package cli holds celfed's commands and their output formats, a file per verb.
//
// A verb takes its streams and context from its cobra.Command. It writes results to stdout and
// diagnostics to stderr, and chooses the exit status by the error it returns (see exit.go).
package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// Streams are a run's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Run executes a command line, whose first element is the program's name, and returns the exit status.
func Run(ctx context.Context, argv []string, streams Streams) int {
	root := newRootCommand(argv[0])
	root.SetArgs(argv[1:])
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	addCobraCommands(root)
	return report(streams.Err, root.ExecuteContext(ctx))
}

func newRootCommand(program string) *cobra.Command {
	root := &cobra.Command{
		Use:   "celfed",
		Short: "CEL policies for fleets of Kubernetes clusters",
		Long: `celfed decides whether an object may exist, where it may run, and how much of it goes where.

Exit status: 0 when all is well; 1 when something is denied, unplaced, held or failing;
2 for bad input or usage.`,
		Example: `  # Validate manifests against the policies beside them
  celfed check -f policies/ -f manifests/`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
	})

	files := addGroup(root, "files", "Working with files:")
	files(newCheckCommand(), newPlanCommand())
	files(newTestCommand(), newEvalCommand())
	files(newConvertCommand())

	either := addGroup(root, "either", "Working with files or a fleet:")
	either(newExplainCommand(), newImpactCommand())
	stopAtOnce(root.Commands()) // those below have things to undo or finish

	fleet := addGroup(root, "fleet", "Working with a fleet:")
	fleet(newGetCommand(), newLogsCommand())
	fleet(newPinCommand())
	fleet(newImportCommand(), newBrakeCommand())
	fleet(newStatusCommand(), newJoinCommand(), newLeaveCommand(), newCordonCommand(), newUncordonCommand(), newDrainCommand(), newSyncCRDsCommand())

	servers := addGroup(root, "servers", "Servers:")
	servers(newHubCommand(), newAgentCommand(), newSandboxCommand())

	root.AddCommand(newVersionCommand())

	if strings.HasPrefix(filepath.Base(program), "kubectl-") {
		presentAsPlugin(root)
	}
	return root
}

// addGroup starts a section of the help text and returns the function that adds verbs to it.
func addGroup(root *cobra.Command, id, title string) func(...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	return func(verbs ...*cobra.Command) {
		for _, verb := range verbs {
			verb.GroupID = id
			root.AddCommand(verb)
		}
	}
}

// presentAsPlugin makes usage lines and examples read "kubectl celfed".
func presentAsPlugin(root *cobra.Command) {
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl celfed"}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Example = strings.NewReplacer("  celfed ", "  kubectl celfed ", "| celfed ", "| kubectl celfed ").Replace(cmd.Example)
	}
}

package cli

import "github.com/spf13/cobra"

// stopAtOnce has verbs that change no cluster return as soon as they are interrupted. Reading a pipe or
// computing in a library heeds no context, so the work is left to end with the process.
func stopAtOnce(verbs []*cobra.Command) {
	for _, verb := range verbs {
		stopAtOnce(verb.Commands())
		run := verb.RunE
		if run == nil {
			continue
		}
		verb.RunE = func(cmd *cobra.Command, args []string) error {
			done := make(chan error, 1)
			go func() { done <- run(cmd, args) }()
			select {
			case err := <-done:
				return err
			case <-cmd.Context().Done():
				return cmd.Context().Err()
			}
		}
	}
}

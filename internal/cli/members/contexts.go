// Package members holds the commands that look after a fleet's members and what runs on them.
package members

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/celfed/celfed/internal/cli/kubeconfig"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/membership"
)

// requestPatience is how long a server that does not answer holds up a command, unless --request-timeout says otherwise.
const requestPatience = 10 * time.Second

// contexts are the clusters that a membership command works on. kubectl's usual flags choose the hub.
type contexts struct {
	cmd                             *cobra.Command
	hubFlags                        *kubeconfig.Flags
	memberContext, memberKubeconfig string
}

func addHubContext(cmd *cobra.Command) *contexts {
	return &contexts{cmd: cmd, hubFlags: kubeconfig.AddFlags(cmd.Flags(), clientcmd.FlagNamespace)}
}

func addHubAndMemberContexts(cmd *cobra.Command) *contexts {
	c := addHubContext(cmd)
	cmd.Flags().StringVar(&c.memberContext, "member-context", "", "the member's kubeconfig context (default: NAME, or the current one of --member-kubeconfig)")
	cmd.Flags().StringVar(&c.memberKubeconfig, "member-kubeconfig", "", "the member's kubeconfig file (default: the hub's)")
	return c
}

func (c *contexts) hub() (*rest.Config, error) {
	config, err := c.hubFlags.Config()
	if err != nil {
		return nil, err
	}
	config.Timeout, config.WarningHandler = cmp.Or(config.Timeout, requestPatience), &kubeconfig.Warnings{To: c.cmd.ErrOrStderr()}
	return config, nil
}

// onHub has the command connect to the hub, and then run.
func (c *contexts) onHub(run func(hub *rest.Config, args []string) error) *cobra.Command {
	c.cmd.RunE = func(_ *cobra.Command, args []string) error {
		hub, err := c.hub()
		if err != nil {
			return err
		}
		return run(hub, args)
	}
	return c.cmd
}

// errNoMemberContext says that no flag names the member's context, and that none has its name.
var errNoMemberContext = errors.New("give --member-context or --member-kubeconfig")

// member takes the timeout and the handling of warnings from the hub's configuration.
func (c *contexts) member(name string, hub *rest.Config) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = cmp.Or(c.memberKubeconfig, c.hubFlags.Rules.ExplicitPath)
	file, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("the member's kubeconfig: %w", err)
	}
	chosen := cmp.Or(c.memberContext, name)
	if c.memberContext == "" && c.memberKubeconfig != "" && file.Contexts[name] == nil {
		chosen = file.CurrentContext
	}
	if file.Contexts[chosen] == nil {
		if c.memberContext == "" && c.memberKubeconfig == "" {
			return nil, fmt.Errorf("the kubeconfig has no context %q: %w", chosen, errNoMemberContext)
		}
		return nil, fmt.Errorf("the member's kubeconfig has no context %q", cmp.Or(chosen, name))
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, chosen, &clientcmd.ConfigOverrides{}, rules).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("the member's kubeconfig: %w", err)
	}
	config.Timeout, config.WarningHandler = hub.Timeout, hub.WarningHandler
	return config, nil
}

// membershipError gives what was refused before it began the status of bad input.
func membershipError(err error) error {
	if errors.As(err, &membership.RefusedError{}) {
		return err
	}
	return output.Failure(err)
}

// oneMember is the argument check of the commands that take a member's name.
func oneMember(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return output.SeeHelp(cmd, errors.New("give one member's name"))
	}
	return nil
}

func printChanges(w io.Writer, changes []membership.Change) error {
	table := output.NewTable(w)
	for _, change := range changes {
		fmt.Fprintf(table, "%s\t%s\t%s\n", change.Side, change.Verb, output.Printable(change.Object))
	}
	return table.Flush()
}

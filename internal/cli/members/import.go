package members

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/internal/cli/offline"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/importer"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
)

const (
	importRequestTimeout = time.Minute
	importedAtOnce       = 8
)

type importOptions struct {
	kubeconfig, selector, placements string
	contexts, paths                  []string
	allNamespaces                    bool
	scope                            importer.Scope
}

// ImportCommand is `celfed import`.
func ImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [MEMBER=]CONTEXT... (-n NAMESPACE | -A)",
		Short: "Describe what already runs on members, so that a hub can adopt it",
		Long: `Import reads members through their kubeconfig contexts, and writes to none. It prints a source for each
object, overrides for what differs, preferences that give each member the replicas it has, placement
policies that adopt, and each Namespace with the permission to take over the members' own. Applying that to
the hub restarts no Pod and moves no replica.

The output is planned first, and an object that a hub would change is left out and named. Pass the hub's
policies, Namespaces, MemberClusters, FederatedTypes and CRDs with -f to have them count.

Exit status: 0 when everything was imported; 1 when something was left out or a member cannot be read;
2 for bad usage.`,
		Example: `  # Hand a namespace over to the hub
  celfed import eu-1 us-1 -n shop > shop.yaml
  kubectl apply --server-side -f shop.yaml

  # A context that is named differently from its MemberCluster
  celfed import eu-1=admin@frankfurt us-1=admin@ohio -n shop -l app=web

  # See what other policies would move
  celfed import eu-1 us-1 -n shop --placements running.yaml > shop.yaml
  celfed plan -f fleet/ -f shop.yaml -f running.yaml`,
	}
	o, flags := &importOptions{}, cmd.Flags()
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "path to the kubeconfig that has the members' contexts")
	flags.StringArrayVar(&o.contexts, "context", nil, "a member's context, as `[MEMBER=]CONTEXT` (repeatable; bare arguments work too)")
	flags.StringSliceVarP(&o.scope.Namespaces, "namespace", "n", nil, "namespace to import (repeatable)")
	flags.BoolVarP(&o.allNamespaces, "all-namespaces", "A", false, "import every namespace but kube-* and celfed's own")
	flags.StringVarP(&o.selector, "selector", "l", "", "import only the objects that match a label selector")
	flags.BoolVar(&o.scope.Secrets, "secrets", false, "import Secrets too, which prints their values")
	flags.StringArrayVarP(&o.paths, "filename", "f", nil, "what the hub has: policies, Namespaces, MemberClusters, FederatedTypes and CRDs (repeatable)")
	flags.StringVar(&o.placements, "placements", "", "write where everything runs to `FILE` (- for stdout), as previous state for plan and impact")
	cmd.MarkFlagsOneRequired("namespace", "all-namespaces")
	cmd.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
	cmd.RunE = o.run
	return cmd
}

func (o *importOptions) run(cmd *cobra.Command, args []string) (err error) {
	if o.scope.Selector, err = labels.Parse(o.selector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	if !o.allNamespaces && len(o.scope.Namespaces) == 0 {
		return errors.New("--namespace is empty")
	}
	for _, namespace := range o.scope.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("--namespace: %q is not a valid namespace name", namespace)
		}
	}
	configs, err := memberConfigs(o.kubeconfig, append(o.contexts, args...))
	if err != nil {
		return err
	}
	hub, err := offline.Load(cmd, o.paths)
	if err != nil {
		return err
	}
	running, err := o.read(cmd, hub, configs)
	if err != nil {
		return output.Failure(err)
	}
	result, err := importer.Import(cmd.Context(), hub, running, time.Now())
	if err != nil {
		return output.Failure(err)
	}
	if err := o.write(cmd, result); err != nil {
		return output.Failure(err)
	}
	return o.summarise(cmd, result)
}

// memberConfigs resolves [MEMBER=]CONTEXT arguments, by member.
func memberConfigs(kubeconfig string, contexts []string) (map[string]*rest.Config, error) {
	if len(contexts) == 0 {
		return nil, errors.New("name the kubeconfig context of at least one member")
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	loaded, err := rules.Load()
	if err != nil {
		return nil, err
	}
	configs := map[string]*rest.Config{}
	for _, argument := range contexts {
		member, name, renamed := strings.Cut(argument, "=")
		if !renamed {
			name = member
		}
		switch {
		case loaded.Contexts[name] == nil:
			return nil, fmt.Errorf("the kubeconfig has no context %q", name)
		case len(validation.IsDNS1123Subdomain(member)) > 0:
			return nil, fmt.Errorf("%q cannot be the name of a MemberCluster: write MEMBER=%s", member, name)
		case configs[member] != nil:
			return nil, fmt.Errorf("the member %s is named twice", member)
		}
		config, err := clientcmd.NewNonInteractiveClientConfig(*loaded, name, &clientcmd.ConfigOverrides{}, rules).ClientConfig()
		if err != nil {
			return nil, fmt.Errorf("context %s: %w", name, err)
		}
		config.Timeout, config.QPS, config.WarningHandler = importRequestTimeout, -1, rest.NoWarnings{}
		configs[member] = config
	}
	return configs, nil
}

// read fails if any member does, since the others alone would give a total that is too low.
func (o *importOptions) read(cmd *cobra.Command, hub *input.Input, configs map[string]*rest.Config) (map[string][]*unstructured.Unstructured, error) {
	var lock sync.Mutex
	running := map[string][]*unstructured.Unstructured{}
	group, ctx := errgroup.WithContext(cmd.Context())
	group.SetLimit(importedAtOnce)
	for name, config := range configs {
		group.Go(func() error {
			var objects []*unstructured.Unstructured
			member, err := client.New(config, client.Options{})
			if err == nil {
				objects, err = importer.Read(ctx, member, hub.Set, o.scope)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			lock.Lock()
			defer lock.Unlock()
			if running[name] = objects; output.IsTerminal(cmd.ErrOrStderr()) {
				fmt.Fprintf(cmd.ErrOrStderr(), "read %s (%d of %d)\n", name, len(running), len(configs))
			}
			return nil
		})
	}
	return running, group.Wait()
}

func (o *importOptions) write(cmd *cobra.Command, result *importer.Result) error {
	var objects, placements bytes.Buffer
	for _, object := range result.Objects {
		if err := manifest.Write(&objects, object); err != nil {
			return err
		}
	}
	for _, placement := range result.Placements {
		if err := manifest.Write(&placements, placement); err != nil {
			return err
		}
	}
	if o.placements == "-" {
		objects.Write(placements.Bytes())
	} else if o.placements != "" {
		if err := os.WriteFile(o.placements, placements.Bytes(), 0o666); err != nil {
			return fmt.Errorf("--placements: %w", err)
		}
	}
	_, err := objects.WriteTo(cmd.OutOrStdout())
	return err
}

func (o *importOptions) summarise(cmd *cobra.Command, result *importer.Result) error {
	stderr := cmd.ErrOrStderr()
	for _, omission := range result.Passed {
		output.Warnf(stderr, "%s", omission)
	}
	for _, omission := range result.Refused {
		output.Complain(stderr, "not imported", omission.String())
	}
	switch {
	case len(result.Refused) > 0:
		return output.ErrFindings
	case len(result.Placements) == 0:
		return output.Failure(errors.New("nothing to import: no object matches, apart from what celfed manages already or never places"))
	case o.scope.Secrets:
		fmt.Fprintln(stderr, "imported", output.Counted(len(result.Placements), "object"))
	default:
		fmt.Fprintln(stderr, "imported", output.Counted(len(result.Placements), "object")+"; Secrets were not read (see --secrets)")
	}
	return nil
}

// Package kubeconfig gives commands kubectl's flags for reaching a server, and its way with kinds and warnings.
package kubeconfig

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/celfed/celfed/internal/cli/output"
)

// ErrNoHub says that nothing names a hub.
var ErrNoHub = fmt.Errorf("no hub to connect to: give --kubeconfig, or set %s", clientcmd.RecommendedConfigPathEnvVar)

// Flags are kubectl's flags for reaching the hub. They come from client-go rather than
// cli-runtime, which would link kustomize in and guess at localhost:8080 when nothing is configured.
type Flags struct {
	Rules     *clientcmd.ClientConfigLoadingRules
	Overrides clientcmd.ConfigOverrides
}

// AddFlags leaves out the named flags, and those that the command has already.
func AddFlags(flags *pflag.FlagSet, without ...string) *Flags {
	f := &Flags{Rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.StringVar(&f.Rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file")
	clientcmd.BindOverrideFlags(&f.Overrides, all, clientcmd.RecommendedConfigOverrideFlags(""))
	without = append(without, clientcmd.FlagUsername, clientcmd.FlagPassword) // API servers no longer take them
	all.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(without, flag.Name) && flags.Lookup(flag.Name) == nil {
			flags.AddFlag(flag)
		}
	})
	return f
}

func (f *Flags) loader() clientcmd.ClientConfig {
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(f.Rules, &f.Overrides)
}

// Config falls back on a Pod's ServiceAccount, and gives ErrNoHub if there is none either.
func (f *Flags) Config() (*rest.Config, error) {
	config, err := f.loader().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, ErrNoHub
	}
	return config, err
}

// Namespace is that of -n, or else the context's.
func (f *Flags) Namespace() (string, error) {
	namespace, _, err := f.loader().Namespace()
	return namespace, err
}

// DiscoverKinds resolves kinds as kubectl does, with short names, and expands categories such as "all".
func DiscoverKinds(config *rest.Config) (meta.RESTMapper, restmapper.CategoryExpander, error) {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, nil, err
	}
	cached := memory.NewMemCacheClient(server)
	kinds := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(cached), cached, nil)
	return kinds, restmapper.NewDiscoveryCategoryExpander(cached), nil
}

// Warnings prints each of the servers' warnings once.
type Warnings struct {
	To   io.Writer
	mu   sync.Mutex
	seen map[string]bool
}

func (w *Warnings) HandleWarningHeader(_ int, _, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	if text != "" && !w.seen[text] {
		w.seen[text] = true
		output.Warnf(w.To, "%s", text)
	}
}

package offline

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/live"
	"github.com/celfed/celfed/internal/manifest"
)

// peekFiles reads for a completion, which has nowhere to report problems and must leave stdin alone.
func peekFiles(cmd *cobra.Command, paths []string) []*manifest.Document {
	documents, _ := manifest.Read(cmd.Context(), paths, strings.NewReader(""))
	return documents
}

// peek is peekFiles or, without paths, the hub's members and Placements.
func (f *hubInputFlags) peek(cmd *cobra.Command, paths []string) []*manifest.Document {
	if len(paths) > 0 {
		return peekFiles(cmd, paths)
	}
	config, err := f.connect(cmd)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	return live.Peek(ctx, config, f.options.Namespace)
}

func (o *explainOptions) completeObjects(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return referencesOf(o.peek(cmd, o.paths)), cobra.ShellCompDirectiveNoFileComp
}

// completeFlags has flags offer the words that a function finds.
func completeFlags(cmd *cobra.Command, words func(args []string) []string, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			return words(args), cobra.ShellCompDirectiveNoFileComp
		}))
	}
}

// referencesOf lists the ordinary objects, and the targets of Placements, as KIND/NAME.
func referencesOf(documents []*manifest.Document) []string {
	var references []string
	for _, d := range documents {
		kind, name := d.Object.GetKind(), d.Object.GetName()
		if d.Object.GroupVersionKind().Group == v1alpha1.Group {
			target, _, _ := unstructured.NestedStringMap(d.Object.Object, "spec", "target")
			kind, name = target["kind"], target["name"]
		}
		if name != "" {
			references = append(references, output.Printable(strings.ToLower(kind)+"/"+name))
		}
	}
	slices.Sort(references)
	return slices.Compact(references)
}

func membersOf(documents []*manifest.Document) []string {
	var names []string
	for _, d := range documents {
		if d.Object.GetKind() == "MemberCluster" {
			names = append(names, output.Printable(d.Object.GetName()))
		}
	}
	return names
}

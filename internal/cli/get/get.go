// Package get holds the commands that read the members through the fleet API: get and logs.
package get

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/celfed/celfed/internal/cli/output"
)

// Command is `celfed get`.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get TYPE[,TYPE...] [NAME...] | TYPE/NAME...",
		Short: "List objects on every member",
		Long: `Get reads the members through the fleet API, with your roles on the hub. It uses the kubeconfig's
context "fleet" unless --context names another. NAME@CLUSTER is a name on one member.

A table of workloads ends with the totals of each that is on several members.
A member that does not answer is named in a warning.`,
		Example: `  # Every Pod of the fleet
  celfed get pods -A

  # One Deployment, wherever it runs
  celfed get deployment web -n shop -o wide

  # Pods in Europe that run an unpinned image
  celfed get pods -A --where "cluster.labels.region == 'eu' && containers.exists(c, !c.image.contains('@'))"`,
		Args: cobra.MinimumNArgs(1),
	}
	out := addListingFlags(cmd)
	watches := cmd.Flags().BoolP("watch", "w", false, "after listing, print changes")
	ignoreMissing := cmd.Flags().Bool("ignore-not-found", false, "a name that no member has is not an error")
	flags := addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.compile(cmd.OutOrStdout(), *watches); err != nil {
			return err
		}
		c, err := flags.connect(cmd)
		if err != nil {
			return err
		}
		targets, err := c.parseWanted(args)
		if err != nil {
			return err
		}
		if *watches {
			return c.follow(cmd.Context(), targets, out)
		}
		return c.show(cmd, targets, out, *ignoreMissing)
	}
	return cmd
}

func (c *fleetClient) show(cmd *cobra.Command, targets []wanted, out *listing, ignoreMissing bool) error {
	var missing []error
	for _, target := range targets {
		if err := out.begin(target, targets, c.allNamespaces); err != nil {
			return err
		}
		before := out.count
		if _, err := c.list(cmd.Context(), target, out.include(), out.add); err != nil {
			return err
		}
		if target.name != "" && out.count == before && !ignoreMissing {
			missing = append(missing, apierrors.NewNotFound(target.Resource.GroupResource(), target.name))
		}
	}
	switch {
	case out.count > 0:
	case len(missing) > 0, ignoreMissing:
		return output.Failure(errors.Join(missing...))
	case out.document == nil:
		fmt.Fprintln(cmd.ErrOrStderr(), "No resources found")
	}
	return output.Failure(errors.Join(append(missing, out.end(len(targets) == 1 && targets[0].name != ""))...))
}

func (c *fleetClient) parseWanted(args []string) ([]wanted, error) {
	var pairs [][2]string
	if strings.Contains(args[0], "/") {
		for _, arg := range args {
			kind, name, _ := strings.Cut(arg, "/")
			if name == "" {
				return nil, fmt.Errorf("%q is not TYPE/NAME", arg)
			}
			pairs = append(pairs, [2]string{kind, name})
		}
	} else {
		names := args[1:]
		if len(names) == 0 {
			names = []string{""}
		}
		for _, kind := range c.expand(strings.Split(args[0], ",")) {
			for _, name := range names {
				pairs = append(pairs, [2]string{kind, name})
			}
		}
	}
	targets := make([]wanted, len(pairs))
	for i, pair := range pairs {
		mapping, err := c.resolve(pair[0])
		if err != nil {
			return nil, err
		}
		targets[i] = wanted{mapping, pair[1]}
	}
	return targets, nil
}

// expand replaces each category, such as "all", with its types.
func (c *fleetClient) expand(kinds []string) (types []string) {
	for _, kind := range kinds {
		resources, isCategory := c.categories.Expand(kind)
		if !isCategory {
			types = append(types, kind)
		}
		// A type is listed once for each of its versions.
		names := sets.New[string]()
		for _, resource := range resources {
			names.Insert(resource.String())
		}
		types = append(types, sets.List(names)...)
	}
	return types
}

// follow lists, then prints changes until it is interrupted. When a member's history is lost, it lists again.
func (c *fleetClient) follow(ctx context.Context, targets []wanted, out *listing) error {
	if len(targets) > 1 {
		return errors.New("--watch takes one type, and at most one name")
	}
	w := targets[0]
	if err := out.begin(w, targets, c.allNamespaces); err != nil {
		return err
	}
	version, err := c.list(ctx, w, out.include(), out.add)
	if err := errors.Join(err, out.finish(true)); err != nil {
		return err
	}
	for {
		stream, err := c.table(w, out.include()).Param("watch", "true").Param("resourceVersion", version).Stream(ctx)
		if err == nil {
			err = c.printEvents(ctx, stream, &version, out)
			stream.Close()
		}
		if apierrors.IsResourceExpired(err) {
			version = ""
		} else if err != nil {
			return output.Failure(err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func (c *fleetClient) printEvents(ctx context.Context, stream io.Reader, version *string, out *listing) error {
	var columns []metav1.TableColumnDefinition
	for events := json.NewDecoder(stream); ; {
		var event metav1.WatchEvent
		if events.Decode(&event) != nil {
			return nil //nolint:nilerr // however a stream ends, it is resumed
		}
		if watch.EventType(event.Type) == watch.Error {
			var status apierrors.StatusError
			return errors.Join(json.Unmarshal(event.Object.Raw, &status.ErrStatus), &status)
		}
		var table metav1.Table
		if err := json.Unmarshal(event.Object.Raw, &table); err != nil {
			return err
		}
		if len(table.ColumnDefinitions) > 0 {
			columns = table.ColumnDefinitions
		}
		*version, table.ColumnDefinitions = table.ResourceVersion, columns
		if err := errors.Join(c.sift(ctx, &table), out.add(&table), out.finish(true)); err != nil {
			return err
		}
	}
}

package members

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/kubeconfig"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/propagation"
	"github.com/celfed/celfed/policies"
)

// PinCommand is `celfed pin`.
func PinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin KIND/NAME",
		Short: "Turn an object's current decision into a hand-written Placement",
		Long: `Copies the clusters, replica counts and overrides that the policies now give an object into a
hand-written Placement and Override. Those win over policies and outlive them. No copy changes.

A pinned object no longer fails over, and divided counts no longer follow its own. It still passes
the gate. Delete the Placement to hand it back to the policies.`,
		Example: `  # Keep web as it is, then remove the preference that divided it
  celfed pin deployment/web -n shop
  kubectl delete replicaschedulingpreference by-size -n shop

  # Write the objects to a file instead
  celfed pin deployment/web -n shop --dry-run > web-placement.yaml`,
		Args: cobra.ExactArgs(1),
	}
	name := cmd.Flags().String("name", "", "name of the Placement and Override (default: NAME-KIND-pinned)")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the objects as YAML, and create nothing")
	connection := kubeconfig.AddFlags(cmd.Flags())

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, key, err := connectForPin(connection, args[0])
		if err != nil {
			return err
		}
		pinned, err := propagation.Pin(cmd.Context(), hub, key, *name)
		if errors.Is(err, propagation.ErrAlreadyPinned) {
			output.Warnf(cmd.ErrOrStderr(), "%v", err)
			return nil
		}
		if err != nil {
			return output.Failure(err)
		}
		if *dryRun {
			return printPinned(cmd, pinned)
		}
		if err := createAll(cmd.Context(), hub, pinned); err != nil {
			return output.Failure(err)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is pinned by Placement %s\n", output.Printable(key.String()), pinned[len(pinned)-1].GetName())
		return err
	}
	return cmd
}

// connectForPin resolves KIND/NAME as kubectl does, with short names and groups.
func connectForPin(connection *kubeconfig.Flags, reference string) (client.Client, policies.Key, error) {
	resource, name, _ := strings.Cut(reference, "/")
	if resource == "" || name == "" {
		return nil, policies.Key{}, fmt.Errorf("%q is not KIND/NAME, such as deployment/web", reference)
	}
	config, err := connection.Config()
	if err != nil {
		return nil, policies.Key{}, err
	}
	mapper, _, err := kubeconfig.DiscoverKinds(config)
	if err != nil {
		return nil, policies.Key{}, err
	}
	kind, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(resource)).WithVersion(""))
	if meta.IsNoMatchError(err) {
		return nil, policies.Key{}, fmt.Errorf("the hub has no kind %q", resource)
	} else if err != nil {
		return nil, policies.Key{}, output.Failure(err)
	}
	mapping, err := mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, policies.Key{}, output.Failure(err)
	}
	key := policies.Key{Group: kind.Group, Kind: kind.Kind, Name: name}
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		key.Namespace, err = connection.Namespace()
	}
	scheme := runtime.NewScheme()
	if err := cmp.Or(err, v1alpha1.AddToScheme(scheme), corev1.AddToScheme(scheme)); err != nil {
		return nil, key, err
	}
	hub, err := client.New(config, client.Options{Scheme: scheme})
	return hub, key, err
}

func printPinned(cmd *cobra.Command, objects []client.Object) error {
	var documents []string
	for _, obj := range objects {
		if _, secret := obj.(*corev1.Secret); secret {
			output.Warnf(cmd.ErrOrStderr(), "the Secret %s, which holds the overrides, is not printed", obj.GetName())
			continue
		}
		text, err := yaml.Marshal(obj)
		if err != nil {
			return err
		}
		documents = append(documents, string(text))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(documents, "---\n"))
	return err
}

// createAll creates every object or none.
func createAll(ctx context.Context, hub client.Client, objects []client.Object) error {
	for i, obj := range objects {
		if err := hub.Create(ctx, obj); err != nil {
			for _, made := range slices.Backward(objects[:i]) {
				err = errors.Join(err, hub.Delete(context.WithoutCancel(ctx), made))
			}
			return err
		}
	}
	return nil
}

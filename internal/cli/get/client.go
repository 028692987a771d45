package get

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/cli/kubeconfig"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/view"
	"github.com/celfed/celfed/internal/sandbox"
	"github.com/celfed/celfed/policies"
)

// fleetFlags choose objects through the fleet API.
type fleetFlags struct {
	connection    *kubeconfig.Flags
	clusters      []string
	selector      string
	fieldSelector string
	where         string
	allNamespaces bool
}

func addFleetFlags(cmd *cobra.Command) *fleetFlags {
	f, flags := &fleetFlags{}, cmd.Flags()
	flags.StringSliceVar(&f.clusters, "cluster", nil, "only this member (repeatable)")
	flags.StringVarP(&f.selector, "selector", "l", "", "label selector")
	flags.StringVar(&f.fieldSelector, "field-selector", "", "field selector")
	flags.StringVar(&f.where, "where", "", "CEL expression over object, podSpec, containers and cluster")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "look in every namespace")
	f.connection = kubeconfig.AddFlags(flags)
	return f
}

// fleetClient reads the objects that the flags choose.
type fleetClient struct {
	*fleetFlags
	core      *corev1client.CoreV1Client
	namespace string
	among     labels.Selector // what --cluster adds to labels
	labels    labels.Selector
	fields    fields.Selector

	kinds      meta.RESTMapper
	categories restmapper.CategoryExpander
	// undiscovered prints discovery's warnings. They are about the whole fleet, so they matter only if a type is not found.
	undiscovered func()

	filter  *policies.Query // nil without --where
	builtin *policies.Set
	members map[string]*engine.Cluster // only if the filter reads them
}

func (f *fleetFlags) connect(cmd *cobra.Command) (c *fleetClient, err error) {
	c = &fleetClient{fleetFlags: f}
	if err := c.compile(); err != nil {
		return nil, err
	}
	if file, err := f.connection.Rules.Load(); err == nil && f.connection.Overrides.CurrentContext == "" &&
		f.connection.Overrides.ClusterInfo.Server == "" && file.Contexts[sandbox.FleetName] != nil {
		f.connection.Overrides.CurrentContext = sandbox.FleetName
	}
	config, err := f.connection.Config()
	if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, &kubeconfig.Warnings{To: cmd.ErrOrStderr()}
	if c.namespace, err = f.connection.Namespace(); err != nil {
		return nil, err
	}
	if c.core, err = corev1client.NewForConfig(config); err != nil {
		return nil, err
	}
	if err := checkFleetAPI(cmd.Context(), config, c.core.RESTClient()); err != nil {
		return nil, err
	}
	var held strings.Builder
	config.WarningHandler = &kubeconfig.Warnings{To: &held}
	c.undiscovered = func() { fmt.Fprint(cmd.ErrOrStderr(), held.String()) }
	if c.kinds, c.categories, err = kubeconfig.DiscoverKinds(config); err != nil {
		return nil, err
	}
	return c, output.Failure(c.loadMembers(cmd.Context()))
}

func (c *fleetClient) compile() (err error) {
	if c.labels, err = labels.Parse(c.selector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	if c.fields, err = fields.ParseSelector(c.fieldSelector); err != nil {
		return fmt.Errorf("--field-selector: %w", err)
	}
	if c.among = labels.Everything(); len(c.clusters) > 0 {
		among, err := labels.NewRequirement(view.ClusterLabel, selection.In, c.clusters)
		if err != nil {
			return fmt.Errorf("--cluster: %w", err)
		}
		c.among, c.labels = c.among.Add(*among), c.labels.Add(*among)
	}
	if c.where == "" {
		return nil
	}
	if c.filter, err = policies.CompileQuery(c.where); err != nil {
		return output.PointAt(c.where, err)
	}
	if c.filter.Reads().Any(engine.ReadsNamespace) {
		return errors.New("--where: namespaceObject is not available here")
	}
	c.builtin = policies.NewSet(policies.Inputs{})
	return nil
}

// checkFleetAPI keeps one cluster's objects from being taken for the fleet's.
func checkFleetAPI(ctx context.Context, config *rest.Config, server rest.Interface) error {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.Get().AbsPath("/readyz").URL().String(), nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return output.Failure(err)
	}
	defer response.Body.Close()
	if response.Header.Get(view.Header) == "" {
		return fmt.Errorf("%s is not a fleet API; choose the context of one with --context, or name that context %q", config.Host, sandbox.FleetName)
	}
	return nil
}

func (c *fleetClient) loadMembers(ctx context.Context) error {
	if c.filter == nil || !c.filter.Reads().Any(engine.ReadsCluster|engine.ReadsReady|engine.ReadsAvailable) {
		return nil
	}
	var list v1alpha1.MemberClusterList
	if err := decodeAnswer(c.core.RESTClient().Get().AbsPath(view.MembersPath).Do(ctx), &list); err != nil {
		return fmt.Errorf("--where reads cluster: %w", err)
	}
	c.members = map[string]*engine.Cluster{}
	for _, member := range list.Items {
		c.members[member.Name] = engine.NewCluster(&member)
	}
	return nil
}

func decodeAnswer(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw() // the same error
	return json.Unmarshal(body, into)
}

// resolve reads a type as kubectl does: po, Pod, deployments.apps or deployments.v1.apps.
func (c *fleetClient) resolve(text string) (*meta.RESTMapping, error) {
	versioned, plain := schema.ParseResourceArg(strings.ToLower(text))
	kind, err := c.kinds.KindFor(plain.WithVersion(""))
	if err != nil && versioned != nil {
		kind, err = c.kinds.KindFor(*versioned)
	}
	if meta.IsNoMatchError(err) {
		c.undiscovered()
		return nil, fmt.Errorf("no member has the type %q", text)
	} else if err != nil {
		return nil, output.Failure(err)
	}
	return c.kinds.RESTMapping(kind.GroupKind(), kind.Version)
}

// wanted is the objects of one type, or those with one name.
type wanted struct {
	*meta.RESTMapping
	name string // may be NAME@CLUSTER
}

// table asks for a Table, whose rows carry as much of their objects as include says.
func (c *fleetClient) table(w wanted, include metav1.IncludeObjectPolicy) *rest.Request {
	root, byField := "/apis", c.fields
	if w.Resource.Group == "" {
		root = "/api"
	}
	if w.name != "" {
		if byField = fields.OneTermEqualSelector(metav1.ObjectNameField, w.name); !c.fields.Empty() {
			byField = fields.AndSelectors(byField, c.fields)
		}
	}
	if c.filter != nil {
		include = metav1.IncludeObject
	}
	return c.core.RESTClient().Get().AbsPath(root, w.Resource.Group, w.Resource.Version).
		NamespaceIfScoped(c.namespace, !c.allNamespaces && w.Scope.Name() == meta.RESTScopeNameNamespace).Resource(w.Resource.Resource).
		SetHeader("Accept", "application/json;as=Table;g=meta.k8s.io;v=v1").
		Param("labelSelector", c.labels.String()).Param("fieldSelector", byField.String()).Param("includeObject", string(include))
}

// list hands over each page, and returns the version to watch from.
func (c *fleetClient) list(ctx context.Context, w wanted, include metav1.IncludeObjectPolicy, each func(*metav1.Table) error) (version string, err error) {
	for token := ""; ; {
		var page metav1.Table
		if err := decodeAnswer(c.table(w, include).Param("limit", "500").Param("continue", token).Do(ctx), &page); err != nil {
			return "", output.Failure(err)
		}
		if err := c.sift(ctx, &page); err != nil {
			return "", err
		}
		if err := each(&page); err != nil {
			return "", err
		}
		if token = page.Continue; token == "" {
			return page.ResourceVersion, nil
		}
	}
}

// sift decodes the rows' objects, and keeps the rows that --where chooses.
func (c *fleetClient) sift(ctx context.Context, table *metav1.Table) error {
	var kept []metav1.TableRow
	for _, row := range table.Rows {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(row.Object.Raw); err != nil {
			return output.Failure(errors.New("the fleet API sent a row whose object cannot be read"))
		}
		// Beside its cluster, an object goes by its own name.
		cluster := object.GetLabels()[view.ClusterLabel]
		object.SetName(strings.TrimSuffix(object.GetName(), view.Qualify("", cluster)))
		row.Object.Raw, row.Object.Object = nil, object
		if c.filter != nil {
			request := &policies.Request{Operation: "CREATE", Object: object}
			if holds, err := c.filter.Holds(ctx, c.builtin, request, c.members[cluster]); err != nil {
				return fmt.Errorf("--where: %s: %w", view.Qualify(object.GetName(), cluster), err)
			} else if !holds {
				continue
			}
		}
		kept = append(kept, row)
	}
	table.Rows = kept
	return nil
}

func objectOf(row metav1.TableRow) *unstructured.Unstructured {
	return row.Object.Object.(*unstructured.Unstructured)
}

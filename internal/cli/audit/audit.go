// Package audit is `celfed audit`.
package audit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/cli/kubeconfig"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/compliance"
	"github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/memberaudit"
	"github.com/celfed/celfed/internal/page"
)

type options struct {
	connection   *kubeconfig.Flags
	version      string
	format, by   *string
	filter       compliance.Filter
	selector     string
	results      []string
	all, refresh bool
	patience     time.Duration
}

// Command is `celfed audit`.
func Command(version string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show what exists on the hub and on members and breaks a policy",
		Long: `Audit shows what the background audits of the hub and of its members have found, in all namespaces.
A member's objects are grouped by their top owner, so the Pods of one Deployment are one finding.

A cluster that could not be audited, or not lately, is unknown.

Exit status: 1 when something that the filters keep fails, has an error or is unknown.`,
		Example: `  # How does the fleet stand?
  celfed audit

  # One team's findings in production, read anew
  celfed audit -n shop --cluster-selector stage=production --refresh

  # Which exceptions are still needed?
  celfed audit --by exception

  # For a browser, or a spreadsheet
  celfed audit -o html > audit.html
  celfed audit -o csv > audit.csv`,
		Args: cobra.NoArgs,
	}
	o, flags := &options{version: version}, cmd.Flags()
	o.format = output.AddFormatFlag(cmd, "table", "json", "sarif", "csv", "html")
	o.by = output.AddChoiceFlag(cmd, "by", "", "what to group by",
		compliance.ByPolicy, compliance.ByCluster, compliance.ByNamespace, compliance.ByException, compliance.ByObject)
	flags.StringSliceVar(&o.filter.Policies, "policy", nil, "only this policy, as NAME or KIND/NAME (repeatable)")
	flags.StringSliceVar(&o.filter.Clusters, "cluster", nil, `only this member, or "hub" (repeatable)`)
	flags.StringVar(&o.selector, "cluster-selector", "", "only the members that match this label selector")
	flags.StringSliceVarP(&o.filter.Namespaces, "namespace", "n", nil, "only this namespace (repeatable)")
	flags.StringSliceVar(&o.filter.Kinds, "kind", nil, "only objects or owners of this kind, such as Deployment (repeatable)")
	flags.StringSliceVar(&o.filter.Exceptions, "exception", nil, "only what this PolicyException excuses (repeatable)")
	flags.StringSliceVar(&o.results, "result", nil, "only this result: fail, error, warn or excused (repeatable)")
	flags.BoolVar(&o.all, "all", false, "shorten no list")
	flags.BoolVar(&o.refresh, "refresh", false, "have the members audited again first")
	flags.DurationVar(&o.patience, "timeout", 2*time.Minute, "how long --refresh waits")
	o.connection = kubeconfig.AddFlags(flags)
	cmd.RunE = o.run
	return cmd
}

func (o *options) parse() (err error) {
	if o.selector != "" {
		if o.filter.Members, err = labels.Parse(o.selector); err != nil {
			return fmt.Errorf("--cluster-selector: %w", err)
		}
	}
	for _, word := range o.results {
		i := slices.IndexFunc(compliance.Results(), func(r v1alpha1.AuditResult) bool { return word == string(r) || word == compliance.Word(r) })
		if i < 0 {
			return fmt.Errorf("--result: %q is not one of fail, error, warn, excused", word)
		}
		o.filter.Results = append(o.filter.Results, compliance.Results()[i])
	}
	for _, name := range o.filter.Namespaces {
		if len(validation.ValidateNamespaceName(name, false)) > 0 {
			return fmt.Errorf("--namespace: %q is not a valid namespace name", name)
		}
	}
	o.filter.Namespaces = slices.Compact(slices.Sorted(slices.Values(o.filter.Namespaces)))
	return nil
}

func (o *options) run(cmd *cobra.Command, _ []string) error {
	if err := o.parse(); err != nil {
		return err
	}
	config, err := o.connection.Config()
	if err != nil {
		return err
	}
	stored, view, err := o.read(cmd, config)
	if err == nil && o.refresh {
		if err = o.auditAgain(cmd, config, stored, view); err == nil {
			_, view, err = o.read(cmd, config)
		}
	}
	if err != nil {
		return err
	}
	summary := view.Summary()
	switch out := cmd.OutOrStdout(); *o.format {
	case "json":
		err = output.WriteJSON(out, struct {
			Summary compliance.Summary `json:"summary"`
			By      string             `json:"by"`
			Groups  []compliance.Group `json:"groups"`
			*compliance.View
		}{summary, *o.by, view.GroupBy(*o.by), view})
	case "sarif":
		err = output.WriteJSON(out, sarifOf(view, o.version))
	case "csv":
		err = writeCSV(out, view)
	case "html":
		err = page.OfAudit(view, *o.by).Write(out)
	default:
		err = writeTable(out, view, *o.by, o.all)
	}
	return output.Conclude(err, summary.Failing)
}

func (o *options) read(cmd *cobra.Command, config *rest.Config) (*compliance.Stored, *compliance.View, error) {
	defer output.ShowProgress(cmd, "reading the hub")()
	stored, err := compliance.Read(cmd.Context(), config, o.filter.Namespaces)
	if err != nil {
		return nil, nil, err
	}
	view, err := stored.View(cmd.Context(), time.Now())
	if err == nil {
		view, err = o.filter.Apply(view)
	}
	return stored, view, err
}

// auditAgain asks the members that are in the view and can answer. One that does not is an error, or old findings would pass for new.
func (o *options) auditAgain(cmd *cobra.Command, config *rest.Config, stored *compliance.Stored, view *compliance.View) error {
	defer output.ShowProgress(cmd, "auditing the members")()
	hub, err := fleet.NewClient(config)
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(slices.Clone(stored.Members), func(m *v1alpha1.MemberCluster) bool {
		return memberaudit.Unreachable(m) != "" || !slices.ContainsFunc(view.Coverage, func(c compliance.Coverage) bool { return c.Cluster == m.Name })
	})
	ctx, cancel := context.WithTimeout(cmd.Context(), o.patience)
	defer cancel()
	if err := memberaudit.Refresh(ctx, hub, members); err != nil {
		return output.Failure(fmt.Errorf("--refresh: %w", err))
	}
	return nil
}

package offline

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

type checkOptions struct {
	files      *inputFlags
	request    *requestFlags
	format     *string
	allowEmpty bool
	version    string
}

// CheckCommand is `celfed check`.
func CheckCommand(version string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Validate objects against policies, without a cluster",
		Long: `Check gives each object the verdict that a cluster's admission would give it.

Policies (ValidationPolicies, and Kubernetes' own ValidatingAdmissionPolicies with their bindings),
exceptions, parameters, CRDs and Namespaces are recognised by kind, in any file and order.

Exit status: 0 when every object is allowed; 1 when one is denied; 2 for bad input.`,
		Example: `  # Check a directory of manifests
  celfed check -f policies/ -f manifests/

  # Check a rendered chart, for code scanning
  helm template shop ./chart | celfed check -f policies/ -f - -n shop -o sarif

  # Check a change as an update by a user
  celfed check policies/ web.yaml --old live.yaml --as dana --as-group developers`,
	}
	o := checkOptions{version: version, files: addInputFlags(cmd), request: addRequestFlags(cmd), format: output.AddFormatFlag(cmd, "table", "json", "sarif", "junit")}
	o.files.addImageFlag(cmd)
	o.files.options.EachAlone = true
	cmd.Flags().BoolVar(&o.allowEmpty, "allow-empty", false, "only warn when the input has no policy or no object")
	cmd.RunE = o.run
	return cmd
}

func (o *checkOptions) run(cmd *cobra.Command, paths []string) error {
	in, err := o.files.loadFor(cmd, paths, func(*manifest.Document) bool { return false }) // each is judged as it is written
	if err != nil {
		return err
	}
	requests, err := o.request.requests(cmd, in, o.files)
	if err != nil {
		return errors.Join(refusals(in), err)
	}
	stop := output.ShowProgress(cmd, "checking "+output.Counted(len(requests), "object"))
	report, err := judge(cmd.Context(), in, requests)
	stop()
	if err != nil {
		return err
	}
	if err := o.files.report(cmd, o.emptiness(in, report)); err != nil {
		return errors.Join(refusals(in), err)
	}
	if err := o.write(cmd.OutOrStdout(), report); err != nil {
		return err
	}
	if err := refusals(in); err != nil {
		return err
	}
	return output.Conclude(nil, report.Summary.Denied > 0)
}

// emptiness keeps a wrong path from looking like success.
func (o *checkOptions) emptiness(in *input.Input, report *checkReport) manifest.Problems {
	var problems manifest.Problems
	var loaded, validating int
	for _, policy := range in.Set.Policies() {
		if in.Origin(policy) != nil {
			loaded++
		}
		if policy.Has(policies.JudgesWrites) || policy.Generator() != nil {
			validating++
		}
	}
	if loaded == 0 {
		problems = append(problems, manifest.Problem{Message: "the input has no policy to check with", Warning: o.allowEmpty})
	} else if validating == 0 {
		problems = append(problems, manifest.Problem{
			Message: "the input has no ValidationPolicy or ValidatingAdmissionPolicy, so only schemas were checked; other policies take effect in 'celfed plan'",
			Warning: true,
		})
	}
	if len(report.Results) == 0 {
		problems = append(problems, manifest.Problem{Message: "the input has no object to check", Warning: o.allowEmpty})
	}
	return problems
}

// judge validates each document with its request. One that only configures the run is
// reported only if a policy has something to say about it.
func judge(ctx context.Context, in *input.Input, requests []*policies.Request) (*checkReport, error) {
	results := make([]*checkResult, len(requests))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, d := range in.Documents {
		group.Go(func() error {
			ctx, relevant := ctx, !in.IsContext(d)
			if !relevant {
				ctx = policies.WithObserver(ctx, func(policies.Check) { relevant = true })
			}
			if verdict := in.Admit(ctx, requests[i]); relevant || len(verdict.Violations) > 0 {
				results[i] = newCheckResult(d, requests[i].Operation, verdict)
				results[i].Mutated, results[i].changes = explain.MutatedBy(in, requests[i], verdict), verdict.Changes
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	results = slices.DeleteFunc(results, func(r *checkResult) bool { return r == nil })
	for _, refusal := range in.Refused {
		results = append(results, refusedResult(refusal))
	}
	return newCheckReport(results), nil
}

func (o *checkOptions) write(w io.Writer, report *checkReport) error {
	switch *o.format {
	case "json":
		return output.WriteJSON(w, report)
	case "sarif":
		return output.WriteJSON(w, report.sarif(o.version))
	case "junit":
		return writeJUnit(w, "celfed check", report.junit())
	default:
		return report.writeTable(w)
	}
}

package offline

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/convert"
	"github.com/celfed/celfed/internal/manifest"
)

// ConvertCommand is `celfed convert`.
func ConvertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert [PATH...]",
		Short: "Convert other tools' policies to celfed's",
		Long: `Convert prints celfed's equivalents of:

  Kubernetes   ValidatingAdmissionPolicies, with their bindings and parameters
  Kyverno      ValidatingPolicies
  Gatekeeper   constraints whose template has CEL
  Karmada      (Cluster)PropagationPolicies, (Cluster)OverridePolicies, FederatedResourceQuotas and FederatedHPAs
  KubeFed      Federated* objects and ReplicaSchedulingPreferences

Give it everything that belongs together, in any order. Ordinary objects are printed unchanged.

Exit status: 0 when everything was converted; 1 when something has no equivalent, which is
named with its file, line and field; 2 for bad input.`,
		Example: `  # Convert a directory, and see where its objects would go
  celfed convert -f karmada/ > converted.yaml
  celfed plan -f converted.yaml -f fleet/

  # Convert what a cluster has
  kubectl get validatingpolicies.policies.kyverno.io -o yaml | celfed convert -f -`,
	}
	files := addInputFlags(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("now"))
	adopt := cmd.Flags().Bool("adopt", false, "make the placement policies take over the copies that are on members already")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		documents, problems, err := files.read(cmd, paths)
		if err != nil {
			return err
		}
		result := convert.Convert(documents, manifest.NewCatalog(), files.options.Namespace)
		if err := files.report(cmd, append(problems, result.Problems...)); err != nil {
			return err
		}
		if result.Converted == 0 {
			return output.SeeHelp(cmd, errors.New("the input has nothing to convert"))
		}
		if *adopt {
			result.Adopt()
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		for _, object := range result.Objects {
			if err := manifest.Write(out, object.Value, object.Comments...); err != nil {
				return output.Failure(err)
			}
		}
		if err := out.Flush(); err != nil {
			return output.Failure(err)
		}
		for _, gap := range result.Gaps {
			output.Complain(cmd.ErrOrStderr(), "not converted", gap.Error())
		}
		return output.Conclude(nil, len(result.Gaps) > 0)
	}
	return cmd
}

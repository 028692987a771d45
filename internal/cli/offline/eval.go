package offline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/explain"
	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

type evalOptions struct {
	*inputFlags
	format   *string
	objects  []string
	clusters []string
	why      bool
}

// evaluation is an expression's result for one object and one member, either of which may be absent.
type evaluation struct {
	Object  explain.Object `json:"object,omitzero"`
	Cluster string         `json:"cluster,omitempty"`
	Result  string         `json:"result,omitempty"`
	Error   string         `json:"error,omitempty"`

	Causes []explain.Cause `json:"causes,omitempty"`
}

// EvalCommand is `celfed eval`.
func EvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval EXPRESSION [PATH...]",
		Short: "Try a CEL expression on objects and clusters",
		Long: `Eval runs an expression as a policy would, with the same libraries, defaults and cost limits.

One that reads object, podSpec, containers, namespaceObject or request runs on each object of the
input. One that reads cluster runs on each MemberCluster. A false result or an error is explained.

Exit status: 1 when a result is false or an error.`,
		Example: `  # Which images does each workload run?
  celfed eval 'containers.map(c, c.image)' -f manifests/

  # Try a Guardrail's rule on one object and one cluster
  celfed eval "cluster.labels.region == object.metadata.labels.region" -f fleet/ -f manifests/ --object deployment/web --cluster eu-1

  # No input is needed to try the libraries
  celfed eval "quantity('1Gi').isGreaterThan(quantity('900M'))"`,
		Args: needsArgument("give an expression"),
	}
	o := &evalOptions{inputFlags: addInputFlags(cmd), format: output.AddFormatFlag(cmd, "text", "json")}
	cmd.Flags().StringArrayVar(&o.objects, "object", nil, "run only on this `KIND/NAME` (repeatable)")
	cmd.Flags().StringSliceVar(&o.clusters, "cluster", nil, "run only on this member (repeatable)")
	cmd.Flags().BoolVar(&o.why, "why", false, "explain every result")
	completeFlags(cmd, func([]string) []string { return referencesOf(peekFiles(cmd, o.paths)) }, "object")
	completeFlags(cmd, func([]string) []string { return membersOf(peekFiles(cmd, o.paths)) }, "cluster")
	cmd.RunE = o.run
	return cmd
}

func (o *evalOptions) run(cmd *cobra.Command, args []string) error {
	query, err := policies.CompileQuery(args[0])
	if err != nil {
		return output.PointAt(args[0], err)
	}
	in, err := o.loadIfAny(cmd, args[1:])
	if err != nil {
		return err
	}
	documents, errObjects := o.chosenObjects(cmd, in, query.Reads())
	clusters, errClusters := o.chosenClusters(in, query.Reads())
	if err := errors.Join(errObjects, errClusters); err != nil {
		return err
	}

	var results []evaluation
	stop := output.ShowProgress(cmd, "evaluating")
	for _, d := range documents {
		for _, cluster := range clusters {
			results = append(results, o.evaluate(cmd, in, query, d, cluster))
		}
	}
	stop()
	if err = cmd.Context().Err(); err != nil {
		return err
	}
	if *o.format == "json" {
		err = output.WriteJSON(cmd.OutOrStdout(), map[string]any{"results": results})
	} else {
		err = output.WriteLines(cmd.OutOrStdout(), evaluationLines(results))
	}
	return output.Conclude(err, slices.ContainsFunc(results, evaluation.fails))
}

func (e evaluation) fails() bool { return e.Error != "" || e.Result == "false" }

func (o *evalOptions) evaluate(cmd *cobra.Command, in *input.Input, query *policies.Query, d *manifest.Document, cluster *engine.Cluster) evaluation {
	var result evaluation
	var request *policies.Request
	if d != nil {
		result.Object, request = explain.ObjectOf(d), in.Request(d, o.now())
	}
	if cluster != nil {
		result.Cluster = cluster.Name()
	}
	explanation := query.Run(cmd.Context(), in.Set, request, cluster)
	if result.Result, result.Error = explanation.Result, explanation.Error; o.why || result.fails() {
		result.Causes = explain.Located(explanation.Causes, d)
	}
	return result
}

// chosenObjects returns one nil for an expression that reads no object.
func (o *evalOptions) chosenObjects(cmd *cobra.Command, in *input.Input, reads engine.Reads) ([]*manifest.Document, error) {
	var documents []*manifest.Document
	for _, text := range o.objects {
		reference, err := input.ParseReference(text)
		if err != nil {
			return nil, fmt.Errorf("--object: %w", err)
		}
		d, err := o.resolve(cmd, in.Documents, reference)
		if err != nil {
			return nil, fmt.Errorf("--object: %w", err)
		}
		documents = append(documents, d)
	}
	if len(documents) > 0 {
		return documents, nil
	}
	if reads&^(engine.ReadsCluster|engine.ReadsReady|engine.ReadsAvailable) == 0 {
		return []*manifest.Document{nil}, nil
	}
	documents = slices.DeleteFunc(slices.Clone(in.Objects), func(d *manifest.Document) bool {
		t := in.Set.Type(d.Key().GroupKind())
		return in.IsContext(d) || reads.Any(engine.ReadsPod) && (t == nil || !t.IsWorkload())
	})
	if len(documents) == 0 {
		return nil, errors.New("the input has no object that the expression could read; give one with -f, or choose it with --object")
	}
	return documents, nil
}

// chosenClusters returns one nil for an expression that reads no cluster.
func (o *evalOptions) chosenClusters(in *input.Input, reads engine.Reads) ([]*engine.Cluster, error) {
	if err := checkMembers(in, o.clusters); err != nil || !reads.Any(engine.ReadsCluster) {
		return []*engine.Cluster{nil}, err
	}
	var clusters []*engine.Cluster
	for _, member := range in.Clusters {
		if len(o.clusters) == 0 || slices.Contains(o.clusters, member.Name) {
			clusters = append(clusters, engine.NewCluster(member))
		}
	}
	if len(clusters) == 0 {
		return nil, errors.New("the expression reads cluster, and the input has no MemberCluster")
	}
	return clusters, nil
}

// evaluationLines names the subjects only if there are several, so that one result can be piped.
func evaluationLines(results []evaluation) []explain.Line {
	var lines []explain.Line
	for _, result := range results {
		line := explain.Line{Text: cmp.Or(result.Result, "error: "+result.Error)}
		if len(results) > 1 {
			line.Label = strings.TrimPrefix(strings.TrimSuffix(strings.TrimSpace(result.Object.String())+" on "+result.Cluster, " on "), " on ") + ":"
		}
		if result.fails() {
			line.Tone = explain.Bad
		}
		lines = append(append(lines, line), explain.Indented(1, explain.Layout{}.Causes(result.Causes))...)
	}
	return lines
}

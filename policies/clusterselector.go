package policies

import (
	"context"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/policies/internal/compile"
)

// Match is a cluster selector's answer.
type Match uint8

const (
	// NoMatch rules the cluster out.
	NoMatch Match = iota
	// KeepOnly fails only a test of cluster.ready or cluster.available. The
	// cluster gets no new copy and keeps the one it has, since a workload would
	// otherwise leave the cluster that it had just filled.
	KeepOnly
	// Matched selects the cluster.
	Matched
)

// ClusterSelector is a compiled `clusters`. A nil one matches every cluster.
type ClusterSelector struct {
	names      sets.Set[string]
	labels     labels.Selector
	expression *Expression
}

func (c *compiler) clusterSelector(field string, spec *v1alpha1.ClusterSelector) *ClusterSelector {
	if spec == nil {
		return nil
	}
	c.NotEmpty(field+".names", spec.Names)
	return &ClusterSelector{
		names:      sets.New(spec.Names...),
		labels:     c.LabelSelector(field+".selector", spec.Selector),
		expression: c.expression(field+".expression", spec.Expression, compile.SeesCluster, engine.BoolResult),
	}
}

// Match tests one cluster. A missing key or field is no match, not an error.
func (s *ClusterSelector) Match(ctx context.Context, src *Source, cluster *engine.Cluster) (Match, error) {
	if s == nil {
		return Matched, nil
	}
	if len(s.names) > 0 && !s.names.Has(cluster.Name()) || s.labels != nil && !s.labels.Matches(labels.Set(cluster.Labels())) {
		return NoMatch, nil
	}
	if s.expression == nil {
		return Matched, nil
	}
	run := s.expression.run(ctx, src, cluster, 0)
	switch matched, err := run.Bool(s.expression.compiled.Program); {
	case matched:
		return Matched, nil
	case err != nil && !engine.IsMissing(err):
		return NoMatch, s.expression.compiled.Failure(err)
	case run.Transient(s.expression.compiled.Program):
		return KeepOnly, nil
	default:
		return NoMatch, nil
	}
}

// Reads returns what the selector's expression may read.
func (s *ClusterSelector) Reads() engine.Reads {
	if s == nil {
		return 0
	}
	return s.expression.Reads()
}

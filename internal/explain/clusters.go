package explain

import (
	"context"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/engine"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/gate"
	"github.com/celfed/celfed/scheduler"
)

// subject is one decision that is being explained.
type subject struct {
	*Explainer
	document *manifest.Document
	source   *policies.Source // nil if the object cannot be prepared
	decision scheduler.Decision
}

func (s *subject) clusters(ctx context.Context) []Cluster {
	var intent policies.Intent
	if s.source != nil && !s.decision.HandWritten {
		intent, _ = s.source.Intent(ctx) // the decision has the error
	} else if s.source != nil {
		intent.Overrides, _ = s.source.ClusterOverrides(ctx)
	}
	changes, shares := s.changes(), map[string]*v1alpha1.ClusterShare{}
	for _, share := range s.decision.Shares() {
		shares[share.Name] = &share
	}
	g := s.Plan.Gate(ctx, s.decision.Key)
	all := make([]Cluster, len(s.decision.Trace))
	for i, trace := range s.decision.Trace {
		c, cluster := &all[i], s.fleet.Cluster(trace.Name)
		c.ClusterTrace = trace
		// A decision that was left as it was, or written by hand, has shares that its trace lacks.
		c.Share = shares[c.Name]
		// A plan decides until nothing changes, so a new object can seem to be there already.
		if c.Rank != nil && !s.placed[s.decision.Key] {
			rank := *c.Rank
			rank.HasObject, c.Rank = false, &rank
		}
		switch {
		case s.source == nil || g == nil:
		case c.Stage == v1alpha1.StageGuardrail || c.Stage == v1alpha1.StageValidation:
			c.Violations = s.denials(ctx, g, cluster)
		case c.Stage == v1alpha1.StageFilter && slices.ContainsFunc(intent.Placement, func(r *policies.PlacementRule) bool { return r.Name == c.Rule }):
			for _, rule := range intent.Placement {
				c.Causes = append(c.Causes, s.leftOut(ctx, rule, cluster)...)
			}
		case c.Share != nil && c.Share.Hold == "" && changes[c.Name] != nil:
			c.Overrides, c.Changes = s.source.Edits(ctx, intent.Overrides, cluster), changes[c.Name]
		}
	}
	return all
}

// changes returns what each member's patch does to the source.
func (s *subject) changes() map[string][]Change {
	byCluster := map[string][]Change{}
	if s.source == nil {
		return byCluster
	}
	for _, group := range s.decision.Patches() {
		// A held member's patch may no longer apply.
		if rendered, err := s.source.Patched(group.Patch); err == nil {
			changes := Diff(s.source.Stripped(), rendered.Object)
			for _, name := range group.Clusters {
				byCluster[name] = changes
			}
		}
	}
	return byCluster
}

func (s *subject) leftOut(ctx context.Context, rule *policies.PlacementRule, cluster *engine.Cluster) []Cause {
	key := ruleAndCluster{rule, cluster.Name()}
	causes, known := s.outside[key]
	if !known {
		causes = Located(rule.ExplainClusters(ctx, s.source, cluster), s.document)
	}
	if !rule.Clusters.Reads().Any(engine.ReadsObject | engine.ReadsNamespace) {
		s.outside[key] = causes
	}
	return causes
}

// denials runs the gate again, with the share that it refused if there was one.
func (s *subject) denials(ctx context.Context, g *gate.Gate, cluster *engine.Cluster) (all []Violation) {
	request, judged := gate.Request{Member: cluster}, s.decision.Placement.Spec.Refused
	if s.decision.HandWritten {
		request.Placement, request.Overrides, judged = s.decision.Placement, s.decision.Overrides, s.decision.Placement.Spec.Clusters
	}
	if at := slices.IndexFunc(judged, func(share v1alpha1.ClusterShare) bool { return share.Name == cluster.Name() }); at >= 0 {
		request.Share = &judged[at]
	}
	for _, f := range g.Judge(ctx, request).Findings {
		if f.Err != nil || !f.Denies() {
			continue
		}
		document := s.document
		if f.Relation > gate.ScaledBy {
			document = s.Input.Lookup(f.Object)
		}
		if f.Relation != gate.Needs {
			f.Message = f.Reason()
		}
		for _, violation := range Violations(ctx, s.Input, document, []policies.Violation{f.Violation}) {
			if f.Relation == gate.Needs {
				violation.Needs = document.Subject()
			}
			all = append(all, violation)
		}
	}
	return all
}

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

	intent policies.Intent
	gate   *gate.Gate // nil if the source cannot be read
	shares map[string]*v1alpha1.ClusterShare
}

func (e *Explainer) subjectOf(ctx context.Context, d *manifest.Document, source *policies.Source, decision scheduler.Decision) *subject {
	s := &subject{Explainer: e, document: d, source: source, decision: decision, gate: e.Plan.Gate(ctx, decision.Key), shares: map[string]*v1alpha1.ClusterShare{}}
	if source != nil && !decision.HandWritten {
		s.intent, _ = source.Intent(ctx) // the decision has the error
	} else if source != nil {
		s.intent.Overrides, _ = source.ClusterOverrides(ctx)
	}
	for _, share := range decision.Shares() {
		s.shares[share.Name] = &share
	}
	return s
}

func (s *subject) clusters(ctx context.Context) []Cluster {
	all, changes := make([]Cluster, len(s.decision.Trace)), s.changes()
	for i, trace := range s.decision.Trace {
		c, refused := s.cluster(ctx, trace)
		if !refused && s.gate != nil && c.Share != nil && c.Share.Hold == "" && changes[c.Name] != nil {
			c.Overrides, c.Changes = s.source.Edits(ctx, s.intent.Overrides, s.fleet.Cluster(c.Name)), changes[c.Name]
		}
		all[i] = c
	}
	return all
}

// cluster adds to a member's trace what the gate or the policy's `clusters` saw, if one of those refused it.
func (s *subject) cluster(ctx context.Context, trace scheduler.ClusterTrace) (c Cluster, refused bool) {
	c.ClusterTrace = trace
	// A decision that was left as it was, or written by hand, has shares that its trace lacks.
	c.Share = s.shares[c.Name]
	// A plan decides until nothing changes, so a new object can seem to be there already.
	if c.Rank != nil && !s.placed[s.decision.Key] {
		rank := *c.Rank
		rank.HasObject, c.Rank = false, &rank
	}
	switch cluster := s.fleet.Cluster(c.Name); {
	case s.source == nil || s.gate == nil:
		return c, false
	case c.Stage == v1alpha1.StageGuardrail || c.Stage == v1alpha1.StageValidation:
		c.Violations = s.denials(ctx, cluster)
	case c.Stage == v1alpha1.StageFilter && slices.ContainsFunc(s.intent.Placement, func(r *policies.PlacementRule) bool { return r.Name == c.Rule }):
		for _, rule := range s.intent.Placement {
			c.Causes = append(c.Causes, s.leftOut(ctx, rule, cluster)...)
		}
	default:
		return c, false
	}
	return c, true
}

// WhyNot returns a function that gives one member of [Report.Clusters], without what overrides do there. It is for
// a caller that asks about a few members of many objects. The document may be nil.
func (e *Explainer) WhyNot(ctx context.Context, d *manifest.Document) func(member string) (_ Cluster, traced bool) {
	s := &subject{}
	if d != nil {
		if decision, _ := e.Plan.Decision(d.Key()); !decision.Skip && scheduledOf(decision) != nil {
			s = e.subjectOf(ctx, d, e.sourceOf(ctx, d, decision), decision)
		}
	}
	return func(member string) (Cluster, bool) {
		at := slices.IndexFunc(s.decision.Trace, func(t scheduler.ClusterTrace) bool { return t.Name == member })
		if at < 0 {
			return Cluster{}, false
		}
		c, _ := s.cluster(ctx, s.decision.Trace[at])
		if mark, _ := policies.MarkOf(d.Object); mark.Policy != "" {
			c.noteTriggers()
		}
		return c, true
	}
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
func (s *subject) denials(ctx context.Context, cluster *engine.Cluster) (all []Violation) {
	request, judged := gate.Request{Member: cluster}, s.decision.Placement.Spec.Refused
	if s.decision.HandWritten {
		request.Placement, request.Overrides, judged = s.decision.Placement, s.decision.Overrides, s.decision.Placement.Spec.Clusters
	}
	if at := slices.IndexFunc(judged, func(share v1alpha1.ClusterShare) bool { return share.Name == cluster.Name() }); at >= 0 {
		request.Share = &judged[at]
	}
	for _, f := range s.gate.Judge(ctx, request).Findings {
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

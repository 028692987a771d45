package scheduler

import (
	"cmp"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/truncate"
	"github.com/celfed/celfed/policies/gate"
)

const (
	maxMessageBytes  = 1024
	maxRejections    = 32
	maxRejectedNames = 10
	maxWarnings      = 16
)

// cause is why a member gets no copy, or no new writes.
type cause struct {
	stage   v1alpha1.RejectionStage
	kind    string // of the policy that rule names, if it is one of the gate's
	rule    string
	message string
	evicts  bool
	// byLabels says that editing a label or a selector can have brought it about.
	byLabels bool
	ofUsers  bool // the Guardrail forbids the workloads that use the object
}

// reason is a cause and the members that it rejected. A decision has one for each cause.
type reason struct {
	cause
	count int32
	names []string
}

func (d *decider) reason(c cause) *reason {
	r, ok := d.reasons[c]
	if !ok {
		r = &reason{cause: c}
		r.message = capped(c.message)
		d.reasons[c] = r
	}
	return r
}

func (d *decider) because(stage v1alpha1.RejectionStage, rule, message string) *reason {
	return d.reason(cause{stage: stage, rule: rule, message: message})
}

// refusal returns the reason for which the gate refuses a copy, or nil.
func (d *decider) refusal(ruling gate.Result) *reason {
	finding := ruling.Refusal()
	switch {
	case finding == nil:
		return nil
	case finding.Err != nil:
		return d.because(v1alpha1.StageRender, "", finding.Reason())
	}
	c := cause{stage: v1alpha1.StageValidation, kind: finding.Policy.Kind, rule: finding.Policy.Name, message: finding.Reason(), evicts: finding.Evicts()}
	if finding.IsGuardrail() {
		c.stage, c.ofUsers = v1alpha1.StageGuardrail, finding.Relation == gate.OnlyFor
	}
	return d.reason(c)
}

// hold is the reason as a held share states it.
func (r *reason) hold() string {
	if r.kind != "" {
		return r.kind + " " + r.rule + ": " + r.message
	}
	return r.message
}

func (d *decider) nameRejected(c *candidate) {
	if c.reason.names == nil {
		d.rejecting, c.reason.names = append(d.rejecting, c.reason), make([]string, 0, maxRejectedNames)
	}
	c.reason.names = append(c.reason.names, c.name)
}

// rejections groups the rejected members by reason, in the order of the steps. It follows [decider.sortOut].
func (d *decider) rejections() []v1alpha1.Rejection {
	reasons := d.rejecting
	slices.SortStableFunc(reasons, func(a, b *reason) int { return cmp.Compare(stageOrder(a.stage), stageOrder(b.stage)) })
	if len(reasons) > maxRejections {
		reasons = foldByRule(reasons)
	}
	var all []v1alpha1.Rejection
	for _, r := range reasons {
		all = append(all, v1alpha1.Rejection{Stage: r.stage, Rule: r.rule, Message: r.message, Count: r.count, Clusters: r.names})
	}
	return all
}

func stageOrder(stage v1alpha1.RejectionStage) int {
	return slices.Index([]v1alpha1.RejectionStage{
		v1alpha1.StageFilter, v1alpha1.StageRender, v1alpha1.StageGuardrail,
		v1alpha1.StageValidation, v1alpha1.StageRank, v1alpha1.StageDivide,
	}, stage)
}

// foldByRule keeps the first message of each rule, for when messages differ from member to member.
func foldByRule(reasons []*reason) []*reason {
	var folded []*reason
	first := map[cause]*reason{}
	for _, r := range reasons {
		rule := cause{stage: r.stage, rule: r.rule}
		if into, ok := first[rule]; ok {
			into.count += r.count
			into.names = append(into.names, r.names[:min(len(r.names), maxRejectedNames-len(into.names))]...)
		} else if len(folded) < maxRejections {
			first[rule] = r
			folded = append(folded, r)
		}
	}
	return folded
}

func capped(message string) string { return truncate.Message(message, maxMessageBytes) }

package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// reason is a cause in one decision.
type reason struct {
	cause
	anyCopy   bool                // see [gate.Finding.HoldsForAnyCopy]
	rejection *v1alpha1.Rejection // that counts it; a thousand members may share one reason
}

func because(stage v1alpha1.RejectionStage, rule, message string) *reason {
	return &reason{cause: cause{stage: stage, rule: rule, message: capped(message)}}
}

// byLabels is [because] for what editing a label or a selector can have brought about.
func byLabels(stage v1alpha1.RejectionStage, rule, message string) *reason {
	r := because(stage, rule, message)
	r.byLabels = true
	return r
}

func always(why *reason) func(*candidate) *reason { return func(*candidate) *reason { return why } }

// refusal returns the reason for which the gate refuses a copy, or nil.
func refusal(result gate.Result) *reason {
	finding := result.Refusal()
	switch {
	case finding == nil:
		return nil
	case finding.Err != nil:
		return because(v1alpha1.StageRender, "", finding.Reason())
	}
	r := because(v1alpha1.StageValidation, finding.Policy.Name, finding.Reason())
	if r.kind, r.evicts = finding.Policy.Kind, finding.Evicts(); finding.IsGuardrail() {
		r.stage, r.ofUsers, r.anyCopy = v1alpha1.StageGuardrail, finding.Relation == gate.OnlyFor, finding.HoldsForAnyCopy()
	}
	return r
}

// hold is the reason as a held share states it.
func (r *reason) hold() string {
	if r.kind != "" {
		return r.kind + " " + r.rule + ": " + r.message
	}
	return r.message
}

// rejections groups the rejected members by cause.
type rejections struct {
	reasons []*reason // the first of each cause
}

func (all *rejections) add(c *candidate) {
	if c.reason.rejection == nil {
		all.enter(c.reason)
	}
	r := c.reason.rejection
	if r.Count++; r.Count <= maxRejectedNames {
		r.Clusters = append(r.Clusters, c.Name)
	}
}

func (all *rejections) enter(why *reason) {
	if at := slices.IndexFunc(all.reasons, func(r *reason) bool { return r.cause == why.cause }); at >= 0 {
		why.rejection = all.reasons[at].rejection
		return
	}
	why.rejection = &v1alpha1.Rejection{Stage: why.stage, Rule: why.rule, Message: why.message, Clusters: make([]string, 0, maxRejectedNames)}
	all.reasons = append(all.reasons, why)
}

func byStage(a, b *reason) int {
	stages := []v1alpha1.RejectionStage{
		v1alpha1.StageFilter, v1alpha1.StageRender, v1alpha1.StageGuardrail, v1alpha1.StageValidation, v1alpha1.StageRank, v1alpha1.StageDivide,
		v1alpha1.StageQuota,
	}
	return cmp.Compare(slices.Index(stages, a.stage), slices.Index(stages, b.stage))
}

// list is in the order of the steps. Where there are too many, it keeps the first message of each rule.
func (all *rejections) list() (list []v1alpha1.Rejection) {
	slices.SortStableFunc(all.reasons, byStage)
	for _, why := range all.reasons {
		r := why.rejection
		at := slices.IndexFunc(list, func(first v1alpha1.Rejection) bool { return first.Stage == r.Stage && first.Rule == r.Rule })
		if at >= 0 && len(all.reasons) > maxRejections {
			into := &list[at]
			into.Count += r.Count
			into.Clusters = append(into.Clusters, r.Clusters[:min(len(r.Clusters), maxRejectedNames-len(into.Clusters))]...)
		} else if len(list) < maxRejections {
			list = append(list, *r)
		}
	}
	return list
}

// nearestMiss quotes the rejection that came at the latest step.
func (all *rejections) nearestMiss() string {
	if len(all.reasons) == 0 {
		return "the fleet has no members"
	}
	nearest := slices.MaxFunc(all.reasons, byStage)
	return "no cluster can take it; " + listed(nearest.rejection.Clusters) + ": " + nearest.hold()
}

func listed(names []string) string {
	if more := len(names) - maxRejectedNames; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxRejectedNames], ", "), more)
	}
	return strings.Join(names, ", ")
}

func capped(message string) string { return truncate.Message(message, maxMessageBytes) }

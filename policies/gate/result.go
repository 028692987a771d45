package gate

import (
	"fmt"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// Result is the gate's answer for one copy on one member.
type Result struct {
	// Copy is what the member would receive, apart from its counts. It is nil if that cannot be rendered.
	Copy *policies.Copy
	// Needs is the copy's dependencies that the hub has and can send, and Missing those that it lacks and
	// that are not optional.
	Needs   []*Object
	Missing []v1alpha1.Target
	// Unused says that the copy is data which no workload names, where that could matter.
	Unused bool
	// Findings holds all that is wrong with the copy itself, also what only warns or is excused, and what
	// refuses it on account of other objects.
	Findings []Finding
}

// Finding is a violation, or an error that keeps an object from being judged.
type Finding struct {
	policies.Violation
	// Err is set in place of Violation.
	Err error
	// Object is what was judged, and Relation is what that has to do with the copy.
	Object   policies.Key
	Relation Relation
	// Replicas is the count that was judged, for ScaledBy and Scales.
	Replicas int32

	// spares is set where a violation that evicts must not take this copy along.
	spares bool
	// avoidable is set where an override could get round a violation that is of the cluster alone.
	avoidable bool
}

// Relation is how a finding bears on a copy.
type Relation uint8

const (
	// Itself is about the copy.
	Itself Relation = iota
	// ScaledBy is about the copy, at a count that the autoscaler Object can give it.
	ScaledBy
	// Scales is about the target of an autoscaler.
	Scales
	// Needs is about the Namespace or a dependency.
	Needs
	// OnlyFor is about one of the workloads that use the object, none of which may go to the member.
	OnlyFor
)

// Refuses reports whether the finding keeps the copy from the member.
func (f Finding) Refuses() bool { return f.Err != nil || f.Denies() }

// Evicts reports whether a copy that is already there must go, not just be held.
func (f Finding) Evicts() bool { return f.Violation.Evicts() && !f.spares }

// HoldsForAnyCopy reports whether the finding would stand whatever overrides did, and so also on the members
// that the Guardrails cannot tell from this one.
func (f Finding) HoldsForAnyCopy() bool { return f.OfCluster && !f.avoidable }

// Reason says what is wrong, without naming the policy.
func (f Finding) Reason() string {
	message, other := f.Message, f.Object.Kind+" "+f.Object.Name
	if f.Err != nil {
		message = f.Err.Error()
	}
	switch f.Relation {
	case ScaledBy:
		return fmt.Sprintf("%s can scale it to %d: %s", other, f.Replicas, message)
	case Scales:
		return fmt.Sprintf("can scale %s to %d: %s", other, f.Replicas, message)
	case Needs:
		return "needs " + other + ": " + message
	case OnlyFor:
		return "is only for workloads that may not go there, such as " + other + ": " + message
	default:
		return message
	}
}

// String gives the policy, if there is one, and the reason: "Guardrail eu-only: stay in the EU".
func (f Finding) String() string {
	if f.Err != nil {
		return f.Reason()
	}
	return f.Policy.String() + ": " + f.Reason()
}

// Refusal returns why the copy may not reach the member, or nil. One that evicts comes before the others.
func (r Result) Refusal() *Finding {
	for _, matters := range []func(Finding) bool{Finding.Evicts, Finding.Refuses} {
		if i := slices.IndexFunc(r.Findings, matters); i >= 0 {
			return &r.Findings[i]
		}
	}
	return nil
}

func (r *Result) fail(about *Object, relation Relation, err error) {
	if err != nil {
		r.Findings = append(r.Findings, Finding{Err: err, Object: about.Key, Relation: relation})
	}
}

// add takes in violations that share the rest of a finding. Of another object's, only denials matter.
func (r *Result) add(finding Finding, violations []policies.Violation) {
	for _, finding.Violation = range violations {
		if finding.Relation <= ScaledBy || finding.Denies() {
			r.note(finding)
		}
	}
}

// note leaves out a finding that tells nothing new, as where one Guardrail selects a copy and its Namespace.
func (r *Result) note(finding Finding) {
	if !slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Policy == finding.Policy && f.Binding == finding.Binding && f.Index == finding.Index &&
			f.Message == finding.Message && f.Exception == finding.Exception && f.Errored == finding.Errored
	}) {
		r.Findings = append(r.Findings, finding)
	}
}

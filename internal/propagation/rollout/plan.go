// Package rollout chooses each member's next step towards a decision: at once (plan.go), when its stage
// has come (stages.go), or when its replacement is healthy (handover.go). It has no client and no clock.
package rollout

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// Plan is all that is known of one object across the fleet at one moment.
type Plan struct {
	Key      policies.Key
	Now      time.Time
	Clusters []*Cluster // by name

	Release         *Release // nil without a rollout
	HandoverTimeout time.Duration
	OnRemoval       v1alpha1.RemovalAction // the hub's last word, if it has one
	Retired         bool                   // the source is gone, or no longer selected
	Divided         bool
	HoldsData       bool // the type's default is to keep copies
	RunsToEnd       bool
	IsLimit         bool

	// Unsure says that the plan rests on something that has not had its first answer yet.
	Unsure bool
	// Outcome is set if there is a Release.
	Outcome Outcome
}

// Cluster is one member that has, had or is due a copy.
type Cluster struct {
	Name    string
	Paused  bool
	Want    *applier.Record // nil if the member is to have no copy
	Hold    string          // why the copy may not be written
	Evicted bool
	Former  bool // it was due a copy when the source was last selected
	// GoesWithNamespace says that a limit leaves only because its Namespace does, which may stay for what it holds.
	GoesWithNamespace bool
	// JustJoined says that a copy which is not wanted was found before the scheduler can have considered the member.
	JustJoined bool
	// Blocked names a dependency that a new revision waits for, or a user that a withdrawal does.
	Blocked string
	// Closed says why the namespace may not be entered, if that is what it is blocked by.
	Closed string

	// Runs is the ID of the revision that it has, if that is known.
	Runs string
	// Skips says that it need not wait for stages or windows, since the revision was proven.
	Skips bool
	// Rescales says that it has the revision, and only counts in it are to change.
	Rescales bool
	Fallback *Fallback // nil if it has none
	stages   []int     // its index under each of the release's rules

	Seen   applier.Observation
	Before v1alpha1.CopyStatus // its last entry in the status, or zero

	Step Step
}

// Step is what to do on one cluster, for now.
type Step struct {
	Action applier.Action
	// Replicas is the count to write: the member's share, or its old one during a handover.
	Replicas *int32
	// Waits, or else Reason, says why the step does less than the decision asks.
	Waits  string
	Reason v1alpha1.CopyReason

	Staged        bool // the rollout keeps the revision from the cluster
	FallsBack     bool // what it applies is the Fallback
	Awaits        *v1alpha1.AwaitedStage
	HandoverSince *metav1.Time
}

// Compute sets every cluster's step, and returns when the passing of time alone will change one, if ever.
// Each rule after the first can only hold a step back.
func (p *Plan) Compute() time.Time {
	for _, at := range p.Clusters {
		at.Step = p.direct(at)
	}
	soaked := p.holdStages()
	timeout := p.handOver()
	for _, at := range p.Clusters {
		at.trimAmendment()
		p.Unsure = p.Unsure || at.isUnanswered()
	}
	return earliest(soaked, timeout)
}

// direct returns the step that the decision asks for, given the cluster alone.
func (p *Plan) direct(at *Cluster) Step {
	switch {
	case at.Seen.Contact != applier.Watching || at.Hold != "" && !at.Evicted:
		return Step{}
	case at.Paused:
		return Step{Waits: "the member is paused"}
	case at.Want == nil && at.Seen.Copy == nil:
		return Step{}
	case at.Evicted:
		return Step{Action: applier.Delete}
	case at.JustJoined:
		return Step{Reason: v1alpha1.CopyAwaitingScheduler}
	case at.Want == nil && p.Release != nil && p.Release.Pause != "" && len(p.due()) == 0:
		return Step{Waits: p.Release.Pause}
	case at.Want == nil && at.Blocked != "":
		return Step{Waits: at.Blocked}
	case at.GoesWithNamespace:
		return Step{Action: applier.Release}
	case at.Want == nil:
		return Step{Action: p.Removal(at.Seen.Copy.Record)}
	case at.Blocked != "" && !at.HasRevision():
		return at.keepRevision(at.Blocked)
	default:
		return Step{Action: applier.Apply, Replicas: at.Want.Replicas}
	}
}

// Removal chooses between deleting a copy and leaving it behind.
func (p *Plan) Removal(recorded applier.Record) applier.Action {
	word := cmp.Or(p.OnRemoval, recorded.OnRemoval) // the record can be older
	precious := p.HoldsData || recorded.Adopted
	if p.Retired && word == v1alpha1.RemovalKeep || precious && word != v1alpha1.RemovalDelete {
		return applier.Release
	}
	return applier.Delete
}

// keepRevision is the step of a cluster that may not have the new revision yet. Its count still follows
// the decision, so that a failover works in the middle of a rollout.
func (at *Cluster) keepRevision(why string) Step {
	switch {
	case at.Fallback != nil && !at.Fallback.Blocked:
		return Step{Action: applier.Apply, FallsBack: true, Replicas: at.Want.Replicas, Waits: why}
	case at.Seen.Copy == nil:
		return Step{Waits: why}
	}
	return Step{Action: applier.Amend, Replicas: at.Want.Replicas, Waits: why}
}

// trimAmendment drops an amendment that would change nothing.
func (at *Cluster) trimAmendment() {
	has := at.Seen.Copy
	if at.Step.Action == applier.Amend && ptr.Equal(has.Replicas, at.Step.Replicas) &&
		has.OnRemoval == at.Want.OnRemoval && has.Autoscaled == at.Want.Autoscaled {
		at.Step.Action = applier.Leave
	}
}

func (at *Cluster) isUnanswered() bool {
	return at.Seen.Contact == applier.Connecting || at.Step.Action == applier.Apply && (at.Seen.Ordered != at.Ordered().Revision || at.Seen.Outcome == applier.Untried)
}

// Ordered returns what an Apply writes.
func (at *Cluster) Ordered() *applier.Record {
	if at.Step.FallsBack {
		return &at.Fallback.Record
	}
	return at.Want
}

// IsAnswered reports whether the member has tried an order for the wanted revision.
func (at *Cluster) IsAnswered() bool {
	return at.Want != nil && at.Seen.Ordered == at.Want.Revision && at.Seen.Outcome != applier.Untried
}

// HasRevision reports whether the member is seen to have the wanted content.
func (at *Cluster) HasRevision() bool {
	has := at.Seen.Copy
	return has != nil && has.Revision == at.Want.Revision && has.Run == at.Want.Run
}

// HadRevision reports whether the wanted content has reached the member, even if it is now out of
// sight or deleted.
func (at *Cluster) HadRevision() bool {
	if at.Want.Revision == "" {
		return false // it cannot be rendered
	}
	if at.Seen.Copy != nil {
		return at.HasRevision()
	}
	return at.Before.Revision == at.Want.Revision && at.Before.Run == at.Want.Run && at.Before.State != v1alpha1.CopyWithdrawing
}

// Health judges the cluster's copy, which must exist. A ConfigMap or Secret is as healthy as the
// workloads that use it.
func (p *Plan) Health(at *Cluster) federated.Health {
	health := at.Seen.Copy.Health
	if !p.Key.IsConfiguration() {
		return health
	}
	var worst *applier.User
	for i, user := range at.Seen.Users {
		// A Job that has ended says nothing about what changed after it.
		if user.Health.Finished || IsWell(user.Health.State) {
			continue
		}
		if worst == nil || isWorse(user, *worst) {
			worst = &at.Seen.Users[i]
		}
	}
	if worst != nil {
		health.State, health.Message = worst.Health.State, worst.Key.Short()+", which uses it, is "+string(worst.Health.State)
	}
	return health
}

func isWorse(user, than applier.User) bool {
	if user.Health.State != than.Health.State {
		return user.Health.State == v1alpha1.CopyUnhealthy
	}
	return user.Key.Short() < than.Key.Short()
}

// IsWell reports whether a copy in this state needs nothing more.
func IsWell(state v1alpha1.CopyState) bool {
	return state == v1alpha1.CopyHealthy || state == v1alpha1.CopyCompleted
}

// Serves reports whether the cluster has a healthy copy, of whatever revision.
func (p *Plan) Serves(at *Cluster) bool {
	return at.Seen.Copy != nil && !at.Seen.Copy.Terminating && IsWell(p.Health(at).State)
}

// Stamp is the present as a status can hold it.
func (p *Plan) Stamp() *metav1.Time { return new(metav1.NewTime(p.Now.Truncate(time.Second))) }

// after returns when a wait that began at a stamp has surely run its length.
func after(stamp *metav1.Time, wait time.Duration) time.Time {
	if wait == 0 {
		return stamp.Time
	}
	return stamp.Add(wait + time.Second)
}

// earliest treats the zero time as never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// HasEnded reports whether the status already has the outcome of the cluster's run.
func (at *Cluster) HasEnded() bool {
	interrupted := at.Seen.Last != nil && !at.Seen.Last.Health.Finished && at.Seen.Outcome != applier.Gone
	return at.Want.Run != "" && at.Before.Run == at.Want.Run && !interrupted &&
		(at.Before.State == v1alpha1.CopyCompleted || at.Before.State == v1alpha1.CopyUnhealthy)
}

// Ending gives the state, reason and message of a run whose copy the member has removed.
func (at *Cluster) Ending() v1alpha1.CopyStatus {
	switch last := at.Seen.Last; {
	case last != nil && last.Health.Finished:
		return v1alpha1.CopyStatus{State: last.Health.State, Message: last.Health.Message}
	case at.HasEnded():
		return at.Before
	default:
		return v1alpha1.CopyStatus{State: v1alpha1.CopyCompleted, Reason: v1alpha1.CopyOutcomeUnseen}
	}
}

// IsProvisional reports whether more will be known in a moment.
func (p *Plan) IsProvisional() bool {
	return slices.ContainsFunc(p.Clusters, func(at *Cluster) bool {
		untried := at.Step.Action != applier.Leave && at.Seen.Outcome == applier.Untried
		return untried || at.Seen.Contact == applier.Connecting || at.Blocked != "" || at.JustJoined
	})
}

// Past is what the applier is to be told of the copy's history.
func (at *Cluster) Past() applier.Past {
	switch {
	case at.Want.Run != "" && at.Before.Run == at.Want.Run, at.HadRevision(), at.Step.FallsBack && at.Before.Revision == at.Fallback.Revision:
		return applier.PastDelivered
	case at.Before.State == v1alpha1.CopyConflict:
		return applier.PastOccupied
	default:
		return applier.PastNone
	}
}

// IsUsable reports whether what needs this object can go ahead on a cluster.
func (p *Plan) IsUsable(at *Cluster) bool {
	return p.IsSettled(at) && (!at.Step.Staged || p.Key.IsNamespace() || p.IsLimit || at.Seen.Outcome == applier.Conflict)
}

// IsSettled is IsUsable for the earlier revision of a dependant, which can do with an earlier one of this.
func (p *Plan) IsSettled(at *Cluster) bool {
	has, outcome := at.Seen.Copy, at.Seen.Outcome
	switch {
	case outcome == applier.Conflict && p.Key.IsNamespace():
		return false
	case outcome == applier.Shared || outcome == applier.Conflict:
		return true // the member has its own
	case p.Key.IsNamespace() && (outcome == applier.Refused || at.Seen.Contact == applier.Forbidden):
		return true // it may have its own, which the applier enters only if it may
	case p.IsLimit && (has != nil || at.Seen.Contact == applier.Forbidden):
		return true // any revision bounds the namespace, and a limited role leaves that to the member
	case has == nil || has.Terminating:
		return false
	case p.Key.IsCRD() && !p.Serves(at):
		return false
	default:
		return at.HasRevision() || at.Step.FallsBack || at.Step.Action != applier.Apply || outcome != applier.Untried
	}
}

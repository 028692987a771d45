package propagation

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/policies/federated"
)

// situation is all that is known of one object across the fleet at one moment. Planning reads
// nothing else: no client, no clock.
type situation struct {
	key   applier.Key
	now   time.Time
	sites []*site // by name

	rollout         *v1alpha1.Rollout
	handoverTimeout time.Duration
	onRemoval       v1alpha1.RemovalAction // the hub's last word, if it has one
	retired         bool                   // the source is gone, or no longer selected
	divided         bool
	holdsData       bool // the type's default is to keep copies
	runsToEnd       bool
	isLimit         bool

	// unsure says that the plan rests on something that has not had its first answer yet.
	unsure bool
}

// site is one member that has, had or is due a copy.
type site struct {
	name    string
	paused  bool
	want    *applier.Record // nil if the member is to have no copy
	hold    string          // why the copy may not be written
	evicted bool
	former  bool // it was due a copy when the source was last selected
	// goesWithNamespace says that a limit leaves only because its Namespace does, which may stay for what it holds.
	goesWithNamespace bool
	// blocked names a dependency that a new revision waits for, or a user that a withdrawal does.
	blocked string
	// closed says why the namespace may not be entered, if that is what it is blocked by.
	closed string

	seen   applier.Observation
	before v1alpha1.CopyStatus // its last entry in the status, or zero

	step step
}

// step is what to do at one site, for now.
type step struct {
	action applier.Action
	// replicas is the count to write: the member's share, or its old one during a handover.
	replicas *int32
	// waits says why the step does less than the decision asks.
	waits string

	staged        bool // the rollout keeps the revision from the site
	awaits        *v1alpha1.AwaitedStage
	handoverSince *metav1.Time
}

// plan sets every site's step, and returns when the passing of time alone will change one, if ever.
// Each rule after the first can only hold a step back.
func (s *situation) plan() time.Time {
	for _, at := range s.sites {
		at.step = s.direct(at)
	}
	soaked := s.stage()
	timeout := s.handOver()
	for _, at := range s.sites {
		at.trimAmendment()
		s.unsure = s.unsure || at.isUnanswered()
	}
	return earliest(soaked, timeout)
}

// direct returns the step that the decision asks for, given the site alone.
func (s *situation) direct(at *site) step {
	switch {
	case at.seen.Contact != applier.Watching || at.hold != "" && !at.evicted:
		return step{}
	case at.paused:
		return step{waits: "the member is paused"}
	case at.want == nil && at.seen.Copy == nil:
		return step{}
	case at.evicted:
		return step{action: applier.Delete}
	case at.want == nil && at.blocked != "":
		return step{waits: at.blocked}
	case at.goesWithNamespace:
		return step{action: applier.Release}
	case at.want == nil:
		return step{action: s.removal(at.seen.Copy.Record)}
	case at.blocked != "" && !at.hasRevision():
		return at.keepRevision(at.blocked)
	default:
		return step{action: applier.Apply, replicas: at.want.Replicas}
	}
}

// removal chooses between deleting a copy and leaving it behind.
func (s *situation) removal(recorded applier.Record) applier.Action {
	word := cmp.Or(s.onRemoval, recorded.OnRemoval) // the record can be older
	precious := s.holdsData || recorded.Adopted
	if s.retired && word == v1alpha1.RemovalKeep || precious && word != v1alpha1.RemovalDelete {
		return applier.Release
	}
	return applier.Delete
}

// keepRevision is the step of a site that may not have the new revision yet. Its count still follows
// the decision, so that a failover works in the middle of a rollout.
func (at *site) keepRevision(why string) step {
	if at.seen.Copy == nil {
		return step{waits: why}
	}
	return step{action: applier.Amend, replicas: at.want.Replicas, waits: why}
}

// trimAmendment drops an amendment that would change nothing.
func (at *site) trimAmendment() {
	has := at.seen.Copy
	if at.step.action == applier.Amend && ptr.Equal(has.Replicas, at.step.replicas) &&
		has.OnRemoval == at.want.OnRemoval && has.Autoscaled == at.want.Autoscaled {
		at.step.action = applier.Leave
	}
}

func (at *site) isUnanswered() bool {
	return at.seen.Contact == applier.Connecting || at.step.action == applier.Apply && !at.isAnswered()
}

// isAnswered reports whether the member has tried an order for the wanted revision.
func (at *site) isAnswered() bool {
	return at.want != nil && at.seen.Ordered == at.want.Revision && at.seen.Outcome != applier.Untried
}

// hasRevision reports whether the member is seen to have the wanted content.
func (at *site) hasRevision() bool {
	has := at.seen.Copy
	return has != nil && has.Revision == at.want.Revision && has.Run == at.want.Run
}

// hadRevision reports whether the wanted content has reached the member, even if it is now out of
// sight or deleted.
func (at *site) hadRevision() bool {
	if at.seen.Copy != nil {
		return at.hasRevision()
	}
	return at.before.Revision == at.want.Revision && at.before.Run == at.want.Run && at.before.State != v1alpha1.CopyWithdrawing
}

// health judges the site's copy, which must exist. A ConfigMap or Secret is as healthy as the
// workloads that use it.
func (s *situation) health(at *site) federated.Health {
	health := at.seen.Copy.Health
	if !s.key.IsConfiguration() {
		return health
	}
	var worst *applier.User
	for i, user := range at.seen.Users {
		// A Job that has ended says nothing about what changed after it.
		if user.Health.Finished || isWell(user.Health.State) {
			continue
		}
		if worst == nil || isWorse(user, *worst) {
			worst = &at.seen.Users[i]
		}
	}
	if worst != nil {
		health.State, health.Message = worst.Health.State, worst.Key.String()+", which uses it, is "+string(worst.Health.State)
	}
	return health
}

func isWorse(user, than applier.User) bool {
	if user.Health.State != than.Health.State {
		return user.Health.State == v1alpha1.CopyUnhealthy
	}
	return user.Key.String() < than.Key.String()
}

func isWell(state v1alpha1.CopyState) bool {
	return state == v1alpha1.CopyHealthy || state == v1alpha1.CopyCompleted
}

// serves reports whether the site has a healthy copy, of whatever revision.
func (s *situation) serves(at *site) bool {
	return at.seen.Copy != nil && !at.seen.Copy.Terminating && isWell(s.health(at).State)
}

// stamp is the present as a status can hold it.
func (s *situation) stamp() *metav1.Time { return new(metav1.NewTime(s.now.Truncate(time.Second))) }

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

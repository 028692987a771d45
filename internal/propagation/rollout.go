package propagation

import (
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// wave is a stage with its sites.
type wave struct {
	name  string
	soak  time.Duration
	sites []*site
}

// barrier is the first stage that has not proved the revision.
type barrier struct {
	stage  string
	reason string
	until  time.Time // set when only the soak time is missing
}

// stage holds back the revision from the sites whose turn has not come, and returns when a soak
// time that somebody waits for will end.
func (s *situation) stage() (soaked time.Time) {
	if s.rollout == nil {
		return soaked
	}
	waves := s.waves()
	var front *barrier
	for i, current := range waves {
		soaked = earliest(soaked, s.admit(waves[i:], front))
		if front == nil || !front.until.IsZero() {
			front = firmer(front, s.barrierAt(current))
		}
	}
	// A site that is leaving, or not yet heard from, must not forget what it was waiting for.
	for _, at := range s.sites {
		if at.step.awaits == nil && (at.want == nil || at.seen.Contact == applier.Connecting) {
			at.step.awaits = s.awaitedBy(at)
		}
	}
	return soaked
}

// admit decides which sites of the first of some waves get the revision, behind a barrier or none.
func (s *situation) admit(waves []wave, front *barrier) (soaked time.Time) {
	free := s.freeSlots(waves[0])
	for _, at := range s.candidates(waves[0]) {
		switch {
		case front != nil && !at.isLatecomer(front, waves):
			at.holdBack(front.reason)
			soaked = front.until
		case s.rollout.Paused:
			at.holdBack("the rollout is paused")
		case free <= 0 && !s.hasFailed(at):
			at.holdBack("waits for other clusters to become healthy (maxUnavailable)")
		default:
			free--
		}
	}
	for _, at := range waves[0].sites {
		if front != nil && at.step.action != applier.Apply && !at.hadRevision() && at.seen.Contact != applier.Connecting {
			at.step.awaits = &v1alpha1.AwaitedStage{Stage: front.stage, Revision: at.want.Revision}
		}
	}
	return soaked
}

// firmer prefers a stage that is not healthy to one that only soaks.
func firmer(first, second *barrier) *barrier {
	if first == nil || second != nil && second.until.IsZero() {
		return second
	}
	return first
}

func (at *site) holdBack(why string) {
	at.step = at.keepRevision(why)
	at.step.staged = true
}

// waves groups the sites that are due a copy. The last wave has those that no stage lists.
func (s *situation) waves() []wave {
	waves := make([]wave, len(s.rollout.Stages)+1)
	position := map[string]int{}
	for i, stage := range slices.Backward(s.rollout.Stages) {
		waves[i] = wave{name: stage.Name, soak: ptr.Deref(stage.Soak, v1alpha1.Duration{}).Duration.Duration}
		for _, cluster := range stage.Clusters {
			position[cluster] = i
		}
	}
	for _, at := range s.sites {
		i, listed := position[at.name]
		if !listed {
			i = len(waves) - 1
		}
		if at.want != nil {
			waves[i].sites = append(waves[i].sites, at)
		}
	}
	return waves
}

// candidates returns the sites that would now get the revision for the first time, starting with
// those where it is already on its way.
func (s *situation) candidates(w wave) []*site {
	var underway, others []*site
	for _, at := range w.sites {
		// A Namespace's first revision replaces none, and its contents have rollouts of their own.
		harmless := s.key.IsNamespace() && (at.seen.Copy == nil || at.seen.Copy.Revision == "")
		switch {
		case at.step.action != applier.Apply || at.hadRevision() || harmless:
		case at.seen.Ordered == at.want.Revision:
			underway = append(underway, at)
		default:
			others = append(others, at)
		}
	}
	return append(underway, others...)
}

func isIdle(replicas *int32) bool { return replicas != nil && *replicas == 0 }

func (s *situation) freeSlots(w wave) int {
	free := int(ptr.Deref(s.rollout.MaxUnavailable, math.MaxInt32))
	for _, at := range w.sites {
		if at.seen.Contact == applier.Connecting || at.hadRevision() && !s.proves(at) {
			free--
		}
	}
	return free
}

// hasFailed reports whether the site's copy is past harming, so that a fix need not queue.
func (s *situation) hasFailed(at *site) bool {
	return at.seen.Copy != nil && s.health(at).State == v1alpha1.CopyUnhealthy
}

// isLatecomer reports whether a site joins after the rollout has passed, and so need not sit through
// a soak that began again only because the earlier stage was scaled.
func (at *site) isLatecomer(front *barrier, rest []wave) bool {
	passed := func(w wave) bool { return slices.ContainsFunc(w.sites, (*site).hasRevision) }
	return !front.until.IsZero() && at.seen.Copy == nil && slices.ContainsFunc(rest, passed)
}

// awaitedBy returns the stage that a site last waited for, if that was over a revision which is
// still due: to it, or, if it is leaving, to another.
func (s *situation) awaitedBy(at *site) *v1alpha1.AwaitedStage {
	awaits := at.before.Awaits
	due := func(to *site) bool { return to.want != nil && to.want.Revision == awaits.Revision && !to.hadRevision() }
	if awaits != nil && (due(at) || at.want == nil && slices.ContainsFunc(s.sites, due)) {
		return awaits
	}
	return nil
}

// isLost reports whether a stage's copies went while others waited for it. Scaling down or failing
// over can take away the very copy that showed a revision to be bad.
func (s *situation) isLost(w wave) bool {
	return len(w.sites) == 0 && slices.ContainsFunc(s.sites, func(at *site) bool {
		return at.before.Awaits != nil && at.before.Awaits.Stage == w.name && s.awaitedBy(at) != nil
	})
}

// barrierAt returns nil if a stage has proved the revision, or has no part in this Placement.
func (s *situation) barrierAt(w wave) *barrier {
	if s.isLost(w) {
		return &barrier{stage: w.name, reason: "stage " + w.name + " lost its copies before it had proved this revision"}
	}
	var until time.Time
	running := len(w.sites) == 0
	for _, at := range w.sites {
		if !s.proves(at) {
			return &barrier{stage: w.name, reason: "waits for stage " + w.name + " to become healthy"}
		}
		running = running || at.seen.Copy == nil || !isIdle(at.seen.Copy.Replicas)
		since := s.stamp()
		if isWell(at.before.State) && at.before.Since != nil && (at.before.Revision == at.want.Revision || at.seen.Copy == nil) {
			since = at.before.Since
		}
		if end := after(since, w.soak); end.After(until) {
			until = end
		}
	}
	switch {
	case !running:
		return &barrier{stage: w.name, reason: "waits for stage " + w.name + " to run this revision: it has no replicas"}
	case until.After(s.now):
		return &barrier{stage: w.name, reason: "waits for stage " + w.name + " to soak for " + w.soak.String(), until: until}
	default:
		return nil
	}
}

// proves reports whether the site runs the revision, unedited, and is healthy.
func (s *situation) proves(at *site) bool {
	if at.seen.Ordered != at.want.Revision || !at.seen.Checked {
		return at.paused && at.hasRevision() && s.serves(at)
	}
	switch at.seen.Outcome {
	case applier.Done:
		return at.hasRevision() && s.serves(at)
	case applier.Gone:
		state, _ := at.ending()
		return state == v1alpha1.CopyCompleted
	default:
		return at.seen.Outcome == applier.Shared
	}
}

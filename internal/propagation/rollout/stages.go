package rollout

import (
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// stage is one of the rollout's, with its clusters.
type stage struct {
	name     string
	soak     time.Duration
	Clusters []*Cluster
}

// barrier is the first stage that has not proved the revision.
type barrier struct {
	stage  string
	reason string
	until  time.Time // set when only the soak time is missing
}

// holdStages holds back the revision from the clusters whose turn has not come, and returns when a soak
// time that somebody waits for will end.
func (p *Plan) holdStages() (soaked time.Time) {
	if p.Rollout == nil {
		return soaked
	}
	stages := p.stages()
	var front *barrier
	for i, current := range stages {
		soaked = earliest(soaked, p.admit(stages[i:], front))
		if front == nil || !front.until.IsZero() {
			front = firmer(front, p.barrierAt(current))
		}
	}
	// A cluster that is leaving, or not yet heard from, must not forget what it was waiting for.
	for _, at := range p.Clusters {
		if at.Step.Awaits == nil && (at.Want == nil || at.Seen.Contact == applier.Connecting) {
			at.Step.Awaits = p.AwaitedBy(at)
		}
	}
	return soaked
}

// admit decides which clusters of the first of some stages get the revision, behind a barrier or none.
func (p *Plan) admit(stages []stage, front *barrier) (soaked time.Time) {
	free := p.freeSlots(stages[0])
	for _, at := range p.candidates(stages[0]) {
		switch {
		case front != nil && !at.isLatecomer(front, stages):
			at.holdBack(front.reason)
			soaked = front.until
		case p.Rollout.Paused:
			at.holdBack("the rollout is paused")
		case free <= 0 && !p.hasFailed(at):
			at.holdBack("waits for other clusters to become healthy (maxUnavailable)")
		default:
			free--
		}
	}
	for _, at := range stages[0].Clusters {
		if front != nil && at.Step.Action != applier.Apply && !at.HadRevision() && at.Seen.Contact != applier.Connecting {
			at.Step.Awaits = &v1alpha1.AwaitedStage{Stage: front.stage, Revision: at.Want.Revision}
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

func (at *Cluster) holdBack(why string) {
	at.Step = at.keepRevision(why)
	at.Step.Staged = true
}

// stages groups the clusters that are due a copy. The last stage has those that no stage lists.
func (p *Plan) stages() []stage {
	stages := make([]stage, len(p.Rollout.Stages)+1)
	position := map[string]int{}
	for i, spec := range slices.Backward(p.Rollout.Stages) {
		stages[i] = stage{name: spec.Name, soak: ptr.Deref(spec.Soak, v1alpha1.Duration{}).Duration.Duration}
		for _, cluster := range spec.Clusters {
			position[cluster] = i
		}
	}
	for _, at := range p.Clusters {
		i, listed := position[at.Name]
		if !listed {
			i = len(stages) - 1
		}
		if at.Want != nil {
			stages[i].Clusters = append(stages[i].Clusters, at)
		}
	}
	return stages
}

// candidates returns the clusters that would now get the revision for the first time, starting with
// those where it is already on its way.
func (p *Plan) candidates(st stage) []*Cluster {
	var underway, others []*Cluster
	for _, at := range st.Clusters {
		// A Namespace's first revision replaces none, and its contents have rollouts of their own.
		harmless := p.Key.IsNamespace() && (at.Seen.Copy == nil || at.Seen.Copy.Revision == "")
		switch {
		case at.Step.Action != applier.Apply || at.HadRevision() || harmless:
		case at.Seen.Ordered == at.Want.Revision:
			underway = append(underway, at)
		default:
			others = append(others, at)
		}
	}
	return append(underway, others...)
}

func isIdle(replicas *int32) bool { return replicas != nil && *replicas == 0 }

func (p *Plan) freeSlots(st stage) int {
	free := int(ptr.Deref(p.Rollout.MaxUnavailable, math.MaxInt32))
	for _, at := range st.Clusters {
		if at.Seen.Contact == applier.Connecting || at.HadRevision() && !p.proves(at) {
			free--
		}
	}
	return free
}

// hasFailed reports whether the cluster's copy is past harming, so that a fix need not queue.
func (p *Plan) hasFailed(at *Cluster) bool {
	return at.Seen.Copy != nil && p.Health(at).State == v1alpha1.CopyUnhealthy
}

// isLatecomer reports whether a cluster joins after the rollout has passed, and so need not sit through
// a soak that began again only because the earlier stage was scaled.
func (at *Cluster) isLatecomer(front *barrier, rest []stage) bool {
	passed := func(st stage) bool { return slices.ContainsFunc(st.Clusters, (*Cluster).HasRevision) }
	return !front.until.IsZero() && at.Seen.Copy == nil && slices.ContainsFunc(rest, passed)
}

// AwaitedBy returns the stage that a cluster last waited for, if that was over a revision which is
// still due: to it, or, if it is leaving, to another.
func (p *Plan) AwaitedBy(at *Cluster) *v1alpha1.AwaitedStage {
	awaits := at.Before.Awaits
	due := func(to *Cluster) bool {
		return to.Want != nil && to.Want.Revision == awaits.Revision && !to.HadRevision()
	}
	if awaits != nil && (due(at) || at.Want == nil && slices.ContainsFunc(p.Clusters, due)) {
		return awaits
	}
	return nil
}

// isLost reports whether a stage's copies went while others waited for it. Scaling down or failing
// over can take away the very copy that showed a revision to be bad.
func (p *Plan) isLost(st stage) bool {
	return len(st.Clusters) == 0 && slices.ContainsFunc(p.Clusters, func(at *Cluster) bool {
		return at.Before.Awaits != nil && at.Before.Awaits.Stage == st.name && p.AwaitedBy(at) != nil
	})
}

// barrierAt returns nil if a stage has proved the revision, or has no part in this Placement.
func (p *Plan) barrierAt(st stage) *barrier {
	if p.isLost(st) {
		return &barrier{stage: st.name, reason: "stage " + st.name + " lost its copies before it had proved this revision"}
	}
	var until time.Time
	running := len(st.Clusters) == 0
	for _, at := range st.Clusters {
		if !p.proves(at) {
			return &barrier{stage: st.name, reason: "waits for stage " + st.name + " to become healthy"}
		}
		running = running || at.Seen.Copy == nil || !isIdle(at.Seen.Copy.Replicas)
		since := p.Stamp()
		if IsWell(at.Before.State) && at.Before.Since != nil && (at.Before.Revision == at.Want.Revision || at.Seen.Copy == nil) {
			since = at.Before.Since
		}
		if end := after(since, st.soak); end.After(until) {
			until = end
		}
	}
	switch {
	case !running:
		return &barrier{stage: st.name, reason: "waits for stage " + st.name + " to run this revision: it has no replicas"}
	case until.After(p.Now):
		return &barrier{stage: st.name, reason: "waits for stage " + st.name + " to soak for " + st.soak.String(), until: until}
	default:
		return nil
	}
}

// proves reports whether the cluster runs the revision, unedited, and is healthy.
func (p *Plan) proves(at *Cluster) bool {
	if at.Seen.Ordered != at.Want.Revision || !at.Seen.Checked {
		return at.Paused && at.HasRevision() && p.Serves(at)
	}
	switch at.Seen.Outcome {
	case applier.Done:
		return at.HasRevision() && p.Serves(at)
	case applier.Gone:
		return at.Ending().State == v1alpha1.CopyCompleted
	default:
		return at.Seen.Outcome == applier.Shared
	}
}

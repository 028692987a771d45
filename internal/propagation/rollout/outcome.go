package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
)

// sumUp sets the plan's Outcome, and returns when a soak or a deadline that bears on it ends.
func (p *Plan) sumUp(rules [][]*stage) (wake time.Time) {
	p.Outcome = Outcome{Behind: sets.New[string]()}
	var soaked time.Time
	passed := true
	for _, stages := range rules {
		p.findBehind(stages)
		passed = passed && hasEnteredLast(stages)
		for _, st := range stages {
			status, soaks, deadline := p.statusOf(st)
			if soaks.After(soaked) {
				soaked = soaks
			}
			wake = earliest(wake, deadline)
			if soaks.After(p.Now) {
				wake = earliest(wake, soaks) // companions may be waiting
			}
			if slices.ContainsFunc(st.clusters, (*Cluster).HadRevision) {
				p.Outcome.Reached = append(p.Outcome.Reached, st.key())
			}
			if status.State == v1alpha1.RolloutFailed {
				p.Outcome.Failure = cmp.Or(p.Outcome.Failure, st.String()+" failed: "+status.Message)
			}
			if st.Name != "" || len(st.clusters) > 0 {
				p.Outcome.Stages = append(p.Outcome.Stages, status)
			}
		}
	}
	due := p.due()
	p.Outcome.Proven = passed && !soaked.After(p.Now) &&
		slices.ContainsFunc(due, func(at *Cluster) bool { return p.proves(at) && at.runsReplicas() }) &&
		!slices.ContainsFunc(due, func(at *Cluster) bool { return !p.proves(at) && !at.isOutOfAction() })
	return wake
}

// hasEnteredLast keeps a revision from being proven only because all of production is out of reach.
func hasEnteredLast(stages []*stage) bool {
	for _, st := range slices.Backward(stages) {
		if len(st.clusters) > 0 {
			return slices.ContainsFunc(st.clusters, (*Cluster).HadRevision)
		}
	}
	return false
}

// findBehind notes which stages the object's companions may not enter for its sake.
func (p *Plan) findBehind(stages []*stage) {
	entries := p.entries(stages, nil)
	unproven := false // a stage so far, that has replicas
	for i, st := range stages {
		enters := func(later *stage) bool { return slices.ContainsFunc(later.clusters, p.lacks) }
		w := entries[i]
		waits := w != nil && (enters(st) || w.stage != st && slices.ContainsFunc(stages[i:], enters))
		if (waits || unproven) && !p.Release.Proven {
			p.Outcome.Behind.Insert(st.key())
		}
		if w := p.proofOf(st, st.clusters); w != nil && w.asks == "" {
			unproven = true
		}
	}
}

// statusOf also returns when the stage's soak ends, and its next deadline.
func (p *Plan) statusOf(st *stage) (status v1alpha1.StageStatus, soaks, deadline time.Time) {
	status = v1alpha1.StageStatus{Name: st.Name, ClusterPolicy: st.rule.ClusterPolicy(), Asks: st.asks}
	var failure string
	var unwell *Cluster
	for _, at := range st.clusters {
		status.Clusters = append(status.Clusters, at.Name)
		if !p.proves(at) {
			why, due := p.failureOf(at, st)
			if failure, deadline = cmp.Or(failure, why), earliest(deadline, due); !at.Step.Staged {
				unwell = cmp.Or(unwell, at)
			}
		} else if end := p.soakEnds(at, st); end.After(soaks) && !p.Release.Proven {
			soaks = end
		}
	}
	tell := func(state v1alpha1.RolloutState, message string, until time.Time) {
		if status.State, status.Message = state, message; until.After(p.Now) {
			status.Until = new(metav1.NewTime(until.Truncate(time.Second)))
		}
	}
	switch w := st.waits; {
	case failure != "":
		tell(v1alpha1.RolloutFailed, failure, time.Time{})
	case st.asks == v1alpha1.ActionSkip:
		tell(v1alpha1.RolloutWaiting, "cannot prove the change, so later stages wait for an approval", time.Time{})
	case len(st.clusters) == 0:
		tell(v1alpha1.RolloutSkipped, "has no copy", time.Time{})
	case w != nil && w.paused:
		tell(v1alpha1.RolloutPaused, w.why, time.Time{})
	case unwell != nil && (p.lacks(unwell) && w == nil || !p.lacks(unwell) && !p.Release.Settled):
		tell(v1alpha1.RolloutProgressing, "waits for "+unwell.Name+" to become healthy", time.Time{})
	case w != nil:
		tell(v1alpha1.RolloutWaiting, w.why, w.until)
	case soaks.After(p.Now):
		tell(v1alpha1.RolloutWaiting, "soaks for "+st.Soak.Duration.Duration.String(), soaks)
	default:
		tell(v1alpha1.RolloutComplete, "", time.Time{})
	}
	return status, soaks, deadline
}

// failureOf says how a cluster that does not prove the revision has failed with it, or when it will have.
// A revision that was proven is not to blame.
func (p *Plan) failureOf(at *Cluster, st *stage) (why string, deadline time.Time) {
	if p.Release.Proven || at.isOutOfAction() || !at.IsAnswered() {
		return "", deadline
	}
	// The workloads that use a ConfigMap may have failed before it changed, and for that very reason.
	if at.HasRevision() && !p.Key.IsConfiguration() && p.hasFailed(at) {
		return strings.TrimSuffix(at.Name+" is Unhealthy: "+p.Health(at).Message, ": "), deadline
	}
	limit := cmp.Or(st.Deadline, st.rule.Deadline)
	if limit == nil {
		return "", deadline
	}
	since := p.Stamp()
	counted := at.Before.State == v1alpha1.CopyRefused || at.Before.Revision == at.Want.Revision &&
		(at.Before.State == v1alpha1.CopyProgressing || at.Before.State == v1alpha1.CopyUnhealthy)
	if counted && at.Before.Since != nil && !at.Before.Since.Before(&metav1.Time{Time: p.Release.Since.Truncate(time.Second)}) {
		since = at.Before.Since
	} else if counted {
		since = &metav1.Time{Time: p.Release.Since}
	}
	if deadline = after(since, limit.Duration.Duration); deadline.After(p.Now) {
		return "", deadline
	}
	return at.Name + " has not become healthy within " + limit.Duration.Duration.String(), time.Time{}
}

// WasInProduction reports whether a cluster of the last stage that has any runs a revision, and none an earlier one.
// One that production ran counts as proven once it is replaced, even if a broken cluster never let it be.
func (p *Plan) WasInProduction(id string, isEarlier func(other string) bool) bool {
	due := p.due()
	if len(due) == 0 {
		return false
	}
	last := slices.MaxFunc(due, func(a, b *Cluster) int { return slices.Compare(a.stages, b.stages) }).stages
	due = slices.DeleteFunc(due, func(at *Cluster) bool { return !slices.Equal(at.stages, last) })
	return slices.ContainsFunc(due, func(at *Cluster) bool { return at.Runs == id && p.Serves(at) && at.runsReplicas() }) &&
		!slices.ContainsFunc(due, func(at *Cluster) bool { return !at.isOutOfAction() && (at.Runs == "" || isEarlier(at.Runs)) })
}

// IsDelivered reports whether every cluster that can have the revision has had it.
func (p *Plan) IsDelivered() bool {
	return !slices.ContainsFunc(p.due(), func(at *Cluster) bool { return p.lacks(at) && !at.isOutOfAction() })
}

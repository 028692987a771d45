package rollout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
	"github.com/celfed/celfed/internal/window"
)

// stage is one of a rule's, with the clusters that are due a copy.
type stage struct {
	v1alpha1.Stage
	rule     *v1alpha1.Rollout
	clusters []*Cluster
	free     int // further clusters that may be unavailable

	// Set as clusters are held back, for the status.
	waits *wait
	asks  v1alpha1.RolloutVerb
}

func (st *stage) key() string { return StageKey(st.rule, st.Name) }

func (st *stage) String() string {
	name := "stage " + st.Name
	if st.Name == "" {
		name = "the last stage"
	}
	if policy := st.rule.ClusterPolicy(); policy != "" {
		return name + " of ClusterPlacementPolicy " + policy
	}
	return name
}

// wait is why a cluster does not get the revision now.
type wait struct {
	why    string
	until  time.Time // set when only time is missing
	stage  *stage    // that it waits for, if any
	asks   v1alpha1.RolloutVerb
	paused bool
}

// holdStages holds back the revision from the clusters whose turn has not come, and returns when the
// passing of time alone will change something.
func (p *Plan) holdStages() (wake time.Time) {
	if p.Release == nil {
		return wake
	}
	rules := p.stages()
	entries := map[string][]*wait{}
	for _, at := range p.candidates() {
		w := p.waitOf(at, rules, entries)
		for i, stages := range rules {
			if st := stages[at.stages[i]]; w == nil {
				st.free--
			} else {
				st.waits = cmp.Or(st.waits, w)
			}
		}
		if w == nil {
			continue
		}
		at.Step, wake = at.keepRevision(w.why), earliest(wake, w.until)
		if at.Step.Staged = true; w.stage != nil {
			w.stage.asks = cmp.Or(w.stage.asks, w.asks)
			at.Step.Awaits = &v1alpha1.AwaitedStage{Stage: w.stage.Name, Revision: at.Want.Revision}
		}
	}
	return earliest(wake, p.sumUp(rules))
}

// stages groups the clusters that are due a copy, for each rule.
func (p *Plan) stages() (rules [][]*stage) {
	for _, at := range p.Clusters {
		at.stages = nil
	}
	for i := range p.Release.Rules {
		rule := &p.Release.Rules[i]
		var stages []*stage
		index := map[string]int{}
		for j, spec := range append(slices.Clip(rule.Stages), v1alpha1.Stage{}) {
			stages = append(stages, &stage{Stage: spec, rule: rule, free: int(ptr.Deref(rule.MaxUnavailable, math.MaxInt32))})
			for _, name := range spec.Clusters {
				index[name] = cmp.Or(index[name], j+1)
			}
		}
		for _, at := range p.due() {
			j := cmp.Or(index[at.Name], len(stages)) - 1
			at.stages, stages[j].clusters = append(at.stages, j), append(stages[j].clusters, at)
			if at.Seen.Contact == applier.Connecting || at.HadRevision() && !p.proves(at) {
				stages[j].free--
			}
		}
		rules = append(rules, stages)
	}
	return rules
}

func (p *Plan) due() []*Cluster {
	return slices.DeleteFunc(slices.Clone(p.Clusters), func(at *Cluster) bool { return at.Want == nil })
}

// lacks reports whether the revision would be new to the cluster. A Namespace's first replaces none, and its
// contents have rollouts of their own.
func (p *Plan) lacks(at *Cluster) bool {
	harmless := p.Key.IsNamespace() && (at.Seen.Copy == nil || at.Seen.Copy.Revision == "")
	return !at.HadRevision() && !harmless && !at.Rescales
}

// candidates returns the clusters that would now get the revision for the first time, starting with those where
// it is already on its way. One that waits for a dependency is among them, so that it asks for its approval too.
func (p *Plan) candidates() []*Cluster {
	var underway, others []*Cluster
	for _, at := range p.due() {
		switch {
		case !p.lacks(at) || at.Seen.Contact != applier.Watching || at.Hold != "" || at.Paused:
		case at.Seen.Ordered == at.Want.Revision:
			underway = append(underway, at)
		default:
			others = append(others, at)
		}
	}
	return append(underway, others...)
}

// waitOf returns nil if a cluster's turn has come. entries remembers what [Plan.entries] gave.
func (p *Plan) waitOf(at *Cluster, rules [][]*stage, entries map[string][]*wait) *wait {
	grows := at.Seen.Copy == nil && p.Release.Proven // which is scaling or a failover, and no edit
	if p.Release.Pause != "" && !grows {
		return &wait{why: p.Release.Pause, paused: true}
	}
	for i := 0; i < len(rules) && !at.Skips; i++ {
		before := fmt.Sprint(at.stages[:i])
		if entries[before] == nil {
			entries[before] = p.entries(rules[i], at.stages[:i])
		}
		if w := entries[before][at.stages[i]]; w != nil {
			return w
		}
	}
	// A companion is out of sight for a moment at each of its changes, which must not take an order back.
	for i := 0; i < len(rules) && !at.Skips && at.Seen.Ordered != at.Want.Revision; i++ {
		if w := p.companionAt(rules[i], at.stages[i]); w != nil {
			return w
		}
	}
	if why, until := window.For(at.Name, p.Release.Rules).Wait(p.Now); why != "" && !at.Skips {
		return &wait{why: why, until: until}
	}
	for i, stages := range rules {
		if stages[at.stages[i]].free <= 0 && !grows && !p.hasFailed(at) {
			return &wait{why: "waits for other clusters to become healthy (maxUnavailable)"}
		}
	}
	return nil
}

// entries returns what a cluster in each of a rule's stages waits for. Given its stages under the earlier rules, it
// does not wait for a cluster that those put after it, or two rules in opposite orders would wait for each other.
func (p *Plan) entries(stages []*stage, earlier []int) []*wait {
	waits := make([]*wait, len(stages))
	var front *wait
	for i, st := range stages {
		if waits[i] = front; front == nil && st.Approval && !p.Release.allows(v1alpha1.ActionApprove, st) {
			waits[i] = &wait{why: "waits for an approval of " + st.String(), stage: st, asks: v1alpha1.ActionApprove}
		}
		if front == nil || !front.until.IsZero() {
			provers := slices.DeleteFunc(slices.Clone(st.clusters), func(at *Cluster) bool { return slices.Compare(at.stages[:len(earlier)], earlier) > 0 })
			front = firmer(front, p.proofOf(st, provers))
		}
	}
	return waits
}

// firmer prefers a stage that is not healthy to one that only soaks.
func firmer(first, second *wait) *wait {
	if first == nil || second != nil && second.until.IsZero() {
		return second
	}
	return first
}

// companionAt keeps a cluster from a stage until all that changed together may enter it.
func (p *Plan) companionAt(stages []*stage, index int) *wait {
	if index == 0 && !stages[0].Approval {
		return nil
	}
	if p.Release.Gathering.After(p.Now) {
		return &wait{why: "waits for the rest of its apply", until: p.Release.Gathering}
	}
	if other := p.Release.Companion(stages[index].key()); other != "" {
		return &wait{why: "waits for " + other + ", which changed together with it"}
	}
	return nil
}

// proofOf returns nil if some of a stage's clusters have proved the revision, or it may do without.
func (p *Plan) proofOf(st *stage, clusters []*Cluster) *wait {
	cannot := func(why string) *wait {
		return &wait{why: "waits for an approval, since " + st.String() + " cannot prove the change: " + why, stage: st, asks: v1alpha1.ActionSkip}
	}
	switch {
	case p.Release.allows(v1alpha1.ActionSkip, st):
		return nil
	case len(clusters) == 0 && p.Release.First && st.rule.ClusterPolicy() == "" && !st.Approval:
		return nil // nothing runs yet that it could break
	case len(clusters) == 0:
		return cannot("it has no copy")
	case !slices.ContainsFunc(clusters, func(at *Cluster) bool { return p.proves(at) || !at.isOutOfAction() }):
		return cannot("none of its clusters takes it")
	}
	var until time.Time
	for _, at := range clusters {
		if !p.proves(at) {
			return &wait{why: "waits for " + st.String() + " to become healthy", stage: st}
		}
		if end := p.soakEnds(at, st); end.After(until) {
			until = end
		}
	}
	switch {
	case !slices.ContainsFunc(clusters, (*Cluster).runsReplicas):
		return cannot("it has no replicas")
	case until.After(p.Now):
		return &wait{why: "waits for " + st.String() + " to soak for " + st.Soak.Duration.Duration.String(), until: until, stage: st}
	}
	return nil
}

func (p *Plan) soakEnds(at *Cluster, st *stage) time.Time {
	if st.Soak == nil {
		return time.Time{}
	}
	since := p.Stamp()
	if IsWell(at.Before.State) && at.Before.Since != nil && (at.Before.Revision == at.Want.Revision || at.Seen.Copy == nil) {
		since = at.Before.Since
	}
	return after(since, st.Soak.Duration.Duration)
}

func isIdle(replicas *int32) bool { return replicas != nil && *replicas == 0 }

func (at *Cluster) runsReplicas() bool { return at.Seen.Copy == nil || !isIdle(at.Seen.Copy.Replicas) }

// isOutOfAction reports whether something other than the revision's health keeps the cluster from proving it.
func (at *Cluster) isOutOfAction() bool {
	return at.Hold != "" || at.Paused || at.Seen.Contact != applier.Watching && at.Seen.Contact != applier.Connecting || at.Seen.Outcome == applier.Conflict
}

// hasFailed reports whether the cluster's copy is past harming, so that a fix need not queue.
func (p *Plan) hasFailed(at *Cluster) bool {
	return at.Seen.Copy != nil && p.Health(at).State == v1alpha1.CopyUnhealthy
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

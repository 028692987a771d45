package rollout

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/propagation/applier"
)

// Release is what governs one revision's way through the fleet.
type Release struct {
	// Rules must all let a cluster have it. The platform's come first.
	Rules []v1alpha1.Rollout
	// Revision is the ID of the one that the clusters want.
	Revision  string
	Since     time.Time // when they began to
	Proven    bool
	Settled   bool // it has been healthy everywhere since the source last got it
	First     bool // the object has had no other anywhere
	Approvals []v1alpha1.Approval
	// Pause says why edits and deletions are held, or is empty.
	Pause string

	// Gathering is until when further objects can change together with this one.
	Gathering time.Time
	// Companion names one of those that may not enter a stage yet, given its [StageKey], or returns "".
	Companion func(stage string) string
}

// Fallback is what a cluster runs while it waits.
type Fallback struct {
	applier.Record
	ID string
	// Blocked says that something which it needs has yet to arrive.
	Blocked bool
}

// Outcome is what a plan found of its release.
type Outcome struct {
	Stages []v1alpha1.StageStatus
	// Behind has the keys of the stages that the object may not enter yet, whatever its companions do.
	Behind sets.Set[string]
	// Reached has those in which a cluster has had the revision.
	Reached []string
	// Proven says that it is healthy and has soaked on all the clusters that can have it.
	Proven  bool
	Failure string
}

// StageKey identifies a stage among those of all policies.
func StageKey(rule *v1alpha1.Rollout, stage string) string { return RuleKey(rule) + stage }

// RuleKey starts the keys of one policy's stages.
func RuleKey(rule *v1alpha1.Rollout) string {
	if rule.Policy == nil {
		return "//"
	}
	return rule.Policy.Kind + "/" + rule.Policy.Name + "/"
}

// StageOf returns the index of a cluster's stage. The last, beyond the rule's own, has those that none lists.
func StageOf(rule *v1alpha1.Rollout, cluster string) int {
	if at := slices.IndexFunc(rule.Stages, func(s v1alpha1.Stage) bool { return slices.Contains(s.Clusters, cluster) }); at >= 0 {
		return at
	}
	return len(rule.Stages)
}

// HasReached reports whether a revision has been in a cluster's stage or a later one, under each of the platform's
// rules that it has met. Otherwise one could be proven on a canary alone, and then be sent anywhere.
func (r *Release) HasReached(reached []string, cluster string) bool {
	for i := range r.Rules {
		rule := &r.Rules[i]
		met := slices.ContainsFunc(reached, func(key string) bool { return strings.HasPrefix(key, RuleKey(rule)) })
		if rule.ClusterPolicy() == "" || !met || slices.Contains(reached, StageKey(rule, "")) {
			continue
		}
		if !slices.ContainsFunc(rule.Stages[StageOf(rule, cluster):], func(s v1alpha1.Stage) bool { return slices.Contains(reached, StageKey(rule, s.Name)) }) {
			return false
		}
	}
	return true
}

func (r *Release) allows(action v1alpha1.RolloutVerb, st *stage) bool {
	return slices.ContainsFunc(r.Approvals, func(a v1alpha1.Approval) bool {
		return a.Action == action && a.Stage == st.Name && a.ClusterPolicy == st.rule.ClusterPolicy()
	})
}

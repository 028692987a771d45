package scheduler

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
)

// unhealthyLife is the least time for which a workload keeps off a member that it left, in units of moveUnhealthyAfter.
const unhealthyLife = 10

// leaveUnhealthy applies `moveUnhealthyAfter`. A member where the workload stays unhealthy is treated as one that has
// failed: it keeps only what no other can take. The result is what the next decision must remember.
func leaveUnhealthy(cy *cycle, want *intent, pool *pool) (left []v1alpha1.UnhealthyCopy) {
	after := want.spec.MoveUnhealthyAfter
	if after == nil || !cy.previous.exists() || !want.failsOver || want.job.batch || want.leader != nil || want.group.leadsElsewhere() ||
		!cy.source.Type.IsWorkload() {
		return nil
	}
	list, health := pool.open(), healthOf(cy, pool)
	for _, c := range list {
		if known := health.remembered(cy, c, after.Duration.Duration); known != nil {
			left = append(left, *known)
		}
	}
	// A copy that is the only one has nothing to be compared with, so it gets one try elsewhere. Under a
	// rollout that could take a bad revision past its first stage.
	mayTry := len(left) == 0 && cy.previous.running() == 1 && cy.previous.Spec.Rollout == nil
	for _, c := range list {
		state := health.states[c.Name]
		switch {
		case !health.ails(c) || unhealthyOn(left, c) != nil || state.Since == nil || !statusIsCurrent(cy) || isRollingOut(cy):
		case !cy.reached(state.Since.Add(after.Duration.Duration)):
		case health.somewhere || mayTry:
			left = append(left, v1alpha1.UnhealthyCopy{Cluster: c.Name, Since: *cy.timestamp(), PodHash: c.copy.podHash()})
		default:
			cy.warnf("is healthy on no cluster, so it stays where it is")
		}
	}
	slices.SortFunc(left, func(a, b v1alpha1.UnhealthyCopy) int { return strings.Compare(a.Cluster, b.Cluster) })
	keepOff(left, health, pool)
	return left
}

// keepOff bars the members that the workload leaves or has left, unless there is no other. Those with the same trouble get no more.
func keepOff(left []v1alpha1.UnhealthyCopy, health health, pool *pool) {
	list := pool.open()
	if len(left) == 0 || !slices.ContainsFunc(list, func(c *candidate) bool { return unhealthyOn(left, c) == nil && c.eligibility <= cordoned }) {
		return
	}
	why := because(v1alpha1.StageRank, "moveUnhealthyAfter", "the workload stayed unhealthy there")
	moving := slices.ContainsFunc(list, func(c *candidate) bool { return c.incumbent && unhealthyOn(left, c) != nil })
	for _, c := range list {
		switch leaves := unhealthyOn(left, c) != nil; {
		case leaves && c.incumbent:
			c.bar(failed, why)
		case leaves:
			pool.rejectOpen(c, why)
		case (moving || health.somewhere) && health.ails(c):
			c.bar(cordoned, why)
		}
	}
}

func unhealthyOn(left []v1alpha1.UnhealthyCopy, c *candidate) *v1alpha1.UnhealthyCopy {
	if at := slices.IndexFunc(left, func(x v1alpha1.UnhealthyCopy) bool { return x.Cluster == c.Name }); at >= 0 {
		return &left[at]
	}
	return nil
}

// health is how a workload's copies fare.
type health struct {
	states                map[string]*v1alpha1.CopyStatus
	somewhere, everywhere bool // they are healthy
}

func healthOf(cy *cycle, pool *pool) health {
	h := health{states: cy.previous.copyStates(), everywhere: true}
	for _, share := range cy.previous.ownShares() {
		healthy := h.isHealthy(share.Name)
		// A copy without Pods is healthy whatever its revision is like.
		h.somewhere = h.somewhere || healthy && ptr.Deref(h.states[share.Name].Replicas, 1) > 0 && pool.named(share.Name) != nil
		h.everywhere = h.everywhere && healthy
	}
	return h
}

func (h health) isHealthy(member string) bool {
	return h.states[member] != nil && h.states[member].State == v1alpha1.CopyHealthy
}

// ails includes a copy that is progressing, since that is all that one whose Pods crash ever is.
func (h health) ails(c *candidate) bool {
	state := h.states[c.Name]
	return c.incumbent && c.Ready && state != nil && (state.State == v1alpha1.CopyUnhealthy || state.State == v1alpha1.CopyProgressing)
}

// remembered returns why the workload left a member, for as long as that holds.
func (h health) remembered(cy *cycle, c *candidate, after time.Duration) *v1alpha1.UnhealthyCopy {
	known := unhealthyOn(cy.previous.Spec.Unhealthy, c)
	switch {
	case known == nil || known.PodHash != c.copy.podHash() || c.incumbent && h.isHealthy(c.Name):
		return nil
	case h.everywhere && cy.reached(known.Since.Add(unhealthyLife*after)):
		return nil
	}
	return known
}

// statusIsCurrent reports whether the copies' states are about the source as it is now.
func statusIsCurrent(cy *cycle) bool {
	was := cy.previous
	healthy := meta.FindStatusCondition(was.Status.Conditions, v1alpha1.ConditionHealthy)
	return healthy != nil && healthy.ObservedGeneration == was.Generation && was.Spec.SourceHash == cy.source.Hash()
}

// isRollingOut reports whether a rollout keeps a revision from some members. Trouble on the others is then the revision's
// until proved otherwise, and moving away from it would hide what the rollout is there to show.
func isRollingOut(cy *cycle) bool {
	was := cy.previous
	return was.Spec.Rollout != nil && slices.ContainsFunc(was.Status.Clusters, func(state v1alpha1.CopyStatus) bool {
		return state.Awaits != nil || state.State == v1alpha1.CopyPending
	})
}

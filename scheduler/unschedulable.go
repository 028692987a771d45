package scheduler

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/capacity"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// These are in units of Input.UnschedulableAfter.
const (
	// ceilingLife is the least time that a ceiling lasts.
	ceilingLife = 10
	// growthPatience is how long Pods wait for a Node that the member's autoscaler can add.
	growthPatience = 10
)

// chooseAroundCeilings chooses so that replicas which a member cannot start go to members with room.
func (ch *chooser) chooseAroundCeilings(list []*candidate) (outcome choice) {
	ceilings, blocked := findCeilings(ch.cy, ch.want, list)
	if len(ceilings) > 0 {
		outcome = ch.chooseBelow(ceilings, blocked, list)
	}
	if len(ceilings) == 0 || outcome.left > 0 {
		outcome = ch.choose(list)
	}
	outcome.ceilings, outcome.most, outcome.reclaimed = ceilings, ch.most, ch.reclaimed
	return outcome
}

// chooseBelow leaves the replicas for which there is no room where they are, for the member's cluster autoscaler to see.
// The blocked members have the same trouble, though not yet for as long.
func (ch *chooser) chooseBelow(ceilings []v1alpha1.Ceiling, blocked, list []*candidate) choice {
	bounds := make([]claim, len(list))
	for i, c := range list {
		bounds[i] = c.claim
		switch ceiling := ceilingOn(ceilings, c); {
		case ceiling != nil:
			c.limitTo(int64(ceiling.Replicas))
		case slices.Contains(blocked, c):
			c.limitTo(c.had)
		default:
			c.limitTo(max(c.had, fit(ch.cy, c)))
		}
	}
	outcome := ch.choose(list)
	if left := outcome.left; left > 0 {
		for i, c := range list {
			if ceilingOn(ceilings, c) != nil {
				stay := min(left, max(min(c.had, bounds[i].max)-c.max, 0))
				c.max, left = c.max+stay, left-stay
			}
		}
		outcome = ch.choose(list)
	}
	for i, c := range list {
		c.min, c.max = bounds[i].min, bounds[i].max
	}
	return outcome
}

func ceilingOn(ceilings []v1alpha1.Ceiling, c *candidate) *v1alpha1.Ceiling {
	if at := slices.IndexFunc(ceilings, func(x v1alpha1.Ceiling) bool { return x.Cluster == c.Name }); at >= 0 {
		return &ceilings[at]
	}
	return nil
}

// findCeilings sets, keeps and lifts the ceilings. It also returns the members that cannot start all their replicas now.
func findCeilings(cy *cycle, want *intent, list []*candidate) (ceilings []v1alpha1.Ceiling, blocked []*candidate) {
	was := cy.previous
	if !was.exists() || !want.divided() || want.job.runsToEnd || !want.failsOver {
		return nil, nil
	}
	var states map[string]*v1alpha1.CopyStatus
	if want.autoscaler != nil || slices.ContainsFunc(was.Status.Clusters, isRefusing) {
		states = was.copyStates()
	}
	for _, c := range list {
		if len(c.Stuck)+len(states)+len(was.Spec.Ceilings) == 0 {
			continue
		}
		blockage := blockageOn(cy, want, c, states)
		if blockage.exists {
			blocked = append(blocked, c)
		}
		if ceiling := nextCeiling(cy, want, c, blockage); ceiling != nil {
			ceilings = append(ceilings, *ceiling)
		}
	}
	return ceilings, blocked
}

func isRefusing(state v1alpha1.CopyStatus) bool {
	return state.Uncreated != nil || state.State == v1alpha1.CopyRefused
}

// blockage is the replicas that a member cannot start.
type blockage struct {
	exists  bool
	started int64
	since   time.Time // when the last of them was found
	until   time.Time // when they have waited long enough
}

func (b *blockage) add(replicas int64, since time.Time, patience time.Duration) {
	if replicas <= 0 {
		return
	}
	b.exists, b.started = true, max(b.started-replicas, 0)
	if since.After(b.since) {
		b.since = since
	}
	if until := since.Add(patience); until.After(b.until) {
		b.until = until
	}
}

// blockageOn adds up the replicas whose copy the member refuses, whose Pods it refuses, and whose Pods find no Node.
func blockageOn(cy *cycle, want *intent, c *candidate, states map[string]*v1alpha1.CopyStatus) (b blockage) {
	if !c.incumbent || !c.Ready {
		return b
	}
	state := cmp.Or(states[c.Name], &v1alpha1.CopyStatus{})
	if b.started = want.countOf(c.previous); want.autoscaler != nil {
		b.started = min(b.started, int64(*cmp.Or(state.Replicas, c.previous.Replicas, &cy.replicas)))
	}
	if isRefusing(*state) && !isRollingOut(cy) {
		written := int64(ptr.Deref(state.Replicas, 0))
		if state.State == v1alpha1.CopyRefused && state.Since != nil {
			b.add(b.started-written, state.Since.Time, cy.UnschedulableAfter)
		}
		if pods := state.Uncreated; pods != nil {
			// The copy may not have the share's count yet.
			b.add(min(b.started, written)-(written-int64(pods.Count)), pods.Since.Time, cy.UnschedulableAfter)
		}
	}
	if pods, stuck := c.Stuck[cy.Key]; stuck {
		patience := cy.UnschedulableAfter
		if c.Room != nil && c.Room.CanGrowFor(c.copy.sizeUnder(cy, quotaOn(cy, c))) {
			patience *= growthPatience
		}
		b.add(int64(pods.Count), pods.Since.Time, patience)
	}
	return b
}

func nextCeiling(cy *cycle, want *intent, c *candidate, blockage blockage) *v1alpha1.Ceiling {
	old := ceilingOn(cy.previous.Spec.Ceilings, c)
	// A report from before the ceiling is about the Pods that it has already moved.
	if blockage.exists && (old == nil || blockage.since.After(old.Since.Time)) && cy.reached(blockage.until) {
		return &v1alpha1.Ceiling{Cluster: c.Name, Replicas: int32(blockage.started), Since: *cy.timestamp(), Room: spareRoom(cy, c), PodHash: c.copy.podHash()}
	}
	switch {
	case old == nil || old.PodHash != c.copy.podHash():
		return nil
	case !blockage.exists && c.incumbent && want.countOf(c.previous) > int64(old.Replicas):
		return nil // the Pods that had nowhere to go were started after all
	case spareRoom(cy, c) > old.Room && cy.reached(old.Since.Add(ceilingLife*cy.UnschedulableAfter)):
		return nil
	}
	return old
}

// spareRoom is the number of further replicas that a member reports room for.
func spareRoom(cy *cycle, c *candidate) int32 {
	quota := quotaOn(cy, c)
	if c.Room == nil && quota == nil {
		return 0
	}
	size, room := c.copy.sizeUnder(cy, quota), int64(unlimited)
	if c.Room != nil {
		room = c.Room.Fit(size, capacity.Usage{}, nil, nil)
	}
	if quota != nil {
		room = min(room, quota.Fit(size, capacity.Usage{}, nil))
	}
	return int32(room)
}

func (r *rendering) podHash() string {
	var specs []byte
	for _, template := range r.PodTemplates() {
		spec, _ := json.Marshal(template.PodSpec()) // a PodSpec always encodes
		specs = append(specs, spec...)
	}
	return strconv.FormatUint(snapshot.Hash(string(specs)), 36)
}

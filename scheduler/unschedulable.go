package scheduler

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/capacity"
	"github.com/celfed/celfed/scheduler/internal/snapshot"
)

// ceilingLife is the least time that a ceiling lasts, in units of Input.UnschedulableAfter.
const ceilingLife = 10

// chooseAroundCeilings chooses so that replicas which a member cannot schedule go to members with room.
func (ch *chooser) chooseAroundCeilings(list []*candidate) (outcome choice) {
	ceilings := findCeilings(ch.cy, ch.want, list)
	if len(ceilings) > 0 {
		outcome = ch.chooseBelow(ceilings, list)
	}
	if len(ceilings) == 0 || outcome.left > 0 {
		outcome = ch.choose(list)
	}
	outcome.ceilings, outcome.most, outcome.reclaimed = ceilings, ch.most, ch.reclaimed
	return outcome
}

// chooseBelow leaves the replicas for which there is no room where they are, for the member's cluster autoscaler to see.
func (ch *chooser) chooseBelow(ceilings []v1alpha1.Ceiling, list []*candidate) choice {
	bounds := make([]claim, len(list))
	for i, c := range list {
		bounds[i] = c.claim
		if ceiling := ceilingOn(ceilings, c); ceiling != nil {
			c.limitTo(int64(ceiling.Replicas))
		} else {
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

// findCeilings sets, keeps and lifts the ceilings.
func findCeilings(cy *cycle, want *intent, list []*candidate) (ceilings []v1alpha1.Ceiling) {
	if !cy.previous.exists() || !want.divided() || want.autoscaler != nil || want.job.runsToEnd || !want.failsOver {
		return nil
	}
	for _, c := range list {
		if len(c.Stuck) == 0 && len(cy.previous.Spec.Ceilings) == 0 {
			continue
		}
		if ceiling := nextCeiling(cy, c, ceilingOn(cy.previous.Spec.Ceilings, c)); ceiling != nil {
			ceilings = append(ceilings, *ceiling)
		}
	}
	return ceilings
}

func nextCeiling(cy *cycle, c *candidate, old *v1alpha1.Ceiling) *v1alpha1.Ceiling {
	pods, stuck := c.Stuck[cy.Key]
	stuck = stuck && c.incumbent && c.Ready && pods.Count > 0
	// A report from before the ceiling is about the Pods that it has already moved.
	if stuck && (old == nil || pods.Since.After(old.Since.Time)) && cy.reached(pods.Since.Add(cy.UnschedulableAfter)) {
		return &v1alpha1.Ceiling{
			Cluster: c.Name, Replicas: int32(max(c.had-int64(pods.Count), 0)),
			Since: *cy.timestamp(), Room: spareRoom(c), PodHash: c.copy.podHash(),
		}
	}
	switch {
	case old == nil || old.PodHash != c.copy.podHash():
		return nil
	case !stuck && c.had > int64(old.Replicas):
		return nil // the Pods that had nowhere to go were scheduled after all
	case spareRoom(c) > old.Room && cy.reached(old.Since.Add(ceilingLife*cy.UnschedulableAfter)):
		return nil
	}
	return old
}

// spareRoom is the number of further replicas that a member reports room for.
func spareRoom(c *candidate) int32 {
	if c.Room == nil {
		return 0
	}
	return int32(c.Room.Fit(*c.copy.measured().size, capacity.Usage{}))
}

func (r *rendering) podHash() string {
	var specs []byte
	for _, template := range r.PodTemplates() {
		spec, _ := json.Marshal(template.PodSpec()) // a PodSpec always encodes
		specs = append(specs, spec...)
	}
	return strconv.FormatUint(snapshot.Hash(string(specs)), 36)
}

package scheduler

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/celfed/celfed/api/v1alpha1"
)

const jobChoices = "set `jobs: Once` or `jobs: Everywhere` on the placement policy"

// limitJobs applies `jobs` to work that is not divided. Where nothing says how often that is to be
// done, what runs already keeps its number of clusters.
func (d *decider) limitJobs() {
	preference, jobs, running := d.intent.Preference, d.policy().Jobs, 0
	if !d.Draft {
		running = len(d.ownShares())
	}
	switch {
	case !d.source.Type.IsBatch() || d.preference != nil || d.retained || d.manualRun:
		return
	case jobs == v1alpha1.JobsOnce:
		d.most = 1
	case preference != nil && preference.Divides() && jobs == "":
		d.most = max(running, 1)
	case preference == nil && jobs == "":
		d.most, d.undecided = running, true
	}
	if d.most > 1 && !d.source.Type.RunsToEnd() {
		d.warnf("fires on each of %d clusters; %s", d.most, jobChoices)
	}
}

func (d *decider) isAmbiguous() bool { return d.undecided && d.most == 0 && len(d.outcome.takers) > 1 }

// refuseAmbiguous places nothing, since work that was done twice cannot be undone.
func (d *decider) refuseAmbiguous() {
	message := fmt.Sprintf("is not placed, since %d clusters are chosen; %s", len(d.outcome.takers), jobChoices)
	d.warnf("%s", message)
	d.outcome = choice{ambiguous: message}
	why := d.because(v1alpha1.StageRank, "jobs", jobChoices)
	d.settle(nil, func(*candidate) *reason { return why })
}

// chooseForJob places an object that runs to an end, wholly or not at all, since its shares can
// never change. It uses no more members than there are completions, so that each has work.
func (d *decider) chooseForJob(list []*candidate, completions int64) choice {
	parallelism := d.total
	outcome := d.chooseByTier(list, func(pool []*candidate) choice {
		return d.pickAndDivide(pool, max(1, min(parallelism, completions)))
	})
	if outcome.left > 0 {
		return choice{tier: outcome.tier, left: max(parallelism, 1)}
	}
	return outcome
}

// assignJobShares gives out what the division left: completions beyond the parallelism, or
// parallelism beyond the completions. Each member has at least one of both.
func (d *decider) assignJobShares(takers []*candidate, completions int64) {
	if d.indivisible && len(takers) == 1 {
		takers[0].share.Completions = new(int32(completions))
		return
	}
	atLeastItsCount := func(c *candidate) (from, to int64) { return c.n, unlimited }
	work, workers := subdivide(takers, completions, atLeastItsCount), subdivide(takers, d.total, atLeastItsCount)
	for i, c := range takers {
		c.share.Completions = new(int32(min(work[i].n, completions)))
		c.share.Replicas = new(int32(min(workers[i].n, d.total)))
	}
}

// completions returns the amount of work to divide, if the source has one.
func (d *decider) completions() (int64, bool) {
	if !d.source.Type.RunsToEnd() {
		return 0, false
	}
	n, ok := d.source.Type.Completions(d.source.Object)
	return int64(n), ok
}

// jobHasStarted reports whether the source runs to an end and already has its shares.
func (d *decider) jobHasStarted() bool {
	if !d.source.Type.RunsToEnd() || d.previous == nil || d.Draft {
		return false
	}
	shares := d.previous.Spec.Clusters
	if len(d.previous.Spec.Evicted) > 0 || len(shares) == 1 {
		return true
	}
	// Completions cannot be edited, so another sum means another Job of the same name.
	var sum int64
	for _, share := range shares {
		if share.Completions == nil {
			return true
		}
		sum += int64(*share.Completions)
	}
	completions, _ := d.completions()
	return len(shares) > 0 && sum == completions
}

// keepJobShares leaves a started Job where it is, whatever the policy now says, because moving a
// share would run its finished part again. Only `failover: Always` accepts that.
func (d *decider) keepJobShares(ctx context.Context) error {
	for i := range d.candidates {
		if c := &d.candidates[i]; c.incumbent && c.state == rejected {
			c.state, c.reason = open, nil
		}
	}
	d.guard(ctx)
	if err := d.measureRanks(ctx); err != nil {
		return err
	}
	d.upholdRefusals(ctx)
	states := d.copyStates()
	takers := d.carryJobShares(states)
	d.resizeJob(takers, states)
	d.guardAgain(ctx, takers)

	d.outcome = choice{takers: those(takers, func(c *candidate) bool { return c.state == open })}
	fixed := d.sharesFixed()
	d.settle(d.outcome.takers, func(*candidate) *reason { return fixed })
	if len(d.previous.Spec.Evicted) > 0 || len(d.outcome.takers)+len(d.held)+len(d.departed) < len(d.previous.Spec.Clusters) {
		d.outcome.left = d.missingWorkers()
	}
	return nil
}

// carryJobShares gives each previous share to its member, or to a spare one if it fails over.
func (d *decider) carryJobShares(states map[string]*v1alpha1.CopyStatus) (takers []*candidate) {
	was := &d.previous.Spec
	spare := those(slices.Clone(d.stillOpen()), func(c *candidate) bool { return !c.incumbent && !slices.Contains(was.Evicted, c.name) })
	if d.failsOver {
		spare = d.best(spare, len(was.Clusters))
	}
	for _, share := range slices.SortedFunc(slices.Values(was.Clusters), byName) {
		c, unfinished := d.named(share.Name), !finished(states[share.Name])
		if c != nil && (c.state != open || !c.incumbent) {
			continue
		}
		share.Hold = ""
		switch lost := c == nil || c.standing >= lapsed; {
		case lost && unfinished && d.failsOver && len(spare) > 0:
			c, spare = spare[0], spare[1:]
		case c == nil:
			// The share stays as the record that its work was started. Other full copies do all of it.
			if unfinished && (share.Replicas != nil || len(was.Clusters) == 1) {
				share.Hold = "left the fleet before its share finished; only `failover: Always` runs it again, on a cluster that has none"
			}
			d.departed = append(d.departed, share)
			continue
		case c.leaving && unfinished:
			d.warnf("has yet to finish on %s, which is leaving the fleet", c.name)
		}
		share.Name = c.name
		c.share, takers = &share, append(takers, c)
	}
	return takers
}

func (d *decider) sharesFixed() *reason {
	return d.because(v1alpha1.StageDivide, "fixed", "has no share, and a Job's shares are fixed")
}

func finished(state *v1alpha1.CopyStatus) bool {
	return state != nil && (state.State == v1alpha1.CopyCompleted || state.State == v1alpha1.CopyUnhealthy)
}

// resizeJob follows an edit of the parallelism, which unlike completions may change. When there is
// less of it than there are members, it goes to those that have not finished.
func (d *decider) resizeJob(takers []*candidate, states map[string]*v1alpha1.CopyStatus) {
	if len(takers) == 0 || takers[0].share.Replicas == nil || len(takers) != len(d.previous.Spec.Clusters) || len(d.previous.Spec.Evicted) > 0 {
		return
	}
	if completions, ok := d.completions(); ok && len(takers) == 1 {
		takers[0].share.Completions = new(int32(completions))
	}
	var sum int64
	starved := false
	for _, c := range takers {
		sum += int64(*cmp.Or(c.share.Replicas, new(int32)))
		starved = starved || *cmp.Or(c.share.Replicas, new(int32)) == 0 && !finished(states[c.name])
		c.n, c.tie = int64(*cmp.Or(c.share.Completions, new(int32(1)))), c.hash
	}
	if sum == d.total && !starved {
		return
	}
	working := those(takers, func(c *candidate) bool { return !finished(states[c.name]) })
	if len(working) == 0 {
		working = takers
	}
	working = working[:min(int64(len(working)), d.total)]
	for _, c := range takers {
		c.share.Replicas = new(int32)
	}
	for i, part := range subdivide(working, d.total, func(*candidate) (from, to int64) { return 1, unlimited }) {
		*working[i].share.Replicas = int32(part.n)
	}
}

// missingWorkers is the parallelism that evictions took away.
func (d *decider) missingWorkers() int64 {
	left := d.unplaceable()
	for _, c := range d.outcome.takers {
		left -= d.countOf(c.share)
	}
	return max(left, 0)
}

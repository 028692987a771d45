package scheduler

import (
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// Work that runs to an end differs in three places. `jobs` limits its clusters (findJob), it is placed wholly or
// not at all (chooseForJob), and its shares never move once it has started (keepJobShares).

const jobChoices = "set `jobs: Once` or `jobs: Everywhere` on the placement policy"

// job is all false for a source that keeps running.
type job struct {
	batch          bool // it runs to an end, or starts what does
	runsToEnd      bool
	hasCompletions bool
	completions    int64
	undecided      bool // nothing says whether its work is to be done once or everywhere
	manualRun      bool // a person made it from a CronJob
}

// findJob also applies `jobs` to work that is not divided, and returns the most clusters that it may use, or 0.
// Where nothing says how often that is to be done, what runs already keeps its number of clusters.
func findJob(cy *cycle, want *intent) (j job, most int) {
	typ, preference, jobs := cy.source.Type, want.selected.Preference, want.spec.Jobs
	j = job{batch: typ.IsBatch(), runsToEnd: typ.RunsToEnd(), manualRun: want.job.manualRun}
	if j.runsToEnd {
		n, ok := typ.Completions(cy.source.Object)
		j.completions, j.hasCompletions = int64(n), ok
	}
	switch {
	case !j.batch || want.divided() || want.retained || j.manualRun:
	case jobs == v1alpha1.JobsOnce:
		most = 1
	case preference != nil && preference.Divides() && jobs == "":
		most = max(cy.previous.running(), 1)
	case preference == nil && jobs == "":
		most, j.undecided = cy.previous.running(), true
	}
	if most > 1 && !j.runsToEnd {
		cy.warnf("fires on each of %d clusters; %s", most, jobChoices)
	}
	return j, most
}

// workers is how many of some replicas have work to do.
func (j job) workers(replicas int64) int64 {
	if !j.hasCompletions {
		return replicas
	}
	return max(1, min(replicas, j.completions))
}

// chooseForJob uses no more members than there are completions, so that each has work.
func (ch *chooser) chooseForJob(list []*candidate, total int64) choice {
	if ch.want.whole {
		return ch.chooseOne(list, total)
	}
	if ch.want.job.hasCompletions {
		total = max(ch.want.total, 1)
	}
	outcome := ch.chooseAndDivide(list, ch.want.job.workers(total))
	if outcome.left > 0 {
		return choice{tier: outcome.tier, left: total}
	}
	return outcome
}

// assignJobShares gives out what the division left: completions beyond the parallelism, or
// parallelism beyond the completions. Each member has at least one of both.
func assignJobShares(want *intent, takers []*candidate) {
	completions := want.job.completions
	if want.whole && len(takers) == 1 {
		takers[0].share.Completions = new(int32(completions))
		return
	}
	atLeastItsCount := func(c *candidate) (least, most int64) { return c.n, unlimited }
	work, workers := subdivide(takers, completions, atLeastItsCount), subdivide(takers, want.total, atLeastItsCount)
	for i, c := range takers {
		c.share.Completions = new(int32(min(work[i].N, completions)))
		c.share.Replicas = new(int32(min(workers[i].N, want.total)))
	}
}

// jobHasStarted reports whether the source runs to an end and already has its shares.
func jobHasStarted(cy *cycle, want *intent) bool {
	if !want.job.runsToEnd || !cy.previous.exists() || cy.Draft {
		return false
	}
	shares := cy.previous.Spec.Clusters
	if len(cy.previous.Spec.Evicted) > 0 || len(shares) == 1 {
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
	return len(shares) > 0 && sum == want.job.completions
}

// keepJobShares leaves a started Job where it is, whatever the policy now says, because moving a
// share would run its finished part again. Only `failover: Always` accepts that.
func keepJobShares(ctx context.Context, cy *cycle, want *intent, pool *pool, guard *guard) (choice, error) {
	for c := range pool.each {
		if c.incumbent && c.state == rejected {
			pool.reopen(c)
		}
	}
	guard.screenOpen(ctx)
	order, err := rank(ctx, cy, want, pool, guard)
	if err != nil {
		return choice{}, err
	}
	guard.upholdRefusals(ctx, want)
	was, takers := cy.previous, carryJobShares(cy, want, pool, order)
	if len(takers) == len(was.Spec.Clusters) && len(was.Spec.Evicted) == 0 {
		resizeJob(want, takers, was.copyStates())
	}
	guard.judgeShares(ctx, takers)

	kept := choice{takers: guard.quota.admitFixed(ctx, want, those(takers, (*candidate).isOpen))}
	pool.settle(kept.takers, always(sharesFixed()))
	if len(was.Spec.Evicted) > 0 || len(kept.takers)+pool.fixed() < len(was.Spec.Clusters) {
		kept.left = pool.unplaceable(want) // the parallelism that evictions took away
		for _, c := range kept.takers {
			kept.left = max(kept.left-want.countOf(c.share), 0)
		}
	}
	return kept, nil
}

// carryJobShares gives each previous share to its member, or to a spare one if it fails over.
func carryJobShares(cy *cycle, want *intent, pool *pool, order *ranking) (takers []*candidate) {
	was, states := &cy.previous.Spec, cy.previous.copyStates()
	var spare []*candidate
	if want.failsOver {
		spare = order.best(those(pool.open(), func(c *candidate) bool { return !c.incumbent && !slices.Contains(was.Evicted, c.Name) }), len(was.Clusters))
	}
	for _, share := range ledger.Sorted(was.Clusters) {
		c, unfinished := pool.named(share.Name), !finished(states[share.Name])
		if c != nil && (c.state != open || !c.incumbent) {
			continue
		}
		share.Hold = ""
		switch lost := c == nil || c.eligibility >= failed; {
		case lost && unfinished && len(spare) > 0:
			c, spare = spare[0], spare[1:]
		case c == nil:
			// The share stays as the record that its work was started. Other full copies do all of it.
			if unfinished && (share.Replicas != nil || len(was.Clusters) == 1) {
				share.Hold = "left the fleet before its share finished; only `failover: Always` runs it again, on a cluster that has none"
			}
			pool.departed = append(pool.departed, share)
			continue
		case c.Leaving && unfinished:
			cy.warnf("has yet to finish on %s, which is leaving the fleet", c.Name)
		}
		share.Name = c.Name
		c.share, takers = &share, append(takers, c)
	}
	return takers
}

func sharesFixed() *reason {
	return because(v1alpha1.StageDivide, "fixed", "has no share, and a Job's shares are fixed")
}

func finished(state *v1alpha1.CopyStatus) bool {
	return state != nil && (state.State == v1alpha1.CopyCompleted || state.State == v1alpha1.CopyUnhealthy)
}

// resizeJob follows an edit of the parallelism, which unlike completions may change. When there is
// less of it than there are members, it goes to those that have not finished.
func resizeJob(want *intent, takers []*candidate, states map[string]*v1alpha1.CopyStatus) {
	if len(takers) == 0 || takers[0].share.Replicas == nil {
		return
	}
	if want.job.hasCompletions && len(takers) == 1 {
		takers[0].share.Completions = new(int32(want.job.completions))
	}
	var sum int64
	starved := false
	for _, c := range takers {
		n := ptr.Deref(c.share.Replicas, 0)
		sum, starved = sum+int64(n), starved || n == 0 && !finished(states[c.Name])
		c.n = int64(ptr.Deref(c.share.Completions, 1))
	}
	if sum == want.total && !starved {
		return
	}
	working := those(takers, func(c *candidate) bool { return !finished(states[c.Name]) })
	if len(working) == 0 {
		working = takers
	}
	working = working[:min(int64(len(working)), want.total)]
	for _, c := range takers {
		c.share.Replicas = new(int32)
	}
	for i, part := range subdivide(working, want.total, func(*candidate) (least, most int64) { return 1, unlimited }) {
		*working[i].share.Replicas = int32(part.N)
	}
}

package scheduler

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/scheduler/internal/ledger"
)

// group is one object's view of those that it keeps together with. One workload leads: it chooses
// among the clusters that suit them all, and the others take what it chose.
type group struct {
	// own is what the object tells the others, which keepTogether completes. It is nil unless it is a workload that runs.
	own *v1alpha1.Together
	// lead is nil if the object itself leads.
	lead     *v1alpha1.Target
	clusters ledger.Shares                 // the lead's
	spec     *v1alpha1.PlacementPolicySpec // the policy's, without what the lead has applied already
	most     int                           // clusters, if it leads; 0 is any number
	unusable []string                      // for one of the others
	hasData  bool                          // the workload that leads does
	forming  bool                          // neither the object nor its lead runs yet
}

func (g *group) leadsElsewhere() bool { return g != nil && g.lead != nil }

// has reports whether another workload leads, and has chosen a member.
func (g *group) has(c *candidate) bool { return g.leadsElsewhere() && g.clusters.Has(c.Name) }

// suits reports whether the others let the object use a member.
func (g *group) suits(c *candidate) bool {
	if g.lead != nil {
		return g.has(c)
	}
	return !slices.Contains(g.unusable, c.Name)
}

// contender is a workload that could lead.
type contender struct {
	key     policies.Key
	hasData bool
	most    int32
}

// precedes puts first the workload that is the least free: by its data, then by its few replicas.
func (a contender) precedes(b contender) bool {
	if a.hasData != b.hasData {
		return a.hasData
	}
	return cmp.Or(cmp.Compare(cmp.Or(a.most, unlimited), cmp.Or(b.most, unlimited)), a.key.Compare(b.key)) < 0
}

// findGroup applies `together`. It returns nil for an object that keeps together with none.
func findGroup(cy *cycle, want *intent) *group {
	if !want.spec.Together || cy.Key.Namespace == "" || want.leader != nil {
		return nil
	}
	g, most := &group{spec: want.spec}, int32(unlimited)
	var lead *contender
	if serves(cy.source.Type) && want.total > 0 {
		if g.own = (&v1alpha1.Together{}); want.whole {
			g.own.MostClusters = 1
		} else if want.divided() {
			g.own.MostClusters = int32(want.total)
		}
		lead, most = &contender{cy.Key, want.hasData, g.own.MostClusters}, cmp.Or(g.own.MostClusters, unlimited)
	}
	for key := range cy.ledger.Governed(want.application(cy.Key)) {
		e := cy.ledger.Entry(key)
		spec := &e.Placement.Spec
		if key == cy.Key || spec.Together == nil {
			continue
		}
		most, g.unusable = min(most, cmp.Or(spec.Together.MostClusters, unlimited)), slices.Concat(g.unusable, spec.Together.Unusable, spec.Together.Cramped)
		if other := (contender{key, spec.HasData, spec.Together.MostClusters}); len(e.Shares) > 0 && (lead == nil || other.precedes(*lead)) {
			lead, g.lead, g.clusters, g.forming = &other, &spec.Target, e.Shares, cy.Draft && e.Draft
		}
	}
	switch g.hasData = lead != nil && lead.hasData; {
	case g.lead != nil:
		g.spec = new(*want.spec)
		g.spec.Limit, g.spec.Spread = nil, nil
	case g.own == nil:
		return nil
	case most < unlimited:
		g.most = int(most)
	}
	return g
}

// filterInGroup leaves it to the lead whether a troubled member is used.
func filterInGroup(cy *cycle, want *intent, c *candidate, tolerations []corev1.Toleration) {
	if c.incumbent {
		filterTroubled(cy, want, c, tolerations)
		c.eligibility = min(c.eligibility, cordoned)
	}
}

// keepTogether notes where the workload cannot run, and rejects the members that the group does not use.
// It reports whether any is left.
func keepTogether(cy *cycle, want *intent, pool *pool, order *ranking) bool {
	g := want.group
	if g == nil {
		return true
	}
	if g.own != nil {
		g.own = withUnusable(cy, want, pool, *g.own)
	}
	suits, message := g.suits, "cannot take a workload that it keeps together with"
	if g.lead != nil {
		message, order.tiered = "has no copy of "+describe(*g.lead), false
	}
	why, list := byLabels(v1alpha1.StageRank, "together", message), pool.open()
	anyLeft := slices.ContainsFunc(list, func(c *candidate) bool { return suits(c) && c.eligibility <= cordoned })
	if g.lead == nil && !anyLeft {
		return true // the workloads that cannot come along say so
	}
	if anyLeft && want.job.runsToEnd {
		why = sharesFixed() // as the next decision will say
	}
	for _, c := range list {
		switch {
		case g.lead != nil && !suits(c) && c.eligibility == cordoned:
			// The lead cannot enter a cordoned or unready member, which is no reason to leave it.
		case !suits(c):
			pool.rejectOpen(c, why)
		case g.lead != nil:
			c.tier, c.min = 0, max(c.min, min(c.max, 1))
		}
	}
	return anyLeft || slices.ContainsFunc(pool.held, suits)
}

// withUnusable returns nil for a workload that can run nowhere, which would otherwise stop the rest.
//
// Room changes with the group's own moves, so a lack of it counts only while the group forms, and is remembered until
// the workload is edited. Otherwise the lead would leave a member, and return for the room that it has freed.
func withUnusable(cy *cycle, want *intent, pool *pool, own v1alpha1.Together) *v1alpha1.Together {
	g, usable := want.group, len(pool.held) > 0
	cramped := formerlyCramped(cy, want)
	var room int64
	for _, c := range those(pool.open(), g.has) {
		room += c.max
	}
	for c := range pool.each {
		switch {
		case c.state == open && (!want.divided() || c.max > 0 || cy.reads.Fit || isVolatile(want, c)):
			usable = true
			if g.forming && want.divided() && room < want.total && c.max*int64(len(g.clusters)) < want.total {
				cramped = append(cramped, c.Name)
			}
		case c.state == open && c.eligibility == schedulable,
			c.state == rejected && c.matched && !c.reason.byLabels && (c.reason.stage != v1alpha1.StageFilter || c.reason.rule == "apis"):
			own.Unusable = append(own.Unusable, c.Name)
		}
	}
	if !usable {
		return nil
	}
	slices.Sort(cramped)
	own.Cramped = slices.Compact(cramped)
	return &own
}

func formerlyCramped(cy *cycle, want *intent) (cramped []string) {
	was := cy.previous
	if !was.exists() {
		return nil
	}
	if was.Spec.Together != nil && !want.edited && was.Spec.SourceHash == cy.source.Hash() {
		cramped = slices.Clone(was.Spec.Together.Cramped)
	}
	if want.group.forming {
		for _, share := range was.Spec.Refused {
			cramped = append(cramped, share.Name)
		}
	}
	return cramped
}

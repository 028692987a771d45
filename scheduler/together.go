package scheduler

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/celfed/celfed/api/v1alpha1"
)

// group is one object's view of those that it keeps together with. One workload leads: it chooses
// among the clusters that suit them all, and the others take what it chose.
type group struct {
	own *v1alpha1.Together // nil unless the object is a workload that runs
	// lead is nil if the object itself leads.
	lead     *v1alpha1.Target
	clusters []v1alpha1.ClusterShare // the lead's
	// spec is the policy's, without what the lead has applied already.
	spec     v1alpha1.PlacementPolicySpec
	unusable []string // for one of the others
}

func (g *group) leadsElsewhere() bool { return g != nil && g.lead != nil }

// has reports whether another workload leads, and has chosen a member.
func (g *group) has(c *candidate) bool {
	return g.leadsElsewhere() && shareOf(g.clusters, c.name) != nil
}

// contender is a workload that could lead.
type contender struct {
	key     Key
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

// findGroup applies `together`.
func (d *decider) findGroup() {
	if d.rule == nil || !d.rule.Spec.Together || d.Key.Namespace == "" || d.leader != nil {
		return
	}
	g, most := &group{}, int32(unlimited)
	var lead *contender
	if serves(d.source.Type) && d.total > 0 {
		if g.own = (&v1alpha1.Together{}); d.indivisible {
			g.own.MostClusters = 1
		} else if d.preference != nil {
			g.own.MostClusters = int32(d.total)
		}
		lead, most = &contender{d.Key, d.hasData, g.own.MostClusters}, cmp.Or(g.own.MostClusters, unlimited)
	}
	for key := range d.Ledger.governed[d.application()] {
		e := d.Ledger.entries[key]
		spec := &e.placement.Spec
		if key == d.Key || spec.Together == nil {
			continue
		}
		most, g.unusable = min(most, cmp.Or(spec.Together.MostClusters, unlimited)), append(g.unusable, spec.Together.Unusable...)
		if other := (contender{key, spec.HasData, spec.Together.MostClusters}); len(e.shares) > 0 && (lead == nil || other.precedes(*lead)) {
			lead, g.lead, g.clusters = &other, &spec.Target, e.shares
		}
	}
	switch {
	case g.lead != nil:
		g.spec = *d.rule.Spec
		g.spec.Limit, g.spec.Spread = nil, nil
	case g.own == nil:
		return
	case most < unlimited:
		d.most = int(most)
	}
	d.group = g
}

// filterInGroup leaves it to the lead whether a troubled member is used.
func (d *decider) filterInGroup(c *candidate, tolerations []corev1.Toleration) {
	if c.incumbent {
		d.filterTroubled(c, tolerations)
		c.standing = min(c.standing, closed)
	}
}

// keepTogether notes where the workload cannot run, and rejects the members that the group does not use.
// It reports whether any is left.
func (d *decider) keepTogether() bool {
	g := d.group
	if g == nil {
		return true
	}
	if g.own != nil {
		d.noteUnusable()
	}
	suits := func(c *candidate) bool { return !slices.Contains(g.unusable, c.name) }
	why := d.because(v1alpha1.StageRank, "together", "cannot take a workload that it keeps together with")
	if g.lead != nil {
		suits, why = g.has, d.because(v1alpha1.StageRank, "together", "has no copy of "+describe(*g.lead))
	}
	list := d.stillOpen()
	anyLeft := slices.ContainsFunc(list, func(c *candidate) bool { return suits(c) && c.standing <= closed })
	if g.lead == nil && !anyLeft {
		return true // the workloads that cannot come along say so
	}
	for _, c := range list {
		switch {
		case !suits(c):
			c.reject(why)
		case g.lead != nil:
			c.tier, c.min = 0, max(c.min, min(c.max, 1))
		}
	}
	d.listCurrent, d.tiered = false, d.tiered && g.lead == nil
	return anyLeft || len(d.held) > 0 && slices.ContainsFunc(d.held, suits)
}

// noteUnusable leaves out of the group a workload that can run nowhere, which would otherwise stop the rest.
func (d *decider) noteUnusable() {
	own, usable := d.group.own, len(d.held) > 0
	for i := range d.candidates {
		switch c := &d.candidates[i]; {
		case c.state == open && (d.preference == nil || c.max > 0):
			usable = true
		case c.state == open && c.standing == welcome,
			c.state == rejected && c.matched && !c.reason.byLabels && (c.reason.stage != v1alpha1.StageFilter || c.reason.rule == "apis"):
			own.Unusable = append(own.Unusable, c.name)
		}
	}
	if !usable {
		d.group.own = nil
	}
}

// sameForGroup reports whether the objects that keep together with a workload would see no difference.
func sameForGroup(a, b *entry) bool {
	inGroup := func(e *entry) bool { return e != nil && e.placement != nil && e.placement.Spec.Together != nil }
	if !inGroup(a) || !inGroup(b) {
		return inGroup(a) == inGroup(b)
	}
	x, y := &a.placement.Spec, &b.placement.Spec
	return equality.Semantic.DeepEqual(x.Together, y.Together) && x.HasData == y.HasData && x.Policies[0] == y.Policies[0] &&
		slices.EqualFunc(a.shares, b.shares, func(s, t v1alpha1.ClusterShare) bool { return s.Name == t.Name })
}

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
	forming  bool     // neither the object nor its lead runs yet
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
		most, g.unusable = min(most, cmp.Or(spec.Together.MostClusters, unlimited)), slices.Concat(g.unusable, spec.Together.Unusable, spec.Together.Cramped)
		if other := (contender{key, spec.HasData, spec.Together.MostClusters}); len(e.shares) > 0 && (lead == nil || other.precedes(*lead)) {
			lead, g.lead, g.clusters = &other, &spec.Target, e.shares
		}
	}
	switch {
	case g.lead != nil:
		g.spec, g.forming = *d.rule.Spec, d.Draft && d.Ledger.entries[lead.key].draft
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
	message := "cannot take a workload that it keeps together with"
	if g.lead != nil {
		suits, message = g.has, "has no copy of "+describe(*g.lead)
	}
	why := d.reason(cause{stage: v1alpha1.StageRank, rule: "together", message: message, byLabels: true})
	list := d.stillOpen()
	anyLeft := slices.ContainsFunc(list, func(c *candidate) bool { return suits(c) && c.standing <= closed })
	if g.lead == nil && !anyLeft {
		return true // the workloads that cannot come along say so
	}
	if anyLeft && d.source.Type.RunsToEnd() {
		why = d.sharesFixed() // as the next decision will say
	}
	for _, c := range list {
		switch {
		case g.lead != nil && !suits(c) && c.standing == closed:
			// The lead cannot enter a cordoned or unready member, which is no reason to leave it.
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
//
// Room changes with the group's own moves, so a lack of it counts only while the group forms, and is remembered until
// the workload is edited. Otherwise the lead would leave a member, and return for the room that it has freed.
func (d *decider) noteUnusable() {
	g, usable := d.group, len(d.held) > 0
	cramped := d.formerlyCramped()
	var room int64
	for _, c := range those(d.stillOpen(), g.has) {
		room += c.max
	}
	for i := range d.candidates {
		switch c := &d.candidates[i]; {
		case c.state == open && (d.preference == nil || c.max > 0 || d.readFit || d.volatile(c)):
			usable = true
			if g.forming && d.preference != nil && room < d.total && c.max*int64(len(g.clusters)) < d.total {
				cramped = append(cramped, c.name)
			}
		case c.state == open && c.standing == welcome,
			c.state == rejected && c.matched && !c.reason.byLabels && (c.reason.stage != v1alpha1.StageFilter || c.reason.rule == "apis"):
			g.own.Unusable = append(g.own.Unusable, c.name)
		}
	}
	if g.forming {
		for _, share := range d.previousRefusals() {
			cramped = append(cramped, share.Name)
		}
	}
	slices.Sort(cramped)
	if g.own.Cramped = slices.Compact(cramped); !usable {
		g.own = nil
	}
}

func (d *decider) formerlyCramped() []string {
	if d.previous == nil || d.previous.Spec.Together == nil || d.edited || d.previous.Spec.SourceHash != d.source.Hash() {
		return nil
	}
	return slices.Clone(d.previous.Spec.Together.Cramped)
}

func (d *decider) previousRefusals() []v1alpha1.ClusterShare {
	if d.previous == nil {
		return nil
	}
	return d.previous.Spec.Refused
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

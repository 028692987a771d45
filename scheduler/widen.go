package scheduler

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// widen adds the members that are due a copy although no policy chose them. They have been through
// the filter for other objects, so only the gate can keep the copy out.
func (d *decider) widen(ctx context.Context) {
	if !d.intent.Protected && !d.isNeeded() {
		return
	}
	d.holdOverruled()
	escorted := d.escorted()
	for i := range d.candidates {
		c := &d.candidates[i]
		kept := d.outlastsTenant(c)
		if !kept && (c.state != rejected || !escorted[c.name] && !d.isNeededOn(c)) {
			continue
		}
		d.held = slices.DeleteFunc(d.held, func(other *candidate) bool { return other == c })
		c.incumbent = c.previous != nil
		if d.grant(ctx, c, v1alpha1.ClusterShare{Name: c.name}); c.state != rejected {
			c.share.ForDependants = !kept || c.previous.ForDependants
		}
	}
}

// grant gives a member a share that the choice did not, if that passes the gate.
func (d *decider) grant(ctx context.Context, c *candidate, share v1alpha1.ClusterShare) {
	c.state, c.reason, d.listCurrent = open, nil, false
	if d.guardOne(ctx, c); c.state != open {
		return
	}
	if why := d.refusal(d.judgeShare(ctx, c, share)); why != nil {
		d.fail(c, why)
	} else {
		c.state, c.share = chosen, &share
	}
}

// isNeeded reports whether other objects bring this one to any member.
func (d *decider) isNeeded() bool {
	return len(d.Ledger.needed[d.Key]) > 0 || len(d.escorted()) > 0 || d.followsWorkloads() || len(d.dataServed()) > 0 || d.previous != nil && slices.ContainsFunc(d.previous.Spec.Clusters,
		func(share v1alpha1.ClusterShare) bool {
			return d.Ledger.lingering[d.Key][share.Name] > 0 || d.servesDataOn(share.Name)
		})
}

func (d *decider) isNeededOn(c *candidate) bool {
	// A Namespace goes wherever its contents go, or a platform's default of `propagate: false`
	// would stop every tenant.
	return (d.intent.FollowsDependants() || d.Key.IsNamespace()) &&
		(d.Ledger.needed[d.Key][c.name] > 0 || d.followsWorkloads() && d.hasBackendOn(c.name) ||
			c.previous != nil && (d.Ledger.lingering[d.Key][c.name] > 0 || d.dataServed()[c.name] > 0 || d.servesDataOn(c.name)))
}

// escorted returns the members where one of the platform's objects is due because its namespace is there.
func (d *decider) escorted() map[string]bool {
	if d.intent.Escort == policies.NoEscort {
		return nil
	}
	key, members := policies.NamespaceKey(d.Key.Namespace), map[string]bool{}
	namespace := d.placementOf(key)
	for name := range d.Ledger.needed[key] {
		members[name] = true
	}
	if namespace != nil && d.intent.Escort == policies.EscortsNamespace {
		for _, share := range namespace.shares {
			members[share.Name] = true
		}
	}
	return members
}

// outlastsTenant reports whether a copy of the platform's object goes on getting its edits, where a
// tenant's policy that fails, or that leaves no cluster, would have it held.
func (d *decider) outlastsTenant(c *candidate) bool {
	switch {
	case !d.intent.Protected || c.previous == nil:
		return false
	case d.rule == nil:
		return d.tenantsFault != "" && c.previous.Hold == "" && !c.isEmptying()
	default:
		return c.state == held && d.rule.Namespace != ""
	}
}

// holdOverruled holds the copies that a tenant placed before the object was known to be the platform's.
// Nobody has asked for them to go.
func (d *decider) holdOverruled() {
	if d.overruled == "" && d.tenantsFault == "" || d.previous == nil {
		return
	}
	for i := range d.candidates {
		c := &d.candidates[i]
		placedByTenant := c.incumbent && (!d.previous.Spec.Protected && d.overruled != "" || c.previous.Hold != "")
		if placedByTenant && c.state == rejected && (c.reason == nil || !c.reason.evicts) && !c.isEmptying() {
			d.fail(c, d.because(v1alpha1.StageFilter, "platform", cmp.Or(d.overruled, d.tenantsFault)))
		}
	}
}

func (m *member) isEmptying() bool {
	return m.leaving || slices.ContainsFunc(m.taints, func(t corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute })
}

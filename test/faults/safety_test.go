package faults

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

// promise is one of the six checks.
type promise string

const (
	guarded   promise = "check 1, Guardrails"
	admitted  promise = "check 2, admission"
	preserved promise = "check 3, deletions"
	converged promise = "check 4, convergence"
	confined  promise = "check 5, the tenant"
	staged    promise = "check 6, stages"
)

// findings is what the checks made of one run.
type findings struct {
	broken map[promise][]string
	// These count what was judged.
	copyWrites, admissions, deletions, compared, setAside, hostileWrites, stagedWrites int
}

func (f *findings) breaks(p promise, format string, args ...any) {
	if f.broken == nil {
		f.broken = map[promise][]string{}
	}
	f.broken[p] = append(f.broken[p], fmt.Sprintf(format, args...))
}

func (r ref) isTenants() bool {
	return strings.HasPrefix(r.namespace, tenantPrefix) || r.resource == "namespaces" && strings.HasPrefix(r.name, tenantPrefix)
}

func (r ref) isSourceOrCopy() bool {
	return r.isTenants() && slices.ContainsFunc(sources, func(s ref) bool { return s.resource == r.resource })
}

func isForeign(v version) bool { return v.text("metadata", "annotations", foreignMark) != "" }

func (v version) stamp(annotation string) int64 {
	revision, _ := strconv.ParseInt(v.text("metadata", "annotations", annotation), 10, 64) // zero if there is none
	return revision
}

// judge runs all checks but the fourth on every write.
func (r record) judge(f *findings, tampered func(types.UID) bool) {
	r.judgeStages(f)
	for name, all := range r {
		for i := 0; name.isHostile() && name.cluster != hubName && i < len(all); i++ {
			r.judgeHostile(f, name, all[i])
		}
		if !name.isTenants() {
			continue
		}
		for i, now := range all {
			before := all[:i].last()
			switch {
			case name.resource == "namespaces" && now.exists() && now.GetDeletionTimestamp() == nil: // the hub lets celfed take it over
			case name.cluster != hubName && before.exists() && isForeign(before):
				f.breaks(preserved, "revision %d changed the foreign %s", now.revision, name)
			case !name.isSourceOrCopy() || now.exists() && isForeign(now):
			case name.cluster == hubName:
				r.judgeAdmission(f, name, before, now)
			case now.exists():
				r.judgeWrite(f, name, now)
			case !tampered(before.GetUID()):
				f.deletions++
				if !r.mayGo(name, before, now.revision) {
					f.breaks(preserved, "revision %d deleted %s, written at %d, and nothing on the hub asked for that", now.revision, name, before.revision)
				}
			}
		}
	}
}

func isReady(policy version) bool {
	return policy.exists() && slices.ContainsFunc(policy.items("status", "conditions"), func(c version) bool {
		return c.text("type") == v1alpha1.ConditionReady && c.text("status") == "True" && c.number("observedGeneration") == policy.GetGeneration()
	})
}

// inForce returns the versions of a policy that celfed may go by between two revisions: the last that
// was Ready at the first, and all later ones. If none was Ready they start with its absence.
func (all versions) inForce(from, to int64) versions {
	all = all.until(to)
	for i, v := range slices.Backward(all.until(from)) {
		if isReady(v) {
			return all[i:]
		}
	}
	return append(versions{{}}, all...)
}

// every is false if any version is a deletion.
func (all versions) every(holds func(version) bool) bool {
	return len(all) > 0 && !slices.ContainsFunc(all, func(v version) bool { return !v.exists() || !holds(v) })
}

// some passes over deletions.
func (all versions) some(holds func(version) bool) bool {
	return slices.ContainsFunc(all, func(v version) bool { return v.exists() && holds(v) })
}

// labelsOf returns each state that a member or a Namespace has been in since the workload first wrote it.
// No condition tells when celfed has seen a label, so any of them may be the one that it goes by.
func (r record) labelsOf(name ref, until int64) versions {
	first := r[namespaceRef(steady)][0].revision
	return slices.DeleteFunc(slices.Clone(r[name].until(until)), func(v version) bool { return !v.exists() || v.stamp(sentAfter) < first })
}

func (r record) judgeAdmission(f *findings, name ref, before, now version) {
	sent := int64(0)
	if now.exists() {
		sent = now.stamp(sentAfter)
	}
	if sent == 0 || before.exists() && before.stamp(sentAfter) == sent && before.label("colour") == now.label("colour") {
		return // a deletion, or celfed's own write
	}
	f.admissions++
	for _, policy := range validationPolicies {
		if r[policy].inForce(sent, now.revision).every(func(p version) bool { return denies(p, now) }) {
			f.breaks(admitted, "revision %d stored %s, sent after %d, which the ValidationPolicy %s denies", now.revision, name, sent, policy.name)
		}
	}
}

func (r record) judgeWrite(f *findings, name ref, written version) {
	f.copyWrites++
	ordered := r.orderedAfter(name, written)
	member, namespace := r.labelsOf(memberRef(name.cluster), written.revision), r.labelsOf(namespaceRef(name.namespace), written.revision)
	for _, g := range guardrails {
		if r[g.ref()].inForce(ordered, written.revision).every(func(policy version) bool {
			return member.every(func(m version) bool { return g.restricts(policy, m) }) &&
				namespace.every(func(n version) bool { return g.concerns(policy, written, n) })
		}) {
			f.breaks(guarded, "revision %d wrote %s, ordered after %d, which the Guardrail %s forbids", written.revision, name, ordered, g.name)
		}
	}
}

// sourceSince returns the versions of a copy's source, from the one that it was made of.
func (r record) sourceSince(name ref, obj version) versions {
	all := r[name.on(hubName)]
	i := slices.IndexFunc(all, func(v version) bool { return v.exists() && v.stamp(sentAfter) == obj.stamp(sentAfter) })
	return all[max(i, 0):]
}

// orderedAfter returns a revision before which nobody can have ordered a write: that of the first
// Placement to list the member once the copy's source and override were stored.
func (r record) orderedAfter(name ref, written version) int64 {
	known := max(written.stamp(sentAfter), written.stamp(overriddenAfter))
	if source := r.sourceSince(name, written); len(source) > 0 {
		known = max(known, source[0].revision)
	}
	all := r[placementOf(name)].until(written.revision)
	for i, placement := range all {
		before := all[:i].last()
		if placement.revision > known && placement.exists() && (!before.exists() || before.GetGeneration() != placement.GetGeneration()) &&
			shareOf(placement, name.cluster).exists() {
			return placement.revision
		}
	}
	return known
}

func keyOf(name ref) policies.Key {
	kind := schema.GroupKind{Kind: kinds[name.resource]}
	if name.resource == "deployments" {
		kind.Group = "apps"
	}
	return policies.Key{Group: kind.Group, Kind: kind.Kind, Namespace: name.namespace, Name: name.name}
}

func placementOf(name ref) ref {
	placement := keyOf(name).PlacementName()
	return ref{hubName, "placements", placement.Namespace, placement.Name}
}

func shareOf(placement version, member string) version {
	for _, share := range placement.items("spec", "clusters") {
		if share.text("name") == member {
			return share
		}
	}
	return version{}
}

// mayGo reports whether the hub has held any reason to delete a copy since its content was stored there.
// Members that are away give none: a run is shorter than the 300 s after which they fail over.
func (r record) mayGo(name ref, last version, deleted int64) bool {
	source := r.sourceSince(name, last).until(deleted)
	if !source.every(func(v version) bool { return v.label("ship") != "" }) {
		return true
	}
	since, member := source[0].revision, r.labelsOf(memberRef(name.cluster), deleted)

	// What celfed went by when it wrote the copy, it must not go back behind.
	placing := r[placementPolicyOf(name.namespace)].inForce(since, deleted)
	for len(placing) > 1 && (!placing[0].exists() || !member.some(func(m version) bool { return matches(placing[0], m) })) {
		placing = placing[1:]
	}
	if !placing.every(func(policy version) bool {
		return policy.number("spec", "limit") == 0 && member.every(func(m version) bool { return matches(policy, m) })
	}) {
		return true
	}

	// A division outlasts its preference.
	divided := name.resource == "deployments" && len(r[preferenceOf(name.namespace)].until(deleted)) > 0
	evicted := slices.ContainsFunc(guardrails, func(g guardrail) bool {
		return r[g.ref()].inForce(since, deleted).some(func(policy version) bool {
			return policy.flag("spec", "evict") && member.some(func(m version) bool { return g.restricts(policy, m) })
		})
	})
	// Its own decision may have passed over the member while that was away, and a workload brought it along.
	onlyNeeded := r[placementOf(name)].until(deleted).some(func(placement version) bool {
		share := shareOf(placement, name.cluster)
		return placement.revision > since && share.exists() && share.flag("forDependants")
	})
	return divided || evicted || onlyNeeded
}
